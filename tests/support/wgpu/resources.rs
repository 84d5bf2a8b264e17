//! Puts the Vulkan harness's resources on wgpu's device, and reads them back.

use clsl::wgpu::layout_entry;
use clsl::{BindingKind, Group};
use clsl_core::wgsl::Wgsl;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

use super::super::vulkan::{Binding, Image, Resource, Sampler, vk};
use super::gpu;

enum Made {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture, wgpu::TextureView, Option<wgpu::Sampler>),
}

/// Some bindings, on the device.
pub(super) struct Uploaded(Vec<((u32, u32), Made)>);

/// A pipeline layout, and the bind groups that fit it.
pub(super) struct Groups {
    pub layout: wgpu::PipelineLayout,
    pub groups: Vec<wgpu::BindGroup>,
}

pub(super) fn buffer(contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_SRC;
    gpu().device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    })
}

/// Whether wgpu has anything like `binding`'s resource.
pub fn can_bind(binding: &Binding) -> bool {
    match &binding.resource {
        Resource::Uniform(_) | Resource::Storage(_) => true,
        Resource::Texture(image, _) | Resource::StorageImage(image) => match image.view {
            vk::ImageViewType::TYPE_1D => image.levels.len() == 1,
            view => view != vk::ImageViewType::TYPE_1D_ARRAY && image.samples == 1,
        },
        _ => false,
    }
}

impl Uploaded {
    pub fn new(bindings: &[Binding]) -> Self {
        let each = bindings.iter().map(|binding| {
            let made = match &binding.resource {
                Resource::Uniform(bytes) => Made::Buffer(buffer(bytes, BufferUsages::UNIFORM)),
                Resource::Storage(bytes) => Made::Buffer(buffer(bytes, BufferUsages::STORAGE)),
                Resource::Texture(image, how) => {
                    texture(image, TextureUsages::TEXTURE_BINDING, Some(sampler(how)))
                }
                Resource::StorageImage(image) => {
                    texture(image, TextureUsages::STORAGE_BINDING, None)
                }
                other => panic!("wgpu has nothing like {other:?}"),
            };
            ((binding.group, binding.binding), made)
        });
        Self(each.collect())
    }

    fn at(&self, group: Group, number: u32) -> &Made {
        let found = self.0.iter().find(|(place, _)| *place == (group.index(), number));
        &found.unwrap_or_else(|| panic!("nothing is given for {group} binding {number}")).1
    }

    pub fn groups(&self, wgsl: &Wgsl) -> Groups {
        let (device, zero) = (&gpu().device, buffer(&[0; 16], BufferUsages::UNIFORM));
        let tables: Vec<_> = wgsl.tables.iter().flat_map(|word| word.to_le_bytes()).collect();
        let tables = buffer(&tables, BufferUsages::STORAGE);
        let (mut layouts, mut groups) = (Vec::new(), Vec::new());
        let last = wgsl.bindings.iter().map(|binding| binding.group).max();
        for &group in Group::ALL.iter().filter(|&&group| Some(group) <= last) {
            let bindings = || wgsl.bindings.iter().filter(move |binding| binding.group == group);
            let entries: Vec<_> = bindings().map(layout_entry).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            let layout = device.create_bind_group_layout(&descriptor);
            let entries = bindings().map(|binding| {
                let resource = match binding.kind {
                    BindingKind::Zero => zero.as_entire_binding(),
                    BindingKind::Tables => tables.as_entire_binding(),
                    BindingKind::Sampler { texture, .. } => match self.at(group, texture) {
                        Made::Texture(.., Some(sampler)) => wgpu::BindingResource::Sampler(sampler),
                        _ => panic!("{group} binding {texture} is no texture"),
                    },
                    _ => match self.at(group, binding.number) {
                        Made::Buffer(buffer) => buffer.as_entire_binding(),
                        Made::Texture(_, view, _) => wgpu::BindingResource::TextureView(view),
                    },
                };
                wgpu::BindGroupEntry { binding: binding.number, resource }
            });
            groups.push(device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries.collect::<Vec<_>>(),
            }));
            layouts.push(layout);
        }
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            ..Default::default()
        });
        Groups { layout, groups }
    }

    /// Reads what a shader may have written back into `bindings`.
    pub fn read_into(&self, bindings: &mut [Binding]) {
        for (binding, (_, made)) in bindings.iter_mut().zip(&self.0) {
            match (&mut binding.resource, made) {
                (Resource::Storage(bytes), Made::Buffer(buffer)) => {
                    *bytes = read(&gpu().device, buffer)
                }
                (Resource::StorageImage(image), Made::Texture(texture, ..)) => {
                    image.levels[0] = read_texture(&gpu().device, texture);
                }
                _ => {}
            }
        }
    }
}

fn read(device: &wgpu::Device, buffer: &wgpu::Buffer) -> Vec<u8> {
    let words =
        clsl::wgpu::Storage::<[u32]>::from_buffer(buffer.clone()).read(device, &device.queue());
    words.unwrap().into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The texels of a texture's first level, tightly packed.
pub fn read_texture(device: &wgpu::Device, texture: &wgpu::Texture) -> Vec<u8> {
    let row = texture.width() * texture.format().block_copy_size(None).unwrap();
    let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let rows = texture.height() * texture.depth_or_array_layers();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (padded * rows).into(),
        usage: BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(padded),
        rows_per_image: Some(texture.height()),
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
    device.queue().submit([encoder.finish()]);
    read(device, &buffer)
        .chunks(padded as usize)
        .flat_map(|each| &each[..row as usize])
        .copied()
        .collect()
}

fn texture(image: &Image, usage: TextureUsages, sampler: Option<wgpu::Sampler>) -> Made {
    let view = match image.view {
        vk::ImageViewType::TYPE_1D => wgpu::TextureViewDimension::D1,
        vk::ImageViewType::TYPE_2D => wgpu::TextureViewDimension::D2,
        vk::ImageViewType::TYPE_2D_ARRAY => wgpu::TextureViewDimension::D2Array,
        vk::ImageViewType::TYPE_3D => wgpu::TextureViewDimension::D3,
        vk::ImageViewType::CUBE => wgpu::TextureViewDimension::Cube,
        vk::ImageViewType::CUBE_ARRAY => wgpu::TextureViewDimension::CubeArray,
        other => panic!("wgpu has no view like {other:?}"),
    };
    let ([width, height, depth], device) = (image.size, &gpu().device);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: depth * image.layers },
        mip_level_count: image.levels.len() as u32,
        sample_count: image.samples,
        dimension: view.compatible_texture_dimension(),
        format: texture_format(image.format),
        usage: usage | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let (order, texels) = (wgpu::util::TextureDataOrder::MipMajor, image.levels.concat());
    let texture = if descriptor.format == wgpu::TextureFormat::Depth32Float {
        depths(&descriptor, &texels)
    } else {
        device.create_texture_with_data(&gpu().queue, &descriptor, order, &texels)
    };
    let view = wgpu::TextureViewDescriptor { dimension: Some(view), ..Default::default() };
    Made::Texture(texture.clone(), texture.create_view(&view), sampler)
}

/// wgpu copies no 32-bit depths into a texture. So they are rounded to 16 bits.
fn depths(descriptor: &wgpu::TextureDescriptor<'_>, floats: &[u8]) -> wgpu::Texture {
    let narrow = |&bytes| ((f32::from_le_bytes(bytes) * 65535.0).round() as u16).to_le_bytes();
    let texels: Vec<_> = floats.as_chunks().0.iter().flat_map(narrow).collect();
    let descriptor =
        wgpu::TextureDescriptor { format: wgpu::TextureFormat::Depth16Unorm, ..*descriptor };
    let order = wgpu::util::TextureDataOrder::MipMajor;
    gpu().device.create_texture_with_data(&gpu().queue, &descriptor, order, &texels)
}

fn sampler(how: &Sampler) -> wgpu::Sampler {
    let address = match how.address {
        vk::SamplerAddressMode::REPEAT => wgpu::AddressMode::Repeat,
        vk::SamplerAddressMode::MIRRORED_REPEAT => wgpu::AddressMode::MirrorRepeat,
        vk::SamplerAddressMode::CLAMP_TO_EDGE => wgpu::AddressMode::ClampToEdge,
        other => panic!("no address mode here is like {other:?}"),
    };
    let filter = match how.filter {
        vk::Filter::LINEAR => wgpu::FilterMode::Linear,
        _ => wgpu::FilterMode::Nearest,
    };
    gpu().device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        address_mode_w: address,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: match how.mipmaps {
            vk::SamplerMipmapMode::LINEAR => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        compare: how.compare.map(comparison),
        ..Default::default()
    })
}

pub(super) fn comparison(op: vk::CompareOp) -> wgpu::CompareFunction {
    use wgpu::CompareFunction::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always][op.as_raw() as usize]
}

/// wgpu's name for a format of Vulkan's.
pub fn texture_format(format: vk::Format) -> wgpu::TextureFormat {
    let name = match format {
        vk::Format::D16_UNORM => return wgpu::TextureFormat::Depth16Unorm,
        vk::Format::D32_SFLOAT => return wgpu::TextureFormat::Depth32Float,
        vk::Format::B10G11R11_UFLOAT_PACK32 => "rg11b10-ufloat".into(),
        vk::Format::A2B10G10R10_UNORM_PACK32 => "rgb10a2-unorm".into(),
        vk::Format::A2B10G10R10_UINT_PACK32 => "rgb10a2-uint".into(),
        // R16G16_SFLOAT is rg16-float.
        _ => {
            let name = format!("{format:?}").to_lowercase().replace("sfloat", "float");
            let (channels, kind) = name.split_once('_').unwrap();
            let bits = channels.rsplit(char::is_alphabetic).next().unwrap();
            format!("{}{bits}-{kind}", channels.replace(bits, ""))
        }
    };
    clsl::ImageFormat::from_name(&name).unwrap_or_else(|| panic!("no format is {name}")).into()
}
