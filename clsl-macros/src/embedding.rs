//! What generated code holds beside the programs. The features of the `clsl` crate decide.

#[derive(Clone, Copy, PartialEq)]
pub enum Embedding {
    Nothing,
    /// The source, for a `Reloader`.
    Source,
    /// That, and the `cpu` module of Rust functions that call shader functions.
    Calls,
}
