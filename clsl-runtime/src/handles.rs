//! Buffers and textures whose Rust types say what a shader may bind them as.
//!
//! Generated code names these, and so no type of wgpu: `B` stands for the API, and the `wgpu`
//! feature has the constructors.

use core::fmt::Debug;
use core::marker::PhantomData;

use crate::{Group, Reflection, Tag};

/// The resource types of a graphics API.
pub trait Backend: Debug + 'static {
    /// The API's buffer type.
    type Buffer: Debug;
    /// The API's type for a view of a texture or a storage image.
    type View: Debug;
    /// The API's sampler type.
    type Sampler: Debug;
    /// The API's top-level acceleration structure.
    type AccelerationStructure: Debug;
    /// The API's bind group or descriptor set.
    type Group: Clone + Debug;

    /// Returns whether `group` was given a resource for `binding`, whose field is optional.
    #[doc(hidden)]
    fn has(group: &Self::Group, binding: u32) -> bool;
}

/// The layout of a bind group, as a type. It is implemented by a program's `FrameLayout`,
/// `MaterialLayout` and so on, and by a declared group's `Layout`.
pub trait GroupLayout: Copy + Debug + 'static {
    /// The index at which such a group is set.
    const GROUP: Group;

    /// The reflection of a program that has the group, or the declared group's `LAYOUT`.
    const PROGRAM: &'static Reflection;

    #[doc(hidden)]
    const TAG: &'static Tag;
}

/// Stands for the layout of a [`BindGroup`] that has been [erased](BindGroup::erase).
#[derive(Clone, Copy, Debug)]
pub enum AnyLayout {}

/// A bind group of the [layout](GroupLayout) `L`.
#[derive(Debug)]
pub struct BindGroup<L, B: Backend> {
    pub(crate) raw: B::Group,
    pub(crate) tag: &'static Tag,
    pub(crate) group: Group,
    layout: PhantomData<fn() -> L>,
}

impl<L: GroupLayout, B: Backend> BindGroup<L, B> {
    #[allow(dead_code, reason = "a backend's methods call it")]
    pub(crate) fn of(raw: B::Group) -> Self {
        Self { raw, tag: L::TAG, group: L::GROUP, layout: PhantomData }
    }
}

impl<L, B: Backend> BindGroup<L, B> {
    /// Returns which group this is.
    pub fn group(&self) -> Group {
        self.group
    }

    /// Returns the group without its layout's type, so that it can be kept beside those of other
    /// programs. Only an erased pipeline takes it.
    pub fn erase(self) -> BindGroup<AnyLayout, B> {
        BindGroup { raw: self.raw, tag: self.tag, group: self.group, layout: PhantomData }
    }

    pub(crate) fn with_raw(&self, raw: B::Group) -> Self {
        Self { raw, ..*self }
    }
}

impl<L, B: Backend> Clone for BindGroup<L, B> {
    fn clone(&self) -> Self {
        self.with_raw(self.raw.clone())
    }
}

/// A uniform buffer that holds the block `T`.
#[derive(Debug)]
pub struct Uniforms<T, B: Backend> {
    pub(crate) buffer: B::Buffer,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A storage buffer that holds a `T`. `T` is a [`Stored`](crate::Stored) type, a slice of one for a
/// runtime-sized array, or a [`Tailed`](crate::Tailed) struct.
#[derive(Debug)]
pub struct Storage<T: ?Sized, B: Backend> {
    pub(crate) buffer: B::Buffer,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A vertex buffer with elements of type `T`.
#[derive(Debug)]
pub struct Vertices<T, B: Backend> {
    pub(crate) buffer: B::Buffer,
    #[allow(dead_code, reason = "a backend's methods read it")]
    pub(crate) length: usize,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A buffer that holds several values, of which a dynamic offset selects one.
#[derive(Clone, Debug)]
pub struct Windows<B: Backend> {
    /// The buffer.
    pub buffer: B::Buffer,
    /// The size of one value, in bytes.
    pub size: u32,
    /// The distance between values, rounded up to the device's offset alignment.
    pub stride: u32,
    /// The number of values.
    pub length: usize,
}

/// A uniform buffer that holds several blocks of type `T`, for a group with a dynamic offset.
#[derive(Debug)]
pub struct DynamicUniforms<T, B: Backend> {
    pub(crate) windows: Windows<B>,
    pub(crate) holds: PhantomData<fn(&T)>,
}

/// A storage buffer that holds several values of type `T`, for a binding with a dynamic offset.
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
    /// Pairs the texture with `sampler`, for a shader that samples it.
    pub fn sampled<'a>(&'a self, sampler: &'a B::Sampler) -> Sampled<'a, S, T, B> {
        Sampled { texture: self, sampler }
    }
}

/// A texture paired with a sampler, as returned by [`Texture::sampled`].
#[derive(Debug)]
pub struct Sampled<'a, S, T, B: Backend> {
    texture: &'a Texture<S, T, B>,
    sampler: &'a B::Sampler,
}

/// A texture, with or without a sampler. When shader code has an error, the macro cannot tell which
/// of the two a field needs, so it accepts either.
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

/// The resources of one bind group. It is implemented by each generated bindings struct, such as a
/// program's `FrameBindings` or a declared group's `Bindings`.
pub trait Bindings<B: Backend> {
    /// The layout of the bind group that these resources make.
    type Layout: GroupLayout;

    /// Returns the resource for `binding`, unless its field is `None`.
    fn resource(&self, binding: u32) -> Option<Bound<'_, B>>;

    /// Returns the resource at `index` of the array at `binding`, if the array is that long.
    fn element(&self, binding: u32, index: usize) -> Option<Bound<'_, B>> {
        let _ = (binding, index);
        None
    }

    /// Returns how many resources are in the array at `binding`, unless its field is `None`.
    fn length(&self, binding: u32) -> Option<usize> {
        let _ = binding;
        None
    }
}

/// A reference to a resource, without its shader type.
#[derive(Debug)]
#[non_exhaustive]
pub enum Bound<'a, B: Backend> {
    /// A uniform or storage buffer.
    Buffer(&'a B::Buffer),
    /// A texture or a storage image, with the sampler if it has one.
    View(&'a B::View, Option<&'a B::Sampler>),
    /// A buffer with a dynamic offset.
    Windows(&'a Windows<B>),
    /// A sampler that belongs to no one texture.
    Sampler(&'a B::Sampler),
    /// An acceleration structure.
    AccelerationStructure(&'a B::AccelerationStructure),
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

/// A set of vertex buffers. It is implemented by each program's generated `VertexBuffers` struct,
/// and by `()` for a program that has none.
pub trait VertexBuffers<B: Backend> {
    #[doc(hidden)]
    fn tag(&self) -> Option<&'static Tag>;

    /// Returns the buffer of the field at `position`, unless it is `None`.
    fn buffer(&self, position: u32) -> Option<Bound<'_, B>>;
}

impl<B: Backend> VertexBuffers<B> for () {
    fn tag(&self) -> Option<&'static Tag> {
        None
    }

    fn buffer(&self, _: u32) -> Option<Bound<'_, B>> {
        None
    }
}

impl<B: Backend> VertexBuffers<B> for &dyn VertexBuffers<B> {
    fn tag(&self) -> Option<&'static Tag> {
        (**self).tag()
    }

    fn buffer(&self, position: u32) -> Option<Bound<'_, B>> {
        (**self).buffer(position)
    }
}
