//! The table of stages, and sets of them.

use core::fmt;

use crate::keywords;

/// The part that a [`Stage`] plays in a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The stage outputs vertex positions. The number is its order among the stages that do.
    Positions(u8),
    /// The stage shades fragments.
    Fragments,
    /// The stage is a whole pipeline by itself.
    Alone,
    /// The stage launches the workgroups of a mesh shader.
    Tasks,
    /// The stage is part of a ray-tracing pipeline.
    Rays,
}

macro_rules! stages {
    ($($variant:ident = $name:literal: $role:expr;)+) => {
        keywords! {
            /// A stage of a pipeline.
            pub enum Stage { $($variant = $name,)+ }
        }

        impl Stage {
            /// Returns the part that the stage plays in a pipeline.
            pub const fn role(self) -> Role {
                match self { $(Self::$variant => $role,)+ }
            }
        }
    };
}

stages! {
    Vertex = "vertex": Role::Positions(0);
    TessellationControl = "tessellation-control": Role::Positions(1);
    TessellationEvaluation = "tessellation-evaluation": Role::Positions(2);
    Geometry = "geometry": Role::Positions(3);
    Task = "task": Role::Tasks;
    Mesh = "mesh": Role::Positions(4);
    Fragment = "fragment": Role::Fragments;
    Compute = "compute": Role::Alone;
    RayGeneration = "ray-generation": Role::Rays;
    Intersection = "intersection": Role::Rays;
    AnyHit = "any-hit": Role::Rays;
    ClosestHit = "closest-hit": Role::Rays;
    Miss = "miss": Role::Rays;
    Callable = "callable": Role::Rays;
}

impl Stage {
    /// The stages whose invocations run in workgroups.
    pub const WITH_WORKGROUPS: &[Self] = &[Self::Compute, Self::Task, Self::Mesh];

    /// Returns the kind of pipeline that starts with this stage.
    pub const fn pipeline(self) -> PipelineKind {
        match (self, self.role()) {
            (Self::Task | Self::Mesh, _) => PipelineKind::Mesh,
            (_, Role::Alone) => PipelineKind::Compute,
            (_, Role::Rays) => PipelineKind::RayTracing,
            _ => PipelineKind::Graphics,
        }
    }

    /// Returns the stage's order among those that run before the rasteriser, if it is one of them.
    pub const fn before_rasteriser(self) -> Option<u8> {
        if let Role::Positions(place) = self.role() { Some(place) } else { None }
    }
}

keywords! {
    /// The kind of pipeline that a program makes.
    #[non_exhaustive]
    pub enum PipelineKind {
        /// One that draws vertices.
        Graphics = "graphics",
        /// One that draws what a mesh shader outputs.
        Mesh = "mesh",
        Compute = "compute",
        RayTracing = "ray-tracing",
    }
}

/// The name of a shader's entry point in WGSL, and the stem of other names for its code.
///
/// It is the stage's name, with underscores for hyphens. A ray-tracing program may have several
/// shaders of one stage, and those after the first are numbered: `miss`, `miss_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    stage: Stage,
    earlier: usize,
}

impl EntryPoint {
    /// Returns the entry point of each of a program's `stages`, in order.
    pub fn all(stages: impl IntoIterator<Item = Stage>) -> impl Iterator<Item = Self> {
        let mut counts = [0; Stage::ALL.len()];
        stages.into_iter().map(move |stage| {
            counts[stage as usize] += 1;
            Self { stage, earlier: counts[stage as usize] - 1 }
        })
    }
}

impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = self.stage.name().chars().map(|it| if it == '-' { '_' } else { it });
        letters.try_for_each(|letter| fmt::Write::write_char(f, letter))?;
        if self.earlier == 0 { Ok(()) } else { write!(f, "_{}", self.earlier + 1) }
    }
}

const _: () = assert!(Stage::ALL.len() <= u16::BITS as usize, "each stage needs a bit of `Stages`");

/// A set of stages.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stages(u16);

impl Stages {
    /// Creates a set that contains `stages`.
    pub const fn of(mut stages: &[Stage]) -> Self {
        let mut set = Self(0);
        while let [first, rest @ ..] = stages {
            set = set.with(*first);
            stages = rest;
        }
        set
    }

    /// Returns this set with `stage` added.
    #[must_use]
    pub const fn with(self, stage: Stage) -> Self {
        Self(self.0 | 1 << stage as u8)
    }

    /// Whether `stage` is in the set.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u8 != 0
    }

    /// Iterates over the stages, in the order of [`Stage::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
