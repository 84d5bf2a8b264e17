//! The WGSL back end: prints the verified modules of one program as one text, for wgpu.
//!
//! Buffers keep the layouts that they have in SPIR-V. Positions are printed as they are: flipping
//! clip space is the caller's choice, and [`crate::passes::flip_y`] does it.

mod body;
mod calls;
mod declared;
mod entry;
mod expression;
mod features;
mod globals;
mod memory;
mod names;
mod operations;
mod polyfills;
mod printer;
mod resources;
mod statement;
mod stored;
mod support;
mod textures;
mod uses;

use clsl_runtime::{Binding, Stage, WgpuFeature};

use self::calls::Calls;
pub use self::declared::Declared;
use self::printer::{Printer, Text};
use self::resources::Resources;
use crate::ir::Module;
use crate::passes::{defer_discard, drop_messages, line_up_workgroup};
use crate::target::Error;

/// A program's code for wgpu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wgsl {
    /// All the stages in one module. Each entry point is named as its stage is.
    pub text: String,
    /// The bindings that the text declares, by group and then by number.
    pub bindings: Vec<Binding>,
    /// The optional features of a device that it needs.
    pub features: Vec<WgpuFeature>,
}

/// Prints `modules`, the verified stages of one program, or says what WGSL lacks.
///
/// Samplers and the float pairs' zero are numbered after the modules' own bindings, and after
/// those that the program has `declared`, which no stage need use.
pub fn translate(modules: Vec<Module>, declared: &[Declared]) -> Result<Wgsl, Error> {
    translate_into(modules, declared, &[])
}

/// As [`translate`], but a binding that `layout` has is declared as it is there, if that allows
/// what the modules do with it.
pub fn translate_into(
    mut modules: Vec<Module>,
    declared: &[Declared],
    layout: &[Binding],
) -> Result<Wgsl, Error> {
    modules.iter_mut().for_each(line_up_workgroup);
    modules.iter().try_for_each(support::check_stage)?;
    modules.iter_mut().for_each(drop_messages);
    modules.iter_mut().for_each(defer_discard);
    let stages: Vec<_> = modules.iter().map(|module| (module, Calls::of(module))).collect();
    stages.iter().try_for_each(|(module, calls)| support::check(module, calls))?;

    let resources = Resources::of(&stages, declared)?.conforming_to(layout);
    let fragment = modules.iter().find(|module| module.stage == Stage::Fragment);
    let mut text = Text::default();
    for (module, calls) in &stages {
        Printer::new(module, calls, &resources, fragment, &mut text).print()?;
    }
    let mut features = resources.features();
    features.extend(stages.iter().flat_map(|(module, calls)| features::of_stage(module, calls)));
    features.sort();
    Ok(Wgsl { text: text.finish(), bindings: resources.bindings(), features })
}
