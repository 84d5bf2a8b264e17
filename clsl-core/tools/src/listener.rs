//! Takes forms one at a time, as Lisp's listener does: a definition replaces the one before it, and
//! any other form is run.
//!
//! The compiler has no redefinition. So the entries that a form has to do with are read again for
//! it, with the definitions that have been replaced left out.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::entries::{Entries, Entry};
use super::evaluate;
use base::diagnostic::{Diagnostic, Kind, Severity};
use base::source::{Loader, Source, Sources, Span, StableSpan};
use base::syntax::{self, Symbols};
use clsl_core::{Diagnosed, with_parsed};
use clsl_core::{Input, Request, compile};
use front::expand::Purpose;

/// The state of a REPL: the definitions that have been entered so far.
#[derive(Debug, Default)]
pub struct Listener {
    entries: Entries,
    /// The diagnostics that have been shown, by the name of the entry that has them.
    standing: FxHashMap<String, Vec<(StableSpan, String)>>,
    names: BTreeSet<String>,
}

struct Outcome {
    value: Diagnosed<Vec<String>>,
    /// What the listener is to remember, if the form was a definition that stands.
    accepted: Option<Accepted>,
}

struct Accepted {
    standing: FxHashMap<String, Vec<(StableSpan, String)>>,
    /// The names that the entries define, and those that the new one does.
    names: Vec<String>,
    own: Vec<String>,
}

struct Definition {
    /// Its namespace and its name.
    key: (String, String),
    /// The position of the entry that holds or includes it.
    entry: usize,
    place: StableSpan,
}

impl Listener {
    /// Whether `text` leaves no parenthesis, string or comment open.
    pub fn is_complete(text: &str) -> bool {
        !syntax::read(text, Span::NONE.source, &mut Symbols::default()).is_open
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
            forms if forms.len() != 1 && reading.errors.is_empty() => {
                forms.iter().enumerate().map(alone).collect()
            }
            _ => vec![source.clone()],
        }
    }

    /// The names that have been defined, in lower case.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Takes `source`, whose name no other has. It gives the names that it defines, or its values.
    pub fn enter(&mut self, source: Source, loader: &mut dyn Loader) -> Diagnosed<Vec<String>> {
        let entry = Entry::new(source);
        let mut chosen = match has_defining_head(&entry.source) {
            true => self.entries.concerning(&entry),
            false => self.entries.used_by(&entry),
        };
        let mut outcome = self.attempt(&entry.source, &chosen, loader);
        // A macro may make a name that is written nowhere, or define what other entries use. And
        // what is suggested for a name that is missing comes from them all.
        let is_doubtful = outcome.value.diagnostics.iter().any(|at| at.kind == Kind::Undefined)
            || (outcome.accepted.is_some() && !has_defining_head(&entry.source));
        if is_doubtful {
            chosen = self.entries.everything();
            outcome = self.attempt(&entry.source, &chosen, loader);
        }
        if let Some(Accepted { standing, names, own }) = outcome.accepted {
            if chosen.len() == self.entries.len() {
                self.names.clear();
            }
            for at in chosen {
                let old = self.entries.source(at);
                self.standing.remove(&old.name);
                if is_repeated(old, &entry.source) {
                    self.entries.remove(at);
                }
            }
            self.standing.extend(standing);
            self.names.extend(names);
            self.entries.add(entry.defining(own));
        }
        outcome.value
    }

    /// What comes of `source` beside the entries `chosen`.
    fn attempt(&self, source: &Source, chosen: &[usize], loader: &mut dyn Loader) -> Outcome {
        let before: Vec<_> = chosen.iter().map(|&at| self.entries.source(at).clone()).collect();
        let kept = before.iter().filter(|old| !is_repeated(old, source));
        let entries: Vec<_> = kept.chain([source]).cloned().collect();
        let (definitions, input) = sort_out(&entries, loader);
        let own = definitions.iter().filter(|each| each.entry + 1 == entries.len());
        let own: Vec<_> = own.map(|each| each.key.1.clone()).collect();
        let names: Vec<_> = match removed_by(source) {
            Some(name) => vec![if self.names.contains(&name) { "T" } else { "NIL" }.into()],
            None => own.iter().map(|name| name.to_uppercase()).collect(),
        };
        if names.is_empty() && !has_defining_head(source) {
            return Outcome { value: self.run(source.clone(), &before, loader), accepted: None };
        }

        let compiled = compile(Request::new(input, loader));
        let (sources, mut all) = (compiled.sources, compiled.diagnostics);
        let is_own = |at: &Diagnostic| entry_of(&sources, at.span) + 1 == entries.len();
        // As in Lisp, it may call what is yet to be defined, and may break what calls it.
        if all.iter().any(|at| at.is_error() && at.kind != Kind::Undefined && is_own(at)) {
            all.retain(is_own);
            let value = Diagnosed { sources, diagnostics: all, value: Vec::new() };
            return Outcome { value, accepted: None };
        }
        let mut diagnostics = self.fresh(&sources, &all);
        diagnostics.iter_mut().for_each(|each| each.severity = Severity::Warning);
        let mut standing = FxHashMap::<_, Vec<_>>::default();
        for each in all {
            let shown = standing.entry(entry_name(&sources, each.span).into()).or_default();
            shown.push((StableSpan::of(&sources, each.span), each.text));
        }
        let value = Vec::from_iter((!names.is_empty()).then(|| names.join(" ")));
        let names = definitions.into_iter().map(|each| each.key.1).collect();
        Outcome {
            value: Diagnosed { sources, diagnostics, value },
            accepted: Some(Accepted { standing, names, own }),
        }
    }

    fn run(
        &self,
        form: Source,
        entries: &[Source],
        loader: &mut dyn Loader,
    ) -> Diagnosed<Vec<String>> {
        let (_, input) = sort_out(entries, loader);
        let mut outcome = evaluate(Input { forms: vec![form], ..input }, loader);
        let fresh = self.fresh(&outcome.sources, &outcome.diagnostics);
        // Otherwise it is a broken definition that stopped it.
        if !outcome.value.is_empty() || fresh.iter().any(Diagnostic::is_error) {
            outcome.diagnostics = fresh;
        }
        outcome
    }

    fn fresh(&self, sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let is_new = |each: &&Diagnostic| {
            let shown = self.standing.get(entry_name(sources, each.span));
            !shown.is_some_and(|it| {
                it.contains(&(StableSpan::of(sources, each.span), each.text.clone()))
            })
        };
        diagnostics.iter().filter(is_new).cloned().collect()
    }
}

/// The older of two such entries goes, so that to include a file again brings back its definitions.
fn is_repeated(old: &Source, new: &Source) -> bool {
    (old.text.trim(), &old.includes) == (new.text.trim(), &new.includes)
}

/// Whether it is meant for a definition, though it may define nothing.
fn has_defining_head(source: &Source) -> bool {
    let reading = syntax::read(&source.text, Span::NONE.source, &mut Symbols::default());
    let head = reading.datums.first().and_then(|form| Some(form.call()?.0.name()));
    !source.includes.is_empty()
        || head.is_some_and(|head| front::expand::DEFINING_FORMS.iter().any(|form| form.0 == head))
}

/// The name that it gives to `remove-definition`, quoted or not.
fn removed_by(source: &Source) -> Option<String> {
    let reading = syntax::read(&source.text, Span::NONE.source, &mut Symbols::default());
    let [form] = &reading.datums[..] else { return None };
    let [name] = form.operands_of("remove-definition")? else { return None };
    let name = name.operands_of("quote").and_then(<[_]>::first).unwrap_or(name);
    Some(name.symbol()?.name().into())
}

/// The definitions of `entries` that stand, and an input without those that are replaced or
/// removed.
fn sort_out(entries: &[Source], loader: &mut dyn Loader) -> (Vec<Definition>, Input) {
    let removals =
        entries.iter().enumerate().filter_map(|(entry, it)| Some((removed_by(it)?, entry)));
    let removals: FxHashMap<_, _> = removals.collect();
    // An entry that only removes keeps its position, and has nothing to read.
    let read =
        |it: &Source| if removed_by(it).is_some() { Source::new(&it.name, "") } else { it.clone() };
    let mut input = Input::from(Vec::from_iter(entries.iter().map(read)));
    // Once a macro is replaced, its calls may define other things.
    loop {
        let all = definitions(input.clone(), loader);
        let latest: FxHashMap<_, _> = all.iter().map(|each| (&each.key, each.entry)).collect();
        let is_replaced = |old: &&Definition| {
            latest[&old.key] > old.entry
                || removals.get(&old.key.1).is_some_and(|&entry| entry > old.entry)
        };
        let known = input.omitted.len();
        input.omitted.extend(all.iter().filter(is_replaced).map(|each| each.place.clone()));
        if input.omitted.len() == known {
            return (all, input);
        }
    }
}

fn definitions(input: Input, loader: &mut dyn Loader) -> Vec<Definition> {
    let found = with_parsed(input, loader, |parsed, reporter| {
        let (definitions, sources) =
            (clsl_core::definitions(parsed, Purpose::Compile, reporter), &reporter.sources);
        let each = definitions.forms.iter().filter(|form| !reporter.is_imported(form.span));
        let each = each.filter_map(|form| {
            let (head, operands) = form.call()?;
            let space = match head.name() {
                "define-struct" | "define-type-alias" | "define-enum" | "define-flags" => "type",
                "define-uniform"
                | "define-constant"
                | "define-shared"
                | "define-variable"
                | "define-switch"
                | "define-specialization-constant" => "variable",
                "define-function"
                | "define-external-function"
                | "define-shader"
                | "define-macro" => "operator",
                other => other,
            };
            let key = (space.into(), operands.first()?.symbol()?.interned_name()?.into());
            Some(Definition {
                key,
                entry: entry_of(sources, form.span),
                place: StableSpan::of(sources, form.span),
            })
        });
        each.collect()
    });
    found.value
}

fn entry_of(sources: &Sources, span: Span) -> usize {
    sources.outermost(span).source.index()
}

fn entry_name(sources: &Sources, span: Span) -> &str {
    sources.get(sources.outermost(span).source).map_or("", |source| &source.name)
}
