//! Finds the macro calls, modules and `use` items of a Rust file, without rustc. It refuses
//! nothing, since the file may be in the middle of an edit.

mod blocks;
mod file;
mod items;
mod tokens;

pub use blocks::{Block, Piece};
pub use file::RustFile;
pub use items::{Items, Module, Scope, Use};
