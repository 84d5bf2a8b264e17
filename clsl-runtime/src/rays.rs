//! What a ray hits, and how a ray-tracing program's shaders are grouped.

use crate::record::record;
use crate::types::{Matrix, Vec2};
use crate::{Extent, Layout, Slot, Stored, StructType, Type};

macro_rules! ray_hit {
    ($($(#[$about:meta])* $field:ident: $ty:ty = $slot:literal at $offset:literal,)+) => {
        /// Where a ray meets a primitive. Shader code calls it `ray-hit`.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct RayHit {
            $($(#[$about])* pub $field: <$ty as Stored>::Value,)+
        }

        impl Stored for RayHit {
            type Value = Self;

            const TYPE: Type = Type::Struct(&StructType {
                name: "ray-hit",
                slots: &[$(Slot { name: $slot, ty: <$ty>::TYPE, offsets: [$offset; 2] }),+],
                extents: [Extent { size: 176, alignment: 16 }; 2],
            });

            fn write(value: &Self, layout: Layout, bytes: &mut [u8]) {
                $(<$ty as Stored>::write(&value.$field, layout, &mut bytes[$offset..]);)+
            }

            fn read(layout: Layout, bytes: &[u8]) -> Self {
                Self { $($field: <$ty as Stored>::read(layout, &bytes[$offset..]),)+ }
            }
        }
    };
}

ray_hit! {
    /// How far along the ray it is, in lengths of the ray's direction.
    distance: f32 = "distance" at 0,
    /// The index of the triangle or the box in its geometry.
    primitive: u32 = "primitive" at 4,
    /// The index of that geometry in its bottom-level structure.
    geometry: u32 = "geometry" at 8,
    /// The index of the instance in the top-level structure.
    instance: u32 = "instance" at 12,
    /// The 24 bits that the application gave the instance.
    custom_data: u32 = "custom-data" at 16,
    /// Whether the primitive is a triangle, rather than a box.
    triangle_p: bool = "triangle-p" at 20,
    /// The weights of a triangle's second and third corners.
    barycentrics: Vec2 = "barycentrics" at 24,
    /// The instance's transform.
    object_to_world: Matrix<f32, 4, 3> = "object-to-world" at 32,
    /// The inverse of that.
    world_to_object: Matrix<f32, 4, 3> = "world-to-object" at 96,
    /// Whether the ray meets the front of a triangle.
    front_facing_p: bool = "front-facing-p" at 160,
}

/// One record of a shader binding table. Each number is an index into
/// [`Reflection::shaders`](crate::Reflection::shaders).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderGroup {
    /// The ray generation shader.
    RayGeneration(u32),
    /// The miss shader of one type of ray.
    Miss(u32),
    /// What one hit group does with one type of ray.
    Hit {
        /// The shader that finds hits in a box. A group without one is for triangles.
        intersection: Option<u32>,
        /// The shader that judges each hit.
        any_hit: Option<u32>,
        /// The shader that runs for the nearest.
        closest_hit: Option<u32>,
    },
    /// A callable shader.
    Callable(u32),
}

record! {
    /// The layout of a ray-tracing program's shader binding table.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ShaderTable {
        /// The records in order: ray generation, the misses, the hits and then the callables.
        pub groups: &'static [ShaderGroup],
        /// The name of each hit group, and the record offset of an instance that uses it.
        pub hit_groups: &'static [(&'static str, u32)],
        /// How deep calls of `trace-ray` may nest.
        pub recursion_depth: u32,
    }
}
