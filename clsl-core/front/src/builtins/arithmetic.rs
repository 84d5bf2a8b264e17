//! `+`, `-`, `*`, `/` and the functions of sign and order.

use super::Calling::Reduce;
use super::Library::{Complex, Pairs};
use super::Lowering::{Code, Identity, Library, Op as Does};
use super::division::divide;
use super::row::row;
use super::signature::Pattern::{AnyOf, Component, From, Part, T};
use super::signature::*;
use super::{Builtin, Constraint, Emitter};
use crate::types::{Element, Ty};
use ir::{Op, ScalarKind, Type, Value};

pub(super) const ROWS: &[Builtin] = &[
    row(
        "+",
        "&rest numbers",
        "The sum. Integers wrap. Matrices add to matrices of their own type.",
        &[
            binary(PLAIN, Does(Op::Add)),
            binary(PAIRS, Library(Pairs, "add")),
            case(MATRICES, &[T, T], &[T], Code(|e, a| by_column(e, Op::Add, a))),
            case(COMPLEXES, &[Part, T], &[T], Code(|e, a| by_part(e, Op::Add, a))),
            case(COMPLEXES, &[T, Part], &[T], Code(|e, a| by_part(e, Op::Add, a))),
            binary(COMPLEXES, Does(Op::Add)),
            unary(REALS, Identity),
            unary(MATRICES, Identity),
            unary(COMPLEXES, Identity),
        ],
    )
    .calling(Reduce)
    .signless()
    .advice(matrix_and_scalar),
    row(
        "-",
        "number &rest more",
        "`number` minus the other arguments. With one argument, its negation. Integers wrap.",
        &[
            binary(PLAIN, Does(Op::Subtract)),
            binary(PAIRS, Library(Pairs, "subtract")),
            case(MATRICES, &[T, T], &[T], Code(|e, a| by_column(e, Op::Subtract, a))),
            case(COMPLEXES, &[Part, T], &[T], Code(|e, a| by_part(e, Op::Subtract, a))),
            case(COMPLEXES, &[T, Part], &[T], Code(|e, a| by_part(e, Op::Subtract, a))),
            binary(COMPLEXES, Does(Op::Subtract)),
            unary(PLAIN, Does(Op::Negate)),
            unary(PAIRS, Library(Pairs, "negate")),
            unary(MATRICES, Code(|e, a| by_column(e, Op::Negate, a))),
            unary(COMPLEXES, Does(Op::Negate)),
        ],
    )
    .calling(Reduce)
    .signless()
    .advice(matrix_and_scalar),
    row(
        "*",
        "&rest numbers",
        "The product. It is component-wise for vectors, and follows linear algebra for matrices.",
        &[
            case(EACH_FLOAT.vectors(), &[T, Component], &[T], Does(Op::VectorTimesScalar)),
            case(
                EACH_FLOAT.vectors(),
                &[Component, T],
                &[T],
                Code(|e, a| e.op(Op::VectorTimesScalar, [a[1], a[0]])),
            ),
            case(INTEGERS, &[Pattern::Each, Pattern::Each], &[T], Does(Op::Multiply)),
            case(EACH_FLOAT, &[T, T], &[T], Does(Op::Multiply)),
            binary(PAIRS, Library(Pairs, "multiply")),
            case(MATRICES, &[T, Component], &[T], Does(Op::MatrixTimesScalar)),
            case(
                MATRICES,
                &[Component, T],
                &[T],
                Code(|e, a| e.op(Op::MatrixTimesScalar, [a[1], a[0]])),
            ),
            case(
                MATRICES,
                &[T, AnyOf(|m| vec![row_of(m)])],
                &[From(|p| column_of(p[0]))],
                Does(Op::MatrixTimesVector),
            ),
            case(
                MATRICES,
                &[AnyOf(|m| vec![column_of(m)]), T],
                &[From(|p| row_of(p[1]))],
                Does(Op::VectorTimesMatrix),
            ),
            case(
                MATRICES,
                &[T, AnyOf(right_factors)],
                &[From(product)],
                Does(Op::MatrixTimesMatrix),
            ),
            case(COMPLEXES, &[T, Part], &[T], Does(Op::VectorTimesScalar)),
            case(
                COMPLEXES,
                &[Part, T],
                &[T],
                Code(|e, a| e.op(Op::VectorTimesScalar, [a[1], a[0]])),
            ),
            binary(COMPLEXES, Library(Complex, "multiply")),
            unary(REALS, Identity),
            unary(MATRICES, Identity),
            unary(COMPLEXES, Identity),
        ],
    )
    .calling(Reduce)
    .signless()
    .advice(|types| {
        let fits_not = matches!(types, [Ty::Matrix { .. }, _] | [_, Ty::Matrix { .. }])
            && types[0].element() == types[1].element();
        fits_not.then_some(
            "The left operand must have as many columns as the right one has rows (:matCxR has C \
             columns and R rows). Add a point's fourth component with (vec4 p 1), or crop a matrix \
             with (mat3 m).",
        )
    }),
    row(
        "/",
        "number &rest divisors",
        "`number` divided by the other arguments. With one argument, its reciprocal. To divide \
         integers, use `truncate` or `floor`.",
        &[
            binary(EACH_FLOAT, Code(|e, a| divide(e, a[0], a[1]))),
            binary(PAIRS, Library(Pairs, "divide")),
            case(MATRICES, &[T, Component], &[T], Code(|e, a| by_column(e, Op::Divide, a))),
            case(
                COMPLEXES,
                &[T, Part],
                &[T],
                Code(|e, a| {
                    let divisor = e.splat(a[1], 2);
                    divide(e, a[0], divisor)
                }),
            ),
            case(COMPLEXES, &[Part, T], &[T], Library(Complex, "divide")),
            binary(COMPLEXES, Library(Complex, "divide")),
            unary(
                EACH_FLOAT,
                Code(|e, a| {
                    let one = e.number(a[0], 1);
                    divide(e, one, a[0])
                }),
            ),
            unary(PAIRS, Library(Pairs, "reciprocal")),
            unary(COMPLEXES, Library(Complex, "reciprocal")),
        ],
    )
    .calling(Reduce)
    .constraint(Constraint::Divisor(1))
    .advice(|types| match types {
        _ if types.iter().all(|ty| ty.element().is_some_and(Element::is_integer)) => Some(
            "Lisp would give a ratio, which a GPU can't hold. For a whole quotient use TRUNCATE, \
             FLOOR, CEILING or ROUND; for a fraction, convert the operands with FLOAT.",
        ),
        [.., Ty::Matrix { .. }] => Some("To divide by a matrix, multiply by its INVERSE."),
        _ => None,
    }),
    row(
        "1+",
        "number",
        "`number` plus one.",
        &[
            unary(PLAIN, Code(|e, a| e.with(Op::Add, a[0], 1))),
            unary(PAIRS, Library(Pairs, "increment")),
            unary(COMPLEXES, Library(Complex, "increment")),
        ],
    )
    .signless(),
    row(
        "1-",
        "number",
        "`number` minus one.",
        &[
            unary(PLAIN, Code(|e, a| e.with(Op::Subtract, a[0], 1))),
            unary(PAIRS, Library(Pairs, "decrement")),
            unary(COMPLEXES, Library(Complex, "decrement")),
        ],
    )
    .signless(),
    row(
        "min",
        "real &rest more",
        "The smallest of the arguments.",
        &[
            binary(PLAIN, Does(Op::Min)),
            binary(PAIRS, Library(Pairs, "least")),
            unary(REALS, Identity),
        ],
    )
    .calling(Reduce),
    row(
        "max",
        "real &rest more",
        "The largest of the arguments.",
        &[
            binary(PLAIN, Does(Op::Max)),
            binary(PAIRS, Library(Pairs, "greatest")),
            unary(REALS, Identity),
        ],
    )
    .calling(Reduce),
    row(
        "abs",
        "number",
        "The absolute value. The most negative integer wraps to itself.",
        &[
            unary(
                PLAIN,
                Code(|e, a| if is_unsigned(e, a[0]) { a[0] } else { e.op(Op::Abs, [a[0]]) }),
            ),
            unary(PAIRS, Library(Pairs, "magnitude")),
            case(COMPLEXES, &[T], &[Part], Library(Complex, "magnitude")),
        ],
    ),
    row(
        "signum",
        "number",
        "-1, 0 or 1, in the type of `number`. For a complex number, the one of magnitude 1 in the \
         same direction.",
        &[
            unary(
                PLAIN,
                Code(|e, a| {
                    if is_unsigned(e, a[0]) {
                        e.with(Op::Min, a[0], 1)
                    } else {
                        e.op(Op::Sign, [a[0]])
                    }
                }),
            ),
            unary(PAIRS, Library(Pairs, "direction")),
            unary(COMPLEXES, Library(Complex, "direction")),
        ],
    ),
];

fn is_unsigned(e: &Emitter, value: Value) -> bool {
    e.shape(value).0.kind() == ScalarKind::Unsigned
}

fn matrix_and_scalar(types: &[Ty]) -> Option<&'static str> {
    matches!(types, [Ty::Matrix { .. }, Ty::Scalar(_)] | [Ty::Scalar(_), Ty::Matrix { .. }])
        .then_some(
            "A matrix can only be added to another matrix. A constructor such as (mat3 x) makes a \
             matrix with x on its diagonal.",
        )
}

/// A matrix's element type, and how many columns and rows it has.
pub(super) fn dimensions(matrix: Ty) -> (Element, u8, u8) {
    match matrix {
        Ty::Matrix { element, columns, rows } => (element, columns, rows),
        other => other.shape().map_or((Element::Float, 1, 1), |(element, rows)| (element, 1, rows)),
    }
}

fn column_of(matrix: Ty) -> Ty {
    let (element, _, rows) = dimensions(matrix);
    Ty::Vector(element, rows)
}

fn row_of(matrix: Ty) -> Ty {
    let (element, columns, _) = dimensions(matrix);
    Ty::Vector(element, columns)
}

fn right_factors(left: Ty) -> Vec<Ty> {
    let (element, rows, _) = dimensions(left);
    (2..=4).map(|columns| Ty::Matrix { element, columns, rows }).collect()
}

fn product(factors: &[Ty]) -> Ty {
    let ((element, _, rows), (_, columns, _)) = (dimensions(factors[0]), dimensions(factors[1]));
    Ty::Matrix { element, columns, rows }
}

/// `op` on each column of a matrix and of the other operands, which are matrices or scalars.
pub(super) fn by_column(e: &mut Emitter, op: Op, operands: &[Value]) -> Value {
    let ty @ Type::Matrix { columns, rows, .. } = e.type_of(operands[0]) else {
        return e.build(op, operands);
    };
    let column = |index| {
        let part = |&operand| {
            if e.type_of(operand) == ty {
                e.extract(operand, index)
            } else {
                e.splat(operand, rows)
            }
        };
        let parts: Vec<_> = operands.iter().map(part).collect();
        if op == Op::Divide { divide(e, parts[0], parts[1]) } else { e.build(op, &parts) }
    };
    let columns: Vec<_> = (0..columns.into()).map(column).collect();
    e.construct(ty, &columns)
}

/// `op` on the parts of two complex numbers, of which one is given as a real.
fn by_part(e: &mut Emitter, op: Op, operands: &[Value]) -> Value {
    let operands = [operands[0], operands[1]].map(|operand| super::complex::widen(e, operand));
    e.op(op, operands)
}
