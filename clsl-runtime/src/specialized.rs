//! A program together with values for its specialization constants.

use crate::{Program, Reflection, SpecializationConstant};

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
