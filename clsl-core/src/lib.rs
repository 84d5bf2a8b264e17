//! The clsl compiler. It does no I/O, knows nothing of procedural macros and keeps no global state.
//!
//! The modules are listed in layers: each imports only from those before it.

pub mod arena;
pub mod few;
pub mod limits;
pub mod source;

pub mod diagnostic;

pub mod syntax;

mod reporter;
mod spelling;

mod lisp;

pub mod ir;

#[cfg(feature = "execute")]
pub mod execute;
pub mod passes;
pub mod spirv;
pub mod target;
pub mod uniformity;
pub mod wgsl;

pub mod types;

pub mod builtins;

mod expand;

mod check;
mod common_lisp;

mod lower;

pub mod program;

pub use clsl_runtime as runtime;
pub use program::compile;
