//! Draws the sea and its buoys with wgpu.

use clsl::wgpu::{BindGroup, Error, RenderPipeline, Uniforms, Vertices};
use clsl::{Graphics, Program, RunsOnWgpu};
use wgpu::{Device, Queue, TextureFormat};

use super::physics::{BUOY_CELLS, HAZE, Ocean, SEA_CELLS, buoys, sea, world};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Renderer {
    device: Device,
    queue: Queue,
    sea: RenderPipeline<sea::Interface>,
    buoys: RenderPipeline<buoys::Interface>,
    depths: Option<wgpu::Texture>,
}

fn pipeline<I: RunsOnWgpu<Graphics>>(
    device: &Device,
    program: Program<I>,
    format: TextureFormat,
) -> Result<RenderPipeline<I>, Error> {
    RenderPipeline::with(device, program, &[Some(format.into())], |mut descriptor| {
        descriptor.depth_stencil = Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        });
        device.create_render_pipeline(&descriptor)
    })
}

impl Renderer {
    pub fn new(device: &Device, queue: &Queue, format: TextureFormat) -> Result<Self, Error> {
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            sea: pipeline(device, sea::PROGRAM, format)?,
            buoys: pipeline(device, buoys::PROGRAM, format)?,
            depths: None,
        })
    }

    fn depths(&mut self, size: wgpu::Extent3d) -> wgpu::TextureView {
        self.depths.take_if(|old| old.size() != size);
        let depths = self.depths.get_or_insert_with(|| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: DEPTH,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
                texture_binding_view_dimension: None,
            })
        });
        depths.create_view(&Default::default())
    }

    pub fn draw(&mut self, ocean: &Ocean, picture: &wgpu::Texture) -> Result<(), Error> {
        let (depths, device) = (self.depths(picture.size()), &self.device);
        let view = ocean.view(picture.width() as f32 / picture.height() as f32);
        let group =
            BindGroup::new(device, world::Bindings { uniforms: &Uniforms::new(device, &view) });
        let poses =
            ocean.buoys.each_ref().map(|it| buoys::Instance { pose: it.pose().to_cols_array_2d() });
        let instances = &Vertices::new(device, &poses);

        let [r, g, b] = HAZE.to_array().map(f64::from);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: clearing(wgpu::Color { r, g, b, a: 1.0 }),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depths,
                depth_ops: Some(clearing(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.buoys.set(&mut pass, &group, buoys::VertexBuffers { instances })?;
        pass.draw(0..6 * BUOY_CELLS.pow(2), 0..poses.len() as u32);
        self.sea.set(&mut pass, &group, ())?;
        pass.draw(0..6 * SEA_CELLS.pow(2), 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn clearing<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}
