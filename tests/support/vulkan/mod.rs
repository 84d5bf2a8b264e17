//! Runs SPIR-V on a Vulkan 1.3 device, which one test binary shares. Include with
//! `#[path = "../support/vulkan/mod.rs"] mod vulkan;`.
//!
//! Every feature of the device is on but robust access, which would hide a missing guard. The
//! validation layer is required, and a warning or an error of it fails the test that caused it.

// Each test binary uses its own part.
#![allow(dead_code, unused_imports, unsafe_code)]

mod compute;
mod device;
mod draw;
mod job;
mod reflected;
mod resources;
mod rig;
mod scenes;

pub use ash::vk;
pub use compute::{dispatch, dispatch_each};
pub use device::{Gpu, as_vulkan_1_1, assert_layer_silent, gpu, on_device_for, printed_by};
pub use draw::{Draw, Target, VertexBuffer, draw, pipeline};
pub use job::Job;
pub use reflected::{Dispatch, Given};
pub use resources::{Binding, Image, Resource, Sampler};
pub use rig::Rig;
pub use scenes::Placed;
