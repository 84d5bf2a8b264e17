//! Works out types in spite of the mistakes that would take them along, so that an editor goes on
//! completing while a slot or a parameter is half typed.

use super::blanking::{Blanking, Place};
use super::{Compilation, compile_importing};
use crate::diagnostic::{Diagnostic, Kind};
use crate::source::{Loader, Source, Sources, Span};
use crate::syntax::{self, Datum, Symbols};

/// The reader stops at its first mistake, so each of those takes a compilation.
const ROUNDS: usize = 4;

/// What `roots`, whose compilation `failed`, give without the declarations and the characters at
/// fault; `None` if no error is of that sort. Its programs have no code, and its diagnostics are
/// not for showing.
pub fn salvage(
    failed: &Compilation,
    roots: &[Source],
    built: &[&str],
    loader: &mut dyn Loader,
) -> Option<Compilation> {
    let (mut places, mut salvaged) = (Vec::new(), None);
    for _ in 0..ROUNDS {
        let last = salvaged.as_ref().unwrap_or(failed);
        let errors = last.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let culprits: Vec<_> = errors.filter_map(|error| culprit(&last.sources, error)).collect();
        if culprits.is_empty() {
            break;
        }
        places.extend(culprits.into_iter().map(|span| Place::of(&last.sources, span)));
        let mut loader = Blanking { loader, places: &places };
        salvaged = Some(compile_importing(loader.all(roots), built, &mut loader));
    }
    let mut salvaged = salvaged?;
    for program in salvaged.programs.iter_mut().chain(&mut salvaged.bind_groups) {
        program.code = None;
    }
    Some(salvaged)
}

fn culprit(sources: &Sources, error: &Diagnostic) -> Option<Span> {
    let source = sources.get(error.span.source)?;
    let reading = syntax::read(&source.text, error.span.source, &mut Symbols::default());
    match error.kind {
        Kind::Read => Some(error.span),
        // It may be in the way of all that is read after it.
        Kind::Include => around(&reading.datums, error.span).map(|form| form.span),
        _ => declaration(&reading.datums, error.span).map(|declaration| declaration.span),
    }
}

/// The slot, the shader's parameter or the group's member that `span` is in, among `forms`.
fn declaration(forms: &[Datum], span: Span) -> Option<&Datum> {
    let (head, operands) = around(forms, span)?.call()?;
    match (head.name(), operands) {
        ("progn", _) => declaration(operands, span),
        ("define-struct", [_, slots @ ..]) | ("define-bind-group", [_, _, slots @ ..]) => {
            around(slots, span)
        }
        ("define-shader", [_, _, parameters, ..]) => around(parameters.list()?, span),
        _ => None,
    }
}

fn around(forms: &[Datum], span: Span) -> Option<&Datum> {
    forms.iter().find(|form| form.span.contains(span))
}
