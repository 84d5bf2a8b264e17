//! What a fragment does after `:discard`. It runs on, for the sake of its quad's derivatives, but
//! writes nothing.

use super::splice::{Outcome, prepend, prepend_to, splice};
use crate::uniformity::polling_loops;
use crate::{
    Atomic, Builder, BuiltIn, Detail, Event, Function, Global, GlobalOptions, Instruction, Literal,
    Module, Op, Signature, Site, Space, Stage, Type, Value,
};
use base::arena::Handle;
use base::source::Span;

fn discards(module: &Module) -> bool {
    module.stage == Some(Stage::Fragment) && module.reaches(|each| each.op == Op::Discard)
}

/// Whether [`defer_discard`] would change `module`.
pub fn has_early_discard(module: &Module) -> bool {
    discards(module)
        && module.reaches(|each| each.op.team().is_some() || each.op == Op::AtomicCompareExchange)
}

/// Moves every `:discard` of `module` to its end, if it could spoil a later operation.
///
/// wgpu, OpenGL and Vulkan before 1.3 may end the invocation there, which leaves its quad's
/// derivatives undefined. A browser lets it run on, with a compare-exchange that always fails
/// and is tried again for ever.
pub fn defer_discard(module: &mut Module) {
    if !has_early_discard(module) {
        return;
    }
    let flag = note_discards(module, "discarded", || Outcome::Replaced);
    let helper = module.built_in(Space::Input, BuiltIn::HelperInvocation).map(Value::from);
    for function in module.functions.handles() {
        splice(
            module,
            function,
            |_, _, _, each| each.op == Op::Load && Some(each.operands[0]) == helper,
            |builder, _, load| {
                let causes = [load.operands[0], flag].map(|it| builder.build(Op::Load, &[it]));
                builder.build(Op::Or, &causes);
                Outcome::Replaced
            },
        );
        splice(
            module,
            function,
            |module, function, _, each| writes_outside(module, function, each),
            |builder, _, write| {
                unless_discarded(builder, flag, write);
                Outcome::Replaced
            },
        );
    }
    for entry in entries(module) {
        splice(
            module,
            entry,
            |_, _, _, instruction| instruction.op == Op::Return,
            |builder, _, _| {
                let discarded = builder.build(Op::Load, &[flag]);
                builder.build_when(discarded, |builder| {
                    builder.build(Op::Discard, &[]);
                    builder.build(Op::ExitIf, &[]);
                });
                Outcome::Kept
            },
        );
    }
}

/// Where a fragment's run of `module` starts and ends.
fn entries(module: &Module) -> Vec<Handle<Function>> {
    if module.is_hosted() { module.exports.clone() } else { Vec::from_iter(module.entry_point) }
}

/// The loops of `module` in which a discarded fragment may wait for ever for a write of its own.
fn stuck_loops(module: &Module) -> Vec<Site> {
    if !discards(module) {
        return Vec::new();
    }
    let (mut writers, mut writes) = (Vec::new(), vec![false; module.functions.len()]);
    for handle in module.reached_functions() {
        let (function, mut count, mut before) = (&module.functions[handle], 0, Vec::new());
        for event in function.walk() {
            let (Event::Instruction(at) | Event::Middle(at) | Event::End(at)) = event;
            let instruction = &function.instructions[at];
            match (event, instruction.op, &instruction.detail) {
                (Event::Instruction(_), Op::Loop, _) => before.push(count),
                (Event::End(_), Op::Loop, _) if before.pop() < Some(count) => {
                    writers.push(Site { function: handle, instruction: at })
                }
                (_, _, Detail::Callee(callee)) => count += usize::from(writes[callee.index()]),
                _ => count += usize::from(writes_outside(module, function, instruction)),
            }
        }
        writes[handle.index()] = count > 0;
    }
    if !writers.is_empty() {
        let mut polling = polling_loops(module);
        polling.sort_unstable();
        writers.retain(|site| polling.binary_search(site).is_ok());
    }
    writers
}

/// Whether [`leave_stuck_loops`] would change `module`.
pub fn has_stuck_loops(module: &Module) -> bool {
    !stuck_loops(module).is_empty()
}

/// Makes a discarded fragment leave at once each loop that it could be stuck in.
pub fn leave_stuck_loops(module: &mut Module) {
    let loops = stuck_loops(module);
    if loops.is_empty() {
        return;
    }
    let flag = note_discards(module, "has discarded", || Outcome::Kept);
    for &site in &loops {
        let (ty, body) = (module.instruction(site).ty, module.instruction(site).detail.blocks()[0]);
        prepend_to(module, site.function, body, |builder| {
            let discarded = builder.build(Op::Load, &[flag]);
            builder.build_when(discarded, |builder| end_with_zero(builder, Op::ExitLoop, ty));
        });
    }
    // What follows such a loop may have counted on its being left in some other way.
    for sites in loops.chunk_by(|a, b| a.function == b.function) {
        let (function, is_dead_end) = (sites[0].function, |op| op == Op::Unreachable);
        splice(
            module,
            function,
            |_, _, _, each| is_dead_end(each.op),
            |builder, _, _| {
                end_with_zero(builder, Op::Return, builder.function().result);
                Outcome::Replaced
            },
        );
    }
}

fn end_with_zero(builder: &mut Builder<'_>, terminator: Op, ty: Type) {
    let zero = (ty != Type::Void).then(|| builder.zero(ty));
    builder.build(terminator, zero.as_slice());
}

/// Declares a flag that each `:discard` sets. `outcome` says what becomes of the discard itself.
fn note_discards(module: &mut Module, name: &str, outcome: fn() -> Outcome) -> Value {
    let flag = Value::from(module.add_global(Global {
        name: name.into(),
        space: Space::Private,
        ty: Type::BOOL,
        options: GlobalOptions::default(),
        span: Span::NONE,
    }));
    for function in module.functions.handles() {
        splice(
            module,
            function,
            |_, _, _, each| each.op == Op::Discard,
            |builder, _, _| {
                set(builder, flag, true);
                outcome()
            },
        );
    }
    for entry in entries(module) {
        prepend(module, entry, |builder| set(builder, flag, false));
    }
    flag
}

/// Whether `instruction` writes memory that outlives the fragment.
fn writes_outside(module: &Module, function: &Function, instruction: &Instruction) -> bool {
    match instruction.op.signature() {
        Signature::Store => {
            let pointer =
                module.types.as_pointer(module.type_of(function, instruction.operands[0]));
            pointer.is_some_and(|pointer| {
                matches!(pointer.space, Space::Storage | Space::WritableAddress)
            })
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
