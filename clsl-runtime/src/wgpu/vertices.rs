//! Vertex buffers.

use std::marker::PhantomData;
use std::ops::Deref;
use std::vec::Vec;

use super::buffers::create;
use super::growth::Elements;
use super::validation::check_usage;
use super::{Error, Vertices};
use crate::VertexData;

fn attributes<T: VertexData>(elements: &[T]) -> Vec<u8> {
    let mut all = Vec::with_capacity(size_of_val(elements));
    for element in elements {
        element.write_attributes(&mut |bytes| all.extend_from_slice(bytes));
    }
    all
}

impl<T: VertexData> Vertices<T> {
    /// Creates a vertex buffer that holds `elements`.
    pub fn new(device: &wgpu::Device, elements: &[T]) -> Self {
        let buffer = create::<T>(device, &attributes(elements), wgpu::BufferUsages::VERTEX);
        Self::from_buffer(buffer, elements.len())
    }

    /// Wraps a buffer that you created with your own usages. It must hold `length` elements.
    pub fn from_buffer(buffer: wgpu::Buffer, length: usize) -> Self {
        Self { buffer: buffer.into(), length, holds: PhantomData }
    }

    /// Replaces all the elements with any number of others. The buffer grows if they do not fit, at
    /// least doubling, and never shrinks. The change applies to the next submission on `queue`.
    pub fn replace(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        elements: &[T],
    ) -> Result<(), Error> {
        check_usage(self, wgpu::BufferUsages::COPY_DST)?;
        let mut bytes = attributes(elements);
        let (used, limit) = (bytes.len() as u64, device.limits().max_buffer_size);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        self.buffer.grow::<T>(
            (device, queue),
            Elements { offset: 0, stride: 1, limit },
            bytes.len(),
        )?;
        queue.write_buffer(self, 0, &bytes);
        (self.buffer.used, self.length) = (used, elements.len());
        Ok(())
    }

    /// Returns the number of elements in the buffer.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Replaces the elements starting at index `start`. The change applies to the next submission
    /// on `queue`.
    pub fn write(&self, queue: &wgpu::Queue, start: usize, elements: &[T]) -> Result<(), Error> {
        let (end, length) = (start.saturating_add(elements.len()), self.length);
        if end > length {
            return Err(Error::OutOfRange { end, length });
        }
        check_usage(self, wgpu::BufferUsages::COPY_DST)?;
        let bytes = attributes(elements);
        if let Some(stride) = bytes.len().checked_div(elements.len()) {
            queue.write_buffer(self, (start * stride) as u64, &bytes);
        }
        Ok(())
    }
}

impl<T> Deref for Vertices<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer.raw
    }
}
