//! The part of clsl that an application links: program reflection, buffer packing, and helpers for
//! graphics APIs. Use it through the `clsl` crate, which re-exports it.

#![no_std]

#[cfg(feature = "ash")]
extern crate alloc;
#[cfg(any(feature = "glow", feature = "wgpu"))]
extern crate std;

mod arguments;
mod binding;
mod channel;
mod constants;
mod data_type;
mod doubles;
mod extent;
mod family;
mod feature;
mod glsl;
mod handles;
mod indirect;
mod interface;
mod keywords;
mod linkage;
mod mismatch;
mod packing;
mod parameter;
mod program;
mod rays;
mod record;
mod reflection;
mod scalar;
mod slice;
mod specialized;
mod stage;
mod texture_shape;
mod vertex_format;
mod vertices;
mod vocabulary;

#[cfg(feature = "ash")]
pub mod ash;
pub mod formats;
#[cfg(feature = "glow")]
pub mod glow;
#[cfg(feature = "native")]
pub mod native;
#[doc(hidden)]
pub mod origin;
pub mod packed;
#[doc(hidden)]
pub mod sampling;
pub mod shapes;
pub mod types;
#[cfg(feature = "wgpu")]
pub mod wgpu;

pub use arguments::*;
pub use binding::*;
pub use bytemuck;
pub use channel::Channel;
pub use constants::*;
pub use data_type::{Slot, StructType, Type};
pub use doubles::*;
pub use extent::Extent;
pub use family::*;
pub use feature::{Feature, VulkanVersion};
pub use glsl::*;
pub use handles::*;
pub use indirect::*;
pub use interface::*;
pub use linkage::*;
pub use mismatch::Mismatch;
pub use packing::*;
pub use parameter::*;
pub use program::*;
pub use rays::{RayHit, ShaderGroup, ShaderTable};
pub use reflection::*;
pub use scalar::{Number, Scalar, ScalarKind};
pub use slice::Slice;
pub use specialized::*;
pub use stage::{EntryPoint, PipelineKind, Role, Stage, Stages};
pub use texture_shape::{TextureShape, sampler_name, sampler_named};
pub use vertex_format::VertexFormat;
pub use vertices::*;
pub use vocabulary::*;
