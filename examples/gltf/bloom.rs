//! From light to the picture. The light is blurred down a chain of mip levels and back up, and a
//! share of that is mixed in before tone mapping.

use clsl::shapes::D2;
use clsl::wgpu::{BindGroup, Error, RenderPipeline, Texture, Uniforms};
use wgpu::{BlendComponent, BlendFactor, BlendState, TextureFormat};

use super::gpu::{LIGHT, flat, over, smooth};
use super::shaders::{blur, film};

/// How much of each level comes from the smaller ones, on the way up.
const SPREAD: f64 = 0.6;

pub struct Bloom {
    /// How much of the light is scattered.
    pub share: f32,
    down: RenderPipeline<blur::Interface>,
    up: RenderPipeline<blur::Interface>,
    film: RenderPipeline<film::Interface>,
}

/// What is as large as the picture.
pub struct Chain {
    /// The light and then each level of the glow, with the group that reads it.
    levels: Vec<(Texture<D2, f32>, BindGroup<blur::MaterialLayout>)>,
    film: BindGroup<film::MaterialLayout>,
}

impl Chain {
    /// Where the light is drawn.
    pub fn light(&self) -> &wgpu::TextureView {
        &self.levels[0].0
    }
}

impl Bloom {
    pub fn new(device: &wgpu::Device, screen: TextureFormat) -> Result<Self, Error> {
        let (src_factor, dst_factor) = (BlendFactor::Constant, BlendFactor::OneMinusConstant);
        let mixed = BlendComponent { src_factor, dst_factor, ..Default::default() };
        let blend = Some(BlendState { color: mixed, alpha: mixed });
        let target = Some(wgpu::ColorTargetState { blend, ..LIGHT.into() });
        let constants = film::Constants { screen_encodes: screen.has_srgb_suffix() };
        Ok(Self {
            share: 0.15,
            down: RenderPipeline::new(device, blur::PROGRAM, &[LIGHT])?,
            up: RenderPipeline::with(device, blur::PROGRAM, &[target], |descriptor| {
                device.create_render_pipeline(&descriptor)
            })?,
            film: RenderPipeline::new(device, film::PROGRAM.with(&constants), &[screen])?,
        })
    }

    pub fn chain(&self, device: &wgpu::Device, size: [u32; 2]) -> Result<Chain, Error> {
        let mut glow = flat(size.map(|side| side.div_ceil(2)), LIGHT);
        glow.mip_level_count = glow.size.max_mips(glow.dimension).min(6);
        let (glow, sampler) = (device.create_texture(&glow), smooth(device));
        let light = Texture::new(&device.create_texture(&flat(size, LIGHT)));
        let views = (0..glow.mip_level_count()).map(|level| Texture::level(&glow, level));
        let views: Vec<_> = [light].into_iter().chain(views).collect::<Result<_, _>>()?;
        let uniforms = &Uniforms::new(device, &film::Material { share: self.share });
        let film =
            film::MaterialBindings { uniforms, light: &views[0], glow: views[1].sampled(&sampler) };
        let film = BindGroup::new(device, film);
        let levels = views.into_iter().map(|view| {
            let group =
                BindGroup::new(device, blur::MaterialBindings { source: view.sampled(&sampler) });
            (view, group)
        });
        Ok(Chain { levels: levels.collect(), film })
    }

    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        chain: &Chain,
        picture: &wgpu::TextureView,
    ) -> Result<(), Error> {
        let steps = chain.levels.iter().zip(&chain.levels[1..]);
        for ((_, larger), (smaller, _)) in steps.clone() {
            self.down.set(&mut over(encoder, smaller), larger, ())?.draw(0..3, 0..1);
        }
        for ((larger, _), (_, smaller)) in steps.skip(1).rev() {
            let mut pass = over(encoder, larger);
            pass.set_blend_constant(wgpu::Color { r: SPREAD, g: SPREAD, b: SPREAD, a: SPREAD });
            self.up.set(&mut pass, smaller, ())?.draw(0..3, 0..1);
        }
        self.film.set(&mut over(encoder, picture), &chain.film, ())?.draw(0..3, 0..1);
        Ok(())
    }
}
