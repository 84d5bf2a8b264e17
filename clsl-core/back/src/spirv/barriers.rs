//! Whether a module's barriers have buffers and images to order. Ordering them costs a tiled matrix
//! product a seventh of its time, though it writes its buffer only after the last barrier.

use super::interface::is_resource;
use ir::{Detail, Event, Function, Module, Op, Value};

/// How many instructions of some code use a writable buffer or image, and how many wait.
#[derive(Clone, Copy, Default)]
struct Counts {
    uses: usize,
    barriers: usize,
}

/// Whether any barrier may run after a writable buffer or image has been read or written.
pub(super) fn follow_a_use(module: &Module) -> bool {
    let mut all = vec![Counts::default(); module.functions.len()];
    module.reached_functions().into_iter().any(|function| {
        let counts = count(module, &module.functions[function], &all);
        all[function.index()] = counts.unwrap_or_default();
        counts.is_none()
    })
}

/// The counts of `function`, given those of its `callees`; `None` if a barrier may follow a use.
fn count(module: &Module, function: &Function, callees: &[Counts]) -> Option<Counts> {
    let is_written = |operand: &Value| {
        matches!(*operand, Value::Global(global) if {
            is_resource(module, &module.globals[global]) && module.globals[global].is_writable()
        })
    };
    let (mut so_far, mut before_loops) = (Counts::default(), Vec::new());
    for event in function.walk() {
        let (Event::Instruction(handle) | Event::Middle(handle) | Event::End(handle)) = event;
        let instruction = &function.instructions[handle];
        match (event, instruction.op) {
            (Event::Instruction(_), Op::Loop) => before_loops.push(so_far),
            (Event::End(_), Op::Loop) => {
                let before = before_loops.pop()?;
                if so_far.uses > before.uses && so_far.barriers > before.barriers {
                    return None;
                }
            }
            (Event::Instruction(_), op) if op != Op::ArrayLength => {
                let inner = match instruction.detail {
                    Detail::Callee(callee) => callees[callee.index()],
                    _ => Counts { uses: 0, barriers: usize::from(op == Op::Barrier) },
                };
                // A pointer is made before anything is done through it, so that counts as the use.
                so_far.uses += usize::from(
                    instruction.operands.iter().any(is_written)
                        || is_writable_address(module, instruction),
                );
                if so_far.uses > 0 && inner.barriers > 0 {
                    return None;
                }
                so_far.uses += inner.uses.min(1);
                so_far.barriers += inner.barriers.min(1);
            }
            _ => {}
        }
    }
    Some(so_far)
}

/// Whether `instruction` makes a pointer through which memory may be written.
pub(super) fn is_writable_address(module: &Module, instruction: &ir::Instruction) -> bool {
    instruction.op == Op::FromAddress
        && module
            .types
            .as_pointer(instruction.ty)
            .is_some_and(|to| to.space == ir::Space::WritableAddress)
}
