//! A small renderer: instanced and skinned meshes with physically based materials, shadows, sparks
//! that the GPU moves and counts, and tone mapping.
//!
//! It opens a window, where saving a file in `shaders/` changes the picture. With `--png FILE` it
//! writes one picture instead.

#[path = "../support/capture.rs"]
mod capture;
pub(crate) mod pipelines;
#[path = "../support/png.rs"]
mod png;
pub(crate) mod renderer;
pub(crate) mod shaders;
#[path = "../support/window.rs"]
mod window;
pub(crate) mod world;

use std::error::Error;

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
        [] => return show(),
        [option, path] if option == "--png" => path.clone(),
        _ => return Err("usage: scene [--png FILE]".into()),
    };
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("Drawing on {}.", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&needs()))?;
    let mut renderer = Renderer::new(&device, &queue, Programs::BUILT, FORMAT)?;
    wait(&mut renderer)?;
    png::save(&path, SIZE, &picture(&mut renderer, FORMAT)?)
}

/// What to open a device with.
pub(crate) fn needs() -> wgpu::DeviceDescriptor<'static> {
    clsl::wgpu::device_descriptor(&Programs::BUILT.reflections())
}

fn show() -> Result<(), Box<dyn Error>> {
    window::run(needs(), |device, queue, format| {
        let mut renderer = Renderer::new(device, queue, Programs::BUILT, format)?;
        Ok(move |picture: &wgpu::Texture, seconds| {
            renderer.reload()?.1.iter().for_each(|message| eprintln!("{message}"));
            renderer.advance(seconds)?;
            Ok(renderer.draw(picture)?)
        })
    })
}

/// Lets [`SECONDS`] pass, a frame at a time.
pub(crate) fn wait(renderer: &mut Renderer) -> Result<(), clsl::wgpu::Error> {
    (0..32 * SECONDS).try_for_each(|_| renderer.advance(1.0 / 32.0))
}

/// The pixels that `renderer` draws now, from the top row down.
pub(crate) fn picture(
    renderer: &mut Renderer,
    format: wgpu::TextureFormat,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let gpu = (&renderer.device.clone(), &renderer.queue.clone());
    pollster::block_on(capture::capture(gpu, SIZE, format, |picture| Ok(renderer.draw(picture)?)))
}
