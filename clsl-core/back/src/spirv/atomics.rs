//! The atomic operations, and what each kind of number and of memory asks of a device.

use clsl_runtime::Feature::*;
use spirv::{Capability, Scope};

use super::instruction::Code;
use super::words::Id;
use ir::{Op, PointerType, Scalar, Space, Type};

impl Code<'_, '_> {
    /// Translates `op`, which gives a `ty` and takes a `pointer` first.
    pub(super) fn atomic(&mut self, op: Op, ty: Type, pointer: Type, ids: &[Id]) -> Id {
        let to = self.translator.module.types.as_pointer(pointer);
        let Some(PointerType { space, pointee: Type::Scalar(scalar) }) = to else {
            unreachable!("an atomic takes a pointer to a number")
        };
        self.note_atomic(op, scalar, space);
        let scope = if space == Space::Workgroup { Scope::Workgroup } else { Scope::Device };
        let (scope, relaxed) = (self.translator.uint(scope as u32), self.translator.uint(0));
        let operands = match *ids {
            [pointer, expected, new] => vec![pointer, scope, relaxed, relaxed, new, expected],
            _ => [&[ids[0], scope, relaxed], &ids[1..]].concat(),
        };
        self.by_table(op, scalar, ty, &operands)
    }

    fn note_atomic(&mut self, op: Op, scalar: Scalar, space: Space) {
        let translator = &mut *self.translator;
        let [of_buffers, of_shared, of_images] = match (scalar, op) {
            (Scalar::Int | Scalar::Uint, _) => return,
            (Scalar::Float, Op::AtomicAdd) => {
                translator.uses_unlisted("a sum of floats", &[Capability::AtomicFloat32AddEXT]);
                [BufferFloatAtomicAdd, SharedFloatAtomicAdd, ImageFloatAtomicAdd]
            }
            (Scalar::Float, Op::AtomicMin | Op::AtomicMax) => {
                let needed = &[Capability::AtomicFloat32MinMaxEXT];
                translator.uses_unlisted("an extreme of floats", needed);
                [BufferFloatAtomicMinMax, SharedFloatAtomicMinMax, ImageFloatAtomicMinMax]
            }
            (Scalar::Float, _) => [BufferFloatAtomics, SharedFloatAtomics, ImageFloatAtomics],
            _ => {
                translator.uses_unlisted("a 64-bit atomic", &[Capability::Int64Atomics]);
                // No texel has 64 bits.
                [BufferInt64Atomics, SharedInt64Atomics, BufferInt64Atomics]
            }
        };
        translator.features.push(match space {
            Space::Workgroup => of_shared,
            Space::Texel => of_images,
            _ => of_buffers,
        });
    }
}
