//! A program's reflection in wgpu's terms, for the pipelines here and for those a game makes.

use std::num::NonZero;
use std::vec::Vec;

use super::Error;
use super::device::{check_device, immediate_size};
use super::validation::validated;
use super::wgsl::adapted;
use crate::{
    Access, Binding, BindingKind, Dimension, Group, Reflection, SamplerKind, Stage, TexelKind,
    TextureShape, VertexBuffer, Wgsl,
};

fn wgsl(program: &Reflection) -> Result<Wgsl, Error> {
    program.wgsl().map_err(|reason| Error::NoWgsl { program: program.name(), reason })
}

/// Creates one shader module with all of `program`'s stages. Each entry point is named after its
/// stage.
pub fn shader_module(
    device: &wgpu::Device,
    program: &Reflection,
) -> Result<wgpu::ShaderModule, Error> {
    module_with(device, program, None)
}

/// A shader module that reads its push constants from `push_buffer`, if there is one.
pub(super) fn module_with(
    device: &wgpu::Device,
    program: &Reflection,
    push_buffer: Option<Binding>,
) -> Result<wgpu::ShaderModule, Error> {
    let wgsl = wgsl(program)?;
    check_device(program, device, push_buffer)?;
    let source = wgpu::ShaderSource::Wgsl(adapted(device, wgsl, push_buffer));
    let label = Some(program.name());
    validated(device, || {
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
    })
}

/// The bindings that `program`'s WGSL declares in `group`.
pub(super) fn bindings(program: &Reflection, group: Group) -> impl Iterator<Item = &Binding> {
    let all = program.wgsl().map_or(&[][..], |wgsl| wgsl.bindings);
    all.iter().filter(move |binding| binding.group == group)
}

/// Creates the layout of one of `program`'s bind groups. It is empty if the program uses nothing in
/// that group.
pub fn bind_group_layout(
    device: &wgpu::Device,
    program: &Reflection,
    group: Group,
) -> wgpu::BindGroupLayout {
    group_layout(device, program, group, None)
}

pub(super) fn group_layout(
    device: &wgpu::Device,
    program: &Reflection,
    group: Group,
    push_buffer: Option<Binding>,
) -> wgpu::BindGroupLayout {
    let added = push_buffer.iter().filter(|it| it.group == group);
    let entries: Vec<_> = bindings(program, group).chain(added).map(layout_entry).collect();
    let label = Some(group.name());
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries })
}

/// Creates the pipeline layout of `program`. A group from which the program uses nothing need not
/// be bound.
pub fn pipeline_layout(
    device: &wgpu::Device,
    program: &Reflection,
) -> Result<wgpu::PipelineLayout, Error> {
    layout_with(device, program, None)
}

/// A pipeline layout that has `push_buffer` in place of immediates, if there is one.
pub(super) fn layout_with(
    device: &wgpu::Device,
    program: &Reflection,
    push_buffer: Option<Binding>,
) -> Result<wgpu::PipelineLayout, Error> {
    check_device(program, device, push_buffer)?;
    let used =
        Vec::from_iter(wgsl(program)?.bindings.iter().chain(&push_buffer).map(|it| it.group));
    let count = used.iter().map(|group| group.index() as usize + 1).max().unwrap_or(0);
    validated(device, || {
        let layout = |&group| {
            used.contains(&group).then(|| group_layout(device, program, group, push_buffer))
        };
        let layouts: Vec<_> = Group::ALL[..count].iter().map(layout).collect();
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(program.name()),
            bind_group_layouts: &layouts.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: immediate_size(program, push_buffer),
        })
    })
}

/// Converts one of [`Wgsl::bindings`] to an entry of a wgpu bind group layout.
pub fn layout_entry(binding: &Binding) -> wgpu::BindGroupLayoutEntry {
    let buffer = |ty| wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: binding.dynamic,
        min_binding_size: None,
    };
    let texture = |shape: TextureShape, filterable| wgpu::BindingType::Texture {
        sample_type: sample_type(shape, filterable),
        view_dimension: view_dimension(shape.dimension, shape.arrayed),
        multisampled: shape.multisampled,
    };
    let ty = match binding.kind {
        BindingKind::UniformBlock | BindingKind::Zero => buffer(wgpu::BufferBindingType::Uniform),
        BindingKind::StorageBuffer(access) => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !access.writes() })
        }
        BindingKind::AccelerationStructure => {
            wgpu::BindingType::AccelerationStructure { vertex_return: false }
        }
        BindingKind::Tables | BindingKind::Length { .. } => {
            buffer(wgpu::BufferBindingType::Storage { read_only: true })
        }
        BindingKind::Texture(shape) => texture(shape, shape.has_levels()),
        BindingKind::SeparateTexture { shape, filterable } => texture(shape, filterable),
        BindingKind::Sampler { kind, .. } | BindingKind::SharedSampler(kind) => {
            wgpu::BindingType::Sampler(match kind {
                SamplerKind::Filtering => wgpu::SamplerBindingType::Filtering,
                SamplerKind::NonFiltering => wgpu::SamplerBindingType::NonFiltering,
                SamplerKind::Comparison => wgpu::SamplerBindingType::Comparison,
            })
        }
        BindingKind::AtomicImage(shape, format) => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::Atomic,
            format: format.into(),
            view_dimension: view_dimension(shape.dimension, shape.arrayed),
        },
        BindingKind::Image(shape, format, access) => wgpu::BindingType::StorageTexture {
            access: match access {
                Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
            },
            format: format.into(),
            view_dimension: view_dimension(shape.dimension, shape.arrayed),
        },
    };
    let visibility =
        binding.stages.iter().fold(wgpu::ShaderStages::NONE, |all, stage| match stage {
            Stage::Vertex => all | wgpu::ShaderStages::VERTEX,
            Stage::Fragment => all | wgpu::ShaderStages::FRAGMENT,
            Stage::Compute => all | wgpu::ShaderStages::COMPUTE,
            Stage::Task => all | wgpu::ShaderStages::TASK,
            Stage::Mesh => all | wgpu::ShaderStages::MESH,
            Stage::RayGeneration => all | wgpu::ShaderStages::RAY_GENERATION,
            Stage::AnyHit => all | wgpu::ShaderStages::ANY_HIT,
            Stage::ClosestHit => all | wgpu::ShaderStages::CLOSEST_HIT,
            Stage::Miss => all | wgpu::ShaderStages::MISS,
            _ => all,
        });
    let count = binding.count.and_then(NonZero::new);
    wgpu::BindGroupLayoutEntry { binding: binding.number, visibility, ty, count }
}

/// Returns the attributes to put in the `wgpu::VertexBufferLayout` for `buffer`.
pub fn vertex_attributes(buffer: &VertexBuffer) -> Vec<wgpu::VertexAttribute> {
    let attributes = buffer.attributes().map(|attribute| wgpu::VertexAttribute {
        format: attribute.format.into(),
        offset: attribute.offset.into(),
        shader_location: attribute.location,
    });
    attributes.collect()
}

fn sample_type(shape: TextureShape, filterable: bool) -> wgpu::TextureSampleType {
    match shape.texel {
        _ if shape.shadow => wgpu::TextureSampleType::Depth,
        TexelKind::Float => wgpu::TextureSampleType::Float { filterable },
        TexelKind::Int => wgpu::TextureSampleType::Sint,
        TexelKind::Uint => wgpu::TextureSampleType::Uint,
    }
}

pub(super) fn view_dimension(dimension: Dimension, arrayed: bool) -> wgpu::TextureViewDimension {
    match (dimension, arrayed) {
        // A program with a texel buffer or a subpass input has no WGSL.
        (Dimension::D1 | Dimension::Buffer | Dimension::Subpass, _) => {
            wgpu::TextureViewDimension::D1
        }
        (Dimension::D2, false) => wgpu::TextureViewDimension::D2,
        (Dimension::D2, true) => wgpu::TextureViewDimension::D2Array,
        (Dimension::D3, _) => wgpu::TextureViewDimension::D3,
        (Dimension::Cube, false) => wgpu::TextureViewDimension::Cube,
        (Dimension::Cube, true) => wgpu::TextureViewDimension::CubeArray,
    }
}
