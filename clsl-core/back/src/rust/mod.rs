//! Prints a function of the IR as safe Rust that needs neither `std` nor an allocator.
//!
//! Vectors and matrices are arrays, and structs are tuples, so whoever embeds the text can build
//! and take apart any value without knowing a name. It calls `clsl_runtime::native::operations`.

mod backend;
mod body;
mod memory;
mod operations;
mod output;
mod printer;
mod support;
mod textures;

pub(crate) use backend::Native;
pub use output::{Accessor, Action, Rust, Step};
