//! An ocean whose waves are one function. The GPU raises the sea by it and shades with its
//! gradient, and Rust calls it natively to float buoys.
//!
//! It opens a window. With `--png FILE` it writes one picture instead.

#[path = "../support/capture.rs"]
mod capture;
pub(crate) mod physics;
#[path = "../support/png.rs"]
mod png;
mod renderer;
#[path = "../support/window.rs"]
mod window;

use std::error::Error;

use self::physics::Ocean;
use self::renderer::Renderer;

/// The width and height of a saved picture.
pub const SIZE: [u32; 2] = [768, 432];

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn main() -> Result<(), Box<dyn Error>> {
    let path = match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => return show(),
        [option, path] if option == "--png" => path.clone(),
        _ => return Err("usage: ocean [--png FILE]".into()),
    };
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("Drawing on {}.", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    png::save(&path, SIZE, &picture(&device, &queue, &after_a_while())?)
}

fn show() -> Result<(), Box<dyn Error>> {
    window::run(Default::default(), |device, queue, format| {
        let (mut renderer, mut ocean) = (Renderer::new(device, queue, format)?, Ocean::default());
        Ok(move |picture: &wgpu::Texture, seconds| {
            ocean.advance(seconds);
            Ok(renderer.draw(&ocean, picture)?)
        })
    })
}

/// The ocean once five seconds have passed, a frame at a time.
pub(crate) fn after_a_while() -> Ocean {
    let mut ocean = Ocean::default();
    (0..5 * 64).for_each(|_| ocean.advance(1.0 / 64.0));
    ocean
}

/// The pixels of `ocean`, from the top row down.
pub(crate) fn picture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    ocean: &Ocean,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut renderer = Renderer::new(device, queue, FORMAT)?;
    pollster::block_on(capture::capture((device, queue), SIZE, FORMAT, |picture| {
        Ok(renderer.draw(ocean, picture)?)
    }))
}
