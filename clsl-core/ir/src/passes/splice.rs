//! Puts new instructions before an old one, after it, or in its place.

use rustc_hash::FxHashMap;

use crate::{Block, Builder, Function, Instruction, Module, Op, Stage};
use base::arena::Handle;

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
    wanted: impl Fn(&Module, &Function, Handle<Instruction>, &Instruction) -> bool,
    mut rewrite: impl FnMut(&mut Builder<'_>, Handle<Instruction>, &Instruction) -> Outcome,
) {
    // The blocks that `rewrite` adds are not among these, so its own work is not shown to it.
    for block in module.functions[function].blocks.handles() {
        let old = std::mem::take(&mut module.functions[function].blocks[block].0);
        let mut new = Vec::with_capacity(old.len());
        for handle in old {
            let holder = &module.functions[function];
            if wanted(module, holder, handle, &holder.instructions[handle]) {
                let instruction = holder.instructions[handle].clone();
                let mut builder = Builder::new(module, function);
                builder.span = instruction.span;
                builder.begin_block();
                let outcome = rewrite(&mut builder, handle, &instruction);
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

/// Puts what `build` adds after each instruction of `function` that `wanted` picks.
pub(super) fn insert_after(
    module: &mut Module,
    function: Handle<Function>,
    wanted: impl Fn(Handle<Instruction>) -> bool,
    mut build: impl FnMut(&mut Builder<'_>, Handle<Instruction>),
) {
    let blocks = module.functions[function].blocks.items().iter();
    let pairs = blocks.flat_map(|block| block.0.windows(2));
    let before: FxHashMap<_, _> =
        pairs.filter(|pair| wanted(pair[0])).map(|pair| (pair[1], pair[0])).collect();
    splice(
        module,
        function,
        |_, _, next, _| before.contains_key(&next),
        |builder, next, _| {
            build(builder, before[&next]);
            Outcome::Kept
        },
    );
}

/// Puts what `build` adds at the start of `function`.
pub(super) fn prepend<T>(
    module: &mut Module,
    function: Handle<Function>,
    build: impl FnOnce(&mut Builder<'_>) -> T,
) -> T {
    let body = module.functions[function].body;
    prepend_to(module, function, body, build)
}

/// Puts what `build` adds at the start of a `block` of `function`.
pub(super) fn prepend_to<T>(
    module: &mut Module,
    function: Handle<Function>,
    block: Handle<Block>,
    build: impl FnOnce(&mut Builder<'_>) -> T,
) -> T {
    let mut builder = Builder::new(module, function);
    builder.begin_block();
    let result = build(&mut builder);
    let (built, blocks) = (builder.end_block(), &mut module.functions[function].blocks);
    let built = std::mem::take(&mut blocks[built].0);
    blocks[block].0.splice(..0, built);
    result
}

/// Puts what `build` adds wherever a vertex is about to leave `module`, with its outputs written.
pub(super) fn before_each_vertex(module: &mut Module, mut build: impl FnMut(&mut Builder<'_>)) {
    let (functions, leaves): (Vec<_>, _) = match module.stage {
        Some(Stage::Geometry) => (module.functions.handles().collect(), Op::EmitVertex),
        _ => (module.entry_point.into_iter().collect(), Op::Return),
    };
    for function in functions {
        splice(
            module,
            function,
            |_, _, _, instruction| instruction.op == leaves,
            |builder, _, _| {
                build(builder);
                Outcome::Kept
            },
        );
    }
}
