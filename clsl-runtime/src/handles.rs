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

/// A storage image of [`Shape`](crate::shapes::Shape) `S` and [`Format`](crate::formats::Format)
/// `F`.
#[derive(Debug)]
pub struct Image<S, F, B: Backend> {
    pub(crate) view: B::View,
    pub(crate) holds: PhantomData<fn(&S, &F)>,
}

/// The resources of one group of one program: its `FrameBindings`, `MaterialBindings` or
/// `DrawBindings`.
pub trait Bindings<B: Backend> {
    /// The group.
    const GROUP: Group;

    /// The program.
    const PROGRAM: &'static Reflection;

    /// What is given for the uniform block, at 0, or for the resource at `binding`.
    fn resource(&self, binding: u32) -> Option<Bound<'_, B>>;
}

/// A resource without its type.
#[derive(Debug)]
pub enum Bound<'a, B: Backend> {
    /// A uniform or storage buffer.
    Buffer(&'a B::Buffer),
    /// A texture or a storage image, with the sampler if it has one.
    View(&'a B::View, Option<&'a B::Sampler>),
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
