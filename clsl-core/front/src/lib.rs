//! The front end of the clsl compiler: [`expand::expand`] makes definitions of datums, and
//! [`check::check`] makes an [`check::Analysis`] of those. It knows no target.

#![expect(missing_docs, reason = "the trees are public only for the rest of the compiler")]

pub mod builtins;
pub mod check;
mod common_lisp;
pub mod expand;
pub mod index;
pub mod lisp;
pub mod types;
