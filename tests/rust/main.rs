//! What a Rust user touches: the macro, the generated items, the runtime, and the wgpu target.

#[path = "../support/spirv.rs"]
mod spirv;
#[allow(dead_code)]
#[path = "../support/texels.rs"]
mod texels;
#[path = "../support/vulkan/mod.rs"]
mod vulkan;
#[path = "../support/wgpu/mod.rs"]
mod webgpu;

mod attributes;
mod bind_groups;
mod compile_errors;
mod computing;
mod constants;
mod cpu;
mod descriptor_sets;
mod drawing;
mod enums;
mod examples;
mod families;
mod frame_loop;
mod gltf;
mod imports;
mod indirect;
mod libraries;
mod limits;
mod mismatches;
mod modules;
mod names;
mod native;
mod numbering;
mod ocean;
mod opengl;
mod packing;
mod passes;
mod programs;
mod push_buffers;
mod reflection;
mod reloading;
mod runtime_errors;
mod samplers;
mod scene;
mod shared_textures;
mod showcase;
mod tutorial;
mod typed_runs;
mod typed_wgpu;
mod variants;
mod vertex_data;
mod ways_in;
mod wgsl;
mod with_glam;
