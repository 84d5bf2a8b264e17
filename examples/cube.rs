//! Draws a lit, textured cube into `cube.png`.

use std::error::Error;

use clsl::wgpu::{BindGroup, RenderPipeline, Storage, Texture, Uniforms, Vertices};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Vec2, Vec3};
use wgpu::util::DeviceExt;

clsl::clsl! {
    #![glam]

    (define-struct lamp (toward :vec3) (color :vec3))

    (define-function light ((lamp lamp) (normal :vec3))
      "The light on a surface: a little from all around, and LAMP's as far as it faces it."
      (+ 1/8 (* (lamp-color lamp) (max 0 (dot normal (lamp-toward lamp))))))

    (define-shader place :vertex
        ((at :vec3) (normal :vec3) (uv :vec2) &uniform (camera :mat4 :group :frame))
      (values (* camera (vec4 at 1)) normal uv))

    (define-shader shade :fragment
        ((normal :vec3) (uv :vec2) &uniform (sun lamp :group :frame) (paint :sampler2d))
      (let ((color (rgb (sample paint uv))))
        (vec4 (* color (light sun (normalize normal))) 1)))

    (define-program cube :vertex place :fragment shade :clip-space :y-up :targets (:vulkan :wgpu))
}

fn mesh() -> Vec<cube::Vertex> {
    let face = |normal: Vec3| {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv| {
            let side = 2.0 * Vec2::from(uv) - 1.0;
            let at = normal + side.x * across + side.y * normal.cross(across);
            cube::Vertex { at: at.into(), normal: normal.into(), uv }
        })
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect()
}

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn square(side: u32, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn checks(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Texture {
    let colors = [[240, 120, 40, 255], [250, 240, 220, 255]];
    let texels: Vec<u8> = (0..16).flat_map(|at| colors[(at + at / 4) % 2]).collect();
    let descriptor = square(4, wgpu::TextureUsages::TEXTURE_BINDING);
    device.create_texture_with_data(queue, &descriptor, Default::default(), &texels)
}

/// The picture's width and height.
pub const SIDE: u32 = 384;

/// The picture, four bytes a pixel.
pub async fn draw(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<u8>, Box<dyn Error>> {
    let pipeline =
        RenderPipeline::with(device, cube::PROGRAM, &[Some(FORMAT.into())], |mut it| {
            it.primitive.cull_mode = Some(wgpu::Face::Back);
            device.create_render_pipeline(&it)
        })?;

    let view = look_at_mat4(Vec3::new(3.0, 2.5, 4.5), Vec3::ZERO, Vec3::Y);
    let camera = perspective(0.7, 1.0, 0.1, 20.0) * view;
    let sun = Lamp { toward: Vec3::new(1.0, 4.0, 2.0).normalize(), color: Vec3::ONE };
    let uniforms = &Uniforms::new(device, &cube::Frame { camera, sun });
    let frame = BindGroup::new(device, cube::FrameBindings { uniforms });

    let sampler = device.create_sampler(&Default::default());
    let paint = Texture::new(&checks(device, queue))?;
    let paint = paint.sampled(&sampler);
    let material = BindGroup::new(device, cube::MaterialBindings { paint });
    let vertices = &Vertices::new(device, &mesh());

    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let picture = device.create_texture(&square(SIDE, usage));
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &picture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pipeline.set(&mut pass, (&frame, &material), cube::VertexBuffers { vertices })?;
    pass.draw(0..vertices.length() as u32, 0..1);
    drop(pass);

    let pixels = Storage::<[u32]>::with_length(device, (SIDE * SIDE) as usize)?;
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let into = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), into, picture.size());
    queue.submit([encoder.finish()]);
    Ok(pixels.read_async(device, queue)?.await?.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let pixels = pollster::block_on(draw(&device, &queue))?;

    let mut encoder = png::Encoder::new(std::fs::File::create("cube.png")?, SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}

#[test]
fn a_face_turned_away_gets_only_the_light_from_all_around() {
    let lamp = Lamp { toward: Vec3::Y, color: Vec3::ONE };
    assert_eq!(cpu::light(lamp, Vec3::Y), Vec3::splat(1.125));
    assert_eq!(cpu::light(lamp, -Vec3::Y), Vec3::splat(0.125));
}
