//! Runs the targets over programs that are linked.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use back::target::{self, Code, Hosting, Pipeline, Requirement, Target};
use base::diagnostic::{Diagnostic, Kind};
use base::reporter::Reporter;
use base::source::Span;
use base::{limits, threads};
use clsl_runtime::{Binding, VertexFormat};
use ir::Module;

use crate::compilation::locate;
use crate::link::Linked;
use crate::{Compilation, Interface, Native, Program, ProgramCode};

/// The fewest instructions whose code is worth starting a thread for.
const INSTRUCTIONS_A_THREAD: usize = 500;

/// Cargo and editors run other work beside a compilation, and each thread reserves a large stack.
const MOST_THREADS: usize = 4;

/// A target's code or the refusal of an optional one, unless the program is refused.
type Emitted = Result<(Target, Result<Vec<Code>, Diagnostic>), Diagnostic>;

/// Gives each sound program, bind group and native function its code.
pub(crate) fn emit_all(
    linked: Linked,
    targets: &[Target],
    added: &[Requirement],
    reporter: &mut Reporter,
) -> Compilation {
    let Linked { mut compilation, is_whole } = linked;
    let Compilation { programs, bind_groups, natives, outline, .. } = &mut compilation;
    let programs = programs.iter_mut().filter(|it| it.modules.iter().any(|it| it.stage.is_some()));
    let programs: Vec<_> = programs.chain(bind_groups).filter(|_| is_whole).collect();
    let all = emit_each(&Vec::from_iter(programs.iter().map(|it| &**it)), targets, added);
    for (program, emitted) in programs.into_iter().zip(all) {
        match emitted.into_iter().collect::<Result<_, _>>().map(ProgramCode) {
            Ok(mut code) => {
                for refusal in code.0.iter_mut().filter_map(|(_, code)| code.as_mut().err()) {
                    *refusal = locate(&reporter.sources, outline, refusal.clone());
                }
                program.code = Some(code);
            }
            Err(refusal) => {
                let mut refusal = locate(&reporter.sources, outline, refusal);
                refusal
                    .definition
                    .get_or_insert_with(|| base::syntax::upper_case(&program.interface.name));
                reporter.add(refusal);
            }
        }
    }
    // Without the back end a tool can still use the programs, so only the macro objects.
    let wants_rust = is_whole && cfg!(feature = "native") && targets.contains(&Target::Rust);
    for native in natives.iter_mut().filter(|_| wants_rust) {
        match emit_native(native) {
            Ok(code) => native.code = code,
            Err(refusal) => _ = reporter.add(locate(&reporter.sources, outline, refusal)),
        }
    }
    compilation
}

/// What each target that it wants makes of each of `programs`. No such job depends on another, so
/// threads share them.
fn emit_each(
    programs: &[&Program],
    targets: &[Target],
    added: &[Requirement],
) -> Vec<Vec<Emitted>> {
    let (mut jobs, mut instructions) = (Vec::new(), 0);
    for (position, Program { interface, modules, .. }) in programs.iter().enumerate() {
        let functions = modules.iter().flat_map(|module| module.functions.items());
        let size: usize = functions.map(|function| function.instructions.len()).sum();
        for &target in targets.iter().filter(|&&it| is_wanted(it, interface, modules, added)) {
            jobs.push((position, target, OnceLock::new()));
            instructions += size;
        }
    }
    let wanted = (instructions / INSTRUCTIONS_A_THREAD).min(jobs.len()).min(MOST_THREADS);
    let (count, next) =
        (if wanted > 1 { wanted.min(threads::cores()) } else { 1 }, AtomicUsize::new(0));
    threads::run_on(count, limits::STACK_BYTES, &|| {
        while let Some((position, target, done)) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let Program { interface, modules, .. } = programs[*position];
            done.get_or_init(|| emit_for(*target, interface, modules, added, &[]));
        }
    });
    let mut all = vec![Vec::new(); programs.len()];
    jobs.into_iter().for_each(|(position, _, done)| all[position].extend(done.into_inner()));
    all
}

fn emit_native(native: &Native) -> Result<Option<Code>, Diagnostic> {
    let Some(module) = &native.module else { return Ok(None) };
    let pipeline = Pipeline { modules: std::slice::from_ref(module), ..Pipeline::default() };
    match Target::Rust.compile_pipeline(&pipeline) {
        Ok(mut code) => Ok(code.pop()),
        Err(target::Error::Unsupported { feature, span }) => {
            let span = if span == Span::NONE { native.span } else { span };
            let text =
                format!("the native function {} can't use {feature}.", native.name.to_uppercase());
            Err(Diagnostic::error(Kind::Unsupported, span, text))
        }
        Err(bug) => Err(Diagnostic::error(Kind::Internal, native.span, bug.to_string())),
    }
}

/// The code of `modules`, the verified stages of `interface`, or the refusal of a target that it
/// requires. It keeps to the bindings of `layout` as far as it can. A refusal knows only its span.
///
/// `targets` and `added` are those of a [`Request`](crate::Request).
pub fn emit(
    interface: &Interface,
    modules: &[Module],
    targets: &[Target],
    added: &[Requirement],
    layout: &[Binding],
) -> Result<ProgramCode, Diagnostic> {
    let wanted = targets.iter().filter(|&&it| is_wanted(it, interface, modules, added));
    let each = wanted.map(|&target| emit_for(target, interface, modules, added, layout));
    each.collect::<Result<_, _>>().map(ProgramCode)
}

fn is_wanted(
    target: Target,
    interface: &Interface,
    modules: &[Module],
    added: &[Requirement],
) -> bool {
    if interface.exports.is_some() {
        return target == Target::Wgpu;
    }
    let is_named = naming(target, &interface.required_targets).or(naming(target, added)).is_some();
    // GLSL has no groups, so a declared one has no code by itself.
    !target.is_optional() || (is_named && !modules.is_empty())
}

fn emit_for(
    target: Target,
    interface: &Interface,
    modules: &[Module],
    added: &[Requirement],
    layout: &[Binding],
) -> Emitted {
    let (declared, clip_space) = (&interface.declared(), Some(interface.clip_space));
    let requirements = &[&interface.required_targets, added].concat();
    let attributes = interface.vertex_inputs.iter().flat_map(|it| (it.location..).zip(&it.formats));
    let blue_first = attributes.filter(|(_, format)| **format == VertexFormat::Unorm8x4Bgra);
    let functions = interface.exports.iter().flat_map(|it| &it.functions);
    let names = Vec::from_iter(functions.map(|it| it.name.clone()));
    let hosting = interface.exports.as_ref().map(|it| Hosting {
        prefix: &interface.name,
        exports: &names,
        group: it.group,
        first_binding: it.first_binding,
    });
    let pipeline = Pipeline {
        hosting,
        modules,
        shader_groups: interface.shader_table.as_ref().map_or(&[], |it| &it.groups),
        clip_space,
        declared,
        has_push_constants: interface.push.is_some(),
        layout,
        blue_first: &Vec::from_iter(blue_first.map(|(location, _)| location)),
        requirements,
    };
    match target.compile_pipeline(&pipeline) {
        Ok(code) => Ok((target, Ok(code))),
        Err(target::Error::Unsupported { feature, span }) => {
            let span = if span == Span::NONE { interface.span } else { span };
            let required = naming(target, &interface.required_targets);
            let shown = naming(target, requirements).map_or(target.name(), Requirement::name);
            let text = format!("the :{shown} target can't express {feature}.");
            let mut refusal = Diagnostic::error(Kind::Unsupported, span, text);
            match required {
                _ if target.is_always_required() || hosting.is_some() => {}
                None => return Ok((target, Err(refusal))),
                Some(required) => {
                    let name = interface.name.to_uppercase();
                    refusal.text +=
                        &format!(" Remove it, or take {required} out of the :targets of {name}.");
                }
            }
            Err(refusal)
        }
        Err(bug) => Err(Diagnostic::error(Kind::Internal, interface.span, bug.to_string())),
    }
}

/// The strictest of `requirements` that names `target`.
fn naming(target: Target, requirements: &[Requirement]) -> Option<Requirement> {
    requirements.iter().copied().filter(|it| it.target() == target).max()
}
