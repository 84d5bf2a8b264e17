//! Draws give what Vulkan's rules say, where OpenGL's own differ.

use clsl::glow::{
    BindGroup, Draw, RenderPipeline, Sampler, Texture, Topology, Uniforms, VertexArray, Vertices,
    Winding,
};
use clsl::{GlslVersion, ImageFormat, VertexFormat};
use glow::HasContext;

use super::{on_each, on_opengl, picture};

clsl::clsl! { r#"
    (define-shader place :vertex ((at :vec2) (id :int)) (values (vec4 at 0.25 1) id))
    (define-shader show :fragment ((id :int))
      (ivec4 id (if (front-facing-p) 1 -1) (int (y (fragment-coord)))
             (round (* 100 (z (fragment-coord))))))
    (define-program flat :vertex place :fragment show :targets (:opengl :gles-3.0))
    (define-program depth-only :vertex place :targets (:opengl :gles-3.0))

    (define-shader scatter :vertex ((scale :int) (tint :vec3 :step :instance :format :unorm8x4-bgra)
                                    &uniform (base :int :group :frame) (extra :int :storage :push))
      (values (vec4 (- (/ (float (instance-index)) 2) 0.75) 0 0 1)
              (ivec4 (round (* 255 tint)) (+ base extra (* scale (int (vertex-index)))))))
    (define-shader add :fragment ((seen :ivec4) &uniform (one :sampler2d) (other :isampler2d))
      (+ seen (ivec4 0 0 (round (x (sample one (vec2 0)))) (x (fetch other (ivec2 0))))))
    (define-program scattered :vertex scatter :fragment add :targets (:opengl :gles-3.0))

    (define-shader corner :vertex () (vec4 0 0 0 1))
    (define-shader split (:tessellation-control :patch-size 2 :vertices 1) ()
      (set-tessellation-levels (vec4 1) (vec2 1))
      (input-position 0))
    (define-shader spread (:tessellation-evaluation :patch-size 1 :domain :quads) ()
      (let ((at (- (* 2 (swizzle (tessellation-coord) :xy)) 1)))
        (set-clip-distances (x at))
        (vec4 at 0 1)))
    (define-shader seven :fragment () (ivec4 7))
    (define-program patches :vertex corner :tessellation-control split
      :tessellation-evaluation spread :fragment seven :targets (:opengl))
"# }

fn corners(places: &[[f32; 2]]) -> Vec<flat::Vertex> {
    (1..).zip(places).map(|(id, &at)| flat::Vertex { at, id }).collect()
}

/// In the default clip space y runs down. The strip's triangles meet along the diagonal from the
/// bottom left to the top right, and are counter-clockwise in the picture.
const SQUARE: [[f32; 2]; 4] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];

#[test]
fn the_first_vertex_provokes_and_the_picture_decides_the_winding() {
    assert_eq!(flat::PROGRAM.gles().unwrap().version, GlslVersion::Es300);
    on_each(|gl| {
        let vertices = &Vertices::new(gl, &corners(&SQUARE)).unwrap();
        let array =
            || VertexArray::new(gl, flat::PROGRAM, flat::VertexBuffers { vertices }).unwrap();
        let (strip, list) = (array(), array().with_indices(&[3, 3, 3, 2, 0, 1, 3, 2, 1]).unwrap());
        let pipeline = RenderPipeline::new(gl, flat::PROGRAM).unwrap();
        for (array, topology, range, front_face, [upper, lower], facing) in [
            (&strip, Topology::TriangleStrip, 0..4, Winding::CounterClockwise, [1, 2], 1),
            (&strip, Topology::TriangleStrip, 0..4, Winding::Clockwise, [1, 2], -1),
            (&list, Topology::Triangles, 3..9, Winding::CounterClockwise, [3, 4], 1),
        ] {
            let pixels = picture(gl, [2, 3], |target| {
                let draw = Draw { topology, front_face, ..Draw::new(target, range.clone()) };
                pipeline.draw((), array, draw).unwrap();
            });
            let ids = [upper, upper, upper, lower, lower, lower];
            assert_eq!(
                pixels,
                Vec::from_iter((0..).zip(ids).map(|(at, id)| [id, facing, at / 2, 25]))
            );
        }
    });
}

#[test]
fn a_line_takes_its_first_vertex_too() {
    on_each(|gl| {
        let vertices =
            &Vertices::new(gl, &corners(&[[-1.5, 0.0], [0.0, 0.0], [1.5, 0.0]])).unwrap();
        let array = VertexArray::new(gl, flat::PROGRAM, flat::VertexBuffers { vertices }).unwrap();
        let pipeline = RenderPipeline::new(gl, flat::PROGRAM).unwrap();
        for (topology, ids) in [(Topology::LineStrip, [1, 2]), (Topology::Lines, [1, 0])] {
            let draw = |target| {
                pipeline.draw((), &array, Draw { topology, ..Draw::new(target, 0..3) }).unwrap()
            };
            let pixels = picture(gl, [8, 1], draw);
            assert_eq!([pixels[1][0], pixels[6][0]], ids);
        }
    });
}

#[test]
fn a_vertex_shader_alone_draws_depths() {
    on_each(|gl| {
        let square = SQUARE.map(|at| depth_only::Vertex { at, id: 0 });
        let buffers = depth_only::VertexBuffers { vertices: &Vertices::new(gl, &square).unwrap() };
        let array = VertexArray::new(gl, depth_only::PROGRAM, buffers).unwrap();
        let pipeline = RenderPipeline::new(gl, depth_only::PROGRAM).unwrap();
        // SAFETY: the context is current.
        picture(gl, [2, 2], |target| unsafe {
            let query = gl.create_query().unwrap();
            gl.color_mask(false, false, false, false);
            gl.begin_query(glow::ANY_SAMPLES_PASSED, query);
            pipeline.draw((), &array, Draw::new(target, 0..3)).unwrap();
            gl.end_query(glow::ANY_SAMPLES_PASSED);
            gl.color_mask(true, true, true, true);
            assert_eq!(gl.get_query_parameter_u32(query, glow::QUERY_RESULT), 1);
        });
    });
}

#[test]
fn instances_count_from_the_first_and_each_resource_finds_its_name() {
    assert_eq!(scattered::PROGRAM.vertex_inputs()[1].formats, [VertexFormat::Unorm8x4Bgra]);
    on_each(|gl| {
        let tints = [0, 10, 20, 30].map(|it| scattered::Instance {
            tint: [1, 2, 3, 4].map(|byte| clsl::packed::Unorm8(it + byte)),
        });
        let buffers = scattered::VertexBuffers {
            vertices: &Vertices::new(gl, &[7, 8, 9].map(|scale| scattered::Vertex { scale }))
                .unwrap(),
            instances: &Vertices::new(gl, &tints).unwrap(),
        };
        let array = VertexArray::new(gl, scattered::PROGRAM, buffers).unwrap();
        let uniforms = &Uniforms::new(gl, &scattered::Frame { base: 100 }).unwrap();
        let frame = BindGroup::new(scattered::FrameBindings { uniforms });
        let one = Texture::with_texels(gl, ImageFormat::R8Unorm, [1; 3], &[255]).unwrap();
        let material = BindGroup::new(scattered::MaterialBindings {
            one: one.sampled(&Sampler::new(gl, Default::default()).unwrap()),
            other: &Texture::with_texels(gl, ImageFormat::R8Sint, [1; 3], &[40]).unwrap(),
        });
        let pipeline = RenderPipeline::new(gl, scattered::PROGRAM).unwrap();
        let push = scattered::Push { extra: 1000 };
        let pixels = picture(gl, [4, 1], |target| {
            for (vertices, instances) in [(2..3, 2..4), (1..2, 0..1)] {
                let draw =
                    Draw { instances, topology: Topology::Points, ..Draw::new(target, vertices) };
                pipeline.draw((&frame, &material, &push), &array, draw).unwrap();
            }
        });
        assert_eq!(pixels, [[3, 2, 2, 1148], [0; 4], [23, 22, 22, 1158], [33, 32, 32, 1158]]);
    });
}

#[test]
fn a_program_with_tessellation_draws_patches_and_is_clipped() {
    on_opengl(|gl| {
        let (pipeline, array) =
            (RenderPipeline::new(gl, patches::PROGRAM).unwrap(), VertexArray::empty(gl).unwrap());
        let drawn = |count| {
            picture(gl, [2, 1], |target| {
                pipeline.draw((), &array, Draw::new(target, 0..count)).unwrap()
            })
        };
        assert_eq!([drawn(1), drawn(2)], [[[0; 4], [0; 4]], [[0; 4], [7; 4]]]);
    });
}
