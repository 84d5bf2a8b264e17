//! Runs the programs of `clsl!` through the typed helpers, as a game would.

use clsl::bytemuck::Pod;
use clsl::shapes::D2;
use clsl::wgpu::{ComputePipeline, RenderPipeline, Texture, Wgpu};
use clsl::{Graphics, Interface, Program, RunsOnWgpu, Stage, Step};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use crate::programs::values;
use crate::vulkan::{self, Draw, VertexBuffer};
use crate::webgpu::{self, gpu};

/// Gives shader code to `clsl!`, for its Rust types, and keeps it as a constant for the executor.
macro_rules! with_text {
    ($name:ident = $text:literal) => {
        clsl::clsl! { $text }
        const $name: &str = $text;
    };
}
pub(crate) use with_text;

/// Runs one workgroup.
pub fn dispatch<I: Interface>(pipeline: &ComputePipeline<I>, arguments: I::Arguments<'_, Wgpu>) {
    pipeline.dispatch(&gpu().device, &gpu().queue, arguments, [1; 3]).unwrap();
}

/// The one row of `width` pixels that so many `instances` of `vertices` points make on wgpu.
pub fn points<I: RunsOnWgpu<Graphics>>(
    program: Program<I>,
    arguments: I::Arguments<'_, Wgpu>,
    buffers: I::VertexBuffers<'_, Wgpu>,
    [width, vertices, instances]: [u32; 3],
) -> Vec<[f32; 4]> {
    webgpu::check(program.wgsl().unwrap().text);
    let (device, format) = (&gpu().device, TextureFormat::Rgba32Float);
    let pipeline =
        RenderPipeline::with(device, program, &[Some(format.into())], |mut descriptor| {
            descriptor.primitive.topology = wgpu::PrimitiveTopology::PointList;
            device.create_render_pipeline(&descriptor)
        });
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        ..one_row(format, width)
    });
    let (mut encoder, view) = (
        device.create_command_encoder(&Default::default()),
        picture.create_view(&Default::default()),
    );
    let target = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });
    let pipeline = pipeline.unwrap();
    pipeline.set(&mut pass, arguments, buffers).unwrap();
    pass.draw(0..vertices, 0..instances);
    drop(pass);
    gpu().queue.submit([encoder.finish()]);
    values(&webgpu::read_texture(device, &picture))
}

/// The same on Vulkan, from the bytes of each vertex buffer.
pub fn points_on_vulkan<I>(
    program: Program<I>,
    bindings: &mut [vulkan::Binding],
    buffers: &[&[u8]],
    [width, vertices, instances]: [u32; 3],
) -> Vec<[f32; 4]> {
    let stages =
        [Stage::Vertex, Stage::Fragment].map(|stage| (stage, program.spirv(stage).unwrap()));
    let described = clsl::ash::VertexDescriptions::new(&program, Step::Vertex);
    assert_eq!(described.bindings.len(), buffers.len());
    let buffer = |(binding, bytes): (&vulkan::vk::VertexInputBindingDescription, &&[u8])| {
        let own = described.attributes.iter().filter(|it| it.binding == binding.binding);
        let attributes = own.map(|it| (it.location, it.format, it.offset)).collect();
        VertexBuffer {
            bytes: bytes.to_vec(),
            stride: binding.stride,
            step: binding.input_rate,
            attributes,
        }
    };
    let draw = Draw {
        vertices,
        instances,
        topology: vulkan::vk::PrimitiveTopology::POINT_LIST,
        vertex_buffers: described.bindings.iter().zip(buffers).map(buffer).collect(),
        ..Draw::new(&stages, [width, 1])
    };
    values(&vulkan::draw(&draw, bindings)[0])
}

pub fn bytes<T: Pod>(values: &[T]) -> &[u8] {
    clsl::bytemuck::cast_slice(values)
}

/// A texture of one row, for a shader to read.
pub fn texture(format: TextureFormat, width: u32, texels: &[u8]) -> Texture<D2, f32> {
    let descriptor =
        wgpu::TextureDescriptor { usage: TextureUsages::TEXTURE_BINDING, ..one_row(format, width) };
    let texture = gpu().device.create_texture_with_data(
        &gpu().queue,
        &descriptor,
        Default::default(),
        texels,
    );
    Texture::new(&texture).unwrap()
}

pub fn one_row(format: TextureFormat, width: u32) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, ..Default::default() },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
