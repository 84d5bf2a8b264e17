//! The names that definitions give. What the code defines hides a built-in of the same name, so
//! that a new built-in breaks no program.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Callee, Expander, Function, Policy, Shader, Standard, Uniform};
use crate::arena::Handle;
use crate::builtins::{self, Library};
use crate::diagnostic::Kind;
use crate::ir::Name;
use crate::lisp::Macro;
use crate::reporter::Refusable;
use crate::source::Span;
use crate::syntax::{Datum, Symbol, Symbols};
use crate::types::Ty;

/// What a name means at the head of a form.
#[derive(Clone)]
pub(super) enum Operator {
    Callee(Callee),
    Macro(Rc<Macro>),
}

/// A type's name. It is resolved when first used, since definitions come in any order.
#[derive(Clone)]
pub(super) enum NamedType {
    Pending(Datum),
    Resolving,
    Resolved(Refusable<Ty>),
}

/// Which names may not be defined twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    /// Functions, macros, shaders and the functions of structs.
    Operator,
    Type,
    Variable,
    /// Programs and bind groups, each of which is a module in Rust.
    Program,
}

/// A name whose definition was refused maps to the error, so that using it is no second mistake.
#[derive(Default)]
pub(super) struct Namespace {
    pub operators: FxHashMap<Symbol, Refusable<Operator>>,
    pub types: FxHashMap<Symbol, NamedType>,
    /// How many named types are being resolved, each inside the one before.
    pub open_types: usize,
    pub uniforms: FxHashMap<Symbol, Refusable<Handle<Uniform>>>,
    pub constants: FxHashMap<Symbol, Refusable<super::constants::Named>>,
    pub shaders: FxHashMap<Symbol, Refusable<Handle<Shader>>>,
    /// What holds where no declaration says otherwise.
    pub policy: Policy,
    /// The operators that code has named and no definition has, with what the language means by each.
    pub standard_uses: FxHashMap<Symbol, Option<Standard>>,
    claims: FxHashMap<(Space, Symbol), Span>,
}

/// What tells whether a definition would change the meaning of code that was written without it.
#[derive(Clone, Debug, Default)]
pub struct Hiding {
    /// The definitions that hide whatever built-in has their name, in the order of the source.
    pub definitions: Vec<(Name, Span)>,
    /// The names by which the code means a built-in or a special form.
    pub standard_uses: Vec<Name>,
}

impl Namespace {
    pub fn of_library(library: Library, symbols: &mut Symbols) -> Self {
        let internal = builtins::internal()
            .map(|row| (symbols.intern(row.name), Ok(Operator::Callee(Callee::Builtin(row)))));
        let policy = Policy { exact: library == Library::Pairs, ..Policy::default() };
        Self { operators: internal.collect(), policy, ..Self::default() }
    }

    /// Asked of a name that is no operator. The shaders themselves are expanded last.
    pub fn is_shader(&self, name: &Symbol) -> bool {
        self.claims.contains_key(&(Space::Operator, name.clone()))
    }

    pub fn function(&self, name: &Symbol) -> Option<Handle<Function>> {
        match self.operators.get(name)? {
            Ok(Operator::Callee(Callee::Function(function))) => Some(*function),
            _ => None,
        }
    }
}

impl Expander<'_> {
    pub fn hiding(&self) -> Hiding {
        let claims = self.names.claims.iter().filter(|((space, _), _)| *space == Space::Operator);
        let mut hiding = Hiding {
            definitions: claims.map(|((_, name), &span)| (name.name().into(), span)).collect(),
            standard_uses: self.names.standard_uses.keys().map(|name| name.name().into()).collect(),
        };
        hiding.definitions.sort_by(|one, other| (one.1, &one.0).cmp(&(other.1, &other.0)));
        hiding.standard_uses.sort();
        hiding
    }

    /// Takes `name` for the definition at `form`, unless another has it.
    pub(super) fn claim(&mut self, space: Space, name: &Symbol, form: &Datum) -> Refusable<()> {
        if space == Space::Operator {
            // Its calls would otherwise be taken for the special form's, and be further mistakes.
            self.may_name_an_operator(name, form)
                .inspect_err(|&error| _ = self.names.operators.insert(name.clone(), Err(error)))?;
        }
        let Some(&first) = self.names.claims.get(&(space, name.clone())) else {
            self.names.claims.insert((space, name.clone()), form.span);
            return Ok(());
        };
        let place = self.reporter.place(first);
        Err(self.reporter.error(
            Kind::Duplicate,
            form,
            format!("{name} is defined already, at {place}. Rename one of the two, or delete it."),
        ))
    }

    pub(super) fn may_name_an_operator(&mut self, name: &Symbol, form: &Datum) -> Refusable<()> {
        match name.interned_name().and_then(|name| self.standard.get(name)) {
            Some(Standard::Special(special)) if special.reserved => Err(self.reporter.error(
                Kind::Duplicate,
                form,
                format!("{name} is one of Lisp's special forms: choose another name."),
            )),
            _ => Ok(()),
        }
    }
}
