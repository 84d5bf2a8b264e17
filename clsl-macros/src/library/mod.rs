//! Libraries: `pub mod` and `use`.
//!
//! Invocations share no state, so a library's module holds a `macro_rules!` that hands back its
//! source, and that of all it imports, as one string. An importer expands to a call of those
//! macros, the last of which calls this macro again with the strings.

mod attributes;
mod clashes;
mod export;
mod header;
mod imports;
mod metadata;

pub use attributes::Attributes;
pub use clashes::clashes;
pub use export::{Generated, export};
pub use header::{Header, Module};
pub use imports::{Imports, Origin, fetch, this_package, unwrap};
pub use metadata::{Include, Library, Site, Struct};
