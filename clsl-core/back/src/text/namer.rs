//! Gives out names that no other in their scope has.

use rustc_hash::FxHashMap;

/// The names of one scope, each with the last number that told another from it.
#[derive(Default)]
pub struct Namer(FxHashMap<String, u32>);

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
        let mut candidate = name.to_string();
        let mut number = self.0.get(name).copied().unwrap_or(1);
        while self.0.contains_key(&candidate) {
            number += 1;
            candidate = format!("{}_{number}", name.trim_end_matches('_'));
        }
        self.0.insert(name.into(), number);
        self.reserve(&candidate);
        candidate
    }
}
