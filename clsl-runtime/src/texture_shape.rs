//! The shapes of textures and storage images, and the keywords that name them.

use core::fmt;

use crate::{Dimension, TexelKind};

/// The shape of a texture or a storage image, and the kind of number that shaders read from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureShape {
    /// How the texels are arranged.
    pub dimension: Dimension,
    /// Whether the texture has array layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
    /// Whether the texture holds depths that are read through a comparison sampler.
    pub shadow: bool,
    /// The kind of number that shaders read from it.
    pub texel: TexelKind,
}

impl TextureShape {
    /// Iterates over the shapes of all the texture types, apart from subpass inputs.
    pub fn textures() -> impl Iterator<Item = Self> {
        Self::all().filter(|shape| shape.dimension != Dimension::Subpass)
    }

    /// Iterates over the shapes of all the subpass input types.
    pub fn subpass_inputs() -> impl Iterator<Item = Self> {
        Self::all().filter(|shape| shape.dimension == Dimension::Subpass)
    }

    fn all() -> impl Iterator<Item = Self> {
        let flags = [(false, false), (true, false), (false, true)];
        TexelKind::ALL
            .iter()
            .flat_map(|&texel| Dimension::ALL.iter().map(move |&dimension| (texel, dimension)))
            .flat_map(|(texel, dimension)| [false, true].map(|arrayed| (texel, dimension, arrayed)))
            .flat_map(move |(texel, dimension, arrayed)| {
                flags.map(|(multisampled, shadow)| Self {
                    dimension,
                    arrayed,
                    multisampled,
                    shadow,
                    texel,
                })
            })
            .filter(|shape| shape.exists())
    }

    /// Iterates over the shapes of all the storage image types.
    pub fn images() -> impl Iterator<Item = Self> {
        Self::textures().filter(|shape| !shape.shadow)
    }

    /// Whether GPUs have textures of this shape.
    pub fn exists(self) -> bool {
        let plain_only =
            matches!(self.dimension, Dimension::D3 | Dimension::Buffer | Dimension::Subpass);
        let is_flat = matches!(self.dimension, Dimension::D2 | Dimension::Subpass);
        !(plain_only && (self.arrayed || self.shadow))
            && (!self.multisampled || (is_flat && !self.shadow))
            && (!self.shadow || self.texel == TexelKind::Float)
    }

    /// Whether a texture of this shape has mip levels, and so can be sampled.
    pub fn has_levels(self) -> bool {
        !self.multisampled && !matches!(self.dimension, Dimension::Buffer | Dimension::Subpass)
    }

    /// Returns the number of components in a position, a derivative or an offset. This is 3 for a
    /// cube, which is addressed by direction.
    pub fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// Returns the number of components in a texture coordinate, including the layer.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.arrayed)
    }

    /// Returns the number of components in a storage image coordinate. For a cube, the third is the
    /// face index, with six faces per layer.
    pub fn image_coordinates(self) -> u8 {
        self.coordinates().min(3)
    }

    /// Returns the number of components in the texture's size, including the number of layers. A
    /// cube face's size has two.
    pub fn size_components(self) -> u8 {
        self.coordinates() - u8::from(self.dimension == Dimension::Cube)
    }

    /// The texture type's keyword without its colon, such as `usampler-cube-array`.
    pub fn texture_name(self) -> impl fmt::Display {
        TypeName(self, if self.dimension == Dimension::Subpass { "subpass" } else { "sampler" })
    }

    /// The storage image type's keyword without its colon, such as `image2d`.
    pub fn image_name(self) -> impl fmt::Display {
        TypeName(self, "image")
    }

    /// Looks up a texture type by its keyword, given without the colon.
    pub fn from_texture_name(name: &str) -> Option<Self> {
        Self::from_name(name, "sampler").or_else(|| Self::from_name(name, "subpass"))
    }

    /// Looks up a storage image type by its keyword, given without the colon.
    pub fn from_image_name(name: &str) -> Option<Self> {
        Self::from_name(name, "image").filter(|shape| !shape.shadow)
    }

    fn from_name(name: &str, stem: &str) -> Option<Self> {
        let (prefix, mut rest) = name.split_once(stem)?;
        let texel = *TexelKind::ALL.iter().find(|&&texel| texel_prefix(texel) == prefix)?;
        let mut take = |part| rest.strip_prefix(part).map(|after| rest = after).is_some();
        let dimension = *Dimension::ALL.iter().find(|&&each| take(dimension_suffix(each)))?;
        let (multisampled, arrayed, shadow) = (take("-ms"), take("-array"), take("-shadow"));
        let shape = Self { dimension, arrayed, multisampled, shadow, texel };
        let suits_stem = (stem == "subpass") == (dimension == Dimension::Subpass);
        (rest.is_empty() && suits_stem && shape.exists()).then_some(shape)
    }
}

fn texel_prefix(texel: TexelKind) -> &'static str {
    match texel {
        TexelKind::Float => "",
        TexelKind::Int => "i",
        TexelKind::Uint => "u",
    }
}

fn dimension_suffix(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Cube => "-cube",
        Dimension::Buffer => "-buffer",
        Dimension::Subpass => "-input",
        numbered => numbered.name(),
    }
}

struct TypeName(TextureShape, &'static str);

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(shape, stem) = self;
        write!(f, "{}{stem}{}", texel_prefix(shape.texel), dimension_suffix(shape.dimension))?;
        [(shape.multisampled, "-ms"), (shape.arrayed, "-array"), (shape.shadow, "-shadow")]
            .iter()
            .try_for_each(|&(present, suffix)| f.write_str(if present { suffix } else { "" }))
    }
}

/// Returns the keyword of a sampler's type, without its colon.
#[doc(hidden)]
pub const fn sampler_name(shadow: bool) -> &'static str {
    if shadow { "sampler-shadow" } else { "sampler" }
}

/// Returns whether the sampler whose keyword is `name` is a shadow sampler.
#[doc(hidden)]
pub fn sampler_named(name: &str) -> Option<bool> {
    [false, true].into_iter().find(|&shadow| sampler_name(shadow) == name)
}
