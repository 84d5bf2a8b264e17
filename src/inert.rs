//! What stands for reloading without the `reload` feature, so that a game compiles either way.

use crate::Program;

/// With the `reload` feature, follows edits to programs' source. This build lacks it, so every
/// program stays as it was built.
#[derive(Debug, Default)]
pub struct Reloader(());

impl Reloader {
    /// A reloader that follows nothing.
    pub fn new() -> Self {
        Self(())
    }

    /// `program` itself.
    pub fn current<K>(&self, program: Program<K>) -> Program<K> {
        program
    }

    /// `false`.
    pub fn is_stale(&self) -> bool {
        false
    }

    /// Does nothing.
    pub fn recompile(&self) -> Reloaded {
        Reloaded(())
    }
}

/// What [`Reloader::recompile`] did, which without the `reload` feature is nothing.
#[derive(Debug)]
#[must_use = "it holds the refusals, and says which pipelines to make again"]
pub struct Reloaded(());

impl Reloaded {
    /// `false`.
    pub fn changed<K>(&self, _program: Program<K>) -> bool {
        false
    }

    /// `false`.
    pub fn any_changed(&self) -> bool {
        false
    }

    /// None.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        core::iter::empty()
    }
}
