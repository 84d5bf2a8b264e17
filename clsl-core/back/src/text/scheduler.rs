//! Decides where each result is computed: in the expression that uses it, or before, under a name.
//!
//! A result that is used once, in its own block, is written where it is used. If it is volatile
//! it waits, and is given a name after all before the next write or branch.

use base::arena::Handle;
use ir::{Function, Instruction, Op};

use super::expression::Expression;
use super::uses::{self, Uses};

/// The longest expression that is written inside another.
const INLINE_LENGTH: usize = 72;

pub struct Scheduler<'f> {
    function: &'f Function,
    uses: Box<[Uses]>,
    values: Box<[Option<Expression>]>,
    unsettled: Vec<Handle<Instruction>>,
}

impl<'f> Scheduler<'f> {
    pub fn new(function: &'f Function) -> Self {
        let values = vec![None; function.instructions.len()].into();
        Self { function, uses: uses::of(function).into(), values, unsettled: Vec::new() }
    }

    pub fn uses(&self, result: Handle<Instruction>) -> Uses {
        self.uses[result.index()]
    }

    /// Whether `value`, the expression of `result`, may be written where it is used.
    pub fn may_inline(&self, result: Handle<Instruction>, value: &Expression) -> bool {
        let is_whole_statement = |user: Handle<_>| {
            matches!(self.function.instructions[user].op, Op::Store | Op::Return | Op::ExitIf)
        };
        let fits = |user| value.text.len() <= INLINE_LENGTH || is_whole_statement(user);
        value.cheap || self.uses(result).only_nearby().is_some_and(fits)
    }

    /// Makes `value` what the uses of `result` are given.
    pub fn define(&mut self, result: Handle<Instruction>, value: Expression) {
        if value.volatile {
            self.unsettled.push(result);
        }
        self.values[result.index()] = Some(value);
    }

    /// The expression of `result`, which each of its uses asks for once.
    pub fn take(&mut self, result: Handle<Instruction>) -> Option<Expression> {
        let known = &mut self.values[result.index()];
        if matches!(known, Some(Expression { volatile: true, .. })) {
            known.take()
        } else {
            known.clone()
        }
    }

    /// The volatile results that still wait for their use. Each must be named, and defined again.
    pub fn take_unsettled(&mut self) -> Vec<(Handle<Instruction>, Expression)> {
        let waiting = self.unsettled.drain(..);
        waiting.filter_map(|result| Some((result, self.values[result.index()].take()?))).collect()
    }
}
