//! Each mistake of a game's is an error that says what is wrong.

use clsl::glow::{
    BindGroup, ComputePipeline, Draw, DynamicUniforms, Error, Gl, Image, RenderPipeline, Storage,
    Target, Texture, Uniforms, VertexArray, Vertices,
};
use clsl::shapes::{Cube, D1, D2, Depth};
use clsl::{Argument, Glsl, ImageFormat, Program, Reflection, formats};

use super::{on_each, on_opengl, open};

clsl::clsl! { r#"
    (define-shader place :vertex ((at :vec2) &uniform (shift :vec2)) (vec4 (+ at shift) 0 1))
    (define-shader wide :vertex ((at :vec4) &uniform (turn :mat4) (gain :float :storage :push))
      (* gain turn at))
    (define-shader white :fragment () (vec4 1))
    (define-shader idle (:compute :workgroup-size (1)) ())
    (define-program card :vertex place :fragment white :targets (:opengl :gles))
    (define-program other :vertex wide :fragment white :dynamic :material :targets (:opengl))
    (define-program plain :vertex place :fragment white)
    (define-program half :fragment white :targets (:opengl :gles))
    (define-program idle :compute idle :targets (:opengl :gles))
"# }

#[track_caller]
fn assert_says<T>(result: Result<T, Error>, words: &str) {
    let said = result.err().expect("it is an error").to_string();
    assert!(said.contains(words), "{said}");
}

/// `card` with these `texts` and `extensions` for OpenGL.
fn altered(
    texts: [&'static str; 2],
    extensions: &'static [&'static str],
) -> Program<clsl::Graphics> {
    let mut glsl: Glsl = card::PROGRAM.opengl().unwrap();
    (glsl.texts, glsl.extensions) = (texts.to_vec().leak(), extensions);
    Program::new(Box::leak(Box::new(Reflection {
        opengl: Some(glsl),
        ..*card::PROGRAM.reflection()
    })))
}

#[test]
fn a_refusal_of_the_drivers_comes_with_its_log() {
    on_opengl(|gl| {
        let make = |fragment, extensions| {
            RenderPipeline::new(gl, altered([card::VERTEX_GLSL, fragment], extensions))
        };
        make(card::FRAGMENT_GLSL, &[]).unwrap();
        let unknown = "#version 450 core\nvoid main() { nonesuch = 1; }";
        assert_says(make(unknown, &[]), "refuses the fragment shader of card");
        assert_says(make(unknown, &[]), "nonesuch");
        let unlinked = "#version 450 core\nvoid absent();\nvoid main() { absent(); }";
        assert_says(make(unlinked, &[]), "can't link the program card");
        assert_says(make(unlinked, &[]), "absent");
        assert_says(
            make(card::FRAGMENT_GLSL, &["GL_CLSL_none"]),
            "this needs GL_CLSL_none, for the program card",
        );
    });
}

#[test]
fn a_program_needs_glsl_for_the_context_and_a_vertex_shader() {
    on_opengl(|gl| {
        assert_says(RenderPipeline::new(gl, plain::PROGRAM.erase()), "add :opengl to its :targets")
    });
    open(true, false, &|gl| {
        assert_says(RenderPipeline::new(gl, other::PROGRAM), "add :gles to its :targets")
    });
    on_each(|gl| assert_says(RenderPipeline::new(gl, half::PROGRAM), "half has no vertex shader"));
}

#[test]
fn a_draw_is_held_to_its_program_and_its_buffers() {
    on_opengl(|gl| {
        let vertices = &Vertices::new(gl, &[card::Vertex { at: [0.0; 2] }; 3]).unwrap();
        let array =
            || VertexArray::new(gl, card::PROGRAM, card::VertexBuffers { vertices }).unwrap();
        let uniforms = &Uniforms::new(gl, &Default::default()).unwrap();
        let group = BindGroup::new(card::MaterialBindings { uniforms });
        let uniforms = &DynamicUniforms::new(gl, &[Default::default(); 2]).unwrap();
        let theirs = BindGroup::new(other::MaterialBindings { uniforms });
        let pipeline = RenderPipeline::new(gl, card::PROGRAM.erase()).unwrap();
        let draw = |groups: &[&dyn Argument<Gl>], array, end| {
            pipeline.draw(groups, &array, Draw::new(Target::Offscreen, 0..end))
        };

        assert_says(
            draw(&[], array(), 3),
            "card needs card::MaterialBindings, but was not given it",
        );
        assert_says(
            draw(&[&theirs], array(), 3),
            "takes card::MaterialBindings, but was given other::MaterialBindings",
        );
        assert_says(draw(&[&group], array(), 4), "the elements end at 4, and the buffer holds 3");
        assert_says(
            draw(&[&group], VertexArray::empty(gl).unwrap(), 3),
            "the VertexArray of no program, which has other inputs",
        );
        assert_says(array().with_indices(&[0, 3]), "end at 4, and the buffer holds 3");
        assert_says(
            VertexArray::new(gl, other::PROGRAM.erase(), &card::VertexBuffers { vertices }),
            "takes other::VertexBuffers, but was given card::VertexBuffers",
        );
        assert_says(
            draw(&[&group, &other::Push { gain: 1.0 }], array(), 3),
            "given other::Push, but takes nothing",
        );
        assert_says(theirs.at(&[]), "has 1 dynamic buffers, and was given 0 indices");
        assert_says(theirs.at(&[2]), "end at 3, and the buffer holds 2");
    });
}

#[test]
fn sizes_are_held_to_the_contexts_limits() {
    on_each(|gl| {
        assert_says(Storage::<[f32]>::with_length(gl, 0), "one element at least");
        assert_says(Storage::<[f32]>::with_length(gl, 1 << 30), "past the context's limit");
        assert_says(Storage::<[f32]>::with_length(gl, 2).unwrap().write(2, &[1.0]), "end at 3");
        let pipeline = ComputePipeline::new(gl, idle::PROGRAM).unwrap();
        assert_says(pipeline.dispatch((), [1, u32::MAX, 1]), "workgroups along one axis");
    });
}

#[test]
fn a_texture_is_held_to_its_type() {
    on_each(|gl| {
        let (format, flat) = (ImageFormat::Rgba8Unorm, |format, size, levels| {
            Texture::<D2, f32>::new(gl, format, size, levels)
        });
        assert_says(flat(ImageFormat::R8Uint, [1; 3], 1), "wrong format for a :sampler2d");
        assert_says(flat(format, [0, 1, 1], 1), "wrong size");
        assert_says(flat(format, [1 << 20, 1, 1], 1), "texels along one side");
        assert_says(flat(format, [4, 4, 1], 4), "wrong number of levels");
        assert_says(
            Texture::<D2, Depth>::new(gl, format, [1; 3], 1),
            "wrong format for a :sampler2d-shadow",
        );
        assert_says(Texture::<Cube, f32>::new(gl, format, [1; 3], 1), "wrong number of layers");
        assert_says(Texture::<D1, f32>::new(gl, format, [1; 3], 1), "take it with from_raw");
        let texture = flat(format, [4, 4, 1], 3).unwrap();
        assert_says(texture.write(1, &[0; 15]), "takes 16 bytes, and was given 15");
        assert_says(
            Image::<D2, formats::R32Float>::new(&texture, 0),
            "can't be a storage image of :r32-float",
        );
    });
}
