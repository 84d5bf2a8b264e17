//! Typed buffers, which pack values as they are written and unpack them as they are read.

use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::vec;
use std::vec::Vec;

use wgpu::BufferUsages;

use super::growth::Elements;
use super::readback::{Readback, failed};
use super::validation::{check_usage, check_words, validated};
use super::{Error, Storage, Uniforms, members};
use crate::Layout::{Std140, Std430};
use crate::packing::{self, Stored, Tailed, UniformBlock};

pub(super) fn create<T: ?Sized>(
    device: &wgpu::Device,
    contents: &[u8],
    usage: BufferUsages,
) -> wgpu::Buffer {
    let size = contents.len().next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT as usize);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(std::any::type_name::<T>()),
        size: size as u64,
        usage: usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        mapped_at_creation: size > 0,
    });
    // A lost device maps nothing, at which wgpu's `create_buffer_init` panics.
    if size > 0
        && let Ok(mut bytes) = buffer.get_mapped_range_mut(..)
    {
        bytes.slice(..contents.len()).copy_from_slice(contents);
        drop(bytes);
        buffer.unmap();
    }
    buffer
}

pub(super) fn packed(size: usize, pack: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut bytes = vec![0; size.next_multiple_of(4)];
    pack(&mut bytes[..size]);
    bytes
}

/// The first `size` of the bytes that were read back.
fn first(bytes: &[u8], size: usize) -> Result<&[u8], Error> {
    bytes.get(..size).ok_or_else(|| failed("it is too small for its type"))
}

/// The value at the start of `bytes`, unless it holds a number that is no member of its enum.
pub(super) fn unpack_value<T: Stored>(bytes: &[u8]) -> Result<T::Value, Error> {
    let bytes = first(bytes, packing::value_size::<T>(Std430))?;
    T::check(Std430, bytes).map(|()| T::read(Std430, bytes)).map_err(failed)
}

fn unpack_slice<T: Stored>(bytes: &[u8]) -> Result<Vec<T::Value>, Error> {
    packing::check_slice::<T>(Std430, bytes).map_err(failed)?;
    Ok(packing::unpack_slice::<T>(Std430, bytes).collect())
}

/// The most bytes that a storage buffer can have.
fn storage_limit(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}

impl<T: UniformBlock> Uniforms<T> {
    /// Creates a uniform buffer that holds `block`.
    pub fn new(device: &wgpu::Device, block: &T) -> Self {
        let bytes = packed(T::SIZE, |bytes| packing::pack_uniforms(block, bytes));
        Self {
            buffer: create::<T>(device, &bytes, BufferUsages::UNIFORM).into(),
            holds: PhantomData,
        }
    }

    /// Replaces the block. The change applies to the next submission on `queue`.
    pub fn write(&self, queue: &wgpu::Queue, block: &T) {
        let bytes = packed(T::SIZE, |bytes| packing::pack_uniforms(block, bytes));
        queue.write_buffer(self, 0, &bytes);
    }

    /// Replaces only the members called `names` in shader code, with their values in `block`.
    pub fn write_members(
        &self,
        queue: &wgpu::Queue,
        block: &T,
        names: &[&str],
    ) -> Result<(), Error> {
        let bytes = packed(T::SIZE, |bytes| packing::pack_uniforms(block, bytes));
        members::write(queue, self, (T::SLOTS, Std140), &bytes, names)
    }

    /// Starts to read the block, as it will be after all submitted work.
    pub fn read_async(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Readback<T>, Error> {
        Readback::start((device, queue), self, 0..self.size(), 0, |bytes, _| {
            let bytes = first(bytes, T::SIZE)?;
            T::check(Std140, bytes).map(|()| T::read(Std140, bytes)).map_err(failed)
        })
    }

    /// Waits for all submitted work, and reads the block.
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<T, Error> {
        self.read_async(device, queue)?.wait()
    }
}

impl<T> Deref for Uniforms<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer.raw
    }
}

impl<T: ?Sized> Storage<T> {
    /// Wraps a buffer that you created with your own usages. It must hold a `T` in std430 layout.
    pub fn from_buffer(buffer: wgpu::Buffer) -> Self {
        Self { buffer: buffer.into(), holds: PhantomData }
    }

    fn create(
        device: &wgpu::Device,
        holds: crate::Type,
        size: usize,
        pack: impl FnOnce(&mut [u8]),
    ) -> Result<Self, Error> {
        let limit = storage_limit(device);
        if size as u64 > limit {
            return Err(Error::TooLarge { size: size as u64, limit });
        }
        // What one shader writes, another may take as vertices or as indices.
        let mut usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::INDEX;
        usage.set(BufferUsages::INDIRECT, holds.holds_indirect_command());
        validated(device, || Self::from_buffer(create::<T>(device, &packed(size, pack), usage)))
    }

    /// How many elements there is room for from `offset` on.
    fn room<E: Stored>(&self, offset: usize) -> usize {
        (self.size() as usize).saturating_sub(offset) / packing::stride::<E>(Std430)
    }

    fn write_elements<E: Stored>(
        &self,
        queue: &wgpu::Queue,
        offset: usize,
        start: usize,
        values: &[E::Value],
    ) -> Result<(), Error> {
        let (end, length) = (start.saturating_add(values.len()), self.room::<E>(offset));
        if end > length {
            return Err(Error::OutOfRange { end, length });
        }
        check_usage(self, BufferUsages::COPY_DST)?;
        let size = packing::slice_size::<E>(values.len(), Std430);
        let bytes = packed(size, |bytes| packing::pack_slice::<E>(values, Std430, bytes));
        let offset = offset + packing::slice_size::<E>(start, Std430);
        check_words(offset, offset + size)?;
        queue.write_buffer(self, offset as u64, &bytes);
        Ok(())
    }
}

impl<T: ?Sized> Deref for Storage<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer.raw
    }
}

impl<T: Stored> Storage<T> {
    /// Creates a storage buffer that holds `value`.
    pub fn from_value(device: &wgpu::Device, value: &T::Value) -> Result<Self, Error> {
        let size = packing::value_size::<T>(Std430);
        Self::create(device, T::TYPE, size, |bytes| packing::pack_value::<T>(value, Std430, bytes))
    }

    /// Creates a storage buffer for one value, filled with zeros.
    pub fn zeroed(device: &wgpu::Device) -> Result<Self, Error> {
        Self::create(device, T::TYPE, packing::value_size::<T>(Std430), |_| ())
    }

    /// Replaces the value. The change applies to the next submission on `queue`.
    pub fn write(&self, queue: &wgpu::Queue, value: &T::Value) {
        let size = packing::value_size::<T>(Std430);
        let bytes = packed(size, |bytes| packing::pack_value::<T>(value, Std430, bytes));
        queue.write_buffer(self, 0, &bytes);
    }

    /// Replaces only the slots of a struct that are called `names` in shader code, with their
    /// values in `value`. The others keep what shaders have written.
    pub fn write_members(
        &self,
        queue: &wgpu::Queue,
        value: &T::Value,
        names: &[&str],
    ) -> Result<(), Error> {
        let size = packing::value_size::<T>(Std430);
        let bytes = packed(size, |bytes| packing::pack_value::<T>(value, Std430, bytes));
        members::write(queue, self, (T::TYPE.slots(), Std430), &bytes, names)
    }

    /// Starts to read the value, as it will be after all submitted work.
    pub fn read_async(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Readback<T::Value>, Error> {
        Readback::start((device, queue), self, 0..self.size(), 0, |it, _| unpack_value::<T>(it))
    }

    /// Waits for all submitted work, and reads the value.
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<T::Value, Error> {
        self.read_async(device, queue)?.wait()
    }
}

pub(super) fn at_least(least: usize, given: usize) -> Result<(), Error> {
    if given < least { Err(Error::TooFewElements { given, least }) } else { Ok(()) }
}

impl<T: Stored> Storage<[T]> {
    /// Creates a storage buffer that holds `values`. Returns an error if `values` is empty.
    pub fn from_slice(device: &wgpu::Device, values: &[T::Value]) -> Result<Self, Error> {
        at_least(1, values.len())?;
        let size = packing::slice_size::<T>(values.len(), Std430);
        check_words(0, size)?;
        Self::create(device, T::TYPE, size, |bytes| packing::pack_slice::<T>(values, Std430, bytes))
    }

    /// Creates a storage buffer of `length` elements, filled with zeros.
    pub fn with_length(device: &wgpu::Device, length: usize) -> Result<Self, Error> {
        at_least(1, length)?;
        let size = packing::slice_size::<T>(length, Std430);
        check_words(0, size.min(storage_limit(device) as usize & !3))?;
        Self::create(device, T::TYPE, size, |_| ())
    }

    /// Returns the number of elements, which is also what `length` returns in the shader.
    pub fn length(&self) -> usize {
        self.room::<T>(0)
    }

    /// Replaces the elements starting at index `start`. The change applies to the next submission
    /// on `queue`.
    pub fn write(
        &self,
        queue: &wgpu::Queue,
        start: usize,
        values: &[T::Value],
    ) -> Result<(), Error> {
        self.write_elements::<T>(queue, 0, start, values)
    }

    /// Makes the buffer at least `length` elements long, and returns whether it had to grow. It
    /// keeps its elements, adds zeros, and at least doubles.
    ///
    /// After it grows, create each bind group that holds it again. Using an old one is an error.
    pub fn grow(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        length: usize,
    ) -> Result<bool, Error> {
        let (stride, limit) = (packing::stride::<T>(Std430), storage_limit(device));
        self.buffer.grow::<T>((device, queue), Elements { offset: 0, stride, limit }, length)
    }

    /// Starts to read the elements in `range`, as they will be after all submitted work.
    pub fn read_range_async(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        Range { start, end }: Range<usize>,
    ) -> Result<Readback<Vec<T::Value>>, Error> {
        if end.max(start) > self.length() {
            return Err(Error::OutOfRange { end: end.max(start), length: self.length() });
        }
        let [start, end] = [start, end].map(|it| packing::slice_size::<T>(it, Std430));
        check_words(start, end)?;
        Readback::start((device, queue), self, start as u64..end as u64, 0, |it, _| {
            unpack_slice::<T>(it)
        })
    }

    /// Starts to read all the elements, as they will be after all submitted work.
    pub fn read_async(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Readback<Vec<T::Value>>, Error> {
        self.read_range_async(device, queue, 0..self.length())
    }

    /// Waits for all submitted work, and reads the elements.
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<T::Value>, Error> {
        self.read_async(device, queue)?.wait()
    }
}

/// The value of an element of `T`'s tail.
type Element<T> = <<T as Tailed>::Element as Stored>::Value;

/// The fixed-size slots of a `T`, and its tail.
type HeadAndTail<T> = (T, Vec<Element<T>>);

impl<T: Tailed> Storage<T> {
    /// Creates a storage buffer that holds the fixed-size slots `head`, followed by the array
    /// `tail`.
    ///
    /// WebGPU needs the buffer to be at least as large as the struct with one tail element, rounded
    /// up to its alignment. Padding the buffer would change the shader's `length`, so a tail that
    /// is too short is an error.
    pub fn with_tail(device: &wgpu::Device, head: &T, tail: &[Element<T>]) -> Result<Self, Error> {
        let alignment = T::TYPE.alignment(Std430) as usize;
        let least_size = packing::size_with_tail::<T>(1).next_multiple_of(alignment);
        let stride = packing::stride::<T::Element>(Std430);
        let least = (least_size - T::TAIL_OFFSET) / stride;
        at_least(least, tail.len())?;
        let size = packing::size_with_tail::<T>(tail.len()).max(least_size);
        check_words(T::TAIL_OFFSET, size)?;
        Self::create(device, T::TYPE, size, |bytes| packing::pack_with_tail(head, tail, bytes))
    }

    /// Returns the number of elements in the tail, which is also what `length` returns in the
    /// shader.
    pub fn tail_length(&self) -> usize {
        self.room::<T::Element>(T::TAIL_OFFSET)
    }

    /// Replaces the fixed-size slots. The change applies to the next submission on `queue`.
    pub fn write_head(&self, queue: &wgpu::Queue, head: &T) {
        let bytes = packed(T::TAIL_OFFSET, |bytes| packing::pack_with_tail(head, &[], bytes));
        queue.write_buffer(self, 0, &bytes);
    }

    /// Replaces the tail's elements starting at index `start`. The change applies to the next
    /// submission on `queue`.
    pub fn write_tail(
        &self,
        queue: &wgpu::Queue,
        start: usize,
        values: &[Element<T>],
    ) -> Result<(), Error> {
        self.write_elements::<T::Element>(queue, T::TAIL_OFFSET, start, values)
    }

    /// Replaces only the fixed-size slots that are called `names` in shader code, with their values
    /// in `head`. The others keep what shaders have written.
    pub fn write_head_members(
        &self,
        queue: &wgpu::Queue,
        head: &T,
        names: &[&str],
    ) -> Result<(), Error> {
        let bytes = packed(T::TAIL_OFFSET, |bytes| packing::pack_with_tail(head, &[], bytes));
        let slots = T::TYPE.slots().split_last().map_or(&[][..], |(_, fixed)| fixed);
        members::write(queue, self, (slots, Std430), &bytes, names)
    }

    /// Makes the tail at least `length` elements long, and returns whether it had to grow. It keeps
    /// its contents, adds zeros, and at least doubles.
    ///
    /// After it grows, create each bind group that holds it again. Using an old one is an error.
    pub fn grow_tail(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        length: usize,
    ) -> Result<bool, Error> {
        let (stride, limit) = (packing::stride::<T::Element>(Std430), storage_limit(device));
        let elements = Elements { offset: T::TAIL_OFFSET, stride, limit };
        self.buffer.grow::<T>((device, queue), elements, length)
    }

    /// Starts to read the fixed-size slots and the tail, as they will be after all submitted work.
    pub fn read_with_tail_async(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Readback<HeadAndTail<T>>, Error> {
        Readback::start((device, queue), self, 0..self.size(), 0, |bytes, _| {
            let head = first(bytes, T::TAIL_OFFSET)?;
            T::check(Std430, head).map_err(failed)?;
            Ok((T::read(Std430, head), unpack_slice::<T::Element>(&bytes[head.len()..])?))
        })
    }

    /// Waits for all submitted work, and reads the fixed-size slots and the tail.
    pub fn read_with_tail(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<HeadAndTail<T>, Error> {
        self.read_with_tail_async(device, queue)?.wait()
    }
}
