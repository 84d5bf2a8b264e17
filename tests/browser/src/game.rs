//! A game that draws tiles on a canvas, each with push constants of its own.

use std::error::Error;

use clsl::wgpu::{BindGroup, ComputePipeline, RenderPipeline, Storage, Uniforms};

clsl::clsl! {
    (define-struct paint (red :float) (rest :vec2))

    (define-shader place :vertex (&uniform (cell :uvec2 :storage :push) (scale :mat2 :storage :push))
      (let ((corner (uvec2 (mod (vertex-index) 2) (floor (vertex-index) 2))))
        (vec4 (- (* scale (float (+ cell corner))) 1) 0 1)))

    (define-shader shade :fragment
        (&uniform (lit :bool :storage :push) (paint paint :storage :push)
                  (brightness :float :group :frame))
      (vec4 (* (if lit brightness 0) (vec3 (paint-red paint) (paint-rest paint))) 1))

    (define-program tiles :vertex place :fragment shade)

    (define-shader multiply (:compute :workgroup-size (1))
        (&uniform (factor :uint :storage :push) (found (:array :uint) :storage :read-write))
      (let ((n (x (global-invocation-id))))
        (setf (aref found n) (* n factor))))

    (define-program multiply :compute multiply)
}

pub struct Game {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub frame: Uniforms<tiles::Frame>,
    surface: wgpu::Surface<'static>,
    pipeline: RenderPipeline<tiles::Interface>,
    group: BindGroup<tiles::FrameLayout>,
}

impl Game {
    pub async fn start(canvas: web_sys::HtmlCanvasElement) -> Result<Self, Box<dyn Error>> {
        let (width, height) = (canvas.width(), canvas.height());
        let (surface, adapter) = open(canvas).await?;
        let needs = clsl::wgpu::device_descriptor(&[&tiles::PROGRAM]);
        let (device, queue) = adapter.request_device(&needs).await?;
        let mut config = surface.get_default_config(&adapter, width, height).ok_or("no format")?;
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);

        let targets = &[Some(config.format.into())];
        let pipeline = RenderPipeline::with(&device, tiles::PROGRAM, targets, |mut it| {
            it.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
            device.create_render_pipeline(&it)
        })?;
        let frame = Uniforms::new(&device, &Default::default());
        let group = BindGroup::new(&device, tiles::FrameBindings { uniforms: &frame });
        Ok(Self { device, queue, frame, surface, pipeline, group })
    }

    /// Draws `side` rows of as many tiles. Red grows to the right and green down, and the diagonal
    /// is black.
    pub fn draw(&self, side: u32, brightness: f32) -> Result<(), Box<dyn Error>> {
        let wgpu::CurrentSurfaceTexture::Success(picture) = self.surface.get_current_texture()
        else {
            return Err("the canvas has no texture".into());
        };
        self.frame.write(&self.queue, &tiles::Frame { brightness });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        let share = |count: u32| count as f32 / side as f32;
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            let push = tiles::Push {
                cell: [x, y],
                scale: [[share(2), 0.0], [0.0, share(2)]],
                lit: x != y,
                paint: Paint { red: share(x), rest: [share(y), 0.5] },
            };
            self.pipeline.set(&mut pass, (&self.group, &push), ())?.draw(0..4, 0..1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(picture);
        Ok(())
    }
}

/// An adapter of WebGPU if the browser has one, and otherwise of WebGL2.
pub async fn open(
    canvas: web_sys::HtmlCanvasElement,
) -> Result<(wgpu::Surface<'static>, wgpu::Adapter), Box<dyn Error>> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
    let options =
        wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&options).await?;
    Ok((surface, adapter))
}

pub async fn multiples(count: u32, factor: u32) -> Result<Vec<u32>, Box<dyn Error>> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let needs = clsl::wgpu::device_descriptor(&[&multiply::PROGRAM]);
    let (device, queue) = &adapter.request_device(&needs).await?;
    let found = &Storage::with_length(device, count as usize)?;
    let group = BindGroup::new(device, multiply::MaterialBindings { found });
    let pipeline = ComputePipeline::new(device, multiply::PROGRAM)?;
    pipeline.dispatch(device, queue, (&group, &multiply::Push { factor }), [count, 1, 1])?;
    Ok(found.read_async(device, queue)?.await?)
}
