//! The settings of a sampler.

/// The filtering and addressing used to sample a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// The filter between the texels of one mip level.
    pub filter: Filter,
    /// The filter between mip levels.
    pub mipmaps: Filter,
    /// How coordinates outside the texture are handled. A cube ignores this, and continues into the
    /// neighbouring face.
    pub address: Address,
    /// The comparison that a shadow texture needs. The shader's depth is its left operand.
    pub compare: Option<Comparison>,
}

/// How texels, or levels, are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// Use only the nearest one.
    #[default]
    Nearest,
    /// Interpolate between the nearest two along each axis.
    Linear,
}

/// How coordinates outside a texture are handled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Address {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texture repeats, mirrored each time.
    Mirror,
    /// The texel at the edge is used.
    Clamp,
}

/// A test of a new depth against a stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl Comparison {
    /// Returns whether the depth `new` passes the test against `stored`.
    pub fn passes(self, new: f32, stored: f32) -> bool {
        match self {
            Self::Never => false,
            Self::Less => new < stored,
            Self::Equal => new == stored,
            Self::LessEqual => new <= stored,
            Self::Greater => new > stored,
            Self::NotEqual => new != stored,
            Self::GreaterEqual => new >= stored,
            Self::Always => true,
        }
    }
}
