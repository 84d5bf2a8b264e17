//! A small renderer: instanced and skinned meshes with physically based materials, shadows, sparks
//! that the GPU moves and counts, and tone mapping.
//!
//! It opens a window, where saving a file in `shaders/` changes the picture. With `--png FILE` it
//! writes one picture instead.

pub(crate) mod pipelines;
#[path = "../support/png.rs"]
mod png;
pub(crate) mod renderer;
pub(crate) mod shaders;
mod window;
pub(crate) mod world;

use std::error::Error;

use clsl::wgpu::Storage;

use self::pipelines::Programs;
use self::renderer::Renderer;

/// The width and height of a saved picture.
pub const SIZE: [u32; 2] = [768, 432];

/// Its format.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// The moment that it shows.
pub const SECONDS: u8 = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let path = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => return window::run(),
        [option, path] if option == "--png" => path.clone(),
        _ => return Err("usage: scene [--png FILE]".into()),
    };
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("Drawing on {}.", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&Programs::BUILT.needs()))?;
    let mut renderer = Renderer::new(&device, &queue, Programs::BUILT, FORMAT)?;
    wait(&mut renderer);
    png::save(&path, SIZE, &picture(&mut renderer, FORMAT)?)
}

/// Lets [`SECONDS`] pass, a frame at a time.
pub(crate) fn wait(renderer: &mut Renderer) {
    (0..32 * SECONDS).for_each(|_| renderer.advance(1.0 / 32.0));
}

/// The pixels that `renderer` draws now, from the top row down.
pub(crate) fn picture(
    renderer: &mut Renderer,
    format: wgpu::TextureFormat,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let ([width, height], device, queue) =
        (SIZE, &renderer.device.clone(), &renderer.queue.clone());
    let texture = device.create_texture(&wgpu::TextureDescriptor {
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
    renderer.draw(&texture);
    let pixels = Storage::<[u32]>::with_length(device, (width * height) as usize)?;
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    Ok(pixels.read(device, queue)?.into_iter().flat_map(u32::to_le_bytes).collect())
}
