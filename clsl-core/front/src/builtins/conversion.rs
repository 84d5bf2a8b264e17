//! Conversions between the kinds of numbers. None happens unless it is written.

use super::Library::Pairs;
use super::Lowering::{self, Code, Identity, Library};
use super::row::row;
use super::signature::Pattern::{Is, Like, T};
use super::signature::*;
use super::{Builtin, Calling, Emitter};
use crate::types::Element::{self, Dfloat, Double, Float, Half, Int, Int64, Uint, Uint64};
use crate::types::Ty;
use ir::{Op, Scalar, Value};

const PAIR: Ty = Ty::Scalar(Dfloat);
const OTHERS: Domain = Domain::of(&[Half, Int64, Uint64]);

pub(super) const ROWS: &[Builtin] = &[
    row(
        "float",
        "real &optional prototype",
        "Converts `real` to the float type of `prototype`: `(float x 1d0)` is a `:double`, and \
         `(float x 1.0)` is a `:float`. With no prototype, a double is unchanged and anything else \
         becomes the nearest `:float`.",
        &[
            case(INTEGER_WORDS, &[T], &[Like(Float)], Code(to_single)),
            unary(WIDE_FLOATS, Identity),
            case(OTHERS, &[T], &[Like(Float)], Code(to_single)),
            case(PAIRS, &[T], &[Like(Float)], Code(|e, a| e.extract(a[0], 0))),
            case(PLAIN, &[T, Is(Ty::FLOAT)], &[Like(Float)], Code(to_single)),
            case(
                PLAIN,
                &[T, Is(Ty::DOUBLE)],
                &[Like(Double)],
                Code(|e, a| e.convert(a[0], Scalar::Double)),
            ),
            case(PLAIN, &[T, Is(Ty::Scalar(Half))], &[Like(Half)], Code(to_half)),
            case(PAIRS, &[T, Is(Ty::FLOAT)], &[Like(Float)], Code(|e, a| e.extract(a[0], 0))),
            case(PAIRS, &[T, Is(Ty::DOUBLE)], &[Like(Double)], Library(Pairs, "to-double")),
            case(
                MATRICES,
                &[T, Is(Ty::FLOAT)],
                &[Like(Float)],
                Code(|e, a| convert_matrix(e, a[0], Scalar::Float)),
            ),
            case(
                MATRICES,
                &[T, Is(Ty::DOUBLE)],
                &[Like(Double)],
                Code(|e, a| convert_matrix(e, a[0], Scalar::Double)),
            ),
        ],
    )
    .calling(Calling::Conversion)
    .advice(instead),
    row(
        "int",
        "real",
        "Converts to `:int`. An integer keeps its low 32 bits. A float is truncated and clamped \
         to the range, and a NaN becomes 0.",
        &[
            case(INTEGER_WORDS, &[T], &[Like(Int)], Code(|e, a| e.bitcast(a[0], Scalar::Int))),
            case(FLOATS, &[T], &[Like(Int)], Code(|e, a| to_integer(e, a[0], Scalar::Int))),
            case(PAIRS, &[T], &[Like(Int)], Library(Pairs, "to-int")),
            case(LONGS, &[T], &[Like(Int)], Code(|e, a| e.convert(a[0], Scalar::Int))),
        ],
    )
    .calling(Calling::Conversion)
    .advice(instead),
    row(
        "uint",
        "real",
        "Converts to `:uint`. An integer keeps its low 32 bits. A float is truncated and clamped \
         to the range, and a NaN becomes 0.",
        &[
            case(INTEGER_WORDS, &[T], &[Like(Uint)], Code(|e, a| e.bitcast(a[0], Scalar::Uint))),
            case(FLOATS, &[T], &[Like(Uint)], Code(|e, a| to_integer(e, a[0], Scalar::Uint))),
            case(PAIRS, &[T], &[Like(Uint)], Library(Pairs, "to-uint")),
            case(LONGS, &[T], &[Like(Uint)], Code(|e, a| e.convert(a[0], Scalar::Uint))),
        ],
    )
    .calling(Calling::Conversion)
    .advice(instead),
    row(
        "int64",
        "real",
        "Converts to `:int64`. An integer keeps its value, or its 64 bits if that does not fit. A \
         float is truncated and clamped to the range, and a NaN becomes 0.",
        &[
            case(LONGS, &[T], &[Like(Int64)], Code(|e, a| e.bitcast(a[0], Scalar::Int64))),
            case(INTEGER_WORDS, &[T], &[Like(Int64)], Code(|e, a| e.convert(a[0], Scalar::Int64))),
            case(FLOATS, &[T], &[Like(Int64)], Code(|e, a| to_integer(e, a[0], Scalar::Int64))),
        ],
    )
    .calling(Calling::Conversion)
    .advice(instead),
    row(
        "uint64",
        "real",
        "Converts to `:uint64`. An integer keeps its value, or its 64 bits if that does not fit. A \
         float is truncated and clamped to the range, and a NaN becomes 0.",
        &[
            case(
                Domain::of(&[Uint64, Int64]),
                &[T],
                &[Like(Uint64)],
                Code(|e, a| e.bitcast(a[0], Scalar::Uint64)),
            ),
            case(
                INTEGER_WORDS,
                &[T],
                &[Like(Uint64)],
                Code(|e, a| e.convert(a[0], Scalar::Uint64)),
            ),
            case(FLOATS, &[T], &[Like(Uint64)], Code(|e, a| to_integer(e, a[0], Scalar::Uint64))),
        ],
    )
    .calling(Calling::Conversion)
    .advice(instead),
    row(
        "half",
        "real",
        "Converts to the nearest `:half`. Past 65504 that is an infinity.",
        &[case(PLAIN, &[T], &[Like(Half)], Code(to_half))],
    )
    .calling(Calling::Conversion)
    .advice(instead),
    // Pairs come first, so that a written number becomes one with no double in the module.
    row(
        "dfloat",
        "real",
        "Converts to the nearest float pair.",
        &[
            unary(PAIRS, Identity),
            case(INTEGER_WORDS, &[T], &[Like(Dfloat)], Library(Pairs, "from-integer")),
            case(
                Domain::of(&[Float, Half]),
                &[T],
                &[Like(Dfloat)],
                Code(|e, a| {
                    let high = to_single(e, a);
                    let low = e.number(high, 0);
                    pair(e, &[high, low])
                }),
            ),
            case(DOUBLES, &[T], &[Like(Dfloat)], Library(Pairs, "from-double")),
        ],
    )
    .calling(Calling::Conversion)
    .advice(instead),
];

/// How the library makes a float pair and takes one apart.
pub(super) static PAIR_PARTS: &[Builtin] = &[
    row(
        "pair",
        "high low",
        "",
        &[case(ONCE, &[Is(Ty::FLOAT), Is(Ty::FLOAT)], &[Is(PAIR)], Code(pair))],
    ),
    row(
        "high",
        "pair",
        "",
        &[case(ONCE, &[Is(PAIR)], &[Is(Ty::FLOAT)], Code(|e, a| e.extract(a[0], 0)))],
    ),
    row(
        "low",
        "pair",
        "",
        &[case(ONCE, &[Is(PAIR)], &[Is(Ty::FLOAT)], Code(|e, a| e.extract(a[0], 1)))],
    ),
];

fn instead(types: &[Ty]) -> Option<&'static str> {
    match types.first()?.element()? {
        Element::Bool => Some("A boolean is not a number: write (if test 1 0)."),
        element if element.is_complex() => Some("Take its REALPART, IMAGPART or ABS."),
        _ => None,
    }
}

fn to_single(e: &mut Emitter, operands: &[Value]) -> Value {
    e.convert(operands[0], Scalar::Float)
}

/// A single holds every integer that a half does, and few devices convert those of 64 bits at once.
fn to_half(e: &mut Emitter, operands: &[Value]) -> Value {
    let is_integer = e.shape(operands[0]).0.is_integer();
    let float = if is_integer { to_single(e, operands) } else { operands[0] };
    e.convert(float, Scalar::Half)
}

/// The integers of 32 bits that are nearest to those of 64, which are read as signed if `narrow`
/// is. So an index or a count that is out of range stays so.
pub(crate) fn narrowing(narrow: Element) -> Lowering {
    fn to(e: &mut Emitter, long: Value, narrow: Scalar) -> Value {
        let mut long =
            e.bitcast(long, if narrow.is_signed() { Scalar::Int64 } else { Scalar::Uint64 });
        let (range, allowed) = (e.range(long), narrow.range());
        if range.low < *allowed.start() {
            long = e.with(Op::Max, long, *allowed.start() as f64);
        }
        if range.high > *allowed.end() {
            long = e.with(Op::Min, long, *allowed.end() as f64);
        }
        e.convert(long, narrow)
    }
    match narrow {
        Int => Code(|e, a| to(e, a[0], Scalar::Int)),
        _ => Code(|e, a| to(e, a[0], Scalar::Uint)),
    }
}

fn pair(e: &mut Emitter, halves: &[Value]) -> Value {
    let ty = e.ir_type(Ty::shaped(Dfloat, e.shape(halves[0]).1));
    e.construct(ty, halves)
}

fn convert_matrix(e: &mut Emitter, matrix: Value, scalar: Scalar) -> Value {
    let ir::Type::Matrix { columns, rows, .. } = e.type_of(matrix) else { return matrix };
    let column = |index| {
        let column = e.extract(matrix, index);
        e.convert(column, scalar)
    };
    let parts: Vec<_> = (0..columns.into()).map(column).collect();
    e.construct(ir::Type::Matrix { scalar, columns, rows }, &parts)
}

/// Truncates floats. One out of range gives the nearest integer in range, and a NaN, for which no
/// comparison holds, gives 0.
pub(super) fn to_integer(e: &mut Emitter, float: Value, integer: Scalar) -> Value {
    let (least, most) = integer.range().into_inner();
    let (least, past) = (least as f64, (most + 1) as f64);
    if !e.guarded || e.is_always(float, |x| (least..past).contains(&x)) {
        return e.convert(float, integer);
    }
    let high_enough = e.with(Op::GreaterEqual, float, least);
    let low_enough = e.with(Op::Less, float, past);
    let fits = e.op(Op::And, [high_enough, low_enough]);
    let safe = e.or_else(fits, float, 0);
    let mut result = e.convert(safe, integer);
    if integer.is_signed() {
        let below = e.with(Op::Less, float, least);
        result = e.replace(below, least, result);
    }
    let (above, most) = (e.with(Op::GreaterEqual, float, past), e.integer(result, most));
    e.select(above, most, result)
}
