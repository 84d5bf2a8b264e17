//! The textures and passes that the other modules ask of wgpu.

use wgpu::{TextureFormat, TextureUsages};

pub type Gpu<'a> = (&'a wgpu::Device, &'a wgpu::Queue);

/// The format of light before tone mapping.
pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;

/// A texture that can be drawn to and read, of one level and one sample.
pub fn flat([width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A sampler that blends texels, and clamps at the edges.
pub fn smooth(device: &wgpu::Device) -> wgpu::Sampler {
    let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
    device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() })
}

/// A pass that draws over what `view` holds.
pub fn over<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'e> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, ..Default::default() };
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    })
}
