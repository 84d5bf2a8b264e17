//! Polyfills of matrices, and of the geometry of scalars.

use super::operand::{Operand, Polyfill};
use crate::Op::*;
use crate::Type;

/// `:normalize`, `:reflect`, `:face-forward` and `:refract` of scalars.
pub const SCALAR_GEOMETRY: Polyfill = Polyfill {
    ops: &[Normalize, Reflect, FaceForward, Refract],
    applies: |_, _, ty| matches!(ty, Type::Scalar(_)),
    build: |op, _, operands| match (op, operands) {
        (Reflect, &[incident, normal]) => incident - normal.with(Multiply, 2.0) * incident * normal,
        (FaceForward, &[normal, incident, reference]) => {
            (reference * incident).with(Less, 0.0).op(Select, &[normal, normal.op(Negate, &[])])
        }
        (Refract, &[incident, normal, ratio]) => {
            let ty = Type::Vector(ratio.shape().0, 2);
            let [incident, normal] =
                [incident, normal].map(|x| Operand::construct(ty, &[x, x.constant(0.0)]));
            incident.op(Refract, &[normal, ratio]).part(0)
        }
        _ => operands[0].op(Sign, &[]),
    },
};

/// `:outer-product`, one column at a time.
pub const OUTER_PRODUCT: Polyfill = Polyfill {
    ops: &[OuterProduct],
    applies: |_, _, _| true,
    build: |_, ty, operands| {
        let column = |at| operands[0].op(VectorTimesScalar, &[operands[1].part(at)]);
        Operand::construct(ty, &Vec::from_iter((0..operands[1].shape().1.into()).map(column)))
    },
};

/// `:inverse`, as the adjugate over the determinant.
pub const INVERSE: Polyfill = Polyfill {
    ops: &[Inverse],
    applies: |_, _, _| true,
    build: |_, ty, operands| {
        let (matrix, (scalar, size)) = (operands[0], operands[0].part(0).shape());
        let columns: Vec<_> = (0..size.into()).map(|at| matrix.part(at)).collect();
        let (rows, determinant) = adjugate(&columns, Type::Vector(scalar, size));
        let scale = determinant.constant(1.0) / determinant;
        Operand::construct(ty, &rows).op(Transpose, &[]).op(MatrixTimesScalar, &[scale])
    },
};

/// The rows of the adjugate of the matrix of `columns`, each a `ty`, and that matrix's determinant.
fn adjugate<'c, 'm>(
    columns: &[Operand<'c, 'm>],
    ty: Type,
) -> (Vec<Operand<'c, 'm>>, Operand<'c, 'm>) {
    let (cross, dot) = (|a, b| Operand::op(a, Cross, &[b]), |a, b| Operand::op(a, Dot, &[b]));
    let (times, minus) =
        (|a, b| Operand::op(a, VectorTimesScalar, &[b]), |a| Operand::op(a, Negate, &[]));
    let rows = match *columns {
        [a, b] => [[b.part(1), minus(b.part(0))], [minus(a.part(1)), a.part(0)]]
            .map(|row| Operand::construct(ty, &row))
            .to_vec(),
        [a, b, c] => vec![cross(b, c), cross(c, a), cross(a, b)],
        // From the 2 x 2 minors of the first two columns and of the last two.
        _ => {
            let [(a, x), (b, y), (c, z), (d, w)] =
                [0, 1, 2, 3].map(|at| (columns[at].xyz(), columns[at].part(3)));
            let (s, t, u, v) =
                (cross(a, b), cross(c, d), times(a, y) - times(b, x), times(c, w) - times(d, z));
            let row = |(start, last): (Operand<'c, 'm>, _)| {
                Operand::construct(ty, &[start.part(0), start.part(1), start.part(2), last])
            };
            let rows = [
                (cross(b, v) + times(t, y), minus(dot(b, t))),
                (cross(v, a) - times(t, x), dot(a, t)),
                (cross(d, u) + times(s, w), minus(dot(d, s))),
                (cross(u, c) - times(s, z), dot(c, s)),
            ];
            return (rows.map(row).to_vec(), dot(s, v) + dot(t, u));
        }
    };
    let determinant = dot(columns[0], rows[0]);
    (rows, determinant)
}
