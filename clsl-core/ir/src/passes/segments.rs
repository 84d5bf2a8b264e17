//! Writes a function's body again as a row of segments, each a branch on a guard.
//!
//! A value is seen only in its own block, so one that a later segment uses goes through a variable.

use rustc_hash::FxHashMap;

use crate::{Builder, Event, Instruction, Literal, Op, Type, Value};
use base::arena::Handle;

pub(super) struct Segments<'m> {
    pub builder: Builder<'m>,
    /// Whether the code being added would have run.
    guard: Value,
    /// The number of the segment that is open, or of the stretch between two.
    current: u32,
    is_open: bool,
    /// The segment of each of the old instructions that has been kept.
    homes: Vec<Option<u32>>,
    /// The variable that holds a result for later segments.
    spills: FxHashMap<Handle<Instruction>, Value>,
    /// What goes before all the segments: the variables, and the stores that clear them.
    prologue: Vec<Handle<Instruction>>,
}

impl<'m> Segments<'m> {
    /// Empties the body of the builder's function.
    pub fn new(mut builder: Builder<'m>) -> Self {
        let function = builder.function_mut();
        function.blocks[function.body].0.clear();
        let homes = vec![None; function.instructions.len()];
        let guard = builder.literal(Literal::Bool(true));
        let (spills, prologue) = Default::default();
        Self { builder, guard, current: 0, is_open: false, homes, spills, prologue }
    }

    pub fn guard(&self) -> Value {
        self.guard
    }

    pub fn set_guard(&mut self, guard: Value) {
        self.end_segment();
        self.guard = guard;
    }

    pub fn guard_and(&mut self, condition: Value) -> Value {
        self.builder.build(Op::And, &[self.guard, condition])
    }

    /// Skips what follows where `flag` is set.
    pub fn unless(&mut self, flag: Option<Value>) {
        let Some(flag) = flag else { return };
        self.end_segment();
        let is_set = self.builder.build(Op::Load, &[flag]);
        let is_clear = self.builder.build(Op::Not, &[is_set]);
        self.guard = self.guard_and(is_clear);
    }

    pub fn set(&mut self, flag: Value, value: bool) {
        let value = self.builder.literal(Literal::Bool(value));
        self.builder.build(Op::Store, &[flag, value]);
    }

    /// What is built next runs only under the guard.
    pub fn begin_segment(&mut self) {
        if !self.is_open && self.builder.module.literal(self.guard) != Some(Literal::Bool(true)) {
            self.builder.begin_block();
            (self.is_open, self.current) = (true, self.current + 1);
        }
    }

    /// What is built next runs whatever the guard is.
    pub fn end_segment(&mut self) {
        self.current += 1;
        if std::mem::take(&mut self.is_open) {
            self.builder.build(Op::ExitIf, &[]);
            let then = self.builder.end_block();
            self.builder.begin_block();
            self.builder.build(Op::ExitIf, &[]);
            let otherwise = self.builder.end_block();
            self.builder.build_if(self.guard, Type::Void, then, otherwise);
        }
    }

    /// Makes a loop of the innermost open block, which runs again if the guard holds.
    pub fn end_loop(&mut self) {
        let builder = &mut self.builder;
        let is_done = builder.build(Op::Not, &[self.guard]);
        builder.build_when(is_done, |builder| _ = builder.build(Op::ExitLoop, &[]));
        builder.build(Op::Continue, &[]);
        let body = builder.end_block();
        builder.begin_block();
        builder.build(Op::NextIteration, &[]);
        let continuing = builder.end_block();
        builder.build_loop(Type::Void, body, continuing);
    }

    /// A new variable that starts as zero.
    pub fn variable(&mut self, name: &str, ty: Type) -> Value {
        self.builder.begin_block();
        let (variable, zero) = (self.builder.build_typed(Op::Var, ty, &[]), self.builder.zero(ty));
        self.builder.name(variable, name.into());
        self.builder.build(Op::Store, &[variable, zero]);
        let block = self.builder.end_block();
        self.prologue.append(&mut self.builder.function_mut().blocks[block].0);
        variable
    }

    /// The variable that holds the result of an old instruction.
    pub fn variable_of(&mut self, handle: Handle<Instruction>) -> Value {
        if let Some(&known) = self.spills.get(&handle) {
            return known;
        }
        let Instruction { name, ty, .. } = self.builder.function().instructions[handle].clone();
        let variable = self.variable(name.as_deref().unwrap_or("held"), ty);
        self.spills.insert(handle, variable);
        variable
    }

    /// What stands here for an operand of an old instruction.
    pub fn operand(&mut self, value: Value) -> Value {
        let Value::Instruction(handle) = value else { return value };
        let maker = &self.builder.function().instructions[handle];
        if maker.op == Op::Var || self.homes[handle.index()] == Some(self.current) {
            return value;
        }
        if maker.ty.is_handle() || matches!(maker.ty, Type::Pointer(_)) {
            // No variable holds one of these, so it is made again.
            let Instruction { op, ty, operands, .. } = maker.clone();
            let operands: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
            return self.builder.build_typed(op, ty, &operands);
        }
        let variable = self.variable_of(handle);
        self.builder.build(Op::Load, &[variable])
    }

    fn adopt(&mut self, handle: Handle<Instruction>) {
        let old = self.builder.function().instructions[handle].operands.clone();
        let new = old.iter().map(|&operand| self.operand(operand)).collect();
        self.builder.instruction_mut(handle).operands = new;
        self.homes[handle.index()] = Some(self.current);
    }

    /// Adds an old instruction under the guard. `inside` is the walk of its blocks, if it has any.
    pub fn keep(&mut self, handle: Handle<Instruction>, inside: impl Iterator<Item = Event>) {
        if self.builder.function().instructions[handle].op == Op::Var {
            return self.prologue.push(handle);
        }
        self.begin_segment();
        self.adopt(handle);
        for event in inside {
            if let Event::Instruction(inner) = event {
                self.adopt(inner);
            }
        }
        self.builder.place(handle);
    }

    /// Adds an old call outside any segment, and passes the guard at `position` instead.
    pub fn call_with_guard(&mut self, call: Handle<Instruction>, position: usize) {
        self.end_segment();
        self.adopt(call);
        match self.builder.function().instructions[call].operands.get(position) {
            Some(&own) => {
                self.builder.instruction_mut(call).operands[position] = self.guard_and(own)
            }
            None => self.builder.instruction_mut(call).operands.push(self.guard),
        }
        self.builder.place(call);
    }

    /// Ends the function, which returns what `result` holds.
    pub fn finish(mut self, result: Option<Value>) {
        self.end_segment();
        let result = result.map(|variable| self.builder.build(Op::Load, &[variable]));
        self.builder.build(Op::Return, result.as_slice());
        let body = self.builder.function().body;
        for block in self.builder.function().blocks.handles() {
            let old = std::mem::take(&mut self.builder.function_mut().blocks[block].0);
            let prologue = if block == body { &self.prologue[..] } else { &[] };
            self.builder.begin_block();
            for &handle in prologue.iter().chain(&old) {
                self.builder.place(handle);
                if let Some(&variable) = self.spills.get(&handle) {
                    self.builder.build(Op::Store, &[variable, handle.into()]);
                }
            }
            let new = self.builder.end_block();
            let blocks = &mut self.builder.function_mut().blocks;
            blocks[block] = std::mem::take(&mut blocks[new]);
        }
    }
}
