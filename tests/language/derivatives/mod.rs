//! `gradient` and `jacobian`. SBCL takes central differences of the same code, in doubles.

mod conventions;
mod forms;
mod operations;
mod random;
