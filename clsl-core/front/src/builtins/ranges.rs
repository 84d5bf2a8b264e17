//! Ranges of integers, and the range of an operation's result from those of its operands.

use ir::{Op, Scalar, ScalarKind};

/// The integers from `low` to `high`, of which there is one at least.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    /// Every integer of type `scalar`. A boolean or a float has no narrower range than that of all.
    pub fn all(scalar: Scalar) -> Self {
        let count = || 1_i128 << scalar.width();
        match scalar.kind() {
            ScalarKind::Signed => Self { low: -count() / 2, high: count() / 2 - 1 },
            ScalarKind::Unsigned => Self { low: 0, high: count() - 1 },
            ScalarKind::Bool | ScalarKind::Float => {
                Self { low: i32::MIN.into(), high: u32::MAX.into() }
            }
        }
    }

    pub fn only(number: i128) -> Self {
        Self { low: number, high: number }
    }

    pub fn has(self, number: i128) -> bool {
        self.low <= number && number <= self.high
    }

    /// Whether all of it is of type `scalar`, so that nothing wrapped on the way to it.
    pub fn fits(self, scalar: Scalar) -> bool {
        Self::all(scalar).has(self.low) && Self::all(scalar).has(self.high)
    }

    /// The least range that holds both.
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The range of a `function` that has its extremes where its operands have theirs.
    fn corners(self, other: Self, function: fn(i128, i128) -> i128) -> Self {
        let with = |a| Self::only(function(a, other.low)).join(Self::only(function(a, other.high)));
        with(self.low).join(with(self.high))
    }

    /// The range of `op` if nothing wrapped, where one is known. `operand` gives those of its
    /// operands.
    pub fn of(op: Op, operand: impl Fn(usize) -> Self) -> Option<Self> {
        let both = |function| Some(operand(0).corners(operand(1), function));
        let count = || Some(operand(1)).filter(|count| count.low >= 0 && count.high < 64);
        let divisor = || Some(operand(1)).filter(|divisor| divisor.low > 0);
        let natural = |position| Some(operand(position)).filter(|range| range.low >= 0);
        let up_to = |high| Some(Self { low: 0, high });
        match op {
            Op::Add => both(|a, b| a + b),
            Op::Subtract => both(|a, b| a - b),
            Op::Multiply => both(i128::saturating_mul),
            Op::Min => both(i128::min),
            Op::Max => both(i128::max),
            Op::Clamp => Some(both(i128::max)?.corners(operand(2), i128::min)),
            Op::Negate => Some(Self::only(0).corners(operand(0), |a, b| a - b)),
            Op::Abs => {
                let Self { low, high } = operand(0);
                Some(Self { low: low.max(-high).max(0), high: high.max(-low) })
            }
            Op::ShiftLeft => Some(operand(0).corners(count()?, |a, b| a << b)),
            Op::ShiftRight => Some(operand(0).corners(count()?, |a, b| a >> b)),
            Op::Divide => Some(operand(0).corners(divisor()?, |a, b| a / b)),
            Op::Mod => up_to(divisor()?.high - 1),
            Op::Rem => {
                let (most, Self { low, high }) = (divisor()?.high - 1, operand(0));
                Some(Self { low: low.clamp(-most, 0), high: high.clamp(0, most) })
            }
            Op::Logand => up_to([0, 1].into_iter().filter_map(natural).map(|it| it.high).min()?),
            Op::Logior | Op::Logxor => {
                let bits = natural(0)?.high | natural(1)?.high;
                up_to((1 << (i128::BITS - bits.leading_zeros())) - 1)
            }
            Op::BitCount => up_to(32),
            Op::Select => Some(operand(1).join(operand(2))),
            Op::Splat | Op::Swizzle | Op::ExtractDynamic | Op::Bitcast => Some(operand(0)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ir::Literal;
    use ir::meaning::componentwise;

    /// Holds every range between some numbers to the operations' own definitions on those numbers.
    #[test]
    fn a_range_holds_every_result() {
        use Op::*;
        let (least, most) = (i128::from(i32::MIN), i128::from(i32::MAX));
        let numbers = [least, -9, -1, 0, 1, 2, 5, 8, 31, 32, most, most + 1, 2 * most + 1];
        let ops = [
            Add, Subtract, Multiply, Min, Max, Clamp, Negate, Abs, ShiftLeft, ShiftRight, Divide,
            Mod, Rem, Logand, Logior, Logxor, BitCount,
        ];
        for (scalar, op) in
            [Scalar::Int, Scalar::Uint].into_iter().flat_map(|it| ops.map(|op| (it, op)))
        {
            let Some(compute) = componentwise(op, scalar) else { continue };
            let numbers: Vec<_> =
                numbers.into_iter().filter(|&n| Range::all(scalar).has(n)).collect();
            let runs = || (1..=numbers.len()).flat_map(|length| numbers.windows(length));
            let mut known = 0;
            for (first, second) in
                runs().flat_map(|first| runs().map(move |second| (first, second)))
            {
                let operands = [first, second, &[5, 8]];
                let range =
                    |at: usize| Range { low: operands[at][0], high: *operands[at].last().unwrap() };
                let Some(range) = Range::of(op, range).filter(|range| range.fits(scalar)) else {
                    continue;
                };
                known += 1;
                for (&a, &b, c) in first
                    .iter()
                    .flat_map(|a| second.iter().flat_map(move |b| [(a, b, 5), (a, b, 8)]))
                {
                    let [x, y, z] = [a, b, c].map(|n| u64::from(n as u32));
                    // A shift by the whole width has no result.
                    if matches!(op, ShiftLeft | ShiftRight) && b >= 32 {
                        continue;
                    }
                    let result = Literal::from_bits(scalar, compute(x, y, z).unwrap());
                    assert!(
                        range.has(result.integer().unwrap()),
                        "{op} of {a} and {b} is not in {range:?}"
                    );
                }
            }
            assert!(known > 0, "{op} of {scalar} never has a range");
        }
    }
}
