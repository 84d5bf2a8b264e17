//! Polyfills of arithmetic on scalars and vectors.

use super::operand::{Operand, Polyfill};
use crate::Op::*;
use crate::{Scalar, Type};

/// Remainders of signed integers, from the quotient. Vulkan leaves its own instructions undefined
/// for negative operands.
pub const SIGNED_REMAINDER: Polyfill = Polyfill {
    ops: &[Mod, Rem],
    applies: |_, _, ty| ty.scalar().is_some_and(Scalar::is_signed),
    build: |op, _, operands| {
        let (x, y) = (operands[0], operands[1]);
        let rest = x - y * (x / y);
        let has_wrong_sign = match op {
            Rem => return rest,
            _ if y.is_positive() => rest.with(Less, 0.0),
            _ => rest.op(Logxor, &[y]).with(Less, 0.0).op(And, &[rest.with(NotEqual, 0.0)]),
        };
        has_wrong_sign.op(Select, &[rest + y, rest])
    },
};

/// Remainders of floats, from the quotient. Drivers mix up `:mod` and `:rem`.
pub const FLOAT_REMAINDER: Polyfill = Polyfill {
    ops: &[Mod, Rem],
    applies: |_, _, ty| ty.scalar().is_some_and(Scalar::is_float),
    build: |op, _, operands| {
        let (x, y) = (operands[0], operands[1]);
        let round = if op == Mod { Floor } else { Truncate };
        x - y * match x.shape().0 {
            Scalar::Half => (x / y).convert(Scalar::Float).op(round, &[]).convert(Scalar::Half),
            _ => (x / y).op(round, &[]),
        }
    },
};

/// Division of integer vectors, one component at a time. NVIDIA's driver can give wrong components
/// where the divisor is a constant.
pub const VECTOR_DIVISION: Polyfill = Polyfill {
    ops: &[Divide, Mod, Rem],
    applies: |_, _, ty| matches!(ty, Type::Vector(scalar, _) if scalar.is_integer()),
    build: |op, ty, operands| {
        let each = |at| operands[0].part(at).op(op, &[operands[1].part(at)]);
        Operand::construct(ty, &Vec::from_iter((0..operands[0].shape().1.into()).map(each)))
    },
};

/// `:round` and `:truncate` of doubles, as a choice between the floor and the ceiling. Without
/// AVX-512, lavapipe rounds a double as if it had a float's digits.
pub const DOUBLE_ROUNDING: Polyfill = Polyfill {
    ops: &[Round, Truncate],
    applies: |_, _, ty| ty.scalar() == Some(Scalar::Double),
    build: |op, _, operands| {
        let x = operands[0];
        let (floor, ceiling) = (x.op(Floor, &[]), x.op(Ceiling, &[]));
        if op == Truncate {
            return x.with(Less, 0.0).op(Select, &[ceiling, floor]);
        }
        let (above, below, half) = (ceiling - x, x - floor, ceiling.with(Multiply, 0.5));
        let is_even = half.op(Equal, &[half.op(Floor, &[])]);
        let goes_up =
            is_even.op(Select, &[above.op(LessEqual, &[below]), above.op(Less, &[below])]);
        goes_up.op(Select, &[ceiling, floor])
    },
};

/// Sums and products with a constant zero, which Mesa 22's lavapipe drops, and with them NaNs and
/// the signs of zeros.
pub const ARITHMETIC_WITH_ZERO: Polyfill = Polyfill {
    ops: &[Add, Subtract, Multiply],
    applies: |module, it, ty| {
        // To take a zero away changes nothing.
        let operands = &it.operands[..if it.op == Subtract { 1 } else { 2 }];
        ty.scalar() == Some(Scalar::Float) && operands.iter().any(|&it| module.is_zero(it))
    },
    build: |op, _, operands| {
        let other = operands[usize::from(operands[0].is_zero())];
        if op == Multiply {
            // Where both are zeros, the product below would be replaced in its turn.
            return if other.is_zero() {
                other
            } else {
                other.with(Multiply, -0.0).op(Negate, &[])
            };
        }
        let term = if op == Subtract { other.op(Negate, &[]) } else { other };
        let is_minus_zero = term.bitcast(Scalar::Uint).with(Equal, (-0.0_f32).to_bits().into());
        is_minus_zero.op(Select, &[term.constant(0.0), term])
    },
};

/// `:clamp` of integers whose bounds may be the wrong way round, which SPIR-V leaves undefined.
pub const UNORDERED_CLAMP: Polyfill = Polyfill {
    ops: &[Clamp],
    applies: |module, clamp, ty| {
        let bounds = module.components(clamp.operands[1]).zip(module.components(clamp.operands[2]));
        ty.scalar().is_some_and(Scalar::is_integer)
            && !bounds.is_some_and(|(low, high)| {
                low.iter().zip(&high).all(|(a, b)| a.integer() <= b.integer())
            })
    },
    build: |_, _, operands| operands[0].op(Max, &[operands[1]]).op(Min, &[operands[2]]),
};

/// `:atomic-subtract` of a float, as the addition of its negation.
pub const FLOAT_ATOMIC_SUBTRACTION: Polyfill = Polyfill {
    ops: &[AtomicSubtract],
    applies: |_, atomic, _| atomic.ty == Type::FLOAT,
    build: |_, _, operands| operands[0].op(AtomicAdd, &[operands[1].op(Negate, &[])]),
};

/// `:fma`, as a product and a sum. No target promises to round it only once.
pub const MULTIPLY_ADD: Polyfill = Polyfill {
    ops: &[Fma],
    applies: |_, _, _| true,
    build: |_, _, operands| operands[0] * operands[1] + operands[2],
};

/// `:negate` of unsigned integers, as a difference from zero.
pub const UNSIGNED_NEGATION: Polyfill = Polyfill {
    ops: &[Negate],
    applies: |_, _, ty| matches!(ty.scalar(), Some(Scalar::Uint | Scalar::Uint64)),
    build: |_, _, operands| operands[0].constant(0.0) - operands[0],
};

/// `:is-nan` and `:is-inf` of 32-bit floats by their bits, since a driver may assume that floats
/// are finite.
pub const FLOAT_CLASS: Polyfill = Polyfill {
    ops: &[IsNan, IsInf],
    applies: |_, _, ty| ty.scalar() == Some(Scalar::Float),
    build: |op, _, operands| {
        let magnitude = operands[0].bitcast(Scalar::Uint).with(Logand, i32::MAX.into());
        magnitude.with(if op == IsNan { Greater } else { Equal }, f32::INFINITY.to_bits().into())
    },
};

/// `:add-carry` and `:subtract-borrow`, by a comparison.
pub const CARRY: Polyfill = Polyfill {
    ops: &[AddCarry, SubtractBorrow],
    applies: |_, _, _| true,
    build: |op, ty, operands| {
        let (x, y) = (operands[0], operands[1]);
        let result = if op == AddCarry { x + y } else { x - y };
        let carries = if op == AddCarry { result.op(Less, &[x]) } else { x.op(Less, &[y]) };
        Operand::construct(ty, &[result, carries.op(Select, &[x.constant(1.0), x.constant(0.0)])])
    },
};

/// `:multiply-extended`, by long multiplication of 16-bit halves.
pub const EXTENDED_PRODUCT: Polyfill = Polyfill {
    ops: &[MultiplyExtended],
    applies: |_, _, _| true,
    build: |_, ty, operands| {
        let (x, y) = (operands[0], operands[1]);
        let halves = |it| [Operand::with(it, ShiftRight, 16.0), it.with(Logand, 65_535.0)];
        let [[a, b], [c, d]] = [x, y].map(|it| halves(it.bitcast(Scalar::Uint)));
        let [first_carry, first] = halves(a * d + (b * d).with(ShiftRight, 16.0));
        let second_carry = (b * c + first).with(ShiftRight, 16.0);
        let mut high = (a * c + first_carry + second_carry).bitcast(x.shape().0);
        // Read as unsigned, a negative factor is 2^32 too large, which adds the other to the high
        // word.
        for (factor, other) in [(x, y), (y, x)].into_iter().filter(|_| x.shape().0 == Scalar::Int) {
            high = high - factor.with(Less, 0.0).op(Select, &[other, other.constant(0.0)]);
        }
        Operand::construct(ty, &[x * y, high])
    },
};
