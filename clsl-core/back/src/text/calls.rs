//! What a module's entry point reaches: its functions, callees first, and their instructions.

use std::collections::BTreeSet;

use base::arena::Handle;
use ir::{Event, Function, Global, Instruction, Module, Op, Value};

use crate::backend::Unit;

/// A function that runs.
pub struct Reached<'m> {
    pub handle: Handle<Function>,
    pub function: &'m Function,
    /// Its instructions in the order that they are written.
    pub instructions: Vec<&'m Instruction>,
    /// The globals among their operands, once for each time.
    pub globals: Vec<Handle<Global>>,
    /// How many constructs its innermost block is in.
    pub depth: usize,
    /// The operations of its instructions, each once.
    ops: Vec<Op>,
}

impl Reached<'_> {
    /// Whether `test` is true of the operation of any of its instructions.
    pub fn has(&self, test: fn(Op) -> bool) -> bool {
        self.ops.iter().copied().any(test)
    }
}

/// The functions that run, each after those it calls, and so the entry point last.
pub struct Calls<'m>(pub Vec<Reached<'m>>);

impl<'m> Calls<'m> {
    pub fn of(module: &'m Module) -> Self {
        let order = module.reached_functions();
        Self(order.into_iter().map(|handle| reach(module, handle)).collect())
    }

    /// Every instruction that may run, with its function.
    pub fn instructions(&self) -> Instructions<'_, 'm> {
        Instructions { functions: &self.0, done: 0 }
    }

    /// Whether `test` is true of the operation of any of those.
    pub fn has(&self, test: fn(Op) -> bool) -> bool {
        self.0.iter().any(|reached| reached.has(test))
    }

    /// The globals among their operands, in order.
    pub fn globals(&self) -> BTreeSet<Handle<Global>> {
        let mut all = BTreeSet::new();
        self.0.iter().for_each(|reached| all.extend(&reached.globals));
        all
    }
}

/// Written out, since `flat_map` takes a dozen calls for each item when it is not optimised.
pub struct Instructions<'c, 'm> {
    functions: &'c [Reached<'m>],
    /// How many instructions of the first have been given.
    done: usize,
}

impl<'m> Iterator for Instructions<'_, 'm> {
    type Item = (&'m Function, &'m Instruction);

    fn next(&mut self) -> Option<Self::Item> {
        while let [first, later @ ..] = self.functions {
            let instructions = first.instructions.as_slice();
            if self.done < instructions.len() {
                self.done += 1;
                return Some((first.function, instructions[self.done - 1]));
            }
            (self.functions, self.done) = (later, 0);
        }
        None
    }
}

fn reach(module: &Module, handle: Handle<Function>) -> Reached<'_> {
    let function = &module.functions[handle];
    let (instructions, globals, ops) =
        (Vec::with_capacity(function.instructions.len()), Vec::new(), Vec::with_capacity(32));
    let mut reached = Reached { handle, function, instructions, globals, depth: 0, ops };
    let (mut depth, mut is_met) = (0, [false; Op::ALL.len()]);
    for event in function.walk() {
        match event {
            Event::Instruction(at) => {
                let instruction = &function.instructions[at];
                reached.instructions.push(instruction);
                if !is_met[instruction.op as usize] {
                    is_met[instruction.op as usize] = true;
                    reached.ops.push(instruction.op);
                }
                for operand in &instruction.operands {
                    if let Value::Global(global) = operand {
                        reached.globals.push(*global);
                    }
                }
                if let Op::If | Op::Loop | Op::Switch = instruction.op {
                    depth += 1;
                    reached.depth = reached.depth.max(depth);
                }
            }
            Event::Middle(_) => {}
            Event::End(_) => depth -= 1,
        }
    }
    reached
}

/// Each of `units` with what it reaches.
pub fn with_calls<'m>(units: &'m [Unit]) -> Vec<(&'m Module, Calls<'m>)> {
    units.iter().map(|unit| (&**unit, Calls::of(unit))).collect()
}

/// The global that `value` points into, or that holds it if it is a handle.
pub fn global_of(module: &Module, function: &Function, value: Value) -> Option<Handle<Global>> {
    let root = match module.type_of(function, value) {
        ty if ty.is_handle() => function.handle_root(value),
        _ => function.pointer_root(value),
    };
    match root {
        Value::Global(global) => Some(global),
        _ => None,
    }
}
