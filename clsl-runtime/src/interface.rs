//! What the type of a program says that it takes.

use core::fmt::Debug;

use crate::{Argument, Arguments, Backend, VertexBuffers};

/// What a program takes, as a type. It is implemented by each program's generated `Interface`.
///
/// [`Graphics`], [`Mesh`], [`Compute`] and [`RayTracing`] are the interfaces of programs that have
/// been [erased](crate::Program::erase). They take anything, and a mismatch is an error at run
/// time.
pub trait Interface: Copy + Debug + 'static {
    /// [`Graphics`], [`Mesh`], [`Compute`] or [`RayTracing`].
    type Erased: Interface;

    /// The program's bind groups and push constants.
    type Arguments<'a, B: Backend>: Arguments<B>;

    /// The program's `VertexBuffers`, or `()` if it has no vertex inputs.
    type VertexBuffers<'a, B: Backend>: VertexBuffers<B>;

    /// Whether those types alone show that values of them suit the program. They do not for a
    /// variant, which may read a field that is `None`.
    #[doc(hidden)]
    const IS_EXACT: bool = false;
}

/// Implemented by an [`Interface`] for each of its bind groups, its `Push` and its `Constants`.
#[diagnostic::on_unimplemented(
    message = "a program of `{Self}` does not take `{T}`",
    label = "this belongs to another program"
)]
pub trait Takes<T> {}

/// Implemented by the interfaces of programs that wgpu can run in a pipeline of kind `P`.
#[diagnostic::on_unimplemented(message = "a program of `{Self}` can't make a `{P}` pipeline")]
pub trait RunsOnWgpu<P>: Interface {}

/// Implemented by the interfaces of programs that make OpenGL pipelines of kind `P`, if they have
/// GLSL.
#[diagnostic::on_unimplemented(
    message = "a program of `{Self}` can't make a `{P}` pipeline on OpenGL",
    note = "a program has GLSL if its `:targets` name `:opengl` or `:gles`"
)]
pub trait RunsOnGl<P>: Interface {}

macro_rules! erased {
    ($($(#[$about:meta])* $name:ident)*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Interface for $name {
            type Erased = Self;
            type Arguments<'a, B: Backend> = &'a [&'a dyn Argument<B>];
            type VertexBuffers<'a, B: Backend> = &'a dyn VertexBuffers<B>;
        }

        impl<T> Takes<T> for $name {}

        impl RunsOnWgpu<$name> for $name {}

        impl RunsOnGl<$name> for $name {}
    )*};
}

erased! {
    /// The [`Interface`] of a graphics program that is chosen at run time.
    Graphics
    /// The [`Interface`] of a compute program that is chosen at run time.
    Compute
    /// The [`Interface`] of a program with a mesh shader that is chosen at run time.
    Mesh
    /// The [`Interface`] of a ray-tracing program that is chosen at run time.
    RayTracing
}
