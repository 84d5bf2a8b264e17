//! Where values lie in a buffer, by std140 and std430. Nothing else computes a size or an offset.
//!
//! Sizes saturate at `u32::MAX`, far past the limit that the language sets on a type.

use super::{Layout, StructType, Type, Types};
use crate::arena::Handle;

/// The room that a value takes.
#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

impl Extent {
    /// The extent as an array's element, a matrix's column or a whole struct.
    fn padded(self, layout: Layout) -> Self {
        let alignment = self.alignment.max(if layout == Layout::Std140 { 16 } else { 1 });
        Self { size: round_up(self.size, alignment), alignment }
    }

    fn times(self, count: u32) -> Self {
        Self { size: self.size.saturating_mul(count), ..self }
    }
}

fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Types {
    /// The bytes that a value takes. An array without a length counts as empty.
    pub fn size(&self, ty: Type, layout: Layout) -> u32 {
        self.extent(ty, layout).size
    }

    /// What a value's offset must be a multiple of.
    pub fn alignment(&self, ty: Type, layout: Layout) -> u32 {
        self.extent(ty, layout).alignment
    }

    /// The distance between an array's elements, or between a matrix's columns.
    pub fn stride(&self, ty: Type, layout: Layout) -> u32 {
        self.extent(self.part(ty, 0).unwrap_or(ty), layout).padded(layout).size
    }

    /// The offset of each member of a struct.
    pub fn member_offsets(&self, of: Handle<StructType>, layout: Layout) -> Vec<u32> {
        let mut offsets = Vec::new();
        self.place_members(of, layout, |offset| offsets.push(offset));
        offsets
    }

    fn extent(&self, ty: Type, layout: Layout) -> Extent {
        match ty {
            Type::Scalar(scalar) => Extent { size: scalar.size(), alignment: scalar.size() },
            Type::Vector(scalar, width) => Extent {
                size: scalar.size() * u32::from(width),
                alignment: scalar.size() * u32::from(width).next_power_of_two(),
            },
            Type::Matrix { scalar, columns, rows } => {
                self.extent(Type::Vector(scalar, rows), layout).padded(layout).times(columns.into())
            }
            Type::Array(array) => {
                let element = self.extent(self[array].element, layout).padded(layout);
                element.times(self[array].length.unwrap_or(0))
            }
            Type::Struct(of) => self.place_members(of, layout, |_| ()).padded(layout),
            Type::Void | Type::Pointer(_) | Type::Texture(_) | Type::Image(..) => {
                Extent { size: 0, alignment: 1 }
            }
        }
    }

    fn place_members(
        &self,
        of: Handle<StructType>,
        layout: Layout,
        mut found: impl FnMut(u32),
    ) -> Extent {
        let mut whole = Extent { size: 0, alignment: 1 };
        for member in &self[of].members {
            let Extent { size, alignment } = self.extent(member.ty, layout);
            let offset = round_up(whole.size, alignment);
            found(offset);
            whole = Extent {
                size: offset.saturating_add(size),
                alignment: whole.alignment.max(alignment),
            };
        }
        whole
    }
}
