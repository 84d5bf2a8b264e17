//! The subcommands, one a file.

pub mod check;
pub mod compile;
pub mod disassemble;
pub mod doc;
pub mod eval;
pub mod expand;
pub mod ir;
pub mod render;
pub mod repl;
mod selection;
