//! The arrays whose lengths are not those of one buffer: arrays of resources, the arrays in each
//! of an array of buffers, and slices.

use super::Lowerer;
use super::location::Location;
use super::resources::is_wrapped;
use super::state::ResourceArray;
use base::arena::Handle;
use front::expand::Uniform;
use front::types::Ty;
use ir::{GlobalOptions, Member, Op, Space, Type, Value};

impl Lowerer<'_> {
    /// Notes the `global` of `uniform`, if that is an array of resources.
    pub(super) fn note_resource_array(&mut self, uniform: Handle<Uniform>, global: Value) {
        let Uniform { name, form, shape, .. } = &self.analysis.definitions.uniforms[uniform];
        let Some((element, _)) = self.e.types.handles(shape.ty) else { return };
        let length = self.binding_map.lengths.get(&uniform).map(|&binding| {
            let ty = self
                .struct_of("array-length", vec![Member { name: "length".into(), ty: Type::UINT }]);
            let options = GlobalOptions {
                group: Some(shape.group.index()),
                binding: Some(binding),
                ..GlobalOptions::default()
            };
            self.global(
                &format!("{}-length", name.name().trim_matches('*')),
                Space::Uniform,
                ty,
                options,
                form.span,
            )
        });
        let array = ResourceArray { is_wrapped: is_wrapped(self.e.types, element), length };
        self.shared.resource_arrays.insert(global, array);
    }

    /// What the code sees at `location`, which may be one of an array of buffers.
    pub(super) fn unwrapped(&mut self, location: Location) -> Location {
        let array =
            (location.indices.len() == 1).then(|| self.shared.resource_arrays.get(&location.root));
        if array.flatten().is_some_and(|it| it.is_wrapped) {
            location.part(&mut self.e, 0)
        } else {
            location
        }
    }

    /// The elements of `slice`, a value of type `ty`.
    pub(super) fn elements_of(&mut self, slice: Value, ty: Ty) -> Location {
        let Ty::Slice(array, is_writable) = ty else { unreachable!("only a slice has an address") };
        let block = self.shared.slice_blocks.get(&ty).copied().unwrap_or_else(|| {
            let members =
                vec![Member { name: "data".into(), ty: self.stored_type(Ty::Array(array)) }];
            self.struct_of("slice-buffer", members)
        });
        self.shared.slice_blocks.insert(ty, block);
        let space = if is_writable { Space::WritableAddress } else { Space::Address };
        let through = Some(self.e.module.types.pointer(space, block));
        Location { ty: block, through, ..Location::of(&self.e, slice) }.part(&mut self.e, 0)
    }

    /// The length of `array`, if it is one of those here and is not fixed.
    pub(super) fn given_length(&mut self, array: &Location) -> Option<Value> {
        let is_tail = self.e.module.types.part_count(array.ty).is_none();
        if array.through.is_some() {
            return is_tail.then(|| self.e.extract(array.root, 1));
        }
        let resources = *self.shared.resource_arrays.get(&array.root)?;
        if array.indices.is_empty() {
            return Some(
                Location::at(&self.e, resources.length?).part(&mut self.e, 0).load(&mut self.e),
            );
        }
        let buffer =
            is_tail.then(|| Location { indices: array.indices[..1].into(), ..array.clone() })?;
        let exists = buffer.in_range(&mut self.e);
        self.e.only_if(exists, |e| {
            let pointer = buffer.pointer(e);
            Some(e.op(Op::ArrayLength, [pointer]))
        })
    }
}
