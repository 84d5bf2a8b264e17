//! The pipelines, which are made again whenever a shader is saved.

use clsl::wgpu::{ComputePipeline, Error, RenderPipeline};
use clsl::{Graphics, Program, Reflection, Reloader, RunsOnWgpu};
use wgpu::PrimitiveTopology::{self, TriangleList, TriangleStrip};
use wgpu::{BlendState, CompareFunction, Device, TextureFormat};

use super::shaders::{
    backdrop, embers, film, fountain, mesh, mesh_skinned, shadow, shadow_skinned,
};

/// The format of light before tone mapping, that of depths, and the samples of each pixel.
pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

#[derive(Clone, Copy)]
pub struct Programs {
    pub shadow: Program<shadow::Interface>,
    pub shadow_skinned: Program<shadow_skinned::Interface>,
    pub mesh: Program<mesh::Interface>,
    pub mesh_skinned: Program<mesh_skinned::Interface>,
    pub backdrop: Program<backdrop::Interface>,
    pub embers: Program<embers::Interface>,
    pub film: Program<film::Interface>,
    pub fountain: Program<fountain::Interface>,
}

impl Programs {
    pub const BUILT: Self = Self {
        shadow: shadow::PROGRAM,
        shadow_skinned: shadow_skinned::PROGRAM,
        mesh: mesh::PROGRAM,
        mesh_skinned: mesh_skinned::PROGRAM,
        backdrop: backdrop::PROGRAM,
        embers: embers::PROGRAM,
        film: film::PROGRAM,
        fountain: fountain::PROGRAM,
    };

    pub fn reflections(&self) -> [&Reflection; 8] {
        let Self { shadow, shadow_skinned, mesh, mesh_skinned, backdrop, embers, film, fountain } =
            self;
        [shadow, shadow_skinned, mesh, mesh_skinned, backdrop, embers, film, fountain]
    }
}

pub struct Pipelines {
    pub shadow: RenderPipeline<shadow::Interface>,
    pub shadow_skinned: RenderPipeline<shadow_skinned::Interface>,
    pub mesh: RenderPipeline<mesh::Interface>,
    pub mesh_skinned: RenderPipeline<mesh_skinned::Interface>,
    pub backdrop: RenderPipeline<backdrop::Interface>,
    pub embers: RenderPipeline<embers::Interface>,
    pub film: RenderPipeline<film::Interface>,
    pub fountain: ComputePipeline<fountain::Interface>,
}

impl Pipelines {
    /// The pipelines of the last good version of each of `programs`.
    pub fn new(
        device: &Device,
        shaders: &Reloader,
        programs: Programs,
        screen: TextureFormat,
    ) -> Result<Self, Error> {
        let constants = film::Constants { screen_encodes: screen.has_srgb_suffix() };
        let film = shaders.current(programs.film).with(&constants);
        let glowing = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Ok(Self {
            shadow: casting(device, shaders.current(programs.shadow))?,
            shadow_skinned: casting(device, shaders.current(programs.shadow_skinned))?,
            mesh: lit(device, shaders.current(programs.mesh), TriangleList, None)?,
            mesh_skinned: lit(device, shaders.current(programs.mesh_skinned), TriangleList, None)?,
            backdrop: lit(device, shaders.current(programs.backdrop), TriangleList, None)?,
            embers: lit(device, shaders.current(programs.embers), TriangleStrip, glowing)?,
            film: RenderPipeline::new(device, film, &[screen])?,
            fountain: ComputePipeline::new(device, shaders.current(programs.fountain))?,
        })
    }
}

fn depth(writes: bool, bias: wgpu::DepthBiasState) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(writes),
        depth_compare: Some(CompareFunction::LessEqual),
        stencil: Default::default(),
        bias,
    }
}

/// A pipeline that draws the sun's depths.
fn casting<I: RunsOnWgpu<Graphics>>(
    device: &Device,
    program: Program<I>,
) -> Result<RenderPipeline<I>, Error> {
    RenderPipeline::with(device, program, &[], |mut descriptor| {
        let bias = wgpu::DepthBiasState { slope_scale: 1.5, ..Default::default() };
        descriptor.depth_stencil = Some(depth(true, bias));
        device.create_render_pipeline(&descriptor)
    })
}

/// A pipeline that draws light.
fn lit<I: RunsOnWgpu<Graphics>>(
    device: &Device,
    program: Program<I>,
    topology: PrimitiveTopology,
    blend: Option<BlendState>,
) -> Result<RenderPipeline<I>, Error> {
    let target = wgpu::ColorTargetState { blend, ..LIGHT.into() };
    RenderPipeline::with(device, program, &[Some(target)], |mut descriptor| {
        descriptor.primitive.topology = topology;
        descriptor.depth_stencil = Some(depth(blend.is_none(), Default::default()));
        descriptor.multisample.count = SAMPLES;
        device.create_render_pipeline(&descriptor)
    })
}
