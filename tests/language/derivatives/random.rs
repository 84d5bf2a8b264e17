//! Seeded random functions of floats, with branches, loops, assignments and calls.

use clsl_core::types::Ty;

use super::forms::{DEFINITIONS, case};
use crate::Random;

/// In a template `$f` is a float form, `$v` a `:vec3` form and `$!` a statement. Every function is
/// bounded and has a bounded slope, so that central differences stay accurate.
const FLOATS: &[&str] = &[
    "(+ $f $f)",
    "(- $f (* 1/2 $f))",
    "(* (sin $f) $f)",
    "(/ $f (+ 2 (cos $f)))",
    "(atan $f (+ 2 (tanh $f)))",
    "(sqrt (1+ (expt $f 2)))",
    "(exp (- (abs (+ 0.01 $f))))",
    "(log (+ 2 (sin $f)))",
    "(max $f (+ 0.01 $f))",
    "(smoothstep -2 2 $f)",
    "(mix $f $f 0.3)",
    "(tanh (dot $v $v))",
    "(ball (+ $v 0.01) $f)",
    "(y $v)",
    "(if (< $f (+ 0.01 $f)) $f $f)",
    "(progn $! $f)",
    "(let ((k $f)) $! (* k (sin s)))",
    "(hit-reach (scene (+ 0.01 (sin $v))))",
    "(nth-value 2 (both (sin $f)))",
    "(realpart (* (cis $f) (complex $f $f)))",
    "(block out (dotimes (i 2) $! (when (> s 0.4) (return-from out $f))) $f)",
    "(aref row (if (> $f 0.01) 0 2))",
    "(funcall (lambda (k) $! (+ k s)) $f)",
];
const VECTORS: &[&str] = &[
    "(vec3 $f $f $f)",
    "(+ $v (zxy $v))",
    "(* (cos $f) $v)",
    "(cross (sin $v) $v)",
    "(normalize (+ 2 (sin $v)))",
    "(* (mat3 (cos $v) (vec3 0.5 0 0.25) (sin $v)) (tanh $v))",
    "(reflect $v (* 0.5 (sin $v)))",
    "(clamp $v -0.7 0.8)",
    "(if (> $f 0.01) $v $v)",
];
const STATEMENTS: &[&str] = &[
    "(setf s $f)",
    "(incf (z v) (sin $f))",
    "(setf v $v)",
    "(dotimes (i 3) (setf (aref row i) (sin (+ s (aref v i)))))",
    "(when (> $f 0.01) $!)",
    "(stretch s (cos $f))",
    "(rotatef s (x v))",
    "(tally (sin $f))",
];

fn form(random: &mut Random, kind: char, depth: usize) -> String {
    let templates: &[&str] = match (kind, depth) {
        ('f', 0) => &["s", "b", "(x p)", "(z v)", "(aref row 1)", "*total*"],
        ('v', 0) => &["p", "v", "(zxy a)"],
        (_, 0) => &["(incf s (y p))"],
        ('f', _) => FLOATS,
        ('v', _) => VECTORS,
        _ => STATEMENTS,
    };
    let mut pieces = random.pick(templates).split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let kind = piece.chars().next().unwrap();
        text + &form(random, kind, depth - 1) + &piece[1..]
    })
}

#[test]
fn random_functions_agree_with_central_differences() {
    let (mut random, count) = crate::generation(2, 64);
    let program = |number: usize| {
        let (operator, kind, results) = match number % 4 {
            0 => ("jacobian", 'v', ["mat3", "vec3"]),
            _ => ("gradient", 'f', ["vec3", "float"]),
        };
        let [first, second, last] = ['!', '!', kind].map(|kind| form(&mut random, kind, 3));
        let body = format!(
            "({operator} (lambda (p)
               (let ((s (y p)) (v (* p b)) (row (vector b (z p) (x p))) (*total* b))
                 {first} {second} {last})) a)"
        );
        case(body, results.map(|name| Ty::from_keyword(name).unwrap()).into())
    };
    let all: Vec<_> = (0..count).map(program).collect();
    let (on_every_route, others) = all.split_at(count / 8);
    crate::routes::check_against_lisp(DEFINITIONS, on_every_route, 4);
    crate::routes::check_on_the_cpu(DEFINITIONS, others);
}
