//! How a stage meets the pipeline: its global variables, built-ins and options.

use clsl_runtime::{Access, keywords};

use super::{Constant, Name, Scalar, Space, Stage, Type};
use base::arena::Handle;
use base::source::Span;

/// A global variable. As a [`Value`](super::Value) it is a pointer to its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// The variable's name.
    pub name: Name,
    /// The variable's address space.
    pub space: Space,
    /// The type of the variable's contents.
    pub ty: Type,
    /// The variable's options. Which of them apply depends on the address space.
    pub options: GlobalOptions,
    /// The form that declared it.
    pub span: Span,
}

impl Global {
    /// Returns whether this is a table: a constant that is indexed at run time.
    pub fn is_table(&self) -> bool {
        self.options.initial.is_some() && self.options.specialization.is_none()
    }

    /// Returns whether the stage may write to this variable, or to the storage image that it holds.
    pub fn is_writable(&self) -> bool {
        match self.space {
            Space::Input | Space::Uniform | Space::Push => false,
            Space::Storage => self.options.access().writes(),
            Space::Handle => matches!(self.ty, Type::Image(..)) && self.options.access().writes(),
            Space::Private => self.options.initial.is_none(),
            Space::Function | Space::Output | Space::Workgroup => true,
        }
    }

    /// Returns whether this variable is per-patch, as the tessellation levels always are.
    pub fn is_of_patch(&self) -> bool {
        use BuiltIn::{TessellationLevelInner as Inner, TessellationLevelOuter as Outer};
        self.options.patch || matches!(self.options.built_in, Some(Inner | Outer))
    }
}

/// The options of a [`Global`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GlobalOptions {
    /// The location of an input or output.
    pub location: Option<u32>,
    /// The built-in that an input or output is.
    pub built_in: Option<BuiltIn>,
    /// How a value between stages is interpolated.
    pub interpolation: Interpolation,
    /// Where in the pixel the value is interpolated.
    pub sampling: Sampling,
    /// Whether the variable is per-patch instead of per-vertex.
    pub patch: bool,
    /// The bind group of a uniform block, storage buffer, texture or storage image.
    pub group: Option<u32>,
    /// The binding number within the group.
    pub binding: Option<u32>,
    /// The access of a storage buffer or storage image; read-write if left out.
    pub access: Option<Access>,
    /// The initial value of a private variable. A variable that has one is a table, and is
    /// read-only.
    pub initial: Option<Handle<Constant>>,
    /// The specialization id with which a pipeline can replace the initial value of a scalar.
    pub specialization: Option<u32>,
    /// The binding, in the same group, of the sampler that a texture shares with others.
    pub sampler: Option<u32>,
    /// Whether a texture has no sampler, and so is sampled only through `:with-sampler`.
    pub separate: bool,
}

impl GlobalOptions {
    /// Whether a texture is bound apart from any sampler.
    pub fn is_bare(&self) -> bool {
        self.separate || self.sampler.is_some()
    }

    /// Returns the access mode, or the default if none is set.
    pub fn access(&self) -> Access {
        self.access.unwrap_or(Access::ReadWrite)
    }
}

/// The options of a module's stage. Those of other stages stay `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StageOptions {
    /// A compute shader's workgroup size.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each side of the workgroup, the specialization id of the `:uint` that gives it, if one
    /// does. `workgroup_size` then has that constant's initial value.
    pub workgroup_constants: [Option<u32>; 3],
    /// The number of vertices that a tessellation control shader outputs.
    pub output_vertices: Option<u32>,
    /// A tessellation evaluation shader's domain; triangles if left out.
    pub domain: Option<Domain>,
    /// The tessellation spacing; equal if left out.
    pub spacing: Option<Spacing>,
    /// The tessellation winding; counter-clockwise if left out.
    pub winding: Option<Winding>,
    /// Whether tessellation produces points.
    pub point_mode: bool,
    /// The primitives that a geometry shader takes.
    pub input: Option<InputPrimitive>,
    /// The primitives that a geometry shader outputs.
    pub output: Option<OutputPrimitive>,
    /// The maximum number of vertices that a geometry shader emits.
    pub max_vertices: Option<u32>,
    /// How many times a geometry shader runs for each primitive; once if left out.
    pub invocations: Option<u32>,
    /// Whether the position must be identical in every pipeline that computes it with the same
    /// code.
    pub invariant: bool,
    /// Whether a fragment's depth and stencil are tested, and written, before its shader runs.
    pub early_fragment_tests: bool,
    /// Whether the outputs at locations 0 and 1 are the two sources of the first target's blending.
    pub dual_source: bool,
    /// The float types for which the GPU must round to nearest, with ties to even.
    pub rounding_mode_rte: Vec<Scalar>,
    /// The float types for which the GPU must preserve signed zeros, infinities and NaNs.
    pub signed_zero_inf_nan_preserve: Vec<Scalar>,
}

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

    /// Returns the built-in's type for one vertex, as a scalar or vector type and, for an array, a
    /// length.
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
            TessellationCoord => floats(3),
            PointCoord | SamplePosition => floats(2),
            PointSize | FragmentDepth => Type::FLOAT,
            VertexIndex | InstanceIndex | SampleIndex | LocalInvocationIndex => Type::UINT,
            InvocationId | PrimitiveId => Type::INT,
            FrontFacing | HelperInvocation => Type::BOOL,
            GlobalInvocationId | LocalInvocationId | WorkgroupId | WorkgroupCount => {
                Type::Vector(Scalar::Uint, 3)
            }
        };
        (ty, None)
    }

    /// Returns the stages that have this built-in in `space`, which is the input or the output
    /// space.
    pub fn stages(self, space: Space) -> &'static [Stage] {
        use BuiltIn::*;
        use Stage::{TessellationControl as Control, TessellationEvaluation as Evaluation, *};
        match (space, self) {
            (Space::Output, Position | PointSize) => &[Vertex, Control, Evaluation, Geometry],
            (Space::Output, TessellationLevelOuter | TessellationLevelInner) => &[Control],
            (Space::Output, PrimitiveId) => &[Geometry],
            (Space::Output, ClipDistances) => &[Vertex, Evaluation, Geometry],
            (Space::Output, FragmentDepth | SampleMask) => &[Fragment],
            (Space::Input, _) => match self {
                ClipDistances | FragmentDepth => &[],
                SampleMask => &[Fragment],
                SubgroupSize | SubgroupInvocationId => super::Team::SUBGROUP_STAGES,
                SubgroupId | SubgroupCount => &[Compute],
                Position | PointSize => &[Control, Evaluation, Geometry],
                VertexIndex | InstanceIndex => &[Vertex],
                InvocationId => &[Control, Geometry],
                PrimitiveId => &[Control, Evaluation, Geometry, Fragment],
                TessellationLevelOuter | TessellationLevelInner | TessellationCoord => {
                    &[Evaluation]
                }
                FragmentCoord | FrontFacing | HelperInvocation | PointCoord | SampleIndex
                | SamplePosition => &[Fragment],
                GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId
                | WorkgroupCount => &[Compute],
            },
            _ => &[],
        }
    }
}

keywords! {
    /// How a value between stages is interpolated.
    #[derive(Default)]
    pub enum Interpolation {
        #[default]
        Smooth = "smooth",
        Linear = "linear",
        Flat = "flat",
    }
}

keywords! {
    /// Where in a pixel a value is interpolated.
    #[derive(Default)]
    pub enum Sampling {
        #[default]
        Center = "center",
        Centroid = "centroid",
        Sample = "sample",
    }
}

keywords! {
    /// The shape that the tessellator subdivides.
    pub enum Domain {
        Triangles = "triangles",
        Quads = "quads",
        Isolines = "isolines",
    }
}

keywords! {
    /// How the tessellator spaces its vertices.
    pub enum Spacing {
        Equal = "equal",
        FractionalEven = "fractional-even",
        FractionalOdd = "fractional-odd",
    }
}

keywords! {
    /// The winding order of the tessellator's triangles.
    pub enum Winding {
        CounterClockwise = "counter-clockwise",
        Clockwise = "clockwise",
    }
}

keywords! {
    /// The primitives that a geometry shader takes.
    pub enum InputPrimitive {
        Points = "points",
        Lines = "lines",
        LinesAdjacency = "lines-adjacency",
        Triangles = "triangles",
        TrianglesAdjacency = "triangles-adjacency",
    }
}

impl InputPrimitive {
    /// How many vertices each primitive has.
    pub fn vertices(self) -> u32 {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
            Self::LinesAdjacency => 4,
            Self::TrianglesAdjacency => 6,
        }
    }
}

keywords! {
    /// The primitives that a geometry shader outputs.
    pub enum OutputPrimitive {
        Points = "points",
        LineStrip = "line-strip",
        TriangleStrip = "triangle-strip",
    }
}
