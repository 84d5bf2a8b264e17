//! Reshapes control flow for the compilers that WGSL meets: the driver's, and a browser's.

use ir::passes::{flatten, flatten_sparingly, is_too_deep, lift_returns};
use ir::uniformity::refused_by_wgsl;
use ir::{Divergence, Module, Op, Team};

/// Whether [`reshape`] may change `module`.
pub(super) fn needs_reshaping(module: &Module) -> bool {
    is_too_deep(module) || !is_accepted(module)
}

/// Leaves `module` shallow enough for a driver, and as uniform to a browser as it is to us.
pub(super) fn reshape(module: &mut Module) {
    let is_checked = module.reaches(|each| each.op.team().is_some());
    if is_checked && !is_accepted(module) {
        if may_return_from_a_loop(module) {
            lift_returns(module);
        }
        vouch_for_subgroups(module);
    }
    if is_too_deep(module) {
        let nested = is_checked.then(|| module.clone());
        flatten(module);
        // Once branches stand in a row, the analysis can't tell that one of two assignments runs.
        if let Some(nested) = nested.filter(|_| !is_accepted(module)) {
            *module = nested;
            flatten_sparingly(module);
        }
    }
}

fn is_accepted(module: &Module) -> bool {
    refused_by_wgsl(module, false).is_empty()
}

/// No shape of code shows a browser that a subgroup agrees on its own vote. So its check goes from
/// the operations that rest on one, which have passed ours.
fn vouch_for_subgroups(module: &mut Module) {
    loop {
        let mut doubted = refused_by_wgsl(module, false);
        doubted.retain(|&site| module.instruction(site).op.team() == Some(Team::Subgroup));
        doubted.dedup_by_key(|site| site.function);
        if doubted.is_empty() {
            return;
        }
        // The directive covers a whole function.
        for site in doubted {
            let function = &mut module.functions[site.function];
            let operations =
                function.statements().filter(|(_, it)| it.op.team() == Some(Team::Subgroup));
            for operation in operations.map(|(handle, _)| handle).collect::<Vec<_>>() {
                function.instructions[operation].divergence = Divergence::Off;
            }
        }
    }
}

fn may_return_from_a_loop(module: &Module) -> bool {
    module.functions.items().iter().any(|function| {
        let has = |ops: &[Op]| function.instructions.items().iter().any(|it| ops.contains(&it.op));
        has(&[Op::Return]) && has(&[Op::Loop, Op::Switch])
    })
}
