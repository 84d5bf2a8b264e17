//! Textures and storage images held in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use clsl_runtime::sampling::{Packing, Reader};
use rustc_hash::FxHashMap;

use super::error::room_for;
use super::{Binding, Error, Extent, Filter, Place, Sample, Sampler, Texel, Textures};
use ir::{Dimension, ImageFormat, TexelKind};

/// The most texels of one level: 4 GiB.
const MOST_TEXELS: usize = 1 << 28;

/// The texels of a texture or a storage image of any shape.
#[derive(Debug)]
pub struct Image {
    extent: Extent,
    /// Each level's texels, in the order of [`places`].
    levels: Arc<[Vec<[AtomicU32; 4]>]>,
}

/// The places of a level, by layer, z, y, x and then sample, as a GPU's copies order them.
fn places(extent: Extent, level: u32) -> impl Iterator<Item = Place> {
    let [width, height, depth] = extent.size_at(level);
    (0..extent.layers * depth * height * width * extent.samples).map(move |index| {
        let (sample, at) = (index % extent.samples, index / extent.samples);
        let texel = [at % width, at / width % height, at / width / height % depth];
        Place { texel, layer: at / width / height / depth, level, sample }
    })
}

impl Image {
    /// Creates an image by calling `texel` for each [`Place`].
    pub fn new(extent: Extent, mut texel: impl FnMut(Place) -> Texel) -> Result<Self, Error> {
        let Extent { size: [width, height, depth], layers, levels, samples } = extent;
        let count = [width, height, depth, layers, samples]
            .into_iter()
            .try_fold(1usize, |count, side| count.checked_mul(side as usize));
        if !count.is_some_and(|count| (1..=MOST_TEXELS).contains(&count))
            || !(1..=32).contains(&levels)
        {
            let limits = format!("from 1 to {MOST_TEXELS} texels, and from 1 to 32 levels");
            return Err(Error::given(format!("an image has {limits}, and {extent:?} has not")));
        }
        let level = |level| {
            let [width, height, depth] = extent.size_at(level);
            let mut texels = room_for((width * height * depth * layers * samples) as usize)?;
            texels.extend(places(extent, level).map(|place| texel(place).0.map(AtomicU32::new)));
            Ok(texels)
        };
        Ok(Self { extent, levels: (0..levels).map(level).collect::<Result<_, _>>()? })
    }

    /// Returns another handle to the same texels, so that a store through either is visible in
    /// both.
    pub fn share(&self) -> Self {
        Self { extent: self.extent, levels: Arc::clone(&self.levels) }
    }

    /// Decodes an image from `bytes`, which hold tightly packed texels of `format`, one mip level
    /// after another.
    pub fn from_bytes(extent: Extent, format: ImageFormat, bytes: &[u8]) -> Result<Self, Error> {
        let packing = Packing::of(format);
        let (mut texels, mut needed) = (bytes.chunks_exact(packing.bytes()), 0);
        let image = Self::new(extent, |_| {
            needed += packing.bytes();
            packing.read(texels.next().unwrap_or_default())
        })?;
        if needed != bytes.len() {
            return Err(Error::given(format!(
                "this image of {format} takes {needed} bytes, not {}",
                bytes.len()
            )));
        }
        Ok(image)
    }

    /// Encodes the texels in `format`, in the layout that [`from_bytes`](Self::from_bytes) accepts.
    pub fn to_bytes(&self, format: ImageFormat) -> Vec<u8> {
        let packing = Packing::of(format);
        let stored =
            |texel| packing.encode(read(texel)).to_le_bytes().into_iter().take(packing.bytes());
        self.levels.iter().flatten().flat_map(stored).collect()
    }

    /// Returns the image's size, and its numbers of layers, levels and samples.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The texel at `place`, if there is one.
    pub fn get(&self, place: Place) -> Option<Texel> {
        self.cells(place).map(read)
    }

    fn cells(&self, place: Place) -> Option<&[AtomicU32; 4]> {
        let ([width, height, depth], [x, y, z]) = (self.extent.size_at(place.level), place.texel);
        let index = || {
            (((place.layer * depth + z) * height + y) * width + x) * self.extent.samples
                + place.sample
        };
        self.extent.contains(place).then(|| &self.levels[place.level as usize][index() as usize])
    }
}

fn read(cells: &[AtomicU32; 4]) -> Texel {
    Texel(cells.each_ref().map(|cell| cell.load(Relaxed)))
}

/// An implementation of [`Textures`] that holds images and samplers in memory, by group and
/// binding, and samples them as a Vulkan device does.
#[derive(Debug, Default)]
pub struct Images {
    images: FxHashMap<[u32; 3], (Image, Sampler)>,
    samplers: FxHashMap<[u32; 3], Sampler>,
}

impl Images {
    /// Creates an empty set of images.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a texture or a storage image. For a storage image, `sampler` is ignored.
    #[must_use]
    pub fn with(self, group: u32, binding: u32, image: Image, sampler: Sampler) -> Self {
        self.with_array(group, binding, [image], sampler)
    }

    /// Binds an array of textures.
    #[must_use]
    pub fn with_array(
        mut self,
        group: u32,
        binding: u32,
        images: impl IntoIterator<Item = Image>,
        sampler: Sampler,
    ) -> Self {
        self.images.extend(
            (0..).zip(images).map(|(element, image)| ([group, binding, element], (image, sampler))),
        );
        self
    }

    /// Binds a sampler that is declared apart from any texture, or an array of them.
    #[must_use]
    pub fn with_samplers(mut self, group: u32, binding: u32, samplers: &[Sampler]) -> Self {
        self.samplers.extend((0..).zip(samplers).map(|(index, &it)| ([group, binding, index], it)));
        self
    }

    /// Returns the image at a binding, including anything that shaders have stored in it.
    pub fn get(&self, group: u32, binding: u32) -> Option<&Image> {
        self.images.get(&[group, binding, 0]).map(|(image, _)| image)
    }

    fn bound(&self, at: Binding) -> Result<&(Image, Sampler), String> {
        let bound =
            self.images.get(&[at.group, at.binding, at.element]).ok_or("no image is bound")?;
        let Extent { size: [width, height, depth], layers, samples, .. } = bound.0.extent;
        let (fits, faces) = match at.shape.dimension {
            Dimension::D1 | Dimension::Buffer => (height == 1 && depth == 1, 1),
            Dimension::D2 | Dimension::Subpass => (depth == 1, 1),
            Dimension::D3 => (true, 1),
            Dimension::Cube => (depth == 1 && width == height, 6),
        };
        let layered = if at.shape.arrayed { layers.is_multiple_of(faces) } else { layers == faces };
        if !(fits && layered && (at.shape.multisampled || samples == 1)) {
            return Err(format!(
                "{:?} does not suit a :{}",
                bound.0.extent,
                at.shape.texture_name()
            ));
        }
        Ok(bound)
    }

    fn reading<T>(
        &self,
        at: Binding,
        sample: &Sample,
        read: impl FnOnce(Reader) -> Result<T, String>,
    ) -> Result<T, String> {
        let (image, own) = self.bound(at)?;
        let sampler = at.sampler.map_or(Some(own), |place| self.samplers.get(&place));
        let sampler = *sampler.ok_or("the sampler that it is read through is not bound")?;
        if sample.compare.is_some() && sampler.compare.is_none() {
            return Err("a shadow texture needs a comparison sampler".into());
        }
        let log2_of_root = |square: f64| square.sqrt().log2();
        let texel = &|place| image.get(place).unwrap_or_default();
        read(Reader { shape: at.shape, extent: image.extent, sampler, texel, log2_of_root })
    }
}

impl Textures for Images {
    fn extent(&self, at: Binding) -> Result<Extent, String> {
        Ok(self.bound(at)?.0.extent)
    }

    fn sample(&self, at: Binding, sample: &Sample) -> Result<Texel, String> {
        self.reading(at, sample, |reader| {
            let Sampler { filter, mipmaps, .. } = reader.sampler;
            if at.shape.texel != TexelKind::Float && [filter, mipmaps].contains(&Filter::Linear) {
                return Err("an integer texture needs a sampler with nearest filtering, both \
                            within and between levels"
                    .into());
            }
            Ok(reader.sample(sample))
        })
    }

    fn gather(&self, at: Binding, sample: &Sample, component: usize) -> Result<Texel, String> {
        self.reading(at, sample, |reader| Ok(reader.gather(sample, component)))
    }

    fn level_of_detail(&self, at: Binding, sample: &Sample) -> Result<[f32; 2], String> {
        self.reading(at, sample, |reader| Ok(reader.levels(sample).map(|level| level as f32)))
    }

    fn load(&self, at: Binding, place: Place) -> Result<Texel, String> {
        Ok(self.bound(at)?.0.get(place).ok_or("it has no such texel")?)
    }

    fn store(&self, at: Binding, place: Place, texel: Texel) -> Result<(), String> {
        let cells = self.bound(at)?.0.cells(place).ok_or("it has no such texel")?;
        cells.iter().zip(texel.0).for_each(|(cell, bits)| cell.store(bits, Relaxed));
        Ok(())
    }
}
