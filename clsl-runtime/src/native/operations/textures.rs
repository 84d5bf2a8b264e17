//! The operations on textures. Coordinates are padded with zeros, and end with the layer if the
//! shape has layers.

use core::array::from_fn;

use crate::native::texture::{Component, Texture};
use crate::sampling::{Comparison, Extent, Filter, Level, Place, Reader, Sample, Sampler, Texel};
use crate::{Dimension, TexelKind, TextureShape};

/// A texture that is read through a sampler other than its own.
pub struct Through<'a, T: Component>(pub &'a dyn Texture<T>, pub Sampler);

impl<T: Component> Texture<T> for Through<'_, T> {
    fn extent(&self) -> Extent {
        self.0.extent()
    }

    fn texel(&self, place: Place) -> [T; 4] {
        self.0.texel(place)
    }

    fn sampler(&self) -> Sampler {
        self.1
    }
}

/// The texture's extent, in which an empty dimension counts as 1.
fn extent<T: Component>(texture: &dyn Texture<T>) -> Extent {
    let Extent { size, layers, levels, samples } = texture.extent();
    let [layers, levels, samples] = [layers, levels, samples].map(|count| count.max(1));
    Extent { size: size.map(|side| side.max(1)), layers, levels, samples }
}

fn texel<T: Component>(texture: &dyn Texture<T>, place: Place) -> [T; 4] {
    let extent = texture.extent();
    let exists = extent.contains(place) && !extent.size.contains(&0);
    if exists { texture.texel(place) } else { [T::zeroed(); 4] }
}

/// Filters, or with a `component` to gather, gathers.
pub fn sample<T: Component>(
    texture: &dyn Texture<T>,
    shape: TextureShape,
    coordinates: [f32; 4],
    level: Level,
    offset: [i32; 3],
    compare: Option<f32>,
    component: Option<usize>,
) -> [T; 4] {
    let mut sampler = texture.sampler();
    sampler.compare.get_or_insert(Comparison::LessEqual);
    if T::KIND != TexelKind::Float {
        (sampler.filter, sampler.mipmaps) = (Filter::Nearest, Filter::Nearest);
    }
    let reader = Reader {
        shape,
        extent: extent(texture),
        sampler,
        texel: &|place| Texel(texel(texture, place).map(bytemuck::cast)),
        log2_of_root: |square| libm::log2(libm::sqrt(square)),
    };
    let axes = usize::from(shape.axes());
    let position = from_fn(|axis| if axis < axes { coordinates[axis] } else { 0.0 });
    let sample = &Sample { position, layer: coordinates[axes], level, bias: 0.0, offset, compare };
    let found = component.map_or_else(|| reader.sample(sample), |it| reader.gather(sample, it));
    found.0.map(bytemuck::cast)
}

pub fn fetch<T: Component>(
    texture: &dyn Texture<T>,
    shape: TextureShape,
    coordinates: [i32; 4],
    [level, sample]: [i32; 2],
    offset: [i32; 3],
) -> [T; 4] {
    let axes = usize::from(shape.axes());
    let along =
        |axis: usize| if axis < axes { coordinates[axis].wrapping_add(offset[axis]) } else { 0 };
    let [layer, level, sample] = [coordinates[axes], level, sample].map(i32::cast_unsigned);
    texel(texture, Place { texel: from_fn(along).map(i32::cast_unsigned), layer, level, sample })
}

/// The size of a level, and then the number of layers.
pub fn texture_size<T: Component>(
    texture: &dyn Texture<T>,
    shape: TextureShape,
    level: i32,
) -> [i32; 4] {
    let (extent, is_cube) = (extent(texture), shape.dimension == Dimension::Cube);
    let [width, height, depth] = extent.size_at(level.cast_unsigned());
    let mut size = [width, height, depth, 0];
    size[usize::from(shape.axes()) - usize::from(is_cube)] =
        extent.layers / if is_cube { 6 } else { 1 };
    size.map(u32::cast_signed)
}

pub fn texture_levels<T: Component>(texture: &dyn Texture<T>) -> i32 {
    extent(texture).levels.cast_signed()
}

pub fn texture_samples<T: Component>(texture: &dyn Texture<T>) -> i32 {
    extent(texture).samples.cast_signed()
}
