//! The shapes and texels of textures, as type parameters of [`Texture`](crate::Texture) and
//! [`Image`](crate::Image).

use crate::{Dimension, TexelKind, TextureShape};

/// A type that stands for the shape of a texture or a storage image.
pub trait Shape {
    /// The texture's dimension.
    const DIMENSION: Dimension;
    /// Whether the texture has array layers.
    const ARRAYED: bool;
    /// Whether each texel has several samples.
    const MULTISAMPLED: bool;
}

macro_rules! shapes {
    (
        $($name:ident $example:literal = $dimension:ident $arrayed:literal $multisampled:literal;)*
    ) => {
        $(
            #[doc = concat!("The shape of a `:", $example, "`.")]
            #[derive(Debug)]
            pub enum $name {}

            impl Shape for $name {
                const DIMENSION: Dimension = Dimension::$dimension;
                const ARRAYED: bool = $arrayed;
                const MULTISAMPLED: bool = $multisampled;
            }
        )*

        /// Returns the name of the type in this module that stands for `shape`, if there is one.
        #[doc(hidden)]
        pub const fn name_of(shape: TextureShape) -> Option<&'static str> {
            match (shape.dimension, shape.arrayed, shape.multisampled) {
                $((Dimension::$dimension, $arrayed, $multisampled) => Some(stringify!($name)),)*
                _ => None,
            }
        }
    };
}

shapes! {
    D1 "sampler1d" = D1 false false;
    D1Array "sampler1d-array" = D1 true false;
    D2 "sampler2d" = D2 false false;
    D2Array "sampler2d-array" = D2 true false;
    D2Multisampled "sampler2d-ms" = D2 false true;
    D2MultisampledArray "sampler2d-ms-array" = D2 true true;
    D3 "sampler3d" = D3 false false;
    Cube "sampler-cube" = Cube false false;
    CubeArray "sampler-cube-array" = Cube true false;
    Buffer "sampler-buffer" = Buffer false false;
    Subpass "subpass-input" = Subpass false false;
    SubpassMultisampled "subpass-input-ms" = Subpass false true;
}

/// The type that a shader reads from a texture: `f32`, `i32`, `u32` or [`Depth`].
pub trait Texel {
    /// The kind of number.
    const KIND: TexelKind;
    /// Whether this is a depth, which is read through a comparison sampler.
    const SHADOW: bool = false;
}

/// The [`Texel`] type of a shadow texture.
#[derive(Debug)]
pub enum Depth {}

impl Texel for f32 {
    const KIND: TexelKind = TexelKind::Float;
}

impl Texel for i32 {
    const KIND: TexelKind = TexelKind::Int;
}

impl Texel for u32 {
    const KIND: TexelKind = TexelKind::Uint;
}

impl Texel for Depth {
    const KIND: TexelKind = TexelKind::Float;
    const SHADOW: bool = true;
}
