//! Forward-mode automatic differentiation. Four markers say what is wanted. Each but `:tangent`
//! has the value of its first operand.
//!
//! | Marker | Meaning |
//! |---|---|
//! | `(:vary x)` | A new independent variable: a scalar or a vector of floats |
//! | `(:tangent y v k)` | The derivative of `y` along component `k` of the `:vary` `v` |
//! | `(:detach x)` | `x`, with a derivative of zero |
//! | `(:chain y x slope)` | `y`, whose derivative gains `slope` times that of `x` |
//!
//! A variable's *scope* is the rest of its block, up to its last `:tangent`. Scopes nest or follow
//! one another. The innermost is differentiated first, which leaves ordinary code for the next.
//!
//! The pass assumes that the module is well typed, and that no call passes a pointer.

mod activity;
mod analysis;
mod formula;
mod markers;
mod rewrite;

use base::arena::Handle;
use base::limits::{PARAMETERS, STAGE_INSTRUCTIONS};
use base::source::Span;
use rustc_hash::FxHashMap;

use crate::{Block, Function, Instruction, Module, Op, Site, Value};
use activity::Activity;
use analysis::{Exhausted, analyse};
use rewrite::Shared;

/// Why a derivative could not be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undifferentiable {
    /// The form that asks for the derivative.
    pub span: Span,
    /// The operation without a derivative that the result depends on, and its form. If there is
    /// none, the derivative exceeds a limit on size or nesting.
    pub cause: Option<(Op, Span)>,
}

/// Computes each `:tangent`, and removes all the markers. It returns, for each function that it
/// added, the function that this was made from. After an error the module must be discarded.
pub fn differentiate(module: &mut Module) -> Result<Vec<Handle<Function>>, Vec<Undifferentiable>> {
    let (first_added, mut budget) = (module.functions.len(), 4 * STAGE_INSTRUCTIONS);
    let (mut originals, mut errors) = (Vec::new(), Vec::new());
    for function in module.reached_functions() {
        for (block, first, last) in scopes(&module.functions[function]) {
            let variable = Site { function, instruction: first };
            let span = module.instruction(variable).span;
            match in_scope(module, variable, (block, last), &mut budget) {
                Ok(added) => originals.extend(added),
                Err(cause) => {
                    errors.push(Undifferentiable { span, cause });
                    if cause.is_none() {
                        return Err(errors);
                    }
                }
            }
        }
    }
    markers::remove(module, first_added);
    if errors.is_empty() { Ok(originals) } else { Err(errors) }
}

/// The block, the variable and the last `:tangent` of each scope, innermost first.
fn scopes(function: &Function) -> Vec<(Handle<Block>, Handle<Instruction>, Handle<Instruction>)> {
    let (mut scopes, mut positions) = (Vec::new(), FxHashMap::default());
    for (handle, instruction) in function.statements().filter(|(_, it)| it.op == Op::Tangent) {
        if let Value::Instruction(variable) = instruction.operands[1] {
            let position = *positions.entry(variable).or_insert(scopes.len());
            scopes.truncate(position);
            scopes.push((function.body, variable, handle));
        }
    }
    for (handle, block) in function.blocks.iter().filter(|_| !positions.is_empty()) {
        block.0.iter().filter_map(|it| positions.get(it)).for_each(|&at| scopes[at].0 = handle);
    }
    scopes
}

fn in_scope(
    module: &mut Module,
    variable: Site,
    (block, last): (Handle<Block>, Handle<Instruction>),
    budget: &mut usize,
) -> Result<Vec<Handle<Function>>, Option<(Op, Span)>> {
    let function = &module.functions[variable.function];
    let all = &function.blocks[block].0;
    let after = |wanted| all.iter().position(|&it| it == wanted).map_or(0, |at| at + 1);
    let range = after(variable.instruction)..after(last);
    let (scope, result) = (all[range.clone()].to_vec(), function.instructions[last].operands[0]);
    let directions = function.instructions[variable.instruction].ty.shape().map_or(1, |it| it.1);
    let (facts, analysis) = analyse(module, variable, &scope, budget).map_err(|Exhausted| None)?;
    if let Activity::Refused(site) = facts.of(result) {
        let Instruction { op, span, .. } = *module.instruction(site);
        // So that a derivative around this one neither reports it again nor answers it.
        let instructions = &mut module.functions[variable.function].instructions;
        for &handle in &scope {
            if instructions[handle].op == Op::Tangent {
                instructions[handle].op = Op::Detach;
            }
        }
        return Err(Some((op, span)));
    }
    let size =
        |module: &Module, function: Handle<Function>| module.functions[function].instructions.len();
    let before = size(module, variable.function);
    let mut shared = Shared::new(module, analysis, directions.into());
    let rewritten = shared.scope(module, variable, &facts, scope);
    module.functions[variable.function].blocks[block].0.splice(range, rewritten);
    let mut spend = |added: usize| budget.checked_sub(4 * added).map(|left| *budget = left);
    spend(size(module, variable.function) - before).ok_or(None)?;
    while let Some(copy) = shared.next_function(module) {
        let fits = module.functions[copy].parameters.len() <= PARAMETERS;
        spend(size(module, copy)).filter(|()| fits).ok_or(None)?;
    }
    Ok(shared.added)
}
