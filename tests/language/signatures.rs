//! Every built-in in every signature, enumerated from the table, against SBCL.

use clsl::packed::Float16;
use clsl_core::types::{Element, Ty};
use clsl_front::builtins::{self, Builtin, Signature};

use crate::Random;
use crate::cases::{Case, NAMES, Reals, Route, Tolerance, element, is_long, real_count, words_of};

const CALLS: usize = 48;

/// The families that need a pipeline, which the tests of stages and resources run.
const OF_PIPELINES: [&str; 5] = [
    "Textures and storage images",
    "Stages, derivatives, barriers and atomics",
    "Views, layers and meshes",
    "Subgroups",
    "Rays",
];

/// The family that `derivatives` covers.
const OF_DERIVATIVES: &str = "Automatic derivatives";

const INTS: &[f64] = &[
    0.,
    1.,
    -1.,
    2.,
    -2.,
    3.,
    6.,
    -6.,
    9.,
    -77.,
    46341.,
    65536.,
    2147395599.,
    -1073741824.,
    2147483647.,
    -2147483647.,
    -2147483648.,
];
const UINTS: &[f64] = &[
    0.,
    1.,
    2.,
    3.,
    6.,
    9.,
    77.,
    65535.,
    16777217.,
    2147483647.,
    2147483648.,
    3405691582.,
    4294836224.,
    4294836225.,
    4294967295.,
];
const LONGS: &[i128] = &[
    0,
    1,
    -1,
    2,
    -6,
    77,
    1 << 31,
    -(1 << 32),
    (1 << 32) - 1,
    0x0123_4567_89ab_cdef,
    -3_037_000_500,
    3_037_000_499 * 3_037_000_499 - 1,
    (1 << 53) + 1,
    -(1 << 62),
    i64::MAX as i128,
    i64::MIN as i128,
];
const UNSIGNED_LONGS: &[i128] = &[
    0,
    1,
    2,
    6,
    77,
    (1 << 32) - 1,
    1 << 32,
    0x0123_4567_89ab_cdef,
    (1 << 53) + 1,
    (1 << 63) - 1,
    1 << 63,
    0xffff_fffe_0000_0000,
    0xffff_fffe_0000_0001,
    u64::MAX as i128,
];
const COUNTS: &[f64] = &[0., 1., 2., 5., 16., 27., 31., 32., 33., 63., 64., 65.];
const SHIFTS: &[f64] = &[
    -2147483648.,
    -64.,
    -63.,
    -33.,
    -32.,
    -31.,
    -7.,
    -1.,
    0.,
    1.,
    7.,
    31.,
    32.,
    33.,
    63.,
    64.,
    2147483647.,
];
const FLOATS: &[f64] =
    &[0.25, -0.25, 0.5, -0.5, 1., -1., 1.5, -1.5, 2., 2.5, -2.5, 3., -3.5, 4.5, -6., 7.5];
const POSITIVE: &[f64] = &[0.0625, 0.375, 0.75, 1.5, 2., 3., 7., 41.];
const UNIT: &[f64] = &[-0.875, -0.625, -0.1875, 0.0625, 0.3125, 0.75];
const WIDE: &[f64] = &[
    0.,
    -0.75,
    0.5,
    1.5,
    -2.5,
    41.,
    -82.,
    8388609.,
    2147483520.,
    2147483648.,
    -2147483648.,
    -2147483904.,
    4294967040.,
    4294967296.,
    1e15,
    -1e15,
];
const PAIRS: &[f64] = &[
    0.1,
    -0.7,
    1.,
    -2.5,
    3.,
    0.5,
    6371000.123456789,
    -10000000.000001,
    16777217.5,
    -33554433.,
    1.0000000001e-3,
    2147483646.75,
    4294967294.5,
];

/// The values that an argument's reals are drawn from, within the function's domain.
fn domain(name: &str, position: usize, ty: Ty, signature: &Signature) -> &'static [f64] {
    let only = signature.parameters.len() == 1;
    // The numbers of other widths have the domains of those of 32 bits.
    let element = |ty| match element(ty) {
        Element::Int64 => Element::Int,
        Element::Uint64 => Element::Uint,
        Element::Half => Element::Float,
        other => other,
    };
    match (name, position, element(ty)) {
        (_, _, Element::Bool) => &[0., 1.],
        ("byte", ..) | ("logbitp", 0, _) | ("ash", 1, Element::Uint) => COUNTS,
        _ if ty == Ty::Byte => COUNTS,
        ("ash", 1, _) => SHIFTS,
        ("expt", 1, Element::Int) => &[-2., -1., 0., 1., 2., 3.],
        ("expt", 1, Element::Uint) if element(signature.parameters[0]).is_integer() => {
            &[0., 1., 2., 7., 31., 40.]
        }
        ("expt", 1, Element::Uint) => &[0., 1., 2., 3.],
        ("expt", _, Element::Dfloat) => &[0.1, -0.7, 1., -2.5, 1234.56789],
        ("expt", 0, Element::Float) if element(signature.parameters[1]) >= Element::Float => {
            POSITIVE
        }
        ("expt", 1, Element::Float | Element::Complex) => UNIT,
        ("scale-float", 1, Element::Int) => &[-100., -3., 0., 1., 100.],
        ("scale-float", 1, _) => &[0., 1., 5., 100.],
        ("float-from-bits", _, Element::Int) => &[0., 1065353216., -1082130432., 1234567890.],
        ("float-from-bits" | "pack-double-2x32", ..) => {
            &[1072693248., 1065353216., 3212836864., 1234567890.]
        }
        ("unpack-half-2x16", ..) => &[0., 1006648320., 3221240832., 894842197., 2080340991.],
        (_, _, Element::Int) => INTS,
        (_, _, Element::Uint) => UINTS,
        ("sqrt", _, Element::Dfloat) => &[0., 0.1, 2., 6371000.123456789, 1e-9],
        (
            "floor" | "ceiling" | "truncate" | "round" | "ffloor" | "fceiling" | "ftruncate"
            | "fround" | "mod" | "rem",
            1,
            Element::Dfloat,
        ) => &[1., -2.5, 3., 0.5, 1000.125],
        (_, _, Element::Dfloat) => PAIRS,
        // Off the branch cuts, which the cases in `forms.clsl` go to.
        (_, _, Element::Complex | Element::Dcomplex) => &[-2., -0.75, -0.25, 0.125, 0.5, 1.5],
        ("sqrt" | "inverse-sqrt" | "log" | "log2", ..) | ("refract", 2, _) => POSITIVE,
        ("acosh", ..) => &POSITIVE[3..],
        ("sin" | "cos" | "tan" | "cis" | "asin" | "acos" | "atanh" | "refract", ..) => UNIT,
        ("smoothstep", 0, _) => UNIT,
        ("smoothstep", 1, _) => &[-3., -1., 1., 2.5],
        ("pack-unorm-4x8" | "pack-snorm-4x8" | "pack-unorm-2x16" | "pack-snorm-2x16", ..) => {
            &[-2., -1., -0.75, 0., 0.25, 0.75, 1., 3.]
        }
        (
            "int" | "uint" | "floor" | "ceiling" | "truncate" | "round" | "ffloor" | "fceiling"
            | "ftruncate" | "fround",
            ..,
        ) if only => WIDE,
        ("int64" | "uint64", ..) => {
            &[0., -0.75, 41.5, -82., 4294967296., -1e15, 9.2e18, -9.2e18, 9.3e18, -9.3e18, 1.9e19]
        }
        // Ties, the ends of the range, and what only rounds rightly if it is rounded once.
        ("half", ..) => &[0.1, -2049., 2051., 2049.000000001, 65504., 65519., 65520., -1e9, 1e-4],
        ("mod" | "rem" | "floor" | "ceiling" | "truncate", ..) => {
            &[0.5, -1.5, 2., -3., 7., 7.5, 41., -82., 47., 94.]
        }
        ("float" | "dfloat", 0, Element::Double) => PAIRS,
        ("zerop" | "plusp" | "minusp" | "signum" | "decode-float", ..) => WIDE,
        _ => FLOATS,
    }
}

fn argument(random: &mut Random, name: &str, position: usize, signature: &Signature) -> Reals {
    let ty = signature.parameters[position];
    let domain = domain(name, position, ty, signature);
    if is_long(ty) {
        let longs = match domain {
            INTS => LONGS.to_vec(),
            UINTS => UNSIGNED_LONGS.to_vec(),
            // A count is not cut to its low word.
            SHIFTS => SHIFTS.iter().map(|&it| it as i128).chain([1 << 32, -(1 << 32)]).collect(),
            small => small.iter().map(|&it| it as i128).collect(),
        };
        return (0..real_count(ty) / 2).flat_map(|_| words_of(random.pick(&longs))).collect();
    }
    let held = |real: f64| match element(ty) {
        Element::Half => Float16::new(real.clamp(-65504.0, 65504.0) as f32).get().into(),
        Element::Float => (real as f32).into(),
        Element::Dfloat => <[f32; 2]>::from(clsl::dfloat_parts(real)).map(f64::from).iter().sum(),
        _ => real,
    };
    let mut reals: Reals = (0..real_count(ty)).map(|_| held(random.pick(domain))).collect();
    // A heavy diagonal keeps a matrix far from singular.
    if let ("inverse", Ty::Matrix { rows, .. }) = (name, ty) {
        reals.iter_mut().step_by(usize::from(rows) + 1).for_each(|real| *real += 32.0);
    }
    reals
}

/// Float pairs are within 2^-45 everywhere. The executor's floats are within a few units in the
/// last place. A GPU has what Vulkan grants: 2^-11 for a sine and 4096 units for an arc tangent,
/// from which related functions inherit, and for doubles only what it grants floats. A half that is
/// converted is the nearest, and one that is computed is within two units.
fn tolerance(name: &'static str, signature: &Signature) -> Tolerance {
    let is_circular = ["sin", "cos", "tan", "cis", "phase"].iter().any(|stem| name.contains(stem));
    let is_complex = signature.parameters.iter().any(|&ty| element(ty).is_complex());
    let has_angle = is_circular || (is_complex && ["exp", "expt", "log"].contains(&name));
    // A remainder is a difference, whose error is relative to its terms as well as to itself.
    let is_remainder = signature.results.len() == 2 || matches!(name, "mod" | "rem");
    Box::new(move |route, element, arguments, wanted| {
        let relative = match (element, route) {
            (Element::Dfloat, _) if is_remainder => {
                return arguments
                    .concat()
                    .iter()
                    .fold(wanted.abs(), |most, real| most.max(real.abs()))
                    * 2f64.powi(-45);
            }
            (Element::Dfloat, _) => return wanted.abs() * 2f64.powi(-45),
            (Element::Half, _) if matches!(name, "half" | "float") => 0.0,
            (Element::Half, _) => 2f64.powi(-9),
            (Element::Double | Element::Dcomplex, Route::Executor) => 1e-14,
            (_, Route::Executor) => 1e-6,
            _ if has_angle => 2e-3,
            _ => 1e-5,
        };
        relative * if name == "scale-float" { wanted.abs() } else { wanted.abs().max(1.0) }
    })
}

fn cases_of(row: &'static Builtin, random: &mut Random) -> Vec<Case> {
    let case = |signature: Signature| Case {
        body: format!("({} {})", row.name, NAMES[..signature.parameters.len()].join(" ")),
        calls: (0..CALLS)
            .map(|_| {
                (0..signature.parameters.len())
                    .map(|position| argument(random, row.name, position, &signature))
                    .collect()
            })
            .collect(),
        tolerance: tolerance(row.name, &signature),
        parameters: signature.parameters,
        results: signature.results,
    };
    row.signatures().into_iter().map(case).collect()
}

fn rows() -> impl Iterator<Item = &'static Builtin> {
    builtins::FAMILIES
        .iter()
        .filter(|(title, _)| !OF_PIPELINES.contains(title) && *title != OF_DERIVATIVES)
        .flat_map(|(_, rows)| *rows)
}

/// The elements that some target lacks.
const SIZED: [Element; 3] = [Element::Half, Element::Int64, Element::Uint64];

fn elements_of(case: &Case) -> Vec<Element> {
    case.parameters.iter().chain(&case.results).map(|&ty| element(ty)).collect()
}

fn is_of_longs(used: &[Element]) -> bool {
    used.iter().any(|it| SIZED.contains(it)) && !used.contains(&Element::Half)
}

/// WGSL has no doubles, so a shader with one would keep the others from running there.
fn double_of(used: &[Element]) -> Option<Element> {
    used.iter().copied().find(|element| element.scalar() == Element::Double.scalar())
}

/// Runs the signatures whose elements are `chosen`, `batch` to a shader. Lavapipe takes time that
/// grows with the square of a shader's size.
fn check_those(chosen: impl Fn(&[Element]) -> bool, batch: usize) {
    let mut random = Random(1);
    let mut all: Vec<_> = rows().flat_map(|row| cases_of(row, &mut random)).collect();
    all.retain(|case| chosen(&elements_of(case)));
    assert!(!all.is_empty());
    println!("{} signatures, {CALLS} calls each", all.len());
    crate::routes::check_against_lisp("", &all, batch);
}

/// Runs those whose widest element is one of `elements`, and that have none of [`SIZED`].
fn check(elements: &[Element], batch: usize) {
    let chosen = |used: &[Element]| {
        let widest = double_of(used).or(used.iter().copied().max());
        widest.is_some_and(|it| elements.contains(&it)) && !used.iter().any(|it| SIZED.contains(it))
    };
    check_those(chosen, batch);
}

#[test]
fn signatures_of_halves_compute_what_lisp_does() {
    check_those(|used| used.contains(&Element::Half) && double_of(used).is_none(), 12);
}

#[test]
fn signatures_of_long_integers_compute_what_lisp_does() {
    check_those(|used| is_of_longs(used) && double_of(used).is_none(), 12);
}

#[test]
fn signatures_that_mix_those_with_doubles_compute_what_lisp_does() {
    check_those(|used| used.contains(&Element::Half) && double_of(used).is_some(), 12);
    check_those(|used| is_of_longs(used) && double_of(used).is_some(), 12);
}

#[test]
fn signatures_of_integers_compute_what_lisp_does() {
    check(&[Element::Bool, Element::Int, Element::Uint], 6);
}

#[test]
fn signatures_of_floats_compute_what_lisp_does() {
    check(&[Element::Float, Element::Complex], 6);
}

#[test]
fn signatures_of_doubles_compute_what_lisp_does() {
    check(&[Element::Double, Element::Dcomplex], 6);
}

#[test]
fn signatures_of_float_pairs_compute_what_lisp_does() {
    check(&[Element::Dfloat], 1);
}

/// One with signatures has its cases above, and SBCL fails on one that `shader.lisp` lacks.
#[test]
fn every_built_in_without_signatures_has_a_case_among_the_forms() {
    let forms = include_str!("forms.clsl");
    let missing: Vec<_> = rows()
        .filter(|row| row.signatures().is_empty() && !forms.contains(&format!("({} ", row.name)))
        .collect();
    assert!(missing.is_empty(), "forms.clsl has no case of {missing:?}");
}
