//! The hyperbolic functions, over the whole range of floats.
//!
//! Drivers compute them from `exp` and `log` by formulas that overflow on the way for a large
//! argument, and lose all the digits of a tiny one.

use std::f64::consts::LN_2;

use super::Emitter;
use super::floats::with_sign;
use ir::{Op, Value};

/// Below this, each odd function is its argument, to a float's precision.
const TINY: f64 = 1.0 / 4096.0;
/// Above this, 1 is nothing beside the argument's square.
const LARGE: f64 = 4096.0;
/// Above this, `tanh` is 1.
const FLAT: f64 = 10.0;
/// Not far above this `exp` overflows, though half of it does not yet.
const STEEP: f64 = 80.0;

pub(super) fn hyperbolic(e: &mut Emitter, op: Op, x: Value) -> Value {
    if !e.guarded {
        return e.op(op, [x]);
    }
    let size = if op == Op::Acosh { x } else { e.op(Op::Abs, [x]) };
    let result = match op {
        Op::Sinh | Op::Cosh => past(e, op, size, STEEP, |e, size| {
            let lowered = e.with(Op::Subtract, size, LN_2);
            e.op(Op::Exp, [lowered])
        }),
        Op::Asinh | Op::Acosh => past(e, op, size, LARGE, |e, size| {
            let logarithm = e.op(Op::Log, [size]);
            e.with(Op::Add, logarithm, LN_2)
        }),
        Op::Tanh => past(e, op, size, FLAT, |e, size| e.number(size, 1)),
        _ => e.op(op, [size]),
    };
    if matches!(op, Op::Cosh | Op::Acosh) {
        return result;
    }
    let is_tiny = e.with(Op::Less, size, TINY);
    let result = e.select(is_tiny, size, result);
    with_sign(e, x, result)
}

/// `op` of `size`, or what `far` gives if that is above `bound`.
fn past(
    e: &mut Emitter,
    op: Op,
    size: Value,
    bound: f64,
    far: fn(&mut Emitter, Value) -> Value,
) -> Value {
    let is_far = e.with(Op::Greater, size, bound);
    // Neither formula sees what is outside its own range. A NaN goes to the driver's.
    let (near, beyond) = (e.replace(is_far, bound, size), e.or_else(is_far, size, bound));
    let (near, beyond) = (e.op(op, [near]), far(e, beyond));
    e.select(is_far, beyond, near)
}
