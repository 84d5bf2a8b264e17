//! What the defining forms define.

use std::collections::BTreeSet;
use std::rc::Rc;

use clsl_runtime::{ClipSpace, Group, Stage, Step, VertexFormat};
use rustc_hash::FxHashSet;

use super::{BindGroup, Constant, Function, GlamFunction, GlobalVariable, Node, Uniform};
use crate::builtins::Library;
use crate::index::Index;
use crate::types::{Data, Ty, Types};
use base::arena::{Arena, Handle};
use base::reporter::{Refusable, Reported, Reporter};
use base::source::Span;
use base::syntax::{Datum, Symbol};
use ir::{Interpolation, Sampling, StageOptions};

/// What the definitions are expanded for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Compile,
    /// To compile them, and to say afterwards what is at each span.
    Index,
    /// As [`Self::Index`], and to say what could stand in place of the name at this span.
    Complete(Span),
    /// To show them with their macros expanded. A loose form's variables need not be bound.
    Show,
}

/// The later phases, for a constant that calls shader code.
pub trait Evaluator {
    /// Makes `function` ready to run. All that it reaches has been expanded, and reads no uniform.
    fn compile(
        &self,
        definitions: &mut Definitions,
        function: Handle<Function>,
        reporter: &mut Reporter,
    ) -> Refusable<Runnable>;
}

/// Calls a function, and gives its values, with `None` for one that is `nil` alone; or says what
/// stopped it.
pub type Runnable = Rc<dyn Fn(&Types, &[Data]) -> Result<Vec<Option<(Ty, Data)>>, String>>;

/// What expansion gives.
#[derive(Default)]
pub struct Definitions {
    pub types: Types,
    /// The shader functions and the shaders' bodies.
    pub functions: Arena<Function>,
    /// The children of every function's nodes.
    pub nodes: Arena<Node>,
    /// The bundled library whose definitions these are, if they are not the user's.
    pub library: Option<Library>,
    pub uniforms: Arena<Uniform>,
    pub variables: Arena<GlobalVariable>,
    pub bind_groups: Arena<BindGroup>,
    /// The constants that a type holds.
    pub constants: Vec<Rc<Constant>>,
    pub shaders: Arena<Shader>,
    pub programs: Vec<Program>,
    pub modules: Vec<Module>,
    /// The functions that are declaimed native, outside any library that is imported.
    pub natives: Vec<Native>,
    /// Whether a switch is a size, so that an array's length may differ between programs.
    pub has_switched_sizes: bool,
    /// Every defining form, refused ones too, in the order of the source.
    pub forms: Vec<Datum>,
    /// The functions of the bundled glam library that the code names.
    pub glam_functions: Arena<GlamFunction>,
    /// An error that left a struct or a shader without one of its declarations. Types are worked
    /// out from the rest, so that an editor goes on completing, but no code is made.
    pub recovered: Option<Reported>,
    /// Under [`Purpose::Show`], each macro call with its expansion.
    pub expansions: Vec<(Datum, Datum)>,
    /// Under [`Purpose::Index`], what each name means. Checking adds the types.
    pub index: Option<Index>,
}

impl Definitions {
    /// The uniforms of `define-uniform` that `root` names, or a function that it reaches does, in
    /// the order of their definitions.
    pub fn uniforms_named_by(&self, root: Handle<Function>) -> BTreeSet<Handle<Uniform>> {
        let (mut uniforms, mut seen, mut pending) =
            (BTreeSet::new(), FxHashSet::from_iter([root]), vec![root]);
        while let Some(function) = pending.pop().map(|handle| &self.functions[handle]) {
            uniforms.extend(&function.uniforms);
            pending.extend(
                function
                    .calls
                    .iter()
                    .map(|&(callee, _)| callee)
                    .filter(|&callee| seen.insert(callee)),
            );
        }
        uniforms
    }
}

/// What `define-module` defines.
pub struct Module {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub documentation: Option<String>,
    pub exports: Vec<Export>,
    pub group: Option<Group>,
    pub first_binding: u32,
    pub metadata: Vec<(ir::Name, String)>,
}

/// A function that a module lists.
pub struct Export {
    pub function: Handle<Function>,
    /// The stage that it is for, unless it is for any.
    pub stage: Option<Stage>,
    /// Its name, as the module writes it.
    pub form: Datum,
}

/// A function that Rust is to call.
pub struct Native {
    /// Its name for Rust.
    pub name: Symbol,
    /// The item of the `declaim`.
    pub form: Datum,
    pub function: Handle<Function>,
    /// The types of its required parameters.
    pub types: Vec<Ty>,
}

pub struct Shader {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub stage: Stage,
    pub options: StageOptions,
    /// The specialization constant that gives each side of the workgroup, if one does.
    pub workgroup_constants: [Option<Handle<Uniform>>; 3],
    /// How many vertices a tessellation or geometry shader takes.
    pub vertices_in: Option<u32>,
    /// The type of its `&payload`, and where that is declared.
    pub payload: Option<(Ty, Datum)>,
    /// Its body, whose parameters are the inputs, the shared variables and then the payload.
    pub function: Handle<Function>,
    pub inputs: Vec<Input>,
    pub uniforms: Vec<Handle<Uniform>>,
}

pub struct Input {
    pub name: Symbol,
    pub form: Datum,
    /// Its type for one vertex.
    pub ty: Ty,
    pub location: Option<u32>,
    pub feed: Feed,
    pub format: Option<VertexFormat>,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
}

/// Which buffer a vertex shader's input comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Feed {
    /// The program's buffer of `Vertex` values.
    #[default]
    Vertices,
    /// Its buffer of `Instance` values.
    Instances,
    /// A buffer of the input's type alone.
    Own(Step),
    /// The same, laid out by std430 as a storage buffer is.
    Storage(Step),
}

impl Feed {
    /// When the buffer moves on; `None` where the pipeline decides.
    pub fn step(self) -> Option<Step> {
        match self {
            Self::Vertices => None,
            Self::Instances => Some(Step::Instance),
            Self::Own(step) | Self::Storage(step) => Some(step),
        }
    }
}

#[derive(Clone)]
pub struct Program {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub documentation: Option<String>,
    /// Its shaders in the order that they run, each with the form that names it.
    pub stages: Refusable<Vec<(Handle<Shader>, Datum)>>,
    /// The name of each hit group of a ray-tracing program, and its shaders.
    pub hit_groups: Vec<HitGroup>,
    /// Its `:recursion-depth`.
    pub recursion_depth: Option<u32>,
    pub clip_space: ClipSpace,
    /// The names of the targets that must be able to express it.
    pub targets: Vec<Datum>,
    /// The values that it gives switches.
    pub switches: Vec<(Handle<Uniform>, Data)>,
    /// The family that it is a variant of. A family's variants stand side by side.
    pub family: Option<Rc<Family>>,
    /// The groups whose uniform blocks have dynamic offsets.
    pub dynamic: Vec<Group>,
    /// Whether its SPIR-V carries its source and its messages.
    pub debug: bool,
}

/// The shaders for one kind of geometry.
#[derive(Clone)]
pub struct HitGroup {
    pub name: Symbol,
    pub form: Datum,
    pub shaders: Vec<Handle<Shader>>,
}

/// What `define-family` defines, besides its variants.
pub struct Family {
    pub name: Symbol,
    /// The switches that its variants are chosen by, each with the form that first names it.
    pub switches: Vec<(Handle<Uniform>, Datum)>,
}
