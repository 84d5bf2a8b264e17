//! Materials, with their maps and samplers.

use glam::Vec3;
use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use wgpu::{AddressMode, FilterMode, MipmapFilterMode};

use super::super::model::{Map, Material};
use super::super::shaders::{AlphaMode, Maps, surface};

pub fn material(source: &gltf::Material) -> Result<Material, String> {
    let (pbr, mut second_uv) = (source.pbr_metallic_roughness(), Maps::empty());
    let mut map = |which, used: Option<(gltf::Texture, u32)>| match used {
        None => Ok(None),
        Some((texture, set @ (0 | 1))) => {
            second_uv = if set == 1 { second_uv | which } else { second_uv };
            Ok(Some(Map {
                picture: texture.source().index(),
                sampler: sampler(&texture.sampler()),
            }))
        }
        Some((_, set)) => Err(format!("it uses TEXCOORD_{set}, and only two sets are supported")),
    };
    let (normal, occlusion) = (source.normal_texture(), source.occlusion_texture());
    Ok(Material {
        color: map(Maps::COLOR, pbr.base_color_texture().map(plain))?,
        normal: map(Maps::NORMAL, normal.as_ref().map(|it| (it.texture(), it.tex_coord())))?,
        finish: map(Maps::FINISH, pbr.metallic_roughness_texture().map(plain))?,
        occlusion: map(
            Maps::OCCLUSION,
            occlusion.as_ref().map(|it| (it.texture(), it.tex_coord())),
        )?,
        emission: map(Maps::EMISSION, source.emissive_texture().map(plain))?,
        factors: surface::Material {
            color: pbr.base_color_factor().into(),
            emission: Vec3::from(source.emissive_factor())
                * source.emissive_strength().unwrap_or(1.0),
            metal: pbr.metallic_factor(),
            roughness: pbr.roughness_factor(),
            normal_scale: normal.map_or(1.0, |it| it.scale()),
            occlusion_strength: occlusion.map_or(1.0, |it| it.strength()),
            cutoff: source.alpha_cutoff().unwrap_or(0.5),
            second_uv,
        },
        alpha: match source.alpha_mode() {
            gltf::material::AlphaMode::Opaque => AlphaMode::Opaque,
            gltf::material::AlphaMode::Mask => AlphaMode::Mask,
            gltf::material::AlphaMode::Blend => AlphaMode::Blend,
        },
        is_unlit: source.unlit(),
        is_double_sided: source.double_sided(),
    })
}

fn plain(info: gltf::texture::Info<'_>) -> (gltf::Texture<'_>, u32) {
    (info.texture(), info.tex_coord())
}

fn sampler(source: &gltf::texture::Sampler) -> wgpu::SamplerDescriptor<'static> {
    use MinFilter::*;
    let address = |mode| match mode {
        WrappingMode::ClampToEdge => AddressMode::ClampToEdge,
        WrappingMode::MirroredRepeat => AddressMode::MirrorRepeat,
        WrappingMode::Repeat => AddressMode::Repeat,
    };
    let filter = |is_nearest| if is_nearest { FilterMode::Nearest } else { FilterMode::Linear };
    let far = source.min_filter().unwrap_or(LinearMipmapLinear);
    wgpu::SamplerDescriptor {
        address_mode_u: address(source.wrap_s()),
        address_mode_v: address(source.wrap_t()),
        mag_filter: filter(source.mag_filter() == Some(MagFilter::Nearest)),
        min_filter: filter(matches!(far, Nearest | NearestMipmapNearest | NearestMipmapLinear)),
        mipmap_filter: match far {
            NearestMipmapLinear | LinearMipmapLinear => MipmapFilterMode::Linear,
            _ => MipmapFilterMode::Nearest,
        },
        // A quarter still rounds to the first level, and lets the texture be minified.
        lod_max_clamp: if matches!(far, Nearest | Linear) { 0.25 } else { 32.0 },
        ..Default::default()
    }
}
