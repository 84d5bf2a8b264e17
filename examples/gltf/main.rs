//! A glTF viewer: metallic-roughness materials with their optional maps, vertex colours, alpha
//! modes and skins, and then bloom. One family of variants draws every material.
//!
//! `gltf [MODEL] [--png FILE]` opens a `.gltf` or `.glb` file, or else a model that it makes
//! itself. It shows the model's first animation in a window, or writes one picture.

pub(crate) mod bloom;
#[path = "../support/capture.rs"]
mod capture;
mod gpu;
pub(crate) mod load;
mod materials;
pub(crate) mod model;
#[path = "../support/png.rs"]
mod png;
pub(crate) mod renderer;
pub(crate) mod sample;
pub(crate) mod shaders;
#[path = "../support/window.rs"]
mod window;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use self::model::Model;
use self::renderer::Renderer;

/// The width and height of a saved picture.
pub const SIZE: [u32; 2] = [768, 432];

/// The moment that it shows.
pub const SECONDS: f32 = 0.5;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let Err(error) = run(&Vec::from_iter(arguments.iter().map(String::as_str))) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("gltf: {error}");
    ExitCode::FAILURE
}

fn run(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let (file, output) = match arguments {
        [rest @ .., "--png", output] | ["--png", output, rest @ ..] => (rest, Some(output)),
        _ => (arguments, None),
    };
    let model = match file {
        [] => load::from_bytes(&sample::glb(), Path::new(""))?,
        [file] if !file.starts_with("--") => load::open(Path::new(file))?,
        _ => return Err("usage: gltf [MODEL] [--png FILE]".into()),
    };
    let Some(output) = output else { return show(&model) };
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("Drawing on {}.", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&needs()))?;
    let mut renderer = Renderer::new((&device, &queue), &model, FORMAT)?;
    png::save(output, SIZE, &picture(&mut renderer, SIZE, SECONDS)?)
}

/// What to open a device with. The other programs need no more than the materials do.
pub(crate) fn needs() -> wgpu::DeviceDescriptor<'static> {
    clsl::wgpu::device_descriptor(shaders::surface::FAMILY.reflections())
}

fn show(model: &Model) -> Result<(), Box<dyn Error>> {
    window::run(needs(), |device, queue, format| {
        let (mut renderer, mut seconds) = (Renderer::new((device, queue), model, format)?, 0.0);
        Ok(move |picture: &wgpu::Texture, elapsed| {
            seconds += elapsed;
            renderer.draw(picture, seconds)
        })
    })
}

/// The pixels that `renderer` draws at a moment, from the top row down.
pub(crate) fn picture(
    renderer: &mut Renderer,
    size: [u32; 2],
    seconds: f32,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let (gpu, format) = ((&renderer.device.clone(), &renderer.queue.clone()), renderer.format);
    pollster::block_on(capture::capture(gpu, size, format, |picture| {
        renderer.draw(picture, seconds)
    }))
}
