//! The globals of textures, samplers, storage images and storage buffers.

use base::source::Span;
use front::builtins::Declarations;
use front::expand::{BindingOptions, UniformKind, UniformShape};
use front::types::{Ty, Types};
use ir::{Access, Global, GlobalOptions, Member, Module, Space, Type, Value};

/// What has a binding of its own. Any value that does is held as a storage buffer.
pub(super) struct Resource<'a> {
    pub name: &'a str,
    pub shape: UniformShape,
    pub binding: u32,
    pub sampler: Option<u32>,
    pub options: &'a BindingOptions,
    pub span: Span,
}

/// Whether the global of a resource of type `ty` is a struct around it. A struct that ends in a
/// runtime-sized array is the buffer itself, since that array must be the buffer's last member.
pub(crate) fn is_wrapped(types: &Types, ty: Ty) -> bool {
    let is_block = matches!(ty, Ty::Struct(_)) && types.is_unsized(ty);
    !(is_block || ty.is_handle() || types.handles(ty).is_some())
}

impl Resource<'_> {
    pub fn add_to(
        self,
        (module, declarations): (&mut Module, &mut Declarations),
        types: &Types,
    ) -> Value {
        let Self { name, shape, binding, sampler, options, span } = self;
        let UniformShape { ty, group, kind } = shape;
        let count = types.handles(ty).and_then(|(_, length)| length.or(options.capacity));
        let ty = types.bound(ty);
        let representation = &mut declarations.representation;
        let mut held = representation.stored(ty, types, &mut module.types);
        if is_wrapped(types, ty) {
            let members = vec![Member { name: "data".into(), ty: held }];
            held = representation.add_struct(&format!("{name}-buffer"), members, &mut module.types);
        }
        let (space, ty, access) = match (kind, ty) {
            (UniformKind::Image(format, access), Ty::Image(shape)) => {
                (Space::Handle, Type::Image(shape, format), Some(access))
            }
            _ if ty.is_handle() => (Space::Handle, held, None),
            (UniformKind::Buffer(access), _) => (Space::Storage, held, Some(access)),
            _ => (Space::Storage, held, Some(Access::Read)),
        };
        let ty = if count.is_some() { module.types.array(ty, count) } else { ty };
        let (separate, attachment) = (options.is_separate, options.attachment);
        let (group, binding) = (Some(group.index()), Some(binding));
        let options = GlobalOptions {
            group,
            binding,
            access,
            sampler,
            separate,
            attachment,
            ..GlobalOptions::default()
        };
        let name = representation.global_name(name);
        module.add_global(Global { name, space, ty, options, span }).into()
    }
}
