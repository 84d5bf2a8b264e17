//! Shows an animation in a window until that is closed.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Opens a device with `needs`, and gives it to `start` with the window's format. What that returns
/// is called for each frame, with the picture to draw and the seconds since the last.
pub fn run<F: FnMut(&wgpu::Texture, f32) -> Outcome>(
    needs: wgpu::DeviceDescriptor<'static>,
    start: impl Fn(&wgpu::Device, &wgpu::Queue, wgpu::TextureFormat) -> Outcome<F>,
) -> Outcome {
    let start = |events: &ActiveEventLoop| Open::new(events, &needs, &start);
    let mut app = App { start: &start, open: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App<'a, F> {
    start: &'a dyn Fn(&ActiveEventLoop) -> Outcome<Open<F>>,
    open: Option<Open<F>>,
    outcome: Outcome,
}

struct Open<F> {
    draw: F,
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    window: Arc<Window>,
    last_frame: Instant,
}

impl<F: FnMut(&wgpu::Texture, f32) -> Outcome> Open<F> {
    fn new(
        events: &ActiveEventLoop,
        needs: &wgpu::DeviceDescriptor,
        start: impl Fn(&wgpu::Device, &wgpu::Queue, wgpu::TextureFormat) -> Outcome<F>,
    ) -> Outcome<Self> {
        let size = winit::dpi::LogicalSize::new(960, 540);
        let window = Arc::new(events.create_window(
            Window::default_attributes().with_title("clsl").with_inner_size(size),
        )?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(needs))?;
        let configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU can't show this window")?;
        surface.configure(&device, &configuration);
        let draw = start(&device, &queue, configuration.format)?;
        Ok(Self { draw, device, queue, surface, configuration, window, last_frame: Instant::now() })
    }

    fn frame(&mut self) -> Outcome {
        self.window.request_redraw();
        let (size, shown) = (self.window.inner_size(), &mut self.configuration);
        let size = (size.width.max(1), size.height.max(1));
        if size != (shown.width, shown.height) {
            (shown.width, shown.height) = size;
            self.surface.configure(&self.device, shown);
        }
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            self.surface.configure(&self.device, shown);
            return Ok(());
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        (self.draw)(&frame.texture, elapsed.as_secs_f32().min(0.05))?;
        self.queue.present(frame);
        Ok(())
    }
}

impl<F> App<'_, F> {
    fn stop(&mut self, events: &ActiveEventLoop, error: Box<dyn Error>) {
        self.outcome = Err(error);
        events.exit();
    }
}

impl<F: FnMut(&wgpu::Texture, f32) -> Outcome> ApplicationHandler for App<'_, F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match (self.start)(events) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.stop(events, error),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.open) {
            (WindowEvent::CloseRequested, _) => events.exit(),
            (WindowEvent::RedrawRequested, Some(open)) => {
                open.frame().unwrap_or_else(|error| self.stop(events, error))
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
