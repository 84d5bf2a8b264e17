//! The signs, exponents and bits of floats, and their packings into integers.

use super::Lowering::{Code, Op as Does, Several};
use super::row::row;
use super::signature::Pattern::{Counts, Is, Like, T};
use super::signature::*;
use super::{Builtin, Emitter, Wanted};
use crate::types::Element::{Float, Int, Uint};
use crate::types::Ty;
use ir::{Literal, Op, Scalar, Type, Value};

const WORDS: Ty = Ty::Vector(Uint, 2);
const SIGN_BIT: u32 = 1 << 31;

macro_rules! packing {
    ($name:literal, $op:ident, $from:expr, $to:expr, $documentation:literal) => {
        row($name, "value", $documentation, &[case(ONCE, &[Is($from)], &[Is($to)], Does(Op::$op))])
    };
}

pub(super) const ROWS: &[Builtin] = &[
    row(
        "float-sign",
        "float &optional magnitude",
        "`magnitude` (by default 1) with the sign of `float`.",
        &[
            unary(FLOATS, Code(|e, a| sign(e, a[0]))),
            binary(FLOATS, Code(|e, a| with_sign(e, a[0], a[1]))),
        ],
    ),
    row(
        "decode-float",
        "float",
        "Three values: the significand (from 1/2 up to 1), the power of two, and the sign (1 or \
         -1). An infinity or a NaN returns its magnitude and the exponent 0.",
        &[case(FLOATS, &[T], &[T, Like(Int), T], Several(decode))],
    ),
    row(
        "scale-float",
        "float exponent",
        "`float` times two to the power `exponent`. A `:uint` exponent is reinterpreted as signed.",
        &[case(FLOATS, &[T, Counts], &[T], Code(scale))],
    )
    .constraint(super::Constraint::SignedCount),
    row(
        "float-bits",
        "float",
        "The bits of a `:float`, as a `:uint`.",
        &[case(SINGLES_ONLY, &[T], &[Like(Uint)], Code(|e, a| e.bitcast(a[0], Scalar::Uint)))],
    ),
    row(
        "float-from-bits",
        "bits",
        "Reinterprets the bits of a 32-bit integer as a `:float`.",
        &[case(INTEGER_WORDS, &[T], &[Like(Float)], Code(|e, a| e.bitcast(a[0], Scalar::Float)))],
    ),
    packing!(
        "pack-unorm-4x8",
        PackUnorm4x8,
        Ty::VEC4,
        Ty::UINT,
        "Packs four floats from 0 to 1 into the bytes of a `:uint`, with the first in the lowest \
         byte."
    ),
    packing!(
        "pack-snorm-4x8",
        PackSnorm4x8,
        Ty::VEC4,
        Ty::UINT,
        "Packs four floats from -1 to 1 into the signed bytes of a `:uint`."
    ),
    packing!(
        "pack-unorm-2x16",
        PackUnorm2x16,
        Ty::VEC2,
        Ty::UINT,
        "Packs two floats from 0 to 1 into the 16-bit halves of a `:uint`, with the first in the \
         low half."
    ),
    packing!(
        "pack-snorm-2x16",
        PackSnorm2x16,
        Ty::VEC2,
        Ty::UINT,
        "Packs two floats from -1 to 1 into the signed 16-bit halves of a `:uint`."
    ),
    packing!(
        "pack-half-2x16",
        PackHalf2x16,
        Ty::VEC2,
        Ty::UINT,
        "Packs two floats into a `:uint`, as 16-bit floats."
    ),
    packing!("unpack-unorm-4x8", UnpackUnorm4x8, Ty::UINT, Ty::VEC4, "Undoes `pack-unorm-4x8`."),
    packing!("unpack-snorm-4x8", UnpackSnorm4x8, Ty::UINT, Ty::VEC4, "Undoes `pack-snorm-4x8`."),
    packing!("unpack-unorm-2x16", UnpackUnorm2x16, Ty::UINT, Ty::VEC2, "Undoes `pack-unorm-2x16`."),
    packing!("unpack-snorm-2x16", UnpackSnorm2x16, Ty::UINT, Ty::VEC2, "Undoes `pack-snorm-2x16`."),
    packing!("unpack-half-2x16", UnpackHalf2x16, Ty::UINT, Ty::VEC2, "Undoes `pack-half-2x16`."),
    row(
        "pack-double-2x32",
        "words",
        "Makes a `:double` from two 32-bit words, low word first.",
        &[case(
            ONCE,
            &[Is(WORDS)],
            &[Is(Ty::DOUBLE)],
            Code(|e, a| e.build_typed(Op::Bitcast, Type::DOUBLE, a)),
        )],
    ),
    row(
        "unpack-double-2x32",
        "double",
        "The two 32-bit words of a `:double`, low word first.",
        &[case(ONCE, &[Is(Ty::DOUBLE)], &[Is(WORDS)], Code(|e, a| words(e, a[0])))],
    ),
];

fn words(e: &mut Emitter, double: Value) -> Value {
    e.build_typed(Op::Bitcast, Type::Vector(Scalar::Uint, 2), &[double])
}

/// `magnitude` with the sign bit of `float`. Bits tell -0.0 from 0.0, as a GPU's arithmetic need
/// not.
pub(super) fn with_sign(e: &mut Emitter, float: Value, magnitude: Value) -> Value {
    let signed = copy_sign_bit(e, float, magnitude);
    e.with_slope(signed, magnitude, |e| {
        let signs = [float, magnitude].map(|it| sign(e, it));
        e.op(Op::Multiply, signs)
    })
}

fn copy_sign_bit(e: &mut Emitter, float: Value, magnitude: Value) -> Value {
    let combine = |e: &mut Emitter, [signed, unsigned]: [Value; 2], sign_bits: Value| {
        let other_bits = e.op(Op::Lognot, [sign_bits]);
        let parts =
            [e.op(Op::Logand, [signed, sign_bits]), e.op(Op::Logand, [unsigned, other_bits])];
        e.op(Op::Logior, parts)
    };
    if e.is(float, Scalar::Float) {
        let bits = [float, magnitude].map(|value| e.bitcast(value, Scalar::Uint));
        let sign_bits = e.number(bits[0], SIGN_BIT);
        let combined = combine(e, bits, sign_bits);
        return e.bitcast(combined, Scalar::Float);
    }
    let sign_bits = [0, SIGN_BIT].map(|word| e.literal(Literal::Uint(word)));
    let sign_bits = e.construct(Type::Vector(Scalar::Uint, 2), &sign_bits);
    e.each_component([float, magnitude], |e, doubles| {
        let bits = doubles.map(|double| words(e, double));
        let combined = combine(e, bits, sign_bits);
        e.build_typed(Op::Bitcast, Type::DOUBLE, &[combined])
    })
}

pub(super) fn sign(e: &mut Emitter, float: Value) -> Value {
    let one = e.number(float, 1);
    with_sign(e, float, one)
}

/// Whether each component is an infinity or a NaN.
fn is_special(e: &mut Emitter, float: Value) -> Value {
    let tests = [Op::IsNan, Op::IsInf].map(|test| e.op(test, [float]));
    e.op(Op::Or, tests)
}

/// The significand and the exponent of finite floats.
fn frexp(e: &mut Emitter, float: Value) -> [Value; 2] {
    let tuple = e.tuple(&[e.type_of(float), Type::shaped(Scalar::Int, e.shape(float).1)]);
    let parts = e.build_typed(Op::Frexp, tuple, &[float]);
    [0, 1].map(|index| e.extract(parts, index))
}

fn decode(e: &mut Emitter, operands: &[Value], wanted: Wanted) -> Vec<Value> {
    let float = operands[0];
    let mut values = Vec::new();
    if wanted.has(0) || wanted.has(1) {
        let magnitude = e.op(Op::Abs, [float]);
        let special = e.guarded.then(|| is_special(e, float));
        let finite = special.map_or(magnitude, |special| e.replace(special, 0, magnitude));
        let [significand, exponent] = frexp(e, finite);
        if wanted.has(0) {
            values.push(
                special.map_or(significand, |special| e.select(special, magnitude, significand)),
            );
        }
        values.extend(wanted.has(1).then_some(exponent));
    }
    values.extend(wanted.has(2).then(|| sign(e, float)));
    values
}

/// Two to each `exponent`, which a normal float of type `scalar` must have.
fn power_of_two(e: &mut Emitter, exponent: Value, scalar: Scalar) -> Value {
    let biased = e.with(Op::Add, exponent, bias(scalar));
    if scalar == Scalar::Float {
        let bits = e.with(Op::ShiftLeft, biased, f32::MANTISSA_DIGITS - 1);
        return e.bitcast(bits, scalar);
    }
    let tops = e.with(Op::ShiftLeft, biased, f64::MANTISSA_DIGITS - 1 - 32);
    e.each_component([tops], |e, [top]| {
        let low = e.number(top, 0);
        let words = e.construct(Type::Vector(Scalar::Int, 2), &[low, top]);
        e.build_typed(Op::Bitcast, Type::DOUBLE, &[words])
    })
}

fn bias(scalar: Scalar) -> i32 {
    (if scalar == Scalar::Double { f64::MAX_EXP } else { f32::MAX_EXP }) - 1
}

/// A far exponent is added to the float's own. As several factors it could overflow on the way,
/// since a driver may multiply them in any order.
fn scale(e: &mut Emitter, operands: &[Value]) -> Value {
    let (float, (scalar, _)) = (operands[0], e.shape(operands[0]));
    let bias = bias(scalar);
    let exponent = e.bitcast(operands[1], Scalar::Int);
    let exponent = e.with(Op::Min, exponent, 4 * bias);
    if e.is_always(exponent, |n| n.abs() < bias.into()) {
        let factor = power_of_two(e, exponent, scalar);
        return e.op(Op::Multiply, [float, factor]);
    }
    let tests = [is_special(e, float), e.with(Op::Equal, float, 0)];
    let is_fixed = e.op(Op::Or, tests);
    let ordinary = e.replace(is_fixed, 1, float);
    let [significand, own] = frexp(e, ordinary);
    let exponent = e.with(Op::Max, exponent, -4 * bias);
    let sum = e.op(Op::Add, [own, exponent]);
    let bounds = [2 - 2 * bias, 2 * bias].map(|bound| e.number(sum, bound));
    let sum = e.op(Op::Clamp, [sum, bounds[0], bounds[1]]);
    let half = e.with(Op::ShiftRight, sum, 1);
    let halves = [half, e.op(Op::Subtract, [sum, half])];
    let scaled = halves.into_iter().fold(significand, |scaled, half| {
        let factor = power_of_two(e, half, scalar);
        e.op(Op::Multiply, [scaled, factor])
    });
    let scaled = e.select(is_fixed, float, scaled);
    e.with_slope(scaled, float, |e| {
        let one = e.number(float, 1);
        scale(e, &[one, operands[1]])
    })
}
