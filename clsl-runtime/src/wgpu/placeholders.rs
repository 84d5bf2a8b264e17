//! What a bind group holds where its field is `None` or an empty array. wgpu wants every binding
//! filled, but no shader sees what is in one of these.

use std::vec::Vec;

use wgpu::{TextureFormat, TextureUsages};

use super::layouts::view_dimension;
use crate::{
    Binding, BindingKind, Dimension, Layout, Reflection, SamplerKind, TexelKind, TextureShape, Type,
};

#[derive(Clone)]
pub(super) enum Placeholder {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// A placeholder for each binding that needs one. WebGPU does not let two that can be written
/// share.
#[derive(Default)]
pub(super) struct Placeholders(Vec<(u32, Placeholder)>);

impl Placeholders {
    pub fn get(&self, binding: &Binding) -> Option<&Placeholder> {
        self.0.iter().find(|it| it.0 == binding.number).map(|it| &it.1)
    }

    pub fn add(&mut self, device: &wgpu::Device, program: &Reflection, binding: &Binding) {
        let own = program
            .resources()
            .iter()
            .find(|it| (it.group, it.binding) == (binding.group, binding.number));
        self.0.push((
            binding.number,
            create(device, binding.kind, own.map_or(0, |it| least_size(it.ty))),
        ));
    }
}

/// The bytes that wgpu wants of each buffer of an array: those with one element in its tail.
fn least_size(ty: Type) -> u32 {
    match ty {
        Type::Buffers(Type::Array(element, None), _) => element.array_stride(Layout::Std430),
        Type::Buffers(each, _) => {
            let tail = each.slots().last().map_or(0, |last| match last.ty {
                Type::Array(element, None) => element.array_stride(Layout::Std430),
                _ => 0,
            });
            (each.size(Layout::Std430) + tail).next_multiple_of(each.alignment(Layout::Std430))
        }
        _ => 0,
    }
}

fn create(device: &wgpu::Device, kind: BindingKind, size: u32) -> Placeholder {
    match kind {
        BindingKind::Texture(shape) | BindingKind::SeparateTexture { shape, .. } => {
            let format = match shape.texel {
                _ if shape.shadow => TextureFormat::Depth32Float,
                TexelKind::Float => TextureFormat::Rgba8Unorm,
                TexelKind::Int => TextureFormat::Rgba8Sint,
                TexelKind::Uint => TextureFormat::Rgba8Uint,
            };
            let mut usage = TextureUsages::TEXTURE_BINDING;
            usage.set(TextureUsages::RENDER_ATTACHMENT, shape.multisampled);
            texel(device, shape, format, usage)
        }
        BindingKind::AtomicImage(shape, format) => {
            let usage = TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC;
            texel(device, shape, format.into(), usage)
        }
        BindingKind::Image(shape, format, _) => {
            texel(device, shape, format.into(), TextureUsages::STORAGE_BINDING)
        }
        BindingKind::Sampler { kind, .. } | BindingKind::SharedSampler(kind) => {
            let compare =
                (kind == SamplerKind::Comparison).then_some(wgpu::CompareFunction::Always);
            let descriptor = wgpu::SamplerDescriptor { compare, ..Default::default() };
            Placeholder::Sampler(device.create_sampler(&descriptor))
        }
        _ => Placeholder::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("placeholder"),
            size: size.max(1).next_multiple_of(4).into(),
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        })),
    }
}

/// The smallest texture of `shape`.
fn texel(
    device: &wgpu::Device,
    shape: TextureShape,
    format: TextureFormat,
    usage: TextureUsages,
) -> Placeholder {
    let dimension = view_dimension(shape.dimension, shape.arrayed);
    let depth_or_array_layers = if shape.dimension == Dimension::Cube { 6 } else { 1 };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("placeholder"),
        size: wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: if shape.multisampled { 4 } else { 1 },
        dimension: dimension.compatible_texture_dimension(),
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: Some(dimension),
    });
    let view = wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() };
    Placeholder::View(texture.create_view(&view))
}
