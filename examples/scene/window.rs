//! Shows the scene in a window until that is closed.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::pipelines::Programs;
use super::renderer::Renderer;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub fn run() -> Outcome {
    let mut app = App { open: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App {
    open: Option<Open>,
    outcome: Outcome,
}

struct Open {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    window: Arc<Window>,
    last_frame: Instant,
}

impl Open {
    fn new(events: &ActiveEventLoop) -> Outcome<Self> {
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
        let (device, queue) = pollster::block_on(adapter.request_device(&Programs::BUILT.needs()))?;
        let configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU can't show this window")?;
        surface.configure(&device, &configuration);
        let renderer = Renderer::new(&device, &queue, Programs::BUILT, configuration.format)?;
        Ok(Self { renderer, surface, configuration, window, last_frame: Instant::now() })
    }

    fn frame(&mut self) -> Outcome {
        self.window.request_redraw();
        let (_, messages) = self.renderer.reload()?;
        messages.iter().for_each(|message| eprintln!("{message}"));
        let (size, shown) = (self.window.inner_size(), &mut self.configuration);
        let size = (size.width.max(1), size.height.max(1));
        if size != (shown.width, shown.height) {
            (shown.width, shown.height) = size;
            self.surface.configure(&self.renderer.device, shown);
        }
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            self.surface.configure(&self.renderer.device, shown);
            return Ok(());
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.renderer.advance(elapsed.as_secs_f32().min(0.05));
        self.renderer.draw(&frame.texture);
        self.renderer.queue.present(frame);
        Ok(())
    }
}

impl App {
    fn stop(&mut self, events: &ActiveEventLoop, error: Box<dyn Error>) {
        self.outcome = Err(error);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Open::new(events) {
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
