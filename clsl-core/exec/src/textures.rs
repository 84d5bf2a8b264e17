//! What the executor asks about textures and storage images.

use ir::TextureShape;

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

/// Identifies a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The bind group.
    pub group: u32,
    /// The binding number within the group.
    pub binding: u32,
    /// The index in an array of textures, or 0 if it is not in an array.
    pub element: u32,
    /// The shape that the shader declares.
    pub shape: TextureShape,
    /// The group, binding and array index of the sampler that the shader gives with `:sampler`.
    /// `None` stands for the texture's own.
    pub sampler: Option<[u32; 3]>,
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
    /// The level is implicit, but there is no quad to compute it from, so the [`Textures`]
    /// implementation chooses.
    Unknown,
    /// The level is given explicitly.
    Given(f32),
    /// The level follows from these gradients of the position along x and y. They are either given
    /// by the shader, or are the quad's coarse derivatives.
    Slopes([[f32; 3]; 2]),
}

fn unanswered<T>() -> Result<T, String> {
    Err("no texture is bound there".into())
}

/// Provides the textures and storage images for a run. [`Images`](super::Images) is an
/// implementation that keeps them in memory.
///
/// Methods may be called from several threads at once. An error's text should say what is wrong
/// with the binding.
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
