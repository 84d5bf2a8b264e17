//! What the back end makes.

use base::arena::Handle;
use ir::Global;

/// A function's code in Rust.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rust {
    /// Items for a module in which `rt` names `clsl_runtime::native::operations`. Two are public:
    ///
    /// - `trait Memory`, which has a method for each of the [`accessors`](Self::accessors);
    /// - `fn run(memory: impl Memory, ...)`, which takes the function's parameters.
    pub text: String,
    /// Each way in which the code reaches a block, a buffer or a texture. The caller owns those,
    /// in whatever form it likes.
    pub accessors: Vec<Accessor>,
}

/// A method of `Memory`. It returns `None` if an index is out of range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accessor {
    /// The method's signature. Its indices are the `u32`s `i0`, `i1` and so on, and what it stores
    /// is `value`.
    pub signature: String,
    /// The global that it reaches.
    pub global: Handle<Global>,
    /// The way from there to a place.
    pub steps: Vec<Step>,
    /// What it does at that place.
    pub action: Action,
}

/// A step into a composite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A struct's member.
    Member(u32),
    /// The element, column or component at the next index.
    Element,
}

/// What an [`Accessor`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Returns the value, or a reference to the texture.
    Load,
    /// Replaces the value.
    Store,
    /// Returns the length of the runtime-sized array that ends the buffer.
    Length,
}
