//! What a module's entry point reaches: its functions, callees first, and their instructions.

use base::arena::Handle;
use ir::{Event, Function, Global, Instruction, Module, Value};

use crate::backend::Unit;

/// A function that runs.
pub struct Reached<'m> {
    pub handle: Handle<Function>,
    pub function: &'m Function,
    /// Its instructions in the order that they are written.
    pub instructions: Vec<&'m Instruction>,
    /// How many constructs its innermost block is in.
    pub depth: usize,
}

/// The functions that run, each after those it calls, and so the entry point last.
pub struct Calls<'m>(pub Vec<Reached<'m>>);

impl<'m> Calls<'m> {
    pub fn of(module: &'m Module) -> Self {
        let order = module.reached_functions();
        Self(order.into_iter().map(|handle| reach(module, handle)).collect())
    }

    /// Every instruction that may run, with its function.
    pub fn instructions(&self) -> impl Iterator<Item = (&'m Function, &'m Instruction)> {
        self.0.iter().flat_map(|each| each.instructions.iter().map(|&at| (each.function, at)))
    }
}

fn reach(module: &Module, handle: Handle<Function>) -> Reached<'_> {
    let function = &module.functions[handle];
    let mut reached = Reached { handle, function, instructions: Vec::new(), depth: 0 };
    let mut depth = 0;
    for event in function.walk() {
        match event {
            Event::Instruction(at) => {
                let instruction = &function.instructions[at];
                reached.instructions.push(instruction);
                depth += usize::from(!instruction.detail.blocks().is_empty());
                reached.depth = reached.depth.max(depth);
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
