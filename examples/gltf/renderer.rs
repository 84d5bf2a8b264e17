//! A frame: the model is posed, each primitive is drawn by the variant that suits it, and the light
//! goes on to the bloom.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::error::Error;

use clsl::wgpu::{BindGroup, RenderPipeline, Storage, Uniforms, Vertices};
use glam::camera::rh::{proj::directx, view};
use glam::{Quat, Vec3};
use wgpu::{Device, Face, FrontFace, Queue, TextureFormat, TextureView};

use super::bloom::{Bloom, Chain};
use super::gpu::{Gpu, LIGHT, flat};
use super::materials::{self, Finish};
use super::model::{Instance, Model, Primitive};
use super::shaders::{AlphaMode, Corner, Influence, surface};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The light where the model is not.
pub const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.05, g: 0.055, b: 0.07, a: 1.0 };

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// A primitive on the GPU.
struct Part {
    corners: Vertices<Corner>,
    paints: Option<Vertices<[f32; 4]>>,
    influences: Option<Vertices<Influence>>,
    indices: Storage<[u32]>,
    material: usize,
    centre: Vec3,
}

impl Part {
    fn new(device: &Device, primitive: &Primitive) -> Outcome<Self> {
        let Primitive { corners, paints, influences, indices, material } = primitive;
        Ok(Self {
            corners: Vertices::new(device, corners),
            paints: paints.as_ref().map(|all| Vertices::new(device, all)),
            influences: influences.as_ref().map(|all| Vertices::new(device, all)),
            indices: Storage::from_slice(device, indices)?,
            material: *material,
            centre: corners.iter().map(|it| it.position).sum::<Vec3>() / corners.len() as f32,
        })
    }
}

/// Where an instance is, on the GPU.
struct Placed {
    uniforms: Uniforms<surface::Draw>,
    joints: Option<Storage<[clsl::types::Mat4]>>,
    group: BindGroup<surface::DrawLayout>,
}

impl Placed {
    fn new(device: &Device, instance: &Instance) -> Outcome<Self> {
        let (uniforms, count) = (Uniforms::new(device, &Default::default()), instance.joints.len());
        let joints = (count > 0).then(|| Storage::with_length(device, count)).transpose()?;
        let bindings = surface::DrawBindings { uniforms: &uniforms, joints: joints.as_ref() };
        Ok(Self { group: BindGroup::new(device, bindings), uniforms, joints })
    }
}

/// All that sets one pipeline apart from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    switches: surface::Switches,
    front_face: FrontFace,
    cull_mode: Option<Face>,
}

impl Style {
    fn pipeline(self, device: &Device) -> Outcome<RenderPipeline<surface::Interface>> {
        let Self { switches, front_face, cull_mode } = self;
        let blend =
            (switches.alpha == AlphaMode::Blend).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let target = Some(wgpu::ColorTargetState { blend, ..LIGHT.into() });
        let variant = surface::FAMILY.variant(switches)?;
        Ok(RenderPipeline::with(device, variant, &[target], |mut descriptor| {
            descriptor.primitive =
                wgpu::PrimitiveState { front_face, cull_mode, ..Default::default() };
            descriptor.multisample.count = SAMPLES;
            descriptor.depth_stencil = Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(blend.is_none()),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            });
            device.create_render_pipeline(&descriptor)
        })?)
    }
}

/// What is as large as the picture.
struct Targets {
    size: [u32; 2],
    samples: TextureView,
    depths: TextureView,
    chain: Chain,
}

impl Targets {
    fn new(device: &Device, bloom: &Bloom, size: [u32; 2]) -> Outcome<Self> {
        let [samples, depths] = [LIGHT, DEPTH].map(|format| {
            let descriptor =
                wgpu::TextureDescriptor { sample_count: SAMPLES, ..flat(size, format) };
            device.create_texture(&descriptor).create_view(&Default::default())
        });
        Ok(Self { size, samples, depths, chain: bloom.chain(device, size)? })
    }

    fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(self.chain.light()),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depths,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

pub struct Renderer<'m> {
    pub device: Device,
    pub queue: Queue,
    pub format: TextureFormat,
    pub bloom: Bloom,
    model: &'m Model,
    bounds: (Vec3, Vec3),
    finishes: Vec<Finish>,
    meshes: Vec<Vec<Part>>,
    placed: Vec<Placed>,
    frame: (Uniforms<surface::Frame>, BindGroup<surface::FrameLayout>),
    pipelines: HashMap<Style, RenderPipeline<surface::Interface>>,
    targets: Option<Targets>,
}

impl<'m> Renderer<'m> {
    /// A renderer of `model`, for pictures of `format`.
    pub fn new(
        gpu @ (device, queue): Gpu,
        model: &'m Model,
        format: TextureFormat,
    ) -> Outcome<Self> {
        let parts = |mesh: &Vec<_>| mesh.iter().map(|it| Part::new(device, it)).collect();
        let view = Uniforms::new(device, &Default::default());
        let frame = BindGroup::new(device, surface::FrameBindings { uniforms: &view });
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            bloom: Bloom::new(device, format)?,
            model,
            bounds: model.bounds(),
            finishes: materials::upload(gpu, model)?,
            meshes: model.meshes.iter().map(parts).collect::<Outcome<_>>()?,
            placed: model
                .instances
                .iter()
                .map(|it| Placed::new(device, it))
                .collect::<Outcome<_>>()?,
            frame: (view, frame),
            pipelines: HashMap::new(),
            targets: None,
        })
    }

    /// A camera that circles the model.
    pub fn camera(&self, seconds: f32, [width, height]: [u32; 2]) -> surface::Frame {
        let ((centre, half), aspect) = (self.bounds, width as f32 / height as f32);
        let (reach, field_of_view) = (half.x.hypot(half.z), 0.75_f32);
        let distance = 0.6 * reach + half.y.max(reach / aspect) / (field_of_view / 2.0).tan();
        let eye =
            centre + Quat::from_rotation_y(0.2 * seconds) * Vec3::new(0.0, 0.36, 0.93) * distance;
        let lens = directx::perspective(field_of_view, aspect, 0.05 * distance, 20.0 * distance);
        surface::Frame { world_clip: lens * view::look_at_mat4(eye, centre, Vec3::Y), eye }
    }

    pub fn draw(&mut self, picture: &wgpu::Texture, seconds: f32) -> Outcome {
        let size = [picture.width(), picture.height()];
        let (camera, pose) = (self.camera(seconds, size), self.model.pose(seconds));
        let (device, queue, (view, frame)) = (&self.device, &self.queue, &self.frame);
        view.write(queue, &camera);
        let mut draws = Vec::new();
        for (instance, placed) in self.model.instances.iter().zip(&self.placed) {
            let placement = pose[instance.node];
            placed.uniforms.write(queue, &surface::Draw { placement });
            if let Some(joints) = &placed.joints {
                let all =
                    instance.joint_matrices(&pose).into_iter().map(|it| it.to_cols_array_2d());
                joints.write(queue, 0, &Vec::from_iter(all))?;
            }
            for part in &self.meshes[instance.mesh] {
                let finish = &self.finishes[part.material];
                let skinned = placed.joints.is_some() && part.influences.is_some();
                let is_mirrored = !skinned && placement.determinant() < 0.0;
                let style = Style {
                    switches: surface::Switches {
                        skinned,
                        painted: part.paints.is_some(),
                        ..finish.switches
                    },
                    front_face: if is_mirrored { FrontFace::Cw } else { FrontFace::Ccw },
                    cull_mode: (!finish.is_double_sided).then_some(Face::Back),
                };
                // What is blended comes last, from the farthest to the nearest.
                let distance = camera.eye.distance(placement.transform_point3(part.centre));
                let is_blended = style.switches.alpha == AlphaMode::Blend;
                draws.push((
                    if is_blended { -distance } else { f32::MIN },
                    style,
                    finish,
                    placed,
                    part,
                ));
            }
        }
        draws.sort_by(|one, other| one.0.total_cmp(&other.0));

        let targets = match self.targets.take().filter(|it| it.size == size) {
            Some(kept) => kept,
            None => Targets::new(device, &self.bloom, size)?,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = targets.begin(&mut encoder);
        for (_, style, finish, placed, part) in draws {
            let pipeline = match self.pipelines.entry(style) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(room) => room.insert(style.pipeline(device)?),
            };
            let buffers = surface::VertexBuffers {
                corner: &part.corners,
                paint: part.paints.as_ref(),
                influence: part.influences.as_ref(),
            };
            pipeline.set(&mut pass, (frame, &finish.group, &placed.group), buffers)?;
            pass.set_index_buffer(part.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..part.indices.length() as u32, 0, 0..1);
        }
        drop(pass);
        self.bloom.record(
            &mut encoder,
            &targets.chain,
            &picture.create_view(&Default::default()),
        )?;
        queue.submit([encoder.finish()]);
        self.targets = Some(targets);
        Ok(())
    }
}
