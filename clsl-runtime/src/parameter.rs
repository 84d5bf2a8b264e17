//! What a program must be given before it runs, as static data.

use crate::record::record;

/// The identity of a generated type at run time. Two tags are equal only if they are one static.
#[derive(Debug)]
pub struct Tag(&'static str);

impl Tag {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// Returns the struct that users write for it, such as `card::MaterialBindings`.
    pub const fn name(&self) -> &'static str {
        self.0
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Eq for Tag {}

/// What a [`Parameter`] supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A bind group.
    Group(crate::Group),
    /// The push constants.
    Push,
    /// The vertex buffers.
    VertexBuffers,
    /// The specialization constants.
    Constants,
}

record! {
    /// One of the generated types that feed a program.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Parameter {
        /// What it supplies.
        pub kind: ParameterKind,
        /// Which type it is.
        pub tag: &'static Tag,
        /// Whether the program needs it. A variant takes its family's groups, but may not use all.
        pub is_needed: bool,
        /// The fields that must be present, each after its number: the optional bindings of a group
        /// that the program reads, or all the vertex buffers that it reads, in order of its slots.
        pub fields: &'static [(u32, &'static str)],
    }
}
