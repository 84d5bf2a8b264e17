//! Works out an integer's range when a guard asks, from the instructions that made it and the tests
//! that lead here.

use super::Emitter;
use super::facts::Change;
use super::ranges::Range;
use ir::{BuiltIn, Detail, Instruction, Literal, Op, Scalar, Type, Value};

/// How many instructions back a question looks, which bounds its cost.
const DEPTH: u32 = 8;

impl Emitter<'_> {
    pub(super) fn maker(&self, value: Value) -> Option<&Instruction> {
        let Value::Instruction(handle) = value else { return None };
        Some(&self.function().instructions[handle])
    }

    fn is_integers(&self, value: Value) -> bool {
        self.shape(value).0.is_integer()
    }

    /// A range that holds an integer, or each component of a vector of them.
    pub fn range(&self, value: Value) -> Range {
        self.range_within(value, DEPTH)
    }

    fn range_within(&self, value: Value, depth: u32) -> Range {
        let scalar = self.shape(value).0;
        let known = match value {
            Value::Constant(_) => self.constant_range(value),
            _ => (self.facts.ranges.get(&value).copied())
                .or_else(|| self.unwrapped_range(self.maker(value)?, depth.checked_sub(1)?)),
        };
        known.filter(|range| range.fits(scalar)).unwrap_or(Range::all(scalar))
    }

    fn constant_range(&self, constant: Value) -> Option<Range> {
        if let Some(literal) = self.module.literal(constant) {
            return literal.integer().map(Range::only);
        }
        let components = self.module.components(constant)?;
        components.iter().filter_map(|it| it.integer()).map(Range::only).reduce(Range::join)
    }

    /// The range of what `maker` would give if nothing wrapped.
    fn unwrapped_range(&self, maker: &Instruction, depth: u32) -> Option<Range> {
        let operands = &maker.operands[..];
        let first = *operands.first()?;
        let range = |position: usize| self.range_within(operands[position], depth);
        match (maker.op, &maker.detail) {
            (Op::Load, _) => self.local_range(first, None),
            (Op::Extract, Detail::Indexes(axis)) if self.is_integers(first) => {
                let load = self.maker(first).filter(|it| it.op == Op::Load);
                load.map_or_else(
                    || Some(range(0)),
                    |it| self.local_range(it.operands[0], Some(axis[0])),
                )
            }
            // Four operands at each step back would cost too much.
            (Op::Construct, _) => {
                operands.iter().map(|&part| self.range_within(part, depth / 2)).reduce(Range::join)
            }
            (Op::Convert, _) if self.is_integers(first) => Some(range(0)),
            (op, _) if op == Op::Select || self.is_integers(first) => Range::of(op, range),
            _ => None,
        }
    }

    /// The range of an invocation's place in its workgroup, if `pointer` is to that.
    fn local_range(&self, pointer: Value, axis: Option<u32>) -> Option<Range> {
        let Value::Global(global) = pointer else { return None };
        let options = &self.module.options;
        let size = options.workgroup_size.filter(|_| options.workgroup_constants == [None; 3]);
        let size = size?.map(i128::from);
        let count = match (self.module.globals[global].options.built_in?, axis) {
            (BuiltIn::LocalInvocationIndex, _) => size.into_iter().fold(1, i128::saturating_mul),
            (BuiltIn::LocalInvocationId, Some(axis)) => size[axis as usize],
            (BuiltIn::LocalInvocationId, None) => size.into_iter().max()?,
            _ => return None,
        };
        Some(Range { low: 0, high: count - 1 })
    }

    /// Whether `next` is a sum or a difference of integers that never wraps, and whose second
    /// operand is not negative.
    pub fn is_step_within_type(&self, next: Value) -> bool {
        let Some(maker) = self.maker(next).filter(|_| self.is_integers(next)) else { return false };
        matches!(maker.op, Op::Add | Op::Subtract)
            && self.range(maker.operands[1]).low >= 0
            && self.unwrapped_range(maker, DEPTH).is_some_and(|it| it.fits(self.shape(next).0))
    }

    /// Notes that `value` is from `low` to `high`, if it is an integer.
    pub fn narrow(&mut self, value: Value, low: i128, high: i128) {
        if value.constant().is_some() || !self.is_integers(value) {
            return;
        }
        let known = self.range(value);
        let range = Range { low: known.low.max(low), high: known.high.min(high) };
        // Where no number is left, this code never runs.
        if range != known && range.low <= range.high {
            self.facts.changes.push(Change::Range(value, self.facts.ranges.insert(value, range)));
        }
    }

    /// Notes that from here on `condition` `holds`, or does not.
    pub fn assume(&mut self, condition: Value, holds: bool) {
        self.assume_within(condition, holds, DEPTH);
    }

    fn assume_within(&mut self, condition: Value, holds: bool, depth: u32) {
        let Some(maker) = self.maker(condition).filter(|_| depth > 0) else { return };
        let (op, a, b) = match maker.operands[..] {
            [only] => (maker.op, only, only),
            [a, b] => (maker.op, a, b),
            _ => return,
        };
        match (op, holds) {
            (Op::Not, _) => self.assume_within(a, !holds, depth - 1),
            (Op::And, true) | (Op::Or, false) => {
                self.assume_within(a, holds, depth - 1);
                self.assume_within(b, holds, depth - 1);
            }
            _ if !matches!(self.type_of(a), Type::Scalar(scalar) if scalar.is_integer()) => {}
            (Op::Less, true) | (Op::GreaterEqual, false) => self.order(a, b, 1),
            (Op::LessEqual, true) | (Op::Greater, false) => self.order(a, b, 0),
            (Op::Greater, true) | (Op::LessEqual, false) => self.order(b, a, 1),
            (Op::GreaterEqual, true) | (Op::Less, false) => self.order(b, a, 0),
            (Op::NotEqual, true) | (Op::Equal, false)
                if self.range(b).high <= self.range(a).low =>
            {
                self.order(b, a, 1)
            }
            _ => {}
        }
    }

    /// Notes that `greater` exceeds `less` by `gap` at least.
    fn order(&mut self, less: Value, greater: Value, gap: i128) {
        let (low, high) = (self.range(less).low, self.range(greater).high);
        self.narrow(less, low, high - gap);
        self.narrow(greater, low + gap, high);
        if gap > 0 && low >= 0 {
            let bounds = match self.maker(greater) {
                Some(least) if least.op == Op::Min => [least.operands[0], least.operands[1]],
                _ => [greater; 2],
            };
            for bound in bounds {
                self.facts.set_test([self.term(less), self.term(bound)], None);
            }
        }
    }

    /// What stands for the bits of an integer however often they are got: for a length, its buffer.
    fn term(&self, value: Value) -> Value {
        match self.maker(value) {
            Some(cast) if cast.op == Op::Bitcast && self.is_integers(cast.operands[0]) => {
                self.term(cast.operands[0])
            }
            Some(length) if length.op == Op::ArrayLength => length.operands[0],
            _ => value,
        }
    }

    /// Whether `index` is within `length`, or with none, within the array that ends `buffer`. It is
    /// `None` where that is known.
    pub fn index_test(
        &mut self,
        index: Value,
        length: Option<u32>,
        buffer: Value,
    ) -> Option<Value> {
        let Range { low, high } = self.range(index);
        if length.is_some_and(|length| low >= 0 && high < length.into()) {
            return None;
        }
        let length = length.map(|length| self.literal(Literal::Uint(length)));
        let terms = [self.term(index), length.unwrap_or(buffer)];
        if let Some(&known) = self.facts.tests.get(&terms) {
            return known;
        }
        let length = length.unwrap_or_else(|| self.op(Op::ArrayLength, [buffer]));
        let unsigned = self.bitcast(index, Scalar::Uint);
        let test = Some(self.op(Op::Less, [unsigned, length]));
        self.facts.set_test(terms, test);
        test
    }
}
