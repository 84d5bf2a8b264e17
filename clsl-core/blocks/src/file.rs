//! A Rust file as a list of tokens.

use std::ops::Range;

use rustc_lexer::TokenKind;

use crate::tokens::{Kind, Token, tokens};

/// A Rust file's text and tokens.
pub struct RustFile<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Vec<Token>,
    /// By token: the one that closes it, if it is a bracket.
    closers: Vec<Option<usize>>,
}

impl<'a> RustFile<'a> {
    /// Splits `text` into tokens.
    pub fn new(text: &'a str) -> Self {
        let tokens = tokens(text);
        // Only brackets of one kind are matched, so that a mistake in Lisp's parentheses is left
        // for the reader to show.
        let (mut closers, mut open) = (vec![None; tokens.len()], [const { Vec::new() }; 3]);
        for (index, token) in tokens.iter().enumerate() {
            let Kind::Mark(mark) = token.kind else { continue };
            if let Some(kind) = "{([".find(mark) {
                open[kind].push(index);
            } else if let Some(opener) = "})]".find(mark).and_then(|kind| open[kind].pop()) {
                closers[opener] = Some(index);
            }
        }
        Self { text, tokens, closers }
    }

    /// The text of a token; empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        &self.text[self.bytes(index)]
    }

    /// The bytes of a token; none past the end.
    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.tokens.get(index).map_or(self.text.len()..self.text.len(), |it| it.bytes.clone())
    }

    /// The number of the line on which a token starts, from 1.
    pub fn line(&self, index: usize) -> u32 {
        1 + self.text[..self.bytes(index).start].matches('\n').count() as u32
    }

    /// The comments within `bytes`, which must start and end between tokens.
    pub fn comments(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let mut end = bytes.start;
        let comment = |token: rustc_lexer::Token| {
            end += token.len;
            matches!(token.kind, TokenKind::LineComment | TokenKind::BlockComment { .. })
                .then(|| end - token.len..end)
        };
        rustc_lexer::tokenize(&self.text[bytes]).filter_map(comment).collect()
    }

    pub(crate) fn closer(&self, open: usize) -> Option<usize> {
        *self.closers.get(open)?
    }

    pub(crate) fn is_word(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == Kind::Word)
    }

    /// Whether a token is the first on its line.
    pub(crate) fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.text[self.bytes(index - 1).end..self.bytes(index).start].contains('\n')
    }

    /// A word without the `r#` of a raw identifier.
    pub(crate) fn name(&self, index: usize) -> String {
        self.at(index).trim_start_matches("r#").into()
    }
}
