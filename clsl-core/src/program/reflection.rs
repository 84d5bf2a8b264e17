//! What a program tells a pipeline, whatever the target.

use clsl_runtime::{Access, Group, ImageFormat, Stage, VertexFormat};

pub use crate::expand::{ClipSpace, Constant};
use crate::ir::Name;
use crate::source::Span;
use crate::target::Target;
pub use crate::types::Data;
use crate::types::Ty;

/// A program's stages, vertex inputs, uniform blocks and resources. Names are in lower case.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    /// The program's name.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Where its name is written.
    pub span: Span,
    /// Its stages in the order that they run, each with its shader's name.
    pub stages: Vec<(Stage, Name)>,
    /// A compute program's workgroup size.
    pub workgroup_size: Option<[u32; 3]>,
    /// How many vertices each patch has, as a pipeline with tessellation draws them.
    pub patch_size: Option<u32>,
    /// The vertex shader's inputs, in the order of their locations.
    pub vertex_inputs: Vec<VertexInput>,
    /// The uniform block of each group that has one, in the order of the groups.
    pub blocks: Vec<UniformBlock>,
    /// The textures, storage images and storage buffers, by group and then by binding.
    pub resources: Vec<Resource>,
    /// Which way y runs in the positions that the shaders give.
    pub clip_space: ClipSpace,
    /// The targets that `:targets` names, which must be able to express it.
    pub required_targets: Vec<Target>,
}

/// An input of a vertex shader.
#[derive(Clone, Debug, PartialEq)]
pub struct VertexInput {
    /// Its name.
    pub name: Name,
    /// Its type. A struct here holds no double and no float pair.
    pub ty: Ty,
    /// Its first location.
    pub location: u32,
    /// The format of the attribute at each of its locations. The attributes lie side by side.
    pub formats: Vec<VertexFormat>,
    /// The offset of its first attribute in a vertex, where the inputs lie side by side.
    pub offset: u32,
    /// Where it is declared.
    pub span: Span,
}

/// A group's uniform block, at binding 0 and laid out by std140.
#[derive(Clone, Debug, PartialEq)]
pub struct UniformBlock {
    /// The group.
    pub group: Group,
    /// Its size in bytes, a multiple of 16.
    pub size: u32,
    /// Its members, in order.
    pub uniforms: Vec<Uniform>,
    /// The stages that have one of them.
    pub stages: Vec<Stage>,
}

/// A member of a uniform block.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    /// Its name, with the asterisks of a `define-uniform`.
    pub name: Name,
    /// Its type.
    pub ty: Ty,
    /// Its offset in the block.
    pub offset: u32,
    /// What it holds unless the game says otherwise; `None` is zeros.
    pub value: Option<Data>,
    /// Its `:documentation`.
    pub documentation: Option<String>,
    /// Its `:metadata`, a property list: each key without its colon, and its value as Lisp text.
    pub metadata: Vec<(Name, String)>,
    /// Where it is first declared.
    pub span: Span,
}

/// A texture, a storage image or a storage buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// Its name, with the asterisks of a `define-uniform`.
    pub name: Name,
    /// Its type: a texture's, a storage image's, or that of what a storage buffer holds.
    pub ty: Ty,
    /// Its group.
    pub group: Group,
    /// Its binding, from 1.
    pub binding: u32,
    /// What shaders may do with it. A texture is read.
    pub access: Access,
    /// A storage image's format.
    pub format: Option<ImageFormat>,
    /// The stages that have it.
    pub stages: Vec<Stage>,
    /// Its `:documentation`.
    pub documentation: Option<String>,
    /// Where it is first declared.
    pub span: Span,
}
