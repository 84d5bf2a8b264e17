//! Lexical scopes, in which finding a name costs the same however many are bound, and the rest of
//! the state of one function's expansion.

use base::arena::{Arena, Handle};
use base::reporter::{Refusable, Reported};
use base::syntax::{Datum, Home, Symbol};

use super::namespace::Operator;
use super::{Function, Label, LocalFunction, Policy, Uniform, Variable};

pub(super) struct Scope<T> {
    /// By symbol: the place in `bound` of its innermost binding.
    innermost: Vec<Option<usize>>,
    bound: Vec<Bound<T>>,
}

#[derive(Clone)]
pub(super) struct Bound<T> {
    pub name: Symbol,
    pub meaning: T,
    /// The place of the binding that this one hides.
    hidden: Option<usize>,
}

impl<T> Default for Scope<T> {
    fn default() -> Self {
        Self { innermost: Vec::new(), bound: Vec::new() }
    }
}

impl<T> Scope<T> {
    pub fn bind(&mut self, name: Symbol, meaning: T) {
        if self.innermost.len() <= name.index() {
            self.innermost.resize(name.index() + 1, None);
        }
        let hidden = self.innermost[name.index()].replace(self.bound.len());
        self.bound.push(Bound { name, meaning, hidden });
    }

    /// The place of the innermost binding of `name` that was written in a library that `counts`.
    fn place(&self, name: &Symbol, counts: impl Fn(Home) -> bool) -> Option<usize> {
        let mut place = (*self.innermost.get(name.index())?)?;
        while !counts(self.bound[place].name.home()) {
            place = self.bound[place].hidden?;
        }
        Some(place)
    }

    /// The innermost binding of `name` that was written in a library that `counts`.
    pub fn find_from(&self, name: &Symbol, counts: impl Fn(Home) -> bool) -> Option<&Bound<T>> {
        Some(&self.bound[self.place(name, counts)?])
    }

    /// The innermost binding of `name`, whichever library's macro made it.
    pub fn find_any(&self, name: &Symbol) -> Option<&Bound<T>> {
        let bound = &self.bound[self.innermost.get(name.index()).copied()??];
        (bound.name.home() != Home::BUNDLED).then_some(bound)
    }

    pub fn find(&self, name: &Symbol) -> Option<&T> {
        let own = self.find_from(name, |home| home == name.home());
        own.or_else(|| self.find_any(name)).map(|bound| &bound.meaning)
    }

    pub fn bound_since(&self, mark: usize, name: &Symbol) -> bool {
        self.place(name, |home| home == name.home()).is_some_and(|place| place >= mark)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.symbols().filter_map(Symbol::interned_name)
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.bound.iter().map(|bound| &bound.name)
    }

    /// How many bindings there are, for [`Self::unbind_to`].
    pub fn mark(&self) -> usize {
        self.bound.len()
    }

    pub fn unbind_to(&mut self, mark: usize) {
        while self.bound.len() > mark
            && let Some(Bound { name, hidden, .. }) = self.bound.pop()
        {
            self.innermost[name.index()] = hidden;
        }
    }
}

/// What a name means as a variable.
#[derive(Clone)]
pub(super) enum Meaning {
    Variable(Handle<Variable>),
    Uniform(Handle<Uniform>),
    Slot(Handle<Variable>, Symbol),
    Macro(Datum),
    Refused(Reported),
}

/// The state of one function's expansion.
#[derive(Default)]
pub(super) struct Body {
    /// Whether a function is being expanded.
    pub is_open: bool,
    pub variables: Scope<Meaning>,
    pub operators: Scope<Refusable<Operator>>,
    /// The blocks around here, innermost last; `None` names the block `nil`.
    pub labels: Vec<(Option<Symbol>, Label)>,
    pub policy: Policy,
    pub declared: Arena<Variable>,
    pub locals: Arena<Option<LocalFunction>>,
    pub label_count: usize,
    pub calls: Vec<(Handle<Function>, Datum)>,
    pub uniforms: Vec<Handle<Uniform>>,
    /// The calls of macros, which may leave out code that uses a variable.
    pub macro_calls: Vec<Datum>,
    /// The local functions that nothing has named yet, each with its own name.
    pub unused_functions: Vec<(Handle<Option<LocalFunction>>, Datum)>,
    /// What `loop-finish` leaves.
    pub loop_end: Option<Label>,
    pub depth: usize,
    pub forms: usize,
    /// The innermost macro or symbol macro being expanded.
    pub expanding: Option<Symbol>,
    /// Set once a limit is passed, after which nothing more of the function is expanded.
    pub exhausted: Option<Reported>,
}

impl Body {
    /// Gives this state, and starts afresh. The scopes stay, since making their tables takes a step
    /// for each symbol.
    pub fn restart(&mut self) -> Self {
        let mut old = std::mem::take(self);
        old.variables.unbind_to(0);
        old.operators.unbind_to(0);
        std::mem::swap(&mut self.variables, &mut old.variables);
        std::mem::swap(&mut self.operators, &mut old.operators);
        old
    }
}
