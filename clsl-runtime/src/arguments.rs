//! What a draw or a dispatch is given, and the check that it suits the program.
//!
//! The check is for erased programs and for variants. It compares a pointer for each argument, and
//! looks for fields that were left out.

use crate::{
    Backend, BindGroup, Bound, Group, MOST_PUSH_BYTES, Mismatch, Parameter, ParameterKind,
    PushBlock, Reflection, Tag, VertexBuffers, pack_push,
};

/// A bind group or a program's `Push`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a bind group or a program's `Push`")]
pub trait Argument<B: Backend> {
    #[doc(hidden)]
    fn given(&self) -> Given<'_, B>;
}

/// An [`Argument`] without its type.
#[doc(hidden)]
pub enum Given<'a, B: Backend> {
    Group(&'static Tag, Group, &'a B::Group),
    Push(&'static Tag, &'a dyn Pushed),
}

/// Push constants without their type.
#[doc(hidden)]
pub trait Pushed {
    fn pack<'b>(&self, room: &'b mut [u8; MOST_PUSH_BYTES]) -> &'b [u8];
}

impl<P: PushBlock> Pushed for P {
    fn pack<'b>(&self, room: &'b mut [u8; MOST_PUSH_BYTES]) -> &'b [u8] {
        pack_push(self, room);
        &room[..P::SIZE]
    }
}

impl<P: PushBlock, B: Backend> Argument<B> for P {
    #[inline]
    fn given(&self) -> Given<'_, B> {
        Given::Push(P::TAG, self)
    }
}

impl<L, B: Backend> Argument<B> for BindGroup<L, B> {
    #[inline]
    fn given(&self) -> Given<'_, B> {
        Given::Group(self.tag, self.group, &self.raw)
    }
}

/// A program's bind groups in order of their indices, and then its `Push`: `()` for none, a
/// reference for one, and a tuple of references for more. A group that only some variants of a
/// family use is an `Option`. An erased program takes a slice, in any order.
pub trait Arguments<B: Backend> {
    #[doc(hidden)]
    fn each<'a, E>(&'a self, f: &mut impl FnMut(Given<'a, B>) -> Result<(), E>) -> Result<(), E>;
}

impl<A: Argument<B>, B: Backend> Arguments<B> for &A {
    #[inline]
    fn each<'a, E>(&'a self, f: &mut impl FnMut(Given<'a, B>) -> Result<(), E>) -> Result<(), E> {
        f(self.given())
    }
}

impl<A: Arguments<B>, B: Backend> Arguments<B> for Option<A> {
    #[inline]
    fn each<'a, E>(&'a self, f: &mut impl FnMut(Given<'a, B>) -> Result<(), E>) -> Result<(), E> {
        self.as_ref().map_or(Ok(()), |argument| argument.each(f))
    }
}

impl<B: Backend> Arguments<B> for &[&dyn Argument<B>] {
    #[inline]
    fn each<'a, E>(&'a self, f: &mut impl FnMut(Given<'a, B>) -> Result<(), E>) -> Result<(), E> {
        self.iter().try_for_each(|argument| f(argument.given()))
    }
}

impl<B: Backend> Arguments<B> for () {
    #[inline]
    fn each<'a, E>(&'a self, _: &mut impl FnMut(Given<'a, B>) -> Result<(), E>) -> Result<(), E> {
        Ok(())
    }
}

/// Implements `Arguments` for a tuple of these types, and for each shorter one.
macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<B: Backend, $first: Arguments<B>, $($rest: Arguments<B>),+> Arguments<B>
            for ($first, $($rest),+)
        {
            #[allow(non_snake_case)]
            #[inline]
            fn each<'a, E>(
                &'a self,
                f: &mut impl FnMut(Given<'a, B>) -> Result<(), E>,
            ) -> Result<(), E> {
                let ($first, $($rest),+) = self;
                $first.each(f)?;
                $($rest.each(f)?;)+
                Ok(())
            }
        }

        tuples!($($rest)+);
    };
}

tuples!(G0 G1 G2 G3 G4 G5 G6 G7 P);

#[cfg_attr(not(any(feature = "ash", feature = "glow", feature = "wgpu")), allow(dead_code))]
impl Reflection {
    /// The position of the parameter of `kind`, if `given` is its type.
    #[inline]
    fn accept(&self, kind: ParameterKind, given: &'static Tag) -> Result<usize, Mismatch> {
        let program = self.name;
        match self.parameters.iter().position(|it| it.kind == kind) {
            Some(position) if self.parameters[position].tag == given => Ok(position),
            Some(other) => {
                let expected = self.parameters[other].tag.name();
                Err(Mismatch::Wrong { program, expected, given: given.name() })
            }
            None => Err(Mismatch::Unexpected { program, given: given.name() }),
        }
    }

    /// Checks that `has` is true of each field that the program needs of `parameter`.
    fn check_fields(
        &self,
        parameter: &Parameter,
        has: impl Fn(u32) -> bool,
    ) -> Result<(), Mismatch> {
        parameter.fields.iter().find(|it| !has(it.0)).map_or(Ok(()), |&(_, field)| {
            Err(Mismatch::Absent { program: self.name, holder: parameter.tag.name(), field })
        })
    }

    /// Checks one argument, and gives the position of its parameter.
    pub(crate) fn check_argument<B: Backend>(&self, given: &Given<B>) -> Result<usize, Mismatch> {
        match *given {
            Given::Push(tag, _) => self.accept(ParameterKind::Push, tag),
            Given::Group(tag, group, raw) => {
                let position = self.accept(ParameterKind::Group(group), tag)?;
                self.check_fields(&self.parameters[position], |binding| B::has(raw, binding))?;
                Ok(position)
            }
        }
    }

    /// Checks that `arguments` are the program's, and that none is missing.
    pub(crate) fn check_arguments<B: Backend>(
        &self,
        arguments: &impl Arguments<B>,
    ) -> Result<(), Mismatch> {
        let mut present = 0_u32;
        arguments.each(&mut |given| self.check_argument(&given).map(|at| present |= 1 << at))?;
        let is_missing = |&(position, parameter): &(usize, &Parameter)| {
            matches!(parameter.kind, ParameterKind::Group(_) | ParameterKind::Push)
                && parameter.is_needed
                && present >> position & 1 == 0
        };
        self.parameters.iter().enumerate().find(is_missing).map_or(Ok(()), |(_, parameter)| {
            Err(Mismatch::Missing { program: self.name, expected: parameter.tag.name() })
        })
    }

    /// Checks that the array at `binding` of the struct `holder` can be `given` so many resources,
    /// and no fewer than `least`.
    #[cfg(any(feature = "ash", feature = "wgpu"))]
    pub(crate) fn check_length(
        &self,
        holder: &'static str,
        binding: &crate::Binding,
        least: u32,
        given: usize,
    ) -> Result<(), Mismatch> {
        let range = [least, binding.count.unwrap_or(1)];
        let mut all = self.resources.iter();
        match all.find(|it| (it.group, it.binding) == (binding.group, binding.number)) {
            Some(array) if !(range[0] as usize..=range[1] as usize).contains(&given) => {
                Err(Mismatch::Length { holder, array: array.name, given, range })
            }
            _ => Ok(()),
        }
    }

    /// Whether the program uses `group`. What it does not use is left unbound, since a variant may
    /// keep a buffer of clsl's own at that index.
    #[cfg(any(feature = "ash", feature = "wgpu"))]
    #[inline]
    pub(crate) fn needs(&self, group: Group) -> bool {
        self.parameters.iter().any(|it| it.kind == ParameterKind::Group(group) && it.is_needed)
    }

    /// Checks that `given` are the program's vertex buffers, and gives the one for each slot.
    pub(crate) fn vertex_buffers_of<'a, B: Backend>(
        &self,
        given: &'a impl VertexBuffers<B>,
    ) -> Result<impl Iterator<Item = &'a B::Buffer>, Mismatch> {
        let kind = ParameterKind::VertexBuffers;
        let parameter = match given.tag() {
            Some(tag) => Some(&self.parameters[self.accept(kind, tag)?]),
            None => self.parameters.iter().find(|it| it.kind == kind && it.is_needed),
        };
        if let Some(parameter) = parameter {
            let missing = Mismatch::Missing { program: self.name, expected: parameter.tag.name() };
            given.tag().ok_or(missing)?;
            self.check_fields(parameter, |field| given.buffer(field).is_some())?;
        }
        let fields = parameter.map_or(&[][..], |it| it.fields);
        Ok(fields.iter().filter_map(|&(field, _)| match given.buffer(field)? {
            Bound::Buffer(buffer) => Some(buffer),
            _ => None,
        }))
    }

    /// Checks that `given` is the type of the program's specialization constants.
    pub(crate) fn check_constants(&self, given: &'static Tag) -> Result<(), Mismatch> {
        self.accept(ParameterKind::Constants, given).map(drop)
    }
}
