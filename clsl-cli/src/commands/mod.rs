//! The subcommands, one a file.

pub mod check;
pub mod compile;
pub mod completions;
pub mod disassemble;
pub mod doc;
pub mod eval;
pub mod expand;
pub mod fmt;
pub mod ir;
pub mod lsp;
pub mod render;
pub mod repl;
mod selection;
