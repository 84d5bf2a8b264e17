//! Takes forms one at a time, as Lisp's listener does: a definition replaces the one before it, and
//! any other form is run.
//!
//! The compiler has no redefinition. So all that was entered is read again for each form, with the
//! definitions that have been replaced blanked out.

use super::blanking::{Blanking, Place};
use super::pipeline::{Answers, session};
use super::{compile, evaluate};
use crate::diagnostic::{Diagnostic, Kind, Severity};
use crate::source::{Loader, Source, Sources, Span};
use crate::syntax::{self, Symbols};

/// The definitions that have been entered.
#[derive(Debug, Default)]
pub struct Listener {
    entries: Vec<Source>,
    /// The diagnostics that the definitions have, which have been shown.
    standing: Vec<(Place, String)>,
    names: Vec<String>,
}

struct Definition {
    /// Its namespace and its name.
    key: (String, String),
    /// The position of the entry that holds or includes it.
    entry: usize,
    place: Place,
}

impl Listener {
    /// Whether `text` leaves no parenthesis, string or comment open.
    pub fn is_complete(text: &str) -> bool {
        let error = syntax::read(text, Span::NONE.source, &mut Symbols::default()).error;
        !error.is_some_and(|error| error.text.ends_with("is never closed."))
    }

    /// Each form of `source` as a source of its own, at the same line and column. One that can't
    /// be read is left whole.
    pub fn forms(source: &Source) -> Vec<Source> {
        let reading = syntax::read(&source.text, Span::NONE.source, &mut Symbols::default());
        let alone = |(index, form): (usize, &syntax::Datum)| {
            let name = format!("{}{}", source.name, "+".repeat(index));
            let before = source.text[..form.span.start as usize].chars();
            let before: String = before.map(|c| if c == '\n' { c } else { ' ' }).collect();
            Source { name, text: before + &source.text[form.span.range()], ..source.clone() }
        };
        match &reading.datums[..] {
            forms if forms.len() != 1 && reading.error.is_none() => {
                forms.iter().enumerate().map(alone).collect()
            }
            _ => vec![source.clone()],
        }
    }

    /// The names that have been defined, in lower case.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Takes `source`, whose name no other has. It gives the names that it defines, or its values.
    pub fn enter(&mut self, source: Source, loader: &mut dyn Loader) -> Answers<Vec<String>> {
        let mut entries = self.entries.clone();
        // So that to include a file again brings back its definitions.
        entries.retain(|entry| entry.text.trim() != source.text.trim());
        entries.push(source.clone());
        let (definitions, replaced) = sort_out(&entries, loader);
        let own = definitions.iter().filter(|each| each.entry + 1 == entries.len());
        let names: Vec<_> = match removed_by(&source) {
            Some(name) => vec![if self.names.contains(&name) { "T" } else { "NIL" }.into()],
            None => own.map(|each| each.key.1.to_uppercase()).collect(),
        };
        if names.is_empty() && !has_defining_head(&source) {
            return self.run(source, loader);
        }

        let mut loader = Blanking { loader, places: &replaced };
        let compiled = compile(loader.all(&entries), &mut loader);
        let (sources, all) = (compiled.sources, compiled.diagnostics);
        let mut diagnostics = self.fresh(&sources, &all);
        // As in Lisp, it may call what is yet to be defined, and may break what calls it.
        let refuses = |at: &Diagnostic| {
            at.is_error()
                && at.kind != Kind::Undefined
                && entry_of(&sources, at.span) + 1 == entries.len()
        };
        if all.iter().any(refuses) {
            diagnostics = all
                .into_iter()
                .filter(|at| entry_of(&sources, at.span) + 1 == entries.len())
                .collect();
            return Answers { sources, diagnostics, answers: Vec::new() };
        }
        diagnostics.iter_mut().for_each(|each| each.severity = Severity::Warning);
        self.standing =
            all.iter().map(|each| (Place::of(&sources, each.span), each.text.clone())).collect();
        self.names = definitions.into_iter().map(|each| each.key.1).collect();
        self.entries = entries;
        Answers {
            sources,
            diagnostics,
            answers: Vec::from_iter((!names.is_empty()).then(|| names.join(" "))),
        }
    }

    fn run(&self, form: Source, loader: &mut dyn Loader) -> Answers<Vec<String>> {
        let (_, replaced) = sort_out(&self.entries, loader);
        let mut loader = Blanking { loader, places: &replaced };
        let mut outcome = evaluate(loader.all(&self.entries), vec![form], &mut loader);
        let fresh = self.fresh(&outcome.sources, &outcome.diagnostics);
        // Otherwise it is a broken definition that stopped it.
        if !outcome.answers.is_empty() || fresh.iter().any(Diagnostic::is_error) {
            outcome.diagnostics = fresh;
        }
        outcome
    }

    fn fresh(&self, sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let is_new = |each: &&Diagnostic| {
            !self.standing.contains(&(Place::of(sources, each.span), each.text.clone()))
        };
        diagnostics.iter().filter(is_new).cloned().collect()
    }
}

/// Whether it is meant for a definition, though it may define nothing.
fn has_defining_head(source: &Source) -> bool {
    let reading = syntax::read(&source.text, Span::NONE.source, &mut Symbols::default());
    let head = reading.datums.first().and_then(|form| Some(form.call()?.0.name()));
    head.is_some_and(|head| crate::expand::DEFINING_FORMS.iter().any(|form| form.0 == head))
}

/// The name that it gives to `remove-definition`, quoted or not.
fn removed_by(source: &Source) -> Option<String> {
    let reading = syntax::read(&source.text, Span::NONE.source, &mut Symbols::default());
    let [form] = &reading.datums[..] else { return None };
    let [name] = form.operands_of("remove-definition")? else { return None };
    let name = name.operands_of("quote").and_then(<[_]>::first).unwrap_or(name);
    Some(name.symbol()?.name().into())
}

/// The definitions of `entries` that stand, and the places of those that are replaced or removed.
fn sort_out(entries: &[Source], loader: &mut dyn Loader) -> (Vec<Definition>, Vec<Place>) {
    let removals: Vec<_> = entries
        .iter()
        .enumerate()
        .filter_map(|(entry, it)| Some((entry, removed_by(it)?)))
        .collect();
    let mut replaced: Vec<_> =
        removals.iter().map(|&(entry, _)| Place::whole(&entries[entry])).collect();
    // Once a macro is replaced, its calls may define other things.
    loop {
        let mut blanking = Blanking { loader, places: &replaced };
        let all = definitions(blanking.all(entries), &mut blanking);
        let is_replaced = |old: &&Definition| {
            all.iter().any(|new| new.key == old.key && new.entry > old.entry)
                || removals.iter().any(|(entry, name)| *name == old.key.1 && *entry > old.entry)
        };
        let places = all.iter().filter(is_replaced).map(|each| each.place.clone());
        let places: Vec<_> = places.filter(|place| !replaced.contains(place)).collect();
        if places.is_empty() {
            return (all, replaced);
        }
        replaced.extend(places);
    }
}

fn definitions(roots: Vec<Source>, loader: &mut dyn Loader) -> Vec<Definition> {
    let found = session(roots, Vec::new(), loader, |mut expander, forms, _| {
        expander.define_all(forms);
        let sources = expander.reporter.sources;
        let each = expander.definitions.forms.iter().filter_map(|form| {
            let (head, operands) = form.call()?;
            let space = match head.name() {
                "define-struct" | "define-type-alias" => "type",
                "define-uniform"
                | "define-constant"
                | "define-switch"
                | "define-specialization-constant" => "variable",
                "define-function" | "define-shader" | "define-macro" => "operator",
                other => other,
            };
            let key = (space.into(), operands.first()?.symbol()?.interned_name()?.into());
            Some(Definition {
                key,
                entry: entry_of(sources, form.span),
                place: Place::of(sources, form.span),
            })
        });
        let all = each.collect();
        (expander.reporter, all)
    });
    found.answers
}

/// The position of the root that holds `span`, or that includes its file.
fn entry_of(sources: &Sources, mut span: Span) -> usize {
    while let Some(include) = sources.get(span.source).and_then(|source| source.included_at) {
        span = include;
    }
    span.source.index()
}
