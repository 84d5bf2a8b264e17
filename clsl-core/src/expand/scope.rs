//! Lexical scopes, in which finding a name costs the same however many are bound.

use rustc_hash::FxHashMap;

use crate::syntax::Symbol;

pub(super) struct Scope<T> {
    /// Each name's meanings, the innermost last, each with its place in `bound`.
    meanings: FxHashMap<Symbol, Vec<(usize, T)>>,
    bound: Vec<Symbol>,
}

impl<T> Default for Scope<T> {
    fn default() -> Self {
        Self { meanings: FxHashMap::default(), bound: Vec::new() }
    }
}

impl<T> Scope<T> {
    pub fn bind(&mut self, name: Symbol, meaning: T) {
        self.meanings.entry(name.clone()).or_default().push((self.bound.len(), meaning));
        self.bound.push(name);
    }

    pub fn find(&self, name: &Symbol) -> Option<&T> {
        self.meanings.get(name)?.last().map(|(_, meaning)| meaning)
    }

    pub fn bound_since(&self, mark: usize, name: &Symbol) -> bool {
        self.meanings.get(name).and_then(|all| all.last()).is_some_and(|&(place, _)| place >= mark)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bound.iter().filter_map(Symbol::interned_name)
    }

    /// How many bindings there are, for [`Self::unbind_to`].
    pub fn mark(&self) -> usize {
        self.bound.len()
    }

    pub fn unbind_to(&mut self, mark: usize) {
        for name in self.bound.drain(mark..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }
}
