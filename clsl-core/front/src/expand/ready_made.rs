//! The types that code may name without defining them: the ready-made structs, and glam's
//! quaternions and affine maps.

use super::namespace::{Found, Space};
use super::{Callee, Expander};
use crate::builtins::glam;
use crate::types::{Ty, ready_made};
use base::syntax::Symbol;

/// The names of the ready-made structs.
pub(super) fn struct_names() -> impl Iterator<Item = &'static str> {
    ready_made().map(|made| made.name)
}

impl Expander<'_> {
    /// The type `name`, which the code has not defined.
    pub(super) fn ready_made_type(&mut self, name: &str) -> Option<Ty> {
        match ready_made().find(|made| made.name == name) {
            Some(made) => Some(Ty::Struct(self.definitions.types.ready_made(made))),
            None => glam::alias(name),
        }
    }

    /// The constructor, copier or accessor `name` of a ready-made struct that nothing hides.
    pub(super) fn ready_made_function(&mut self, written: &Symbol) -> Option<Callee> {
        let name = written.name();
        let (verb, stem) = name.split_once('-')?;
        let (made, slot) = ready_made().find_map(|made| {
            if matches!(verb, "make" | "copy") {
                return (stem == made.name).then_some((made, None));
            }
            let slot = name.strip_prefix(made.name)?.strip_prefix('-')?;
            Some((made, Some(made.slots.iter().position(|each| each.name == slot)?)))
        })?;
        let of = self.symbols.intern(made.name);
        if self.names.find(written.home(), Space::Type, &of) != Found::Nothing {
            return None;
        }
        let of = self.definitions.types.ready_made(made);
        Some(match slot {
            Some(index) => Callee::Accessor(of, index as u32),
            None if verb == "make" => Callee::MakeStruct(of),
            None => Callee::CopyStruct(of),
        })
    }
}
