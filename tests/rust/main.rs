//! What a Rust user touches: the macro, the generated items, the runtime, and the wgpu target.

#[path = "../support/vulkan/mod.rs"]
mod vulkan;
#[path = "../support/wgpu/mod.rs"]
mod webgpu;
