//! Reads a compilation's sources into one sequence of top-level forms, following `include`.

use rustc_hash::FxHashMap;

use super::reader::read_counting;
use super::{Datum, Symbols, read};
use crate::arena::Handle;
use crate::diagnostic::{Diagnostic, Kind};
use crate::limits;
use crate::source::{Loader, Source, Sources};

/// What a compilation's sources hold.
pub(crate) struct Forms {
    /// The top-level forms of the files, and of those that they include.
    pub definitions: Vec<Datum>,
    /// The forms that a tool was given beside the files.
    pub forms: Vec<Datum>,
    pub errors: Vec<Diagnostic>,
}

/// Reads `roots` with their includes, and `extra` as plain forms. Those take the first handles of
/// `sources`, in that order. A file is read once, where it is first included.
pub(crate) fn read_all(
    roots: Vec<Source>,
    extra: Vec<Source>,
    loader: &mut dyn Loader,
    sources: &mut Sources,
    symbols: &mut Symbols,
) -> Forms {
    let [handles, extra] = [roots, extra]
        .map(|texts| texts.into_iter().map(|text| sources.add(text)).collect::<Vec<_>>());
    let mut gatherer = Gatherer {
        loader,
        sources,
        symbols,
        seen: FxHashMap::default(),
        open: Vec::new(),
        bytes: 0,
        loaded_bytes: 0,
        form_count: 0,
        forms: Vec::new(),
        errors: Vec::new(),
    };
    for root in handles {
        // A root may have been included already, or named twice. Parts of one Rust file share a
        // name and not a text.
        let source = &gatherer.sources[root];
        let mut namesakes = gatherer.seen.get(&source.name).into_iter().flatten();
        let repeated = namesakes.any(|&other| {
            let known = &gatherer.sources[other];
            (known.first_line, &known.text) == (source.first_line, &source.text)
        });
        if !repeated {
            gatherer.gather(root);
        }
    }
    let mut all = Forms { definitions: gatherer.forms, forms: Vec::new(), errors: gatherer.errors };
    for handle in extra {
        let reading = read(&sources[handle].text, handle, symbols);
        all.forms.extend(reading.datums);
        all.errors.extend(reading.error);
    }
    all
}

struct Gatherer<'a> {
    loader: &'a mut dyn Loader,
    sources: &'a mut Sources,
    symbols: &'a mut Symbols,
    /// The sources that have been read, by name.
    seen: FxHashMap<String, Vec<Handle<Source>>>,
    /// The names of the sources being read, outermost first.
    open: Vec<String>,
    bytes: usize,
    loaded_bytes: usize,
    form_count: usize,
    forms: Vec<Datum>,
    errors: Vec<Diagnostic>,
}

impl Gatherer<'_> {
    /// Whether a limit has been passed, after which nothing more is read.
    fn is_stopped(&self) -> bool {
        self.errors.last().is_some_and(|error| error.kind == Kind::Limit)
    }

    fn refuse(&mut self, error: Diagnostic) {
        match self.errors.len() {
            _ if self.is_stopped() => {}
            limits::ERRORS => self.errors.push(Diagnostic::too_many(error.span)),
            _ => self.errors.push(error),
        }
    }

    fn gather(&mut self, handle: Handle<Source>) {
        let source = &self.sources[handle];
        self.seen.entry(source.name.clone()).or_default().push(handle);
        self.bytes += source.text.len();
        if self.bytes > limits::SOURCE_BYTES {
            let start = crate::source::Span { source: handle, start: 0, end: 0 };
            let text = format!(
                "with {} the sources pass the limit of {} bytes.",
                source.name,
                limits::SOURCE_BYTES
            );
            return self.refuse(Diagnostic::error(
                Kind::Limit,
                source.included_at.unwrap_or(start),
                text,
            ));
        }
        self.open.push(source.name.clone());
        let reading = read_counting(&source.text, handle, self.symbols, &mut self.form_count);
        for form in reading.datums {
            match form.operands_of("include") {
                Some(_) if self.is_stopped() => {}
                Some(operands) => {
                    if let Err(error) = self.include(&form, operands) {
                        self.refuse(Diagnostic { form: Some(form.brief()), ..error });
                    }
                }
                None => self.forms.push(form),
            }
        }
        reading.error.into_iter().for_each(|error| self.refuse(error));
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
        self.loaded_bytes += source.text.len();
        if self.loaded_bytes > limits::LOADED_BYTES {
            let text = format!(
                "with {path} the INCLUDE forms load more than the limit of {} bytes: include each file once.",
                limits::LOADED_BYTES
            );
            return refuse(Kind::Limit, text);
        }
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
        if !self.seen.contains_key(&source.name) {
            let (included_at, is_imported) = (Some(operand.span), includer.is_imported);
            let handle = self.sources.add(Source { included_at, is_imported, ..source });
            self.gather(handle);
        }
        Ok(())
    }
}
