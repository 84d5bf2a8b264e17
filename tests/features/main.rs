//! What not every device has, through the typed Rust of ash and wgpu. Each test opens a device with
//! no more features than its program's reflection lists.

#[path = "../support/spirv.rs"]
mod spirv_tools;
#[allow(dead_code)]
#[path = "../support/texels.rs"]
mod texels;
#[path = "../support/vulkan/mod.rs"]
mod vulkan;
#[path = "../support/wgpu/mod.rs"]
mod webgpu;

mod atomics;
mod devices;
mod examples;
mod meshes;
mod numbers;
mod rasteriser;
mod ray_pipelines;
mod ray_queries;
mod resource_arrays;
mod slices;
