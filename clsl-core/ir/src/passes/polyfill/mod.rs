//! Builds operations from simpler ones, for a target that lacks them or a driver that gets them
//! wrong.

mod arithmetic;
mod bits;
mod geometry;
mod operand;
mod selection;

pub use arithmetic::*;
use base::arena::Handle;
pub use bits::*;
pub use geometry::*;
pub use operand::Polyfill;
use operand::{Code, Operand};
use rustc_hash::FxHashMap;
pub use selection::*;
use std::cell::RefCell;

use crate::{Builder, Function, Instruction, Module, Op, Value};

/// Whether [`apply`] would change `module`.
pub fn is_needed(module: &Module, polyfills: &[Polyfill]) -> bool {
    let chooser = Chooser::new(polyfills);
    module.functions.items().iter().any(|function| chooser.concerns(module, function))
}

/// Replaces each instruction that one of `polyfills` is for by what the first such builds. What
/// that builds is replaced in its turn.
pub fn apply(module: &mut Module, polyfills: &[Polyfill]) {
    let chooser = Chooser::new(polyfills);
    for function in module.functions.handles() {
        if chooser.concerns(module, &module.functions[function]) {
            chooser.rewrite(module, function);
        }
    }
}

struct Chooser<'p> {
    polyfills: &'p [Polyfill],
    /// Whether any of them is for each operation.
    is_listed: [bool; Op::ALL.len()],
}

impl<'p> Chooser<'p> {
    fn new(polyfills: &'p [Polyfill]) -> Self {
        let mut is_listed = [false; Op::ALL.len()];
        polyfills.iter().flat_map(|it| it.ops).for_each(|&op| is_listed[op as usize] = true);
        Self { polyfills, is_listed }
    }

    fn choose(
        &self,
        module: &Module,
        function: &Function,
        it: &Instruction,
    ) -> Option<&'p Polyfill> {
        if !self.is_listed[it.op as usize] {
            return None;
        }
        let subject = module.type_of(function, it.operands[0]);
        self.polyfills
            .iter()
            .find(|each| each.ops.contains(&it.op) && (each.applies)(module, it, subject))
    }

    fn concerns(&self, module: &Module, function: &Function) -> bool {
        function.may_have(&|it| self.choose(module, function, it).is_some())
    }

    fn rewrite(&self, module: &mut Module, function: Handle<Function>) {
        let mut replacements = FxHashMap::default();
        for block in module.functions[function].blocks.handles() {
            let mut waiting = std::mem::take(&mut module.functions[function].blocks[block].0);
            let mut done = Vec::with_capacity(waiting.len());
            waiting.reverse();
            while let Some(handle) = waiting.pop() {
                let holder = &module.functions[function];
                let Some(polyfill) = self.choose(module, holder, &holder.instructions[handle])
                else {
                    done.push(handle);
                    continue;
                };
                let Instruction { op, ty, operands, exact, name, span, .. } =
                    holder.instructions[handle].clone();
                let mut builder = Builder::new(module, function);
                (builder.span, builder.exact) = (span, exact);
                builder.begin_block();
                let code: Code = RefCell::new(builder);
                let operands: Vec<_> =
                    operands.iter().map(|&value| Operand { code: &code, value }).collect();
                let result = (polyfill.build)(op, ty, &operands).value;
                let mut builder = code.into_inner();
                name.into_iter().for_each(|name| builder.name(result, name));
                let built = builder.end_block();
                waiting.extend(module.functions[function].blocks[built].0.drain(..).rev());
                replacements.insert(Value::from(handle), result);
            }
            module.functions[function].blocks[block].0 = done;
        }
        let instructions = &mut module.functions[function].instructions;
        for handle in instructions.handles() {
            for operand in instructions[handle].operands.iter_mut() {
                while let Some(&new) = replacements.get(operand) {
                    *operand = new;
                }
            }
        }
    }
}
