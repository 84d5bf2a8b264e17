//! From an analysis to programs: fits stages together, numbers their bindings, has them lowered,
//! and verifies the result. It only reads the analysis.

mod bindings;
mod derivatives;
mod divergence;
mod families;
mod linker;
mod modules;
mod natives;
mod numbering;
mod programs;
mod rays;
mod reuse;
mod signatures;
mod stages;
mod uniforms;
mod variants;
mod vertices;

use base::arena::Handle;
use base::reporter::{Refusable, Reporter, all_of};
use front::check::Analysis;
use front::expand::Program as Definition;
use ir::{Name, Stage};
use linker::Linker;
use rustc_hash::FxHashSet;

use crate::{Compilation, Program};

/// What a compilation's programs are.
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// Those that the sources define, and then their modules. Their bind groups and native
    /// functions are linked too.
    Programs,
    /// One for each shader of this stage, alone and under its own name.
    Shaders(Stage),
    /// One with no stages, whose module exports the function of this name, in lower case. Its
    /// interface has what that reads.
    Function(Name),
    /// One with no stages, whose module exports the input's loose forms in order. Each uniform is
    /// its `:value` there.
    Forms,
}

impl Goal {
    pub(crate) fn has_shaders(&self) -> bool {
        matches!(self, Self::Programs | Self::Shaders(_))
    }
}

/// A compilation that has no code yet.
pub(crate) struct Linked {
    pub compilation: Compilation,
    /// Whether no declaration has been left out because it was refused.
    pub is_whole: bool,
}

pub(crate) fn link(analysis: &Analysis, goal: &Goal, reporter: &mut Reporter) -> Linked {
    let definitions = &analysis.definitions;
    let linker = &mut Linker { analysis, definitions, reporter };
    let (mut bind_groups, mut forms) = (Vec::new(), Vec::new());
    let programs = match goal {
        Goal::Programs => {
            let mut own: Vec<_> = definitions.bind_groups.handles().collect();
            own.retain(|&group| {
                !linker.reporter.is_precompiled(definitions.bind_groups[group].form.span)
            });
            bind_groups.extend(own.into_iter().filter_map(|it| programs::bind_group(linker, it)));
            let mut programs = defined_programs(linker);
            let mut own: Vec<_> = definitions.modules.iter().collect();
            own.retain(|it| !linker.reporter.is_imported(it.form.span));
            programs.extend(own.into_iter().filter_map(|it| modules::module(linker, it)));
            programs
        }
        Goal::Shaders(stage) => lone_shaders(linker, *stage),
        Goal::Function(name) => Vec::from_iter(function(linker, name)),
        Goal::Forms => {
            forms.extend(
                analysis.forms.iter().map(|it| signatures::describe(linker, it.0, it.1.ok())),
            );
            Vec::from_iter(loose_forms(linker))
        }
    };
    let natives = if *goal == Goal::Programs { natives::all(linker) } else { Vec::new() };
    // No caller can name a gensym's function.
    let named = analysis
        .defined
        .iter()
        .filter(|it| definitions.functions[it.0].name.interned_name().is_some());
    let outline = definitions
        .forms
        .iter()
        .filter_map(|form| Some((form.list()?.get(1)?.symbol()?.shared_name(), form.span)));
    let compilation = Compilation {
        constants: definitions.constants.iter().map(|it| (**it).clone()).collect(),
        uniforms: definitions.uniforms.iter().map(|(_, it)| it.name.shared_name()).collect(),
        functions: named.map(|it| signatures::describe(linker, it.0, it.1)).collect(),
        outline: outline.collect(),
        forms,
        programs,
        bind_groups,
        declared_groups: definitions.bind_groups.items().iter().map(bindings::declared).collect(),
        natives,
        ..Compilation::default()
    };
    Linked { compilation, is_whole: definitions.recovered.is_none() }
}

/// The module that exports the one `function`, whose typed tree is `instance`. It reads no uniform.
pub(crate) fn link_alone(
    analysis: &Analysis,
    function: Handle<front::expand::Function>,
    instance: Handle<front::check::TypedFunction>,
    reporter: &mut Reporter,
) -> Refusable<ir::Module> {
    let linker = &mut Linker { analysis, definitions: &analysis.definitions, reporter };
    Ok(programs::library(linker, function, &[instance], &Default::default())?.modules.remove(0))
}

fn defined_programs(linker: &mut Linker) -> Vec<Program> {
    let (shaders, all) = (stages::locate_shaders(linker), &linker.definitions.programs);
    let own: Vec<_> = all.iter().filter(|it| !linker.reporter.is_imported(it.form.span)).collect();
    let mut linked = Vec::new();
    for related in own.chunk_by(|one, other| families::are_related(one, other)) {
        match &related[0].family {
            Some(it) => {
                linked.extend(families::link(linker, it, related, &shaders).unwrap_or_default())
            }
            None => linked.extend(programs::program(linker, related[0], &shaders)),
        }
    }
    let used: FxHashSet<_> =
        all.iter().flat_map(|it| it.stages.iter().flatten()).map(|it| it.0).collect();
    for shader in shaders.iter().filter(|it| !used.contains(&it.shader)) {
        programs::check_alone(linker, shader);
    }
    linked
}

fn lone_shaders(linker: &mut Linker, stage: Stage) -> Vec<Program> {
    let shaders = stages::locate_shaders(linker);
    let chosen = linker.definitions.shaders.iter().filter(|(_, shader)| shader.stage == stage);
    let lone = |(handle, shader): (_, &front::expand::Shader)| Definition {
        name: shader.name.clone(),
        form: shader.form.clone(),
        documentation: None,
        stages: Ok(vec![(handle, shader.form.clone())]),
        hit_groups: Vec::new(),
        recursion_depth: None,
        clip_space: crate::ClipSpace::YDown,
        targets: Vec::new(),
        switches: Vec::new(),
        family: None,
        dynamic: Vec::new(),
        debug: false,
    };
    chosen.map(lone).filter_map(|it| programs::program(linker, &it, &shaders)).collect()
}

fn function(linker: &mut Linker, name: &str) -> Option<Program> {
    let mut defined = linker.analysis.defined.iter();
    let &(function, instance) =
        defined.find(|it| linker.definitions.functions[it.0].name.is(name))?;
    linker.reporter.definition = Some(linker.definitions.functions[function].name.clone());
    let bindings = programs::bindings_of(linker, function, instance?).ok()?;
    programs::library(linker, function, &[instance?], &bindings).ok()
}

fn loose_forms(linker: &mut Linker) -> Option<Program> {
    let forms = &linker.analysis.forms;
    linker.reporter.definition = None;
    let instances = all_of(forms.iter().map(|it| it.1)).ok()?;
    programs::library(linker, forms.first()?.0, &instances, &Default::default()).ok()
}
