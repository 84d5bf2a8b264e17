//! Turns what wgpu refuses into an [`Error`], where by default it would be a panic.

use std::pin::pin;
use std::string::ToString;
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter;

use super::Error;

pub(super) fn is_browser(device: &wgpu::Device) -> bool {
    device.adapter_info().backend == wgpu::Backend::BrowserWebGpu
}

/// What `make` gives, and the first error that it raises on `device`.
///
/// A browser's WebGPU answers only later, so its errors are left to the device's handler.
pub(super) fn watched<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> (T, Option<Error>) {
    if is_browser(device) {
        return (make(), None);
    }
    let internal = device.push_error_scope(ErrorFilter::Internal);
    let memory = device.push_error_scope(ErrorFilter::OutOfMemory);
    let validation = device.push_error_scope(ErrorFilter::Validation);
    let made = make();
    let errors = [validation, memory, internal].map(|scope| {
        match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        }
    });
    (made, errors.into_iter().flatten().next().map(|error| Error::Refused(error.to_string())))
}

/// What `make` gives, unless it raises an error on `device`.
pub(super) fn validated<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> Result<T, Error> {
    match watched(device, make) {
        (made, None) => Ok(made),
        (_, Some(error)) => Err(error),
    }
}

pub(super) fn check_usage(buffer: &wgpu::Buffer, usage: wgpu::BufferUsages) -> Result<(), Error> {
    if buffer.usage().contains(usage) { Ok(()) } else { Err(Error::MissingUsage(usage)) }
}

/// Checks that the bytes from `start` to `end` are whole words, as halves need not be.
pub(super) fn check_words(start: usize, end: usize) -> Result<(), Error> {
    if (start | end).is_multiple_of(4) { Ok(()) } else { Err(Error::Unaligned { start, end }) }
}
