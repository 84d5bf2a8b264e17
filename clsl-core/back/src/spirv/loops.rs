//! The shapes of loop that SPIR-V writes in ways of their own.

use base::arena::Handle;
use ir::{Block, Detail, Event, Function, Instruction, Op, OpKind, Type};

/// The loops, in order of their handles, that have a `:continue` and whose continuing block holds a
/// `:return` or an `:unreachable`.
pub(super) fn leaving_loops(function: &Function) -> Vec<Handle<Instruction>> {
    // For each open loop: whether it has a `:continue`, and the leavers before its second block.
    let (mut found, mut loops, mut leavers) = (Vec::new(), Vec::new(), 0);
    for event in function.walk() {
        let (Event::Instruction(handle) | Event::Middle(handle) | Event::End(handle)) = event;
        match (event, function.instructions[handle].op, loops.last_mut()) {
            (_, Op::Return | Op::Unreachable, _) => leavers += 1,
            (_, Op::Continue, Some((continues, _))) => *continues = true,
            (Event::Instruction(_), Op::Loop, _) => loops.push((false, 0)),
            (Event::Middle(_), Op::Loop, Some((_, before))) => *before = leavers,
            (Event::End(_), Op::Loop, Some(&mut (continues, before))) => {
                found.extend((continues && leavers > before).then_some(handle));
                loops.pop();
            }
            _ => {}
        }
    }
    found.sort();
    found
}

/// If `instruction` is an `:if` that does nothing but leave a loop with no value, whether it does
/// so when its condition is true.
pub(super) fn only_leaves(function: &Function, instruction: &Instruction) -> Option<bool> {
    let Instruction { op: Op::If, ty: Type::Void, detail: Detail::Blocks(blocks), .. } =
        instruction
    else {
        return None;
    };
    let only = |block: Handle<Block>| match function.blocks[block].0[..] {
        [only] if function.instructions[only].operands.is_empty() => {
            Some(function.instructions[only].op)
        }
        _ => None,
    };
    match (only(blocks[0])?, only(blocks[1])?) {
        (Op::ExitLoop, Op::ExitIf) => Some(true),
        (Op::ExitIf, Op::ExitLoop) => Some(false),
        _ => None,
    }
}

/// Whether the first branch of a loop's `body` is one that [`only_leaves`].
pub(super) fn starts_with_test(function: &Function, body: Handle<Block>) -> bool {
    let mut instructions = function.blocks[body].0.iter().map(|&it| &function.instructions[it]);
    let branch = instructions.find(|it| it.op.kind() != OpKind::Instruction);
    branch.is_some_and(|it| only_leaves(function, it).is_some())
}
