//! Modules of functions, run on wgpu from entry points that are written in WGSL.

use clsl::{Group, Stage};
use clsl_core::ir::{Op, Signature};
use clsl_core::wgsl::Wgsl;

use crate::programs::{compile, values, wgsl};
use crate::vulkan::{Binding, Draw, Resource};
use crate::webgpu;

/// The module of `source`, with the host's WGSL after it.
#[track_caller]
fn joined(source: &str, host: &str) -> Wgsl {
    let module = wgsl(&compile(source)).clone();
    assert!(!["@vertex", "@fragment", "@compute"].iter().any(|it| module.text.contains(it)));
    Wgsl { text: module.text + host, ..module }
}

fn storage(group: u32, number: u32, floats: &[f32]) -> Binding {
    Binding::new(group, number, Resource::Storage(clsl::bytemuck::cast_slice(floats).into()))
}

/// A module's way to give the test its results, which is at binding 1 of group 2.
const RESULTS: &str = "
    (define-uniform *results* (:array :float) :storage :read-write)
    (define-function give ((at :uint) (number :float)) (setf (aref *results* at) number) (values))";

/// What one workgroup of `module` leaves in [`RESULTS`].
fn results(module: &Wgsl, length: usize) -> Vec<f32> {
    let mut bindings = [storage(2, 1, &vec![-1.0; length])];
    webgpu::dispatch(module, [1; 3], &mut bindings);
    values(bindings[0].bytes())
}

#[test]
fn the_host_passes_structs_and_gets_several_values_under_the_documented_names() {
    let source = format!(
        "{RESULTS}
         (define-struct point-light (at :vec3) (reach :float))
         (define-function fall-off ((light point-light) (point :vec3))
           (- 1 (/ (distance point (point-light-at light)) (point-light-reach light))))
         (define-function split ((n :int) (by :int)) (floor n by))
         (define-function lamp-at ((x :float)) (make-point-light :at (vec3 x 0 0) :reach 8))
         (define-module my-lights :functions (fall-off split lamp-at give) :group 2)"
    );
    // The host has its own things under the names that the module's have without the prefix.
    let host = "
        struct PointLight { other: u32 }
        fn give() {}
        @compute @workgroup_size(1) fn compute() {
            my_lights_give(0u, my_lights_fall_off(MyLightsPointLight(vec3f(3, 4, 0), 10), vec3f()));
            let lamp: MyLightsPointLight = my_lights_lamp_at(2.0);
            my_lights_give(1u, my_lights_fall_off(lamp, vec3f()));
            my_lights_give(2u, f32(my_lights_split(-7, 2).value_0));
            my_lights_give(3u, f32(my_lights_split(-7, 2).value_1));
        }";
    assert_eq!(results(&joined(&source, host), 4), [0.5, 0.75, -4.0, 1.0]);
}

#[test]
fn a_variable_starts_afresh_in_each_call_from_the_host_and_not_in_one_from_the_module() {
    let source = format!(
        "{RESULTS}
         (define-variable *count* 10.0)
         (define-function bump () (incf *count*))
         (define-function bump-twice () (bump) (bump))
         (define-module m :functions (bump bump-twice give) :group 2)"
    );
    let host = "@compute @workgroup_size(1) fn compute() {
        m_give(0u, m_bump()); m_give(1u, m_bump_twice()); m_give(2u, m_bump());
    }";
    assert_eq!(results(&joined(&source, host), 3), [11.0, 12.0, 11.0]);
}

#[test]
fn two_modules_share_a_text_and_a_group() {
    let module = |name: &str, first: u32| {
        compile(&format!(
            "{RESULTS}
             (define-struct pair (a :int) (b :int))
             (define-function twice-mod ((it pair)) (* 2 (mod (pair-a it) (pair-b it))))
             (define-function run ((n :int)) (give 0 (float (twice-mod (make-pair :a n :b 5)))))
             (define-module {name} :compute run :group 1 :first-binding {first})"
        ))
    };
    let [one, other] = [("one", 0), ("other", 20)].map(|it| wgsl(&module(it.0, it.1)).clone());
    let host = "@compute @workgroup_size(1) fn compute() { one_run(-1); other_run(7); }";
    let both = Wgsl {
        text: format!("{}{}{host}", one.text, other.text),
        bindings: [one.bindings, other.bindings].concat(),
        ..one
    };
    let mut bindings = [storage(1, 1, &[0.0]), storage(1, 21, &[0.0])];
    webgpu::dispatch(&both, [1; 3], &mut bindings);
    assert_eq!(bindings.map(|it| values::<f32>(it.bytes())), [[8.0], [4.0]]);
}

const CALLS_IN_COMPUTE: &str = "
    (define-struct span (low :float) (high :float))
    (define-external-function next-number () :result :float)
    (define-external-function skip ())
    (define-external-function widen ((it span)) :result span :wgsl-name \"Widened\")
    (define-external-function rounds () :result :int :uniform-result t)
    (define-external-function wait () :uniform-control-flow t)
    (define-shared *slots* (:array :float 2))
    (define-function run ((lane :uint))
      (next-number)
      (skip)
      (let ((wide (widen (make-span :low (next-number) :high (* 100 (next-number))))))
        (setf (aref *slots* lane) (+ (span-low wide) (span-high wide) (float lane))))
      (dotimes (i (rounds)) (wait))
      (give lane (aref *slots* (- 1 lane))))
    (define-module m :compute run :group 2)";

#[test]
fn external_functions_are_called_once_each_and_in_order() {
    let host = "
        var<private> count: f32;
        fn next_number() -> f32 { count += 1.0; return count; }
        fn skip() { count += 1.0; }
        fn Widened(it: MSpan) -> MSpan { return MSpan(it.low * 10.0, it.high * 10.0); }
        fn rounds() -> i32 { return 1; }
        fn wait() { workgroupBarrier(); }
        @compute @workgroup_size(2)
        fn compute(@builtin(local_invocation_index) lane: u32) { m_run(lane); }";
    let module = joined(&format!("{RESULTS}{CALLS_IN_COMPUTE}"), host);
    assert_eq!(results(&module, 2), [4031.0, 4030.0]);
    let externals = module.linkage.unwrap().externals;
    assert_eq!(externals, ["Widened", "next_number", "rounds", "skip", "wait"]);
}

#[test]
fn a_gradient_calls_an_external_function_once_and_takes_it_for_a_constant() {
    let source = format!(
        "{RESULTS}
         (define-external-function next-number () :result :float)
         (define-function run ()
           (let ((slope (gradient (lambda (p) (* (next-number) (x p) (y p))) (vec2 3 5))))
             (give 0 (x slope))
             (give 1 (y slope))
             (give 2 (next-number))))
         (define-module m :compute run :group 2)"
    );
    let host = "
        var<private> count = 1.0;
        fn next_number() -> f32 { count += 1.0; return count; }
        @compute @workgroup_size(1) fn compute() { m_run(); }";
    assert_eq!(results(&joined(&source, host), 3), [10.0, 6.0, 3.0]);
}

const CALLS_IN_A_DRAW: &str = "
    (define-external-function slope ((of :float)) :result :float :uniform-control-flow t)
    (define-function corner ((index :uint))
      (vec4 (aref (vector (vec2 -1 -1) (vec2 3 -1) (vec2 -1 3)) index) 0 1))
    (define-function shade ((x :float))
      (when (< x 1) (discard))
      (vec4 (slope (* x x)) x 0 1))
    (define-module m :vertex corner :fragment shade)";

#[test]
fn a_discarded_fragment_still_serves_the_hosts_derivative() {
    let host = "
        fn slope(x: f32) -> f32 { return dpdxFine(x); }
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return m_corner(index);
        }
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return m_shade(at.x);
        }";
    let module = joined(CALLS_IN_A_DRAW, host);
    let pixels = values::<[f32; 4]>(&webgpu::draw(&module, &Draw::new(&[], [4, 2]), &mut [])[0]);
    let row = [[0.0; 2], [2.0, 1.5], [6.0, 2.5], [6.0, 3.5]];
    assert_eq!(Vec::from_iter(pixels.iter().map(|it| [it[0], it[1]])), [row, row].concat());
    assert!(module.linkage.unwrap().discards);
}

#[test]
fn these_tests_run_every_external_operation() {
    let programs = [compile(&format!("{RESULTS}{CALLS_IN_COMPUTE}")), compile(CALLS_IN_A_DRAW)];
    let modules = Vec::from_iter(programs.iter().flat_map(|it| &it.modules));
    for &op in Op::ALL.iter().filter(|op| op.signature() == Signature::External) {
        assert!(modules.iter().any(|module| module.reaches(|it| it.op == op)), "{op}");
    }
}

#[test]
fn what_wgsl_needs_beyond_the_uniforms_stays_in_the_group_and_above_the_first_binding() {
    let source = "
        (define-constant +large+ (coerce (loop for i below 4000 collect (float i)) 'vector))
        (define-uniform *map* :sampler2d)
        (define-function look ((n :int)) (* (aref +large+ n) (sample *map* (vec2 0) :level 0)))
        (define-function fine ((x :float)) (float (* (dfloat x) (dfloat x))))
        (define-module m :functions (look fine) :group 0 :first-binding 50)";
    let module = joined(source, "@compute @workgroup_size(1) fn main() { _ = m_look(0); }");
    webgpu::check(&module.text);
    let places = Vec::from_iter(module.bindings.iter().map(|it| (it.group.index(), it.number)));
    assert_eq!(places, [(0, 51), (0, 52), (0, 53), (0, 54)]);
    assert_eq!(module.text.matches("@group(0)").count(), 4, "{}", module.text);
}

/// Keeps what the macro says of each program, as text.
macro_rules! describe {
    ($kind:ident $metadata:tt $name:ident $module:ident $documentation:tt $($rest:tt)*) => {
        struct $name;
        impl $name {
            const TEXT: &str = stringify!($kind $metadata $module $($rest)*);
        }
    };
}

clsl::clsl! {
    #![for_each_program(describe)]
    (define-uniform *gain* :float :value 3 :metadata (:slider t))
    (define-uniform *out* (:array :float) :storage :read-write)
    (define-function amplify ((n :float)) (setf (aref *out* 0) (* *gain* n)))
    (define-module amp :compute amplify :group 3 :first-binding 10 :metadata (:role :effect))

    (define-shader tint :fragment (&uniform (map :sampler2d) (by :float :storage :push))
      (* by (sample map (vec2 0))))
    (define-program tinted :fragment tint)
}

#[test]
fn the_macro_gives_a_module_its_text_its_block_and_its_linkage() {
    let linkage = amp::PROGRAM.linkage().unwrap();
    let exports = Vec::from_iter(linkage.exports.iter().map(|it| (it.wgsl_name, it.stage)));
    assert_eq!((exports, linkage.discards), (vec![("amp_amplify", Some(Stage::Compute))], false));
    assert_eq!(<amp::Block as clsl::UniformBlock>::GROUP, Group::ALL[3]);
    assert_eq!(tinted::PROGRAM.linkage(), None);

    let host = "@compute @workgroup_size(1) fn compute() { amp_amplify(7.0); }";
    let module = Wgsl {
        text: format!("{}{host}", amp::WGSL),
        bindings: amp::PROGRAM.wgsl().unwrap().bindings.to_vec(),
        ..joined("(define-function f () 1) (define-module m :functions f)", "")
    };
    let block = Resource::Uniform(amp::Block::default().pack_uniforms().into());
    let mut bindings = [Binding::new(3, 10, block), storage(3, 11, &[0.0])];
    webgpu::dispatch(&module, [1; 3], &mut bindings);
    assert_eq!(values::<f32>(bindings[1].bytes()), [21.0]);
}

#[test]
fn each_program_is_described_to_the_named_macro() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let undocumented = |text: &str| {
        let text = squeezed(text);
        let mut parts = text.split("#[doc");
        let first = parts.next().unwrap().to_string();
        parts.fold(first, |all, part| all + part.split_once("\"]").unwrap().1)
    };
    let amp = r#"module [role = ":effect"] amp blocks { Block { gain [slider = "t"]: f32, } }
                 resources { out "*out*": (buffer [f32]), } others {}"#;
    let tinted = r#"graphics [] tinted blocks {} resources { map "map": (texture), }
                    others { push_constants }"#;
    assert_eq!([Amp::TEXT, Tinted::TEXT].map(undocumented), [amp, tinted].map(squeezed));
}
