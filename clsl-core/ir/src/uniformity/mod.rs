//! WGSL's uniformity analysis: finds the collective operations that some invocations may skip.
//!
//! Each function becomes a graph of what depends on what. A need that reaches something that
//! varies is a failure. One that reaches the function's start or a parameter becomes a need of
//! each call. In a tessellation control module, "uniform" means the same over one patch, and a
//! store to an output of the patch needs uniform control flow and a uniform value.
//!
//! More is uniform over a subgroup than over a workgroup, so its operations get a pass of their
//! own.

mod assignments;
mod failure;
mod flow;
mod graph;
mod rules;
mod summary;

pub use failure::{Failure, Kind, Need, Step, StepKind};

pub use crate::Site;

use crate::{Divergence, Module, Stage};
use base::diagnostic::Severity;
use rules::{Rules, Scope};
use summary::Summaries;

/// Finds the uniformity failures in the functions that the entry point reaches, with callees first
/// and at most one per instruction. `module` must have passed the verifier.
///
/// `severity` is called for each instruction that needs uniformity. Return `None` to skip it.
pub fn failures(module: &Module, severity: &dyn Fn(Site) -> Option<Severity>) -> Vec<Failure> {
    run(module, Rules::Language, severity)
}

/// Finds the operations that a browser's coarser uniformity analysis would reject. Set
/// `tables_vary` if tables are printed as variables.
pub fn refused_by_wgsl(module: &Module, tables_vary: bool) -> Vec<Site> {
    let is_checked = |site| module.instruction(site).divergence == Divergence::Error;
    let severity = |site| is_checked(site).then_some(Severity::Error);
    let failures = run(module, Rules::Wgsl { tables_vary }, &severity);
    failures.iter().filter_map(|failure| failure.origin.last().copied()).collect()
}

/// Finds the loops whose execution depends on the contents of a writable buffer or image.
pub fn polling_loops(module: &Module) -> Vec<Site> {
    let failures = run(module, Rules::Polling, &|_| Some(Severity::Error)).into_iter();
    failures.filter(|failure| failure.origin.len() == 1).map(|failure| failure.origin[0]).collect()
}

/// Finds the call paths to each checked subgroup operation that part of its workgroup may skip.
pub fn partial_subgroup_operations(module: &Module) -> Vec<Vec<Site>> {
    let is_checked = |site| {
        let instruction = module.instruction(site);
        instruction.op.team().is_some() && instruction.divergence == Divergence::Error
    };
    let severity = |site| is_checked(site).then_some(Severity::Error);
    run(module, Rules::WholeWorkgroup, &severity).into_iter().map(|it| it.origin).collect()
}

fn run(module: &Module, rules: Rules, severity: &dyn Fn(Site) -> Option<Severity>) -> Vec<Failure> {
    let mut is_needed =
        [module.stage == Some(Stage::TessellationControl) || rules == Rules::Polling, false];
    for function in module.functions.items() {
        if !function.may_have(&|it| it.op.team().is_some()) {
            continue;
        }
        for instruction in function.instructions.items() {
            if let Some(scope) = instruction.op.team().and_then(|team| rules.scope(team)) {
                is_needed[scope as usize] = true;
            }
        }
    }
    let mut failures = Vec::new();
    for scope in [Scope::Whole, Scope::Subgroup].into_iter().filter(|&it| is_needed[it as usize]) {
        let mut summaries = Summaries::new(module);
        for function in module.reached_functions() {
            let analysis = flow::analyse(module, function, scope, rules, &summaries, severity);
            summaries.add(function, analysis, &mut failures);
        }
    }
    failures
}
