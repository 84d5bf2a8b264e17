//! Passes, and what is set on them for a program.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use wgpu::util::RenderEncoder;

use super::objects::Buffer;
use super::push::PushGroup;
use super::{Error, Wgpu};
use crate::{
    Argument, Arguments, Bound, Given, Interface, MOST_PUSH_BYTES, Reflection, Takes, VertexBuffers,
};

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
            #[inline]
            fn set_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[u32]) {
                self.set_bind_group(index, group, offsets);
            }

            #[inline]
            fn set_pushed(&mut self, bytes: &[u8]) {
                self.set_immediates(0, bytes);
            }
        }
    )*};
}

passes!(RenderPass, ComputePass, RenderBundleEncoder, RayTracingPass);

/// A pass on which a pipeline of the interface `I` is set, with all that its program needs. It
/// dereferences to the pass, and its methods replace one argument between draws.
///
/// It does not see what is set through that reference, so drop it before you set another pipeline.
#[derive(Debug)]
pub struct TypedPass<'p, I, P> {
    pass: &'p mut P,
    program: &'static Reflection,
    /// Where the push constants go, if the device has no immediates.
    push: Option<PushGroup>,
    interface: PhantomData<fn() -> I>,
}

/// Checks `arguments` against `program`, and against what wgpu would refuse only at the pass's end.
#[inline]
pub(super) fn check<I: Interface>(
    program: &Reflection,
    arguments: &I::Arguments<'_, Wgpu>,
) -> Result<(), Error> {
    if !I::IS_EXACT {
        program.check_arguments(arguments)?;
    }
    arguments.each(&mut |given| check_group(&given))
}

#[inline]
fn check_group(given: &Given<Wgpu>) -> Result<(), Error> {
    if let Given::Group(.., group) = given { group.check() } else { Ok(()) }
}

impl<'p, I: Interface, P: Pass> TypedPass<'p, I, P> {
    /// Sets `arguments`, which have been checked, on a pass that has `program`'s pipeline.
    #[inline]
    pub(super) fn new(
        pass: &'p mut P,
        program: &'static Reflection,
        push: Option<PushGroup>,
        arguments: &impl Arguments<Wgpu>,
    ) -> Self {
        let mut typed = Self { pass, program, push, interface: PhantomData };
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
        if !I::IS_EXACT {
            self.program.check_argument(&given)?;
        }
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
        set_vertex_buffers::<I>(self.pass, self.program, &buffers)
    }

    #[inline]
    fn set(&mut self, given: Given<Wgpu>) {
        let push = match (given, &mut self.push) {
            (Given::Group(_, index, group), Some(push)) if index == push.index() => {
                push.set_host(group);
                push
            }
            (Given::Push(_, block), Some(push)) => {
                push.set_bytes(block.pack(&mut [0; MOST_PUSH_BYTES]));
                push
            }
            (Given::Group(_, index, group), _) if I::IS_EXACT || self.program.needs(index) => {
                return self.pass.set_group(index.index(), &group.made.raw, &group.offsets);
            }
            (Given::Group(..), _) => return,
            (Given::Push(_, block), None) => {
                return self.pass.set_pushed(block.pack(&mut [0; MOST_PUSH_BYTES]));
            }
        };
        if let Some((group, offsets)) = push.to_bind() {
            self.pass.set_group(push.index().index(), &group, &offsets);
        }
    }
}

/// Sets each of `buffers` at its slot, or none if they do not suit `program`.
#[inline]
pub(super) fn set_vertex_buffers<'a, I: Interface>(
    pass: &mut impl RenderEncoder<'a>,
    program: &Reflection,
    buffers: &I::VertexBuffers<'_, Wgpu>,
) -> Result<(), Error> {
    let mut set =
        |slot, buffer: &Buffer| pass.set_vertex_buffer(slot, Some(buffer.raw.slice(..buffer.used)));
    if I::IS_EXACT {
        let mut slot = 0;
        while let Some(Bound::Buffer(buffer)) = buffers.buffer(slot) {
            set(slot, buffer);
            slot += 1;
        }
    } else {
        (0..).zip(program.vertex_buffers_of(buffers)?).for_each(|(slot, buffer)| set(slot, buffer));
    }
    Ok(())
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
