//! The five graphics stages, with their options, built-ins and features, on the device.

use clsl_core::ir::{BuiltIn, Space, Stage};
use clsl_core::runtime::Feature;
use clsl_core::spirv;

use crate::fixtures::{bytes, module, numbers, stage, words};
use crate::spirv_tools;
use crate::vulkan::{self, Draw, Target, VertexBuffer, vk};

const PARCEL: &str = "(:struct parcel (shade :vec2) (turn :mat2) (fine :double))";

/// A triangle that covers the target, and passes a struct with a matrix and a double on.
fn vertex() -> String {
    let globals = format!(
        "{PARCEL} (:global corner :input :vec2 :location 0)
         (:global place :output :vec4 :built-in :position)
         (:global out :output parcel :location 0)"
    );
    let body =
        "(xy (:load corner)) (xyzw (:construct :vec4 xy (:vec2 0.0 1.0))) (:store place xyzw)
                (:store out (parcel (0.25 0.5) ((1.0 2.0) (3.0 4.0)) 0.125d0))";
    stage(":vertex", &globals, body)
}

fn fragment() -> String {
    let globals = format!(
        "{PARCEL} (:global in :input parcel :location 0 :interpolation :flat)
         (:global colour :output :vec4 :location 0)"
    );
    let body = "(all (:load in)) (shade (:extract all 0)) (part (:extract all 1 1 0))
                (fine (:extract all 2)) (coarse (:convert :float fine))
                (rgba (:construct :vec4 shade part coarse)) (:store colour rgba)";
    stage(":fragment", &globals, body)
}

fn arrayed_inputs() -> String {
    format!(
        "{PARCEL} (:global places :input (:array :vec4 3) :built-in :position)
         (:global ins :input (:array parcel 3) :location 0)"
    )
}

fn control(level: f32) -> String {
    format!(
        "(:module :tessellation-control {}
           (:global id :input :int :built-in :invocation-id)
           (:global place :output (:array :vec4 3) :built-in :position)
           (:global out :output (:array parcel 3) :location 0)
           (:global outer :output (:array :float 4) :built-in :tessellation-level-outer)
           (:global inner :output (:array :float 2) :built-in :tessellation-level-inner)
           (:global scale :output :float :location 4 :patch t)
           (:function main () :void
             (i (:load id))
             (a (:access places i)) (b (:load a)) (c (:access place i)) (:store c b)
             (d (:access ins i)) (e (:load d)) (f (:access out i)) (:store f e)
             (:store outer ((:array :float 4) {level:?} {level:?} {level:?} {level:?}))
             (:store inner ((:array :float 2) {level:?} {level:?}))
             (:store scale (:float 2.0))
             (:return))
           (:entry-point main :output-vertices 3))",
        arrayed_inputs()
    )
}

/// It doubles the parcel's shade, by the patch's scale.
fn evaluation(winding: &str) -> String {
    format!(
        "(:module :tessellation-evaluation {}
           (:global weights :input :vec3 :built-in :tessellation-coord)
           (:global scale :input :float :location 4 :patch t)
           (:global place :output :vec4 :built-in :position)
           (:global out :output parcel :location 0)
           (:function main () :void
             (all (:load places)) (a (:extract all 0)) (b (:extract all 1)) (c (:extract all 2))
             (corners (:construct :mat3x4 a b c)) (w (:load weights))
             (at (:matrix-times-vector corners w)) (:store place at)
             (first (:access ins (:int 0))) (old (:load first)) (shade (:extract old 0))
             (by (:load scale)) (more (:vector-times-scalar shade by))
             (new (:insert old more 0)) (:store out new)
             (:return))
           (:entry-point main :domain :triangles :spacing :fractional-odd :winding {winding}))",
        arrayed_inputs()
    )
}

fn geometry() -> String {
    let emit = |i| {
        format!(
            "(a{i} (:access places (:int {i}))) (b{i} (:load a{i})) (:store place b{i})
             (c{i} (:access ins (:int {i}))) (d{i} (:load c{i})) (:store out d{i}) (:emit-vertex)"
        )
    };
    format!(
        "(:module :geometry {}
           (:global place :output :vec4 :built-in :position)
           (:global out :output parcel :location 0)
           (:function main () :void {} (:end-primitive) (:return))
           (:entry-point main :input :triangles :output :triangle-strip :max-vertices 3))",
        arrayed_inputs(),
        [0, 1, 2].map(emit).concat()
    )
}

fn interpolating() -> String {
    stage(
        ":fragment",
        "(:global in :input :vec2 :location 0) (:global a :output :vec4 :location 0)
         (:global b :output :vec4 :location 1)",
        "(centroid (:interpolate-at-centroid in)) (moved (:interpolate-at-offset in (:vec2 0.25 \
         -0.25)))
         (both (:construct :vec4 centroid moved)) (:store a both)
         (sampled (:interpolate-at-sample in (:int 0))) (padded (:construct :vec4 sampled sampled))
         (:store b padded)",
    )
}

/// The shaders that these tests draw with.
pub fn texts() -> [String; 6] {
    [vertex(), control(3.0), evaluation(":clockwise"), geometry(), fragment(), interpolating()]
}

fn spirv_of(text: String) -> Vec<u32> {
    words(&module(&text))
}

fn covering_triangle() -> VertexBuffer {
    VertexBuffer {
        bytes: bytes(&[-1.0f32, -1.0, 3.0, -1.0, -1.0, 3.0]),
        stride: 8,
        step: vk::VertexInputRate::VERTEX,
        attributes: vec![(0, vk::Format::R32G32_SFLOAT, 0)],
    }
}

/// The one colour that the stages between give every pixel.
fn colour_through(between: &[(Stage, &[u32])], cull: vk::CullModeFlags) -> [f32; 4] {
    let [vertex, fragment] = [vertex(), fragment()].map(spirv_of);
    let stages =
        [&[(Stage::Vertex, &vertex[..])], between, &[(Stage::Fragment, &fragment)]].concat();
    let patch_size = stages.iter().find(|it| it.0 == Stage::TessellationControl).map(|_| 3);
    let vertex_buffers = vec![covering_triangle()];
    let draw = Draw { vertex_buffers, patch_size, cull, ..Draw::new(&stages, [4, 4]) };
    let pixels: Vec<[f32; 4]> = numbers(&vulkan::draw(&draw, &mut [])[0]);
    assert!(pixels.iter().all(|pixel| *pixel == pixels[0]), "{pixels:?}");
    pixels[0]
}

#[test]
fn a_struct_with_a_matrix_and_a_double_passes_through_every_stage() {
    let [control, evaluation, geometry] =
        [control(3.0), evaluation(":clockwise"), geometry()].map(spirv_of);
    let all = [
        (Stage::TessellationControl, &control[..]),
        (Stage::TessellationEvaluation, &evaluation),
        (Stage::Geometry, &geometry),
    ];
    let none = vk::CullModeFlags::NONE;
    assert_eq!(colour_through(&[], none), [0.25, 0.5, 3.0, 0.125]);
    assert_eq!(colour_through(&all[2..], none), [0.25, 0.5, 3.0, 0.125]);
    assert_eq!(colour_through(&all[..2], none), [0.5, 1.0, 3.0, 0.125]);
    assert_eq!(colour_through(&all, none), [0.5, 1.0, 3.0, 0.125]);
}

#[test]
fn levels_of_zero_drop_a_patch_and_the_winding_decides_what_is_culled() {
    let drawn = |level, winding, cull| {
        let [control, evaluation] = [control(level), evaluation(winding)].map(spirv_of);
        let between = [
            (Stage::TessellationControl, &control[..]),
            (Stage::TessellationEvaluation, &evaluation),
        ];
        colour_through(&between, cull) != [0.0; 4]
    };
    assert!(!drawn(0.0, ":clockwise", vk::CullModeFlags::NONE));
    let culled =
        [":clockwise", ":counter-clockwise"].map(|it| drawn(2.0, it, vk::CullModeFlags::BACK));
    assert_ne!(culled[0], culled[1]);
}

#[test]
fn an_input_is_interpolated_where_the_shader_asks() {
    let vertex = words(&module(&stage(
        ":vertex",
        "(:global corner :input :vec2 :location 0) (:global place :output :vec4 :built-in :position)
         (:global out :output :vec2 :location 0)",
        "(xy (:load corner)) (xyzw (:construct :vec4 xy (:vec2 0.0 1.0))) (:store place xyzw)
         (:store out xy)",
    )));
    let fragment = spirv_of(interpolating());
    let stages = [(Stage::Vertex, &vertex[..]), (Stage::Fragment, &fragment)];
    let (vertex_buffers, targets) = (vec![covering_triangle()], vec![Target::FLOATS; 2]);
    let draw = Draw { vertex_buffers, targets, samples: 4, ..Draw::new(&stages, [2, 2]) };
    let targets = vulkan::draw(&draw, &mut []);
    let found = [&numbers::<f32>(&targets[0])[..4], &numbers(&targets[1])[..2]].concat();
    // Vulkan promises only that the centroid lies in the pixel.
    assert!(found[..2].iter().all(|at| (-1.0..=0.0).contains(at)), "{found:?}");
    // A pixel is one unit wide, and the first of four samples lies at (3/8, 1/8) of it.
    for (at, expected) in found[2..].iter().zip([-0.25, -0.75, -0.625, -0.875]) {
        assert!((at - expected).abs() < 1e-5, "{at} for {expected} in {found:?}");
    }
}

fn options(stage: Stage) -> &'static str {
    match stage {
        Stage::Compute | Stage::Task => ":workgroup-size (1 1 1)",
        Stage::Mesh => {
            ":workgroup-size (1 1 1) :output :triangles :max-vertices 3 :max-primitives 3"
        }
        Stage::TessellationControl => ":output-vertices 3",
        Stage::Geometry => ":input :triangles :output :points :max-vertices 1",
        _ => "",
    }
}

pub fn in_stage(stage: Stage, declarations: &str, body: &str, more_options: &str) -> String {
    let (ty, result) =
        if stage == Stage::Task { (":uvec3", "(:uvec3 1 1 1)") } else { (":void", "") };
    format!(
        "(:module {stage} {declarations} (:function main () {ty} {body} (:return {result}))
           (:entry-point main {} {more_options}))",
        options(stage)
    )
}

#[test]
fn every_built_in_validates_in_every_stage_that_has_it() {
    let mut seen = Vec::new();
    for &stage in Stage::ALL {
        let (mut globals, mut body) = (String::new(), String::new());
        for space in [Space::Input, Space::Output] {
            for &built_in in BuiltIn::ALL.iter().filter(|it| it.stages(space).contains(&stage)) {
                // An old validator does not know that a mesh has a rate for each primitive.
                if (stage, built_in) == (Stage::Mesh, BuiltIn::ShadingRate) && spirv_tools::is_old()
                {
                    continue;
                }
                let arrayed = matches!(built_in, BuiltIn::Position | BuiltIn::PointSize)
                    && (space == Space::Input || stage == Stage::TessellationControl);
                let (element, length) = built_in.ty();
                let mut ty = clsl_core::ir::Types::default().designator(element);
                if let Some(length) = length.or(arrayed.then_some(3)) {
                    ty = format!("(:array {ty} {length})");
                }
                let name = format!("{}-{}", space.name(), built_in.name());
                if (stage, space) == (Stage::Mesh, Space::Output) {
                    body += &format!(
                        "(local-{name} (:var {ty})) (any-{name} (:load local-{name}))
                         (in-{name} (:access {name} (:int 0))) (:store in-{name} any-{name})"
                    );
                    ty = format!("(:array {ty} 3)");
                } else {
                    body += &format!("(read-{name} (:load {name}))");
                }
                globals += &format!("(:global {name} {space} {ty} :built-in {built_in})");
                seen.push(built_in);
            }
        }
        let text = spirv_tools::disassemble(&words(&module(&in_stage(stage, &globals, &body, ""))));
        if stage == Stage::Fragment {
            assert!(text.contains("OpDecorate %input_sample_index Flat"), "{text}");
            assert!(text.contains("OpDecorate %input_helper_invocation Volatile"), "{text}");
        }
    }
    assert!(BuiltIn::ALL.iter().all(|built_in| seen.contains(built_in)));
}

#[test]
fn each_option_of_a_stage_is_an_execution_mode() {
    let evaluation = Stage::TessellationEvaluation;
    let geometry = |input: &str, output: &str| {
        format!(
            "(:module :geometry (:function main () :void (:return))
               (:entry-point main :input {input} :output {output} :max-vertices 5 :invocations 2))"
        )
    };
    let cases = [
        (in_stage(evaluation, "", "", ""), "Triangles SpacingEqual VertexOrderCcw"),
        (
            in_stage(evaluation, "", "", ":domain :quads :spacing :fractional-even :point-mode t"),
            "Quads SpacingFractionalEven VertexOrderCcw PointMode",
        ),
        (
            in_stage(evaluation, "", "", ":domain :isolines :winding :clockwise"),
            "Isolines SpacingEqual VertexOrderCw",
        ),
        (geometry(":points", ":points"), "OutputVertices 5 Invocations 2 InputPoints OutputPoints"),
        (
            geometry(":lines", ":line-strip"),
            "OutputVertices 5 Invocations 2 InputLines OutputLineStrip",
        ),
        (
            geometry(":lines-adjacency", ":points"),
            "OutputVertices 5 Invocations 2 InputLinesAdjacency OutputPoints",
        ),
        (
            geometry(":triangles-adjacency", ":points"),
            "OutputVertices 5 Invocations 2 InputTrianglesAdjacency OutputPoints",
        ),
        (
            in_stage(Stage::Fragment, "", "", ":rounding-mode-rte (:float :double)"),
            "OriginUpperLeft RoundingModeRTE 32 RoundingModeRTE 64",
        ),
        (
            in_stage(Stage::Compute, "", "", ":signed-zero-inf-nan-preserve (:float)"),
            "LocalSize 1 1 1 SignedZeroInfNanPreserve 32",
        ),
    ];
    for (text, expected) in cases {
        let assembly = spirv_tools::disassemble(&words(&module(&text)));
        let modes = assembly.lines().filter_map(|line| line.split_once("OpExecutionMode %main "));
        assert_eq!(modes.map(|(_, mode)| mode).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_module_lists_the_optional_features_that_it_needs() {
    use Feature::*;
    use Stage::*;
    let buffer = |access| {
        format!("(:struct s (n :uint)) (:global g :storage s :group 0 :binding 0 :access {access})")
    };
    let handle = |ty| format!("(:global g :handle {ty} :group 0 :binding 0)");
    let cases: [(Stage, String, &str, &[Feature]); 15] = [
        (Vertex, buffer(":read"), "", &[]),
        (Vertex, buffer(":read-write"), "", &[VertexStores]),
        (Fragment, buffer(":read-write"), "", &[FragmentStores]),
        (Compute, buffer(":read-write"), "", &[]),
        (Geometry, buffer(":read-write"), "", &[GeometryShaders, VertexStores]),
        (
            TessellationControl,
            "(:global g :input :int :built-in :primitive-id)".into(),
            "",
            &[TessellationShaders],
        ),
        (
            Fragment,
            "(:global g :input :int :built-in :primitive-id)".into(),
            "",
            &[GeometryShaders],
        ),
        (
            Fragment,
            "(:global g :input :vec2 :location 0 :sampling :sample)".into(),
            "",
            &[SampleRateShading],
        ),
        (
            Geometry,
            "(:global g :output :float :built-in :point-size)".into(),
            "",
            &[GeometryShaders, TessellationAndGeometryPointSize],
        ),
        (Compute, "(:global g :private :double)".into(), "", &[Float64]),
        (Compute, handle(":sampler-cube-array"), "", &[CubeArrays]),
        (Compute, handle("(:image2d :rgba8-unorm)"), "", &[]),
        (Compute, handle("(:image2d :rg16-float)"), "", &[ExtendedImageFormats]),
        (Compute, handle("(:image2d-ms :r32-float)"), "", &[MultisampledImages]),
        (
            Compute,
            buffer(":read"),
            ":rounding-mode-rte (:float) :signed-zero-inf-nan-preserve (:double)",
            &[RoundingModeRteFloat32, SignedZeroInfNanPreserveFloat64],
        ),
    ];
    for (stage, global, options, expected) in cases {
        let text = in_stage(stage, &global, "(%1 (:load g))", options);
        let binary = spirv::translate(&module(&text)).unwrap();
        spirv_tools::assert_valid(&binary.words);
        assert_eq!(binary.features, expected, "{text}");
    }
}
