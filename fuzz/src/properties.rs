//! What must hold of any input, beside that nothing panics.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use base::syntax::{self, Datum, DatumKind, Symbols};
use clsl_core::Handle;
use clsl_core::diagnostic::{Diagnostic, Kind, Severity};
use clsl_core::ir::{self, Module};
use clsl_core::source::{NoFiles, Source, Sources};
use clsl_core::target::{self, Code, Target};
use clsl_core::{Goal, Request, uniformity};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::damage::damage;
use crate::{Fault, Random, Verdict, spirv_tools};

type Checked<T = ()> = Result<T, Fault>;

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Fault(complaint())) }
}

/// An error is at a place in the text, and what is read prints as text that reads the same.
pub fn of_reader(bytes: &[u8]) -> Checked<Verdict> {
    let Ok(text) = Source::decode(bytes.into()) else { return Ok(Verdict::Refused) };
    let read = |text: &str| syntax::read(text, Handle::new(0), &mut Symbols::default());
    let reading = read(&text);
    for datum in &reading.datums {
        require(text.get(datum.span.range()).is_some(), || "a span is not in the text".into())?;
        datum.brief();
        let printings = [datum.source_text(), datum.pretty(), datum.to_string()];
        for printed in printings.into_iter().filter(|_| !datum.has_error()) {
            let again = read(&printed);
            require(matches!(&again.datums[..], [only] if are_alike(only, datum)), || {
                format!("what is printed reads otherwise\n{printed}\n{:?}", again.errors)
            })?;
        }
    }
    let mut sources = Sources::default();
    sources.add(Source::new("case", text));
    of_diagnostics(&sources, &reading.errors)
}

fn are_alike(one: &Datum, other: &Datum) -> bool {
    use DatumKind::*;
    match (&one.kind, &other.kind) {
        (List(one), List(other)) | (Dotted(one), Dotted(other)) | (Vector(one), Vector(other)) => {
            one.len() == other.len() && one.iter().zip(&**other).all(|(a, b)| are_alike(a, b))
        }
        (Symbol(one), Symbol(other)) | (Keyword(one), Keyword(other)) => one.name() == other.name(),
        (one, other) => format!("{one:?}") == format!("{other:?}"),
    }
}

fn of_diagnostics(sources: &Sources, diagnostics: &[Diagnostic]) -> Checked<Verdict> {
    for diagnostic in diagnostics {
        let Diagnostic { kind, span, text, .. } = diagnostic;
        let cause = || text.split_once(". ").map_or(&**text, |(_, cause)| cause);
        require(*kind != Kind::Internal, || format!("an internal error: {}", cause()))?;
        let is_placed = sources.get(span.source).and_then(|it| it.text.get(span.range())).is_some();
        require(is_placed && sources.snippet(*span).is_some(), || format!("at no place: {text}"))?;
    }
    let is_refused = diagnostics.iter().any(Diagnostic::is_error);
    Ok(if is_refused { Verdict::Refused } else { Verdict::Accepted })
}

/// No error is internal, and what has no error has valid code.
pub fn of_compiler(text: &str) -> Checked<Verdict> {
    let roots = || vec![Source::new("case", text)];
    let compilation = clsl_core::compile(Request::new(roots(), &mut NoFiles));
    let verdict = of_diagnostics(&compilation.sources, &compilation.diagnostics)?;
    for program in compilation.programs.iter().chain(&compilation.bind_groups) {
        let Some(code) = &program.code else {
            require(verdict == Verdict::Refused, || "a program has no code, and no error".into())?;
            continue;
        };
        code.spirv().iter().try_for_each(|words| of_spirv(words))?;
        match code.wgsl().unwrap() {
            // It is valid only beside the host's functions.
            Ok(wgsl) if wgsl.linkage.as_ref().is_some_and(|it| !it.externals.is_empty()) => {}
            Ok(wgsl) => of_wgsl(&wgsl.text)?,
            Err(why) => _ = of_diagnostics(&compilation.sources, std::slice::from_ref(why))?,
        }
    }
    // The other ways in share most of their work, so each gets a part of the cases.
    let (sources, diagnostics) = match text.len() % 16 {
        0 => {
            let goal = Goal::Shaders(clsl_core::ir::Stage::Fragment);
            let alone = clsl_core::compile(Request {
                goal,
                wants_index: true,
                ..Request::new(roots(), &mut NoFiles)
            });
            (alone.sources, alone.diagnostics)
        }
        1 => {
            let expanded = clsl_tools::expand(roots(), Vec::new(), &mut NoFiles);
            (expanded.sources, expanded.diagnostics)
        }
        2 => {
            let documented = clsl_tools::topics(roots(), &mut NoFiles);
            (documented.sources, documented.diagnostics)
        }
        _ => return Ok(verdict),
    };
    of_diagnostics(&sources, &diagnostics).map(|_| verdict)
}

/// What is read can be written, and is held to [`of_module`].
pub fn of_form(text: &str) -> Checked<Verdict> {
    let Ok(module) = text.parse::<Module>() else { return Ok(Verdict::Refused) };
    let written = module.to_string();
    let verdict = of_module(&module)?;
    if verdict == Verdict::Accepted {
        let again = written.parse::<Module>().map(|module| module.to_string());
        require(again.as_ref() == Ok(&written), || {
            format!("what is written reads otherwise\n{written}\n{again:?}")
        })?;
    }
    Ok(verdict)
}

/// `text` is a module, and on its last line the seed of the damage that is done to it.
pub fn of_verifier(text: &str) -> Checked<Verdict> {
    let (form, seed) = text.trim_end().rsplit_once('\n').unwrap_or_default();
    let (Ok(mut module), Ok(seed)) = (form.parse(), seed.parse()) else {
        return Ok(Verdict::Refused);
    };
    let mut random = Random(seed);
    (0..=random.below(2)).for_each(|_| damage(&mut module, &mut random));
    of_module(&module)
}

/// What the verifier accepts has valid code for each target, or a reason why it has none.
fn of_module(module: &Module) -> Checked<Verdict> {
    if let Err(error) = ir::verify(module) {
        // Its report holds the module, however broken.
        target::Error::internal(module, error).to_string();
        return Ok(Verdict::Refused);
    }
    let is_uniform = uniformity::failures(module, &|_| Some(Severity::Error)).is_empty();
    for target in Target::ALL {
        match target.compile(module) {
            Ok(Code::Spirv(binary)) => of_spirv(&binary.words)?,
            Ok(Code::Wgsl(wgsl)) if is_uniform => of_wgsl(&wgsl.text)?,
            Err(target::Error::Internal { message, .. }) => {
                return Err(Fault(format!("an internal error: {message}")));
            }
            _ => {}
        }
    }
    Ok(Verdict::Accepted)
}

thread_local! {
    /// The hash of each piece of code that a validator has passed.
    static PASSED: RefCell<HashSet<u64>> = RefCell::default();
}

/// How many different pieces of code this thread has validated.
pub fn validated() -> usize {
    PASSED.with_borrow(HashSet::len)
}

/// Runs `validate`, unless it has passed `code` before: many changes leave the code as it was.
fn once(code: impl Hash, validate: impl FnOnce() -> Checked) -> Checked {
    let mut hasher = DefaultHasher::new();
    code.hash(&mut hasher);
    if !PASSED.with_borrow(|passed| passed.contains(&hasher.finish())) {
        validate()?;
        PASSED.with_borrow_mut(|passed| passed.insert(hasher.finish()));
    }
    Ok(())
}

fn of_spirv(words: &[u32]) -> Checked {
    once(words, || {
        let arguments = ["--target-env", "vulkan1.3", "-"];
        let output = spirv_tools::run("spirv-val", &arguments, &spirv_tools::bytes(words));
        output.map(drop).map_err(|complaint| Fault(format!("spirv-val: {complaint}")))
    })
}

fn of_wgsl(text: &str) -> Checked {
    once(text, || {
        let refuse =
            |cause: &dyn std::fmt::Display, whole| Fault(format!("naga: {cause}\n{whole}\n{text}"));
        let module = naga::front::wgsl::parse_str(text)
            .map_err(|error| refuse(&error, error.emit_to_string(text)))?;
        let outcome = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        outcome.map(drop).map_err(|error| {
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            refuse(&causes.last().unwrap_or(&error), error.emit_to_string(text))
        })
    })
}
