//! Numbers at the ordinary extremes: near a multiple, near 1e±30, near overflow, and zero. Each may
//! come from a buffer, be written, or be computed where a driver can see it.

use clsl_base::syntax::Real;
use clsl_core::types::{Element, Ty};

use crate::cases::{Case, Reals, Route, Tolerance, exactly};
use crate::{Random, generation};

const CALLS: usize = 24;
const PAIR: Ty = Ty::Scalar(Element::Dfloat);
const COMPLEX: Ty = Ty::Scalar(Element::Complex);

fn sign(random: &mut Random) -> f32 {
    random.pick(&[-1.0, 1.0])
}

fn digits(random: &mut Random) -> f32 {
    1.0 + random.below(2000) as f32 / 1000.0
}

fn of_size(random: &mut Random, sizes: &[f32]) -> f64 {
    (sign(random) * digits(random) * random.pick(sizes)).into()
}

fn case(body: String, parameters: &[Ty], results: &[Ty], call: impl FnMut() -> Vec<Reals>) -> Case {
    let calls = std::iter::repeat_with(call).take(CALLS).collect();
    Case {
        body,
        parameters: parameters.into(),
        results: results.into(),
        calls,
        tolerance: exactly(),
    }
}

/// Holds `cases` to what `expected` gives for each one's position and arguments.
fn check(cases: &[Case], expected: impl Fn(usize, &[Reals]) -> Reals) {
    let each =
        |(index, case): (usize, &Case)| case.calls.iter().map(|it| expected(index, it)).collect();
    let expected: Vec<Vec<_>> = cases.iter().enumerate().map(each).collect();
    let batches = cases.chunks(16).zip(expected.chunks(16));
    let failures: Vec<_> =
        batches.flat_map(|(cases, all)| crate::routes::failures("", cases, all)).collect();
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

/// A dividend that is a few floats from a multiple of `divisor`, or is nothing beside it.
fn near_multiple(random: &mut Random, divisor: f32) -> f32 {
    let multiple = match random.below(6) {
        0 => return sign(random) * digits(random) * 1e-30,
        1 => random.below(100_000),
        _ => random.below(50),
    };
    let exact = sign(random) * (1 + multiple) as f32 * divisor;
    f32::from_bits(exact.to_bits() + random.below(5) as u32 - 2)
}

/// The standard: the quotient times the divisor, plus the remainder, is the number; and the
/// remainder has the sign that the function names, and is no larger than the divisor.
#[test]
fn a_remainder_is_in_its_range() {
    let (mut random, count) = generation(0, 48);
    let mut one = |_| {
        let (function, bound) = random.pick(&[
            ("ffloor", "y"),
            ("fceiling", "(- y)"),
            ("ftruncate", "(float-sign x y)"),
        ]);
        let divisor = sign(&mut random)
            * random.pick(&[0.1, 0.7, 3.0, 41.0, 360.0, 2.0, 0.25, 6.283_185_5, 1e30]);
        let written = Real::Single(near_multiple(&mut random, divisor)).to_string();
        let (x, y) = (random.pick(&["a", "a", &written]), Real::Single(divisor).to_string());
        let y = random.pick(&["b", &y]);
        let body = format!(
            "(let ((x {x}) (y {y}))
               (multiple-value-bind (whole left) ({function} {x} {y})
                 (values (<= 0 (* left (signum {bound})) (abs y))
                         (<= (abs (- x (+ (* whole y) left))) (* 3e-7 (+ (abs x) (abs y)))))))"
        );
        let call = || vec![vec![near_multiple(&mut random, divisor).into()], vec![divisor.into()]];
        case(body, &[Ty::FLOAT; 2], &[Ty::BOOL; 2], call)
    };
    check(&Vec::from_iter((0..count).map(&mut one)), |_, _| vec![1.0; 2]);
}

#[test]
fn a_quotient_that_vanishes_is_rounded_as_in_lisp() {
    let (mut random, _) = generation(0, 0);
    let mut one = |function| {
        let call = || {
            vec![
                vec![of_size(&mut random, &[1e-30, 1e-37])],
                vec![of_size(&mut random, &[360.0, 1e30])],
            ]
        };
        case(
            format!("(values ({function} a b) ({function} a 1024))"),
            &[Ty::FLOAT; 2],
            &[Ty::INT; 2],
            call,
        )
    };
    crate::routes::check_against_lisp(
        "",
        &["floor", "ceiling", "truncate", "round"].map(&mut one),
        4,
    );
}

#[test]
fn pairs_leave_the_exact_remainder_of_a_large_quotient() {
    let (mut random, _) = generation(0, 0);
    let mut one = |function| {
        let call = || {
            let dividend = random.pick(&[1e15, 1e9, 2f64.powi(70), 123_456_789_012_345.0]);
            let divisor = random.pick(&[7.0, 360.0, 1000.0, 86_400.0, 0.375]);
            [dividend, divisor].map(|it| vec![it * f64::from(sign(&mut random))]).into()
        };
        case(format!("(nth-value 1 ({function} a b))"), &[PAIR; 2], &[PAIR], call)
    };
    crate::routes::check_against_lisp(
        "",
        &["ffloor", "fceiling", "ftruncate", "fround"].map(&mut one),
        4,
    );
}

#[test]
fn the_largest_pairs_have_remainders() {
    let huge = |factor: f64| vec![factor * 2f64.powi(126)];
    let call = || vec![huge(125.0 / 32.0), huge(27.0 / 32.0)];
    let case = case("(values (mod a b) (rem a b))".into(), &[PAIR; 2], &[PAIR; 2], call);
    // 125 is 4 times 27, and 17. The nearest multiple, 135, is past the largest float.
    check(&[case], |_, _| huge(17.0 / 32.0).repeat(2));
}

/// IEEE 754: a number over a zero is an infinity, with the sign of the two together.
#[test]
fn a_zero_that_a_driver_can_see_divides_as_any_other() {
    const ZEROS: &[&str] = &[
        "b",
        "(let ((zero 0.0)) zero)",
        "(y (let ((way (vec3 1 0 0))) way))",
        "(- b b)",
        "(* 0 (abs a))",
        "(funcall (lambda (k) (- k 1/2)) 0.5)",
        "(float (logand (int a) 0))",
        "(loop for k below 3 sum (- (float k) 1))",
    ];
    const USES: &[&str] = &[
        "(/ a ZERO)",
        "(* a (/ ZERO))",
        "(y (/ a (vec3 1 ZERO 2)))",
        "(x (aref (/ (mat2 a) ZERO) 0))",
        "(realpart (/ (complex a 1) ZERO))",
        "(- (* 20 (smoothstep ZERO ZERO a)) 10)",
    ];
    let (mut random, _) = generation(0, 0);
    let bodies = USES.iter().flat_map(|form| ZEROS.iter().map(|zero| form.replace("ZERO", zero)));
    let one = |form| {
        let call = || vec![vec![of_size(&mut random, &[1.0, 1e30])], vec![0.0]];
        case(format!("(max -10 (min 10 {form}))"), &[Ty::FLOAT; 2], &[Ty::FLOAT], call)
    };
    check(&Vec::from_iter(bodies.map(one)), |_, arguments| vec![10f64.copysign(arguments[0][0])]);
}

/// What Vulkan allows `exp` of 89, or an arc tangent, with room for a few steps more.
fn nearly() -> Tolerance {
    Box::new(|route, _, _, wanted| {
        wanted.abs() * if route == Route::Executor { 1e-5 } else { 2e-3 }
    })
}

#[test]
fn functions_are_finite_wherever_lisp_s_are() {
    let (mut random, _) = generation(0, 0);
    let reals: [(_, &[f32]); 6] = [
        ("(asinh a)", &[1e-30, 1e-6, 1.0, 1e3, 1e20, 1e30, 1e38]),
        ("(acosh (+ 2 (abs a)))", &[1.0, 1e3, 1e20, 1e30, 1e38]),
        ("(tanh a)", &[1e-30, 1e-6, 1.0, 5.0, 50.0, 100.0, 1e30]),
        ("(sinh (max -89.4 (min 89.4 a)))", &[1e-30, 1e-6, 1.0, 30.0, 44.0]),
        ("(cosh (max -89.4 (min 89.4 a)))", &[1e-30, 1.0, 30.0, 44.0]),
        ("(atanh a)", &[1e-30, 1e-6, 0.3]),
    ];
    let mut all = Vec::new();
    for (body, sizes) in reals {
        let call = || vec![vec![of_size(&mut random, sizes)]];
        all.push(case(body.into(), &[Ty::FLOAT], &[Ty::FLOAT], call));
    }
    // SBCL's own singles overflow on the way, so it is asked in doubles.
    let wide = "(define-macro wide (z) #+clsl z #-clsl `(coerce ,z '(cl:complex double-float)))";
    let functions = ["sqrt", "log", "signum", "asin", "acos", "asinh", "acosh"];
    let complexes = functions.map(|function| format!("({function} (wide a))"));
    for body in complexes.into_iter().chain(["(abs (/ (wide a) (wide b)))".into()]) {
        let call = || {
            let size = [random.pick(&[1e20, 1e30, 1.1e38])];
            vec![
                [(); 2].map(|()| of_size(&mut random, &size)).into(),
                [(); 2].map(|()| of_size(&mut random, &size)).into(),
            ]
        };
        let result = if body.starts_with("(abs") { Ty::FLOAT } else { COMPLEX };
        all.push(case(body, &[COMPLEX; 2], &[result], call));
    }
    let call = || vec![vec![sign(&mut random).into(), of_size(&mut random, &[1e-20, 1e-30])]];
    all.push(case("(atanh (wide a))".into(), &[COMPLEX], &[COMPLEX], call));
    let call = || vec![[(); 2].map(|()| of_size(&mut random, &[1e20])).into()];
    all.push(case("(atanh (wide a))".into(), &[COMPLEX], &[COMPLEX], call));
    all.iter_mut().for_each(|case| case.tolerance = nearly());
    crate::routes::check_against_lisp(wide, &all, 4);
}

#[test]
fn a_difference_of_uints_counts_as_it_does_in_lisp() {
    let (mut random, _) = generation(0, 0);
    let mut all = Vec::new();
    for count in ["(- b)", "(- b c)", "(- 3 b)", "(1- (min b 1))", "(+ (- c) b)"] {
        for (form, result) in [
            ("(ash a COUNT)", Ty::UINT),
            ("(ash (- (int a)) COUNT)", Ty::INT),
            ("(y (ash (uvec2 1 a) COUNT))", Ty::UINT),
            ("(scale-float (float a) COUNT)", Ty::FLOAT),
            ("(expt (float (1+ (logand a 1))) COUNT)", Ty::FLOAT),
        ] {
            let call = || [4096, 40, 12].map(|bound| vec![random.below(bound) as f64]).into();
            all.push(case(form.replace("COUNT", count), &[Ty::UINT; 3], &[result], call));
        }
    }
    crate::routes::check_against_lisp("", &all, 13);
}

/// IEEE 754, and the manual's 0 for a NaN as an integer. WGSL and GLSL can ask for neither.
#[test]
fn vulkan_keeps_nans_and_the_signs_of_zeros() {
    let forms = [
        ("(if (float-nan-p (* a 0.0)) 1 0)", 1.0),
        ("(if (float-nan-p (- a a)) 1 0)", 1.0),
        ("(if (float-infinity-p (+ a b)) 1 0)", 1.0),
        ("(int (exp (log b)))", 0.0),
        ("(int (* (sqrt b) (sqrt b)))", 0.0),
        ("(int (float-sign (* b 0.0)))", -1.0),
        ("(int (float-sign (- 0.0 c)))", 1.0),
        ("(int (float-sign (+ (- c) 0.0)))", 1.0),
        ("(round (atan (- 0.0 c) b))", 3.0),
    ];
    let call = || vec![vec![f64::INFINITY], vec![-1.0], vec![0.0]];
    let all =
        forms.map(|(form, _)| case(format!("(values {form})"), &[Ty::FLOAT; 3], &[Ty::INT], call));
    let mut failures =
        crate::routes::failures("", &all, &forms.map(|(_, value)| vec![vec![value]; CALLS]));
    failures.retain(|failure| failure.starts_with("Vulkan") || failure.starts_with("Executor"));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
