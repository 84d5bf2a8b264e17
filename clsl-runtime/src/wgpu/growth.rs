//! Buffers that grow. A wgpu buffer has one size, so a larger one takes its place.

use std::sync::atomic::Ordering::Relaxed;

use wgpu::BufferUsages;

use super::Error;
use super::objects::Buffer;
use super::validation::validated;

/// How a buffer of `T` holds its elements.
#[derive(Clone, Copy)]
pub(super) struct Elements {
    /// The bytes before the first.
    pub offset: usize,
    pub stride: usize,
    /// The most bytes that such a buffer can have on the device.
    pub limit: u64,
}

impl Buffer {
    /// Makes room for `least` elements, and keeps the contents. Gives whether it had to.
    ///
    /// It at least doubles, so that a buffer that keeps growing is copied a bounded number of times
    /// for each element.
    pub(super) fn grow<T: ?Sized>(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        Elements { offset, stride, limit }: Elements,
        least: usize,
    ) -> Result<bool, Error> {
        let (offset, stride, old) = (offset as u64, stride.max(1) as u64, self.raw.size());
        let needed = (least as u64).saturating_mul(stride).saturating_add(offset);
        if needed <= old {
            return Ok(false);
        }
        if needed > limit {
            return Err(Error::TooLarge { size: needed, limit });
        }
        let copying = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        if !self.raw.usage().contains(copying) {
            return Err(Error::MissingUsage(copying - self.raw.usage()));
        }
        let doubled = (old.saturating_sub(offset) / stride * 2).min((limit - offset) / stride);
        let size = needed.max(offset + doubled * stride);
        let larger = validated(device, || {
            let larger = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(std::any::type_name::<T>()),
                size: size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
                usage: self.raw.usage(),
                mapped_at_creation: false,
            });
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&self.raw, 0, &larger, 0, old);
            queue.submit([encoder.finish()]);
            larger
        })?;
        self.is_outgrown.store(true, Relaxed);
        *self = larger.into();
        Ok(true)
    }
}
