//! A texture over texels in memory.

use core::fmt;

use super::texture::{Component, Texture};
use crate::ImageFormat;
use crate::sampling::{Extent, Packing, Place, Sampler};

/// A [`Texture`] that borrows its texels.
///
/// They are in the order that you would upload them: tightly packed rows, then slices, then layers,
/// one mip level after another.
///
/// ```
/// use clsl::native::{Extent, Filter, Image, Sampler};
///
/// let heights = [0.0, 1.0, 4.0, 9.0];
/// let sampler = Sampler { filter: Filter::Linear, ..Sampler::default() };
/// let image = Image::new(Extent::flat(2, 2), 1, &heights)?.with_sampler(sampler);
/// # Ok::<(), clsl::native::ImageError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Image<'a, T = f32> {
    extent: Extent,
    sampler: Sampler,
    texels: Texels<'a, T>,
}

#[derive(Clone, Copy)]
enum Texels<'a, T> {
    /// So many numbers for each texel.
    Numbers(usize, &'a [T]),
    Bytes(Packing, &'a [u8]),
}

/// Why an [`Image`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageError {
    /// A dimension is 0, there are more than 32 mip levels, or the size overflows a `usize`.
    Extent(Extent),
    /// The number of channels is not from 1 to 4.
    Channels(usize),
    /// The format does not hold the image's type of number.
    Format(ImageFormat),
    /// The slice does not have the length that the extent needs.
    Length {
        /// The length that it needs.
        needed: usize,
        /// The length that it has.
        given: usize,
    },
}

impl<'a, T: Component> Image<'a, T> {
    /// Creates an image with `channels` numbers for each texel. A missing channel reads as 0, and a
    /// missing alpha as 1.
    pub fn new(extent: Extent, channels: usize, numbers: &'a [T]) -> Result<Self, ImageError> {
        if !(1..=4).contains(&channels) {
            return Err(ImageError::Channels(channels));
        }
        check_length(extent, channels, numbers.len())?;
        Ok(Self { extent, sampler: Sampler::default(), texels: Texels::Numbers(channels, numbers) })
    }

    /// Creates an image whose texels are encoded in `format`.
    pub fn from_bytes(
        extent: Extent,
        format: ImageFormat,
        bytes: &'a [u8],
    ) -> Result<Self, ImageError> {
        if format.texel_kind() != T::KIND {
            return Err(ImageError::Format(format));
        }
        let packing = Packing::of(format);
        check_length(extent, packing.bytes(), bytes.len())?;
        Ok(Self { extent, sampler: Sampler::default(), texels: Texels::Bytes(packing, bytes) })
    }

    /// Replaces the default sampler, which takes the nearest texel and repeats the image.
    #[must_use]
    pub fn with_sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// The number of texels before `place`, which is inside the extent.
    fn position(&self, Place { texel: [x, y, z], layer, level, sample }: Place) -> usize {
        let [width, height, depth] = self.extent.size_at(level);
        let steps = [(depth, z), (height, y), (width, x), (self.extent.samples, sample)];
        let step = |outer: usize, (count, at): (u32, u32)| outer * count as usize + at as usize;
        texel_count(self.extent, level).unwrap_or(0) + steps.into_iter().fold(layer as usize, step)
    }
}

/// The number of texels in the first `levels` mip levels.
fn texel_count(extent: Extent, levels: u32) -> Option<usize> {
    (0..levels).try_fold(0usize, |sum, level| {
        let mut sides = extent.size_at(level).into_iter().chain([extent.layers, extent.samples]);
        sum.checked_add(sides.try_fold(1usize, |count, side| count.checked_mul(side as usize))?)
    })
}

fn check_length(extent: Extent, per_texel: usize, given: usize) -> Result<(), ImageError> {
    let Extent { size: [width, height, depth], layers, levels, samples } = extent;
    if [width, height, depth, layers, levels, samples].contains(&0) || levels > 32 {
        return Err(ImageError::Extent(extent));
    }
    match texel_count(extent, levels).and_then(|count| count.checked_mul(per_texel)) {
        Some(needed) if needed == given => Ok(()),
        Some(needed) => Err(ImageError::Length { needed, given }),
        None => Err(ImageError::Extent(extent)),
    }
}

impl<T: Component> Texture<T> for Image<'_, T> {
    fn extent(&self) -> Extent {
        self.extent
    }

    fn texel(&self, place: Place) -> [T; 4] {
        let mut texel = [T::zeroed(); 4];
        if !self.extent.contains(place) {
            return texel;
        }
        let at = self.position(place);
        match self.texels {
            Texels::Numbers(channels, numbers) => {
                texel[3] = T::ONE;
                texel[..channels].copy_from_slice(&numbers[at * channels..][..channels]);
                texel
            }
            Texels::Bytes(packing, bytes) => packing
                .read(&bytes[at * packing.bytes()..][..packing.bytes()])
                .0
                .map(bytemuck::cast),
        }
    }

    fn sampler(&self) -> Sampler {
        self.sampler
    }
}

impl<T> fmt::Debug for Image<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("Image");
        shown.field("extent", &self.extent).field("sampler", &self.sampler).finish_non_exhaustive()
    }
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extent(extent) => write!(
                f,
                "an image needs dimensions of at least 1 that fit in memory, and at most 32 mip \
                 levels, but this is {extent:?}"
            ),
            Self::Channels(count) => write!(f, "a texel has 1 to 4 channels, not {count}"),
            Self::Format(format) => {
                write!(f, "the format {format} does not hold this image's type of number")
            }
            Self::Length { needed, given } => {
                write!(f, "this image needs a slice of length {needed}, not {given}")
            }
        }
    }
}

impl core::error::Error for ImageError {}
