//! What the defining forms define.

use std::collections::BTreeSet;
use std::rc::Rc;

use clsl_runtime::{Access, Group, ImageFormat, Stage, Step, VertexFormat, keywords};
use rustc_hash::FxHashSet;

use super::Function;
use crate::arena::{Arena, Handle};
use crate::ir::{Interpolation, Name, Sampling, StageOptions};
use crate::reporter::Refusable;
use crate::source::Span;
use crate::syntax::{Datum, Symbol};
use crate::target::Target;
use crate::types::{Data, Ty, Types};

#[derive(Default)]
pub(crate) struct Definitions {
    pub types: Types,
    /// The shader functions and the shaders' bodies. They are shared, since checking one may read
    /// a library's file and so add more.
    pub functions: Arena<Rc<Function>>,
    pub uniforms: Arena<Uniform>,
    pub bind_groups: Arena<BindGroup>,
    /// The constants that a type holds.
    pub constants: Vec<Rc<Constant>>,
    pub shaders: Arena<Shader>,
    pub programs: Vec<Program>,
    /// Every defining form, refused ones too, in the order of the source.
    pub forms: Vec<Datum>,
}

impl Definitions {
    pub fn function(&self, handle: Handle<Function>) -> &Rc<Function> {
        &self.functions[Handle::new(handle.index())]
    }

    /// The uniforms of `define-uniform` that `root` names, or a function that it reaches does, in
    /// the order of their definitions.
    pub fn uniforms_named_by(&self, root: Handle<Function>) -> BTreeSet<Handle<Uniform>> {
        let (mut uniforms, mut seen, mut pending) =
            (BTreeSet::new(), FxHashSet::from_iter([root]), vec![root]);
        while let Some(function) = pending.pop().map(|handle| self.function(handle)) {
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

    /// The name of the definition that `span` is in.
    pub fn name_around(&self, span: Span) -> Option<&Symbol> {
        self.forms.iter().find(|form| form.span.contains(span))?.list()?.get(1)?.symbol()
    }

    pub fn add_function(&mut self, function: Function) -> Handle<Function> {
        Handle::new(self.functions.add(Rc::new(function)).index())
    }
}

/// What `define-constant` defines.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// Its name, in lower case.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Its `:type`, or the one that its value has with no context.
    pub ty: Ty,
    /// Its value. A boolean is 1 or 0.
    pub data: Data,
    /// Where its name is written.
    pub span: Span,
}

/// A value that comes from outside the code: what `define-uniform` defines, a shader declares after
/// `&uniform`, or a bind group holds; a switch; or a specialization constant.
pub(crate) struct Uniform {
    pub name: Symbol,
    pub form: Datum,
    pub shape: UniformShape,
    pub options: BindingOptions,
    /// The group that `define-bind-group` declares it in.
    pub bind_group: Option<Handle<BindGroup>>,
    pub value: Option<Data>,
    pub documentation: Option<String>,
    pub metadata: Vec<(Name, String)>,
}

/// What two stages must agree on, where each declares a uniform of one name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct UniformShape {
    pub ty: Ty,
    pub group: Group,
    pub kind: UniformKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UniformKind {
    /// A member of its group's uniform block.
    Member,
    Push,
    Switch,
    Specialization,
    Buffer(Access),
    /// A texture, or an array of them.
    Texture,
    Image(ImageFormat, Access),
}

impl UniformKind {
    /// Whether it has a binding of its own. Any other has a value with no pipeline too.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Buffer(_) | Self::Texture | Self::Image(..))
    }

    pub fn is_writable(self) -> bool {
        matches!(self, Self::Buffer(access) | Self::Image(_, access) if access.writes())
    }
}

/// How a resource is bound.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct BindingOptions {
    /// The sampler that a texture shares with the others of its group that name it.
    pub sampler: Option<Name>,
    pub is_unfilterable: bool,
    pub is_dynamic: bool,
}

/// What `define-bind-group` defines.
pub(crate) struct BindGroup {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub documentation: Option<String>,
    pub group: Group,
    /// Whether its uniform block has a dynamic offset.
    pub is_dynamic: bool,
    /// Its `:stages`.
    pub stages: Option<Vec<Stage>>,
    pub members: Vec<Handle<Uniform>>,
}

impl BindGroup {
    /// The stages that see a member. Few devices let a vertex shader see what may be written.
    pub fn stages_of(&self, kind: UniformKind) -> &[Stage] {
        let usual = &[Stage::Vertex, Stage::Fragment, Stage::Compute];
        self.stages.as_deref().unwrap_or(&usual[usize::from(kind.is_writable())..])
    }
}

pub(crate) struct Shader {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub stage: Stage,
    pub options: StageOptions,
    /// How many vertices a tessellation or geometry shader takes.
    pub vertices_in: Option<u32>,
    /// Its body, whose parameters are the inputs and then the shared variables.
    pub function: Handle<Function>,
    pub inputs: Vec<Input>,
    pub uniforms: Vec<Handle<Uniform>>,
}

pub(crate) struct Input {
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
pub(crate) struct Program {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub documentation: Option<String>,
    /// Its shaders in the order that they run, each with the form that names it.
    pub stages: Refusable<Vec<(Handle<Shader>, Datum)>>,
    pub clip_space: ClipSpace,
    pub targets: Vec<Target>,
    /// The values that it gives switches.
    pub switches: Vec<(Handle<Uniform>, Data)>,
    /// The groups whose uniform blocks have dynamic offsets.
    pub dynamic: Vec<Group>,
    /// Whether its SPIR-V carries its source and its messages.
    pub debug: bool,
}

keywords! {
    /// Which way y runs in clip space. The back end whose API differs negates it.
    pub enum ClipSpace {
        /// Vulkan's way, and the default.
        YDown = "y-down",
        /// wgpu's way, and that of most Rust cameras.
        YUp = "y-up",
    }
}
