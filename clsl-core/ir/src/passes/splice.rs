//! Puts new instructions before an old one, after it, or in its place.

use rustc_hash::FxHashMap;

use crate::{
    Block, Builder, BuiltIn, Function, Global, GlobalOptions, Instruction, Literal, Module, Op,
    Space, Stage, Type, Value,
};
use base::arena::Handle;
use base::source::Span;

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
    // So that the body is compiled once, and not for each caller.
    splice_each(module, function, &wanted, &mut rewrite);
}

type Wanted<'a> = dyn Fn(&Module, &Function, Handle<Instruction>, &Instruction) -> bool + 'a;
type Rewrite<'a> = dyn FnMut(&mut Builder<'_>, Handle<Instruction>, &Instruction) -> Outcome + 'a;

fn splice_each(
    module: &mut Module,
    function: Handle<Function>,
    wanted: &Wanted,
    rewrite: &mut Rewrite,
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

/// Shows `rewrite` each store of a position in a mesh shader: the vertex's index, and then the
/// store's operands.
pub(super) fn at_each_mesh_vertex(
    module: &mut Module,
    mut rewrite: impl FnMut(&mut Builder<'_>, Value, [Value; 2]) -> Outcome,
) {
    let positions = module.built_in(Space::Output, BuiltIn::Position).map(Value::from);
    for function in module.functions.handles() {
        splice(
            module,
            function,
            |_, function, _, it| {
                it.op == Op::Store && Some(function.pointer_root(it.operands[0])) == positions
            },
            |builder, _, store| {
                let Value::Instruction(access) = store.operands[0] else {
                    unreachable!("a mesh's outputs are stored an element at a time")
                };
                let index = builder.function().instructions[access].operands[1];
                rewrite(builder, index, [store.operands[0], store.operands[1]])
            },
        );
    }
}

/// Reads an input that is a scalar or a vector, which is declared if it is not yet.
pub(super) fn load_input(builder: &mut Builder<'_>, built_in: BuiltIn) -> Value {
    let input = builder.module.built_in(Space::Input, built_in).unwrap_or_else(|| {
        builder.module.add_global(Global {
            // No name of the language has a space.
            name: built_in.name().replace('-', " ").into(),
            space: Space::Input,
            ty: built_in.ty().0,
            options: GlobalOptions { built_in: Some(built_in), ..GlobalOptions::default() },
            span: Span::NONE,
        })
    });
    builder.build(Op::Load, &[input.into()])
}

/// A loop of `body` over the numbers from `first` that are `step` apart and below `count`.
pub(super) fn for_range(
    builder: &mut Builder<'_>,
    first: Value,
    step: Value,
    count: u32,
    body: impl FnOnce(&mut Builder<'_>, Value),
) {
    let counter = builder.build_typed(Op::Var, Type::UINT, &[]);
    builder.name(counter, "i".into());
    builder.build(Op::Store, &[counter, first]);
    builder.begin_block();
    let (position, count) =
        (builder.build(Op::Load, &[counter]), builder.literal(Literal::Uint(count)));
    let is_done = builder.build(Op::GreaterEqual, &[position, count]);
    builder.build_when(is_done, |builder| _ = builder.build(Op::ExitLoop, &[]));
    body(builder, position);
    let next = builder.build(Op::Add, &[position, step]);
    builder.build(Op::Store, &[counter, next]);
    builder.build(Op::Continue, &[]);
    let pass = builder.end_block();
    builder.begin_block();
    builder.build(Op::NextIteration, &[]);
    let continuing = builder.end_block();
    builder.build_loop(Type::Void, pass, continuing);
}
