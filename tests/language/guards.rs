//! The defined results that Lisp has no answer for, and what `(safety 0)` leaves out.

use clsl_core::types::{Element, Ty};

use crate::cases::{Case, exactly};
use crate::evaluate;

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;

/// Each row is a body of `a`, its type, its results' types, an argument and the results.
type Row<'a> = (&'a str, Ty, &'a [Ty], &'a [f64], &'a [f64]);

fn check(rows: &[Row]) {
    let case = |&(body, ty, results, argument, _): &Row| Case {
        body: body.into(),
        parameters: vec![ty],
        results: results.into(),
        calls: vec![vec![argument.into()]],
        tolerance: exactly(),
    };
    let expected: Vec<_> = rows.iter().map(|row| vec![row.4.to_vec()]).collect();
    let failures =
        crate::routes::failures("", &rows.iter().map(case).collect::<Vec<_>>(), &expected);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn infinities_and_nans_have_their_defined_results() {
    let (ints, uints) = (Ty::Vector(Element::Int, 3), Ty::Vector(Element::Uint, 3));
    let special = [NAN, INFINITY, -INFINITY];
    check(&[
        ("(int a)", Ty::VEC3, &[ints], &special, &[0., 2147483647., -2147483648.]),
        ("(uint a)", Ty::VEC3, &[uints], &special, &[0., 4294967295., 0.]),
        (
            "(values (round a) (floor a 2))",
            Ty::VEC3,
            &[ints, ints],
            &special,
            &[0., 2147483647., -2147483648., 0., 2147483647., -2147483648.],
        ),
        (
            "(decode-float a)",
            Ty::FLOAT,
            &[Ty::FLOAT, Ty::INT, Ty::FLOAT],
            &[-INFINITY],
            &[INFINITY, 0., -1.],
        ),
        ("(decode-float a)", Ty::FLOAT, &[Ty::FLOAT, Ty::INT], &[NAN], &[NAN, 0.]),
        (
            "(map :ivec3 (lambda (k) (if (float-nan-p k) 1 0)) a)",
            Ty::VEC3,
            &[ints],
            &special,
            &[1., 0., 0.],
        ),
        (
            "(map :ivec3 (lambda (k) (if (float-infinity-p k) 1 0)) a)",
            Ty::VEC3,
            &[ints],
            &special,
            &[0., 1., 1.],
        ),
        ("(int (dfloat a))", Ty::FLOAT, &[Ty::INT], &[NAN], &[0.]),
        ("(values (atan a a) (expt a a))", Ty::FLOAT, &[Ty::FLOAT; 2], &[0.], &[0., 1.]),
        (
            "(scale-float (scale-float a -220) 200)",
            Ty::FLOAT,
            &[Ty::FLOAT],
            &[2f64.powi(110)],
            &[2f64.powi(90)],
        ),
    ]);
    check(&[(
        "(int a)",
        Ty::Vector(Element::Double, 3),
        &[ints],
        &special,
        &[0., 2147483647., -2147483648.],
    )]);
}

#[test]
fn a_float_pair_keeps_what_a_float_loses() {
    let tiny = f64::from(1e-10f32);
    check(&[
        (
            "(float (- (+ (dfloat (x a)) (dfloat (y a))) (dfloat (x a))))",
            Ty::VEC2,
            &[Ty::FLOAT],
            &[1e10, tiny],
            &[tiny],
        ),
        // Ten thousand kilometres out, a step of 2^-22 metres is a quarter of a micrometre.
        (
            "(float (- (+ a 1/4194304) 10000000))",
            Ty::Scalar(Element::Dfloat),
            &[Ty::FLOAT],
            &[1e7 + 0.25],
            &[0.25 + 2f64.powi(-22)],
        ),
    ]);
}

/// The executor stops where the IR leaves a result undefined, so it shows which guards are there.
#[test]
fn safety_zero_leaves_the_guards_out_of_its_own_forms() {
    for (form, defined) in [
        ("(floor n zero)", "7 0"),
        ("(rem (- -2147483647 (1+ zero)) (1- zero))", "0"),
        ("(aref (vector n 2) n)", "0"),
        ("(let ((v (vec2 1))) (setf (aref v n) 2) v)", "#(1.0 1.0)"),
        ("(int (* 1e20 (float n)))", "2147483647"),
        ("(ash n (* 5 n))", "0"),
    ] {
        let function = |safety| {
            format!(
                "(define-function f ((n :int) (zero :int)) (declare (ignorable n zero) (optimize \
                 (safety {safety}))) {form})"
            )
        };
        assert_eq!(evaluate(&function(1), "(f 7 0)").as_deref(), Ok(defined), "{form}");
        assert!(
            evaluate(&function(0), "(f 7 0)")
                .is_err_and(|error| error.starts_with("In F: evaluation stopped: ")),
            "{form}"
        );
        assert_eq!(
            evaluate(&function(3), "(locally (declare (optimize (safety 0))) (f 7 0))").as_deref(),
            Ok(defined),
            "{form}"
        );
    }
}

#[test]
fn an_operand_without_its_guard_waits_for_the_test_before_it() {
    let function = "(define-function f ((n :int)) (declare (optimize (safety 0))) (and (/= n 0) (= \
                    (mod 6 n) 0) (plusp (aref #(1 2) n))))";
    assert_eq!(evaluate(function, "(f 0) (f 1) (f 4)").unwrap(), "NIL\nT\nNIL");
}

#[test]
fn a_place_without_its_guard_may_be_asked_only_for_its_type() {
    let function = "(define-function f ((v :vec3) (i :int)) (declare (optimize (safety 0))) \
                    (typecase (aref (swizzle v :zyx) i) (:float 1) (t 2)))";
    assert_eq!(evaluate(function, "(f (vec3 0) 1)").unwrap(), "1");
}

#[test]
fn a_matrix_that_a_loop_steps_is_indexed_as_any_other() {
    // Its diagonal is 1, 3 and then 5.
    let function = "(define-function f ((i :int)) (loop for m from (mat2 1) by (mat2 2) repeat 3 \
                    sum (aref m i)))";
    assert_eq!(
        evaluate(function, "(f 0) (f 1) (f 2)").unwrap(),
        "#(9.0 0.0)\n#(0.0 9.0)\n#(0.0 0.0)"
    );
}

#[test]
fn a_form_prints_as_lisp_prints_it() {
    let definitions = "(define-struct ray (from :vec2) (hit :bool)) (define-uniform *ray* (:array \
                       :dfloat 2) :value (list 1/2 1d10))";
    for (form, printed) in [
        ("(floor -7 2)", "-4 1"),
        ("(values)", ""),
        (
            "(let ((v (vector 1 2 3))) (map 'vector (lambda (k) (incf (aref v 2) k) k) v))",
            "#(1 2 6)",
        ),
        ("(let ((i 0)) (symbol-macrolet ((next (incf i))) (declare (type :int next)) i))", "0"),
        ("(let ((d 1d0) (on t)) (* (float (/ (if on 1.0 2.0) 3.0) d) d))", "0.3333333432674408d0"),
        ("(let ((zero 0.0)) (atan zero (- zero)))", "3.1415927"),
        ("(let ((a (ivec2 1))) (loop for x across a do (setf a (ivec2 10)) sum x))", "11"),
        (
            "(values 1.5d0 (sqrt #c(-4.0 0.0)) nil (mat2 2))",
            "1.5d0 #C(0.0 2.0) NIL #(#(2.0 0.0) #(0.0 2.0))",
        ),
        ("(make-ray :hit t)", "#S(RAY :FROM #(0.0 0.0) :HIT T)"),
        ("(dfvec2 (aref *ray* 1) (aref *ray* 0))", "#(1.0d10 0.5d0)"),
    ] {
        assert_eq!(evaluate(definitions, form).as_deref(), Ok(printed));
    }
    assert!(
        evaluate("", "(fragment-coord)")
            .unwrap_err()
            .starts_with("this form uses FRAGMENT-COORD, which exists only in a running pipeline.")
    );
}
