//! Programs with GLSL, run through the `glow` feature on OpenGL and on OpenGL ES.

#![allow(unsafe_code)]

mod computing;
mod drawing;
mod errors;
#[allow(dead_code)]
#[path = "../../../examples/opengl/main.rs"]
pub mod example;
mod reloading;
mod text;

use clsl::glow::{Device, Target};
use glow::*;

use self::example::headless::Headless;

fn open(is_es: bool, sets_provoking_vertex: bool, run: &dyn Fn(&Device)) {
    let context = Headless::new(is_es).unwrap();
    // SAFETY: the context is current, and outlives the device and all that `run` makes.
    unsafe {
        let device = match sets_provoking_vertex {
            true => Device::from_loader(|name| context.address(name.to_str().unwrap())),
            false => Device::new(Context::from_loader_function(|name| context.address(name))),
        };
        println!("On {device:?}");
        run(&device);
        assert_eq!(device.get_error(), NO_ERROR);
    }
}

fn on_opengl(run: impl Fn(&Device)) {
    open(false, true, &run);
}

/// Runs on OpenGL ES, and on OpenGL with each way to make a device.
pub fn on_each(run: impl Fn(&Device)) {
    open(true, true, &run);
    open(false, true, &run);
    open(false, false, &run);
}

/// The integer pixels that `draw` leaves in a cleared target of `size`, from the top row down. They
/// are the same whether that stands for a window or for a texture.
#[track_caller]
fn picture(gl: &Device, [width, height]: [i32; 2], draw: impl Fn(Target)) -> Vec<[i32; 4]> {
    let [offscreen, window] =
        [Target::Offscreen, Target::Window { height: height as u32 }].map(|target| {
            let mut pixels = vec![[0; 4]; (width * height) as usize];
            // SAFETY: the context is current, and there is room for the pixels.
            unsafe {
                let buffer = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(RENDERBUFFER, buffer);
                gl.renderbuffer_storage(RENDERBUFFER, RGBA32I, width, height);
                gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
                gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, buffer);
                gl.viewport(0, 0, width, height);
                gl.clear_buffer_i32_slice(COLOR, 0, &[0; 4]);
                draw(target);
                let into = PixelPackData::Slice(Some(clsl::bytemuck::cast_slice_mut(&mut pixels)));
                gl.read_pixels(0, 0, width, height, RGBA_INTEGER, INT, into);
            }
            pixels
        });
    assert_eq!(Vec::from_iter(window.chunks(width as usize).rev()).concat(), offscreen);
    offscreen
}
