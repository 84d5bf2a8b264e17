//! The macro's input as sources for the compiler, and the way back from their spans to tokens.

use clsl_core::source::{Source, Sources, Span};
use proc_macro2::{Span as RustSpan, TokenStream};

use crate::layout::Layout;
use crate::library::Imports;
use crate::token::Token;
use crate::tokens;
use crate::underline::{self, Underline};

const RUNAWAY: &str = "this bracket or quote opens in a ; comment and closes on a later line. Rust \
                       does not recognise Lisp's comments, so the code in between would be lost: \
                       write the comment with //.";

const PLACELESS: &str = "these tokens have no source positions, probably because another macro \
                         generated them, so a-b can't be told from a - b: pass the code in a raw \
                         string.";

/// The tokens of one invocation. Its sources are those that it imports, then the tokens' text,
/// then one for each raw string.
#[derive(Default)]
pub struct Input {
    tokens: Vec<Token>,
    spans: Vec<proc_macro::Span>,
    layout: Layout,
    /// For each imported source, the ends of the path that imports it.
    imported: Vec<(RustSpan, RustSpan)>,
}

impl Input {
    pub fn new(stream: proc_macro::TokenStream, imports: &Imports) -> Self {
        let (tokens, spans) = tokens::flatten(stream);
        let imported = imports.paths_of_sources().map(|path| path.ends()).collect();
        Self { layout: Layout::of(&tokens), tokens, spans, imported }
    }

    pub fn own_sources(&self) -> Vec<Source> {
        let name = self.spans.first().map(proc_macro::Span::file).unwrap_or_default();
        let source = |token: Option<&Token>, text| Source {
            first_line: token.map_or(1, |token| token.start().line as u32),
            ..Source::new(&name, text)
        };
        let strings = self.layout.strings.iter().map(|&index| {
            let token = &self.tokens[index];
            let (text, opening) = token.raw_string().unwrap_or_default();
            // Spaces stand for what is before the string, so that columns are the file's.
            source(Some(token), " ".repeat(token.start().column.saturating_sub(1) + opening) + text)
        });
        [source(self.tokens.first(), self.layout.text.clone())].into_iter().chain(strings).collect()
    }

    /// The whole path of the Rust file that holds the tokens, if there is one.
    pub fn rust_file(&self) -> Option<String> {
        let path = self.spans.first()?.local_file()?.canonicalize().ok()?;
        path.into_os_string().into_string().ok()
    }

    /// Whether the sources are sure to be what was written.
    pub fn is_exact(&self) -> bool {
        !self.layout.guessed
    }

    /// The error for tokens that can't be read as they were written.
    pub fn mistake(&self) -> Option<TokenStream> {
        let (index, text) = match self.layout.runaway {
            Some(index) if self.is_exact() => (index, RUNAWAY),
            // A guess will do for an editor, but not for a build.
            _ if !self.is_exact() && self.spans.first().is_some_and(tokens::is_rustcs) => {
                (0, PLACELESS)
            }
            _ => return None,
        };
        let span = self.spans[index].into();
        Some(underline::error(text, &Underline { first: span, last: span, is_the_form: true }))
    }

    /// The line and column where the invocation starts, which tell it from others.
    pub fn position(&self) -> (usize, usize) {
        self.tokens.first().map(Token::start).map_or((0, 0), |start| (start.line, start.column))
    }

    /// The tokens that stand for `span`; `None` if it is in no text of the user's.
    pub fn underline(&self, sources: &Sources, span: Span) -> Option<Underline> {
        let is_the_form = span.source.index() == self.imported.len();
        let span = sources.outermost(span);
        if let Some(&(first, last)) = self.imported.get(span.source.index()) {
            return Some(Underline { first, last, is_the_form });
        }
        let (first, last) = match span.source.index().checked_sub(self.imported.len() + 1) {
            None => self.layout.tokens_of(span.range())?,
            Some(string) => self.layout.strings.get(string).map(|&index| (index, index))?,
        };
        Some(Underline {
            first: self.spans[first].into(),
            last: self.spans[last].into(),
            is_the_form,
        })
    }
}
