//! What a program says of its bindings, beyond what its stages do with them.

use clsl_runtime::{Binding, BindingKind};

use crate::ir::{Access, Name, Space, TexelKind, Type};

/// A uniform block or a resource of a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// Its entry for Vulkan.
    pub binding: Binding,
    /// Whether its group's layout is the same for every program, and so is not narrowed to what
    /// this one uses.
    pub is_fixed: bool,
    /// Whether it is a texture whose format need not be one that can be filtered.
    pub is_unfilterable: bool,
    /// The name and the binding of the sampler that it shares.
    pub sampler: Option<(Name, u32)>,
}

impl Declared {
    /// Its space, its type if it is no buffer, and its access.
    pub(super) fn contents(&self) -> (Space, Type, Access) {
        match self.binding.kind {
            BindingKind::Texture(shape) | BindingKind::SeparateTexture { shape, .. } => {
                (Space::Handle, Type::Texture(shape), Access::Read)
            }
            BindingKind::Image(shape, format, access) => {
                (Space::Handle, Type::Image(shape, format), access)
            }
            BindingKind::StorageBuffer(access) => (Space::Storage, Type::Void, access),
            _ => (Space::Uniform, Type::Void, Access::Read),
        }
    }

    /// Whether a fixed layout has a sampler for it: one that it names, or one that can filter it.
    pub(super) fn has_sampler(&self) -> bool {
        let is_filtered = matches!(self.contents().1, Type::Texture(shape) if shape.has_levels() && shape.texel == TexelKind::Float);
        self.sampler.is_some() || (is_filtered && !self.is_unfilterable)
    }
}
