//! Every operation of the table is in a module that the other tests run on the device.

use std::collections::BTreeSet;

use clsl_core::ir::{Module, Op, Signature};

use crate::{arithmetic, fixtures, optional, programs, raster, samplers, stages, textures};

#[test]
fn every_operation_has_a_case() {
    let programs = programs::all().into_iter().map(|program| program.module);
    let stages = stages::texts().into_iter().map(|text| fixtures::module(&text));
    let modules: Vec<Module> = programs
        .chain(stages)
        .chain(textures::modules())
        .chain(optional::modules())
        .chain([raster::discarding(), samplers::paired()])
        .collect();
    let functions = modules.iter().flat_map(|module| module.functions.iter());
    let in_modules = functions.flat_map(|(_, function)| function.statements().map(|(_, it)| it.op));
    let run: BTreeSet<_> = in_modules.chain(arithmetic::CASES.iter().map(|case| case.op)).collect();
    // A pass removes markers before any device sees them, and external calls need a host.
    // `tests/language/derivatives` and `tests/rust/modules.rs` cover those.
    let runs = |op: &&Op| !matches!(op.signature(), Signature::Marker(_) | Signature::External);
    let missing: Vec<_> = Op::ALL.iter().filter(runs).filter(|op| !run.contains(op)).collect();
    assert!(missing.is_empty(), "no test runs {missing:?}");
}
