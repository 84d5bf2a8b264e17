//! The structs that code may name without defining them. Each is made when it is first needed.

use base::arena::Handle;
use base::source::Span;
use clsl_runtime::{INDIRECT_COMMANDS, RayHit, Stored, StructType, Type};

use super::{Slot, Struct, Ty, Types};

/// The arguments of indirect draws and dispatches, and `ray-hit`.
pub fn ready_made() -> impl Iterator<Item = &'static StructType> {
    INDIRECT_COMMANDS.iter().copied().chain([RayHit::TYPE]).filter_map(described)
}

fn described(ty: Type) -> Option<&'static StructType> {
    if let Type::Struct(of) = ty { Some(of) } else { None }
}

impl Types {
    /// The struct `ray-hit`.
    pub fn ray_hit(&mut self) -> Handle<Struct> {
        self.ready_made(described(RayHit::TYPE).expect("a hit is a struct"))
    }

    /// The struct that is one of [`ready_made`].
    pub fn ready_made(&mut self, of: &StructType) -> Handle<Struct> {
        let known = self.structs.iter().find(|(_, it)| it.is_ready_made && *it.name == *of.name);
        if let Some((handle, _)) = known {
            return handle;
        }
        let slot = |slot: &clsl_runtime::Slot| Slot {
            name: slot.name.into(),
            ty: match slot.ty {
                Type::Scalar(element) => Ty::Scalar(element),
                Type::Vector(element, width) => Ty::Vector(element, width),
                Type::Matrix { number, columns, rows } => {
                    Ty::Matrix { element: number, columns, rows }
                }
                other => unreachable!("no ready-made struct holds a {other}"),
            },
            documentation: None,
            interpolation: None,
            sampling: None,
            format: None,
            span: Span::NONE,
        };
        self.structs.add(Struct {
            name: of.name.into(),
            documentation: None,
            slots: of.slots.iter().map(slot).collect(),
            span: Span::NONE,
            is_ready_made: true,
            refused_slot: None,
        })
    }
}
