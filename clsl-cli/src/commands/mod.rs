//! The subcommands, one a file.

pub mod check;
pub mod compile;
pub mod disassemble;
pub mod ir;
mod selection;
