//! Finds what a file is compiled with, as the build would: the `clsl!` blocks that include it, and
//! the libraries that those import.

mod contexts;
mod modules;
mod packages;

use std::path::PathBuf;

pub(crate) use contexts::{Library, Plan, Project};
pub(crate) use packages::{includes_start_from, workspace_of};

/// What one compilation starts from: a `clsl!` block, or a file of shader code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Root {
    pub file: PathBuf,
    /// Its position among the file's invocations.
    pub invocation: usize,
}
