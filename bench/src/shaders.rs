//! The sources that are compiled: one compute shader of any size in three languages, and a family.

use std::path::Path;

pub struct Twins {
    pub clsl: String,
    pub wgsl: String,
    pub glsl: String,
}

/// A function of twelve lines: the pull of eight wells on a point, with a loop and a branch.
pub fn clsl_function(index: usize) -> String {
    format!(
        "(define-function pull-{index} ((at :vec3) (speed :vec3))
  (let ((force (vec3 0)))
    (dotimes (i 8)
      (let* ((well (aref *wells* i))
             (gap (- (well-centre well) at))
             (far (norm gap))
             (closing (max (dot speed (/ gap far)) 0)))
        (if (> far (well-reach well))
            (incf force (* (well-drift well) (* closing (smoothstep 0 {reach:?} far))))
            (decf force (* (cross speed gap) 0.125)))))
    (mix force (cos (* at {reach:?})) 0.5)))
",
        reach = reach(index)
    )
}

pub const CLSL_WELLS: &str = "(define-struct well (centre :vec3) (drift :vec3) (reach :float))
(define-uniform *wells* (:array well 8))
";

/// The program `name`, whose shader has `statements` that add to `sum`.
pub fn clsl_program(name: &str, statements: &str) -> String {
    format!(
        "(define-shader {name} (:compute :workgroup-size (64)) (&uniform (sums (:array :vec4) \
         :storage :read-write))
  (let* ((id (x (global-invocation-id))) (at (vec3 (* (float id) 0.001) 1 2)) (sum (vec3 0)))
{statements}    (setf (aref sums id) (vec4 sum 1))))
(define-program {name} :compute {name})
"
    )
}

pub fn clsl_call(index: usize) -> String {
    format!("    (incf sum (pull-{index} at (vec3 1 0 0)))\n")
}

fn reach(index: usize) -> f32 {
    2.0 + index as f32 / 32.0
}

impl Twins {
    /// A shader that calls so many `functions`.
    pub fn new(functions: usize) -> Self {
        let each = |text: &dyn Fn(usize) -> String| (0..functions).map(text).collect::<String>();
        let clsl =
            CLSL_WELLS.to_owned() + &each(&clsl_function) + &clsl_program("all", &each(&clsl_call));
        let wgsl_function = |index| {
            format!(
                "fn pull_{index}(at: vec3f, speed: vec3f) -> vec3f {{
  var force = vec3f(0);
  for (var i = 0; i < 8; i++) {{
    let well = wells[i];
    let gap = well.centre - at;
    let far = length(gap);
    let closing = max(dot(speed, gap / far), 0.0);
    if far > well.reach {{ force += well.drift * (closing * smoothstep(0.0, {reach:?}, far)); }}
    else {{ force -= cross(speed, gap) * 0.125; }}
  }}
  return mix(force, cos(at * {reach:?}), 0.5); }}
",
                reach = reach(index)
            )
        };
        let wgsl = format!(
            "struct Well {{ centre: vec3f, drift: vec3f, reach: f32 }}
@group(1) @binding(0) var<uniform> wells: array<Well, 8>;
@group(1) @binding(1) var<storage, read_write> sums: array<vec4f>;
{}@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) ids: vec3u) {{
  let id = ids.x; let at = vec3f(f32(id) * 0.001, 1, 2); var sum = vec3f(0);
{}  sums[id] = vec4f(sum, 1); }}
",
            each(&wgsl_function),
            each(&|index| format!("  sum += pull_{index}(at, vec3f(1, 0, 0));\n"))
        );
        let glsl_function = |index| {
            format!(
                "vec3 pull_{index}(vec3 at, vec3 speed) {{
  vec3 force = vec3(0);
  for (int i = 0; i < 8; i++) {{
    Well well = wells[i];
    vec3 gap = well.centre - at;
    float far = length(gap);
    float closing = max(dot(speed, gap / far), 0.0);
    if (far > well.reach) force += well.drift * (closing * smoothstep(0.0, {reach:?}, far));
    else force -= cross(speed, gap) * 0.125;
  }}
  return mix(force, cos(at * {reach:?}), 0.5); }}
",
                reach = reach(index)
            )
        };
        let glsl = format!(
            "#version 450
struct Well {{ vec3 centre; vec3 drift; float reach; }};
layout(set = 1, binding = 0, std140) uniform Material {{ Well wells[8]; }};
layout(set = 1, binding = 1, std430) buffer Sums {{ vec4 sums[]; }};
layout(local_size_x = 64) in;
{}void main() {{
  uint id = gl_GlobalInvocationID.x; vec3 at = vec3(float(id) * 0.001, 1, 2); vec3 sum = vec3(0);
{}  sums[id] = vec4(sum, 1); }}
",
            each(&glsl_function),
            each(&|index| format!("  sum += pull_{index}(at, vec3(1, 0, 0));\n"))
        );
        Self { clsl, wgsl, glsl }
    }

    /// The files `twin.clsl`, `twin.wgsl` and `twin.comp` of `folder`.
    pub fn read(folder: &Path) -> Self {
        let [clsl, wgsl, glsl] = ["twin.clsl", "twin.wgsl", "twin.comp"].map(|name| {
            std::fs::read_to_string(folder.join(name))
                .unwrap_or_else(|error| panic!("{name}: {error}"))
        });
        Self { clsl, wgsl, glsl }
    }
}

/// The shaders of `examples/gltf`, with other variants than the example has.
pub mod gltf {
    const SURFACE: &str = include_str!("../../examples/gltf/shaders/surface.clsl");
    const LIGHT: &str = include_str!("../../examples/gltf/shaders/light.clsl");
    pub const BLOOM: &str = include_str!("../../examples/gltf/shaders/bloom.clsl");

    pub const VARIANTS_64: &str =
        "+skinned+ +painted+ (+alpha+ :opaque :mask) +color-map+ +normal-map+ +finish-maps+";
    pub const LARGEST_VARIANT: &str = "(+skinned+ t) (+painted+ t) (+alpha+ :mask) (+color-map+ t) \
                                       (+normal-map+ t) (+finish-maps+ t)";

    /// The family `surface` with this one row of `variants`, and the library that it uses.
    pub fn family(variants: &str) -> String {
        let (shaders, _) = SURFACE.split_once("(define-family").expect("the example has a family");
        shaders.replace("(include \"light.clsl\")", LIGHT)
            + &format!(
                "(define-family surface :vertex place :fragment shade :variants (({variants})))"
            )
    }
}
