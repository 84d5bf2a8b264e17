//! Values that reach a shader through no buffer: push constants and specialization constants.

use crate::record::record;
use crate::{Number, Stages, Type};

record! {
    /// A program's push constants, which are one block from offset 0, laid out by std430.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct PushRange {
        /// The block's size in bytes.
        pub size: u32,
        /// The stages that see it.
        pub stages: Stages,
        /// Its members, in order.
        pub members: &'static [PushConstant],
    }
}

record! {
    /// A uniform of `:storage :push`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct PushConstant {
        /// Its name, with the asterisks of a `define-uniform`.
        pub name: &'static str,
        /// Its type.
        pub ty: Type,
        /// Its offset in the block.
        pub offset: u32,
    }
}

/// The most bytes that a program's push constants take.
pub const MOST_PUSH_BYTES: usize = 256;

record! {
    /// What `define-specialization-constant` defines. Its id is its position among the program's.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SpecializationConstant {
        /// Its name.
        pub name: &'static str,
        /// Its type: a boolean, or a number of 32 bits.
        pub number: Number,
        /// The bits of the value that it has unless a pipeline sets it. A boolean's are 1 or 0.
        pub default: u32,
    }
}
