//! The examples, drawing what each draws when it is run with `--png`.

#![allow(dead_code, reason = "an example's `main` and its window are not used")]
#![allow(clippy::duplicate_mod, reason = "several examples have a copy of the same support")]

#[path = "../examples/support/capture.rs"]
mod capture;
#[path = "../examples/cube.rs"]
mod cube;
#[path = "../examples/deep-zoom.rs"]
mod deep_zoom;
#[path = "../examples/opengl/cube.rs"]
mod opengl;
#[path = "../examples/text/main.rs"]
mod text;
#[path = "../examples/triangle.rs"]
mod triangle;

#[path = "../examples/gltf"]
mod viewer {
    pub mod bloom;
    pub mod gpu;
    pub mod load;
    pub mod materials;
    pub mod model;
    pub mod renderer;
    pub mod sample;
    pub mod shaders;
}

#[path = "../examples/ocean"]
mod ocean {
    pub mod physics;
    pub mod renderer;
}

#[path = "../examples/scene"]
mod scene {
    pub mod pipelines;
    pub mod renderer;
    pub mod shaders;
    pub mod world;
}

use std::error::Error;

use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use self::capture::capture;
use self::scene::pipelines::Programs;

type Pixels = Result<Vec<u8>, Box<dyn Error>>;

/// The size and the format of the pictures of the examples that have a window.
const SIZE: [u32; 2] = [768, 432];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub async fn draw(name: &str, canvas: HtmlCanvasElement) -> Pixels {
    if name == "opengl" {
        return with_glow(&canvas);
    }
    let (_, adapter) = crate::game::open(canvas).await?;
    let needs = match name {
        "scene" => clsl::wgpu::device_descriptor(&Programs::BUILT.reflections()),
        "gltf" => clsl::wgpu::device_descriptor(viewer::shaders::surface::FAMILY.reflections()),
        _ => clsl::wgpu::device_descriptor(&[]),
    };
    let (device, queue) = &adapter.request_device(&needs).await?;
    let gpu = (device, queue);
    match name {
        "triangle" => triangle::draw_with_wgpu(device, queue).await,
        "cube" => cube::draw(device, queue).await,
        "deep-zoom" => deep_zoom::draw(device, queue, deep_zoom::SIZE).await,
        "text" => text::draw_specimen(device, queue).await,
        "ocean" => {
            let mut renderer = ocean::renderer::Renderer::new(device, queue, FORMAT)?;
            let mut ocean = ocean::physics::Ocean::default();
            (0..5 * 64).for_each(|_| ocean.advance(1.0 / 64.0));
            capture(gpu, SIZE, FORMAT, |picture| Ok(renderer.draw(&ocean, picture)?)).await
        }
        "scene" => {
            let mut renderer =
                scene::renderer::Renderer::new(device, queue, Programs::BUILT, FORMAT)?;
            (0..4 * 32).try_for_each(|_| renderer.advance(1.0 / 32.0))?;
            capture(gpu, SIZE, FORMAT, |picture| Ok(renderer.draw(picture)?)).await
        }
        "gltf" => {
            let model = viewer::load::from_bytes(&viewer::sample::glb(), "".as_ref())?;
            let mut renderer = viewer::renderer::Renderer::new(gpu, &model, FORMAT)?;
            capture(gpu, SIZE, FORMAT, |picture| renderer.draw(picture, 0.5)).await
        }
        _ => Err(format!("there is no example {name}").into()),
    }
}

fn with_glow(canvas: &HtmlCanvasElement) -> Pixels {
    use clsl::glow::{Device, Target, Texture, TextureFormat};
    use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, HasContext};

    const SIDE: u32 = 384;
    let context = canvas.get_context("webgl2").ok().flatten().ok_or("there is no WebGL2")?;
    // SAFETY: a canvas's context is always current.
    let gl = unsafe { Device::new(glow::Context::from_webgl2_context(context.unchecked_into())) };
    let texture =
        Texture::<clsl::shapes::D2, f32>::new(&gl, TextureFormat::Rgba8Srgb, [SIDE, SIDE, 1], 1)?;
    let (mut pixels, side) = (vec![0; (4 * SIDE * SIDE) as usize], SIDE as i32);
    // SAFETY: there is room for the pixels.
    unsafe {
        gl.bind_framebuffer(FRAMEBUFFER, Some(gl.create_framebuffer()?));
        let raw = Some(texture.raw());
        gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, glow::TEXTURE_2D, raw, 0);
        opengl::Cube::new(&gl)?.draw(Target::Offscreen, [SIDE; 2], 0.0)?;
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        gl.read_pixels(0, 0, side, side, glow::RGBA, glow::UNSIGNED_BYTE, into);
    }
    Ok(pixels)
}
