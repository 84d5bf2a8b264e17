//! Where values lie in a buffer, by std140 and std430. Nothing else in the compiler computes a size
//! or an offset. The rules are [`Extent`]'s, which a game's packers share.

use clsl_runtime::Extent;

use super::{Layout, StructType, Type, Types};
use base::arena::Handle;

impl Types {
    /// Returns the size of a value in bytes. A runtime-sized array counts as empty.
    pub fn size(&self, ty: Type, layout: Layout) -> u32 {
        self.extent(ty, layout).size
    }

    /// Returns the alignment of a value, in bytes.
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
            Type::Scalar(scalar) => Extent::vector(scalar.size(), 1),
            Type::Vector(scalar, width) => Extent::vector(scalar.size(), width.into()),
            Type::Matrix { scalar, columns, rows } => {
                self.extent(Type::Vector(scalar, rows), layout).padded(layout).times(columns.into())
            }
            Type::Array(array) => {
                let element = self.extent(self[array].element, layout).padded(layout);
                element.times(self[array].length.unwrap_or(0))
            }
            Type::Struct(of) => self.place_members(of, layout, |_| ()).padded(layout),
            Type::Void | Type::Pointer(_) | Type::AccelerationStructure | Type::RayQuery => {
                Extent::EMPTY
            }
            Type::Texture(_) | Type::Image(..) | Type::Sampler { .. } => Extent::EMPTY,
        }
    }

    fn place_members(
        &self,
        of: Handle<StructType>,
        layout: Layout,
        mut found: impl FnMut(u32),
    ) -> Extent {
        let mut whole = Extent::EMPTY;
        for member in &self[of].members {
            found(whole.place(self.extent(member.ty, layout)));
        }
        whole
    }
}
