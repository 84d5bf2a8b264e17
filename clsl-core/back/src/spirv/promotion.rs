//! Decides which of a function's variables SPIR-V holds as values, and which loads need no copy.
//!
//! A promoted variable has no loads or stores, but an `OpPhi` wherever paths that assign it meet.
//! It is promoted only if that takes fewer words, which also keeps a function's code in proportion
//! to its IR however many variables and exits it has.

use base::arena::Handle;
use base::few::Few;
use ir::{Event, Function, Instruction, Module, Op, Value};

/// A `:var`.
pub(super) type Variable = Handle<Instruction>;

/// The words of each instruction of a variable in memory.
const VARIABLE: u64 = 4;
const LOAD: u64 = 4;
const STORE: u64 = 3;

/// The words of the `OpPhi` that joins so many edges.
fn phi(edges: u64) -> u64 {
    if edges > 1 { 3 + 2 * edges } else { 0 }
}

pub(super) struct Promotion {
    /// By instruction.
    facts: Box<[Facts]>,
    /// The variables that each construct assigns, of those that are declared outside it.
    assigned: Vec<Few<Variable>>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// For a variable, whether it must be in memory. For a load, whether it is used as a whole.
    is_needed_whole: bool,
    is_candidate: bool,
    /// The words of a variable in memory, and as a value.
    in_memory: u64,
    as_value: u64,
    /// How many constructs a variable is in, and how many had begun before its last store.
    depth: u32,
    last_store: u32,
    /// A construct's position in `assigned`, which counts them in the order that they begin.
    construct: u32,
    /// Whether a loop has a `:continue`.
    repeats: bool,
}

struct Open {
    construct: u32,
    /// The position of the innermost loop or switch among the open constructs, itself included.
    breakable: usize,
    exits: u64,
    continues: u64,
}

impl Promotion {
    pub fn of(module: &Module, function: &Function) -> Self {
        let facts = vec![Facts::default(); function.instructions.len()].into();
        let (mut all, mut open) = (Self { facts, assigned: Vec::new() }, Vec::new());
        for event in function.walk() {
            match event {
                Event::Instruction(handle) => {
                    let instruction = &function.instructions[handle];
                    all.note_uses(instruction, &open);
                    all.note(module, (handle, instruction), &mut open);
                }
                Event::Middle(_) => {}
                Event::End(handle) => open.pop().into_iter().for_each(|it| all.close(handle, &it)),
            }
        }
        all
    }

    /// Whether the `:var` at `handle` is held as a value.
    pub fn has(&self, handle: Variable) -> bool {
        let facts = &self.facts[handle.index()];
        facts.is_candidate && !facts.is_needed_whole && facts.as_value <= facts.in_memory
    }

    /// Whether the only uses of `load` take numbers out of it.
    pub fn is_taken_apart(&self, load: Handle<Instruction>) -> bool {
        !self.facts[load.index()].is_needed_whole
    }

    /// The promoted variables from outside `construct` that it may assign.
    pub fn assigned_in(&self, construct: Handle<Instruction>) -> Few<Variable> {
        let all = &self.assigned[self.facts[construct.index()].construct as usize];
        all.iter().copied().filter(|&it| self.has(it)).collect()
    }

    /// Whether the loop at `handle` may run a second time.
    pub fn may_repeat(&self, handle: Handle<Instruction>) -> bool {
        self.facts[handle.index()].repeats
    }

    fn note_uses(&mut self, instruction: &Instruction, open: &[Open]) {
        let mut wholes = &instruction.operands[..];
        if let [Value::Instruction(first), rest @ ..] = wholes {
            match instruction.op {
                Op::Load => self.facts[first.index()].in_memory += LOAD,
                Op::Store => self.note_store(*first, open),
                Op::Extract if instruction.ty.is_numeric() => {}
                _ => self.facts[first.index()].is_needed_whole = true,
            }
            wholes = rest;
        }
        for operand in wholes {
            if let Value::Instruction(used) = operand {
                self.facts[used.index()].is_needed_whole = true;
            }
        }
    }

    fn note_store(&mut self, variable: Variable, open: &[Open]) {
        let facts = &mut self.facts[variable.index()];
        if !facts.is_candidate {
            return;
        }
        facts.in_memory += STORE;
        let last = std::mem::replace(&mut facts.last_store, self.assigned.len() as u32);
        // A construct that had begun at the last store has the variable already.
        for inner in open[facts.depth as usize..].iter().rev().take_while(|it| it.construct >= last)
        {
            self.assigned[inner.construct as usize].push(variable);
        }
    }

    fn note(
        &mut self,
        module: &Module,
        (handle, instruction): (Handle<Instruction>, &Instruction),
        open: &mut Vec<Open>,
    ) {
        match (instruction.op, &open[..]) {
            (Op::Var, _) => {
                let facts = &mut self.facts[handle.index()];
                let pointer = module.types.as_pointer(instruction.ty);
                facts.is_candidate = pointer.is_some_and(|to| to.pointee.is_numeric());
                (facts.in_memory, facts.depth) = (VARIABLE, open.len() as u32);
            }
            (op @ (Op::If | Op::Loop | Op::Switch), _) => {
                let outer = open.last().map_or(0, |outer| outer.breakable);
                let breakable = if op == Op::If { outer } else { open.len() };
                let construct = self.assigned.len() as u32;
                self.facts[handle.index()].construct = construct;
                self.assigned.push(Few::new());
                open.push(Open { construct, breakable, exits: 0, continues: 0 });
            }
            (Op::ExitIf, [outer @ .., _]) => {
                let innermost = outer.len();
                open[innermost].exits += 1;
            }
            (Op::ExitLoop | Op::ExitSwitch | Op::BreakIf, &[.., Open { breakable, .. }]) => {
                open[breakable].exits += 1;
            }
            (Op::Continue, &[.., Open { breakable, .. }]) => open[breakable].continues += 1,
            _ => {}
        }
    }

    fn close(&mut self, handle: Handle<Instruction>, open: &Open) {
        let repeats = open.continues > 0;
        self.facts[handle.index()].repeats = repeats;
        let words = phi(open.exits) + phi(open.continues) + if repeats { phi(2) } else { 0 };
        for variable in &self.assigned[open.construct as usize] {
            self.facts[variable.index()].as_value += words;
        }
    }
}
