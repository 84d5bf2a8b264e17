//! Vulkan's buffers and images under the types that bindings structs take.
//!
//! The application creates, fills and destroys the objects. These only say what each holds.

use alloc::vec::Vec;
use core::marker::PhantomData;

use ash::vk;

use crate::Windows;

/// Vulkan through `ash`, as the [`Backend`](crate::Backend) of typed resources.
#[derive(Debug)]
pub enum Ash {}

impl crate::Backend for Ash {
    type Buffer = vk::DescriptorBufferInfo;
    type View = View;
    type Sampler = vk::Sampler;
    type AccelerationStructure = vk::AccelerationStructureKHR;
    type Group = Set;

    fn has(set: &Set, binding: u32) -> bool {
        !set.absent.contains(&binding)
    }
}

/// What a texture or a storage image is read through.
#[derive(Clone, Copy, Debug)]
pub enum View {
    /// A view of an image, and the layout that the image is in when shaders use it.
    Image(vk::ImageView, vk::ImageLayout),
    /// A view of a texel buffer.
    Buffer(vk::BufferView),
}

/// A descriptor set that has been written.
#[derive(Clone, Debug)]
pub struct Set {
    pub(super) raw: vk::DescriptorSet,
    /// The bindings whose fields were `None`, which are left unwritten.
    pub(super) absent: Vec<u32>,
    /// The stride and the length of each dynamic buffer, and the offset that is chosen in it.
    pub(super) windows: Vec<(u32, usize)>,
    pub(super) offsets: Vec<u32>,
}

/// A descriptor set of the [layout](crate::GroupLayout) `L`, such as a program's `MaterialLayout`.
pub type DescriptorSet<L = crate::AnyLayout> = crate::BindGroup<L, Ash>;

/// A range of a uniform buffer that holds the block `T`.
pub type Uniforms<T> = crate::Uniforms<T, Ash>;

/// A range of a storage buffer that holds a `T`.
pub type Storage<T> = crate::Storage<T, Ash>;

/// A range of a vertex buffer with elements of type `T`.
pub type Vertices<T> = crate::Vertices<T, Ash>;

/// A uniform buffer that holds several blocks of type `T`.
pub type DynamicUniforms<T> = crate::DynamicUniforms<T, Ash>;

/// A storage buffer that holds several values of type `T`.
pub type DynamicStorage<T> = crate::DynamicStorage<T, Ash>;

/// A view of a texture of shape `S`, whose texels shaders read as `T`.
pub type Texture<S, T> = crate::Texture<S, T, Ash>;

/// A view of a storage image of shape `S` and format `F`.
pub type Image<S, F> = crate::Image<S, F, Ash>;

impl<T> Uniforms<T> {
    /// Says that `range` holds a `T`, as `pack_uniforms` writes it.
    pub fn from_buffer(range: vk::DescriptorBufferInfo) -> Self {
        Self { buffer: range, holds: PhantomData }
    }
}

impl<T: ?Sized> Storage<T> {
    /// Says that `range` holds a `T` in std430 layout.
    pub fn from_buffer(range: vk::DescriptorBufferInfo) -> Self {
        Self { buffer: range, holds: PhantomData }
    }
}

impl<T> Vertices<T> {
    /// Says that `range` holds `length` elements.
    pub fn from_buffer(range: vk::DescriptorBufferInfo, length: usize) -> Self {
        Self { buffer: range, length, holds: PhantomData }
    }

    /// Returns the number of elements.
    pub fn length(&self) -> usize {
        self.length
    }
}

fn windows(first: vk::DescriptorBufferInfo, stride: u32, length: usize) -> Windows<Ash> {
    Windows { buffer: first, size: first.range as u32, stride, length }
}

impl<T> DynamicUniforms<T> {
    /// Says that the range `first` holds a `T`, and that there are `length` of them in all,
    /// `stride` bytes apart.
    pub fn from_buffer(first: vk::DescriptorBufferInfo, stride: u32, length: usize) -> Self {
        Self { windows: windows(first, stride, length), holds: PhantomData }
    }
}

impl<T> DynamicStorage<T> {
    /// Says that the range `first` holds a `T`, and that there are `length` of them in all,
    /// `stride` bytes apart.
    pub fn from_buffer(first: vk::DescriptorBufferInfo, stride: u32, length: usize) -> Self {
        Self { windows: windows(first, stride, length), holds: PhantomData }
    }
}

impl<S, T> Texture<S, T> {
    /// Says that `view` has the shape `S`, and texels that are read as `T`.
    pub fn from_view(view: View) -> Self {
        Self { view, holds: PhantomData }
    }
}

impl<S, F> Image<S, F> {
    /// Says that `view` has the shape `S` and the format `F`.
    pub fn from_view(view: View) -> Self {
        Self { view, holds: PhantomData }
    }
}
