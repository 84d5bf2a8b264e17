//! Which tables WGSL can't declare as they are, and where they go instead.

use base::arena::Handle;
use base::limits::CONSTRUCTED_ELEMENTS;
use ir::passes::{WordStore, Words, pack_tables, packable_tables};
use ir::{Constant, ConstantData, Global, Layout, Literal, Module, Space};

/// The bytes of private variables that WGSL promises a stage. Safari allows no more.
const PRIVATE_BYTES: u64 = 8192;

/// The bytes of the largest table that goes to a buffer. A game holds it, and rustc reads it.
const BUFFERED_BYTES: u64 = 4 << 20;

/// The tables that must go to a buffer for the others to fit, the largest first.
pub(super) fn too_large(module: &Module) -> Vec<Handle<Global>> {
    let size = |global: &Global| u64::from(module.types.size(global.ty, Layout::Std430));
    let mut tables = packable_tables(module);
    let variables =
        module.globals.items().iter().filter(|it| it.space == Space::Private && !it.is_table());
    // A table that fills all the room would have one element too many for a constructor.
    let room = PRIVATE_BYTES.saturating_sub(variables.map(size).sum());
    let mut room = room.min(4 * u64::from(CONSTRUCTED_ELEMENTS));
    tables.sort_by_key(|&table| size(&module.globals[table]));
    tables.retain(|&table| {
        room.checked_sub(size(&module.globals[table])).map(|left| room = left).is_none()
    });
    tables.retain(|&table| size(&module.globals[table]) <= BUFFERED_BYTES);
    tables.reverse();
    tables
}

/// The tables that hold an infinity or a NaN, which no constant expression gives.
pub(super) fn non_finite(module: &Module) -> Vec<Handle<Global>> {
    let mut tables = packable_tables(module);
    tables.retain(|&table| {
        module.globals[table].options.initial.is_some_and(|it| !is_finite(module, it))
    });
    tables
}

/// Stores those as bits.
pub(super) fn pack_non_finite(module: &mut Module) {
    pack_tables(module, &non_finite(module), &mut Words::default(), WordStore::Table);
}

fn is_finite(module: &Module, constant: Handle<Constant>) -> bool {
    match &module.constants[constant].data {
        ConstantData::Scalar(Literal::Float(value)) => value.is_finite(),
        ConstantData::Parts(parts) => parts.iter().all(|&part| is_finite(module, part)),
        _ => true,
    }
}
