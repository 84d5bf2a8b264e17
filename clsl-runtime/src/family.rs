//! The variants of a `define-family`, and how one is found.

use core::fmt::{self, Debug};
use core::marker::PhantomData;

use crate::origin::Origin;
use crate::{Program, Reflection};

/// The variants of one `define-family`: the type of each generated `FAMILY`. `I` is the interface
/// that they share, and `S` is the family's `Switches`.
///
/// ```
/// clsl::clsl! {
///     (define-switch +bright+ nil)
///     (define-switch +steps+ 1)
///     (define-shader shade :fragment () (vec4 (if +bright+ 1 (/ 1.0 (float +steps+)))))
///     (define-family gray :fragment shade :variants ((+bright+) ((+steps+ 2 4))))
/// }
///
/// let switches = gray::Switches { steps: 4, ..Default::default() };
/// assert_eq!(gray::FAMILY.variant(switches)?.name(), "gray+steps=4");
/// assert!(gray::FAMILY.variant(gray::Switches { bright: true, steps: 4 }).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Family<I, S: 'static> {
    name: &'static str,
    switches: &'static [S],
    reflections: &'static [&'static Reflection],
    origin: Option<&'static Origin>,
    interface: PhantomData<fn() -> I>,
}

impl<I, S: Copy + PartialEq> Family<I, S> {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        switches: &'static [S],
        reflections: &'static [&'static Reflection],
    ) -> Self {
        Self { name, switches, reflections, origin: None, interface: PhantomData }
    }

    #[doc(hidden)]
    pub const fn with_origin(self, origin: &'static Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Returns the variant for `switches`, or an error if the family does not list them.
    ///
    /// It searches the variants in turn, so keep the pipeline that you create from it. `S`
    /// implements `Hash` for that.
    pub fn variant(self, switches: S) -> Result<Program<I>, NoVariant<S>> {
        let unlisted = NoVariant { family: self.name, switches };
        self.variants().find(|it| it.0 == switches).map(|it| it.1).ok_or(unlisted)
    }

    /// Returns every variant with its switches.
    pub fn variants(self) -> impl ExactSizeIterator<Item = (S, Program<I>)> {
        self.switches.iter().zip(self.reflections).map(move |(&switches, reflection)| {
            let program = Program::new(reflection);
            (switches, self.origin.map_or(program, |origin| program.with_origin(origin)))
        })
    }

    /// Returns the reflection of every variant, for opening a device that can run them all.
    pub const fn reflections(self) -> &'static [&'static Reflection] {
        self.reflections
    }
}

/// The error of asking a [`Family`] for a combination of switches that it does not list.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoVariant<S> {
    /// The family's name.
    pub family: &'static str,
    /// The combination.
    pub switches: S,
}

impl<S: Debug> fmt::Display for NoVariant<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { family, switches } = self;
        write!(f, "the family {family} has no variant for {switches:?}: list it in :variants")
    }
}

// `main` and `unwrap` print this, so it is the sentence too.
impl<S: Debug> Debug for NoVariant<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<S: Debug> core::error::Error for NoVariant<S> {}
