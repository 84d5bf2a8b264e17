//! Buffers and textures whose Rust types say what a shader may bind them as.
//!
//! Generated code names these, and so no type of wgpu: `B` stands for the API, and the `wgpu`
//! feature has the constructors.

use core::fmt::Debug;
use core::marker::PhantomData;

use crate::{Group, Reflection};

/// A graphics API's types of resource.
pub trait Backend: Debug + 'static {
    /// A buffer.
    type Buffer: Debug;
    /// A view of a texture or of a storage image.
    type View: Debug;
    /// A sampler.
    type Sampler: Debug;
}

/// A uniform buffer that holds the block `T`.
#[derive(Debug)]
pub struct Uniforms<T, B: Backend> {
    pub(crate) buffer: B::Buffer,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A storage buffer that holds a `T`: a [`Stored`](crate::Stored) type, a slice of one for an
/// `(:array t)`, or a [`Tailed`](crate::Tailed) struct.
#[derive(Debug)]
pub struct Storage<T: ?Sized, B: Backend> {
    pub(crate) buffer: B::Buffer,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A vertex buffer of `T`s.
#[derive(Debug)]
pub struct Vertices<T, B: Backend> {
    pub(crate) buffer: B::Buffer,
    #[allow(dead_code, reason = "a backend's methods read it")]
    pub(crate) length: usize,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A buffer of several values, of which a shader sees the one at a dynamic offset.
#[derive(Clone, Debug)]
pub struct Windows<B: Backend> {
    /// The buffer.
    pub buffer: B::Buffer,
    /// The size of one value.
    pub size: u32,
    /// The distance between them, which suits the device.
    pub stride: u32,
    /// How many there are.
    pub length: usize,
}

/// A uniform buffer that holds several of the block `T`, for a group that is `:dynamic`.
#[derive(Debug)]
pub struct DynamicUniforms<T, B: Backend> {
    pub(crate) windows: Windows<B>,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A storage buffer that holds several `T`s, for one that is `:dynamic`.
#[derive(Debug)]
pub struct DynamicStorage<T, B: Backend> {
    pub(crate) windows: Windows<B>,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A texture of [`Shape`](crate::shapes::Shape) `S`, read as [`Texel`](crate::shapes::Texel)s `T`.
#[derive(Debug)]
pub struct Texture<S, T, B: Backend> {
    pub(crate) view: B::View,
    pub(crate) holds: PhantomData<fn(&S, &T)>,
}

impl<S, T, B: Backend> Texture<S, T, B> {
    /// The texture with `sampler`, as a shader that samples it takes it.
    pub fn sampled<'a>(&'a self, sampler: &'a B::Sampler) -> Sampled<'a, S, T, B> {
        Sampled { texture: self, sampler }
    }
}

/// A texture with its sampler, which [`Texture::sampled`] makes.
#[derive(Debug)]
pub struct Sampled<'a, S, T, B: Backend> {
    texture: &'a Texture<S, T, B>,
    sampler: &'a B::Sampler,
}

/// A texture, with its sampler or without. Beside a mistake in shader code it is not known which
/// a field needs, so the field takes either.
#[doc(hidden)]
pub trait AnyTexture<S, T, B> {}

impl<S, T, B: Backend> AnyTexture<S, T, B> for &Texture<S, T, B> {}

impl<S, T, B: Backend> AnyTexture<S, T, B> for Sampled<'_, S, T, B> {}

/// A storage image of [`Shape`](crate::shapes::Shape) `S` and [`Format`](crate::formats::Format)
/// `F`.
#[derive(Debug)]
pub struct Image<S, F, B: Backend> {
    pub(crate) view: B::View,
    pub(crate) holds: PhantomData<fn(&S, &F)>,
}

/// The resources of one group: a program's `FrameBindings` or its kin, or a declared group's
/// `Bindings`.
pub trait Bindings<B: Backend> {
    /// The group.
    const GROUP: Group;

    /// The program, or the declared group's `LAYOUT`.
    const PROGRAM: &'static Reflection;

    /// What is given for the uniform block, at 0, or for the resource at `binding`.
    fn resource(&self, binding: u32) -> Option<Bound<'_, B>>;

    /// The texture at `index` of the array at `binding`.
    fn element(&self, binding: u32, index: usize) -> Option<Bound<'_, B>> {
        let _ = (binding, index);
        None
    }
}

/// A resource without its type.
#[derive(Debug)]
#[non_exhaustive]
pub enum Bound<'a, B: Backend> {
    /// A uniform or storage buffer.
    Buffer(&'a B::Buffer),
    /// A texture or a storage image, with the sampler if it has one.
    View(&'a B::View, Option<&'a B::Sampler>),
    /// A buffer with a dynamic offset.
    Windows(&'a Windows<B>),
    /// A sampler that textures share.
    Sampler(&'a B::Sampler),
}

impl<'a, T, B: Backend> From<&'a DynamicUniforms<T, B>> for Bound<'a, B> {
    fn from(uniforms: &'a DynamicUniforms<T, B>) -> Self {
        Self::Windows(&uniforms.windows)
    }
}

impl<'a, T, B: Backend> From<&'a DynamicStorage<T, B>> for Bound<'a, B> {
    fn from(storage: &'a DynamicStorage<T, B>) -> Self {
        Self::Windows(&storage.windows)
    }
}

impl<'a, T, B: Backend> From<&'a Vertices<T, B>> for Bound<'a, B> {
    fn from(vertices: &'a Vertices<T, B>) -> Self {
        Self::Buffer(&vertices.buffer)
    }
}

impl<'a, T, B: Backend> From<&'a Uniforms<T, B>> for Bound<'a, B> {
    fn from(uniforms: &'a Uniforms<T, B>) -> Self {
        Self::Buffer(&uniforms.buffer)
    }
}

impl<'a, T: ?Sized, B: Backend> From<&'a Storage<T, B>> for Bound<'a, B> {
    fn from(storage: &'a Storage<T, B>) -> Self {
        Self::Buffer(&storage.buffer)
    }
}

impl<'a, S, T, B: Backend> From<&'a Texture<S, T, B>> for Bound<'a, B> {
    fn from(texture: &'a Texture<S, T, B>) -> Self {
        Self::View(&texture.view, None)
    }
}

impl<'a, S, T, B: Backend> From<&Sampled<'a, S, T, B>> for Bound<'a, B> {
    fn from(sampled: &Sampled<'a, S, T, B>) -> Self {
        Self::View(&sampled.texture.view, Some(sampled.sampler))
    }
}

impl<'a, S, F, B: Backend> From<&'a Image<S, F, B>> for Bound<'a, B> {
    fn from(image: &'a Image<S, F, B>) -> Self {
        Self::View(&image.view, None)
    }
}

/// A program's `VertexBuffers`.
pub trait VertexBuffers<B: Backend> {
    /// The buffer at `slot`. Slots count from 0 with no gap.
    fn buffer(&self, slot: u32) -> Option<Bound<'_, B>>;
}
