//! The IR and its readers, held to the specification's figures, to SPIRV-Tools and to a driver.

#[path = "../support/spirv.rs"]
mod spirv_tools;
#[path = "../support/vulkan/mod.rs"]
mod vulkan;

mod fixtures;
mod stages;
