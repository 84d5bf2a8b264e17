//! A model's materials on the GPU: the bind group of each, and the switches that it sets.

use std::collections::HashMap;

use clsl::shapes::D2;
use clsl::wgpu::{BindGroup, Error, RenderPipeline, Texture, Uniforms};
use wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb};

use super::gpu::{Gpu, flat, over, smooth};
use super::model::{Map, Material, Model, Picture};
use super::shaders::{resample, surface};

pub struct Finish {
    pub group: BindGroup<surface::MaterialLayout>,
    pub switches: surface::Switches,
    pub is_double_sided: bool,
}

pub fn upload(gpu: Gpu, model: &Model) -> Result<Vec<Finish>, Error> {
    let mut textures = Textures { gpu, model, made: HashMap::new() };
    model.materials.iter().map(|material| finish(material, &mut textures)).collect()
}

fn finish(material: &Material, textures: &mut Textures) -> Result<Finish, Error> {
    let Material { color, normal, finish, occlusion, emission, is_unlit, .. } = material;
    let switches = surface::Switches {
        alpha: material.alpha,
        unlit: *is_unlit,
        color_map: color.is_some(),
        normal_map: !is_unlit && normal.is_some(),
        finish_maps: !is_unlit && [finish, occlusion, emission].iter().any(|it| it.is_some()),
        ..Default::default()
    };
    let mut load =
        |is_read: bool, map, format| is_read.then(|| textures.get(map, format)).transpose();
    let maps = [
        load(switches.color_map, color, Rgba8UnormSrgb)?,
        load(switches.normal_map, normal, Rgba8Unorm)?,
        load(switches.finish_maps, finish, Rgba8Unorm)?,
        load(switches.finish_maps, occlusion, Rgba8Unorm)?,
        load(switches.finish_maps, emission, Rgba8UnormSrgb)?,
    ];
    let [color_map, normal_map, finish_map, occlusion_map, emission_map] =
        maps.each_ref().map(|map| map.as_ref().map(|(texture, sampler)| texture.sampled(sampler)));
    let (device, _) = textures.gpu;
    let uniforms = &Uniforms::new(device, &material.factors);
    let bindings = surface::MaterialBindings {
        uniforms,
        color_map,
        normal_map,
        finish_map,
        occlusion_map,
        emission_map,
    };
    Ok(Finish {
        group: BindGroup::new(device, bindings),
        switches,
        is_double_sided: material.is_double_sided,
    })
}

/// The model's pictures, each uploaded once for each format in which it is read.
struct Textures<'a> {
    gpu: Gpu<'a>,
    model: &'a Model,
    made: HashMap<(Option<usize>, TextureFormat), wgpu::Texture>,
}

impl Textures<'_> {
    /// White stands in for a map that is missing from among those that one switch turns on.
    fn get(
        &mut self,
        map: &Option<Map>,
        format: TextureFormat,
    ) -> Result<(Texture<D2, f32>, wgpu::Sampler), Error> {
        let (picture, sampler) = map.clone().map(|map| (map.picture, map.sampler)).unzip();
        if !self.made.contains_key(&(picture, format)) {
            let white = Picture { size: [1, 1], texels: vec![u8::MAX; 4] };
            let texels = picture.map_or(&white, |index| &self.model.pictures[&index]);
            self.made.insert((picture, format), with_levels(self.gpu, texels, format)?);
        }
        let sampler = self.gpu.0.create_sampler(&sampler.unwrap_or_default());
        Ok((Texture::new(&self.made[&(picture, format)])?, sampler))
    }
}

/// A texture of `picture`, each of whose mip levels is drawn from the one before.
fn with_levels(
    (device, queue): Gpu,
    picture: &Picture,
    format: TextureFormat,
) -> Result<wgpu::Texture, Error> {
    let mut descriptor = flat(picture.size, format);
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    descriptor.usage |= wgpu::TextureUsages::COPY_DST;
    let texture = device.create_texture(&descriptor);
    let rows = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * picture.size[0]),
        ..Default::default()
    };
    queue.write_texture(texture.as_image_copy(), &picture.texels, rows, descriptor.size);

    let (pipeline, sampler) =
        (RenderPipeline::new(device, resample::PROGRAM, &[format])?, smooth(device));
    let mut encoder = device.create_command_encoder(&Default::default());
    for level in 1..descriptor.mip_level_count {
        let (larger, smaller) =
            (Texture::level(&texture, level - 1)?, Texture::<D2, f32>::level(&texture, level)?);
        let group =
            BindGroup::new(device, resample::MaterialBindings { source: larger.sampled(&sampler) });
        pipeline.set(&mut over(&mut encoder, &smaller), &group, ())?.draw(0..3, 0..1);
    }
    queue.submit([encoder.finish()]);
    Ok(texture)
}
