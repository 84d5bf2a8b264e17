//! Roots, powers, logarithms, and the circular and hyperbolic functions.

use super::Library::{Complex, Pairs, Powers};
use super::Lowering::{Code, Library, Op as Does};
use super::division::divide;
use super::hyperbolic::hyperbolic;
use super::row::row;
use super::signature::Pattern::{AnyOf, Each, Part, T};
use super::signature::*;
use super::{Builtin, Calling, Emitter};
use crate::types::{Element, Ty};
use ir::{Op, Scalar, Value};

/// A row for a function that GPUs compute of `:float`s, and the library of complex numbers.
macro_rules! function {
    ($name:literal, hyperbolic $op:ident, $documentation:literal) => {
        function!($name, Code(|e, a| hyperbolic(e, Op::$op, a[0])), $documentation)
    };
    ($name:literal, $op:ident, $documentation:literal) => {
        function!($name, Does(Op::$op), $documentation)
    };
    ($name:literal, $lowering:expr, $documentation:literal) => {
        row(
            $name,
            "number",
            $documentation,
            &[
                unary(SINGLES, $lowering),
                unary(COMPLEX, Library(Complex, concat!("complex-", $name))),
            ],
        )
        .advice(only_singles)
    };
}

pub(super) const ROWS: &[Builtin] = &[
    row(
        "sqrt",
        "number",
        "The square root. For a negative real number it is a NaN; use `(sqrt (complex x))` for the \
         complex root.",
        &[
            unary(FLOATS, Does(Op::Sqrt)),
            unary(PAIRS, Library(Pairs, "root")),
            unary(COMPLEXES, Library(Complex, "root")),
        ],
    )
    .advice(|types| {
        types.first()?.element()?.is_integer().then_some(
            "ISQRT returns the whole part of an integer's square root. For a fractional result, \
             convert the integer with FLOAT.",
        )
    }),
    row(
        "inverse-sqrt",
        "float",
        "The reciprocal of the square root.",
        &[unary(FLOATS, Does(Op::InverseSqrt))],
    ),
    row(
        "isqrt",
        "integer",
        "The square root of `integer`, rounded down. It is 0 for a negative integer.",
        &[unary(INTEGER_WORDS, Code(isqrt)), unary(LONGS, Library(Powers, "long-root"))],
    ),
    row(
        "gcd",
        "&rest integers",
        "The greatest common divisor, which is never negative.",
        &[
            binary(INTEGERS, Library(Powers, "common-divisor")),
            unary(INTEGERS, Library(Powers, "magnitude")),
        ],
    )
    .calling(Calling::Reduce),
    row(
        "lcm",
        "&rest integers",
        "The least common multiple, which is never negative.",
        &[
            binary(INTEGERS, Library(Powers, "common-multiple")),
            unary(INTEGERS, Library(Powers, "magnitude")),
        ],
    )
    .calling(Calling::Reduce),
    row(
        "expt",
        "base power",
        "`base` raised to `power`. An integer power is computed by repeated multiplication, so it \
         is correct for a negative base. If `base` is an integer, `power` must be constant or \
         unsigned, because a negative power would give a ratio.",
        &[
            case(INTEGERS, &[T, AnyOf(naturals)], &[T], Library(Powers, "natural-power")),
            case(
                Domain::of(&[Element::Float, Element::Double, Element::Dfloat, Element::Half]),
                &[T, AnyOf(integers)],
                &[T],
                Library(Powers, "integer-power"),
            ),
            binary(SINGLES, Code(power)),
            case(COMPLEXES, &[T, AnyOf(integers)], &[T], Library(Powers, "integer-power")),
            case(COMPLEX, &[T, Part], &[T], Library(Complex, "complex-expt")),
            case(COMPLEX, &[Part, T], &[T], Library(Complex, "complex-expt")),
            binary(COMPLEX, Library(Complex, "complex-expt")),
        ],
    )
    .calling(Calling::Power)
    .advice(|types| match types {
        [base, Ty::INT] if base.element()?.is_integer() => Some(
            "A negative power of an integer is a ratio, which a GPU can't hold. Make the base a \
             float, or convert the power with UINT if it is never negative.",
        ),
        _ => only_singles(types),
    }),
    function!("exp", Exp, "e raised to the power `number`."),
    row(
        "log",
        "number &optional base",
        "The logarithm to `base`, or the natural logarithm if there is no base.",
        &[
            unary(SINGLES, Does(Op::Log)),
            case(SINGLES, &[Each, Each], &[T], Code(logarithm)),
            unary(COMPLEX, Library(Complex, "complex-log")),
            case(COMPLEX, &[T, Part], &[T], Library(Complex, "log-to-base")),
            case(COMPLEX, &[Part, T], &[T], Library(Complex, "log-to-base")),
            binary(COMPLEX, Library(Complex, "log-to-base")),
        ],
    )
    .advice(only_singles),
    row("exp2", "float", "2 to the power `float`.", &[unary(SINGLES, Does(Op::Exp2))])
        .advice(only_singles),
    row("log2", "float", "The logarithm to base 2.", &[unary(SINGLES, Does(Op::Log2))])
        .advice(only_singles),
    row(
        "radians",
        "degrees",
        "An angle in radians.",
        &[unary(FLOATS, Code(|e, a| e.with(Op::Multiply, a[0], 1f64.to_radians())))],
    ),
    row(
        "degrees",
        "radians",
        "An angle in degrees.",
        &[unary(FLOATS, Code(|e, a| e.with(Op::Multiply, a[0], 1f64.to_degrees())))],
    ),
    function!("sin", Sin, "The sine of an angle in radians."),
    function!("cos", Cos, "The cosine of an angle in radians."),
    function!("tan", Tan, "The tangent of an angle in radians."),
    function!("asin", Asin, "The arc sine, in radians."),
    function!("acos", Acos, "The arc cosine, in radians."),
    row(
        "atan",
        "y &optional x",
        "The arc tangent of `y`. With `x`, the angle of the point (x, y), from -pi to pi, like \
         `atan2`.",
        &[
            unary(SINGLES, Does(Op::Atan)),
            binary(SINGLES, Code(angle)),
            unary(COMPLEX, Library(Complex, "complex-atan")),
        ],
    )
    .advice(only_singles),
    function!("sinh", hyperbolic Sinh, "The hyperbolic sine."),
    function!("cosh", hyperbolic Cosh, "The hyperbolic cosine."),
    function!("tanh", hyperbolic Tanh, "The hyperbolic tangent."),
    function!("asinh", hyperbolic Asinh, "The inverse of `sinh`."),
    function!("acosh", hyperbolic Acosh, "The inverse of `cosh`."),
    function!("atanh", hyperbolic Atanh, "The inverse of `tanh`."),
];

/// A power is not narrowed as a count is, since its parity matters.
fn integers(_: Ty) -> Vec<Ty> {
    [Element::Int, Element::Uint, Element::Int64, Element::Uint64].map(Ty::Scalar).into()
}

fn naturals(_: Ty) -> Vec<Ty> {
    vec![Ty::UINT, Ty::Scalar(Element::Uint64)]
}

pub(super) fn only_singles(types: &[Ty]) -> Option<&'static str> {
    types.iter().find_map(|ty| match ty.element()? {
        Element::Double | Element::Dcomplex => Some(
            "GPUs compute it only in single precision, not for doubles: convert with (float x \
             1.0).",
        ),
        Element::Dfloat => {
            Some("GPUs compute it only in single precision: convert the float pair with (float x).")
        }
        _ => None,
    })
}

/// The float root is off by one at most, either way.
fn isqrt(e: &mut Emitter, operands: &[Value]) -> Value {
    let (scalar, _) = e.shape(operands[0]);
    let natural = if scalar == Scalar::Int && e.guarded {
        e.with(Op::Max, operands[0], 0)
    } else {
        operands[0]
    };
    let natural = e.bitcast(natural, Scalar::Uint);
    let float = e.convert(natural, Scalar::Float);
    let float_root = e.op(Op::Sqrt, [float]);
    let guess = e.convert(float_root, Scalar::Uint);
    let guess = e.with(Op::Min, guess, u16::MAX);
    let square = e.op(Op::Multiply, [guess, guess]);
    let too_high = e.op(Op::Greater, [square, natural]);
    let left = e.op(Op::Subtract, [natural, square]);
    let twice = e.op(Op::Add, [guess, guess]);
    let too_low = e.op(Op::Greater, [left, twice]);
    let [lower, higher] = [Op::Subtract, Op::Add].map(|op| e.with(op, guess, 1));
    let root = e.select(too_low, higher, guess);
    let root = e.select(too_high, lower, root);
    e.bitcast(root, scalar)
}

/// A GPU's power is undefined for a negative base, where Lisp's is real if the power is whole.
fn power(e: &mut Emitter, operands: &[Value]) -> Value {
    let (base, power) = (operands[0], operands[1]);
    if e.is_always(base, |n| n == 2.0) {
        return e.op(Op::Exp2, [power]);
    }
    if !e.guarded || e.is_always(base, |n| n > 0.0) || e.is_always(power, |n| n.fract() != 0.0) {
        return e.op(Op::Power, [base, power]);
    }
    let [whole, even] = [power, e.with(Op::Multiply, power, 0.5)].map(|value| {
        let floor = e.op(Op::Floor, [value]);
        e.op(Op::Equal, [floor, value])
    });
    let negative = e.with(Op::Less, base, 0);
    let mirrored = e.op(Op::And, [negative, whole]);
    let opposite = e.op(Op::Negate, [base]);
    let base = e.select(mirrored, opposite, base);
    let result = e.op(Op::Power, [base, power]);
    let odd = e.op(Op::Not, [even]);
    let flips = e.op(Op::And, [mirrored, odd]);
    let flipped = e.op(Op::Negate, [result]);
    let result = e.select(flips, flipped, result);
    let none = e.with(Op::Equal, power, 0);
    let defined = e.replace(none, 1, result);
    e.with_slope(defined, result, |e| e.number(result, 1))
}

fn logarithm(e: &mut Emitter, operands: &[Value]) -> Value {
    let number = e.op(Op::Log2, [operands[0]]);
    if e.is_always(operands[1], |n| n == 2.0) {
        return number;
    }
    let base = e.op(Op::Log2, [operands[1]]);
    divide(e, number, base)
}

/// A GPU's angle is undefined at the origin, where Lisp's is 0, or pi if `x` is -0.0.
fn angle(e: &mut Emitter, operands: &[Value]) -> Value {
    let (y, mut x) = (operands[0], operands[1]);
    if e.guarded {
        let zeros = [x, y].map(|value| e.with(Op::Equal, value, 0));
        let origin = e.op(Op::And, zeros);
        let side = super::floats::sign(e, x);
        x = e.select(origin, side, x);
    }
    e.op(Op::Atan2, [y, x])
}
