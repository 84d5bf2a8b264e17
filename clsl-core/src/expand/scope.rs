//! Lexical scopes, in which finding a name costs the same however many are bound.

use rustc_hash::FxHashMap;

use crate::syntax::Symbol;

pub(super) struct Scope<T> {
    /// The place in `bound` of each name's innermost binding.
    innermost: FxHashMap<Symbol, usize>,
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
        Self { innermost: FxHashMap::default(), bound: Vec::new() }
    }
}

impl<T> Scope<T> {
    pub fn bind(&mut self, name: Symbol, meaning: T) {
        let hidden = self.innermost.insert(name.clone(), self.bound.len());
        self.bound.push(Bound { name, meaning, hidden });
    }

    pub fn find(&self, name: &Symbol) -> Option<&T> {
        Some(&self.bound[*self.innermost.get(name)?].meaning)
    }

    pub fn bound_since(&self, mark: usize, name: &Symbol) -> bool {
        self.innermost.get(name).is_some_and(|&place| place >= mark)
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
            match hidden {
                Some(place) => self.innermost.insert(name, place),
                None => self.innermost.remove(&name),
            };
        }
    }
}
