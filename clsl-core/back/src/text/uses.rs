//! Where each result of a function is used, which decides whether it needs a name.

use base::arena::Handle;
use ir::{Block, Effect, Function, Instruction, Op, Value};

/// The uses of one instruction's result, by instructions that are printed.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u32,
    /// The first user, if it is in the instruction's own block.
    pub first_nearby: Option<Handle<Instruction>>,
    block: Option<Handle<Block>>,
}

impl Uses {
    /// The user, if there is one alone and it is in the instruction's own block.
    pub fn only_nearby(self) -> Option<Handle<Instruction>> {
        self.first_nearby.filter(|_| self.count == 1)
    }
}

/// Whether an instruction is printed, once its uses are known.
pub fn is_live(op: Op, uses: Uses) -> bool {
    uses.count > 0 || matches!(op.effect(), Effect::Write | Effect::Control)
}

/// The uses of each instruction of `function`, by its handle's index.
pub fn of(function: &Function) -> Vec<Uses> {
    let mut all = vec![Uses::default(); function.instructions.len()];
    count(function, function.body, Wanted { of_if: false, of_break: false }, &mut all);
    all
}

/// Whether the value of the innermost `:if` is used, and that of the innermost loop or switch.
#[derive(Clone, Copy)]
struct Wanted {
    of_if: bool,
    of_break: bool,
}

/// Goes backwards, so that an instruction's uses are known before it is reached.
fn count(function: &Function, block: Handle<Block>, wanted: Wanted, all: &mut [Uses]) {
    for &handle in function.blocks[block].0.iter().rev() {
        let (instruction, own) = (&function.instructions[handle], &mut all[handle.index()]);
        own.first_nearby = own.first_nearby.filter(|_| own.block == Some(block));
        if !is_live(instruction.op, *own) {
            continue;
        }
        if let blocks @ [_, ..] = instruction.detail.blocks() {
            let within = match instruction.op {
                Op::If => Wanted { of_if: own.count > 0, ..wanted },
                _ => Wanted { of_break: own.count > 0, ..wanted },
            };
            blocks.iter().rev().for_each(|&inner| count(function, inner, within, all));
        }
        let operands = match instruction.op {
            Op::ExitIf if !wanted.of_if => &[],
            Op::ExitLoop | Op::ExitSwitch if !wanted.of_break => &[],
            Op::BreakIf if !wanted.of_break => &instruction.operands[..1],
            _ => &instruction.operands[..],
        };
        for operand in operands {
            if let Value::Instruction(used) = operand {
                let count = all[used.index()].count + 1;
                all[used.index()] = Uses { count, first_nearby: Some(handle), block: Some(block) };
            }
        }
    }
}
