//! Buffers of several values, of which [`BindGroup::at`](crate::BindGroup::at) chooses one.

use std::marker::PhantomData;
use std::ops::Deref;
use std::vec::Vec;

use wgpu::BufferUsages;

use super::buffers::{at_least, create, packed, unpack_value};
use super::growth::Elements;
use super::readback::Readback;
use super::validation::validated;
use super::{DynamicStorage, DynamicUniforms, Error, Wgpu};
use crate::Layout::Std430;
use crate::Windows;
use crate::packing::{self, Stored, UniformBlock};

impl Windows<Wgpu> {
    fn new<T>(
        device: &wgpu::Device,
        (size, alignment, usage): (usize, u32, BufferUsages),
        values: &[T],
        pack: impl Fn(&T, &mut [u8]),
    ) -> Result<Self, Error> {
        at_least(1, values.len())?;
        let stride = size.next_multiple_of(alignment as usize);
        let limit = size_limit(device);
        let whole = (stride as u64).saturating_mul(values.len() as u64);
        if whole > limit {
            return Err(Error::TooLarge { size: whole, limit });
        }
        let bytes = strided(stride, values, pack);
        let buffer = validated(device, || create::<T>(device, &bytes, usage))?.into();
        Ok(Self { buffer, size: size as u32, stride: stride as u32, length: values.len() })
    }

    fn write<T>(
        &self,
        queue: &wgpu::Queue,
        start: usize,
        values: &[T],
        pack: impl Fn(&T, &mut [u8]),
    ) -> Result<(), Error> {
        let (end, stride) = (start.saturating_add(values.len()), self.stride as usize);
        if end > self.length {
            return Err(Error::OutOfRange { end, length: self.length });
        }
        queue.write_buffer(
            &self.buffer.raw,
            (start * stride) as u64,
            &strided(stride, values, pack),
        );
        Ok(())
    }

    fn grow<T>(
        &mut self,
        gpu: (&wgpu::Device, &wgpu::Queue),
        length: usize,
    ) -> Result<bool, Error> {
        let (stride, limit) = (self.stride as usize, size_limit(gpu.0));
        let grew = self.buffer.grow::<T>(gpu, Elements { offset: 0, stride, limit }, length)?;
        self.length = self.buffer.raw.size() as usize / stride;
        Ok(grew)
    }
}

/// A dynamic offset has 32 bits.
fn size_limit(device: &wgpu::Device) -> u64 {
    device.limits().max_buffer_size.min(u32::MAX.into())
}

fn strided<T>(stride: usize, values: &[T], pack: impl Fn(&T, &mut [u8])) -> Vec<u8> {
    packed(stride * values.len(), |bytes| {
        values.iter().zip(bytes.chunks_mut(stride)).for_each(|(value, bytes)| pack(value, bytes));
    })
}

impl<T: UniformBlock> DynamicUniforms<T> {
    /// Creates a buffer that holds `blocks`. Returns an error if `blocks` is empty.
    pub fn new(device: &wgpu::Device, blocks: &[T]) -> Result<Self, Error> {
        let alignment = device.limits().min_uniform_buffer_offset_alignment;
        let each = (T::SIZE, alignment, BufferUsages::UNIFORM);
        let windows = Windows::new(device, each, blocks, packing::pack_uniforms)?;
        Ok(Self { windows, holds: PhantomData })
    }

    /// Returns the number of blocks in the buffer.
    pub fn length(&self) -> usize {
        self.windows.length
    }

    /// Replaces the blocks starting at index `start`. The change applies to the next submission on
    /// `queue`.
    pub fn write(&self, queue: &wgpu::Queue, start: usize, blocks: &[T]) -> Result<(), Error> {
        self.windows.write(queue, start, blocks, packing::pack_uniforms)
    }

    /// Makes room for at least `length` blocks, and returns whether it had to grow. It keeps its
    /// blocks, adds zeros, and at least doubles.
    ///
    /// After it grows, create each bind group that holds it again. Using an old one is an error.
    pub fn grow(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        length: usize,
    ) -> Result<bool, Error> {
        self.windows.grow::<T>((device, queue), length)
    }
}

impl<T: Stored> DynamicStorage<T> {
    /// Creates a buffer that holds `values`. Returns an error if `values` is empty.
    pub fn new(device: &wgpu::Device, values: &[T::Value]) -> Result<Self, Error> {
        let alignment = device.limits().min_storage_buffer_offset_alignment;
        let each = (packing::value_size::<T>(Std430), alignment, BufferUsages::STORAGE);
        Ok(Self { windows: Windows::new(device, each, values, Self::pack)?, holds: PhantomData })
    }

    fn pack(value: &T::Value, bytes: &mut [u8]) {
        packing::pack_value::<T>(value, Std430, bytes);
    }

    /// Returns the number of values in the buffer.
    pub fn length(&self) -> usize {
        self.windows.length
    }

    /// Replaces the values starting at index `start`. The change applies to the next submission on
    /// `queue`.
    pub fn write(
        &self,
        queue: &wgpu::Queue,
        start: usize,
        values: &[T::Value],
    ) -> Result<(), Error> {
        self.windows.write(queue, start, values, Self::pack)
    }

    /// Makes room for at least `length` values, and returns whether it had to grow. It keeps its
    /// values, adds zeros, and at least doubles.
    ///
    /// After it grows, create each bind group that holds it again. Using an old one is an error.
    pub fn grow(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        length: usize,
    ) -> Result<bool, Error> {
        self.windows.grow::<T>((device, queue), length)
    }

    /// Starts to read the values, as they will be after all submitted work.
    pub fn read_async(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Readback<Vec<T::Value>>, Error> {
        let stride = self.windows.stride as usize;
        Readback::start((device, queue), self, 0..self.size(), stride, |bytes, stride| {
            bytes.chunks(stride).map(unpack_value::<T>).collect()
        })
    }

    /// Waits for all submitted work, and reads the values.
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<T::Value>, Error> {
        self.read_async(device, queue)?.wait()
    }
}

impl<T> Deref for DynamicUniforms<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.windows.buffer.raw
    }
}

impl<T> Deref for DynamicStorage<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.windows.buffer.raw
    }
}
