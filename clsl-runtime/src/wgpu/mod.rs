//! Pipelines, bind groups, buffers and textures for wgpu, typed by the program they serve.
//!
//! Each wrapper dereferences to wgpu's own object, so whatever wgpu can do stays within reach.

mod bind_group;
mod buffers;
mod device;
mod dynamic;
mod error;
mod layouts;
mod pass;
mod pipelines;
mod textures;
mod validation;
mod vertices;

pub use bind_group::BindGroup;
pub use device::{check_features, device_descriptor, required_features, required_limits};
pub use error::Error;
pub use layouts::{
    bind_group_layout, layout_entry, pipeline_layout, shader_module, vertex_attributes,
};
pub use pass::{Pass, push};
pub use pipelines::{ComputePipeline, RenderPipeline};
pub use vertices::{set_vertex_buffers, vertex_buffer};

/// wgpu, as the [`Backend`](crate::Backend) of typed resources.
#[derive(Debug)]
pub enum Wgpu {}

impl crate::Backend for Wgpu {
    type Buffer = wgpu::Buffer;
    type View = wgpu::TextureView;
    type Sampler = wgpu::Sampler;
}

/// A uniform buffer that holds the block `T`.
pub type Uniforms<T> = crate::Uniforms<T, Wgpu>;

/// A storage buffer that holds a `T`.
pub type Storage<T> = crate::Storage<T, Wgpu>;

/// A vertex buffer of `T`s.
pub type Vertices<T> = crate::Vertices<T, Wgpu>;

/// A uniform buffer that holds several of the block `T`.
pub type DynamicUniforms<T> = crate::DynamicUniforms<T, Wgpu>;

/// A storage buffer that holds several `T`s.
pub type DynamicStorage<T> = crate::DynamicStorage<T, Wgpu>;

/// A texture of shape `S` that is read as `T`s.
pub type Texture<S, T> = crate::Texture<S, T, Wgpu>;

/// A storage image of shape `S` and format `F`.
pub type Image<S, F> = crate::Image<S, F, Wgpu>;
