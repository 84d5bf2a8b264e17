//! Typed pipelines, bind groups, buffers and textures for wgpu.
//!
//! Create a [`RenderPipeline`] or a [`ComputePipeline`] from a generated `PROGRAM`, and a
//! [`BindGroup`] from a generated bindings struct. Each wrapper dereferences to the underlying wgpu
//! object, so you can still use all of wgpu's own API.

mod bind_group;
mod buffers;
mod device;
mod dynamic;
mod error;
mod experimental;
mod feature_limits;
mod growth;
mod layouts;
mod members;
mod objects;
mod pass;
mod pipelines;
mod placeholders;
mod push;
mod readback;
mod textures;
mod validation;
mod vertices;
mod wgsl;

pub use device::{check_features, device_descriptor, required_features, required_limits};
pub use error::Error;
pub use experimental::{MeshPipeline, RayTracingPipeline};
pub use layouts::{
    bind_group_layout, layout_entry, pipeline_layout, shader_module, vertex_attributes,
};
pub use objects::Wgpu;
pub use pass::{Pass, TypedPass};
pub use pipelines::{ComputePipeline, RenderPipeline};
pub use readback::Readback;

/// A wgpu bind group of the [layout](crate::GroupLayout) `L`, such as a program's `MaterialLayout`.
///
/// ```no_run
/// use clsl::wgpu::{BindGroup, Texture, Uniforms};
///
/// clsl::clsl! {
///     (define-shader shade :fragment ((uv :vec2) &uniform (fade :float) (paint :sampler2d))
///       (* fade (sample paint uv)))
///     (define-program card :fragment shade)
/// }
///
/// # fn make(device: &wgpu::Device, texture: &wgpu::Texture) -> Result<(), clsl::wgpu::Error> {
/// let uniforms = &Uniforms::new(device, &card::Material { fade: 0.5 });
/// let (view, sampler) = (Texture::new(texture)?, device.create_sampler(&Default::default()));
/// let paint = view.sampled(&sampler);
/// let group: BindGroup<card::MaterialLayout> =
///     BindGroup::new(device, card::MaterialBindings { uniforms, paint });
/// # Ok(()) }
/// ```
pub type BindGroup<L = crate::AnyLayout> = crate::BindGroup<L, Wgpu>;

/// A uniform buffer that holds a generated uniform block `T`, such as a program's `Material`.
///
/// ```no_run
/// clsl::clsl! {
///     (define-shader shade :fragment (&uniform (fade :float)) (vec4 fade))
///     (define-program card :fragment shade)
/// }
///
/// # fn make(device: &wgpu::Device, queue: &wgpu::Queue) {
/// let uniforms = clsl::wgpu::Uniforms::new(device, &card::Material { fade: 1.0 });
/// uniforms.write(queue, &card::Material { fade: 0.5 });
/// # }
/// ```
pub type Uniforms<T> = crate::Uniforms<T, Wgpu>;

/// A storage buffer that holds a value of the shader type `T`, or a runtime-sized array if `T` is a
/// slice.
///
/// ```no_run
/// use clsl::{types::Vec3, wgpu::Storage};
///
/// # fn make(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), clsl::wgpu::Error> {
/// // For `(points (:array :vec3) :storage :read-write)`.
/// let points = Storage::<[Vec3]>::with_length(device, 100)?;
/// points.write(queue, 0, &[[1.0, 2.0, 3.0]])?;
/// let all: Vec<[f32; 3]> = points.read(device, queue)?;
/// # Ok(()) }
/// ```
pub type Storage<T> = crate::Storage<T, Wgpu>;

/// A vertex buffer with elements of type `T`, such as a program's `Vertex`. [`RenderPipeline`] has
/// an example.
pub type Vertices<T> = crate::Vertices<T, Wgpu>;

/// A uniform buffer that holds several blocks of type `T`. Select one with
/// [`BindGroup::at`](crate::BindGroup::at).
pub type DynamicUniforms<T> = crate::DynamicUniforms<T, Wgpu>;

/// A storage buffer that holds several values of type `T`. Select one with
/// [`BindGroup::at`](crate::BindGroup::at).
pub type DynamicStorage<T> = crate::DynamicStorage<T, Wgpu>;

/// A view of a texture of shape `S`, whose texels shaders read as `T`. [`BindGroup`] has an
/// example.
pub type Texture<S, T> = crate::Texture<S, T, Wgpu>;

/// A view of a storage image of shape `S` and format `F`.
pub type Image<S, F> = crate::Image<S, F, Wgpu>;
