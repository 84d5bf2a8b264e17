//! A shading language with Common Lisp's meaning.

#![no_std]

pub use clsl_runtime::*;
