//! Texels, their addresses, and the reads that ask for them.

/// The bits of a texel's four components. They are floats, `:int`s or `:uint`s, depending on the
/// texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Texel(pub [u32; 4]);

impl Texel {
    /// The components, as floats.
    pub fn floats(self) -> [f32; 4] {
        self.0.map(f32::from_bits)
    }
}

impl From<[f32; 4]> for Texel {
    fn from(components: [f32; 4]) -> Self {
        Self(components.map(f32::to_bits))
    }
}

impl From<[i32; 4]> for Texel {
    fn from(components: [i32; 4]) -> Self {
        Self(components.map(i32::cast_unsigned))
    }
}

/// The dimensions of a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The width, height and depth of the first mip level. An unused axis has size 1.
    pub size: [u32; 3],
    /// The number of layers. Each cube counts as six.
    pub layers: u32,
    /// The number of mip levels.
    pub levels: u32,
    /// The number of samples per texel.
    pub samples: u32,
}

impl Extent {
    /// Returns the extent of a 2D texture with one mip level and one layer.
    pub fn flat(width: u32, height: u32) -> Self {
        Self { size: [width, height, 1], layers: 1, levels: 1, samples: 1 }
    }

    /// The size of a level.
    pub fn size_at(self, level: u32) -> [u32; 3] {
        self.size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
    }

    /// Returns whether `place` is inside this extent.
    pub fn contains(self, place: Place) -> bool {
        let Place { texel, layer, level, sample } = place;
        (level < self.levels && layer < self.layers && sample < self.samples)
            && texel.iter().zip(self.size_at(level)).all(|(&at, side)| at < side)
    }
}

/// The address of one texel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The x, y and z coordinates. An unused axis has coordinate 0.
    pub texel: [u32; 3],
    /// The array layer. The faces of a cube count as layers.
    pub layer: u32,
    /// The mip level.
    pub level: u32,
    /// The sample index.
    pub sample: u32,
}

/// The parameters of one read through a sampler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The coordinates along the texture's axes, or the direction for a cube. Unused components are
    /// 0.
    pub position: [f32; 3],
    /// The index of the array layer, or of the cube in a cube array, before rounding.
    pub layer: f32,
    /// The level of detail.
    pub level: Level,
    /// The bias added to the level of detail.
    pub bias: f32,
    /// The offset added to the texel coordinates.
    pub offset: [i32; 3],
    /// The depth that a shadow texture's texels are compared with.
    pub compare: Option<f32>,
}

/// Where a [`Sample`] takes its level of detail from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    /// The level is implicit, but there is no quad to compute it from, so the texture chooses.
    Unknown,
    /// The level is given explicitly.
    Given(f32),
    /// The level follows from these gradients of the position along x and y. They are either given
    /// by the shader, or are the quad's coarse derivatives.
    Slopes([[f32; 3]; 2]),
}
