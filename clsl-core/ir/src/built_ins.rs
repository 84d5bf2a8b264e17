//! The inputs and outputs that the pipeline itself gives a stage, or takes from it.

use clsl_runtime::keywords;

use super::{Scalar, Space, Stage, Type};

keywords! {
    /// A built-in input or output of a stage.
    pub enum BuiltIn {
        /// `:vec4`; an array of them where it is per vertex.
        Position = "position",
        /// `:float`.
        PointSize = "point-size",
        /// `:uint`.
        VertexIndex = "vertex-index",
        /// `:uint`.
        InstanceIndex = "instance-index",
        /// `:int`.
        InvocationId = "invocation-id",
        /// `:int`.
        PrimitiveId = "primitive-id",
        /// `(:array :float 4)`, of the patch.
        TessellationLevelOuter = "tessellation-level-outer",
        /// `(:array :float 2)`, of the patch.
        TessellationLevelInner = "tessellation-level-inner",
        /// `:vec3`.
        TessellationCoord = "tessellation-coord",
        /// `:vec4`.
        FragmentCoord = "fragment-coord",
        /// `:bool`.
        FrontFacing = "front-facing",
        /// `:bool`.
        HelperInvocation = "helper-invocation",
        /// `:vec2`.
        PointCoord = "point-coord",
        /// `:uint`.
        SampleIndex = "sample-index",
        /// `:vec2`.
        SamplePosition = "sample-position",
        /// `:uvec3`.
        GlobalInvocationId = "global-invocation-id",
        /// `:uvec3`.
        LocalInvocationId = "local-invocation-id",
        /// `:uint`.
        LocalInvocationIndex = "local-invocation-index",
        /// `:uvec3`.
        WorkgroupId = "workgroup-id",
        /// `:uvec3`.
        WorkgroupCount = "workgroup-count",
        /// `(:array :float n)`, of up to 8.
        ClipDistances = "clip-distances",
        /// `:float`.
        FragmentDepth = "fragment-depth",
        /// `(:array :uint 1)`.
        SampleMask = "sample-mask",
        /// `:uint`.
        SubgroupSize = "subgroup-size",
        /// `:uint`.
        SubgroupInvocationId = "subgroup-invocation-id",
        /// `:uint`.
        SubgroupId = "subgroup-id",
        /// `:uint`.
        SubgroupCount = "subgroup-count",
        /// `:uint`.
        ViewIndex = "view-index",
        /// `:int`.
        Layer = "layer",
        /// `:int`.
        ViewportIndex = "viewport-index",
        /// `:uint`.
        DrawIndex = "draw-index",
        /// `:int`.
        BaseVertex = "base-vertex",
        /// `:uint`.
        BaseInstance = "base-instance",
        /// `:vec3`.
        Barycentrics = "barycentrics",
        /// `:vec3`.
        LinearBarycentrics = "linear-barycentrics",
        /// `:uint`: four times the logarithm of a fragment's width, plus that of its height.
        ShadingRate = "shading-rate",
        /// A `:uint` for each corner of a mesh's primitive, as a scalar or a vector.
        Corners = "corners",
        /// `:bool`, of a mesh's primitive.
        Culled = "culled",
        /// `:uvec3`.
        LaunchId = "launch-id",
        /// `:uvec3`.
        LaunchSize = "launch-size",
        /// `:vec3`.
        RayOrigin = "ray-origin",
        /// `:vec3`.
        RayDirection = "ray-direction",
        /// `:vec3`.
        ObjectRayOrigin = "object-ray-origin",
        /// `:vec3`.
        ObjectRayDirection = "object-ray-direction",
        /// `:float`.
        RayFrom = "ray-from",
        /// `:float`: the distance of the nearest hit so far, or else the end of the ray.
        RayTo = "ray-to",
        /// `:uint`.
        GeometryIndex = "geometry-index",
        /// `:uint`.
        CustomData = "custom-data",
        /// `:uint`: 254 for the front of a triangle, 255 for its back, and 0 for a box.
        HitKind = "hit-kind",
        /// `:mat4x3`.
        ObjectToWorld = "object-to-world",
        /// `:mat4x3`.
        WorldToObject = "world-to-object",
        /// Any value, which is loaded or stored whole. A triangle's is a `:vec2` of barycentrics.
        HitAttributes = "hit-attributes",
    }
}

impl BuiltIn {
    /// The number of clip distances that every device with the feature supports.
    pub const MOST_CLIP_DISTANCES: u32 = 8;

    /// Returns whether this is one of the subgroup inputs.
    pub fn is_of_subgroups(self) -> bool {
        use BuiltIn::*;
        matches!(self, SubgroupSize | SubgroupInvocationId | SubgroupId | SubgroupCount)
    }

    /// Returns whether a mesh shader outputs it for each primitive, rather than for each vertex.
    pub fn is_of_primitives(self) -> bool {
        use BuiltIn::*;
        matches!(self, PrimitiveId | Layer | ViewportIndex | ShadingRate | Corners | Culled)
    }

    /// Returns the built-in's type for one vertex, as a scalar or vector type and, for an array, a
    /// length. For `:corners` and `:hit-attributes`, it is the type that a triangle has.
    pub fn ty(self) -> (Type, Option<u32>) {
        use BuiltIn::*;
        let floats = |width| Type::Vector(Scalar::Float, width);
        let ty = match self {
            TessellationLevelOuter => return (Type::FLOAT, Some(4)),
            TessellationLevelInner => return (Type::FLOAT, Some(2)),
            ClipDistances => return (Type::FLOAT, Some(Self::MOST_CLIP_DISTANCES)),
            SampleMask => return (Type::UINT, Some(1)),
            SubgroupSize | SubgroupInvocationId | SubgroupId | SubgroupCount => Type::UINT,
            Position | FragmentCoord => floats(4),
            TessellationCoord | Barycentrics | LinearBarycentrics => floats(3),
            RayOrigin | RayDirection | ObjectRayOrigin | ObjectRayDirection => floats(3),
            ObjectToWorld | WorldToObject => {
                Type::Matrix { scalar: Scalar::Float, columns: 4, rows: 3 }
            }
            ViewIndex | DrawIndex | BaseInstance | ShadingRate => Type::UINT,
            GeometryIndex | CustomData | HitKind => Type::UINT,
            Corners | LaunchId | LaunchSize => Type::Vector(Scalar::Uint, 3),
            PointCoord | SamplePosition | HitAttributes => floats(2),
            PointSize | FragmentDepth | RayFrom | RayTo => Type::FLOAT,
            VertexIndex | InstanceIndex | SampleIndex | LocalInvocationIndex => Type::UINT,
            InvocationId | PrimitiveId | Layer | ViewportIndex | BaseVertex => Type::INT,
            FrontFacing | HelperInvocation | Culled => Type::BOOL,
            GlobalInvocationId | LocalInvocationId | WorkgroupId | WorkgroupCount => {
                Type::Vector(Scalar::Uint, 3)
            }
        };
        (ty, None)
    }

    /// Returns the stages that have this built-in in `space`, which is the input or the output
    /// space.
    pub const fn stages(self, space: Space) -> &'static [Stage] {
        use BuiltIn::*;
        use Stage::{TessellationControl as Control, TessellationEvaluation as Evaluation, *};
        match (space, self) {
            (Space::Output, Position | PointSize) => &[Vertex, Control, Evaluation, Geometry, Mesh],
            (Space::Output, TessellationLevelOuter | TessellationLevelInner) => &[Control],
            (Space::Output, PrimitiveId) => &[Geometry, Mesh],
            (Space::Output, ShadingRate) => &[Vertex, Geometry, Mesh],
            (Space::Output, Corners | Culled) => &[Mesh],
            (Space::Output, HitAttributes) => &[Intersection],
            (Space::Output, ClipDistances | Layer | ViewportIndex) => {
                &[Vertex, Evaluation, Geometry, Mesh]
            }
            (Space::Output, FragmentDepth | SampleMask) => &[Fragment],
            (Space::Input, _) => match self {
                ClipDistances | FragmentDepth | Corners | Culled => &[],
                SampleMask | Layer | ViewportIndex | ShadingRate => &[Fragment],
                Barycentrics | LinearBarycentrics => &[Fragment],
                ViewIndex => &[Vertex, Control, Evaluation, Geometry, Mesh, Fragment],
                DrawIndex => &[Vertex, Task, Mesh],
                LaunchId | LaunchSize => {
                    &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable]
                }
                RayOrigin | RayDirection | RayFrom | RayTo => {
                    &[Intersection, AnyHit, ClosestHit, Miss]
                }
                ObjectRayOrigin | ObjectRayDirection | GeometryIndex | CustomData
                | ObjectToWorld | WorldToObject => &[Intersection, AnyHit, ClosestHit],
                HitKind | HitAttributes => &[AnyHit, ClosestHit],
                SubgroupSize | SubgroupInvocationId => super::Team::SUBGROUP_STAGES,
                SubgroupId | SubgroupCount => Stage::WITH_WORKGROUPS,
                Position | PointSize => &[Control, Evaluation, Geometry],
                VertexIndex | BaseVertex | BaseInstance => &[Vertex],
                InstanceIndex => &[Vertex, Intersection, AnyHit, ClosestHit],
                InvocationId => &[Control, Geometry],
                PrimitiveId => {
                    &[Control, Evaluation, Geometry, Fragment, Intersection, AnyHit, ClosestHit]
                }
                TessellationLevelOuter | TessellationLevelInner | TessellationCoord => {
                    &[Evaluation]
                }
                FragmentCoord | FrontFacing | HelperInvocation | PointCoord | SampleIndex
                | SamplePosition => &[Fragment],
                GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId
                | WorkgroupCount => Stage::WITH_WORKGROUPS,
            },
            _ => &[],
        }
    }
}
