//! Pipelines, buffers and textures for OpenGL, OpenGL ES and WebGL2, through `glow`, typed by the
//! program they serve.
//!
//! Making a [`Device`] is the one unsafe step. Each object keeps its device alive and deletes
//! itself when it is dropped, and `raw` gives glow's own name for it. Framebuffers, the viewport,
//! blending, culling and the depth test are the game's to set, with glow.

#![allow(unsafe_code)]

mod bind_group;
mod buffers;
mod device;
mod dynamic;
mod error;
mod linked;
mod objects;
mod pipelines;
mod primitives;
mod samplers;
mod texel_formats;
mod textures;
mod vertex_array;

pub use device::Device;
pub use error::Error;
pub use objects::{Buffer, Gl, Sampler, View};
pub use pipelines::{ComputePipeline, Draw, RenderPipeline, Target, Winding};
pub use primitives::Topology;
pub use samplers::{Address, Comparison, Filter, SamplerOptions};
pub use texel_formats::TextureFormat;
pub use vertex_array::VertexArray;

/// The resources of one group of the [layout](crate::GroupLayout) `L`, which stay alive as long as
/// it does.
pub type BindGroup<L = crate::AnyLayout> = crate::BindGroup<L, Gl>;

/// A uniform buffer that holds the block `T`.
pub type Uniforms<T> = crate::Uniforms<T, Gl>;

/// A storage buffer that holds a `T`.
pub type Storage<T> = crate::Storage<T, Gl>;

/// A vertex buffer of `T`s.
pub type Vertices<T> = crate::Vertices<T, Gl>;

/// A uniform buffer that holds several of the block `T`.
pub type DynamicUniforms<T> = crate::DynamicUniforms<T, Gl>;

/// A storage buffer that holds several `T`s.
pub type DynamicStorage<T> = crate::DynamicStorage<T, Gl>;

/// A texture of shape `S` that is read as `T`s.
pub type Texture<S, T> = crate::Texture<S, T, Gl>;

/// A storage image of shape `S` and format `F`.
pub type Image<S, F> = crate::Image<S, F, Gl>;
