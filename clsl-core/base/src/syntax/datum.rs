//! What the reader makes of text.

use std::rc::Rc;

use super::{Real, Symbol};
use crate::source::Span;

/// One piece of Lisp data, and where it was written. Cloning shares its parts.
#[derive(Clone, Debug)]
pub struct Datum {
    /// What it is.
    pub kind: DatumKind,
    /// Its text; for a datum that a macro made, the macro's call.
    pub span: Span,
}

/// What a [`Datum`] is. `'x` reads as `(quote x)` and `#'x` as `(function x)`; a backquote and its
/// commas read as `quasiquote`, `unquote` and `unquote-splicing`.
#[derive(Clone, Debug)]
pub enum DatumKind {
    /// An integer, a ratio or a float.
    Real(Rc<Real>),
    /// `#c(real imaginary)`, its parts of one kind.
    Complex(Rc<[Real; 2]>),
    /// A string.
    String(Rc<str>),
    /// A character.
    Character(char),
    /// A symbol other than `nil`.
    Symbol(Symbol),
    /// A keyword, by the symbol after its colon.
    Keyword(Symbol),
    /// A list. `nil` reads as the empty one.
    List(Rc<[Datum]>),
    /// A list with a dot before its last item.
    Dotted(Rc<[Datum]>),
    /// `#(...)`.
    Vector(Rc<[Datum]>),
    /// One of shader code's vectors or matrices. Only build-time Lisp makes one.
    Constructed(Rc<Constructed>),
    /// What the reader has refused. It also ends a list whose parentheses do not match.
    Error,
}

/// The value of a call of a vector or matrix constructor, which prints as that call.
#[derive(Debug)]
pub struct Constructed {
    /// The function's name, in lower case.
    pub constructor: Rc<str>,
    /// A vector's components, or a matrix's columns.
    pub parts: Vec<Datum>,
}

impl From<Real> for DatumKind {
    fn from(real: Real) -> Self {
        Self::Real(Rc::new(real))
    }
}

impl DatumKind {
    /// The number, if it is a real.
    pub fn real(&self) -> Option<Real> {
        if let Self::Real(real) = self { Some(**real) } else { None }
    }
}

impl Datum {
    /// The list of `items`.
    pub fn list_of(items: impl Into<Rc<[Datum]>>, span: Span) -> Self {
        Self { kind: DatumKind::List(items.into()), span }
    }

    /// The items, if it is a proper list.
    pub fn list(&self) -> Option<&[Datum]> {
        match &self.kind {
            DatumKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// Whether it is `nil`.
    pub fn is_nil(&self) -> bool {
        self.list().is_some_and(<[_]>::is_empty)
    }

    /// The symbol, if it is one.
    pub fn symbol(&self) -> Option<&Symbol> {
        match &self.kind {
            DatumKind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// Whether it is the symbol `name`.
    pub fn is(&self, name: &str) -> bool {
        self.symbol().is_some_and(|symbol| symbol.is(name))
    }

    /// The name without its colon, if it is a keyword.
    pub fn keyword(&self) -> Option<&str> {
        match &self.kind {
            DatumKind::Keyword(symbol) => Some(symbol.name()),
            _ => None,
        }
    }

    /// The text, if it is a string.
    pub fn string(&self) -> Option<&str> {
        match &self.kind {
            DatumKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if it is a real.
    pub fn real(&self) -> Option<Real> {
        self.kind.real()
    }

    /// The number, if it is an integer.
    pub fn integer(&self) -> Option<i128> {
        self.real()?.integer()
    }

    /// The operator and the operands, if it is a list that starts with a symbol.
    pub fn call(&self) -> Option<(&Symbol, &[Datum])> {
        let (head, operands) = self.list()?.split_first()?;
        Some((head.symbol()?, operands))
    }

    /// Whether it is an error node, or holds one.
    pub fn has_error(&self) -> bool {
        match &self.kind {
            DatumKind::List(items) | DatumKind::Dotted(items) | DatumKind::Vector(items) => {
                items.iter().any(Self::has_error)
            }
            kind => matches!(kind, DatumKind::Error),
        }
    }

    /// A copy in which each symbol and keyword knows where it is [written](Symbol::written).
    #[must_use]
    pub fn located(&self) -> Self {
        let all = |items: &[Self]| items.iter().map(Self::located).collect();
        let kind = match &self.kind {
            DatumKind::Symbol(name) => DatumKind::Symbol(name.written_at(self.span)),
            DatumKind::Keyword(name) => DatumKind::Keyword(name.written_at(self.span)),
            DatumKind::List(items) => DatumKind::List(all(items)),
            DatumKind::Dotted(items) => DatumKind::Dotted(all(items)),
            other => other.clone(),
        };
        Self { kind, span: self.span }
    }

    /// The operands, if it is a list that starts with the symbol `name`.
    pub fn operands_of(&self, name: &str) -> Option<&[Datum]> {
        self.call().filter(|(head, _)| head.is(name)).map(|(_, operands)| operands)
    }
}

/// Gives `visit` each symbol in `forms`.
pub fn for_each_symbol<'d>(forms: &'d [Datum], visit: &mut dyn FnMut(&'d Symbol)) {
    for form in forms {
        match &form.kind {
            DatumKind::Symbol(name) => visit(name),
            DatumKind::List(items) | DatumKind::Dotted(items) | DatumKind::Vector(items) => {
                for_each_symbol(items, visit)
            }
            _ => {}
        }
    }
}
