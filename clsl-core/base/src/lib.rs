//! What every part of the clsl compiler shares: sources and spans, diagnostics, arenas, limits,
//! and Lisp's syntax.

pub mod arena;
pub mod diagnostic;
pub mod few;
pub mod gather;
pub mod input;
pub mod limits;
pub mod reporter;
pub mod source;
pub mod spelling;
pub mod stack;
pub mod standard_library;
pub mod syntax;
pub mod threads;
