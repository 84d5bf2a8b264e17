//! Reading a buffer back without waiting for the GPU.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::string::ToString;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};
use std::vec::Vec;

use super::Error;
use super::validation::{check_usage, watched};

/// Makes a value of a buffer's bytes, whose elements are the given stride apart.
pub(super) type Unpack<T> = fn(&[u8], usize) -> Result<T, Error>;

pub(super) fn failed(reason: impl ToString) -> Error {
    Error::Read(reason.to_string())
}

#[derive(Debug, Default)]
struct Mailbox {
    bytes: OnceLock<Result<Vec<u8>, Error>>,
    waker: Mutex<Option<Waker>>,
}

/// Fills the mailbox, if nothing else has, when wgpu lets go of its callback.
struct Courier(Arc<Mailbox>);

impl Drop for Courier {
    fn drop(&mut self) {
        self.0.bytes.get_or_init(|| Err(failed("the GPU did not respond")));
        let waker = self.0.waker.lock().unwrap_or_else(PoisonError::into_inner).take();
        waker.into_iter().for_each(Waker::wake);
    }
}

/// A copy of a buffer's contents that is on its way from the GPU. `read_async` returns one.
///
/// Either await it, or ask [`is_ready`](Self::is_ready) once a frame. Neither blocks, so both work
/// in a browser.
///
/// ```no_run
/// use clsl::wgpu::{Error, Readback, Storage};
///
/// # fn f(device: &wgpu::Device, queue: &wgpu::Queue, hits: &Storage<u32>) -> Result<(), Error> {
/// let mut pending: Option<Readback<u32>> = Some(hits.read_async(device, queue)?);
/// // In each later frame:
/// if let Some(arrived) = pending.take_if(|it| it.is_ready()) {
///     println!("{} hits", arrived.wait()?);
/// }
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[must_use = "it holds the value that was read"]
pub struct Readback<T> {
    device: wgpu::Device,
    mailbox: Arc<Mailbox>,
    unpack: Unpack<T>,
    stride: usize,
    /// Whether a thread or a timer waits for the GPU on behalf of the future.
    is_watched: bool,
}

impl<T> Readback<T> {
    /// Starts to copy `range` of `buffer`, after all the work that has been submitted.
    pub(super) fn start(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        buffer: &wgpu::Buffer,
        range: Range<u64>,
        stride: usize,
        unpack: Unpack<T>,
    ) -> Result<Self, Error> {
        check_usage(buffer, wgpu::BufferUsages::COPY_SRC)?;
        let mailbox = Arc::<Mailbox>::default();
        let courier = Courier(mailbox.clone());
        if range.is_empty() {
            mailbox.bytes.get_or_init(|| Ok(Vec::new()));
        } else if let ((), Some(refusal)) = watched(device, || {
            let deliver = move |got: Result<wgpu::util::DownloadBuffer, _>| {
                courier.deliver(got.map(|bytes| bytes.to_vec()).map_err(failed));
            };
            wgpu::util::DownloadBuffer::read_buffer(device, queue, &buffer.slice(range), deliver);
        }) {
            let text = format_args!("it is destroyed or mapped, or the device is lost; {refusal}");
            return Err(failed(text));
        }
        Ok(Self { device: device.clone(), mailbox, unpack, stride, is_watched: false })
    }

    /// Returns whether the value has arrived, so that [`wait`](Self::wait) would not block.
    pub fn is_ready(&self) -> bool {
        if self.mailbox.bytes.get().is_none() {
            drive(&self.device, &self.mailbox, wgpu::PollType::Poll);
        }
        self.mailbox.bytes.get().is_some()
    }

    /// Returns the value, first waiting for the GPU if it has not arrived. A browser does not allow
    /// waiting, so there that is an error.
    pub fn wait(self) -> Result<T, Error> {
        if !self.is_ready() && !cfg!(target_family = "wasm") {
            drive(&self.device, &self.mailbox, wgpu::PollType::wait_indefinitely());
            // Another thread's poll may be running the callback just now.
            self.mailbox.bytes.wait();
        }
        let blocked = || Err(failed("a browser can't wait for the GPU, so use read_async"));
        self.value().unwrap_or_else(blocked)
    }

    fn value(&self) -> Option<Result<T, Error>> {
        let bytes = self.mailbox.bytes.get()?.as_ref().map_err(Error::clone);
        Some(bytes.and_then(|bytes| (self.unpack)(bytes, self.stride)))
    }
}

impl Courier {
    fn deliver(self, bytes: Result<Vec<u8>, Error>) {
        self.0.bytes.get_or_init(|| bytes);
    }
}

/// Has wgpu run the callbacks that are due. If it can't, `mailbox` gets the reason.
fn drive(device: &wgpu::Device, mailbox: &Arc<Mailbox>, how: wgpu::PollType) {
    // wgpu has no error for a device that is lost while it waits, and panics.
    let polled = catch_unwind(AssertUnwindSafe(|| device.poll(how).map_err(failed)));
    if let Err(error) = polled.unwrap_or_else(|_| Err(failed("the device is lost"))) {
        Courier(mailbox.clone()).deliver(Err(error));
    }
}

/// Polls `device` on a thread of its own, until `mailbox` is filled.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn watch(device: wgpu::Device, mailbox: Arc<Mailbox>) -> Result<(), Error> {
    // There is no thread to be had in other WebAssembly, where the application polls.
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    let wait = move || drive(&device, &mailbox, wgpu::PollType::wait_indefinitely());
    std::thread::Builder::new().spawn(wait).map(drop).map_err(failed)
}

/// Polls `device` from a timer, until `mailbox` is filled. WebGL2 reports progress only between the
/// browser's tasks.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn watch(device: wgpu::Device, mailbox: Arc<Mailbox>) -> Result<(), Error> {
    use js_sys::wasm_bindgen::{JsCast, closure::Closure};

    if super::validation::is_browser(&device) || mailbox.bytes.get().is_some() {
        return Ok(());
    }
    let again = Closure::once_into_js(move || {
        drive(&device, &mailbox, wgpu::PollType::Poll);
        if let Err(error) = watch(device, mailbox.clone()) {
            Courier(mailbox).deliver(Err(error));
        }
    });
    let global = js_sys::global();
    js_sys::Reflect::get(&global, &"setTimeout".into())
        .and_then(|timer| timer.dyn_into::<js_sys::Function>()?.call1(&global, &again))
        .map(drop)
        .map_err(|_| failed("there is no setTimeout to wait with, so ask is_ready each frame"))
}

impl<T> Future for Readback<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let waker = Some(context.waker().clone());
        *self.mailbox.waker.lock().unwrap_or_else(PoisonError::into_inner) = waker;
        // But for a browser's WebGPU, wgpu runs no callback unless something polls the device.
        if !self.is_ready() && !std::mem::replace(&mut self.is_watched, true) {
            watch(self.device.clone(), self.mailbox.clone())?;
        }
        self.value().map_or(Poll::Pending, Poll::Ready)
    }
}
