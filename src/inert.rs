//! Stand-ins for the reloading API, so that the same code compiles without the `reload` feature,
//! and runs in a browser, which has no files to watch.

use crate::Program;

/// Recompiles shaders as they are edited, if the `reload` feature is on and the target is not
/// WebAssembly. In this build every program stays as it was built.
#[derive(Debug, Default)]
pub struct Reloader(());

impl Reloader {
    /// Creates a reloader that does nothing.
    pub fn new() -> Self {
        Self(())
    }

    /// Returns `program` unchanged.
    pub fn current<K>(&self, program: Program<K>) -> Program<K> {
        program
    }

    /// Always returns `false`, because the `reload` feature is off.
    pub fn is_stale(&self) -> bool {
        false
    }

    /// Does nothing, because the `reload` feature is off.
    pub fn recompile(&self) -> Reloaded {
        Reloaded(())
    }
}

/// The result of [`Reloader::recompile`]. Without the `reload` feature, it is always empty.
#[derive(Debug)]
#[must_use = "it holds the refusals, and says which pipelines to make again"]
pub struct Reloaded(());

impl Reloaded {
    /// Always returns `false`, because the `reload` feature is off.
    pub fn changed<K>(&self, _program: Program<K>) -> bool {
        false
    }

    /// Always returns `false`, because the `reload` feature is off.
    pub fn any_changed(&self) -> bool {
        false
    }

    /// Always returns no messages, because the `reload` feature is off.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        core::iter::empty()
    }
}
