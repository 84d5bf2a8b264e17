//! Constants, uniforms and bind groups.

use crate::types::{Data, Ty};
use base::arena::Handle;
use base::source::Span;
use base::syntax::{Datum, Symbol};
use clsl_runtime::{Access, Group, ImageFormat, Stage};
use ir::Name;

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
    /// Whether a library defines it.
    pub is_imported: bool,
}

/// A value that comes from outside the code: what `define-uniform` defines, a shader declares after
/// `&uniform`, or a bind group holds; a switch; or a specialization constant.
pub struct Uniform {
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
pub struct UniformShape {
    pub ty: Ty,
    pub group: Group,
    pub kind: UniformKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UniformKind {
    /// A member of its group's uniform block.
    Member,
    Push,
    Switch,
    Specialization,
    Buffer(Access),
    /// A texture, or an array of them.
    Texture,
    Sampler,
    Image(ImageFormat, Access),
    AccelerationStructure,
}

impl UniformKind {
    /// Whether it has a binding of its own. Any other has a value with no pipeline too.
    pub fn is_resource(self) -> bool {
        !matches!(self, Self::Member | Self::Push | Self::Switch | Self::Specialization)
    }

    pub fn is_writable(self) -> bool {
        matches!(self, Self::Buffer(access) | Self::Image(_, access) if access.writes())
    }
}

/// How a resource is bound.
#[derive(Clone, Default, PartialEq)]
pub struct BindingOptions {
    /// Its `:binding`. That of a member is its block's.
    pub binding: Option<u32>,
    /// The sampler that a texture shares with the others of its group that name it.
    pub sampler: Option<Name>,
    /// Whether it is a texture of `:sampler nil`, which has no sampler.
    pub is_separate: bool,
    pub is_unfilterable: bool,
    /// The most resources that an array with no length may be given.
    pub capacity: Option<u32>,
    /// The index of a subpass input's attachment.
    pub attachment: Option<u32>,
    pub is_dynamic: bool,
}

/// What `define-bind-group` defines.
pub struct BindGroup {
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
