//! Reads, queries and disassembles any module of SPIR-V. It knows nothing of the IR.
//!
//! To build or rewrite arbitrary modules, use [`rspirv`].

mod disassemble;
mod error;
pub mod grammar;
mod grammar_entry;
mod grammar_table;
mod literals;
mod names;
mod read;
mod requirements;

pub use disassemble::{Ids, disassemble};
pub use error::Error;
pub use read::{
    Header, Instruction, Number, Operand, read_capabilities, read_header, read_instructions,
    read_words,
};
pub use requirements::{Requirement, requirements};
pub use rspirv;
