//! Links a `define-module`: functions for the host's WGSL to call, with the bindings that they reach.
//!
//! Its functions are lowered stage by stage, into IR modules that have exports and no entry point.

use std::collections::BTreeSet;

use base::arena::Handle;
use base::diagnostic::{Diagnostic, Kind};
use base::reporter::{Refusable, all_of};
use clsl_runtime::Group;
use front::check::TypedFunction;
use front::expand::{self, Export, UniformKind};
use front::types::Ty;
use ir::{Space, Stage};

use super::bindings::Bindings;
use super::linker::Linker;
use super::stages;
use super::uniforms::{self, Shared};
use crate::{Exported, Exports, Interface, Program, lower};

/// The order of the IR modules, and so of the exports.
const STAGES: [Stage; 3] = [Stage::Vertex, Stage::Fragment, Stage::Compute];

/// The stage that `export` is lowered for. One that suits any stage suits a fragment shader.
fn stage_of(export: &Export) -> Stage {
    export.stage.unwrap_or(Stage::Fragment)
}

/// The module, with as much as its mistakes leave of it.
pub(super) fn module(linker: &mut Linker, module: &expand::Module) -> Option<Program> {
    linker.reporter.definition = Some(module.name.clone());
    linker.reporter.proceed().ok()?;
    let mut exports: Vec<_> = module.exports.iter().collect();
    exports.sort_by_key(|it| stage_of(it));
    let instances: Refusable<Vec<_>> = all_of(exports.iter().map(|it| instance(linker, it)));
    let bindings = bindings(linker, module).ok()?;
    let described = exports.iter().zip(instances.iter().flatten());
    let exported = Exports {
        functions: described.map(|(export, &it)| describe(linker, export, it)).collect(),
        group: module.group,
        first_binding: module.first_binding,
        metadata: module.metadata.clone(),
    };
    let interface = Interface {
        exports: Some(exported),
        clip_space: crate::ClipSpace::YUp,
        ..stages::without_stages(&module.name, &module.form, &module.documentation, &bindings)
    };
    let modules = instances.and_then(|instances| {
        let of_stage = |&stage: &Stage| {
            let own = exports.iter().zip(&instances).filter(|(it, _)| stage_of(it) == stage);
            let own: Vec<_> = own.map(|(_, &instance)| instance).collect();
            (!own.is_empty()).then(|| lowered(linker, module, &bindings, &own, stage))
        };
        all_of(STAGES.iter().filter_map(of_stage))
    });
    let mut program = Program { interface, modules: modules.unwrap_or_default(), code: None };
    relocate(&mut program, module);
    Some(program)
}

/// The typed tree of `export`, if the host can call it in its stage.
fn instance(linker: &mut Linker, export: &Export) -> Refusable<Handle<TypedFunction>> {
    let Linker { analysis, definitions, reporter } = linker;
    let source = &definitions.functions[export.function];
    let types = source.required_types(&source.parameters);
    source.refused.map_or(Ok(()), Err)?;
    let is_handle = |&ty: &Ty| definitions.types.bound(ty).is_handle();
    let objection = match &types {
        _ if source.external.is_some() => Some("is the host's own function"),
        None => Some("is generic. Give each of its parameters a type"),
        _ if source.has_references() => Some("has an :inout parameter. Return the new value"),
        Some(types) if types.iter().any(is_handle) => {
            Some("takes a texture, an image or a sampler. Define that with DEFINE-UNIFORM instead")
        }
        Some(_) => None,
    };
    if let Some(why) = objection {
        let text = format!("a module can't list {}, since it {why}.", source.name);
        return Err(reporter.error(Kind::Interface, &export.form, text));
    }
    let defined = analysis.defined.binary_search_by_key(&export.function, |it| it.0);
    let Some(instance) = defined.ok().and_then(|at| analysis.defined[at].1) else {
        return Err(reporter.earlier_error().expect("a function with types fails by an error"));
    };
    let subject = match export.stage {
        Some(stage) => format!("the module lists {} under {stage}", source.name),
        None => format!("the module lists {} under :functions, for any stage", source.name),
    };
    let uses = &analysis.functions[instance].uses;
    let restrictions = uses.restrictions.iter().filter(|it| !it.is_external());
    let mut broken = restrictions
        .clone()
        .filter(|it| !export.stage.is_some_and(|stage| it.stages.contains(&stage)));
    if let Some(restriction) = broken.next() {
        return Err(reporter.error(
            Kind::Stage,
            &restriction.form,
            restriction.objection(&subject),
        ));
    }
    let sizing = restrictions.filter(|it| it.what == "workgroup-size").map(|it| &it.form);
    match uses.outputs.iter().map(|(.., form)| form).chain(sizing).next() {
        Some(form) => Err(reporter.error(Kind::Stage, form, ENTRY_POINTS_ONLY)),
        None => Ok(instance),
    }
}

const ENTRY_POINTS_ONLY: &str = "this needs a built-in input or output of a shader, but a module \
    has no entry point. Pass the value as a parameter, or return it.";

fn describe(linker: &Linker, export: &Export, instance: Handle<TypedFunction>) -> Exported {
    let (analysis, checked) = (linker.analysis, &linker.analysis.functions[instance]);
    let named = |&(variable, ty): &(Handle<_>, Ty)| {
        let front::check::Variable { name, .. } = &checked.variables[variable];
        (name.clone().unwrap_or_default(), ty)
    };
    let slots = checked.values.slots().iter().filter(|slot| !slot.is_absent());
    let written = export.form.symbol().map(|it| it.shared_name());
    Exported {
        name: written.unwrap_or_else(|| checked.name.clone()),
        stage: export.stage,
        parameters: checked.parameters.iter().map(named).collect(),
        results: slots.map(|&slot| analysis.type_of(slot)).collect(),
    }
}

/// What the module's functions name, which every stage sees if it safely can.
fn bindings(linker: &mut Linker, module: &expand::Module) -> Refusable<Bindings> {
    let definitions = linker.definitions;
    let named_by = |stage: Option<Stage>| -> BTreeSet<_> {
        let exports = module.exports.iter().filter(|it| stage.is_none_or(|_| it.stage == stage));
        exports.flat_map(|it| definitions.uniforms_named_by(it.function)).collect()
    };
    let (mut all, of_vertices) =
        (uniforms::of_no_stage(linker, named_by(None))?, named_by(Some(Stage::Vertex)));
    for Shared { declarations, stages } in all.iter_mut().filter(|it| it.stages.is_empty()) {
        let is_hidden = definitions.uniforms[declarations[0]].shape.kind.is_writable()
            && !of_vertices.contains(&declarations[0]);
        *stages = STAGES[usize::from(is_hidden)..].to_vec();
    }
    let mut bound = all.iter().map(|it| it.first(definitions));
    let is_the_hosts = |it: &&expand::Uniform| {
        matches!(it.shape.kind, UniformKind::Push | UniformKind::Specialization)
    };
    if let Some(uniform) = bound.clone().find(is_the_hosts) {
        let what = if uniform.shape.kind == UniformKind::Push { "push" } else { "specialization" };
        let text = format!(
            "{} is a {what} constant. A module can't have one, since those of a pipeline are laid \
             out by the host. Make it a plain uniform, or pass it as a parameter.",
            uniform.name
        );
        return Err(linker.reporter.error(Kind::Interface, &module.form, text));
    }
    let is_bound =
        |it: &&expand::Uniform| it.shape.kind.is_resource() || it.shape.kind == UniformKind::Member;
    if let Some((group, first)) = module.group.zip(bound.find(is_bound))
        && let Some(other) = bound.filter(is_bound).find(|it| it.shape.group != first.shape.group)
    {
        let text = format!(
            "this module has all its bindings in {group}, but {} and {} are in different groups. \
             Put them in one, or leave out the module's :group.",
            first.name, other.name
        );
        return Err(linker.reporter.error(Kind::Interface, &module.form, text));
    }
    // The host lays the groups out, so none is shared with a program.
    Ok(Bindings { declared_groups: Vec::new(), ..Bindings::of(linker, &all, &[])? })
}

/// Moves the bindings of `program` to the group of `module`, and up by its first binding.
fn relocate(program: &mut Program, &expand::Module { group, first_binding, .. }: &expand::Module) {
    let Interface { blocks, resources, samplers, .. } = &mut program.interface;
    let place = |own: &mut Group, binding: &mut u32| {
        (*own, *binding) = (group.unwrap_or(*own), *binding + first_binding);
    };
    blocks.iter_mut().for_each(|it| place(&mut it.group, &mut it.binding));
    samplers.iter_mut().for_each(|it| place(&mut it.group, &mut it.binding));
    for resource in resources {
        place(&mut resource.group, &mut resource.binding);
        let others = resource.sampler.iter_mut().map(|it| &mut it.1).chain(&mut resource.length);
        others.for_each(|binding| *binding += first_binding);
    }
    for module in &mut program.modules {
        for global in module.globals.handles() {
            let options = &mut module.globals[global].options;
            options.group = options.group.map(|own| group.map_or(own, Group::index));
            options
                .binding
                .iter_mut()
                .chain(&mut options.sampler)
                .for_each(|it| *it += first_binding);
        }
    }
}

fn lowered(
    linker: &mut Linker,
    module: &expand::Module,
    bindings: &Bindings,
    instances: &[Handle<TypedFunction>],
    stage: Stage,
) -> Refusable<ir::Module> {
    let lowered = lower::exporting(linker.analysis, &bindings.binding_map, instances, Some(stage));
    stages::within_limits(linker.reporter, &lowered, &module.form)?;
    if let Some(input) = lowered.module.globals.items().iter().find(|it| it.space == Space::Input) {
        let error = Diagnostic::error(Kind::Stage, input.span, ENTRY_POINTS_ONLY);
        return Err(linker.reporter.add(error));
    }
    stages::verified(linker.reporter, lowered, module.form.span)
}
