//! Passes, and what is set on them for a program.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use wgpu::util::RenderEncoder;

use super::{Error, Wgpu};
use crate::{Argument, Arguments, Given, Interface, MOST_PUSH_BYTES, Reflection, Takes};

/// A render pass, compute pass or render bundle encoder: anything on which bind groups and push
/// constants can be set.
pub trait Pass {
    /// Sets `group` at `index`, with its dynamic `offsets`.
    fn set_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[u32]);

    /// Sets the bytes of the push constants.
    fn set_pushed(&mut self, bytes: &[u8]);
}

macro_rules! passes {
    ($($pass:ident),*) => {$(
        impl Pass for wgpu::$pass<'_> {
            fn set_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[u32]) {
                self.set_bind_group(index, group, offsets);
            }

            fn set_pushed(&mut self, bytes: &[u8]) {
                self.set_immediates(0, bytes);
            }
        }
    )*};
}

passes!(RenderPass, ComputePass, RenderBundleEncoder);

/// A pass on which a pipeline of the interface `I` is set, with all that its program needs. It
/// dereferences to the pass, and its methods replace one argument between draws.
///
/// It does not see what is set through that reference, so drop it before you set another pipeline.
#[derive(Debug)]
pub struct TypedPass<'p, I, P> {
    pass: &'p mut P,
    program: &'static Reflection,
    interface: PhantomData<fn() -> I>,
}

/// Checks `arguments` against `program`, and against what wgpu would refuse only at the pass's end.
pub(super) fn check(program: &Reflection, arguments: &impl Arguments<Wgpu>) -> Result<(), Error> {
    program.check_arguments(arguments)?;
    arguments.each(&mut |given| check_group(&given))
}

fn check_group(given: &Given<Wgpu>) -> Result<(), Error> {
    if let Given::Group(.., group) = given { group.check() } else { Ok(()) }
}

impl<'p, I: Interface, P: Pass> TypedPass<'p, I, P> {
    /// Sets `arguments`, which have been checked, on a pass that has `program`'s pipeline.
    pub(super) fn new(
        pass: &'p mut P,
        program: &'static Reflection,
        arguments: &impl Arguments<Wgpu>,
    ) -> Self {
        let mut typed = Self { pass, program, interface: PhantomData };
        let Ok(()) = arguments.each(&mut |given| {
            typed.set(given);
            Ok::<_, std::convert::Infallible>(())
        });
        typed
    }

    /// Replaces one bind group, or the push constants, for the draws or dispatches that follow.
    pub fn bind<A: Argument<Wgpu>>(&mut self, argument: &A) -> Result<(), Error>
    where
        I: Takes<A>,
    {
        let given = argument.given();
        self.program.check_argument(&given)?;
        check_group(&given)?;
        self.set(given);
        Ok(())
    }

    /// Replaces the vertex buffers for the draws that follow.
    pub fn set_vertex_buffers<'a>(
        &mut self,
        buffers: I::VertexBuffers<'_, Wgpu>,
    ) -> Result<(), Error>
    where
        P: RenderEncoder<'a>,
    {
        set_vertex_buffers(self.pass, self.program.vertex_buffers_of(&buffers)?);
        Ok(())
    }

    fn set(&mut self, given: Given<Wgpu>) {
        match given {
            Given::Group(_, index, group) if self.program.needs(index) => {
                self.pass.set_group(index.index(), &group.made.raw, &group.offsets);
            }
            Given::Group(..) => {}
            Given::Push(_, block) => self.pass.set_pushed(block.pack(&mut [0; MOST_PUSH_BYTES])),
        }
    }
}

pub(super) fn set_vertex_buffers<'a, 'b>(
    pass: &mut impl RenderEncoder<'a>,
    buffers: impl Iterator<Item = &'b super::objects::Buffer>,
) {
    for (slot, buffer) in (0..).zip(buffers) {
        pass.set_vertex_buffer(slot, Some(buffer.raw.slice(..buffer.used)));
    }
}

impl<I, P> Deref for TypedPass<'_, I, P> {
    type Target = P;

    fn deref(&self) -> &P {
        self.pass
    }
}

impl<I, P> DerefMut for TypedPass<'_, I, P> {
    fn deref_mut(&mut self) -> &mut P {
        self.pass
    }
}
