//! What checking gives. Nothing changes it afterwards.

use base::arena::{Arena, Handle};
use base::reporter::Refusable;

use super::literals::Literals;
use super::{Expr, Slot, TypedFunction};
use crate::expand::{self, Definitions};
use crate::index::Index;
use crate::types::{Ty, Types};

/// The definitions, and the typed tree of each function and shader.
pub struct Analysis {
    pub definitions: Definitions,
    /// One for each list of argument types that a function has been checked with.
    pub functions: Arena<TypedFunction>,
    /// The expressions of them all.
    pub exprs: Arena<Expr>,
    /// Each function of `define-function`, with its typed tree unless calls decide its types or it
    /// was refused.
    pub defined: Vec<(Handle<expand::Function>, Option<Handle<TypedFunction>>)>,
    /// By the handles of the shaders. There are none unless they were asked for.
    pub shaders: Vec<Refusable<CheckedShader>>,
    /// The typed tree of each native function. There are none unless the shaders were asked for.
    pub natives: Vec<Refusable<Handle<TypedFunction>>>,
    /// The loose forms, each as a function of no parameters.
    pub forms: Vec<(Handle<expand::Function>, Refusable<Handle<TypedFunction>>)>,
    /// What is at each span, if the definitions were expanded for that.
    pub index: Option<Index>,
    /// Whether any form asks for a derivative.
    pub has_derivatives: bool,
    pub(super) literals: Literals,
}

impl Analysis {
    pub fn types(&self) -> &Types {
        &self.definitions.types
    }

    /// The type of one of a form's values.
    pub fn type_of(&self, slot: Slot) -> Ty {
        slot.likely(&self.literals)
    }
}

/// A shader's body, and what it gives.
#[derive(Clone)]
pub struct CheckedShader {
    pub function: Handle<TypedFunction>,
    /// The types of its values for the next stage, after the position; or of its render targets.
    pub outputs: Vec<Ty>,
    /// How many of those, at the end, a mesh shader gives for each primitive.
    pub primitive_outputs: usize,
}
