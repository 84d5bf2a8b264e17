//! Pointers that are made of device addresses.

use spirv::{MemoryAccess, Op};

use super::instruction::Code;
use super::layout::TypeLayout;
use super::words::Id;
use ir::{Layout, Space, Type, Value};

impl Code<'_, '_> {
    /// Translates a `:from-address`, which gives a `pointer`.
    pub(super) fn at_address(&mut self, pointer: Type, address: Id) -> Id {
        let translator = &mut *self.translator;
        let to = translator.module.types.as_pointer(pointer).expect("it gives a pointer");
        let ty = translator.pointer(to.space, to.pointee, true);
        translator.has_addresses = true;
        if to.space == Space::WritableAddress {
            let block = translator.laid_out_type(to.pointee, TypeLayout::of(to.space, true));
            translator
                .written_blocks
                .insert(block, translator.module.types.part_count(to.pointee).unwrap_or(0));
            translator.note_stores();
        }
        self.compute_as(Op::Bitcast, ty, &[address])
    }

    /// What a load or a store through `pointer` ends with: its alignment, if it is an address.
    pub(super) fn memory_operands(&self, pointer: Value) -> impl Iterator<Item = u32> + use<> {
        let types = &self.translator.module.types;
        let to = types.as_pointer(self.type_of(pointer)).filter(|to| to.space.is_addressed());
        to.map(|to| [MemoryAccess::ALIGNED.bits(), types.alignment(to.pointee, Layout::Std430)])
            .into_iter()
            .flatten()
    }
}
