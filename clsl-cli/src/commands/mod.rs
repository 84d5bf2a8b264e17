//! The subcommands, one a file.

pub mod check;
pub mod compile;
pub mod ir;
mod selection;
