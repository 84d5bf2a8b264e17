//! Values that reach a shader through no buffer: push constants and specialization constants.

use crate::record::record;
use crate::{Layout, Number, Program, Reflection, Stages, Type};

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

/// A program's `Push`.
pub trait PushBlock: Copy {
    /// The block's size in bytes.
    const SIZE: usize;

    /// Fills all of `bytes` with the members and zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the members.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;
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

/// A program's `Constants`.
pub trait Constants {
    /// The name of the program.
    fn program(&self) -> &'static str;

    /// The bits of the constant that shader code calls `name`.
    fn bits(&self, name: &str) -> Option<u32>;
}

/// A program with values for its specialization constants, which [`Program::with`] makes. A
/// `Program` converts to one that has the defaults.
pub struct Specialized<'a, K> {
    /// The program.
    pub program: Program<K>,
    constants: Option<&'a dyn Constants>,
}

impl<K> Clone for Specialized<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Specialized<'_, K> {}

impl<K> Program<K> {
    /// The program, for a pipeline whose specialization constants are `constants`.
    pub fn with(self, constants: &impl Constants) -> Specialized<'_, K> {
        Specialized { program: self, constants: Some(constants) }
    }
}

impl<K> From<Program<K>> for Specialized<'_, K> {
    fn from(program: Program<K>) -> Self {
        Self { program, constants: None }
    }
}

impl<K> Specialized<'_, K> {
    /// Each constant with its bits, in the order of their ids; or the name of the program that the
    /// constants belong to, if that is another.
    pub fn values(
        &self,
    ) -> Result<impl Iterator<Item = (SpecializationConstant, u32)>, &'static str> {
        let program: &Reflection = self.program.reflection();
        if let Some(other) = self.constants.map(Constants::program)
            && other != program.name()
        {
            return Err(other);
        }
        Ok(program.constants().iter().map(|&constant| {
            let given = self.constants.and_then(|given| given.bits(constant.name));
            (constant, given.unwrap_or(constant.default))
        }))
    }
}

impl<K> core::fmt::Debug for Specialized<'_, K> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let values = self.values().into_iter().flatten();
        f.debug_map().entries(values.map(|(constant, bits)| (constant.name, bits))).finish()
    }
}
