//! How a stage meets the pipeline: its global variables and its options.

use clsl_runtime::{Access, keywords};

use super::{BuiltIn, Constant, Name, Scalar, Space, Type};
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
            Space::Storage | Space::Payload => self.options.access().writes(),
            Space::Handle if matches!(self.ty, Type::Image(..)) => self.options.access().writes(),
            Space::Handle => self.options.access.is_some_and(Access::writes),
            Space::Private => self.options.initial.is_none(),
            _ => true,
        }
    }

    /// Returns whether this input or output has one value for a whole primitive of a mesh.
    pub fn is_of_primitives(&self) -> bool {
        self.options.per_primitive || self.options.built_in.is_some_and(BuiltIn::is_of_primitives)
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
    /// The access of a storage buffer, a storage image or a payload; read-write if left out. An
    /// array of storage images must have one.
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
    /// Whether a mesh shader's output at a location, or a fragment shader's input there, has one
    /// value for a whole primitive.
    pub per_primitive: bool,
    /// The index of a subpass input's attachment.
    pub attachment: Option<u32>,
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
    /// The workgroup size of a compute, task or mesh shader.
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
    /// The primitives that a geometry or mesh shader outputs.
    pub output: Option<OutputPrimitive>,
    /// The maximum number of vertices that a geometry or mesh shader outputs.
    pub max_vertices: Option<u32>,
    /// The maximum number of primitives that a mesh shader outputs.
    pub max_primitives: Option<u32>,
    /// The one way in which a fragment shader may change the depth.
    pub depth: Option<DepthChange>,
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
    /// The primitives that a geometry or mesh shader outputs.
    pub enum OutputPrimitive {
        Points = "points",
        LineStrip = "line-strip",
        TriangleStrip = "triangle-strip",
        Lines = "lines",
        Triangles = "triangles",
    }
}

impl OutputPrimitive {
    /// Those of a geometry shader.
    pub const STRIPS: &[Self] = &[Self::Points, Self::LineStrip, Self::TriangleStrip];
    /// Those of a mesh shader.
    pub const LISTS: &[Self] = &[Self::Points, Self::Lines, Self::Triangles];

    /// How many vertices each primitive has.
    pub fn corners(self) -> u8 {
        match self {
            Self::Points => 1,
            Self::LineStrip | Self::Lines => 2,
            Self::TriangleStrip | Self::Triangles => 3,
        }
    }
}

keywords! {
    /// Which way a fragment shader may move the depth. To move it the other way is undefined.
    pub enum DepthChange {
        Greater = "greater",
        Less = "less",
    }
}
