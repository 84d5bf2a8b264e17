//! The WGSL back end: prints the verified modules of one program as one text, for wgpu.
//!
//! Buffers keep the layouts that they have in SPIR-V. Positions are printed as they are: flipping
//! clip space is the caller's choice, and [`crate::passes::flip_y`] does it.

mod body;
mod calls;
mod control_flow;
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
mod tables;
mod textures;
mod uses;

use clsl_runtime::{Binding, Stage, Stages, WgpuFeature};

use self::calls::Calls;
pub use self::declared::Declared;
use self::printer::{Printer, Text};
use self::resources::Resources;
use crate::ir::Module;
use crate::passes::{
    WordStore, Words, defer_discard, drop_messages, leave_stuck_loops, line_up_workgroup,
    pack_tables,
};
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
    /// The words of the buffer of tables; none if it has no such binding.
    pub tables: Vec<u32>,
}

impl Wgsl {
    /// The text that a browser takes, if that differs from the one that native wgpu does.
    pub fn browser_text(&self) -> Option<String> {
        let directives = WgpuFeature::browser_directives(&self.features);
        (!directives.is_empty()).then(|| directives.to_owned() + &self.text)
    }
}

/// Prints `modules`, the verified stages of one program, or says what WGSL lacks.
///
/// Samplers, the float pairs' zero and the buffer of tables are numbered after the modules' own bindings, and after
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
    for module in &mut modules {
        line_up_workgroup(module);
        support::check_stage(module)?;
        drop_messages(module);
    }
    let stages: Vec<_> = modules.iter().map(|module| (module, Calls::of(module))).collect();
    stages.iter().try_for_each(|(module, calls)| support::check_as_written(module, calls))?;
    let mut resources = Resources::of(&stages, declared)?.conforming_to(layout);

    let large: Vec<_> = modules.iter().map(tables::too_large).collect();
    let readers = modules.iter().zip(&large).filter(|(_, tables)| !tables.is_empty());
    let readers = readers.fold(Stages::default(), |all, (module, _)| all.with(module.stage));
    let (buffer, mut words) = (resources.bind_tables(readers, layout), Words::default());
    for (module, large) in modules.iter_mut().zip(large) {
        if let Some(Binding { group, number, .. }) = buffer {
            pack_tables(module, &large, &mut words, WordStore::Buffer(group.index(), number));
        }
        tables::pack_non_finite(module);
        leave_stuck_loops(module);
        defer_discard(module);
        control_flow::reshape(module);
    }
    let stages: Vec<_> = modules.iter().map(|module| (module, Calls::of(module))).collect();
    stages.iter().try_for_each(|(module, calls)| support::check_sizes(module, calls))?;

    let fragment = modules.iter().find(|module| module.stage == Stage::Fragment);
    let mut text = Text::new();
    for (module, calls) in &stages {
        Printer::new(module, calls, &resources, fragment, &mut text).print()?;
    }
    let mut features = resources.features();
    features.extend(stages.iter().flat_map(|(module, calls)| features::of_stage(module, calls)));
    features.sort();
    features.dedup();
    Ok(Wgsl { text: text.finish(), bindings: resources.bindings(), features, tables: words.all })
}
