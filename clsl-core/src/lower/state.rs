//! What lowering is given for a stage, and what it keeps track of.

use base::arena::Handle;
use base::source::Span;
use front::builtins::Wanted;
use front::check::{self, CheckedShader, Label, Variable};
use front::expand::Shader;
use front::types::Ty;
use ir::{BuiltIn, Value};
use rustc_hash::FxHashMap;

use super::paths::Path;

/// A shader, and what its program decides for it.
pub(crate) struct StagePlan<'a> {
    pub shader: &'a Shader,
    pub checked: &'a CheckedShader,
    /// The first location of each input.
    pub locations: Vec<u32>,
    /// Whether the fragment shader reads `primitive-id`, which a geometry shader must then pass on.
    pub passes_primitive_id: bool,
    /// How many of a fragment shader's inputs, at the end, a mesh shader gives for each primitive.
    pub primitive_inputs: usize,
    /// The inputs that a variant goes without, and the values that it does not pass on.
    pub dropped_inputs: Wanted,
    pub dropped_values: Wanted,
}

/// What the stage's functions need to know of its interface.
#[derive(Default)]
pub(super) struct Interface {
    pub vertices_in: Option<u32>,
    /// Each input's type and its leaves' globals, by its variable in the entry point.
    pub inputs: FxHashMap<Handle<Variable>, (Ty, Vec<Value>)>,
    /// Each output's type and its leaves' globals, the position first.
    pub outputs: Vec<(Ty, Vec<Value>)>,
    /// The same for each primitive of a mesh, its corners first.
    pub primitive_outputs: Vec<(Ty, Vec<Value>)>,
    /// The type of a hit shader's input.
    pub attributes: Option<Ty>,
    /// Where the payload has the depth of its ray, if it does.
    pub depth: Option<super::location::Location>,
    /// How many vertices a geometry shader has emitted.
    pub emitted: Option<Value>,
    pub passes_primitive_id: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Settable {
    pub built_in: BuiltIn,
    pub variable: Value,
    pub output: Value,
    /// A form that sets it, for a target that lacks it to point at.
    pub span: Span,
}

/// An IR loop or switch that is being built, or the function's body.
pub(super) struct Exit {
    /// The block of the typed tree that it is. A switch is none.
    pub label: Option<Label>,
    pub wanted: Wanted,
    /// The depth of the IR block that holds the loop; `None` where leaving is returning.
    pub depth: Option<usize>,
    /// The variables that carry the wanted values out.
    pub carriers: Vec<Value>,
    /// Whether an exit of its own reaches what follows it.
    pub is_left: bool,
    /// The variable that is true while a return from an inner loop is on its way here.
    pub flag: Option<Value>,
    /// The outer blocks, by their place in the stack, that returns leave this loop for.
    pub crossed_for: Vec<usize>,
}

impl Exit {
    pub fn new(label: Option<Label>, wanted: Wanted, depth: Option<usize>) -> Self {
        Self {
            label,
            wanted,
            depth,
            carriers: Vec::new(),
            is_left: false,
            flag: None,
            crossed_for: Vec::new(),
        }
    }
}

/// One lowering of a function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub function: Handle<check::TypedFunction>,
    /// For each parameter, where its argument is if it is not passed.
    pub paths: Vec<Option<Path>>,
    pub returned: Wanted,
}

/// What the global of an array of resources does not say.
#[derive(Clone, Copy)]
pub(super) struct ResourceArray {
    /// Whether each element is a struct around what the code sees.
    pub is_wrapped: bool,
    /// The block that has its length, if that is not fixed.
    pub length: Option<Value>,
}
