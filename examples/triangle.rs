//! Draws a tinted triangle with wgpu into `triangle.png`, or on the CPU if there is no adapter.

#[path = "support/png.rs"]
mod png;

use std::error::Error;

use clsl::cpu::{Canvas, Run};
use clsl::wgpu::{BindGroup, RenderPipeline, Uniforms, Vertices};

clsl::clsl! { (include "examples/triangle.clsl") }

/// The picture's width and height.
pub const SIZE: [u32; 2] = [512, 512];

/// What is behind the triangle.
pub const BACKGROUND: [f32; 4] = [0.08, 0.08, 0.12, 1.0];

/// The triangle. In clip space y runs down, so the red corner is at the top.
pub const CORNERS: [triangle::Vertex; 3] = [
    triangle::Vertex { corner: [-0.25, -0.75], paint: [1.0, 0.0, 0.0] },
    triangle::Vertex { corner: [-0.75, 0.75], paint: [0.0, 1.0, 0.0] },
    triangle::Vertex { corner: [0.75, 0.5], paint: [0.0, 0.0, 1.0] },
];

/// A warm tint.
pub const MATERIAL: triangle::Material =
    triangle::Material { tint: [1.0, 0.75, 0.25], strength: 0.25 };

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let pixels = match pollster::block_on(instance.request_adapter(&Default::default())) {
        Ok(adapter) => {
            println!("Drawing with wgpu, on {}.", adapter.get_info().name);
            let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
            pollster::block_on(draw_with_wgpu(&device, &queue))?
        }
        Err(_) => {
            println!("wgpu finds no adapter, so the same shaders draw on the CPU.");
            draw_on_cpu()?
        }
    };
    png::save("triangle.png", SIZE, &pixels)
}

/// The picture's pixels, from the top row down.
pub async fn draw_with_wgpu(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let ([width, height], format) = (SIZE, wgpu::TextureFormat::Rgba8Unorm);
    let pipeline = RenderPipeline::new(device, triangle::PROGRAM, &[format])?;
    let uniforms = &Uniforms::new(device, &MATERIAL);
    let material = BindGroup::new(device, triangle::MaterialBindings { uniforms });
    let vertices = &Vertices::new(device, &CORNERS);

    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let [r, g, b, a] = BACKGROUND.map(f64::from);
    let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &picture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    });
    pipeline.set(&mut pass, &material, triangle::VertexBuffers { vertices })?;
    pass.draw(0..3, 0..1);
    drop(pass);

    let pixels = clsl::wgpu::Storage::<[u32]>::with_length(device, (width * height) as usize)?;
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let into = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), into, picture.size());
    queue.submit([encoder.finish()]);
    Ok(pixels.read_async(device, queue)?.await?.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// The same pixels with no GPU, by the `cpu` feature.
pub fn draw_on_cpu() -> Result<Vec<u8>, clsl::cpu::Error> {
    let mut canvas = Canvas::new(SIZE, BACKGROUND)?;
    Run::new().block(&MATERIAL).draw(triangle::PROGRAM, &mut canvas, &CORNERS)?;
    Ok(canvas.to_bytes(clsl::ImageFormat::Rgba8Unorm))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The one pixel of a canvas that a triangle of one `paint` covers.
    fn tinted(paint: [f32; 3], tint: [f32; 3], strength: f32) -> [f32; 4] {
        let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]
            .map(|corner| triangle::Vertex { corner, paint });
        let mut canvas = Canvas::new([1, 1], BACKGROUND).unwrap();
        let mut run = Run::new().block(&triangle::Material { tint, strength });
        run.draw(triangle::PROGRAM, &mut canvas, &corners).unwrap();
        canvas.pixel(0, 0)
    }

    #[test]
    fn the_strength_moves_the_paint_towards_the_tint() {
        let (red, blue) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
        assert_eq!(tinted(red, blue, 0.0), [1.0, 0.0, 0.0, 1.0]);
        assert_eq!(tinted(red, blue, 0.25), [0.75, 0.0, 0.25, 1.0]);
        assert_eq!(tinted(red, blue, 1.0), [0.0, 0.0, 1.0, 1.0]);
    }
}
