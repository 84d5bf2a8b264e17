//! Collects the diagnostics of one compilation, and small pieces of their wording.

use std::fmt::Display;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Kind, Severity};
use crate::limits;
use crate::source::{Sources, Span};
use crate::syntax::{Datum, Symbol, Symbols, read};

/// Proof that an error is in the [`Reporter`], so that whoever gets it need say no more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported(());

pub(crate) type Refusable<T> = Result<T, Reported>;

/// What one compilation has only so much of, however it is spread over its definitions.
#[derive(Clone, Copy)]
pub(crate) enum Budget {
    Forms,
    Programs,
    Instructions,
}

/// How often mistakes may be met, since code that is checked again meets its own again.
const MISTAKES_MET: usize = 20 * limits::ERRORS;

pub(crate) struct Reporter<'a> {
    pub sources: &'a Sources,
    /// The definition that new diagnostics are in.
    pub definition: Option<Symbol>,
    /// The user's call of the library function being checked, which has no text of its own to show.
    pub library_call: Option<Datum>,
    /// The generic function being checked, and the call that it is checked for.
    pub instantiation: Option<(Symbol, Datum)>,
    diagnostics: Vec<Diagnostic>,
    /// Code may be checked several times, for each call or each stage; a mistake is reported once.
    seen: FxHashSet<(Span, Kind, Severity)>,
    mistakes_met: usize,
    /// By [`Budget`].
    spent: [usize; 3],
    is_stopped: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            definition: None,
            library_call: None,
            instantiation: None,
            diagnostics: Vec::new(),
            seen: FxHashSet::default(),
            mistakes_met: 0,
            spent: [0; 3],
            is_stopped: false,
        }
    }

    /// Refuses `form`.
    pub fn error(&mut self, kind: Kind, form: &Datum, text: impl Into<String>) -> Reported {
        if self.is_stopped {
            return Reported(());
        }
        let mut text = text.into();
        if let Some((function, call)) = &self.instantiation {
            text += &format!(
                " {function} is checked here for the call {}, at {}.",
                call.brief(),
                self.place(call.span)
            );
        }
        let form = self.library_call.as_ref().unwrap_or(form);
        self.add(Diagnostic {
            form: Some(form.brief()),
            ..Diagnostic::error(kind, form.span, text)
        })
    }

    /// Doubts `form`, and goes on.
    pub fn warn(&mut self, kind: Kind, form: &Datum, text: impl Into<String>) {
        let error = Diagnostic::error(kind, form.span, text);
        self.add(Diagnostic { severity: Severity::Warning, form: Some(form.brief()), ..error });
    }

    /// Adds a diagnostic, with the current definition and the form at its span if it has none.
    pub fn add(&mut self, mut diagnostic: Diagnostic) -> Reported {
        if self.is_stopped {
            return Reported(());
        }
        self.mistakes_met += usize::from(diagnostic.is_error());
        self.is_stopped = self.mistakes_met > MISTAKES_MET;
        let fresh = self.seen.insert((diagnostic.span, diagnostic.kind, diagnostic.severity));
        // Warnings have a budget of their own, so that they never crowd an error out.
        let alike =
            self.diagnostics.iter().filter(|other| other.severity == diagnostic.severity).count();
        if fresh && alike == limits::ERRORS && diagnostic.is_error() {
            self.diagnostics.push(Diagnostic::too_many(diagnostic.span));
            self.is_stopped = true;
        } else if fresh && alike < limits::ERRORS {
            if diagnostic.kind != Kind::Internal
                && let Some((end, _)) =
                    diagnostic.text.char_indices().nth(limits::MESSAGE_CHARACTERS)
            {
                diagnostic.text.replace_range(end.., "...");
            }
            diagnostic.definition =
                diagnostic.definition.or_else(|| self.definition.as_ref().map(Symbol::to_string));
            diagnostic.form =
                diagnostic.form.or_else(|| self.written(diagnostic.span).map(|form| form.brief()));
            self.diagnostics.push(diagnostic);
        }
        Reported(())
    }

    /// Ends the compilation's work at an `error` that all the rest would only repeat.
    pub fn stop(&mut self, error: Reported) -> Reported {
        self.is_stopped = true;
        error
    }

    /// Fails once the work has been ended, after which nothing more is reported.
    pub fn proceed(&self) -> Refusable<()> {
        if self.is_stopped { Err(Reported(())) } else { Ok(()) }
    }

    /// Takes `amount` of `budget` for `form`, and ends the work if there is not so much left.
    pub fn spend(&mut self, budget: Budget, amount: usize, form: &Datum) -> Refusable<()> {
        let (limit, what) = match budget {
            Budget::Forms => {
                (limits::FORMS, "forms, once macros, arrays and structs are written out")
            }
            Budget::Programs => (limits::PROGRAMS, "programs, counting each variant"),
            Budget::Instructions => (limits::INSTRUCTIONS, "instructions in all its programs"),
        };
        self.spent[budget as usize] += amount;
        if self.spent[budget as usize] > limit && !self.is_stopped {
            let text =
                format!("here the code passes the limit of {limit} {what}. Compile it in parts.");
            self.error(Kind::Limit, form, text);
            self.is_stopped = true;
        }
        self.proceed()
    }

    /// Proof of an error, if there has been one.
    pub fn earlier_error(&self) -> Option<Reported> {
        self.diagnostics.iter().any(Diagnostic::is_error).then_some(Reported(()))
    }

    /// The form that is written at `span`.
    pub fn written(&self, span: Span) -> Option<Datum> {
        read(self.sources.text(span), span.source, &mut Symbols::default()).datums.pop()
    }

    /// Where `span` is, for a message that names a second place.
    pub fn place(&self, span: Span) -> String {
        self.sources
            .position(span)
            .map_or_else(|| "an unknown place".into(), |at| format!("{}:{}", at.file, at.line))
    }

    /// The diagnostics, in the order of the source.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| (diagnostic.span.source, diagnostic.span.start));
        self.diagnostics
    }
}

/// "a, b or c", with `conjunction` before the last.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [] => "nothing".into(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// "1 value", "2 values".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Every result, or the first error; unlike `collect`, it runs them all, so that all report.
pub(crate) fn all_of<T, E>(results: impl IntoIterator<Item = Result<T, E>>) -> Result<Vec<T>, E> {
    let results = results.into_iter();
    let (mut all, mut first_error) = (Vec::with_capacity(results.size_hint().0), None);
    for result in results {
        match result {
            Ok(each) => all.push(each),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    first_error.map_or(Ok(all), Err)
}
