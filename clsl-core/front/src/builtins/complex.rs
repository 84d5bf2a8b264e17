//! Making complex numbers and taking them apart. Their arithmetic is in the rows of the reals'.

use super::Library::Complex;
use super::Lowering::{Code, Identity, Library};
use super::row::row;
use super::signature::Pattern::{Is, Part, T};
use super::signature::*;
use super::transcendental::only_singles;
use super::{Builtin, Emitter};
use crate::types::Ty;
use ir::{Op, Type, Value};

pub(super) const ROWS: &[Builtin] = &[
    row(
        "complex",
        "realpart &optional imagpart",
        "The complex number with these parts. It is a `:dcomplex` if they are doubles.",
        &[
            case(COMPLEXES, &[Part], &[T], Code(|e, a| widen(e, a[0]))),
            case(COMPLEXES, &[Part, Part], &[T], Code(from_parts)),
        ],
    ),
    row(
        "realpart",
        "number",
        "The real part. A real number is returned unchanged.",
        &[
            unary(PLAIN.scalars(), Identity),
            case(COMPLEXES, &[T], &[Part], Code(|e, a| e.extract(a[0], 0))),
        ],
    ),
    row(
        "imagpart",
        "number",
        "The imaginary part, which is zero for a real number.",
        &[
            unary(PLAIN.scalars(), Code(|e, a| e.number(a[0], 0))),
            case(COMPLEXES, &[T], &[Part], Code(|e, a| e.extract(a[0], 1))),
        ],
    ),
    row(
        "conjugate",
        "number",
        "`number` with its imaginary part negated.",
        &[
            unary(PLAIN.scalars(), Identity),
            unary(
                COMPLEXES,
                Code(|e, a| {
                    let [real, imaginary] = [0, 1].map(|index| e.extract(a[0], index));
                    let imaginary = e.op(Op::Negate, [imaginary]);
                    from_parts(e, &[real, imaginary])
                }),
            ),
        ],
    ),
    row(
        "phase",
        "number",
        "The angle of `number` from the positive real axis, from -pi to pi.",
        &[
            unary(SINGLES_ONLY.scalars(), Library(Complex, "angle")),
            case(COMPLEX, &[T], &[Part], Library(Complex, "angle")),
        ],
    )
    .advice(only_singles),
    row(
        "cis",
        "radians",
        "The complex number of magnitude 1 at that angle.",
        &[case(
            COMPLEX,
            &[Is(Ty::FLOAT)],
            &[T],
            Code(|e, a| {
                let parts = [Op::Cos, Op::Sin].map(|op| e.build(op, a));
                from_parts(e, &parts)
            }),
        )],
    )
    .advice(only_singles),
];

fn from_parts(e: &mut Emitter, parts: &[Value]) -> Value {
    e.construct(Type::Vector(e.shape(parts[0]).0, 2), parts)
}

/// A real as a complex number, or a complex number as it is.
pub(super) fn widen(e: &mut Emitter, number: Value) -> Value {
    if e.shape(number).1 == 2 {
        return number;
    }
    let zero = e.number(number, 0);
    from_parts(e, &[number, zero])
}
