//! A program's `PROGRAM`, whose type says what it takes.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::origin::Origin;
use crate::{Interface, Reflection};

/// A compiled program: the type of each generated `PROGRAM`. It dereferences to its [`Reflection`],
/// which has most of the methods.
///
/// `I` is the program's [`Interface`], which makes it a compile error to give its pipeline another
/// program's bind groups, push constants or vertices.
///
/// ```
/// clsl::clsl! {
///     (define-shader white :fragment () (vec4 1))
///     (define-program white :fragment white)
/// }
///
/// let program: clsl::Program<white::Interface> = white::PROGRAM;
/// assert_eq!(program.spirv(clsl::Stage::Fragment), Some(white::FRAGMENT_SPIRV));
/// ```
pub struct Program<I> {
    reflection: &'static Reflection,
    origin: Option<&'static Origin>,
    interface: PhantomData<fn() -> I>,
}

impl<I> Program<I> {
    #[doc(hidden)]
    pub const fn new(reflection: &'static Reflection) -> Self {
        Self { reflection, origin: None, interface: PhantomData }
    }

    #[doc(hidden)]
    pub const fn with_origin(self, origin: &'static Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    #[doc(hidden)]
    pub const fn origin(self) -> Option<&'static Origin> {
        self.origin
    }

    /// Returns the program's reflection. Unlike `Program`, it has the same type for every program.
    pub const fn reflection(self) -> &'static Reflection {
        self.reflection
    }
}

impl<I: Interface> Program<I> {
    /// Returns the program without its interface's type, so that it can be kept beside other
    /// programs or chosen at run time. What its pipeline is given is then checked at run time.
    pub const fn erase(self) -> Program<I::Erased> {
        Program { reflection: self.reflection, origin: self.origin, interface: PhantomData }
    }
}

impl<I> Clone for Program<I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Program<I> {}

impl<I> Deref for Program<I> {
    type Target = Reflection;

    fn deref(&self) -> &Reflection {
        self.reflection
    }
}

impl<I> fmt::Debug for Program<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reflection.fmt(f)
    }
}

/// The type of the `WGSL` constant in a program that WGSL can't express. That constant's
/// documentation gives the reason.
#[derive(Clone, Copy, Debug)]
pub struct NoWgsl;

/// The words of SPIR-V whose little-endian bytes generated code holds.
#[doc(hidden)]
pub const fn __words<const BYTES: usize, const WORDS: usize>(bytes: &[u8; BYTES]) -> [u32; WORDS] {
    let (mut words, mut at): ([u32; WORDS], _) = (bytemuck::must_cast(*bytes), 0);
    while cfg!(target_endian = "big") && at < WORDS {
        words[at] = words[at].swap_bytes();
        at += 1;
    }
    words
}
