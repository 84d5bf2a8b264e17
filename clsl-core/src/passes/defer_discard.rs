//! Makes `:discard` safe on drivers that end the invocation there, as wgpu's do.
//!
//! A fragment that has ended leaves its quad's later derivatives undefined. So the fragment only
//! notes that it is discarded, writes nothing from then on, and discards as the shader returns.

use super::splice::{Outcome, splice};
use crate::ir::{
    Atomic, Builder, Function, Global, GlobalOptions, Instruction, Literal, Module, Op, Signature,
    Space, Type, Value,
};
use crate::source::Span;

/// Moves every `:discard` of `module` to its end, if it has a derivative that one could spoil.
pub fn defer_discard(module: &mut Module) {
    let reached = module.callees_first(module.entry_point).unwrap_or_default();
    let has = |test: fn(Op) -> bool| {
        reached
            .iter()
            .flat_map(|&each| module.functions[each].statements())
            .any(|(_, each)| test(each.op))
    };
    let needed = has(|op| op == Op::Discard) && has(|op| op.team().is_some());
    let Some(entry) = module.entry_point.filter(|_| needed) else { return };

    let mut name = String::from("discarded");
    while module.globals.iter().any(|(_, global)| *global.name == name) {
        name.push('*');
    }
    let flag = Value::from(module.add_global(Global {
        name: name.into(),
        space: Space::Private,
        ty: Type::BOOL,
        options: GlobalOptions::default(),
        span: Span::NONE,
    }));

    for function in module.functions.handles() {
        splice(module, function, writes_outside, |builder, write| {
            unless_discarded(builder, flag, write);
            Outcome::Replaced
        });
        splice(
            module,
            function,
            |_, _, instruction| instruction.op == Op::Discard,
            |builder, _| {
                set(builder, flag, true);
                Outcome::Replaced
            },
        );
    }
    splice(
        module,
        entry,
        |_, _, instruction| instruction.op == Op::Return,
        |builder, _| {
            discard_if(builder, flag);
            Outcome::Kept
        },
    );

    // The builder appends, and the flag must be cleared first of all.
    set(&mut Builder::new(module, entry), flag, false);
    let entry = &mut module.functions[entry];
    entry.blocks[entry.body].0.rotate_right(1);
}

/// Whether `instruction` writes memory that outlives the fragment.
fn writes_outside(module: &Module, function: &Function, instruction: &Instruction) -> bool {
    match instruction.op.signature() {
        Signature::Store => {
            let pointer =
                module.types.as_pointer(module.type_of(function, instruction.operands[0]));
            pointer.is_some_and(|pointer| pointer.space == Space::Storage)
        }
        Signature::Atomic(kind) => kind != Atomic::Load,
        Signature::ImageStore => true,
        _ => false,
    }
}

fn set(builder: &mut Builder<'_>, flag: Value, discarded: bool) {
    let discarded = builder.literal(Literal::Bool(discarded));
    builder.build(Op::Store, &[flag, discarded]);
}

/// A discarded fragment's atomic gives zero, where the IR leaves its result undefined.
fn unless_discarded(builder: &mut Builder<'_>, flag: Value, write: &Instruction) {
    let gives = write.ty != Type::Void;
    let discarded = builder.build(Op::Load, &[flag]);
    builder.begin_block();
    let zero = gives.then(|| builder.zero(write.ty));
    builder.build(Op::ExitIf, zero.as_slice());
    let skipped = builder.end_block();
    builder.begin_block();
    let result = builder.build(write.op, &write.operands);
    builder.build(Op::ExitIf, gives.then_some(result).as_slice());
    let written = builder.end_block();
    builder.build_if(discarded, write.ty, skipped, written);
}

fn discard_if(builder: &mut Builder<'_>, flag: Value) {
    let discarded = builder.build(Op::Load, &[flag]);
    let [then, otherwise] = [true, false].map(|discards| {
        builder.begin_block();
        if discards {
            builder.build(Op::Discard, &[]);
        }
        builder.build(Op::ExitIf, &[]);
        builder.end_block()
    });
    builder.build_if(discarded, Type::Void, then, otherwise);
}
