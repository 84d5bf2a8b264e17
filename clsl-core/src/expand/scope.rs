//! Lexical scopes, in which finding a name costs the same however many are bound.

use crate::syntax::Symbol;

pub(super) struct Scope<T> {
    /// By symbol: the place in `bound` of its innermost binding.
    innermost: Vec<Option<usize>>,
    bound: Vec<Bound<T>>,
}

struct Bound<T> {
    name: Symbol,
    meaning: T,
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

    fn place(&self, name: &Symbol) -> Option<usize> {
        if name.index() < self.innermost.len() { self.innermost[name.index()] } else { None }
    }

    pub fn find(&self, name: &Symbol) -> Option<&T> {
        Some(&self.bound[self.place(name)?].meaning)
    }

    pub fn bound_since(&self, mark: usize, name: &Symbol) -> bool {
        self.place(name).is_some_and(|place| place >= mark)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bound.iter().filter_map(|bound| bound.name.interned_name())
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
