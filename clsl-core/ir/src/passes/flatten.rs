//! Keeps branches from nesting deeper than drivers allow. Lavapipe gives wrong results past 80.
//!
//! A function that is too deep becomes a row of *segments*, each a branch on whether its code would
//! have run. An exit sets a flag that the later segments test. Only loops that repeat still nest.

use super::nesting::{Nesting, Shape};
use super::segments::Segments;
use crate::{
    Builder, Cases, Detail, Event, Function, Instruction, Literal, Module, Op, Parameter, Type,
    Value,
};
use base::arena::Handle;

/// The deepest function that is left as it is. Unrolling a loop may add as much again.
const DEEPEST: u32 = 32;

/// The deepest construct or call that stays whole inside a segment, as a rule.
const DEEPEST_KEPT: u32 = 8;

/// Whether [`flatten`] would change `module`.
pub fn is_too_deep(module: &Module) -> bool {
    let mut depths = vec![0; module.functions.len()];
    let order = module.reached_functions();
    // A function adds at most the number of its blocks, which in most modules settles the matter.
    let may_be_deep = order.iter().any(|&handle| {
        let function = &module.functions[handle];
        let callee = |it: &Instruction| match it.detail {
            Detail::Callee(callee) => depths[callee.index()],
            _ => 0,
        };
        let deepest_callee = match function.may_have(&|it| matches!(it.op, Op::Call)) {
            true => function.instructions.items().iter().map(callee).max().unwrap_or(0),
            false => 0,
        };
        depths[handle.index()] = function.blocks.len() as u32 - 1 + deepest_callee;
        depths[handle.index()] > DEEPEST
    });
    may_be_deep
        && order.into_iter().any(|function| {
            depths[function.index()] = Nesting::of(&module.functions[function], &depths).depth;
            depths[function.index()] > DEEPEST
        })
}

/// Flattens each function of `module` that nests too deep, counting the functions that it calls.
pub fn flatten(module: &mut Module) {
    flatten_keeping(module, DEEPEST_KEPT);
}

/// As [`flatten`], but takes apart as few constructs as the limit on depth allows.
pub fn flatten_sparingly(module: &mut Module) {
    flatten_keeping(module, DEEPEST - 2);
}

fn flatten_keeping(module: &mut Module, deepest_kept: u32) {
    let mut callees = Callees {
        deepest_kept,
        depths: vec![0; module.functions.len()],
        guards: vec![None; module.functions.len()],
        waiting: Vec::new(),
    };
    for function in module.reached_functions() {
        if callees.measure(module, function) <= DEEPEST {
            continue;
        }
        callees.waiting.push(function);
        let mut done = Vec::new();
        while let Some(next) = callees.waiting.pop() {
            flatten_function(module, next, &mut callees);
            done.push(next);
        }
        done.into_iter().rev().for_each(|function| _ = callees.measure(module, function));
    }
    callees.complete_calls(module);
}

/// What is known of the functions that have been seen.
struct Callees {
    deepest_kept: u32,
    depths: Vec<u32>,
    /// The position of the parameter that says whether a function is to do anything. One that has
    /// it is called outside any branch, so that depth does not add up along a chain of calls.
    guards: Vec<Option<u32>>,
    /// The functions that are still to be flattened.
    waiting: Vec<Handle<Function>>,
}

impl Callees {
    fn measure(&mut self, module: &Module, function: Handle<Function>) -> u32 {
        self.depths[function.index()] =
            Nesting::of(&module.functions[function], &self.depths).depth;
        self.depths[function.index()]
    }

    fn guard(&mut self, module: &mut Module, callee: Handle<Function>) -> u32 {
        *self.guards[callee.index()].get_or_insert_with(|| {
            self.waiting.push(callee);
            let parameters = &mut module.functions[callee].parameters;
            parameters.push(Parameter { name: "is reached".into(), ty: Type::BOOL });
            parameters.len() as u32 - 1
        })
    }

    /// Passes `t` for the guard wherever a call has none.
    fn complete_calls(&self, module: &mut Module) {
        let yes = Value::from(module.constant(Literal::Bool(true)));
        for function in module.functions.handles() {
            let instructions = &mut module.functions[function].instructions;
            for handle in instructions.handles() {
                let Instruction { detail, operands, .. } = &mut instructions[handle];
                if matches!(detail, Detail::Callee(callee)
                    if self.guards[callee.index()] == Some(operands.len() as u32))
                {
                    operands.push(yes);
                }
            }
        }
    }
}

/// A construct that has been taken apart.
struct Open {
    shape: Shape,
    /// Whether the construct is reached.
    outside: Value,
    /// Whether each block of a branch that is still to come runs, the last first.
    blocks: Vec<Value>,
    /// The flags of the innermost loop or switch, which may be this one.
    flags: Option<Flags>,
}

#[derive(Clone, Copy)]
struct Flags {
    of: Handle<Instruction>,
    has_left: Value,
    continues: Value,
}

struct Flattener<'m> {
    out: Segments<'m>,
    open: Vec<(Handle<Instruction>, Open)>,
    has_returned: Value,
    result: Option<Value>,
}

fn flatten_function(module: &mut Module, function: Handle<Function>, callees: &mut Callees) {
    let nesting = Nesting::of(&module.functions[function], &callees.depths);
    let events: Vec<_> = module.functions[function].walk().collect();
    let ty = module.functions[function].result;
    let mut out = Segments::new(Builder::new(module, function));
    if let Some(position) = callees.guards[function.index()] {
        out.set_guard(Value::Parameter(position));
    }
    let has_returned = out.variable("returned", Type::BOOL);
    let result = (ty != Type::Void).then(|| out.variable("result", ty));
    let mut flattener = Flattener { out, open: Vec::new(), has_returned, result };

    let mut events = events.into_iter();
    while let Some(event) = events.next() {
        let Event::Instruction(handle) = event else {
            flattener.end_block(matches!(event, Event::End(_)));
            continue;
        };
        let instruction = flattener.out.builder.function().instructions[handle].clone();
        flattener.out.builder.span = instruction.span;
        let shape = nesting.shape(handle);
        match instruction.detail {
            Detail::Callee(callee) if callees.depths[callee.index()] > callees.deepest_kept => {
                let position = callees.guard(flattener.out.builder.module, callee);
                flattener.out.call_with_guard(handle, position as usize);
            }
            Detail::Blocks(_) | Detail::Cases(_)
                if shape.depth > callees.deepest_kept || shape.escapes.any() =>
            {
                flattener.take_apart(handle, &instruction, shape)
            }
            Detail::Blocks(_) | Detail::Cases(_) => {
                let inside = events.by_ref().take_while(|&event| event != Event::End(handle));
                flattener.out.keep(handle, inside);
            }
            _ if instruction.op.is_terminator() => flattener.exit(&instruction),
            _ => flattener.out.keep(handle, std::iter::empty()),
        }
    }
    flattener.out.finish(result);
}

impl Flattener<'_> {
    fn flags(&self) -> Option<Flags> {
        self.open.last()?.1.flags
    }

    fn take_apart(&mut self, handle: Handle<Instruction>, construct: &Instruction, shape: Shape) {
        let (outer_flags, out) = (self.flags(), &mut self.out);
        out.end_segment();
        let choices = match (&construct.detail, &construct.operands[..]) {
            (Detail::Cases(cases), &[selector]) => choices(out, selector, cases),
            (_, &[condition]) => {
                let holds = out.operand(condition);
                vec![holds, out.builder.build(Op::Not, &[holds])]
            }
            _ => Vec::new(),
        };
        let mut blocks: Vec<_> = choices.into_iter().map(|chosen| out.guard_and(chosen)).collect();
        blocks.reverse();
        if shape.repeats {
            out.builder.begin_block();
        }
        let flags = (construct.op != Op::If).then(|| {
            let [has_left, continues] =
                ["left", "continues"].map(|name| out.variable(name, Type::BOOL));
            [has_left, continues].into_iter().for_each(|flag| out.set(flag, false));
            Flags { of: handle, has_left, continues }
        });
        let mut open = Open { shape, outside: out.guard(), blocks, flags: flags.or(outer_flags) };
        out.set_guard(open.blocks.pop().unwrap_or(open.outside));
        self.open.push((handle, open));
    }

    fn exit(&mut self, exit: &Instruction) {
        let (flags, innermost) = (self.flags(), self.open.last().map(|&(handle, _)| handle));
        let out = &mut self.out;
        let (condition, carried) = exit.operands.split_at(usize::from(exit.op == Op::BreakIf));
        if let [carried] = *carried {
            let to = match exit.op {
                Op::Return => self.result,
                Op::ExitIf => innermost.map(|construct| out.variable_of(construct)),
                _ => flags.map(|flags| out.variable_of(flags.of)),
            };
            out.begin_segment();
            let carried = out.operand(carried);
            to.into_iter().for_each(|to| _ = out.builder.build(Op::Store, &[to, carried]));
        }
        let flag = match (exit.op, flags) {
            (Op::Return, _) => self.has_returned,
            (Op::ExitLoop | Op::ExitSwitch, Some(flags)) => flags.has_left,
            (Op::Continue | Op::BreakIf, Some(flags)) => flags.continues,
            _ => return,
        };
        out.begin_segment();
        match *condition {
            [breaks] => {
                let breaks = out.operand(breaks);
                let continues = out.builder.build(Op::Not, &[breaks]);
                out.builder.build(Op::Store, &[flag, continues]);
            }
            _ => out.set(flag, true),
        }
    }

    fn end_block(&mut self, is_last: bool) {
        let out = &mut self.out;
        out.end_segment();
        let Some((_, open)) = self.open.last_mut() else { return };
        let continues = open.flags.map(|flags| flags.continues);
        if !is_last {
            let next =
                open.blocks.pop().or_else(|| Some(out.builder.build(Op::Load, &[continues?])));
            return next.into_iter().for_each(|guard| out.set_guard(guard));
        }
        let Shape { escapes, repeats, .. } = open.shape;
        let outside = open.outside;
        if let Some(continues) = continues.filter(|_| repeats) {
            let continues = out.builder.build(Op::Load, &[continues]);
            out.set_guard(continues);
            out.unless(escapes.returns.then_some(self.has_returned));
            out.end_loop();
        }
        out.set_guard(outside);
        self.open.pop();
        let flags = self.flags();
        self.out.unless(escapes.returns.then_some(self.has_returned));
        self.out.unless(flags.filter(|_| escapes.breaks).map(|flags| flags.has_left));
        self.out.unless(flags.filter(|_| escapes.continues).map(|flags| flags.continues));
    }
}

/// Whether each block of a switch is the one that `selector` chooses.
fn choices(out: &mut Segments, selector: Value, cases: &Cases) -> Vec<Value> {
    let selector = out.operand(selector);
    let builder = &mut out.builder;
    let numbers: Vec<_> =
        (0..cases.blocks.len() as u32).map(|n| builder.literal(Literal::Uint(n))).collect();
    let block = |&number: &Value| {
        builder.begin_block();
        builder.build(Op::ExitSwitch, &[number]);
        builder.end_block()
    };
    let numbered = Cases { keys: cases.keys.clone(), blocks: numbers.iter().map(block).collect() };
    let chosen = builder.build_switch(selector, Type::UINT, numbered);
    numbers.into_iter().map(|number| builder.build(Op::Equal, &[chosen, number])).collect()
}
