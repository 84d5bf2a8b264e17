//! The formatter. It changes only the whitespace at the start and the end of each line.

mod layout;
mod rules;
mod writer;

pub(crate) use layout::{Layout, reindented};
pub(crate) use rules::{Macros, learn};
