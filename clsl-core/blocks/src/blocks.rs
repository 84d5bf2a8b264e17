//! The calls of macros, each divided as `clsl!` divides its tokens.

use std::ops::Range;

use crate::file::RustFile;
use crate::items::{Scope, Use};
use crate::tokens::Kind;

/// One call of a macro. Ranges are of the file's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The modules and functions around it.
    pub scopes: Vec<Scope>,
    /// The last segment of the macro's path.
    pub name: String,
    /// The name after `mod` and its bytes, if it is a library.
    pub library: Option<(String, Range<usize>)>,
    /// The paths of its `use` items, from the scope of the call.
    pub imports: Vec<Use>,
    /// All between its brackets.
    pub body: Range<usize>,
    /// Its shader code.
    pub code: Range<usize>,
}

/// What a token of shader code is to the reader of Lisp.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Its own text.
    Plain,
    /// A raw string among the forms, which is a text of its own, with the bytes within its quotes.
    Text(Range<usize>),
    /// A raw string within a form, which is a string, likewise.
    String(Range<usize>),
}

impl RustFile<'_> {
    /// The calls whose brackets are closed, of the macros whose name `is_wanted`.
    pub fn blocks(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Block> {
        let mut blocks = Vec::new();
        self.walk(|index, scopes| {
            if self.is_call(index, &is_wanted)
                && let Some(end) = self.closer(index + 2)
            {
                let (body, code) = (index + 3..end, index + 3..end);
                let (scopes, name, imports) = (scopes.into(), self.name(index), Vec::new());
                let block = Block { scopes, name, library: None, imports, body, code };
                blocks.push(self.without_header(block));
            }
            index + 1
        });
        blocks
    }

    /// The opening bracket of the first call that is never closed, of a macro that `is_wanted`.
    pub fn unclosed(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let calls = (0..self.tokens.len()).filter(|&index| self.is_call(index, &is_wanted));
        calls.map(|index| index + 2).find(|&open| self.closer(open).is_none())
    }

    fn is_call(&self, index: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.at(index + 1) == "!"
            && self.is_word(index)
            && matches!(self.at(index + 2), "{" | "(" | "[")
            && is_wanted(self.at(index))
    }

    /// Takes the options, the `use` items and the `mod` that stand before the first form.
    fn without_header(&self, mut block: Block) -> Block {
        let mut next = block.code.start;
        while next < block.code.end {
            next = match (self.at(next), self.at(next + 1)) {
                (";", _) => (next + 1..block.code.end)
                    .find(|&at| self.starts_line(at))
                    .unwrap_or(block.code.end),
                ("#", "[") | ("pub", "(") => self.closer(next + 1).unwrap_or(next) + 1,
                ("#", "!") => {
                    block.code.start = self.closer(next + 2).unwrap_or(next) + 1;
                    block.code.start
                }
                ("pub", _) => next + 1,
                ("use", _) => {
                    let known = block.imports.len();
                    let end = self.use_tree(next + 1, Use::default(), 0, &mut block.imports);
                    for Use { path, .. } in &mut block.imports[known..] {
                        // Written in the library's module, and resolved beside it.
                        if block.library.is_some() && path.len() > 1 && path[0] == "super" {
                            path.remove(0);
                        }
                    }
                    block.code.start = end + usize::from(self.at(end) == ";");
                    block.code.start
                }
                ("mod", _) => {
                    let Some(end) = self.closer(next + 2) else { break };
                    block.library = Some((self.name(next + 1), self.bytes(next + 1)));
                    block.code = next + 3..end.min(block.code.end);
                    next + 3
                }
                _ => break,
            };
        }
        block.code.start = block.code.start.min(block.code.end);
        block
    }

    /// Each token of `block`'s code, with what it is.
    pub fn pieces(&self, block: &Block) -> impl Iterator<Item = (usize, Piece)> {
        let (mut depth, mut in_comment) = (0, false);
        block.code.clone().map(move |index| {
            let written = self.at(index);
            in_comment = (in_comment && !self.starts_line(index)) || written == ";";
            depth +=
                i32::from(!in_comment) * (i32::from(written == "(") - i32::from(written == ")"));
            let Kind::RawString(hashes) = self.tokens[index].kind else {
                return (index, Piece::Plain);
            };
            let (bytes, opening) = (self.bytes(index), written.find('"').unwrap_or(0) + 1);
            let inside = bytes.start + opening..bytes.end - hashes - 1;
            let is_text = depth == 0 && !in_comment;
            (index, if is_text { Piece::Text(inside) } else { Piece::String(inside) })
        })
    }
}
