//! Rust's names for shader code's.

use std::collections::{HashMap, HashSet};

use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::source::Span;
use proc_macro2::{Ident, Span as RustSpan};

use super::Generator;

/// The keywords of every edition, which a raw identifier may spell.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Those that it may not.
const PATH_KEYWORDS: &[&str] = &["crate", "self", "Self", "super"];

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// `PointLight`.
    Type,
    /// `point_light`.
    Value,
    /// `POINT_LIGHT`.
    Constant,
}

/// The Rust names of one scope, each with what has it.
#[derive(Default)]
pub struct Namespace(HashMap<String, String>);

impl Namespace {
    /// Takes `name` for `owner`, something that clsl generates.
    pub fn reserve(&mut self, name: &str, owner: &str) {
        self.0.insert(name.into(), owner.into());
    }
}

/// `name` in `case`; `None` if it has no letter or digit. Whatever else Rust does not allow in a
/// name parts words as a hyphen does.
fn spell(name: &str, case: Case) -> Option<String> {
    let words = name.split(|c: char| c == '_' || !unicode_ident::is_xid_continue(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let capitalised = |word: &&str| {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters).filter(|&c| unicode_ident::is_xid_continue(c)).collect::<String>()
    };
    let spelt = match case {
        Case::Type => words.iter().map(capitalised).collect(),
        Case::Value => words.join("_"),
        Case::Constant => words.join("_").to_uppercase(),
    };
    Some(match spelt.chars().next()? {
        first if !unicode_ident::is_xid_start(first) => format!("_{spelt}"),
        _ if PATH_KEYWORDS.contains(&&*spelt) => format!("{spelt}_"),
        _ => spelt,
    })
}

/// The Rust name of `name`, if it has one, where that is no reason to refuse it.
pub fn identifier(name: &str, case: Case, site: RustSpan) -> Option<Ident> {
    spell(name, case).map(|spelt| ident(&spelt, site))
}

/// The Rust names of a function's parameters. A caller never writes them, so one that Rust can't
/// spell is replaced. No other starts with an underscore and a letter.
pub fn parameter_names<'n>(names: impl Iterator<Item = &'n str>) -> Vec<Ident> {
    let mut taken = HashSet::new();
    let each = names.enumerate().map(|(index, name)| {
        let name = identifier(name, Case::Value, RustSpan::call_site());
        let name = name.filter(|name| taken.insert(name.clone()));
        name.unwrap_or_else(|| quote::format_ident!("_argument_{index}"))
    });
    each.collect()
}

fn ident(spelt: &str, site: RustSpan) -> Ident {
    if KEYWORDS.contains(&spelt) { Ident::new_raw(spelt, site) } else { Ident::new(spelt, site) }
}

impl Generator<'_> {
    /// The Rust name of what shader code calls `name` at `span`. If that is refused, another
    /// stands in.
    pub(super) fn name(
        &mut self,
        namespace: &mut Namespace,
        name: &str,
        case: Case,
        span: Span,
    ) -> Ident {
        // At the user's name, for an editor to go to, but the macro's, so that no lint applies.
        let written = self.input.underline(&self.compilation.sources, span);
        let site = RustSpan::call_site();
        let site = written.map_or(site, |at| site.located_at(at.first));

        let shown = name.to_uppercase();
        // Rust normalises a name's accents, so the identifier is what is compared.
        let text = match spell(name, case).map(|spelt| Ident::new(&spelt, site).to_string()) {
            Some(spelt) => match namespace.0.get(&spelt) {
                Some(owner) => {
                    format!("{shown} and {owner} would both be `{spelt}` in Rust: rename {shown}.")
                }
                None => {
                    namespace.reserve(&spelt, &shown);
                    return ident(&spelt, site);
                }
            },
            None => format!("{shown} needs a name in Rust, but has no letter or digit: rename it."),
        };
        // A uniform of several programs is one mistake.
        if !self.refusals.iter().any(|earlier| earlier.span == span) {
            self.refusals.push(Diagnostic::error(Kind::Duplicate, span, text));
        }
        let stand_in = format!("__refused_{}_{}", span.start, namespace.0.len());
        namespace.reserve(&stand_in, &shown);
        ident(&stand_in, site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lisp_names_become_rust_names() {
        let cases = [
            ("two-words", "two_words", "TwoWords"),
            ("*sun*", "sun", "Sun"),
            ("world->view", "world_view", "WorldView"),
            ("2d-point", "_2d_point", "_2dPoint"),
            ("self", "self_", "Self_"),
            ("größe", "größe", "Größe"),
        ];
        for (name, value, ty) in cases {
            assert_eq!(spell(name, Case::Value).as_deref(), Some(value));
            assert_eq!(spell(name, Case::Type).as_deref(), Some(ty));
        }
        assert_eq!(spell("<=>", Case::Value), None);
    }
}
