//! Draws a field of knots with task and mesh shaders, into `meshlets.png` or `--png FILE`.

#[path = "../support/capture.rs"]
mod capture;
#[path = "../support/experimental.rs"]
mod experimental;
mod knot;
#[path = "../support/png.rs"]
mod png;

use std::error::Error;

use clsl::wgpu::{BindGroup, MeshPipeline, Storage, Uniforms};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3};

clsl::clsl! {
    #![glam]
    (include "examples/meshlets/shaders.clsl")
}

const SIZE: [u32; 2] = [768, 512];
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

fn main() -> Result<(), Box<dyn Error>> {
    experimental::main("meshlets", &meshlets::PROGRAM, SIZE, |device, queue| {
        let Picture { pixels, drawn, total } = draw(device, queue, true)?;
        println!("Drew {drawn} of {total} meshlets.");
        Ok(pixels)
    })
}

/// What was drawn, and how many of the meshlets that took.
pub(crate) struct Picture {
    pub pixels: Vec<u8>,
    pub drawn: u32,
    pub total: u32,
}

fn placements() -> Vec<[[f32; 4]; 4]> {
    let place = |[x, z]: [u32; 2]| {
        let (x, z) = (x as f32, z as f32);
        let turn = Quat::from_rotation_y(x + 2.0 * z) * Quat::from_rotation_x(0.4 * (x - z));
        Mat4::from_rotation_translation(turn, 2.6 * Vec3::new(x - 2.0, 0.0, 1.0 - z))
            .to_cols_array_2d()
    };
    knot::grid([5, 5]).map(place).collect()
}

fn view(culls: bool) -> view::Block {
    let (eye, aspect) = (Vec3::new(0.8, 2.4, 5.4), SIZE[0] as f32 / SIZE[1] as f32);
    let camera =
        perspective(0.8, aspect, 0.1, 50.0) * look_at_mat4(eye, Vec3::new(0.0, -0.6, 0.0), Vec3::Y);
    let [x, y, w] = [0, 1, 3].map(|row| camera.row(row));
    let planes = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
    view::Block { camera, eye, planes, culls }
}

fn pipeline(device: &wgpu::Device) -> Result<MeshPipeline<meshlets::Interface>, clsl::wgpu::Error> {
    MeshPipeline::with(device, meshlets::PROGRAM, &[Some(COLOR.into())], |mut descriptor| {
        descriptor.primitive.cull_mode = Some(wgpu::Face::Back);
        descriptor.depth_stencil = Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        });
        device.create_mesh_pipeline(&descriptor)
    })
}

fn begin<'e>(
    device: &wgpu::Device,
    encoder: &'e mut wgpu::CommandEncoder,
    picture: &wgpu::Texture,
) -> wgpu::RenderPass<'e> {
    let depths = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: picture.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: DEPTH,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let night = wgpu::Color { r: 0.01, g: 0.012, b: 0.02, a: 1.0 };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &picture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(night), ..Default::default() },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depths.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                ..Default::default()
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Draws the field. It looks the same whether or not the task shader `culls`.
pub(crate) fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    culls: bool,
) -> Result<Picture, Box<dyn Error>> {
    let (mesh, placements, drawn) = (knot::Mesh::knot(), placements(), &Storage::zeroed(device)?);
    let view =
        BindGroup::new(device, view::Bindings { uniforms: &Uniforms::new(device, &view(culls)) });
    let bindings = meshlets::MaterialBindings {
        points: &Storage::from_slice(device, &mesh.points)?,
        triangles: &Storage::from_slice(device, &mesh.triangles)?,
        meshlets: &Storage::from_slice(device, &mesh.meshlets)?,
        placements: &Storage::from_slice(device, &placements)?,
        drawn,
    };
    let (material, pipeline) = (BindGroup::new(device, bindings), pipeline(device)?);
    let (count, copies) = (mesh.meshlets.len() as u32, placements.len() as u32);
    let batches = count.div_ceil(meshlets::WORKGROUP_SIZE[0]);
    let pixels = pollster::block_on(capture::capture((device, queue), SIZE, COLOR, |picture| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = begin(device, &mut encoder, picture);
        pipeline.set(&mut pass, (&view, &material))?.draw_mesh_tasks(batches, copies, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }))?;
    Ok(Picture { pixels, drawn: drawn.read(device, queue)?, total: count * copies })
}
