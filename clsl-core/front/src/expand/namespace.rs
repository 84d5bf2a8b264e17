//! The names that definitions give. What the code defines hides a built-in of the same name, so
//! that a new built-in breaks no program.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Callee, Constant, Policy, Shader, Uniform};
use crate::builtins::{self, Library};
use crate::lisp::Macro;
use crate::types::Ty;
use base::arena::Handle;
use base::reporter::Refusable;
use base::source::Span;
use base::syntax::{Datum, Symbol, Symbols};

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

/// A constant's value, and how code sees it.
#[derive(Clone)]
pub(super) enum NamedConstant {
    /// A number or a boolean with no `:type`, which stands as if it were written there.
    Written(Datum),
    Typed(Rc<Constant>),
    /// Data that no type holds, which only macros can use.
    Data(Datum),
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
    pub constants: FxHashMap<Symbol, Refusable<NamedConstant>>,
    pub shaders: FxHashMap<Symbol, Refusable<Handle<Shader>>>,
    /// What holds where no declaration says otherwise.
    pub policy: Policy,
    /// Where each name is defined.
    pub claims: FxHashMap<(Space, Symbol), Span>,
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
}
