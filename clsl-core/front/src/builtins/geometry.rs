//! The GPU's vocabulary for vectors, matrices and blending, which Lisp has no names for.

use super::Library::Pairs;
use super::Lowering::{Code, Library, Op as Does};
use super::arithmetic::{by_column, dimensions};
use super::row::row;
use super::signature::Pattern::{AnyOf, Component, Each, From, T};
use super::signature::*;
use super::{Builtin, Emitter};
use crate::types::Ty;
use ir::{Op, Value};

const THREE: &[Pattern] = &[Each, Each, Each];

pub(super) const ROWS: &[Builtin] = &[
    row(
        "dot",
        "a b",
        "The dot product.",
        &[case(EACH_FLOAT.vectors(), &[T, T], &[Component], Does(Op::Dot))],
    ),
    row(
        "cross",
        "a b",
        "The cross product of two three-component vectors.",
        &[case(FLOATS.width(3), &[T, T], &[T], Does(Op::Cross))],
    ),
    row(
        "norm",
        "vector",
        "The Euclidean length. This is GLSL's `length`.",
        &[case(FLOATS, &[T], &[Component], Does(Op::Norm))],
    ),
    row(
        "distance",
        "a b",
        "The Euclidean distance between two points.",
        &[case(FLOATS, &[T, T], &[Component], Does(Op::Distance))],
    ),
    row(
        "normalize",
        "vector",
        "`vector` scaled to a Euclidean length of 1.",
        &[unary(FLOATS, Does(Op::Normalize))],
    ),
    row(
        "reflect",
        "incident normal",
        "`incident` reflected off a surface with the unit normal `normal`.",
        &[case(FLOATS, &[T, T], &[T], Does(Op::Reflect))],
    ),
    row(
        "refract",
        "incident normal eta",
        "The unit vector `incident` refracted at a surface, where `eta` is the ratio of the \
         refractive indices. It is zero for total internal reflection.",
        &[case(FLOATS, &[T, T, Component], &[T], Does(Op::Refract))],
    ),
    row(
        "face-forward",
        "normal incident reference",
        "`normal` if `(dot reference incident)` is negative, and otherwise its negation.",
        &[case(FLOATS, &[T, T, T], &[T], Does(Op::FaceForward))],
    ),
    row(
        "mix",
        "a b amount",
        "Linear interpolation: `a` when `amount` is 0, and `b` when it is 1.",
        &[case(WIDE_FLOATS, THREE, &[T], Does(Op::Mix)), case(HALVES, THREE, &[T], Code(blend))],
    ),
    row(
        "clamp",
        "real low high",
        "`(min (max real low) high)`.",
        &[
            case(PLAIN, THREE, &[T], Code(clamp)),
            case(PAIRS, THREE, &[T], Library(Pairs, "between")),
        ],
    ),
    row(
        "smoothstep",
        "from to x",
        "Smooth cubic interpolation from 0, when `x` is at or before `from`, to 1, when it is at \
         or past `to`. Equal edges make a step.",
        &[case(FLOATS, THREE, &[T], Code(smoothstep))],
    ),
    row("saturate", "float", "`(clamp float 0 1)`.", &[unary(EACH_FLOAT, Code(saturate))]),
    row(
        "step",
        "edge x",
        "0 where `x` is less than `edge`, and 1 elsewhere.",
        &[binary(EACH_FLOAT, Code(step))],
    ),
    row(
        "fract",
        "float",
        "`(- float (ffloor float))`, as in GLSL. Of a tiny negative number that rounds to 1.",
        &[unary(FLOATS, Code(fraction))],
    ),
    row(
        "fma",
        "a b c",
        "`(+ (* a b) c)`, which the GPU may compute with a single rounding.",
        &[
            case(WIDE_FLOATS, THREE, &[T], Does(Op::Fma)),
            case(HALVES, THREE, &[T], Code(multiply_add)),
        ],
    ),
    row(
        "transpose",
        "matrix",
        "The matrix whose columns are `matrix`'s rows.",
        &[case(MATRICES, &[T], &[From(transposed)], Does(Op::Transpose))],
    ),
    row(
        "determinant",
        "matrix",
        "The determinant of a square matrix.",
        &[case(SQUARES, &[T], &[Component], Does(Op::Determinant))],
    ),
    row(
        "inverse",
        "matrix",
        "The inverse of a square matrix.",
        &[unary(SQUARES, Does(Op::Inverse))],
    ),
    row(
        "outer-product",
        "column row",
        "The matrix product of a column and a row.",
        &[case(
            WIDE_FLOATS.vectors(),
            &[T, AnyOf(vectors_like)],
            &[From(outer)],
            Does(Op::OuterProduct),
        )],
    ),
    row(
        "matrix-component-product",
        "a b",
        "The component-wise product of two matrices.",
        &[case(MATRICES, &[T, T], &[T], Code(|e, a| by_column(e, Op::Multiply, a)))],
    ),
];

fn transposed(parameters: &[Ty]) -> Ty {
    let (element, rows, columns) = dimensions(parameters[0]);
    Ty::Matrix { element, columns, rows }
}

fn vectors_like(vector: Ty) -> Vec<Ty> {
    (2..=4).map(|width| Ty::Vector(dimensions(vector).0, width)).collect()
}

fn outer(parameters: &[Ty]) -> Ty {
    let ((element, _, rows), (_, _, columns)) =
        (dimensions(parameters[0]), dimensions(parameters[1]));
    Ty::Matrix { element, columns, rows }
}

/// Whether the GPU's own operation will do: it is undefined for bounds out of order.
fn in_order(e: &Emitter, low: Value, high: Value) -> bool {
    match e.constants(low).zip(e.constants(high)) {
        Some((low, high)) => low.iter().zip(&high).all(|(low, high)| low < high),
        None => !e.guarded,
    }
}

fn clamp(e: &mut Emitter, operands: &[Value]) -> Value {
    if in_order(e, operands[1], operands[2]) {
        return e.build(Op::Clamp, operands);
    }
    let raised = e.build(Op::Max, &operands[..2]);
    e.op(Op::Min, [raised, operands[2]])
}

fn multiply_add(e: &mut Emitter, operands: &[Value]) -> Value {
    let product = e.build(Op::Multiply, &operands[..2]);
    e.op(Op::Add, [product, operands[2]])
}

fn blend(e: &mut Emitter, operands: &[Value]) -> Value {
    let (from, to, amount) = (operands[0], operands[1], operands[2]);
    let one = e.number(amount, 1);
    let rest = e.op(Op::Subtract, [one, amount]);
    let kept = e.op(Op::Multiply, [from, rest]);
    multiply_add(e, &[to, amount, kept])
}

fn saturate(e: &mut Emitter, operands: &[Value]) -> Value {
    let [low, high] = [0, 1].map(|bound| e.number(operands[0], bound));
    e.op(Op::Clamp, [operands[0], low, high])
}

fn step(e: &mut Emitter, operands: &[Value]) -> Value {
    let (is_below, one) = (e.op(Op::Less, [operands[1], operands[0]]), e.number(operands[1], 1));
    e.replace(is_below, 0, one)
}

fn fraction(e: &mut Emitter, operands: &[Value]) -> Value {
    let whole = e.op(Op::Floor, [operands[0]]);
    e.op(Op::Subtract, [operands[0], whole])
}

fn smoothstep(e: &mut Emitter, operands: &[Value]) -> Value {
    let (from, to, x) = (operands[0], operands[1], operands[2]);
    if in_order(e, from, to) {
        return e.build(Op::Smoothstep, operands);
    }
    let [gone, whole] = [x, to].map(|end| e.op(Op::Subtract, [end, from]));
    // Edges that meet make a step, with no division by a zero whose sign a driver may lose.
    let (meet, is_past) = (e.with(Op::Equal, whole, 0), e.op(Op::GreaterEqual, [x, to]));
    let whole = e.replace(meet, 1, whole);
    let along = e.op(Op::Divide, [gone, whole]);
    let [zero, one] = [0, 1].map(|edge| e.number(x, edge));
    let step = e.select(is_past, one, zero);
    let along = e.select(meet, step, along);
    e.op(Op::Smoothstep, [zero, one, along])
}
