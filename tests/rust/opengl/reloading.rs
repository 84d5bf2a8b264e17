//! Edits reach a game on OpenGL, whose buffers and bind groups stay as they are.

#[path = "game.rs"]
mod game;

use clsl::ImageFormat;
use clsl::glow::{BindGroup, Draw, RenderPipeline, Sampler, Texture, Uniforms, VertexArray};

use self::game::filled;
use super::{on_each, picture};
use crate::reloading::checkout::{Checkout, assert_taken, refusal};

#[test]
fn an_edit_is_taken_unless_it_needs_more_of_the_context() {
    on_each(|gl| {
        let checkout = Checkout::of("opengl", "tests/rust/opengl", &["game.rs"]);
        let program = checkout.followed(filled::PROGRAM);
        let under = &Texture::with_texels(gl, ImageFormat::R8Sint, [1; 3], &[3]).unwrap();
        let over = Texture::with_texels(gl, ImageFormat::R8Unorm, [1; 3], &[4]).unwrap();
        let sampler = Sampler::new(gl, Default::default()).unwrap();
        let over = over.sampled(&sampler);
        let uniforms = &Uniforms::new(gl, &filled::Material { low: 1, high: 2 }).unwrap();
        let group = BindGroup::new(filled::MaterialBindings { uniforms, under, over });
        let array = VertexArray::empty(gl).unwrap();
        let pixel = || {
            let pipeline = RenderPipeline::new(gl, checkout.reloader.current(program)).unwrap();
            picture(gl, [1; 2], |target| {
                pipeline.draw(&group, &array, Draw::new(target, 0..3)).unwrap()
            })[0]
        };
        assert_eq!(pixel(), [1, 2, 3, 4]);

        // The new text needs a uniform of its own that the old one lacked.
        let edit = |old, new| checkout.edit("game.rs", old, new);
        assert_taken(
            &edit("(ivec4 low", "(ivec4 (+ low (int (* 20 (y (fragment-coord)))))"),
            program,
        );
        assert_eq!(pixel(), [11, 2, 3, 4]);

        let old = "(low :int) (high :int) (under :isampler2d) (over :sampler2d))\n      (ivec4 (+";
        let new = "(high :int) (low :int) (over :sampler2d) (under :isampler2d))\n      (ivec4 (-";
        assert_taken(&edit(old, new), program);
        assert_eq!(pixel(), [-9, 2, 3, 4]);

        let reloaded = edit("(sample over", "(gather over");
        assert!(refusal(&reloaded).contains("it now needs GLSL 310 es"), "{reloaded:?}");
        assert_eq!(pixel(), [-9, 2, 3, 4]);
    });
}
