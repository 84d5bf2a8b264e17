//! What the executor asks about textures and storage images.

use ir::TextureShape;

/// The bits of a texel's four components: floats, `:int`s or `:uint`s, as its texture has.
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

/// Which texture or storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// Its bind group.
    pub group: u32,
    /// Its binding there.
    pub binding: u32,
    /// Its index in an array of textures, and otherwise 0.
    pub element: u32,
    /// The shape that the shader takes it to have.
    pub shape: TextureShape,
}

/// How large a texture or storage image is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The width, height and depth of its first level; 1 along an axis that it lacks.
    pub size: [u32; 3],
    /// Its layers, six for each cube.
    pub layers: u32,
    /// Its mip levels.
    pub levels: u32,
    /// The samples of each texel.
    pub samples: u32,
}

impl Extent {
    /// One level and one layer of two dimensions.
    pub fn flat(width: u32, height: u32) -> Self {
        Self { size: [width, height, 1], layers: 1, levels: 1, samples: 1 }
    }

    /// The size of a level.
    pub fn size_at(self, level: u32) -> [u32; 3] {
        self.size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
    }

    /// Whether it has a texel at `place`.
    pub fn contains(self, place: Place) -> bool {
        let Place { texel, layer, level, sample } = place;
        (level < self.levels && layer < self.layers && sample < self.samples)
            && texel.iter().zip(self.size_at(level)).all(|(&at, side)| at < side)
    }
}

/// One texel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Its x, y and z; 0 along an axis that the texture lacks.
    pub texel: [u32; 3],
    /// Its layer. A cube's faces are layers.
    pub layer: u32,
    /// Its mip level.
    pub level: u32,
    /// Its sample.
    pub sample: u32,
}

/// A read through a texture's sampler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The coordinates along the texture's axes, or a cube's direction; 0 beyond those.
    pub position: [f32; 3],
    /// An array's layer, or its cube, not yet rounded.
    pub layer: f32,
    /// The level of detail.
    pub level: Level,
    /// What is added to that level.
    pub bias: f32,
    /// What is added to the texels' coordinates.
    pub offset: [i32; 3],
    /// The depth that a shadow texture's texels are compared with.
    pub compare: Option<f32>,
}

/// Where a [`Sample`] takes its level of detail from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    /// It is implicit, and a lone invocation has no quad to find it by: the answerer decides.
    Unknown,
    /// It is this.
    Given(f32),
    /// How the position changes along x and along y: as the shader says, or else coarsely across
    /// the quad.
    Slopes([[f32; 3]; 2]),
}

fn unanswered<T>() -> Result<T, String> {
    Err("nothing answers for it".into())
}

/// Answers for the textures and storage images of a run; [`Images`](super::Images) does so from
/// memory. An error's text says what is wrong with the binding. Several threads may ask at once.
pub trait Textures: Sync {
    /// How large it is.
    fn extent(&self, _: Binding) -> Result<Extent, String> {
        unanswered()
    }

    /// The filtered texel; with a depth to compare, the share that passes, as the first component.
    fn sample(&self, _: Binding, _: &Sample) -> Result<Texel, String> {
        unanswered()
    }

    /// One component, or the comparison, of the four texels that a linear filter reads in level 0.
    fn gather(&self, _: Binding, _: &Sample, _component: usize) -> Result<Texel, String> {
        unanswered()
    }

    /// The level that a read would use, and its level of detail before that is clamped.
    fn level_of_detail(&self, _: Binding, _: &Sample) -> Result<[f32; 2], String> {
        unanswered()
    }

    /// A texel of a texture or a storage image, at a place within its extent.
    fn load(&self, _: Binding, _: Place) -> Result<Texel, String> {
        unanswered()
    }

    /// Writes a texel, already rounded to the image's format, at a place within its extent.
    fn store(&self, _: Binding, _: Place, _: Texel) -> Result<(), String> {
        unanswered()
    }
}
