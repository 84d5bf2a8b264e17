//! Takes the markers out once every derivative is built, and with them the code that only they or
//! an unused derivative needed.

use base::arena::Handle;

use crate::{Detail, Effect, Function, Instruction, Module, Op, Signature, Value};

/// Cleans the functions that have markers, and those from `first_added` on.
pub(super) fn remove(module: &mut Module, first_added: usize) {
    let mut is_pure = vec![false; module.functions.len()];
    for handle in module.callees_first(module.functions.handles()).unwrap_or_default() {
        let function = &mut module.functions[handle];
        if handle.index() >= first_added || function.instructions.items().iter().any(is_marker) {
            bypass_markers(function);
            remove_unused(function, &is_pure);
        }
        is_pure[handle.index()] = function.result != crate::Type::Void
            && function.statements().all(|(_, it)| match (it.op, &it.detail) {
                (_, Detail::Callee(callee)) => is_pure[callee.index()],
                (Op::Store, _) => function.is_local(it.operands[0]),
                _ => it.op.effect() != Effect::Write,
            });
    }
}

fn is_marker(instruction: &Instruction) -> bool {
    matches!(instruction.op.signature(), Signature::Marker(_))
}

fn in_order(function: &Function) -> Vec<Handle<Instruction>> {
    function.statements().map(|(handle, _)| handle).collect()
}

fn bypass_markers(function: &mut Function) {
    for handle in in_order(function) {
        for position in 0..function.instructions[handle].operands.len() {
            if let Value::Instruction(maker) = function.instructions[handle].operands[position]
                && is_marker(&function.instructions[maker])
            {
                let value = function.instructions[maker].operands[0];
                function.instructions[handle].operands[position] = value;
            }
        }
    }
}

fn remove_unused(function: &mut Function, is_pure: &[bool]) {
    let mut is_live = vec![false; function.instructions.len()];
    for handle in in_order(function).into_iter().rev() {
        let Instruction { op, operands, detail, .. } = &function.instructions[handle];
        is_live[handle.index()] |= match detail {
            Detail::Callee(callee) => !is_pure[callee.index()],
            _ => matches!(op.effect(), Effect::Write | Effect::Control),
        };
        for operand in operands.iter() {
            if let Value::Instruction(used) = operand {
                is_live[used.index()] |= is_live[handle.index()];
            }
        }
    }
    for block in function.blocks.handles() {
        function.blocks[block].0.retain(|handle| is_live[handle.index()]);
    }
}
