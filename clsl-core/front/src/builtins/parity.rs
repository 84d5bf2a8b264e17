//! Tests of an integer's low bits, which are made by a shift and not by a mask.
//!
//! NVIDIA's compiler divides by zero, and kills the process, when a loop that adds its counter to
//! an even number leaves on that number's masked low bits. A shift costs what a mask does.

use super::Emitter;
use ir::{Op, Value};

impl Emitter<'_> {
    /// `op` of `a` and `b` by a shift, if it asks whether low bits are equal to a constant.
    pub(super) fn test_low_bits(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        use Op::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        let integer = |value| self.module.literal(value)?.integer();
        let (bits, test, wanted) = match (op, integer(a), integer(b)) {
            (Equal | NotEqual, _, Some(wanted)) => (a, op, wanted),
            (Equal | NotEqual, Some(wanted), _) => (b, op, wanted),
            (Less, _, Some(1)) | (LessEqual, _, Some(0)) => (a, Equal, 0),
            (Greater, Some(1), _) | (GreaterEqual, Some(0), _) => (b, Equal, 0),
            (Greater, _, Some(0)) | (GreaterEqual, _, Some(1)) => (a, NotEqual, 0),
            (Less, Some(0), _) | (LessEqual, Some(1), _) => (b, NotEqual, 0),
            _ => return None,
        };
        let maker = self.maker(bits)?;
        let (whole, modulus) = match (maker.op, &maker.operands[..]) {
            (
                Op::Logand,
                &[whole, mask @ Value::Constant(_)] | &[mask @ Value::Constant(_), whole],
            ) => (whole, integer(mask)? + 1),
            (Op::Rem, &[whole, divisor]) if wanted == 0 && test == op => (whole, integer(divisor)?),
            _ => return None,
        };
        if !(2..1 << 31).contains(&modulus)
            || modulus.count_ones() != 1
            || !(0..modulus).contains(&wanted)
        {
            return None;
        }
        let distance = self.width(whole) - modulus.ilog2();
        let shifted =
            [self.with(Op::ShiftLeft, whole, distance), self.integer(whole, wanted << distance)];
        Some(self.builder.build(test, &shifted))
    }
}
