//! Every operation on scalars, vectors and matrices, in every signature that the IR lets it take,
//! computes on the device what the executor computes.

use std::f64::consts::PI;
use std::sync::LazyLock;

use clsl_core::execute::Images;
use clsl_core::ir::{
    Effect, Lead, Literal, Op, Scalar, ScalarKind, Signature, Stage, Team, Type, meaning,
};

use crate::batch::{Batch, Case, Operand, WIDTH, scratch};
use crate::fixtures::{Random, assert_none};

/// Wider vectors of halves and of long integers are left to the language's signatures.
fn shaped_types() -> impl Iterator<Item = Type> {
    Scalar::ALL.iter().flat_map(|&scalar| {
        let is_rare = matches!(scalar, Scalar::Half | Scalar::Int64 | Scalar::Uint64);
        (1..=if is_rare { 2 } else { 4 }).map(move |width| Type::shaped(scalar, width))
    })
}

fn all_types() -> Vec<Type> {
    let matrices = [Scalar::Float, Scalar::Double].into_iter().flat_map(|scalar| {
        (0..9).map(move |index| Type::Matrix {
            scalar,
            columns: 2 + index / 3,
            rows: 2 + index % 3,
        })
    });
    shaped_types().chain(matrices).collect()
}

/// Every list of `count` of `types`.
fn lists(types: &[Type], count: usize) -> Vec<Vec<Type>> {
    (0..count).fold(vec![Vec::new()], |lists, _| {
        lists.iter().flat_map(|list| types.iter().map(|&ty| [&list[..], &[ty]].concat())).collect()
    })
}

/// The signatures of `op`, found by offering it everything.
fn signatures(op: Op) -> Vec<Case> {
    let (types, arguments) = (all_types(), op.signature().arguments());
    let shaped = &types[..shaped_types().count()];
    let offers: Vec<(Vec<Type>, Vec<Type>)> = match (op.signature(), arguments.lead) {
        (Signature::Construct, _) => {
            let of = |&ty: &Type| {
                let parts: Vec<_> =
                    (1..=4).map(|width| Type::shaped(ty.scalar().unwrap(), width)).collect();
                (2..=4)
                    .flat_map(move |count| lists(&parts, count))
                    .map(move |list| (vec![ty], list))
            };
            types.iter().flat_map(of).collect()
        }
        (Signature::Extended(_), _) => {
            lists(shaped, 2).into_iter().map(|it| (it.clone(), it)).collect()
        }
        (Signature::Frexp, _) => {
            lists(shaped, 2).into_iter().map(|it| (it.clone(), vec![it[0]])).collect()
        }
        (_, Lead::Type) => {
            lists(&types, 2).into_iter().map(|it| (vec![it[0]], vec![it[1]])).collect()
        }
        // No operation of three takes a matrix: `verifier` holds that.
        _ => {
            let count = arguments.operands.0;
            lists(if count > 2 { shaped } else { &types }, count)
                .into_iter()
                .map(|it| (Vec::new(), it))
                .collect()
        }
    };
    let indexes: &[&[u32]] = match op {
        Op::Swizzle => &[&[1, 0], &[2, 0, 1], &[1, 1, 0, 1], &[3, 2]],
        Op::Extract | Op::Insert => &[&[1], &[1, 0], &[3, 2]],
        _ => &[&[]],
    };
    let cases = offers.iter().flat_map(|(given, operands)| {
        indexes.iter().map(|indexes| Case {
            op,
            given: given.clone(),
            operands: operands.iter().map(|&ty| Operand::Loaded(ty)).collect(),
            indexes: indexes.to_vec(),
        })
    });
    let scratch = &mut scratch();
    cases.filter(|case| case.results(scratch).is_some()).collect()
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let computes = |op: &&Op| {
        op.effect() == Effect::None
            && op.team() != Some(Team::Subgroup)
            && !matches!(op.signature(), Signature::Marker(_))
            && !matches!(op, Op::Var | Op::Access | Op::Debugging)
    };
    Op::ALL.iter().filter(computes).flat_map(|&op| signatures(op)).collect()
});

fn integer(case: &Case, position: usize, scalar: Scalar, random: &mut Random) -> u32 {
    let width = case.loaded().next().and_then(Type::shape).map_or(1, |(_, width)| width);
    let edges = [0, 1, 2, 3, 7, 768, 16_777_219, -1, -2, -7, -768, i32::MIN, i32::MAX];
    let any =
        if random.bits().is_multiple_of(3) { random.bits() as i32 } else { random.pick(&edges) };
    (match (case.op, position) {
        (Op::Divide | Op::Mod | Op::Rem, 0) if scalar == Scalar::Int => any.max(-i32::MAX),
        (Op::Divide | Op::Mod | Op::Rem, 1) if any == 0 => 3,
        (Op::ShiftLeft | Op::ShiftRight, 1) => random.integer(0, 31),
        (Op::ExtractDynamic, 1) | (Op::InsertDynamic, 2) => random.integer(0, i32::from(width) - 1),
        // Halves that are normal and finite, and doubles likewise.
        (Op::UnpackHalf2x16, _) => random.bits() as i32 & !0x0800_0800 | 0x0400_0400,
        (Op::Bitcast, _) => random.bits() as i32 & !0x0100_0000 | 0x0200_0000,
        _ => any,
    }) as u32
}

fn long(case: &Case, position: usize, random: &mut Random) -> u64 {
    let mut word = || u64::from(integer(case, position, Scalar::Int, random));
    match (case.op, position) {
        (Op::ShiftLeft | Op::ShiftRight, 1) => word() + word(),
        (Op::ExtractDynamic, 1) | (Op::InsertDynamic, 2) => word(),
        _ => word() << 32 | word(),
    }
}

/// Sums of products of quarters are exact in whatever order a driver takes them.
fn quarters(most: i32, random: &mut Random) -> f64 {
    f64::from(random.integer(-4 * most, 4 * most)) / 4.0
}

/// A component of an operand, within the domain where Vulkan states a precision.
fn float(case: &Case, position: usize, index: usize, lane: u32, random: &mut Random) -> f64 {
    let sign = random.pick(&[-1.0, 1.0]);
    let has_halves = case.loaded().any(|ty| ty.scalar() == Some(Scalar::Half));
    let (reach, spread) = if has_halves { (14.9, 6.0) } else { (30.9, 12.0) };
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, 1.5, -1.5, 2.0];
    match (case.op, position) {
        _ if matches!(case.op.signature(), Signature::Test(..)) => random.pick(&special),
        (
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Frexp | Op::Atan | Op::Atan2,
            _,
        ) => sign * random.real(-spread, spread).exp2(),
        // An odd number of eighths is no multiple of the divisor, where the result jumps.
        (Op::Mod | Op::Rem, 0) => quarters(16, random) + 0.125,
        (Op::Mod | Op::Rem | Op::Normalize, _) => sign * (quarters(3, random).abs() + 0.25),
        (Op::Clamp | Op::Smoothstep, _) => {
            let role = if case.op == Op::Clamp { position } else { (position + 1) % 3 };
            [random.real(-4.0, 4.0), random.real(-3.0, -1.0), random.real(1.0, 3.0)][role]
        }
        (Op::Sqrt | Op::InverseSqrt | Op::Log | Op::Log2, _) => random.real(-10.0, 10.0).exp2(),
        (Op::Power, 0) => random.real(0.25, 4.0),
        (Op::Sin | Op::Cos, _) => random.real(-PI, PI),
        (Op::Tan | Op::Asin | Op::Acos | Op::Atanh, _) => random.real(-0.9, 0.9),
        (Op::Acosh, _) => random.real(1.5, 8.0),
        (Op::Exp | Op::Exp2 | Op::Sinh | Op::Cosh | Op::Tanh | Op::Asinh | Op::Power, _) => {
            random.real(-2.0, 2.0)
        }
        (Op::Inverse, _) => {
            let Some(Type::Matrix { rows, .. }) = case.loaded().next() else { unreachable!() };
            quarters(1, random)
                + if index.is_multiple_of(usize::from(rows) + 1) { 5.0 } else { 0.0 }
        }
        (Op::Refract, _) => quarters(1, random),
        // Halves and their neighbours, and numbers with more digits than a float or an integer has.
        (Op::Floor | Op::Ceiling | Op::Truncate | Op::Round, _) => {
            let whole = sign * random.pick(&[0.0, 0.0, 2e7, 1e10, 2f64.powi(52)]);
            whole + quarters(4, random) + random.pick(&[0.0, 0.0, -1e-12, 1e-12])
        }
        (Op::Convert, _) if case.given[0].scalar().unwrap().kind() == ScalarKind::Unsigned => {
            random.real(-2.0, reach + 1.0).exp2()
        }
        (Op::Convert | Op::Bitcast, _) => sign * random.real(-2.0, reach).exp2(),
        (Op::PackUnorm4x8 | Op::PackSnorm4x8 | Op::PackUnorm2x16 | Op::PackSnorm2x16, _) => {
            random.real(-1.2, 1.2)
        }
        // A driver may take these finely or coarsely, which is the same on a plane.
        (
            Op::Dfdx | Op::Dfdy | Op::Fwidth | Op::DfdxCoarse | Op::DfdyCoarse | Op::FwidthCoarse,
            _,
        ) => {
            let (x, y) = (lane % WIDTH, lane / WIDTH);
            let plane = &mut Random(u64::from(x / 2 + y / 2 * WIDTH) * 4 + index as u64);
            quarters(4, plane) * f64::from(x) + quarters(4, plane) * f64::from(y)
        }
        _ => quarters(4, random),
    }
}

fn operands(case: &Case, lane: u32, random: &mut Random) -> Vec<Vec<Literal>> {
    let operand = |(position, ty): (usize, Type)| {
        let count = match ty {
            Type::Matrix { columns, rows, .. } => columns * rows,
            _ => ty.shape().unwrap().1,
        };
        let scalar = |index| match ty.scalar().unwrap() {
            Scalar::Bool => Literal::Bool(random.pick(&[true, true, false])),
            kind if kind.is_float() => {
                Literal::nearest(kind, float(case, position, index, lane, random))
            }
            kind @ (Scalar::Int64 | Scalar::Uint64) => {
                Literal::from_bits(kind, long(case, position, random))
            }
            kind => Literal::from_bits(kind, integer(case, position, kind, random).into()),
        };
        (0..count.into()).map(scalar).collect()
    };
    case.loaded().enumerate().map(operand).collect()
}

/// What "Precision and Operation of SPIR-V Instructions" grants, and half a unit for the executor's
/// own rounding. Doubles need only be as precise as floats. A bound that Vulkan inherits from a
/// formula is worked out for the domains above; all else is exact on these operands.
fn tolerance(case: &Case, expected: Literal, _: &[Vec<Literal>]) -> f64 {
    const EPSILON: f64 = f32::EPSILON as f64;
    const SQRT: f64 = 2.0 + 2.5;
    const EXP: f64 = 3.0 + 2.0 * 2.0;
    let x = meaning::number(expected).abs();
    let ulps = |count: f64| (count + 0.5) * x.log2().floor().exp2() * EPSILON;
    let log = (4.0 * EPSILON).max(ulps(3.0));
    let (sine, is_half) = (2f64.powi(-11), expected.scalar() == Scalar::Half);
    match case.op {
        // A half has 13 digits fewer.
        Op::Add | Op::Subtract | Op::Multiply | Op::Convert if is_half => 8192.0 * ulps(1.0),
        Op::Divide if is_half => 8192.0 * ulps(2.5),
        Op::Add | Op::Subtract | Op::Multiply | Op::Convert
            if expected.scalar() == Scalar::Double =>
        {
            x * f64::EPSILON
        }
        Op::Add | Op::Subtract | Op::Multiply | Op::Convert => ulps(1.0),
        Op::Divide | Op::Inverse => ulps(2.5),
        Op::UnpackUnorm4x8 | Op::UnpackSnorm4x8 | Op::UnpackUnorm2x16 | Op::UnpackSnorm2x16 => {
            ulps(2.5)
        }
        Op::InverseSqrt => ulps(2.0),
        Op::Sqrt | Op::Norm | Op::Distance => ulps(SQRT),
        Op::Normalize => ulps(SQRT + 2.5),
        Op::Exp | Op::Exp2 => ulps(EXP),
        Op::Log | Op::Log2 => log,
        // exp2(y log2 x), where |y log2 x| is at most 4, and is off by at most 16 epsilons.
        Op::Power => ulps(3.0 + 2.0 * 4.0) + x * 16.0 * EPSILON,
        Op::Sin | Op::Cos => sine,
        Op::Tan => sine * (1.0 + x) / 0.9f64.cos(),
        Op::Asin | Op::Acos | Op::Atan | Op::Atan2 => ulps(4096.0),
        // Each exponential is below 8.
        Op::Sinh | Op::Cosh => (EXP + 1.0) * 4.0 * EPSILON,
        Op::Tanh => (2.0 * (EXP + 1.0) + 2.5) * EPSILON,
        // log(x + sqrt(x x + 1)), whose argument may be 9.5 times smaller than the root.
        Op::Asinh => log + 9.5 * (SQRT + 1.0) * EPSILON,
        Op::Acosh | Op::Atanh => log + (SQRT + 2.0) * EPSILON,
        // t is off by at most 4.5 epsilons, and the curve's slope is at most 1.5.
        Op::Smoothstep => (4.5 * 1.5 + 3.0) * EPSILON,
        // The root is below 4, and the sums below 16.
        Op::Refract => (SQRT * 2.0 + 24.0) * EPSILON,
        _ => 0.0,
    }
}

/// Runs the `part`th quarter of the cases, so that the quarters share the cores.
fn run_quarter(part: usize) {
    let in_compute = |case: &Case| case.op.stages().contains(&Stage::Compute);
    let runs = CASES.chunk_by(|a, b| in_compute(a) == in_compute(b)).flat_map(|run| run.chunks(8));
    let (mut differences, mut count) = (Vec::new(), 0);
    for cases in runs.skip(part).step_by(4) {
        differences.extend(Batch::new(cases).differences(
            &operands,
            &tolerance,
            (&[], None, &Images::new()),
        ));
        count += cases.len();
    }
    println!("ran {count} of {} signatures", CASES.len());
    assert_none(&differences);
}

#[test]
fn the_first_quarter_of_the_signatures_agree() {
    run_quarter(0);
}

#[test]
fn the_second_quarter_of_the_signatures_agree() {
    run_quarter(1);
}

#[test]
fn the_third_quarter_of_the_signatures_agree() {
    run_quarter(2);
}

#[test]
fn the_last_quarter_of_the_signatures_agree() {
    run_quarter(3);
}

#[test]
fn operations_have_as_many_signatures_as_their_descriptions_give() {
    let expected = [
        (Op::Add, 4 * 4 + 3 * 2),
        (Op::Abs, 3 * 4 + 2 * 2),
        (Op::Sin, 4),
        (Op::Equal, 5 * 4 + 3 * 2),
        (Op::Dot, 2 * 3 + 1),
        (Op::MatrixTimesMatrix, 2 * 3 * 3 * 3),
        (Op::Inverse, 2 * 3),
        (Op::AddCarry, 4),
        (Op::Frexp, 2 * 4),
        (Op::Select, 5 * (4 + 3) + 3 * (2 + 1)),
        (Op::Convert, 7 * 6 * 2 + 4 * 3 * 2),
        (Op::Bitcast, 3 * 2 * 4 + 2 * 3 * 2 + 3 * 2 * 2),
        (Op::Construct, 5 * (1 + 3 + 7) + 3 + 2 * 9),
    ];
    for (op, count) in expected {
        assert_eq!(CASES.iter().filter(|case| case.op == op).count(), count, "{op}");
    }
}

#[test]
fn wgsl_expresses_every_signature_without_a_double() {
    for case in CASES.iter() {
        let mut types = case.loaded().chain(case.given.iter().copied());
        assert_eq!(
            case.has_wgsl(),
            types.all(|ty| ty.scalar() != Some(Scalar::Double)),
            "{case:?}"
        );
    }
}
