//! Links one program, one bind group, or functions that belong to no stage.

use std::sync::Arc;

use base::arena::Handle;
use base::reporter::{Budget, Refusable, all_of};
use front::check;
use front::expand::{self, UniformKind};
use ir::Module;

use super::bindings::Bindings;
use super::linker::{LinkedShader, Linker};
use super::reuse::Lowerings;
use super::{stages, uniforms, variants};
use crate::lower::{self, BindingMap};
use crate::{Interface, Program};

/// The program, with as much as its mistakes leave of it.
pub(super) fn program(
    linker: &mut Linker,
    program: &expand::Program,
    shaders: &[LinkedShader],
) -> Option<Program> {
    let (fit, stages) = stages_of(linker, program, shaders, &mut Lowerings::default())?;
    let stages: Vec<_> = stages.iter().collect();
    let bindings = Bindings::assign(linker, Some(program), &stages).ok()?;
    let interface = stages::interface(linker, program, &stages, &bindings).ok()?;
    let modules = modules(linker, &stages, &bindings.binding_map);
    finish(linker, program, interface, fit.and(modules).unwrap_or_default())
}

/// Whether the stages of `program` fit together, and each with what its switches leave of it.
pub(super) fn stages_of(
    linker: &mut Linker,
    program: &expand::Program,
    shaders: &[LinkedShader],
    trials: &mut Lowerings<variants::Trial>,
) -> Option<(Refusable<()>, Vec<LinkedShader>)> {
    linker.reporter.definition = Some(program.name.clone());
    let named = linker.reporter.proceed().ok().and(program.stages.as_ref().ok())?;
    let stages: Vec<_> = named.iter().map(|(shader, _)| &shaders[shader.index()]).collect();
    let fit = stages::check_neighbours(linker, &stages, named);
    let trimmed = fit.ok().and_then(|()| variants::trim(linker, program, &stages, trials));
    Some((fit, trimmed.unwrap_or_else(|| stages.into_iter().cloned().collect())))
}

/// The program of `modules`, which carry the sources if it asks for that.
pub(super) fn finish(
    linker: &mut Linker,
    program: &expand::Program,
    interface: Interface,
    mut modules: Vec<Module>,
) -> Option<Program> {
    if program.debug {
        // Each stage carries the sources, and an instruction takes about 16 bytes.
        let reporter = &mut linker.reporter;
        let bytes: usize = reporter.sources.iter().map(|(_, source)| source.text.len()).sum();
        reporter.spend(Budget::Instructions, modules.len() * bytes / 16, &program.form).ok()?;
        let sources = Arc::new(reporter.sources.clone());
        modules.iter_mut().for_each(|module| module.debug_sources = Some(sources.clone()));
    }
    Some(Program { interface, modules, code: None })
}

/// Lowers a shader that is in no program, for the sake of the uniformity analysis.
pub(super) fn check_alone(linker: &mut Linker, shader: &LinkedShader) {
    linker.reporter.definition = Some(linker.definitions.shaders[shader.shader].name.clone());
    _ = Bindings::assign(linker, None, &[shader])
        .and_then(|it| modules(linker, &[shader], &it.binding_map));
}

fn modules(
    linker: &mut Linker,
    stages: &[&LinkedShader],
    binding_map: &BindingMap,
) -> Refusable<Vec<Module>> {
    all_of(stages.iter().map(|stage| {
        let lowered = stages::lower(linker, binding_map, stage, stages)?;
        stages::verified(
            linker.reporter,
            lowered,
            linker.definitions.shaders[stage.shader].form.span,
        )
    }))
}

pub(super) fn bind_group(
    linker: &mut Linker,
    handle: Handle<expand::BindGroup>,
) -> Option<Program> {
    let expand::BindGroup { name, form, documentation, .. } =
        &linker.definitions.bind_groups[handle];
    linker.reporter.definition = Some(name.clone());
    let bindings = Bindings::of_group(linker, handle).ok()?;
    let interface = stages::without_stages(name, form, documentation, &bindings);
    Some(Program { interface, modules: Vec::new(), code: None })
}

/// The bindings of what `function`, whose typed tree is `instance`, reads.
pub(super) fn bindings_of(
    linker: &mut Linker,
    function: Handle<expand::Function>,
    instance: Handle<check::TypedFunction>,
) -> Refusable<Bindings> {
    let assign = |linker: &mut Linker, named| {
        uniforms::of_no_stage(linker, named).and_then(|all| Bindings::of(linker, &all, &[]))
    };
    let mut named = linker.definitions.uniforms_named_by(function);
    // As in a program, a switch leaves only the uniforms that stay in use.
    if named.iter().any(|&it| linker.definitions.uniforms[it].shape.kind == UniformKind::Switch) {
        let trial = assign(linker, named.clone())?;
        let reached =
            lower::library(linker.analysis, &trial.binding_map, &[instance]).reached_uniforms;
        named.retain(|uniform| reached.contains(uniform));
    }
    assign(linker, named)
}

/// A program of one module with no stage, which exports `instances`. It is named after `first`.
pub(super) fn library(
    linker: &mut Linker,
    first: Handle<expand::Function>,
    instances: &[Handle<check::TypedFunction>],
    bindings: &Bindings,
) -> Refusable<Program> {
    let expand::Function { name, body, .. } = &linker.definitions.functions[first];
    let lowered = lower::library(linker.analysis, &bindings.binding_map, instances);
    stages::within_limits(linker.reporter, &lowered, &body.form)?;
    let modules = vec![stages::verified(linker.reporter, lowered, body.form.span)?];
    Ok(Program {
        interface: stages::without_stages(name, &body.form, &None, bindings),
        modules,
        code: None,
    })
}
