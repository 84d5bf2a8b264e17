//! What the operations on rays take, and what a ray query can be asked.

use clsl_runtime::keywords;

use super::{Detail, Instruction, Scalar, Type};

const VEC3: Type = Type::Vector(Scalar::Float, 3);

/// The operands that describe a ray: an acceleration structure, the [`ray_flags`], a mask of
/// instances, the origin, the least distance, the direction and the greatest distance.
///
/// The result is undefined unless the vectors are finite, and the distances are in order and not
/// negative.
pub const RAY: [Type; 7] =
    [Type::AccelerationStructure, Type::UINT, Type::UINT, VEC3, Type::FLOAT, VEC3, Type::FLOAT];

/// The bits of a ray's flags, which SPIR-V and WGSL number alike.
pub mod ray_flags {
    /// Every primitive counts as opaque: a triangle is hit without being a candidate first.
    pub const OPAQUE: u32 = 1;
    /// No primitive counts as opaque.
    pub const NOT_OPAQUE: u32 = 2;
    /// The first hit ends the search.
    pub const FIRST_HIT: u32 = 4;
    /// Triangles are not hit from behind.
    pub const CULL_BACK: u32 = 16;
    /// Triangles are not hit from the front.
    pub const CULL_FRONT: u32 = 32;
}

keywords! {
    /// What `:candidate` and `:committed` can tell of a hit.
    pub enum HitPart {
        /// A `:uint`: 0 if there is no hit, 1 for a triangle and 2 for a box. Every other part is
        /// undefined if there is none.
        Kind = "kind",
        /// It is undefined for a candidate that is a box.
        Distance = "distance",
        Primitive = "primitive",
        Geometry = "geometry",
        Instance = "instance",
        CustomData = "custom-data",
        /// It is undefined for a box.
        Barycentrics = "barycentrics",
        ObjectToWorld = "object-to-world",
        WorldToObject = "world-to-object",
        /// It is undefined for a box.
        FrontFacing = "front-facing",
    }
}

impl HitPart {
    /// The part that `instruction`, a `:candidate` or a `:committed`, asks for.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let Detail::Text(name) = &instruction.detail else { return None };
        Self::from_name(name)
    }

    /// Its type.
    pub fn ty(self) -> Type {
        match self {
            Self::Distance => Type::FLOAT,
            Self::Barycentrics => Type::Vector(Scalar::Float, 2),
            Self::ObjectToWorld | Self::WorldToObject => {
                Type::Matrix { scalar: Scalar::Float, columns: 4, rows: 3 }
            }
            Self::FrontFacing => Type::BOOL,
            _ => Type::UINT,
        }
    }
}
