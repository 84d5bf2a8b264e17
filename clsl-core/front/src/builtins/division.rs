//! The quotient of floats, which is an infinity or a NaN where the divisor is zero.
//!
//! A driver that can see that a divisor is zero may take the quotient for undefined, and drop all
//! that depends on it. It does work out the reciprocal of a zero, so that is used instead.

use super::Emitter;
use ir::{Op, Scalar, Space, Value};

/// How many instructions back a divisor is followed.
const DEPTH: u32 = 6;

pub(super) fn divide(e: &mut Emitter, dividend: Value, divisor: Value) -> Value {
    let needs_no_guard = match e.constants(divisor) {
        Some(numbers) => !numbers.contains(&0.0),
        None => !e.guarded || is_opaque(e, divisor, DEPTH),
    };
    if needs_no_guard {
        return e.op(Op::Divide, [dividend, divisor]);
    }
    // Of a zero, a single's reciprocal is a double's too, and drivers work out only that one.
    let single = e.convert(divisor, Scalar::Float);
    let one = e.number(single, 1);
    let reciprocal = e.op(Op::Divide, [one, single]);
    if e.is(divisor, Scalar::Float) && dividend == one {
        return reciprocal;
    }
    let infinity = e.convert(reciprocal, e.shape(divisor).0);
    let by_zero = e.op(Op::Multiply, [dividend, infinity]);
    let is_zero = e.with(Op::Equal, divisor, 0);
    let quotient = e.op(Op::Divide, [dividend, divisor]);
    e.select(is_zero, by_zero, quotient)
}

/// Whether no driver can know any component of `value` before the shader runs.
fn is_opaque(e: &Emitter, value: Value, depth: u32) -> bool {
    let maker = match value {
        Value::Global(global) => {
            let global = &e.module.globals[global];
            return global.options.built_in.is_none()
                && matches!(global.space, Space::Uniform | Space::Push);
        }
        _ => e.maker(value).filter(|_| depth > 0),
    };
    let Some(maker) = maker else { return false };
    let opaque = |operand: &Value| is_opaque(e, *operand, depth - 1);
    let is_factor = |operand: &Value| e.is_always(*operand, |n| n != 0.0) || opaque(operand);
    match (maker.op, &maker.operands[..]) {
        (Op::Load | Op::Access | Op::Extract | Op::Swizzle | Op::Splat, [whole, ..])
        | (Op::Negate | Op::Abs | Op::Sqrt | Op::Norm | Op::Convert, [whole]) => opaque(whole),
        (Op::Add | Op::Subtract, [Value::Constant(_), term] | [term, Value::Constant(_)]) => {
            opaque(term)
        }
        (Op::Multiply | Op::VectorTimesScalar, [a, b]) => is_factor(a) && is_factor(b),
        _ => false,
    }
}
