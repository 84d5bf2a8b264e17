//! Takes out what only debugging wants: each message, and each branch on `:debugging`.

use crate::{Detail, Function, Instruction, Literal, Module, Op, Value};

fn is_of_messages(op: Op) -> bool {
    matches!(op, Op::Debugging | Op::Print | Op::Fail)
}

/// Whether [`drop_messages`] would change `module`.
pub fn has_messages(module: &Module) -> bool {
    module.functions.items().iter().any(|function| {
        function.may_have(&|each| is_of_messages(each.op))
            && function.statements().any(|(_, each)| is_of_messages(each.op))
    })
}

/// Leaves `module` as if `:debugging` were false. What only its messages used is then not reached,
/// and so no back end writes it.
pub fn drop_messages(module: &mut Module) {
    if !has_messages(module) {
        return;
    }
    let nil = Value::from(module.constant(Literal::Bool(false)));
    for handle in module.functions.handles() {
        let function = &mut module.functions[handle];
        for block in function.blocks.handles() {
            let mut kept = std::mem::take(&mut function.blocks[block].0);
            kept.retain(|&each| !is_dropped(function, &function.instructions[each]));
            function.blocks[block].0 = kept;
        }
        for each in function.instructions.handles() {
            let operands = function.instructions[each].operands.iter();
            let operands =
                operands.map(|&it| if is_flag(function, it) { nil } else { it }).collect();
            function.instructions[each].operands = operands;
        }
    }
    let reached = module.reached_functions();
    if !reached
        .iter()
        .flat_map(|&each| module.functions[each].statements())
        .any(|(_, each)| each.exact)
    {
        module.options.rounding_mode_rte.clear();
    }
}

fn is_flag(function: &Function, value: Value) -> bool {
    matches!(value, Value::Instruction(maker) if function.instructions[maker].op == Op::Debugging)
}

fn is_dropped(function: &Function, instruction: &Instruction) -> bool {
    let (Op::If, Detail::Blocks([_, otherwise])) = (instruction.op, &instruction.detail) else {
        return is_of_messages(instruction.op);
    };
    let does_nothing = |only| {
        matches!(&function.instructions[only],
        Instruction { op: Op::ExitIf, operands, .. } if operands.is_empty())
    };
    is_flag(function, instruction.operands[0]) && does_nothing(function.blocks[*otherwise].0[0])
}
