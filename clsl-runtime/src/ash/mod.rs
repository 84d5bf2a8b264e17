//! Creates Vulkan device features, layouts, shader stages, vertex input state and descriptor sets
//! from a program, using `ash`.

mod descriptors;
mod feature_structs;
mod features;
mod layouts;
mod resources;
mod shader_table;

pub use descriptors::{bind_arguments, bind_vertex_buffers};
pub use features::{DeviceFeatures, missing_features};
pub use layouts::*;
pub use resources::{
    Ash, DescriptorSet, DynamicStorage, DynamicUniforms, Image, Storage, Texture, Uniforms,
    Vertices, View,
};
pub use shader_table::{TableLayout, shader_groups};
