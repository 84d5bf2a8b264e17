//! The compiler, from top to bottom.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rustc_hash::FxHashSet;

use super::bindings::Bindings;
use super::stages::{self, Stage};
use super::{Compilation, Interface, Program, divergence, signatures, targets, variants};
use crate::arena::Handle;
use crate::check::Checker;
use crate::diagnostic::{Diagnostic, Kind};
use crate::expand::{self, Expander};
use crate::ir::{self, Module};
use crate::reporter::{Budget, Refusable, Reported, Reporter, all_of};
use crate::source::{Loader, Source, Sources, Span};
use crate::syntax::{self, Datum, Symbols};
use crate::{limits, target};

/// Compiles `roots`, and the files that they include, as one set of definitions.
pub fn compile(roots: Vec<Source>, loader: &mut dyn Loader) -> Compilation {
    compile_importing(roots, &[], loader)
}

/// As [`compile`], but leaves out the programs called `built`, which a library has built already.
pub fn compile_importing(
    roots: Vec<Source>,
    built: &[&str],
    loader: &mut dyn Loader,
) -> Compilation {
    compile_as(Request { built, wants_wgsl: true }, roots, loader)
}

/// As [`compile`], but a program has no WGSL unless its `:targets` ask for it.
pub fn compile_for_vulkan(roots: Vec<Source>, loader: &mut dyn Loader) -> Compilation {
    compile_as(Request { built: &[], wants_wgsl: false }, roots, loader)
}

#[derive(Clone, Copy)]
struct Request<'a> {
    built: &'a [&'a str],
    wants_wgsl: bool,
}

fn compile_as(request: Request, roots: Vec<Source>, loader: &mut dyn Loader) -> Compilation {
    let Answers { sources, diagnostics, answers } =
        session(roots, Vec::new(), loader, |mut expander, definitions, _| {
            expander.define_all(definitions);
            build_all(Checker::new(expander), request)
        });
    Compilation { sources, diagnostics, ..answers }
}

fn build_all<'a>(
    mut checker: Checker<'a>,
    Request { built, wants_wgsl }: Request,
) -> (Reporter<'a>, Compilation) {
    checker.check_functions(&[]);
    let functions = signatures::functions(&mut checker);
    let shaders = stages::check_shaders(&mut checker);
    let definitions = std::mem::take(&mut checker.expander.definitions.programs);
    let built: FxHashSet<_> = built.iter().copied().collect();
    let programs = definitions
        .iter()
        .filter(|program| !built.contains(program.name.name()))
        .filter_map(|program| build_program(&mut checker, program, &shaders, wants_wgsl))
        .collect();
    let bind_groups = (checker.expander.definitions.bind_groups.handles())
        .filter_map(|group| build_bind_group(&mut checker, group))
        .filter(|group| !built.contains(&*group.interface.name))
        .collect();
    // A shader in no program is lowered by itself, for the sake of the uniformity analysis.
    let stages = definitions.iter().flat_map(|program| program.stages.iter().flatten());
    let linked: FxHashSet<_> = stages.map(|&(shader, _)| shader).collect();
    for stage in shaders.iter().filter(|stage| !linked.contains(&stage.shader)) {
        checker.expander.reporter.definition =
            Some(checker.expander.definitions.shaders[stage.shader].name.clone());
        _ = Bindings::assign(&mut checker, None, &[stage])
            .and_then(|bindings| build_modules(&mut checker, &[stage], &bindings));
    }
    let hiding = checker.expander.hiding();
    let Expander { reporter, definitions, .. } = checker.expander;
    let compilation = Compilation {
        constants: definitions.constants.iter().map(|it| (**it).clone()).collect(),
        uniforms: definitions.uniforms.iter().map(|(_, it)| it.name.shared_name()).collect(),
        types: definitions.types,
        functions,
        programs,
        bind_groups,
        hiding,
        ..Compilation::default()
    };
    (reporter, compilation)
}

/// The program, with as much as its mistakes leave of it.
fn build_program(
    checker: &mut Checker,
    program: &expand::Program,
    shaders: &[Stage],
    wants_wgsl: bool,
) -> Option<Program> {
    checker.expander.reporter.definition = Some(program.name.clone());
    let named = checker.expander.reporter.proceed().ok().and(program.stages.as_ref().ok())?;
    let stages: Vec<_> = named.iter().map(|(shader, _)| &shaders[shader.index()]).collect();
    let fit = stages::check_neighbours(checker, &stages, named);
    let trimmed = fit.ok().and_then(|()| variants::trim(checker, program, &stages));
    let stages = trimmed.as_ref().map_or(stages, |trimmed| trimmed.iter().collect());
    let bindings = Bindings::assign(checker, Some(program), &stages).ok()?;
    let interface = stages::interface(checker, program, &stages, &bindings).ok()?;
    let mut modules =
        build_modules(checker, &stages, &bindings).and_then(|modules| fit.map(|()| modules));
    if let (true, Ok(modules)) = (program.debug, &mut modules) {
        // Each stage carries the sources, and an instruction takes about 16 bytes.
        let reporter = &mut checker.expander.reporter;
        let bytes: usize = reporter.sources.iter().map(|(_, source)| source.text.len()).sum();
        reporter.spend(Budget::Instructions, modules.len() * bytes / 16, &program.form).ok()?;
        let sources = std::sync::Arc::new(reporter.sources.clone());
        modules.iter_mut().for_each(|module| module.debug_sources = Some(sources.clone()));
    }
    let code = modules
        .as_ref()
        .ok()
        .and_then(|modules| emit(checker, &interface, modules, wants_wgsl).ok());
    Some(Program { interface, modules: modules.unwrap_or_default(), code })
}

fn build_bind_group(checker: &mut Checker, handle: Handle<expand::BindGroup>) -> Option<Program> {
    let expander = &mut checker.expander;
    expander.reporter.definition = Some(expander.definitions.bind_groups[handle].name.clone());
    let bindings = Bindings::of_group(expander, handle).ok()?;
    let expand::BindGroup { name, form, documentation, .. } =
        &expander.definitions.bind_groups[handle];
    let interface = stages::without_stages(name, form, documentation, &bindings);
    let code = emit(checker, &interface, &[], true).ok();
    Some(Program { interface, modules: Vec::new(), code })
}

/// Lowers each stage, verifies it, and analyses its uniformity.
fn build_modules(
    checker: &mut Checker,
    stages: &[&Stage],
    bindings: &Bindings,
) -> Refusable<Vec<Module>> {
    all_of(stages.iter().map(|stage| {
        let lowered = stages::lower(checker, &bindings.homes, stage, stages)?;
        let Expander { reporter, definitions, .. } = &mut checker.expander;
        let span = definitions.shaders[stage.shader].form.span;
        verify(reporter, &lowered.module, span)?;
        let modules = std::slice::from_ref(&lowered.module);
        target::Error::catching(modules, || divergence::report(reporter, &lowered))
            .map_err(|bug| report_bug(reporter, span, bug))??;
        Ok(lowered.module)
    }))
}

pub(super) fn verify(reporter: &mut Reporter, module: &Module, span: Span) -> Refusable<()> {
    ir::verify(module)
        .map_err(|error| report_bug(reporter, span, target::Error::internal(module, error)))
}

fn report_bug(reporter: &mut Reporter, span: Span, bug: target::Error) -> Reported {
    reporter.add(Diagnostic::error(Kind::Internal, span, bug.to_string()))
}

fn emit(
    checker: &mut Checker,
    interface: &Interface,
    modules: &[Module],
    wants_wgsl: bool,
) -> Refusable<targets::Code> {
    let Expander { reporter, definitions, .. } = &mut checker.expander;
    // A back end knows only the span of what it refuses.
    let place = |reporter: &Reporter, refusal: Diagnostic| Diagnostic {
        definition: definitions.name_around(refusal.span).map(ToString::to_string),
        form: reporter.written(refusal.span).map(|form| form.brief()),
        ..refusal
    };
    match targets::emit(interface, modules, wants_wgsl.then_some(&[])) {
        Ok(code) => Ok(targets::Code {
            wgsl: code.wgsl.map_err(|refusal| place(reporter, refusal)),
            ..code
        }),
        Err(refusal) => Err(reporter.add(place(reporter, refusal))),
    }
}

/// What a tool asked of the compiler, with the texts that were read and what is wrong in them.
#[derive(Clone, Debug)]
pub struct Answers<T> {
    /// The texts: the files, then the forms, then the files that those include.
    pub sources: Sources,
    /// The errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// What was asked for, as far as the errors allow.
    pub answers: T,
}

/// Reads the definitions of `roots` and the forms of `extra`, and runs `work` on them.
///
/// It runs on a thread of its own where there are threads, so that the limits on nesting need not
/// suit the smallest stack that a caller may have. A panic becomes an internal error.
pub(super) fn session<T: Default + Send>(
    roots: Vec<Source>,
    extra: Vec<Source>,
    loader: &mut dyn Loader,
    work: impl for<'a> FnOnce(Expander<'a>, Vec<Datum>, Vec<Datum>) -> (Reporter<'a>, T) + Send,
) -> Answers<T> {
    let mut job = Some(move || {
        let (mut sources, mut symbols) = (Sources::default(), Symbols::default());
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let syntax::Forms { definitions, forms, errors } =
                syntax::read_all(roots, extra, loader, &mut sources, &mut symbols);
            let (reporter, answers) =
                work(Expander::new(Reporter::new(&sources), symbols), definitions, forms);
            // What was not read defines nothing, so the other errors may well be its echoes.
            (if errors.is_empty() { reporter.finish() } else { errors }, answers)
        }));
        let (diagnostics, answers) =
            outcome.unwrap_or_else(|panic| (vec![Diagnostic::of_panic(&*panic)], T::default()));
        Answers { sources, diagnostics, answers }
    });
    let answers = std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().name("clsl".into()).stack_size(limits::STACK_BYTES);
        let running = thread.spawn_scoped(scope, || job.take().map(|job| job())).ok()?;
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    answers.or_else(|| job.map(|job| job())).expect("the job ran on one thread or the other")
}
