//! What a native function asks of a texture.

use core::fmt;

use crate::sampling::{Extent, Place, Sampler};
use crate::shapes::Texel;

/// The type of a texel's components: `f32`, `i32` or `u32`.
pub trait Component: Texel + bytemuck::Pod + fmt::Debug {
    /// The alpha of a texel that has none.
    const ONE: Self;
}

impl Component for f32 {
    const ONE: Self = 1.0;
}

impl Component for i32 {
    const ONE: Self = 1;
}

impl Component for u32 {
    const ONE: Self = 1;
}

/// A texture that a native function can read. You supply the texels, and clsl filters them.
///
/// ```
/// use clsl::native::{Extent, Place, Texture};
///
/// struct Checks;
///
/// impl Texture for Checks {
///     fn extent(&self) -> Extent {
///         Extent::flat(8, 8)
///     }
///
///     fn texel(&self, Place { texel: [x, y, _], .. }: Place) -> [f32; 4] {
///         [((x + y) % 2) as f32; 4]
///     }
/// }
/// ```
pub trait Texture<T: Component = f32> {
    /// Returns the texture's size, and its numbers of layers, mip levels and samples.
    fn extent(&self) -> Extent;

    /// Returns the texel at `place`, which is always inside the extent.
    fn texel(&self, place: Place) -> [T; 4];

    /// Returns the sampler. By default it takes the nearest texel, and repeats the texture.
    ///
    /// Integers are never filtered. A shadow texture whose sampler has no comparison uses
    /// `LessEqual`.
    fn sampler(&self) -> Sampler {
        Sampler::default()
    }
}

impl<T: Component> fmt::Debug for dyn Texture<T> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&self.extent()).finish()
    }
}

/// A texture of one texel, all zeros. It is the default of a texture in `Resources`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blank;

impl<T: Component> Texture<T> for Blank {
    fn extent(&self) -> Extent {
        Extent::flat(1, 1)
    }

    fn texel(&self, _: Place) -> [T; 4] {
        [T::zeroed(); 4]
    }
}
