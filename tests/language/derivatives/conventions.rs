//! What central differences can't say: the side that a kink takes, and derivatives given by hand.

use crate::{evaluate, try_compile};

const DEFINITIONS: &str = "
(define-function slope (f x) (values (gradient f x)))
(define-function rough-sin ((s :float)) (with-derivative (fround (sin s)) s (cos s)))
(define-function grain ((s :float)) (float (logand (float-bits s) 255)))";

fn assert_each(cases: &[(&str, &str)]) {
    for (form, expected) in cases {
        assert_eq!(evaluate(DEFINITIONS, form).as_deref(), Ok(*expected), "{form}");
    }
}

#[test]
fn a_kink_takes_the_side_that_the_manual_says() {
    assert_each(&[
        ("(slope #'abs 0.0)", "1.0"),
        ("(slope #'abs -0.0)", "-1.0"),
        ("(slope (lambda (s) (slope (lambda (u) (abs (* u u))) s)) -3.0)", "2.0"),
        ("(slope #'abs -0d0)", "-1.0d0"),
        ("(slope (lambda (p) (max (x p) (y p))) (vec2 1))", "#(1.0 0.0)"),
        ("(slope (lambda (p) (min (x p) (y p))) (vec2 1))", "#(0.0 1.0)"),
        ("(values (slope #'saturate 0.0) (slope #'saturate 1.0))", "1.0 0.0"),
        ("(values (slope #'ffloor 2.0) (slope #'fract 2.0))", "0.0 1.0"),
        ("(slope #'norm (vec2 0))", "#(0.0 0.0)"),
        ("(< 1e17 (slope #'sqrt 0.0) 1e18)", "T"),
    ]);
}

#[test]
fn a_derivative_can_be_stopped_or_given() {
    assert_each(&[
        ("(slope (lambda (s) (* s (stop-gradient s))) 3.0)", "3.0"),
        ("(slope (lambda (s) (slope (lambda (u) (* u u (stop-gradient s))) s)) 3.0)", "6.0"),
        ("(slope (lambda (s) (+ s (grain (stop-gradient s)))) 3.0)", "1.0"),
        ("(gradient (lambda (s) (rough-sin (* 2 s))) 0.0)", "2.0 0.0"),
        ("(= (slope (lambda (s) (slope #'rough-sin s)) 1.0) (- (sin 1.0)))", "T"),
        ("(slope (lambda (s) (with-derivative (grain s) s 5)) 1.0)", "5.0"),
        (
            "(slope (lambda (p) (with-derivative 0 (x p) 2 p (vec2 10 20))) (vec2 1))",
            "#(12.0 20.0)",
        ),
        (
            "(values (jacobian (lambda (s) (with-derivative (vec2 0) s (vec2 3 4))) 1.0))",
            "#(3.0 4.0)",
        ),
        (
            "(values (jacobian (lambda (p) (with-derivative p p (mat2 1 2 3 4))) (vec2 1)))",
            "#(#(1.0 2.0) #(3.0 4.0))",
        ),
        (
            "(slope (lambda (p) (let ((z (complex (x p) (y p))))
                                  (realpart (with-derivative z z #c(2.0 3.0))))) (vec2 1))",
            "#(2.0 -3.0)",
        ),
    ]);
}

#[test]
fn derivatives_pass_through_conversions_and_float_pairs() {
    assert_each(&[
        ("(slope (lambda (s) (expt (float s 1d0) 3)) 2.0)", "12.0d0"),
        ("(slope (lambda (s) (expt (float s 1.0) 3)) 2d0)", "12.0"),
        ("(slope (lambda (s) (float (/ (expt (dfloat s) 3) 4))) 2.0)", "3.0"),
    ]);
}

/// The function runs once, and what it assigned before is a constant of the next derivative.
#[test]
fn a_closure_may_assign_the_variables_around_it() {
    assert_each(&[(
        "(let ((product 1.0) (last 0.0))
           (dotimes (i 3) (setf last (gradient (lambda (s) (setf product (* product s))) 2.0)))
           (values product last))",
        "8.0 4.0",
    )]);
}

#[test]
fn only_what_the_result_depends_on_needs_a_derivative() {
    let compilation = try_compile(
        "(define-uniform *paint* :sampler2d)
         (define-struct hit (reach :float) (color :vec4))
         (define-function twice ((p :vec2)) (* 2 p))
         (define-function probe ((p :vec2)) (make-hit :reach (norm p) :color (sample *paint* p)))
         (define-shader s :fragment ((uv :vec2))
           (vec4 (gradient (lambda (p) (hit-reach (probe p))) uv)
                 (gradient (lambda (p) (* (x (twice p)) (x (sample *paint* (twice uv))))) uv)))
         (define-program p :fragment s)",
    );
    assert!(compilation.diagnostics.is_empty(), "{:#?}", compilation.diagnostics);
}

#[test]
fn a_long_chain_of_calls_is_refused_at_the_limit() {
    let link = |n| format!("(define-function f{} ((s :float)) (* s (f{n} s)))", n + 1);
    let chain = |count| {
        String::from("(define-function f0 ((s :float)) s)")
            + &(0..count).map(link).collect::<String>()
    };
    assert_eq!(evaluate(&chain(900), "(gradient #'f900 1.0)").as_deref(), Ok("901.0 1.0"));
    let error = evaluate(&chain(1100), "(gradient #'f1100 1.0)").unwrap_err();
    assert!(error.contains("this derivative is too large"), "{error}");
}
