//! Branches, loops and exits. An IR exit leaves one loop or switch, so a `return` through several
//! sets a flag that each of them tests.

use super::location::Location;
use super::state::Exit;
use super::{Diverged, Flow, Lowerer};
use base::arena::{Handle, Range};
use base::few::Few;
use front::builtins::Wanted;
use front::check::{Case, Counter, Dotimes, Expr, Label, Root};
use ir::{Block, Cases, Literal, Op, Type, Value};

impl Lowerer<'_> {
    pub(super) fn diverge(&mut self, terminator: Op, operands: &[Value]) -> Diverged {
        self.e.build(terminator, operands);
        Diverged
    }

    /// A block of what `build` adds, and what it gave.
    fn block_of<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Handle<Block>, T) {
        self.e.begin_block();
        let result = build(self);
        (self.e.end_block(), result)
    }

    /// Stores `values` in `carriers`, which are declared at `depth` by the first to need them.
    fn carry(&mut self, carriers: &mut Vec<Value>, depth: usize, values: &[Value]) {
        for (position, &value) in values.iter().enumerate() {
            if position == carriers.len() {
                let ty = self.e.type_of(value);
                carriers
                    .push(self.e.at_depth(depth, |builder| builder.build_typed(Op::Var, ty, &[])));
            }
            self.e.op(Op::Store, [carriers[position], value]);
        }
    }

    fn load_all(&mut self, carriers: &[Value]) -> Few<Value> {
        carriers.iter().map(|&carrier| self.e.op(Op::Load, [carrier])).collect()
    }

    pub(super) fn if_form(
        &mut self,
        [test, then, otherwise]: [Handle<Expr>; 3],
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        let condition = self.value(test)?;
        self.choose(condition, |lowerer, holds| {
            lowerer.values(if holds { then } else { otherwise }, wanted)
        })
    }

    /// What `branch` builds for the truth of `condition`. The first value is the construct's own.
    pub(super) fn choose(
        &mut self,
        condition: Value,
        mut branch: impl FnMut(&mut Self, bool) -> Flow<Few<Value>>,
    ) -> Flow<Few<Value>> {
        if let Some(Literal::Bool(holds)) = self.e.module.literal(condition) {
            return branch(self, holds);
        }
        let (depth, mut carriers) = (self.e.depth(), Vec::new());
        let [(then, from_then), (otherwise, from_otherwise)] = [true, false].map(|holds| {
            self.block_of(|lowerer| {
                lowerer.e.assume(condition, holds);
                let values = branch(lowerer, holds).ok()?;
                lowerer.carry(&mut carriers, depth, values.get(1..).unwrap_or_default());
                lowerer.e.build(Op::ExitIf, values.first().copied().as_slice());
                Some(values.first().copied())
            })
        });
        let first = from_then.or(from_otherwise);
        let ty = first.flatten().map_or(Type::Void, |value| self.e.type_of(value));
        let only_exits =
            [then, otherwise].iter().all(|&block| self.e.function().blocks[block].0.len() == 1);
        let result = match (from_then.flatten(), from_otherwise.flatten()) {
            (Some(then), Some(otherwise)) if only_exits && ty.shape().is_some() => {
                self.e.select(condition, then, otherwise)
            }
            _ => self.e.build_if(condition, ty, then, otherwise),
        };
        if from_then.is_some() != from_otherwise.is_some() {
            self.e.assume(condition, from_then.is_some());
        }
        match first {
            None => Err(self.diverge(Op::Unreachable, &[])),
            Some(value) => Ok(value
                .map(|_| result)
                .into_iter()
                .chain(self.load_all(&carriers).iter().copied())
                .collect()),
        }
    }

    /// An operand that only computes a value runs whatever came before, and so may hold a
    /// derivative.
    pub(super) fn logic(&mut self, decisive: bool, operands: Range<Expr>) -> Flow<Value> {
        let mut operands = operands.handles();
        let first = self.value(operands.next().expect("it has two operands or more"))?;
        operands.try_fold(first, |so_far, operand| {
            if self.analysis.exprs[operand].is_pure && so_far.constant().is_none() {
                return self.value(operand).map(|next| {
                    self.e.op(if decisive { Op::Or } else { Op::And }, [so_far, next])
                });
            }
            let decided = self.e.literal(Literal::Bool(decisive));
            Ok(self.choose(so_far, |lowerer, holds| {
                if holds == decisive {
                    Ok(Few::one(decided))
                } else {
                    lowerer.values(operand, Wanted::FIRST)
                }
            })?[0])
        })
    }

    /// Runs `leave`, which ends its block, where `condition` holds.
    fn leave_if(&mut self, condition: Value, leave: impl FnOnce(&mut Self) -> Diverged) {
        let (then, _) = self.block_of(leave);
        let (otherwise, _) = self.block_of(|lowerer| lowerer.diverge(Op::ExitIf, &[]));
        self.e.build_if(condition, Type::Void, then, otherwise);
        self.e.assume(condition, false);
    }

    /// An IR loop that returns from `label` leave. `body` ends its block.
    fn repeat(
        &mut self,
        label: Label,
        wanted: Wanted,
        body: impl FnOnce(&mut Self) -> Diverged,
    ) -> Flow<Few<Value>> {
        self.exits.push(Exit::new(Some(label), wanted, Some(self.e.depth())));
        let (body, _) = self.block_of(body);
        let (continuing, _) = self.block_of(|lowerer| lowerer.diverge(Op::NextIteration, &[]));
        self.e.build_loop(Type::Void, body, continuing);
        let Exit { carriers, is_left, .. } = self.close_exit();
        if is_left { Ok(self.load_all(&carriers)) } else { Err(self.diverge(Op::Unreachable, &[])) }
    }

    /// A loop of the compiler's own, which runs `pass` on what `next` gives for as long as its test
    /// holds.
    pub(super) fn repeat_while<T>(
        &mut self,
        next: impl FnOnce(&mut Self) -> (Value, T),
        pass: impl FnOnce(&mut Self, T) -> Flow<()>,
    ) -> Flow<()> {
        let body = |lowerer: &mut Self| {
            let ((goes_on, item), innermost) = (next(lowerer), lowerer.exits.len() - 1);
            let is_done = lowerer.e.op(Op::Not, [goes_on]);
            lowerer.leave_if(is_done, |lowerer| lowerer.head_for(innermost));
            pass(lowerer, item).map_or(Diverged, |()| lowerer.diverge(Op::Continue, &[]))
        };
        self.repeat(Label::NONE, Wanted::NONE, body).map(drop)
    }

    /// Runs `build` only where `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: Value,
        build: impl Fn(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let branch = |lowerer: &mut Self, holds| {
            if holds { build(lowerer) } else { Ok(()) }.map(|()| Few::new())
        };
        self.choose(condition, branch).map(drop)
    }

    /// After the innermost loop or switch, sends each return that left it on its way.
    fn close_exit(&mut self) -> Exit {
        let exit = self.exits.pop().expect("a loop or a switch is open");
        for &target in &exit.crossed_for {
            let is_leaving = self.load_all(self.exits[target].flag.clone().as_slice())[0];
            self.leave_if(is_leaving, |lowerer| lowerer.head_for(target));
        }
        exit
    }

    pub(super) fn case(&mut self, case: &Case, wanted: Wanted) -> Flow<Few<Value>> {
        let mut selector = self.value(case.subject)?;
        let mut clauses = case.clauses.handles();
        let default = clauses.next_back().expect("a case has a last clause");
        let mut clauses: Vec<_> = case.keys.iter().zip(clauses).collect();
        clauses.retain(|(keys, _)| !keys.is_empty());
        let known = self.e.module.literal(selector).and_then(Literal::integer);
        if known.is_some() || clauses.is_empty() {
            let chosen =
                clauses.iter().find(|(keys, _)| known.is_some_and(|key| keys.contains(&key)));
            return self.values(chosen.map_or(default, |&(_, clause)| clause), wanted);
        }
        let keys = clauses.iter().map(|(keys, _)| keys.as_slice());
        let keys: Vec<Vec<i64>> = if self.e.width(selector) == 64 {
            selector = self.position_among(selector, keys);
            (0..clauses.len() as i64).map(|position| vec![position]).collect()
        } else {
            keys.map(|keys| keys.iter().map(|&key| key as i64).collect()).collect()
        };
        let bodies = clauses.iter().map(|&(_, clause)| clause);
        let mut clauses: Vec<_> = keys.iter().map(Vec::as_slice).zip(bodies).collect();
        for (keys, _) in clauses.iter_mut().filter(|(keys, _)| keys.len() > Cases::MOST_KEYS) {
            for others in keys[1..].chunks(Cases::MOST_KEYS) {
                selector = self.alias_keys(selector, others, keys[0]);
            }
            *keys = &keys[..1];
        }
        self.switch(selector, &clauses, default, wanted)
    }

    /// Which of some lists of `keys` has `long`, or -1. No switch takes an integer of 64 bits.
    fn position_among<'k>(&mut self, long: Value, keys: impl Iterator<Item = &'k [i128]>) -> Value {
        let each = (0..).zip(keys).flat_map(|(at, keys)| keys.iter().map(move |&key| (at, key)));
        each.fold(self.e.literal(Literal::Int(-1)), |found, (position, key)| {
            let key = self.e.integer(long, key);
            let is_it = self.e.op(Op::Equal, [long, key]);
            self.e.replace(is_it, position, found)
        })
    }

    /// `key` where `selector` is one of `others`, and else `selector`.
    fn alias_keys(&mut self, selector: Value, others: &[i64], key: i64) -> Value {
        let giving = [self.e.number(selector, key as f64), selector].map(|value| {
            self.e.begin_block();
            self.e.build(Op::ExitSwitch, &[value]);
            self.e.end_block()
        });
        let (ty, cases) =
            (self.e.type_of(selector), Cases { keys: vec![others.into()], blocks: giving.into() });
        self.e.build_switch(selector, ty, cases)
    }

    /// Clauses past a target's limit on keys go to another switch, in the default of this one.
    fn switch(
        &mut self,
        selector: Value,
        clauses: &[(&[i64], Handle<Expr>)],
        default: Handle<Expr>,
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        let mut room = Cases::MOST_KEYS;
        let fit = clauses.iter().take_while(|(keys, _)| {
            room.checked_sub(keys.len()).inspect(|&left| room = left).is_some()
        });
        let (own, rest) = clauses.split_at(fit.count().max(1));
        let (depth, mut carriers, mut finishes) = (self.e.depth(), Vec::new(), false);
        self.exits.push(Exit::new(None, Wanted::NONE, Some(depth)));
        let block = |clause: Option<Handle<Expr>>| {
            self.block_of(|lowerer| {
                let values = match clause {
                    None if !rest.is_empty() => lowerer.switch(selector, rest, default, wanted),
                    _ => lowerer.values(clause.unwrap_or(default), wanted),
                };
                let Ok(values) = values else { return };
                lowerer.carry(&mut carriers, depth, &values);
                lowerer.e.build(Op::ExitSwitch, &[]);
                finishes = true;
            })
            .0
        };
        let blocks = own.iter().map(|&(_, clause)| Some(clause)).chain([None]).map(block).collect();
        let keys = own.iter().map(|(keys, _)| keys.to_vec()).collect();
        self.e.build_switch(selector, Type::Void, Cases { keys, blocks });
        self.close_exit();
        if finishes {
            Ok(self.load_all(&carriers))
        } else {
            Err(self.diverge(Op::Unreachable, &[]))
        }
    }

    /// Leaves the innermost loop or switch, on the way to the block at `target` in the stack.
    fn head_for(&mut self, target: usize) -> Diverged {
        let innermost = self.exits.len() - 1;
        let exit = &mut self.exits[innermost];
        if target == innermost {
            exit.is_left = true;
        } else if !exit.crossed_for.contains(&target) {
            exit.crossed_for.push(target);
        }
        let terminator = if exit.label.is_some() { Op::ExitLoop } else { Op::ExitSwitch };
        self.diverge(terminator, &[])
    }

    pub(super) fn return_from(&mut self, label: Label, value: Handle<Expr>) -> Diverged {
        let target = self
            .exits
            .iter()
            .rposition(|exit| exit.label == Some(label))
            .expect("a return is within its block");
        let Ok(values) = self.values(value, self.exits[target].wanted) else { return Diverged };
        let Some(depth) = self.exits[target].depth else { return self.return_values(&values) };
        let mut carriers = std::mem::take(&mut self.exits[target].carriers);
        self.carry(&mut carriers, depth, &values);
        self.exits[target].carriers = carriers;
        if target < self.exits.len() - 1 {
            let flag = *self.exits[target].flag.get_or_insert_with(|| {
                self.e.at_depth(depth, |builder| {
                    let (flag, no) = (
                        builder.build_typed(Op::Var, Type::BOOL, &[]),
                        builder.literal(Literal::Bool(false)),
                    );
                    builder.name(flag, "leaving".into());
                    builder.build(Op::Store, &[flag, no]);
                    flag
                })
            });
            let yes = self.e.literal(Literal::Bool(true));
            self.e.op(Op::Store, [flag, yes]);
        }
        self.head_for(target)
    }

    /// A loop that runs once.
    pub(super) fn block(
        &mut self,
        label: Label,
        body: Handle<Expr>,
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        self.repeat(label, wanted, |lowerer| lowerer.return_from(label, body))
    }

    pub(super) fn loop_form(
        &mut self,
        label: Label,
        body: Handle<Expr>,
        counters: &[Counter],
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        let start = |counter: &Counter| {
            let variable = counter.variable;
            if self.function.variables[variable].is_assigned {
                return (self.locate(Root::Variable(variable), &[]).root, None);
            }
            let first = self.variable(variable);
            (self.memory(variable, first), Some(first))
        };
        let starts: Vec<_> = counters.iter().map(start).collect();
        let values = self.repeat(label, wanted, |lowerer| {
            for (counter, &(memory, first)) in counters.iter().zip(&starts) {
                first.into_iter().for_each(|first| lowerer.begin_pass(counter, memory, first));
            }
            let pass = lowerer.effects(body).and_then(|()| {
                counters
                    .iter()
                    .zip(&starts)
                    .try_for_each(|(it, start)| lowerer.advance(it, start.0))
            });
            pass.map_or(Diverged, |()| lowerer.diverge(Op::Continue, &[]))
        });
        for (counter, (memory, _)) in counters.iter().zip(starts) {
            self.bindings[counter.variable.index()] = Some(Location::at(&self.e, memory));
        }
        values
    }

    /// A counter that nothing assigns is one value for a whole pass, and has not gone back past
    /// its `first` if the loop stops where it would. A matrix that is indexed stays in `memory`.
    fn begin_pass(&mut self, counter: &Counter, memory: Value, first: Value) {
        if self.function.variables[counter.variable].is_indexed {
            self.bindings[counter.variable.index()] = Some(Location::at(&self.e, memory));
            return;
        }
        let number = self.e.op(Op::Load, [memory]);
        self.bindings[counter.variable.index()] = Some(Location::of(&self.e, number));
        match (&counter.is_in_order, counter.falls) {
            (None, _) => {}
            (Some(_), false) => self.e.narrow(number, self.e.range(first).low, i128::MAX),
            (Some(_), true) => self.e.narrow(number, i128::MIN, self.e.range(first).high),
        }
    }

    fn advance(&mut self, counter: &Counter, memory: Value) -> Flow<()> {
        let next = self.value(counter.next)?;
        let test = counter.is_in_order.filter(|_| !self.e.is_step_within_type(next));
        let is_in_order = test.map(|test| self.value(test)).transpose()?;
        self.e.op(Op::Store, [memory, next]);
        if let Some(is_in_order) = is_in_order {
            let (has_wrapped, innermost) =
                (self.e.op(Op::Not, [is_in_order]), self.exits.len() - 1);
            self.leave_if(has_wrapped, |lowerer| lowerer.head_for(innermost));
        }
        Ok(())
    }

    pub(super) fn dotimes(&mut self, dotimes: &Dotimes, wanted: Wanted) -> Flow<Few<Value>> {
        let Dotimes { label, is_left, variable, count, body, result } = *dotimes;
        let count = self.value(count)?;
        let start = self.e.number(count, 0);
        let counter = self.memory(variable, start);
        let in_memory = Some(Location::at(&self.e, counter));
        // With no return to go round it, the result is computed after the loop, where control flow
        // is uniform again.
        let values =
            self.repeat(label, if is_left { wanted } else { Wanted::NONE }, |lowerer| {
                let number = lowerer.e.op(Op::Load, [counter]);
                let finished = lowerer.e.op(Op::GreaterEqual, [number, count]);
                let is_assigned = lowerer.function.variables[variable].is_assigned;
                lowerer.bindings[variable.index()] = if is_assigned {
                    in_memory.clone()
                } else {
                    lowerer.e.narrow(number, 0, i128::MAX);
                    Some(Location::of(&lowerer.e, number))
                };
                let innermost = lowerer.exits.len() - 1;
                lowerer.leave_if(finished, |lowerer| {
                    if is_left {
                        lowerer.return_from(label, result)
                    } else {
                        lowerer.head_for(innermost)
                    }
                });
                if lowerer.effects(body).is_err() {
                    return Diverged;
                }
                let current = lowerer.variable(variable);
                let next = lowerer.e.with(Op::Add, current, 1);
                lowerer.e.op(Op::Store, [counter, next]);
                lowerer.diverge(Op::Continue, &[])
            })?;
        self.bindings[variable.index()] = in_memory;
        if is_left { Ok(values) } else { self.values(result, wanted) }
    }
}
