//! The items that decide what a path means: modules, and `use` items.

use std::ops::Range;

use crate::file::RustFile;

/// How deep the braces of a `use` item may nest.
const NESTING: usize = 32;

/// An item that others stand in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// `mod name { ... }`.
    Module(String),
    /// The body of a function.
    Function(String),
}

/// One path of a `use` item.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Use {
    /// The path's segments. The first is empty after a leading `::`, and the last is `*` in a glob.
    pub path: Vec<String>,
    /// The name after `as`.
    pub alias: Option<String>,
    /// The bytes of its last segment.
    pub bytes: Range<usize>,
}

impl Use {
    /// The name that it brings into scope.
    pub fn name(&self) -> &str {
        self.alias.as_ref().or(self.path.last()).map_or("", String::as_str)
    }
}

/// A `mod` item.
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// Its name.
    pub name: String,
    /// Whether it has braces, rather than a file of its own.
    pub is_inline: bool,
    /// What its `#[path]` attribute says.
    pub path: Option<String>,
}

/// What a file declares, each with the items around it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Items {
    /// The modules.
    pub modules: Vec<(Vec<Scope>, Module)>,
    /// The paths of the `use` items.
    pub uses: Vec<(Vec<Scope>, Use)>,
}

impl RustFile<'_> {
    /// Gives `visit` each token and the items around it. It returns the next token to visit.
    pub(crate) fn walk(&self, mut visit: impl FnMut(usize, &[Scope]) -> usize) {
        let (mut scopes, mut ends, mut function) = (Vec::new(), Vec::new(), None);
        let mut index = 0;
        while index < self.tokens.len() {
            while ends.pop_if(|end| *end <= index).is_some() {
                scopes.pop();
            }
            let scope = match self.at(index) {
                "fn" if self.is_word(index + 1) => {
                    function = Some(Scope::Function(self.name(index + 1)));
                    None
                }
                "{" if index >= 2 && self.at(index - 2) == "mod" => {
                    function = None;
                    Some(Scope::Module(self.name(index - 1)))
                }
                "{" => function.take(),
                "}" => function.take().and(None),
                _ => None,
            };
            if let Some(scope) = scope {
                scopes.push(scope);
                ends.push(self.closer(index).unwrap_or(usize::MAX));
            }
            index = visit(index, &scopes).max(index + 1);
        }
    }

    /// The modules and `use` items outside the `skipped` ranges of tokens, which are in order.
    pub fn items(&self, skipped: &[Range<usize>]) -> Items {
        let (mut items, mut path) = (Items::default(), None);
        self.walk(|index, scopes| {
            if let Ok(found) = skipped.binary_search_by_key(&index, |range| range.start) {
                return skipped[found].end;
            }
            match [0, 1, 2].map(|ahead| self.at(index + ahead)) {
                ["[", "path", "="] => path = Some(self.at(index + 3).trim_matches('"').into()),
                ["mod", _, end @ (";" | "{")] => {
                    let (name, is_inline) = (self.name(index + 1), end == "{");
                    let module = Module { name, is_inline, path: path.take() };
                    items.modules.push((scopes.into(), module));
                }
                ["extern", "crate", _] if self.at(index + 3) == "as" => {
                    let path = vec![String::new(), self.name(index + 2)];
                    let (alias, bytes) = (Some(self.name(index + 4)), self.bytes(index + 2));
                    items.uses.push((scopes.into(), Use { path, alias, bytes }));
                }
                ["use", ..] => {
                    let mut uses = Vec::new();
                    let end = self.use_tree(index + 1, Use::default(), 0, &mut uses);
                    items.uses.extend(uses.into_iter().map(|it| (scopes.into(), it)));
                    return end;
                }
                _ => {}
            }
            index + 1
        });
        items
    }

    /// Adds the paths of the tree at `next`, which follow `stem`. Returns the token after it.
    pub(crate) fn use_tree(
        &self,
        mut next: usize,
        mut stem: Use,
        depth: usize,
        into: &mut Vec<Use>,
    ) -> usize {
        let is_separator = |at: usize| (self.at(at), self.at(at + 1)) == (":", ":");
        if stem.path.is_empty() && is_separator(next) {
            stem.path.push(String::new());
            next += 2;
        }
        while self.is_word(next) || self.at(next) == "*" {
            if self.at(next) != "self" || stem.path.is_empty() {
                stem.path.push(self.name(next));
                stem.bytes = self.bytes(next);
            }
            if !is_separator(next + 1) {
                stem.alias = (self.at(next + 1) == "as").then(|| self.name(next + 2));
                next += if stem.alias.is_some() { 3 } else { 1 };
                into.push(stem);
                return next;
            }
            next += 3;
        }
        let close = self.closer(next).filter(|_| self.at(next) == "{" && depth < NESTING);
        let Some(close) = close else { return next };
        while next < close {
            next = self.use_tree(next + 1, stem.clone(), depth + 1, into);
        }
        close + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_use_tree_gives_each_of_its_paths() {
        let items = RustFile::new("use {::a::{self, b as c,}, r#d::*}; use e::").items(&[]);
        let found = items.uses.iter().map(|(_, it)| format!("{} {}", it.path.join("/"), it.name()));
        assert_eq!(Vec::from_iter(found), ["/a a", "/a/b c", "d/* *"]);
    }

    #[test]
    fn an_item_knows_what_is_around_it() {
        let text =
            r#"mod a; struct S { x: u8 } mod b { fn f(x: [u8; 1]) { #[path = "p"] mod c; } }"#;
        let modules = RustFile::new(text).items(&[]).modules;
        assert_eq!(modules[1].0, []);
        assert_eq!(modules[2].0, [Scope::Module("b".into()), Scope::Function("f".into())]);
        assert_eq!(modules[2].1.path.as_deref(), Some("p"));
    }
}
