//! How deep a function's branches nest once a driver has inlined its calls and removed its exits.
//!
//! Mesa has no early exit. It puts whatever follows one in the other branch, so a run of exits
//! nests as deep as it is long.

use crate::{Detail, Event, Function, Instruction, Op};
use base::arena::Handle;

/// The exits that leave a construct for something around it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Escapes {
    pub returns: bool,
    /// Whether one leaves the innermost loop or switch.
    pub breaks: bool,
    pub continues: bool,
}

impl Escapes {
    pub fn any(self) -> bool {
        self != Self::default()
    }

    fn include(&mut self, other: Self) {
        self.returns |= other.returns;
        self.breaks |= other.breaks;
        self.continues |= other.continues;
    }
}

/// What is known of one construct.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub depth: u32,
    pub escapes: Escapes,
    /// Whether it is a loop that may run a second time.
    pub repeats: bool,
}

/// The depth of a function, and the shape of each of its constructs.
pub(super) struct Nesting {
    pub depth: u32,
    shapes: Vec<Shape>,
}

/// A construct that is being measured, or the function's body.
#[derive(Default)]
struct Open {
    shape: Shape,
    /// How many constructs with an exit come before this point of the current block.
    exits: u32,
    /// How many of its blocks have ended, and whether an exit has cut any short.
    blocks: u32,
    is_cut_short: bool,
}

impl Open {
    fn contain(&mut self, depth: u32) {
        self.shape.depth = self.shape.depth.max(self.exits.saturating_add(depth));
    }
}

impl Nesting {
    /// Measures `function`. `callees` has the depth of each function that it calls.
    pub fn of(function: &Function, callees: &[u32]) -> Self {
        let mut shapes = vec![Shape::default(); function.instructions.len()];
        let (mut outer, mut open) = (Vec::new(), Open::default());
        for event in function.walk() {
            match event {
                Event::Instruction(handle) => match &function.instructions[handle] {
                    Instruction { detail: Detail::Callee(callee), .. } => {
                        open.contain(callees[callee.index()])
                    }
                    Instruction { op: Op::If | Op::Loop | Op::Switch, .. } => {
                        outer.push(std::mem::take(&mut open))
                    }
                    Instruction { op, .. } => open.shape.escapes.include(Escapes {
                        returns: *op == Op::Return,
                        breaks: matches!(op, Op::ExitLoop | Op::ExitSwitch),
                        continues: *op == Op::Continue,
                    }),
                },
                Event::Middle(_) => (open.exits, open.blocks) = (0, open.blocks + 1),
                Event::End(handle) => {
                    let inner = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                    let shape = closed(function.instructions[handle].op, inner);
                    shapes[handle.index()] = shape;
                    open.contain(shape.depth);
                    open.shape.escapes.include(shape.escapes);
                    open.exits += u32::from(shape.escapes.any());
                    open.is_cut_short |= shape.escapes.any();
                }
            }
        }
        Self { depth: open.shape.depth, shapes }
    }

    pub fn shape(&self, construct: Handle<Instruction>) -> Shape {
        self.shapes[construct.index()]
    }
}

fn closed(op: Op, Open { shape, blocks, is_cut_short, .. }: Open) -> Shape {
    let Shape { depth, escapes, .. } = shape;
    // The cases of a switch are branches in a row, and each of them is an exit if any needs one.
    let cases = if op == Op::Switch && (is_cut_short || escapes.returns) { blocks } else { 0 };
    Shape {
        depth: depth.saturating_add(1 + cases),
        escapes: if op == Op::If {
            escapes
        } else {
            Escapes { returns: escapes.returns, ..Escapes::default() }
        },
        repeats: op == Op::Loop && escapes.continues,
    }
}
