//! Gives out names that no other in their scope has.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The names of one scope, each with the last number that told another from it.
pub struct Namer(FxHashMap<String, u32>);

impl Default for Namer {
    /// With room for most functions' names, which would otherwise be hashed again as it grows.
    fn default() -> Self {
        Self(FxHashMap::with_capacity_and_hasher(28, FxBuildHasher))
    }
}

impl Namer {
    /// Keeps `name` from being given out.
    pub fn reserve(&mut self, name: &str) {
        self.0.entry(name.into()).or_insert(1);
    }

    /// Whether `name` has been reserved or given out.
    #[cfg(feature = "wgsl")]
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `name`, or a numbered variant if that is taken.
    pub fn fresh(&mut self, name: &str) -> String {
        let (mut candidate, mut number) = match self.0.entry(name.to_owned()) {
            Entry::Vacant(free) => return free.insert_entry(1).key().clone(),
            Entry::Occupied(taken) => (name.to_owned(), *taken.get()),
        };
        while self.0.contains_key(&candidate) {
            number += 1;
            candidate = format!("{}_{number}", name.trim_end_matches('_'));
        }
        self.0.insert(name.into(), number);
        self.reserve(&candidate);
        candidate
    }
}
