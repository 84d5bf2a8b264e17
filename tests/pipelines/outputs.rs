//! What a shader gives besides its values: depths, sample masks, clip distances and points' sizes;
//! and the options that change how its values are taken.

use clsl::{Feature, Stage, WgpuFeature};
use clsl_core::execute::{Canvas, Comparison, Executable, Inputs, Rasteriser};

use crate::opengl;
use crate::runs::{Given, On, Pipeline, Run, code, pixels, storage};
use crate::spirv_tools::disassemble;
use crate::vulkan::{Draw, Target, vk};

const SIZE: [u32; 2] = [4, 4];

/// A triangle over the whole target at `depth`, and the pixel that a fragment is at.
const COVER: &str = "
    (define-function cover ((depth :float))
      (let ((corner (mod (vertex-index) 3)))
        (vec4 (if (= corner 1) 3 -1) (if (= corner 2) 3 -1) depth 1)))
    (define-function column () (values (floor (x (fragment-coord)))))
    (define-function row () (values (floor (y (fragment-coord)))))";

fn pipeline(on: On, shaders: &str) -> Pipeline {
    Pipeline::new(on, &format!("{COVER}{shaders}"))
}

fn with_depths(draw: &mut Draw) {
    (draw.depth_test, draw.gives_depths) = (Some(vk::CompareOp::LESS), true);
}

/// What the executor's rasteriser makes of so many `vertices`, with the test of `with_depths`.
fn rasterise(pipeline: &Pipeline, vertices: usize, given: Given) -> (Canvas, Run) {
    let mut canvas = Canvas::new(SIZE[0], SIZE[1], [0.0; 4]).unwrap();
    let vertex = Executable::new(&pipeline.program.modules[0]).unwrap();
    let run = pipeline.execute(given, |fragment, resources| {
        let rasteriser =
            Rasteriser { depth_test: Some(Comparison::Less), ..Rasteriser::new(fragment) };
        rasteriser.draw(&mut canvas, &vertex, &vec![Inputs::new(); vertices], resources).unwrap();
    });
    (canvas, run)
}

/// Whether each pixel was drawn, by a shader that gives ones.
fn drawn(texels: impl IntoIterator<Item = [u32; 4]>) -> Vec<bool> {
    texels.into_iter().map(|texel| texel[0] != 0).collect()
}

fn each_pixel<T>(value: impl Fn(u32, u32) -> T) -> Vec<T> {
    pixels(SIZE).map(|[x, y]| value(x, y)).collect()
}

#[track_caller]
fn assert_needs(pipeline: &Pipeline, vulkan: &[Feature], wgpu: &[WgpuFeature]) {
    let code = code(&pipeline.program);
    assert_eq!((&code.features()[..], &code.wgsl().unwrap().unwrap().features[..]), (vulkan, wgpu));
}

#[test]
fn a_depth_that_is_set_is_tested_and_written_and_else_the_fragments_own_is() {
    let pipeline = pipeline(
        On::Both,
        "(define-function sink ((depth :float)) (set-fragment-depth depth))
         (define-shader vertex :vertex () (cover 0.5))
         (define-shader fragment :fragment ()
           (case (column) (1 (sink 0.75) (sink (/ (float (row)) 8))) (2 (set-fragment-depth 1)))
           (vec4 1))",
    );
    let depths = each_pixel(|x, y| [0.5, y as f32 / 8.0, 1.0, 0.5][x as usize]);
    let passing = each_pixel(|x, _| x != 2);
    for run in pipeline.draw(SIZE, &[], with_depths) {
        assert_eq!(
            (&drawn(run.target(0)), &run.target::<f32>(1)),
            (&passing, &depths),
            "{}",
            run.what
        );
    }
    let (canvas, _) = rasterise(&pipeline, 3, &[]);
    assert_eq!((drawn(canvas.texels(0).map(|it| it.0)), canvas.depths()), (passing, &depths[..]));
    assert_needs(&pipeline, &[Feature::SignedZeroInfNanPreserveFloat32], &[]);
}

#[test]
fn a_depth_that_may_move_one_way_is_kept_from_moving_the_other() {
    for (way, expected) in [(":greater", [0.5, 0.5, 0.5, 0.75]), (":less", [0.0, 0.25, 0.5, 0.5])] {
        let shaders = format!(
            "(define-shader vertex :vertex () (cover 0.5))
             (define-shader fragment (:fragment :depth {way}) ()
               (set-fragment-depth (/ (float (column)) 4))
               (vec4 1))"
        );
        let (pipeline, depths) =
            (pipeline(On::Both, &shaders), each_pixel(|x, _| expected[x as usize]));
        assert!(
            disassemble(code(&pipeline.program).spirv()[1])
                .to_lowercase()
                .contains(&format!("depth{}", &way[1..]))
        );
        for run in pipeline.draw(SIZE, &[], with_depths) {
            assert_eq!(run.target::<f32>(1), depths, "{}", run.what);
        }
        assert_eq!(rasterise(&pipeline, 3, &[]).0.depths(), depths);
    }
}

/// `tests/features` has other layers, viewports and draws than the first, on Vulkan.
#[test]
fn opengl_draws_a_lone_draw_into_the_first_layer_and_viewport() {
    let program = crate::runs::program_of(
        "(define-shader vertex :vertex ()
           (set-layer (int (draw-index)))
           (set-viewport-index (int (base-instance)))
           (vec4 (if (= (vertex-index) 1) 3 -1) (if (= (vertex-index) 2) 3 -1) 0 1))
         (define-shader fragment :fragment () (vec4 (float (ivec2 (layer) (viewport-index))) 1 1))",
    );
    let requirement = clsl_core::target::Requirement::OpenGl;
    let code = crate::portability::code_for(&program, &[requirement]);
    let glsl = code.glsl(requirement.target()).unwrap().unwrap();
    assert!(opengl::has_extensions(glsl), "{:?}", glsl.extensions);
    let draw = Draw::new(&[(Stage::Vertex, &[]), (Stage::Fragment, &[])], [1, 1]);
    let drawn = opengl::draw(glsl, &draw, opengl::Orientation::Offscreen, &mut []);
    assert_eq!(crate::runs::values::<f32>(&drawn[0]), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_program_with_no_colours_writes_depths() {
    let vertex = "(define-shader vertex (:vertex :invariant t) () (cover 0.25))";
    let cut_out = "(define-shader fragment :fragment () (when (oddp (row)) (discard)) (values))";
    for (shaders, odd_rows) in [(vertex.to_owned(), 0.25), (format!("{vertex}{cut_out}"), 1.0)] {
        let adjust = |draw: &mut Draw| {
            with_depths(draw);
            draw.targets.clear();
        };
        for run in pipeline(On::Both, &shaders).draw(SIZE, &[], adjust) {
            assert_eq!(
                run.target::<f32>(0),
                each_pixel(|_, y| [0.25, odd_rows][y as usize % 2]),
                "{}",
                run.what
            );
        }
    }
}

#[test]
fn an_invariant_position_is_declared_so_to_each_target() {
    for (option, is_invariant) in [("t", true), ("nil", false)] {
        let shader = format!("(define-shader vertex (:vertex :invariant {option}) () (cover 0))");
        let pipeline = pipeline(On::Both, &shader);
        let code = code(&pipeline.program);
        assert_eq!(
            disassemble(code.spirv()[0]).contains("OpDecorate %position Invariant"),
            is_invariant
        );
        assert_eq!(
            code.wgsl().unwrap().unwrap().text.contains("@invariant @builtin(position)"),
            is_invariant
        );
    }
}

#[test]
fn a_sample_mask_keeps_some_of_the_samples_that_are_covered() {
    let masking = |position: &str| {
        let shaders = format!(
            "(define-function keep ((mask :uint)) (set-sample-mask (logand mask (sample-mask))))
             (define-shader vertex :vertex () {position})
             (define-shader fragment :fragment ()
               (when (plusp (row)) (keep (uint (+ (column) (* 4 (row))))))
               (vec4 1 (/ (float (sample-mask)) 15) 0 0))"
        );
        pipeline(On::Both, &shaders)
    };
    // Clipping would add an edge across the target, whose pixels two fragments would share.
    let adjust = |draw: &mut Draw| {
        (draw.samples, draw.targets, draw.viewport) = (4, vec![Target::RGBA8], Some([8, 8]));
    };
    let mask = |x, y| if y == 0 { 15u32 } else { x + 4 * y };
    for run in masking("(min (cover 0) 1)").draw(SIZE, &[], adjust) {
        let quarters = run
            .target::<[u8; 4]>(0)
            .into_iter()
            .map(|it| [it[0], it[1]].map(|c| (u32::from(c) + 32) / 64));
        assert_eq!(
            Vec::from_iter(quarters),
            each_pixel(|x, y| [mask(x, y).count_ones(); 2]),
            "{}",
            run.what
        );
    }
    let (canvas, _) = rasterise(&masking("(cover 0)"), 3, &[]);
    assert_eq!(drawn(canvas.texels(0).map(|it| it.0)), each_pixel(|x, y| mask(x, y) % 2 == 1));
}

const CLIP: &str = "
    (define-function clip ((at :vec4))
      (set-clip-distances -1 (- 1/2 (y at)) 7)
      (set-clip-distances (x at))
      at)
    (define-shader fragment :fragment () (vec4 1))";

#[test]
fn what_has_a_negative_clip_distance_is_not_drawn() {
    let kept = each_pixel(|x, y| x >= 2 && y < 3);
    let alone =
        pipeline(On::Both, &format!("{CLIP} (define-shader vertex :vertex () (clip (cover 0)))"));
    assert_needs(&alone, &[Feature::ClipDistances], &[WgpuFeature::ClipDistances]);
    assert_eq!(drawn(rasterise(&alone, 3, &[]).0.texels(0).map(|it| it.0)), kept);
    let geometry = "
        (define-shader vertex :vertex () (cover 0))
        (define-shader geometry (:geometry :input :triangles :output :triangle-strip :max-vertices \
          3 :invariant t) ()
          (dotimes (i 3) (emit-vertex (clip (input-position i)))))";
    for pipeline in [alone, pipeline(On::Vulkan, &format!("{CLIP}{geometry}"))] {
        for run in pipeline.draw(SIZE, &[], |_| ()) {
            assert_eq!(drawn(run.target(0)), kept, "{}", run.what);
        }
    }
}

#[test]
fn a_point_is_as_wide_as_it_is_set_to_be_or_else_one_pixel() {
    let pipeline = pipeline(
        On::Vulkan,
        "(define-shader vertex :vertex ()
           (cond ((zerop (vertex-index)) (set-point-size 2) (vec4 -1/2 -1/2 0 1))
                 (t (vec4 3/4 3/4 0 1))))
         (define-shader fragment :fragment () (vec4 1))",
    );
    assert_eq!(code(&pipeline.program).features(), [Feature::LargePoints]);
    let refusal = code(&pipeline.program).wgsl().unwrap().unwrap_err();
    assert_eq!(refusal.form.as_deref(), Some("(SET-POINT-SIZE 2)"));
    for run in pipeline.draw(SIZE, &[], |draw| {
        (draw.topology, draw.vertices) = (vk::PrimitiveTopology::POINT_LIST, 2)
    }) {
        assert_eq!(
            drawn(run.target(0)),
            each_pixel(|x, y| x.max(y) < 2 || x + y == 6),
            "{}",
            run.what
        );
    }
}

#[test]
fn two_sources_blend_into_one_target() {
    let pipeline = pipeline(
        On::Both,
        "(define-shader fragment (:fragment :dual-source t) () (values (vec4 0.2 0 0 1) (vec4 0 \
         0.4 1 0)))",
    );
    assert_needs(&pipeline, &[Feature::DualSourceBlending], &[WgpuFeature::DualSourceBlending]);
    let white = Target { clear: [1.0; 4], ..Target::RGBA8 };
    for run in
        pipeline.draw(SIZE, &[], |draw| (draw.dual_source, draw.targets) = (true, vec![white]))
    {
        assert_eq!(run.target::<[u8; 4]>(0), [[51, 102, 255, 255]; 16], "{}", run.what);
    }
}

#[test]
fn with_early_tests_a_hidden_fragment_does_not_run_and_a_discarded_one_has_written_its_depth() {
    for (early, runs, last_row) in [("t", 16, 0.25), ("nil", 32, 1.0)] {
        let shaders = format!(
            "(define-shader vertex :vertex () (cover (if (< (vertex-index) 3) 0.25 0.5)))
             (define-shader fragment (:fragment :early-fragment-tests {early}) (&uniform (count \
               :uint :storage :read-write))
               (atomic-incf count)
               (when (= (row) 3) (discard))
               (vec4 1))"
        );
        let (pipeline, given) = (pipeline(On::Both, &shaders), [storage("count", &[0u32])]);
        let needed: &[_] = if early == "t" { &[WgpuFeature::ShaderEarlyDepthTest] } else { &[] };
        assert_needs(
            &pipeline,
            &[Feature::FragmentStores, Feature::SignedZeroInfNanPreserveFloat32],
            needed,
        );
        let depths = each_pixel(|_, y| if y == 3 { last_row } else { 0.25 });
        let adjust = |draw: &mut Draw| {
            with_depths(draw);
            draw.vertices = 6;
        };
        for run in pipeline.draw(SIZE, &given, adjust) {
            run.assert_holds("count", &[runs]);
            assert_eq!(run.target::<f32>(1), depths, "{}", run.what);
        }
        let (canvas, run) = rasterise(&pipeline, 6, &given);
        run.assert_holds("count", &[runs]);
        assert_eq!(canvas.depths(), depths);
    }
}

#[test]
fn a_variant_has_only_the_outputs_that_it_sets() {
    let compilation = crate::runs::compilation(
        "(define-switch +clipped+ nil)
         (define-function clip () (set-clip-distances 1))
         (define-shader s :vertex () (when +clipped+ (clip)) (vec4 0))
         (define-program p :vertex s :variants (+clipped+))",
    );
    let features = |name| code(compilation.program(name).unwrap()).features();
    assert_eq!((features("p"), features("p-clipped")), (vec![], vec![Feature::ClipDistances]));
}
