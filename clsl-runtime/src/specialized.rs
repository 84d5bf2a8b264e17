//! A program together with values for its specialization constants.

use crate::{Mismatch, Program, Reflection, SpecializationConstant, Tag, Takes};

/// Values for a program's specialization constants. It is implemented by each program's generated
/// `Constants` struct.
pub trait Constants {
    #[doc(hidden)]
    fn tag(&self) -> &'static Tag;

    /// Returns the bits of the constant that is called `name` in shader code.
    fn bits(&self, name: &str) -> Option<u32>;
}

/// A program together with values for its specialization constants, as returned by
/// [`Program::with`]. A plain `Program` converts into one with the default values.
pub struct Specialized<'a, I> {
    /// The program.
    pub program: Program<I>,
    constants: Option<&'a dyn Constants>,
}

impl<I> Clone for Specialized<'_, I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Specialized<'_, I> {}

impl<I> Program<I> {
    /// Pairs the program with values for its specialization constants, for creating a pipeline.
    pub fn with<C: Constants>(self, constants: &C) -> Specialized<'_, I>
    where
        I: Takes<C>,
    {
        Specialized { program: self, constants: Some(constants) }
    }
}

impl<I> From<Program<I>> for Specialized<'_, I> {
    fn from(program: Program<I>) -> Self {
        Self { program, constants: None }
    }
}

impl<I> Specialized<'_, I> {
    /// Returns each constant with the bits of its value, in order of their ids. It is an error if
    /// the program is erased and the constants are another's.
    pub fn values(&self) -> Result<impl Iterator<Item = (SpecializationConstant, u32)>, Mismatch> {
        let program: &Reflection = self.program.reflection();
        self.constants.iter().try_for_each(|given| program.check_constants(given.tag()))?;
        Ok(program.constants().iter().map(|&constant| {
            let given = self.constants.and_then(|given| given.bits(constant.name));
            (constant, given.unwrap_or(constant.default))
        }))
    }

    /// Returns the workgroup size with these constants, if this is a compute program.
    pub fn workgroup_size(&self) -> Option<[u32; 3]> {
        let (size, names) = (self.program.workgroup_size()?, self.program.workgroup_constants);
        let given = |axis: usize| self.constants?.bits(names[axis]?);
        Some([0, 1, 2].map(|axis| given(axis).unwrap_or(size[axis])))
    }

    /// Returns how many workgroups of that size to dispatch to run at least `invocations`.
    pub fn workgroups_for(&self, invocations: [u32; 3]) -> [u32; 3] {
        let size = self.workgroup_size().unwrap_or([1; 3]);
        [0, 1, 2].map(|axis| invocations[axis].div_ceil(size[axis].max(1)))
    }
}

impl<I> core::fmt::Debug for Specialized<'_, I> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let values = self.values().into_iter().flatten();
        f.debug_map().entries(values.map(|(constant, bits)| (constant.name, bits))).finish()
    }
}
