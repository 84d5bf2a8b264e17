//! A program's reflection in the terms of Bevy's wgpu.

use bevy::render::render_resource::*;
use clsl::{
    Access, Binding, BindingKind, Dimension, Group, ImageFormat, Reflection, SamplerKind, Stage,
    TexelKind, TextureShape,
};

/// The bindings that `program`'s WGSL declares in `group`, or in any group.
pub(crate) fn bindings(
    program: &Reflection,
    group: Option<Group>,
) -> impl Iterator<Item = &'static Binding> + use<> {
    let all = program.wgsl().map_or(&[][..], |wgsl| wgsl.bindings);
    all.iter().filter(move |it| group.is_none_or(|group| it.group == group))
}

/// The layout of those bindings.
pub(crate) fn entries(program: &Reflection, group: Option<Group>) -> Vec<BindGroupLayoutEntry> {
    let is_compute = program.kind() == clsl::PipelineKind::Compute;
    let visible = |stage| match stage {
        Stage::Vertex if !is_compute => ShaderStages::VERTEX,
        Stage::Fragment if !is_compute => ShaderStages::FRAGMENT,
        Stage::Compute if is_compute => ShaderStages::COMPUTE,
        _ => ShaderStages::NONE,
    };
    let entry = |binding: &Binding| BindGroupLayoutEntry {
        binding: binding.number,
        visibility: binding.stages.iter().map(visible).collect(),
        ty: binding_type(binding.kind),
        count: None,
    };
    bindings(program, group).map(entry).collect()
}

pub(crate) fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) fn binding_type(kind: BindingKind) -> BindingType {
    match kind {
        BindingKind::StorageBuffer(access) => {
            buffer(BufferBindingType::Storage { read_only: !access.writes() })
        }
        BindingKind::Tables => buffer(BufferBindingType::Storage { read_only: true }),
        BindingKind::SeparateTexture { shape, filterable } => BindingType::Texture {
            sample_type: match shape.texel {
                _ if shape.shadow => TextureSampleType::Depth,
                TexelKind::Float => TextureSampleType::Float { filterable },
                TexelKind::Int => TextureSampleType::Sint,
                TexelKind::Uint => TextureSampleType::Uint,
            },
            view_dimension: view_dimension(shape),
            multisampled: shape.multisampled,
        },
        BindingKind::Sampler { kind, .. } | BindingKind::SharedSampler(kind) => {
            BindingType::Sampler(match kind {
                SamplerKind::Filtering => SamplerBindingType::Filtering,
                SamplerKind::NonFiltering => SamplerBindingType::NonFiltering,
                SamplerKind::Comparison => SamplerBindingType::Comparison,
            })
        }
        BindingKind::Image(shape, format, access) => BindingType::StorageTexture {
            access: match access {
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
            },
            format: texture_format(format),
            view_dimension: view_dimension(shape),
        },
        BindingKind::AtomicImage(shape, format) => BindingType::StorageTexture {
            access: StorageTextureAccess::Atomic,
            format: texture_format(format),
            view_dimension: view_dimension(shape),
        },
        // The uniform block and the zeros. The other kinds are Vulkan's, or have no fields.
        _ => buffer(BufferBindingType::Uniform),
    }
}

fn view_dimension(shape: TextureShape) -> TextureViewDimension {
    match (shape.dimension, shape.arrayed) {
        (Dimension::D2, false) => TextureViewDimension::D2,
        (Dimension::D2, true) => TextureViewDimension::D2Array,
        (Dimension::D3, _) => TextureViewDimension::D3,
        (Dimension::Cube, false) => TextureViewDimension::Cube,
        (Dimension::Cube, true) => TextureViewDimension::CubeArray,
        (Dimension::D1 | Dimension::Buffer | Dimension::Subpass, _) => TextureViewDimension::D1,
    }
}

fn texture_format(format: ImageFormat) -> TextureFormat {
    macro_rules! same_name {
        ($($name:ident)*) => {{
            const { assert!([$(ImageFormat::$name),*].len() == ImageFormat::ALL.len()) };
            match format {
                $(ImageFormat::$name => TextureFormat::$name,)*
                _ => unreachable!("every format is listed"),
            }
        }};
    }
    same_name! {
        Rgba32Float Rgba16Float Rg32Float Rg16Float Rg11b10Ufloat R32Float R16Float
        Rgba16Unorm Rgb10a2Unorm Rgba8Unorm Rg16Unorm Rg8Unorm R16Unorm R8Unorm
        Rgba16Snorm Rgba8Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm
        Rgba32Sint Rgba16Sint Rgba8Sint Rg32Sint Rg16Sint Rg8Sint R32Sint R16Sint R8Sint
        Rgba32Uint Rgba16Uint Rgb10a2Uint Rgba8Uint Rg32Uint Rg16Uint Rg8Uint R32Uint R16Uint R8Uint
    }
}
