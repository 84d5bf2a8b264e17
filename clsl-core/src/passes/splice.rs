//! Puts new instructions before an old one, or in its place.

use crate::arena::Handle;
use crate::ir::{Builder, Function, Instruction, Module, Op, Stage};

/// What becomes of the instruction that a pass was shown.
pub(super) enum Outcome {
    /// It follows whatever was built.
    Kept,
    /// The last instruction that was built takes over its handle, and so its uses.
    Replaced,
}

/// Shows `rewrite` each instruction of `function` that `wanted` picks, with a builder before it.
pub(super) fn splice(
    module: &mut Module,
    function: Handle<Function>,
    wanted: impl Fn(&Module, &Function, &Instruction) -> bool,
    mut rewrite: impl FnMut(&mut Builder<'_>, &Instruction) -> Outcome,
) {
    // The blocks that `rewrite` adds are not among these, so its own work is not shown to it.
    for block in module.functions[function].blocks.handles() {
        let old = std::mem::take(&mut module.functions[function].blocks[block].0);
        let mut new = Vec::with_capacity(old.len());
        for handle in old {
            let holder = &module.functions[function];
            if wanted(module, holder, &holder.instructions[handle]) {
                let instruction = holder.instructions[handle].clone();
                let mut builder = Builder::new(module, function);
                builder.span = instruction.span;
                builder.begin_block();
                let outcome = rewrite(&mut builder, &instruction);
                let built = builder.end_block();
                let holder = &mut module.functions[function];
                new.append(&mut holder.blocks[built].0);
                if let Outcome::Replaced = outcome
                    && let Some(last) = new.pop()
                {
                    let replacement = holder.instructions[last].clone();
                    holder.instructions[handle] =
                        Instruction { name: instruction.name, ..replacement };
                }
            }
            new.push(handle);
        }
        module.functions[function].blocks[block].0 = new;
    }
}

/// Puts what `build` adds wherever a vertex is about to leave `module`, with its outputs written.
pub(super) fn before_each_vertex(module: &mut Module, mut build: impl FnMut(&mut Builder<'_>)) {
    let (functions, leaves): (Vec<_>, _) = match module.stage {
        Stage::Geometry => (module.functions.handles().collect(), Op::EmitVertex),
        _ => (module.entry_point.into_iter().collect(), Op::Return),
    };
    for function in functions {
        splice(
            module,
            function,
            |_, _, instruction| instruction.op == leaves,
            |builder, _| {
                build(builder);
                Outcome::Kept
            },
        );
    }
}
