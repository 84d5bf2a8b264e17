//! A frame: the sparks move, the sun's depths are drawn, then the light, and then the picture.

use clsl::wgpu::{BindGroup, Error, Storage, Texture, Uniforms, Vertices, Wgpu};
use clsl::{DrawIndirect, Reloader};
use wgpu::util::DeviceExt;
use wgpu::{CommandEncoder, Device, Queue, RenderPass, TextureFormat, TextureUsages, TextureView};

use super::pipelines::{DEPTH, LIGHT, Pipelines, Programs, SAMPLES};
use super::shaders::view::camera;
use super::shaders::*;
use super::world::{self, Model};

struct Mesh {
    corners: Vertices<Corner>,
    props: Vertices<Prop>,
    indices: wgpu::Buffer,
    count: u32,
}

impl Mesh {
    fn new(device: &Device, model: &Model) -> Self {
        let (contents, usage) =
            (clsl::bytemuck::cast_slice(&model.indices), wgpu::BufferUsages::INDEX);
        Self {
            corners: Vertices::new(device, &model.corners),
            props: Vertices::new(device, &model.props),
            indices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            }),
            count: model.indices.len() as u32,
        }
    }

    /// The shadow pass takes the same buffers as the main one, so they have one type.
    fn buffers(&self) -> mesh::VertexBuffers<'_, Wgpu> {
        mesh::VertexBuffers { corner: &self.corners, prop: &self.props }
    }

    fn draw(&self, pass: &mut RenderPass) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..self.count, 0, 0..self.props.length() as u32);
    }
}

/// What is as large as the picture.
struct Targets {
    size: [u32; 2],
    samples: TextureView,
    depths: TextureView,
    light: TextureView,
    film: BindGroup<film::MaterialLayout>,
}

impl Targets {
    fn new(device: &Device, size: [u32; 2]) -> Self {
        let light = target(device, size, LIGHT, 1);
        let film = BindGroup::new(
            device,
            film::MaterialBindings { light: &Texture::from_view(light.clone()) },
        );
        Self {
            size,
            samples: target(device, size, LIGHT, SAMPLES),
            depths: target(device, size, DEPTH, SAMPLES),
            light,
            film,
        }
    }
}

fn target(
    device: &Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
) -> TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

/// A pass that clears `color`, which may have another view to resolve to, and `depths`.
fn begin<'e>(
    encoder: &'e mut CommandEncoder,
    color: Option<(&TextureView, Option<&TextureView>)>,
    depths: Option<&TextureView>,
) -> RenderPass<'e> {
    let color = color.map(|(view, resolve_target)| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: Default::default(),
        })
    });
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depths.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub struct Renderer {
    pub device: Device,
    pub queue: Queue,
    shaders: Reloader,
    programs: Programs,
    screen: TextureFormat,
    pipelines: Pipelines,
    targets: Targets,
    seconds: f32,
    camera: (Uniforms<camera::Block>, BindGroup<camera::Layout>),
    skeleton: (Uniforms<skeleton::Block>, BindGroup<skeleton::Layout>),
    shadows: (TextureView, BindGroup<shadows::Layout>),
    rigid: [Mesh; 2],
    arm: (Mesh, Vertices<Skin>),
    fountain: BindGroup<fountain::MaterialLayout>,
    alight: Storage<[Spark]>,
    pub command: Storage<DrawIndirect>,
}

impl Renderer {
    /// A renderer for pictures of the format `screen`.
    pub fn new(
        device: &Device,
        queue: &Queue,
        programs: Programs,
        screen: TextureFormat,
    ) -> Result<Self, Error> {
        let (shaders, shadow_map) = (Reloader::new(), target(device, [1024; 2], DEPTH, 1));
        let comparing = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let depths = Texture::from_view(shadow_map.clone());
        let shadows =
            BindGroup::new(device, shadows::Bindings { shadow_map: depths.sampled(&comparing) });
        let (view, bones) = (
            Uniforms::new(device, &Default::default()),
            Uniforms::new(device, &Default::default()),
        );
        let camera = BindGroup::new(device, camera::Bindings { uniforms: &view });
        let skeleton = BindGroup::new(device, skeleton::Bindings { uniforms: &bones });
        let room = || Storage::with_length(device, SPARK_COUNT as usize);
        let (alight, command) = (room()?, Storage::zeroed(device)?);
        let fountain =
            fountain::MaterialBindings { sparks: &room()?, alight: &alight, command: &command };
        let (arm, skins) = world::arm();
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(device, &shaders, programs, screen)?,
            shaders,
            programs,
            screen,
            targets: Targets::new(device, [1, 1]),
            seconds: 0.0,
            camera: (view, camera),
            skeleton: (bones, skeleton),
            shadows: (shadow_map, shadows),
            rigid: [world::ground(), world::balls()].map(|model| Mesh::new(device, &model)),
            arm: (Mesh::new(device, &arm), Vertices::new(device, &skins)),
            fountain: BindGroup::new(device, fountain),
            alight,
            command,
        })
    }

    /// Takes up the shaders that have been saved. Gives whether any was, and the messages to print.
    pub fn reload(&mut self) -> Result<(bool, Vec<String>), Error> {
        let reloaded = self.shaders.recompile();
        if reloaded.any_changed() {
            self.pipelines =
                Pipelines::new(&self.device, &self.shaders, self.programs, self.screen)?;
        }
        Ok((reloaded.any_changed(), reloaded.messages().map(String::from).collect()))
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f32) -> Result<(), Error> {
        let since = self.seconds;
        self.seconds += seconds;
        let ((bones, source), queue) = (world::pose(self.seconds), &self.queue);
        self.skeleton.0.write(queue, &bones);
        self.command.write(queue, &DrawIndirect { vertex_count: 4, ..Default::default() });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let push = fountain::Push { source, since, until: self.seconds };
        self.pipelines.fountain.set(&mut pass, (&self.fountain, &push))?;
        let [x, y, z] = fountain::PROGRAM.workgroups_for([SPARK_COUNT as u32, 1, 1]);
        pass.dispatch_workgroups(x, y, z);
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }

    pub fn draw(&mut self, picture: &wgpu::Texture) -> Result<(), Error> {
        let size = [picture.width(), picture.height()];
        if size != self.targets.size {
            self.targets = Targets::new(&self.device, size);
        }
        let Self {
            device,
            pipelines,
            targets,
            camera: (view, camera),
            shadows: (shadow_map, shadows),
            ..
        } = &*self;
        view.write(&self.queue, &world::view(self.seconds, size[0] as f32 / size[1] as f32));
        let (mut encoder, skeleton) =
            (device.create_command_encoder(&Default::default()), &self.skeleton.1);

        let ([ground, balls], (arm, skin)) = (&self.rigid, &self.arm);
        let posed = || mesh_skinned::VertexBuffers { corner: &arm.corners, prop: &arm.props, skin };

        let mut pass = begin(&mut encoder, None, Some(shadow_map));
        pipelines.shadow.set(&mut pass, camera, balls.buffers())?;
        balls.draw(&mut pass);
        pipelines.shadow_skinned.set(&mut pass, (camera, skeleton), posed())?;
        arm.draw(&mut pass);
        drop(pass);

        let mut pass = begin(
            &mut encoder,
            Some((&targets.samples, Some(&targets.light))),
            Some(&targets.depths),
        );
        let mut rigid = pipelines.mesh.set(&mut pass, (camera, shadows), ground.buffers())?;
        ground.draw(&mut rigid);
        rigid.set_vertex_buffers(balls.buffers())?;
        balls.draw(&mut rigid);
        pipelines.mesh_skinned.set(&mut pass, (camera, skeleton, shadows), posed())?;
        arm.draw(&mut pass);
        pipelines.backdrop.set(&mut pass, camera, ())?.draw(0..3, 0..1);
        pipelines.embers.set(&mut pass, camera, embers::VertexBuffers { spark: &self.alight })?;
        pass.draw_indirect(&self.command, 0);
        drop(pass);

        let mut pass =
            begin(&mut encoder, Some((&picture.create_view(&Default::default()), None)), None);
        pipelines.film.set(&mut pass, &targets.film, ())?.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}
