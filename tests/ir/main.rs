//! The IR and its readers, held to the specification's figures, to SPIRV-Tools and to a driver.

#[path = "../support/portability.rs"]
mod portability;
#[path = "../support/spirv.rs"]
mod spirv_tools;
#[path = "../support/texels.rs"]
mod texels;
#[path = "../support/vulkan/mod.rs"]
mod vulkan;
#[path = "../support/wgpu/mod.rs"]
mod webgpu;

mod arithmetic;
mod back_end;
mod batch;
mod coverage;
mod executor;
mod fixtures;
mod folding;
mod form;
mod grammar;
mod lockstep;
mod optional;
mod polyfills;
mod programs;
mod random_flow;
mod raster;
mod robustness;
mod samplers;
mod simplification;
mod stages;
mod textures;
mod tools;
mod uniformity;
mod verifier;
