//! A library that imports none.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

clsl::clsl! {
    /// Lamps, and a triangle to show them on.
    pub mod lamps {
        (define-constant +gain+ 1.0)
        (define-struct lamp (colour :vec3) (power :float))
        (define-uniform *ambient* :float :value 0.2)
        r#"(define-macro gained (form) `(* +gain+ ,form)) ; It's a raw string."#
        (include "shaders/common.clsl")
    }
}
