//! Reads a compilation's sources into one sequence of top-level forms, following `include`.

use rustc_hash::FxHashSet;

use super::{Datum, Symbols, read};
use crate::arena::Handle;
use crate::diagnostic::{Diagnostic, Kind};
use crate::limits;
use crate::source::{Loader, Source, Sources};

/// The top-level forms of `roots` and of the files they include, and what could not be read.
///
/// The roots take the first handles of `sources`. A file is read once, where it is first included.
pub(crate) fn read_all(
    roots: Vec<Source>,
    loader: &mut dyn Loader,
    sources: &mut Sources,
    symbols: &mut Symbols,
) -> (Vec<Datum>, Vec<Diagnostic>) {
    let handles: Vec<_> = roots.into_iter().map(|root| sources.add(root)).collect();
    let mut gatherer = Gatherer {
        loader,
        sources,
        symbols,
        seen: FxHashSet::default(),
        open: Vec::new(),
        bytes: 0,
        forms: Vec::new(),
        errors: Vec::new(),
    };
    for root in handles {
        // A root may have been included already, or named twice. Parts of one Rust file share a
        // name and not a text.
        let source = &gatherer.sources[root];
        let repeated = gatherer.seen.contains(&source.name)
            && gatherer.sources.iter().any(|(other, known)| {
                (other < root || known.included_at.is_some())
                    && (&known.name, &known.text) == (&source.name, &source.text)
            });
        if !repeated {
            gatherer.gather(root);
        }
    }
    (gatherer.forms, gatherer.errors)
}

struct Gatherer<'a> {
    loader: &'a mut dyn Loader,
    sources: &'a mut Sources,
    symbols: &'a mut Symbols,
    seen: FxHashSet<String>,
    /// The names of the sources being read, outermost first.
    open: Vec<String>,
    bytes: usize,
    forms: Vec<Datum>,
    errors: Vec<Diagnostic>,
}

impl Gatherer<'_> {
    fn gather(&mut self, handle: Handle<Source>) {
        let source = &self.sources[handle];
        self.seen.insert(source.name.clone());
        self.bytes += source.text.len();
        if self.bytes > limits::SOURCE_BYTES {
            let start = crate::source::Span { source: handle, start: 0, end: 0 };
            let text = format!(
                "with {} the sources pass the limit of {} bytes.",
                source.name,
                limits::SOURCE_BYTES
            );
            return self.errors.push(Diagnostic::error(
                Kind::Limit,
                source.included_at.unwrap_or(start),
                text,
            ));
        }
        self.open.push(source.name.clone());
        let reading = read(&source.text, handle, self.symbols);
        for form in reading.datums {
            match form.operands_of("include") {
                Some(operands) => {
                    if let Err(error) = self.include(&form, operands) {
                        self.errors.push(Diagnostic { form: Some(form.brief()), ..error });
                    }
                }
                None => self.forms.push(form),
            }
        }
        self.errors.extend(reading.error);
        self.open.pop();
    }

    fn include(&mut self, form: &Datum, operands: &[Datum]) -> Result<(), Diagnostic> {
        let (Some(path), [operand]) = (operands.first().and_then(Datum::string), operands) else {
            let text = "INCLUDE takes one path, in quotes: (include \"shaders/sky.clsl\").";
            return Err(Diagnostic::error(Kind::Malformed, form.span, text));
        };
        let refuse = |kind, text| Err(Diagnostic::error(kind, operand.span, text));
        let includer = &self.sources[form.span.source];
        let source = match self.loader.load(path, includer) {
            Ok(source) => source,
            Err(why) => {
                return refuse(
                    Kind::Include,
                    format!("{} includes {path}, which can't be read: {why}", includer.name),
                );
            }
        };
        if let Some(first) = self.open.iter().position(|name| *name == source.name) {
            let chain = self.open[first..].join(", which includes ");
            return refuse(
                Kind::Include,
                format!("these includes form a cycle: {chain}, which includes {}.", source.name),
            );
        }
        if self.open.len() > limits::INCLUDE_DEPTH {
            return refuse(
                Kind::Limit,
                format!("includes nest deeper than the limit of {}.", limits::INCLUDE_DEPTH),
            );
        }
        if !self.seen.contains(&source.name) {
            let handle = self.sources.add(Source { included_at: Some(operand.span), ..source });
            self.gather(handle);
        }
        Ok(())
    }
}
