//! Automatic derivatives. These lower to the markers of `ir::passes::differentiate`.

use super::row::special;
use super::{Builtin, Emitter, Special};
use ir::{Literal, Op, Type, Value};

pub(super) const ROWS: &[Builtin] = &[
    special(
        "gradient",
        "function x &rest more",
        "Two values: the [gradient](derivatives.md) at `x` of a function that returns a float, and \
         the function's value there. `x` is a float or a vector. Any further arguments are passed \
         to the function, and held constant.",
        Special::Gradient,
    ),
    special(
        "jacobian",
        "function x &rest more",
        "Like `gradient`, for a function that returns a vector. The first value is a matrix with a \
         column for each component of `x`, or a vector if `x` is a float.",
        Special::Jacobian,
    ),
    special(
        "stop-gradient",
        "value",
        "Returns `value`, which `gradient` and `jacobian` then treat as a constant.",
        Special::StopGradient,
    ),
    special(
        "with-derivative",
        "value x slope &rest more",
        "Returns `value`, and tells `gradient` and `jacobian` that its derivative with respect to \
         `x` is `slope`. More pairs of `x` and `slope` can follow.",
        Special::WithDerivative,
    ),
];

/// The derivative of the first operand with respect to the second, which is a `:vary`.
pub(crate) fn tangents(e: &mut Emitter, operands: &[Value]) -> Value {
    let ((scalar, rows), (_, columns)) = (e.shape(operands[0]), e.shape(operands[1]));
    let along = |direction: u8| {
        let direction = e.literal(Literal::Uint(direction.into()));
        e.op(Op::Tangent, [operands[0], operands[1], direction])
    };
    let parts: Vec<_> = (0..columns).map(along).collect();
    match (rows, columns) {
        (_, 1) => parts[0],
        (1, _) => e.construct(Type::Vector(scalar, columns), &parts),
        _ => e.construct(Type::Matrix { scalar, columns, rows }, &parts),
    }
}

/// The matrix that multiplies as the complex number does.
pub(crate) fn multiplier(e: &mut Emitter, operands: &[Value]) -> Value {
    let (z, (scalar, _)) = (operands[0], e.shape(operands[0]));
    let [real, imaginary] = [0, 1].map(|part| e.extract(z, part));
    let opposite = e.op(Op::Negate, [imaginary]);
    let turned = e.construct(e.type_of(z), &[opposite, real]);
    e.construct(Type::Matrix { scalar, columns: 2, rows: 2 }, &[z, turned])
}

impl Emitter<'_> {
    /// `value`, which nothing differentiates.
    pub fn detached(&mut self, value: Value) -> Value {
        if self.declarations.has_derivatives { self.op(Op::Detach, [value]) } else { value }
    }

    /// `value`, whose derivative is that of `x` times what `slope` builds. A lowering needs this
    /// where it works on bits, or where a guard chooses a constant.
    pub(super) fn with_slope(
        &mut self,
        value: Value,
        x: Value,
        slope: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let value = self.detached(value);
        if !self.declarations.has_derivatives || x.constant().is_some() {
            return value;
        }
        let slope = slope(self);
        self.op(Op::Chain, [value, x, slope])
    }
}
