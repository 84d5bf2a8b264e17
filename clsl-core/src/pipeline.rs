//! The compiler, from top to bottom.

use std::panic::{AssertUnwindSafe, catch_unwind};

use back::target::{Requirement, Target};
use base::diagnostic::Diagnostic;
use base::input::{Input, Parsed};
use base::limits;
use base::reporter::Reporter;
use base::source::{Loader, Sources};
use front::check::check;
use front::expand::{Definitions, Purpose, Sizing, expand};

use crate::Compilation;
use crate::emit::emit_all;
use crate::evaluation::OnExecutor;
use crate::link::{Goal, link};

/// The input and options for [`compile`].
pub struct Request<'a> {
    /// The texts, which are read as one set of definitions.
    pub input: Input,
    /// Finds the files that they include.
    pub loader: &'a mut dyn Loader,
    /// Which programs, functions or forms to compile.
    pub goal: Goal,
    /// The targets to make code for. No other back end is run, and one that
    /// [is optional](Target::is_optional) is run only where it is named.
    pub targets: &'a [Target],
    /// Targets and versions that every program gets, beside those that its `:targets` name. If an
    /// optional one can't express a program, the refusal is left in that program's code.
    pub added: &'a [Requirement],
    /// Whether to make a [`Compilation::index`].
    pub wants_index: bool,
}

impl<'a> Request<'a> {
    /// A request for the programs of `input`, with code for each one's own targets.
    pub fn new(input: impl Into<Input>, loader: &'a mut dyn Loader) -> Self {
        Self {
            input: input.into(),
            loader,
            goal: Goal::Programs,
            targets: Target::ALL,
            added: &[],
            wants_index: false,
        }
    }
}

/// Runs the compiler. Errors in the input are returned in [`Compilation::diagnostics`].
///
/// ```
/// use clsl_core::source::{NoFiles, Source};
/// use clsl_core::{Request, compile};
///
/// let text = "(define-shader white :fragment () (vec4 1)) (define-program p :fragment white)";
/// let compilation = compile(Request::new(vec![Source::new("white.clsl", text)], &mut NoFiles));
/// assert!(!compilation.has_errors());
/// assert_eq!(compilation.program("p").unwrap().modules.len(), 1);
/// ```
pub fn compile(request: Request) -> Compilation {
    let Request { input, loader, goal, targets, added, wants_index } = request;
    let purpose = if wants_index { Purpose::Index } else { Purpose::Compile };
    let Diagnosed { sources, diagnostics, value } =
        with_parsed(input, loader, |mut parsed, reporter| {
            let mut phases = |sizing: &mut Sizing| {
                let definitions =
                    expand(&mut parsed, purpose, sizing, &OnExecutor::default(), reporter);
                let analysis = check(definitions, goal.has_shaders(), reporter);
                let linked = link(&analysis, &goal, reporter);
                let emitted = emit_all(linked, targets, added, reporter);
                Compilation { types: analysis.definitions.types, index: analysis.index, ..emitted }
            };
            // A switch may be the size of something, and then each of its values takes a pass.
            let sizing = &mut Sizing::default();
            let mut all = phases(sizing);
            while goal == Goal::Programs && sizing.advance(&all.types) {
                let Compilation { programs, types, .. } = phases(sizing);
                // A module has each switch's default, as the first pass did.
                all.programs
                    .extend(programs.into_iter().filter(|it| it.interface.exports.is_none()));
                all.programs.sort_by_key(|program| {
                    sizing.position(&program.interface.name).unwrap_or(usize::MAX)
                });
                all.types = types;
            }
            all
        });
    Compilation { sources, diagnostics, ..value }
}

/// What `parsed` defines, for a tool that needs no later phase. Each switch has its default.
pub fn definitions(mut parsed: Parsed, purpose: Purpose, reporter: &mut Reporter) -> Definitions {
    expand(&mut parsed, purpose, &mut Sizing::default(), &OnExecutor::default(), reporter)
}

/// A result, together with its source texts and the diagnostics for them.
#[derive(Clone, Debug)]
pub struct Diagnosed<T> {
    /// The texts: those of the input, then the files that they include.
    pub sources: Sources,
    /// The errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The result, which may be incomplete if there are errors.
    pub value: T,
}

/// Reads `input` and runs the later `phases` on it. A panic becomes an internal error.
///
/// They run on a thread of their own where there are threads, so that the limits on nesting need
/// not suit the smallest stack that a caller may have.
pub fn with_parsed<T: Default + Send>(
    input: Input,
    loader: &mut dyn Loader,
    phases: impl FnOnce(Parsed, &mut Reporter) -> T + Send,
) -> Diagnosed<T> {
    let run = move || {
        let mut sources = Sources::default();
        let (parsed, damage) = base::gather::read(input, loader, &mut sources);
        let mut reporter = Reporter::new(sources, damage, parsed.owners.clone());
        let value = phases(parsed, &mut reporter);
        let (sources, diagnostics) = reporter.finish();
        Diagnosed { sources, diagnostics, value }
    };
    let mut job = Some(move || {
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| Diagnosed {
            sources: Sources::default(),
            diagnostics: vec![Diagnostic::of_panic(&*panic)],
            value: T::default(),
        })
    });
    let outcome = std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().name("clsl".into()).stack_size(limits::STACK_BYTES);
        let running = thread.spawn_scoped(scope, || job.take().map(|job| job())).ok()?;
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    outcome.or_else(|| job.map(|job| job())).expect("the job ran on one thread or the other")
}
