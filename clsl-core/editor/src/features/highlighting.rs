//! What an editor draws into the text: the colours of names, and the types of variables.

use std::ops::Range;

use clsl_core::index::EntityKind;
use clsl_core::types::Ty;
use front::lisp::loop_clauses::{CLAUSE_WORDS, PREPOSITIONS};

use super::descriptions::{Category, Meaning, category};
use crate::analysis::Analysis;
use crate::document::Document;
use crate::tree::{Node, NodeKind};
use crate::workspace::Workspace;

/// A name or a number, which is on one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// Its bytes.
    pub range: Range<usize>,
    /// What it is.
    pub category: Category,
    /// Whether the name is defined or bound here.
    pub is_definition: bool,
}

/// The type of a variable whose binding does not state it.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The end of the variable's name.
    pub offset: usize,
    /// The type.
    pub text: String,
}

impl Workspace {
    /// The names and numbers of `document` whose meaning is known, in order.
    pub fn tokens(&self, document: &Document) -> Vec<Token> {
        let mut all = Vec::new();
        for (analysis, region) in self.analyses_in(document) {
            let atoms = region.tree.nodes().filter(|it| it.is_atom() && !it.text().contains('\n'));
            all.extend(atoms.filter_map(|atom| token(&analysis, document, atom)));
        }
        all.sort_by_key(|token| token.range.start);
        all
    }

    /// The hints for the variables that are bound within `range`, in order. A variable that has
    /// several types, as in a generic function, gets none.
    pub fn hints(&self, document: &Document, range: Range<usize>) -> Vec<Hint> {
        let mut all = Vec::new();
        for (analysis, region) in self.analyses_in(document) {
            let is_shown = |it: &Node| (range.start..=range.end).contains(&it.range().end);
            let names = region.tree.nodes().filter(is_shown).filter(|it| it.is_name());
            all.extend(names.filter_map(|name| hint(&analysis, document, name)));
        }
        all.sort_by_key(|hint| hint.offset);
        all
    }
}

fn token(analysis: &Analysis, document: &Document, atom: Node) -> Option<Token> {
    let defined = analysis.meanings(document, atom).iter().find(|it| it.is_definition);
    let meaning =
        defined.map(|it| Meaning::Entity(it.entity)).or_else(|| analysis.meaning(document, atom));
    let is_clause = || {
        atom.parent().and_then(Node::operator).is_some_and(|it| it == "loop")
            && CLAUSE_WORDS
                .iter()
                .chain(PREPOSITIONS)
                .any(|it| atom.text().eq_ignore_ascii_case(it))
    };
    let category = match (meaning, atom.kind()) {
        (Some(Meaning::Entity(entity)), _) => {
            Category::Defined(analysis.index.entities[entity].kind)
        }
        (Some(Meaning::Standard(topic)), _) => category(topic),
        (None, NodeKind::Number) => Category::Number,
        (None, NodeKind::Keyword) => Category::Keyword,
        (None, NodeKind::Symbol) if atom.text().starts_with('&') || is_clause() => Category::Form,
        // What is left of the operators of shader code are the swizzles.
        (None, NodeKind::Symbol) if atom.is_operator() && atom.text().len() <= 4 => {
            analysis.types_of(document, atom.parent()?).map(|_| Category::Builtin)?
        }
        (None, _) => return None,
    };
    Some(Token { range: atom.range(), category, is_definition: defined.is_some() })
}

fn hint(analysis: &Analysis, document: &Document, name: Node) -> Option<Hint> {
    let defined = analysis.meanings(document, name).iter().find(|it| it.is_definition)?;
    let entity = &analysis.index.entities[defined.entity];
    let (EntityKind::Variable, [types]) = (entity.kind, &entity.types[..]) else { return None };
    let is_type = |node: Node| match analysis.meaning(document, node) {
        Some(Meaning::Entity(it)) => matches!(
            analysis.index.entities[it].kind,
            EntityKind::Struct | EntityKind::Enum | EntityKind::Alias
        ),
        _ if node.is_list() => node.child(0).is_some_and(|head| head.kind() == NodeKind::Keyword),
        _ => node.name().is_some_and(|it| {
            (node.kind() == NodeKind::Keyword && Ty::from_keyword(&it).is_some())
                || it == analysis.shown(types)
        }),
    };
    let is_stated = name.is_operator() && name.next().is_some_and(is_type);
    (!is_stated).then(|| Hint { offset: name.range().end, text: analysis.shown(types) })
}
