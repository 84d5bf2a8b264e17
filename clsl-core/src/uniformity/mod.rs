//! WGSL's uniformity analysis: finds the collective operations that some invocations may skip.
//!
//! Each function becomes a graph of what depends on what. A need that reaches something that
//! varies is a failure. One that reaches the function's start or a parameter becomes a need of
//! each call. In a tessellation control module, "uniform" means the same over one patch, and a
//! store to an output of the patch needs uniform control flow and a uniform value.
//!
//! More is uniform over a subgroup than over a workgroup, so its operations get a pass of their own.

mod assignments;
mod failure;
mod flow;
mod graph;
mod summary;

pub use failure::{Failure, Kind, Need, Step, StepKind};

pub use crate::ir::Site;

use crate::diagnostic::Severity;
use crate::ir::{Module, Stage};
use flow::Scope;
use summary::Summaries;

/// The failures in the functions that the entry point reaches, callees first, one at most for an
/// instruction. `module` must have passed the verifier.
///
/// `severity` is asked about each instruction that needs uniformity; `None` leaves it out.
pub fn failures(module: &Module, severity: &dyn Fn(Site) -> Option<Severity>) -> Vec<Failure> {
    let mut is_needed = [module.stage == Stage::TessellationControl, false];
    for function in module.functions.items() {
        for instruction in function.instructions.items() {
            if let Some(team) = instruction.op.team() {
                is_needed[Scope::of(team) as usize] = true;
            }
        }
    }
    let mut failures = Vec::new();
    for scope in [Scope::Whole, Scope::Subgroup].into_iter().filter(|&it| is_needed[it as usize]) {
        let mut summaries = Summaries::new(module);
        for function in module.callees_first(module.entry_point).unwrap_or_default() {
            let analysis = flow::analyse(module, function, scope, &summaries, severity);
            summaries.add(function, analysis, &mut failures);
        }
    }
    failures
}
