//! Programs of hundreds of clauses, exits and variables, and of branches that nest as deep. Some
//! drivers follow only so many levels, and then go wrong in silence.

use clsl_core::types::Ty;
use glow::HasContext;

use crate::cases::{Case, exactly};
use crate::{Random, generation};

/// Each shape is a text with `*` where `count` copies of its piece go. In a piece `#` is the copy's
/// number, and `$` a small form with an effect.
const SHAPES: &[(&str, &str)] = &[
    ("(case a * (t -1))", "(# $)"),
    ("(ecase (mod a 70) *)", "((# -1#) $)"),
    ("(cond * (t -1))", "((<= a #) $)"),
    ("(cond * (t -1))", "((and (> (incf b) 0) (= a #)) $)"),
    ("(block out * -1)", "(when (= a #) (return-from out $))"),
    ("(progn * -1)", "(when (<= a #) (return-from EXIT $))"),
    ("(dotimes (i 3 -1) *)", "(when (= a (+ # (* i 90))) (return $))"),
    ("(dotimes (i 2 b) (block pass *))", "(when (= (+ a i) #) $ (return-from pass))"),
    ("(if (or *) b (- b))", "(= (progn $ a) #)"),
    ("(if (and *) b (- b))", "(/= (progn $ a) #)"),
    ("(case (floor a 2) * (t (inner (- a 150))))", "(# (+ $ (if (= # 44) (inner b) 0)))"),
];

fn effect(random: &mut Random, number: usize) -> String {
    match random.below(3) {
        0 => format!("(incf b {number})"),
        1 => format!("(setf b (- {number} (rem b 1000)))"),
        _ => format!("(+ b {})", 3 * number),
    }
}

fn copies(random: &mut Random, piece: &str, count: usize) -> String {
    let copy = |n: usize| piece.replace('#', &n.to_string()).replace('$', &effect(random, n));
    (0..count).map(copy).collect()
}

/// `depth` branches, each in the last, with code before and after it.
fn nest(random: &mut Random, depth: usize) -> String {
    (0..depth).rev().fold("b".into(), |inner, n| match random.below(3) {
        0 => format!("(if (> a {n}) {inner} {})", effect(random, n)),
        1 => format!("(if (<= a {n}) {} {inner})", effect(random, n)),
        _ if depth - n > 90 => format!("(if (> a {n}) {inner} b)"),
        _ => format!("(+ (if (> a {n}) {inner} -1) {})", effect(random, n)),
    })
}

fn variables(random: &mut Random, count: usize) -> String {
    format!(
        "(let ({}) (dotimes (i 2) {}) (+ {}))",
        copies(random, "(v# #)", count),
        copies(random, "(incf v# $) (when (= a (+ # (* i 99))) (return))", count),
        copies(random, " v#", count)
    )
}

/// Functions that call one another from within branches, so that only a driver sees the depth.
fn chain(count: usize) -> String {
    let link = |n| {
        format!(
            "(define-function link-{n} ((a :int))
               (if (> a {n}) (if (evenp (- a a)) (+ 2 (link-{} a)) 0) (* 5 a)))",
            n + 1
        )
    };
    (0..count).map(link).collect::<String>()
        + &format!("(define-function link-{count} ((a :int)) a)")
}

#[test]
fn wide_and_deep_programs_agree_on_every_route() {
    // Mesa 22's time to compile a row of branches explodes with the depth that it stands for.
    let vulkan = crate::webgpu::gpu().adapter.get_info().driver_info;
    let opengl = crate::opengl::Gl::new(false).version().vendor_info.clone();
    match [vulkan, opengl].map(|driver| driver.contains("Mesa 22.")) {
        [true, _] => check(36, true),
        [false, false] => check(110, true),
        [false, true] => {
            check(110, false);
            check(36, true);
        }
    }
}

fn check(depth: usize, on_opengl: bool) {
    let (mut random, count) = generation(0, SHAPES.len() + 4);
    let inner = copies(&mut random, "((= a #) $)", 45);
    let definitions = format!(
        "(define-function inner ((a :int)) (let ((b 1)) (cond {inner} (t -2)))) {}",
        chain(depth / 2)
    );
    let case = |index: usize| {
        let size = 90 + random.below(130);
        let form = match index % (SHAPES.len() + 4) {
            0 => nest(&mut random, depth),
            1 => variables(&mut random, size),
            2 => "(link-0 a)".into(),
            3 => format!(
                "(case (* a 11) (({}) 1) {} (t 2))",
                copies(&mut random, " #0", 1100),
                copies(&mut random, "(#1 #)", 1100)
            ),
            shape => {
                let (whole, piece) = SHAPES[shape - 4];
                whole.replace(" *", &format!(" {}", copies(&mut random, piece, size)))
            }
        };
        let keys = [0, 1, 44, 45, 78, 79, 80, 81, 88, 89, 100, 127, 128, 189, 194, 219, 300];
        Case {
            body: format!(
                "(flet ((whole () {})) (values (whole) b))",
                form.replace("EXIT", "whole")
            ),
            parameters: vec![Ty::INT; 2],
            results: vec![Ty::INT; 2],
            calls: keys.map(|a| vec![vec![a.into()], vec![random.below(60) as f64]]).into(),
            tolerance: exactly(),
        }
    };
    let mut all: Vec<_> = (0..count).map(case).collect();
    // Each early return of a function's own, and not of one that stands in line.
    let returns = copies(&mut random, "(when (= a #) (return-from early $))", 150);
    let definitions =
        format!("{definitions} (define-function early ((a :int) (b :int)) {returns} -1)");
    let calls = all[0].calls.clone();
    let (parameters, results) = (vec![Ty::INT; 2], vec![Ty::INT]);
    all.push(Case { body: "(early a b)".into(), parameters, results, calls, tolerance: exactly() });
    crate::routes::check_on(on_opengl, &definitions, &all, 1);
}

/// In a row of branches, Tint would take `shared` to differ where the barrier is.
#[test]
fn a_deep_program_stays_right_beside_a_barrier_that_needs_its_branch() {
    let (mut random, _) = generation(0, 0);
    let (short, long) = (
        copies(&mut random, "((= a #) (setf shared #))", 10),
        copies(&mut random, "((= a #) (incf a #))", 101),
    );
    let body = format!(
        "(let* ((group (x (workgroup-id))) (shared group))
           (if (> group 100000) (cond {short}) (when (> shared 0) (barrier)))
           (cond {long} (t -1)))"
    );
    let calls = [79, 81, 100, 200].map(|a| vec![vec![a.into()]]).into();
    let case = Case {
        body,
        parameters: vec![Ty::INT],
        results: vec![Ty::INT],
        calls,
        tolerance: exactly(),
    };
    let expected = [158.0, 162.0, 200.0, -1.0].map(|value| vec![value]).into();
    assert_eq!(crate::routes::failures("", &[case], &[expected]), [""; 0]);
}
