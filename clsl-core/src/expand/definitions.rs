//! What the defining forms define.

use std::collections::BTreeSet;
use std::rc::Rc;

use clsl_runtime::{Access, Group, ImageFormat, Stage, keywords};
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

/// What `define-uniform` defines, or a shader declares after `&uniform`.
pub(crate) struct Uniform {
    pub name: Symbol,
    pub form: Datum,
    pub shape: UniformShape,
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
    Buffer(Access),
    Texture,
    Image(ImageFormat, Access),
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
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
}

pub(crate) struct Program {
    pub name: Symbol,
    /// Its name, as it is written.
    pub form: Datum,
    pub documentation: Option<String>,
    /// Its shaders in the order that they run, each with the form that names it.
    pub stages: Refusable<Vec<(Handle<Shader>, Datum)>>,
    pub clip_space: ClipSpace,
    pub targets: Vec<Target>,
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
