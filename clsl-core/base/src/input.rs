//! What a compilation reads: sources and libraries, with the files that they include or import.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::arena::Handle;
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span, StableSpan};
use crate::syntax::{Datum, Home, Symbols};

/// The texts of a compilation. They take the first handles of its
/// [`Sources`](crate::source::Sources): the libraries', then `sources`, then `forms`. A file is
/// read once, where it is first included.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The libraries that it imports, directly or not, each after those that it imports itself.
    pub libraries: Vec<Library>,
    /// Those of them that it imports directly.
    pub imports: Vec<Import>,
    /// Its own definitions.
    pub sources: Vec<Source>,
    /// Expressions, as opposed to definitions, for a tool to evaluate or expand.
    pub forms: Vec<Source>,
    /// Definitions to leave out, such as those that have been redefined in a REPL.
    pub omitted: FxHashSet<StableSpan>,
}

impl From<Vec<Source>> for Input {
    fn from(sources: Vec<Source>) -> Self {
        Self { sources, ..Self::default() }
    }
}

/// A library: definitions that have already been compiled by themselves. Its programs are not built
/// again, and its warnings are not repeated.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The library's name, for messages.
    pub name: String,
    /// The library's source texts.
    pub sources: Vec<Source>,
    /// The libraries that it imports directly.
    pub imports: Vec<Import>,
    /// Whether its own compilation has reported an error.
    pub is_refused: bool,
}

/// One library's use of another.
#[derive(Clone, Debug, PartialEq)]
pub struct Import<L = usize> {
    /// The other, which in an [`Input`] is its position among the libraries.
    pub library: L,
    /// The name after `as`. With one, the library's names can't be written bare.
    pub alias: Option<String>,
}

/// A namespace: the compilation's own code, a [`Library`], or a file that is imported.
#[derive(Clone, Default)]
pub struct Unit {
    /// What its names are qualified with, unless an import gives another name.
    pub name: String,
    /// The units that it imports directly.
    pub imports: Vec<Import<Home>>,
}

/// Whose code each source is.
#[derive(Clone, Default)]
pub struct Owners {
    /// The units that have each source. A file that several include is read for the first.
    pub homes: FxHashMap<Handle<Source>, Vec<Home>>,
    /// The sources of the input's libraries, which have been compiled by themselves.
    pub precompiled: FxHashSet<Handle<Source>>,
    /// Whether one of those has reported errors of its own.
    pub has_refused_library: bool,
}

impl Owners {
    /// The unit that `span` was read for.
    pub fn home(&self, span: Span) -> Home {
        self.homes.get(&span.source).map_or(Home::OWN, |homes| homes[0])
    }
}

/// What an [`Input`] holds.
#[derive(Clone, Default)]
pub struct Parsed {
    /// The top-level forms of all the units, and of the files that they include.
    pub definitions: Vec<Datum>,
    /// The forms that are no definitions.
    pub forms: Vec<Datum>,
    /// How many datums all of those are made of.
    pub datum_count: usize,
    /// By [`Home`].
    pub units: Vec<Unit>,
    /// Whose code each source is.
    pub owners: Owners,
    /// As in the input.
    pub omitted: FxHashSet<StableSpan>,
    /// The table of all their symbols.
    pub symbols: Symbols,
}

/// What could not be read of an [`Input`].
#[derive(Default)]
pub struct Damage {
    /// The errors.
    pub errors: Vec<Diagnostic>,
    /// The top-level forms that have them.
    pub forms: Vec<Span>,
    /// Whether definitions may be missing, so that a name which nothing defines is no mistake.
    pub lacks_definitions: bool,
}
