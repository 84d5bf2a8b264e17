//! The pipelines, which are made again whenever a shader is saved.

use clsl::wgpu::{ComputePipeline, Error, RenderPipeline};
use clsl::{Compute, Graphics, Program, Reflection, Reloader};
use wgpu::{CompareFunction, PrimitiveTopology, TextureFormat};

use super::shaders::{
    backdrop, embers, film, fountain, mesh, mesh_skinned, shadow, shadow_skinned,
};

/// The format of light before tone mapping, that of depths, and the samples of each pixel.
pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

#[derive(Clone, Copy)]
pub struct Programs {
    pub drawing: [Program<Graphics>; 7],
    pub fountain: Program<Compute>,
}

impl Programs {
    pub const BUILT: Self = Self {
        drawing: [
            shadow::PROGRAM,
            shadow_skinned::PROGRAM,
            mesh::PROGRAM,
            mesh_skinned::PROGRAM,
            backdrop::PROGRAM,
            embers::PROGRAM,
            film::PROGRAM,
        ],
        fountain: fountain::PROGRAM,
    };

    /// What to open a device with.
    pub fn needs(self) -> wgpu::DeviceDescriptor<'static> {
        let drawing = self.drawing.map(Program::reflection).into_iter();
        let all: Vec<&Reflection> = drawing.chain([self.fountain.reflection()]).collect();
        clsl::wgpu::device_descriptor(&all)
    }

    /// The last good version of each.
    pub fn current(self, shaders: &Reloader) -> Self {
        Self {
            drawing: self.drawing.map(|each| shaders.current(each)),
            fountain: shaders.current(self.fountain),
        }
    }
}

pub struct Pipelines {
    pub shadow: RenderPipeline,
    pub shadow_skinned: RenderPipeline,
    pub mesh: RenderPipeline,
    pub mesh_skinned: RenderPipeline,
    pub backdrop: RenderPipeline,
    pub embers: RenderPipeline,
    pub film: RenderPipeline,
    pub fountain: ComputePipeline,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        programs: Programs,
        screen: TextureFormat,
    ) -> Result<Self, Error> {
        let [shadow, shadow_skinned, mesh, mesh_skinned, backdrop, embers, film] = programs.drawing;
        let depth = |writes, bias| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(writes),
            depth_compare: Some(CompareFunction::LessEqual),
            stencil: Default::default(),
            bias,
        };
        let casting = |program| {
            RenderPipeline::with(device, program, &[], |mut descriptor| {
                let bias = wgpu::DepthBiasState { slope_scale: 1.5, ..Default::default() };
                descriptor.depth_stencil = Some(depth(true, bias));
                device.create_render_pipeline(&descriptor)
            })
        };
        let lit = |program, topology, blend: Option<_>| {
            let target = wgpu::ColorTargetState { blend, ..LIGHT.into() };
            RenderPipeline::with(device, program, &[Some(target)], |mut descriptor| {
                descriptor.primitive.topology = topology;
                descriptor.depth_stencil = Some(depth(blend.is_none(), Default::default()));
                descriptor.multisample.count = SAMPLES;
                device.create_render_pipeline(&descriptor)
            })
        };
        let solid = |program| lit(program, PrimitiveTopology::TriangleList, None);
        let constants = film::Constants { screen_encodes: screen.has_srgb_suffix() };
        Ok(Self {
            shadow: casting(shadow)?,
            shadow_skinned: casting(shadow_skinned)?,
            mesh: solid(mesh)?,
            mesh_skinned: solid(mesh_skinned)?,
            backdrop: solid(backdrop)?,
            embers: lit(
                embers,
                PrimitiveTopology::TriangleStrip,
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            )?,
            film: RenderPipeline::new(device, film.with(&constants), &[screen])?,
            fountain: ComputePipeline::new(device, programs.fountain)?,
        })
    }
}
