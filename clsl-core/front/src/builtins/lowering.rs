//! How a signature of a built-in becomes IR.

use ir::{BuiltIn, Op, Value};

use super::{Emitter, Wanted};

/// How a signature becomes IR.
#[derive(Clone, Copy)]
pub enum Lowering {
    /// The first argument, as it is.
    Identity,
    /// One operation on the arguments.
    Op(Op),
    /// A read of a built-in input.
    Input(BuiltIn),
    /// Code that gives one value.
    Code(fn(&mut Emitter, &[Value]) -> Value),
    /// Code that gives those of several values that are wanted.
    Several(fn(&mut Emitter, &[Value], Wanted) -> Vec<Value>),
    /// The first argument, with a derivative that the others give: pairs of a value and a slope.
    Derivative,
    /// Another lowering, on halves that are made singles. Its floats are rounded to halves.
    InSingles(&'static Lowering),
    /// A function of scalars written in clsl, called for each component.
    Library(Library, &'static str),
}

/// A file of functions written in clsl, which is read when one of them is first called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Library {
    Complex,
    Pairs,
    Powers,
}

impl Library {
    pub fn text(self) -> &'static str {
        match self {
            Self::Complex => include_str!("library/complex.clsl"),
            Self::Pairs => include_str!("library/pairs.clsl"),
            Self::Powers => include_str!("library/powers.clsl"),
        }
    }
}
