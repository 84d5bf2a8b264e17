//! Takes out the instructions whose values nothing uses.

use crate::{Effect, Function, Instruction, Module, Op, Uniformity, Value};

/// Removes each instruction that only computes a value, or reads one of its function's variables,
/// if no instruction that stays uses it.
///
/// Other reads stay, since what a stage reads decides its bindings and its inputs. So does a
/// collective operation, since the other invocations may need it.
pub fn remove_dead_code(module: &mut Module) {
    for handle in module.functions.handles() {
        let function = &mut module.functions[handle];
        if let Some(is_live) = live_instructions(function) {
            for block in function.blocks.handles() {
                function.blocks[block].0.retain(|each| is_live[each.index()]);
            }
        }
    }
}

/// Whether each instruction stays, unless they all do.
fn live_instructions(function: &Function) -> Option<Box<[bool]>> {
    let mut order = Vec::with_capacity(function.instructions.len());
    order.extend(function.statements());
    let (mut is_live, mut has_dead) = (Box::from(vec![false; function.instructions.len()]), false);
    let live: &mut [bool] = &mut is_live;
    // Backwards, every use of a value is met before the value.
    for &(handle, instruction) in order.iter().rev() {
        if !live[handle.index()] && is_removable(function, instruction) {
            has_dead = true;
            continue;
        }
        live[handle.index()] = true;
        for operand in &instruction.operands {
            if let Value::Instruction(used) = operand {
                live[used.index()] = true;
            }
        }
    }
    has_dead.then_some(is_live)
}

fn is_removable(function: &Function, instruction: &Instruction) -> bool {
    match (instruction.op, instruction.op.effect(), instruction.op.uniformity()) {
        (Op::Load, ..) => function.is_local(instruction.operands[0]),
        (Op::ArrayLength | Op::WithSampler, ..) => false,
        (_, effect, uniformity) => (effect, uniformity) == (Effect::None, Uniformity::Operands),
    }
}
