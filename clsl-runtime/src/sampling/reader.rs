//! Filters texels by the formulas of Vulkan's "Image Operations", in doubles.

use super::{Address, Extent, Filter, Level, Place, Sample, Sampler, Texel};
use crate::channel::nearest;
use crate::{Dimension, TexelKind, TextureShape};

/// For each face of a cube: the directions of its s, of its t, and of its centre.
const FACES: [[[f64; 3]; 3]; 6] = [
    [[0.0, 0.0, -1.0], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]],
    [[0.0, 0.0, 1.0], [0.0, -1.0, 0.0], [-1.0, 0.0, 0.0]],
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]],
    [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, -1.0, 0.0]],
    [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0]],
    [[-1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, -1.0]],
];

/// A direction in the terms of `face`.
fn on_face(face: usize, direction: [f64; 3]) -> [f64; 3] {
    FACES[face].map(|axis| (0..3).map(|index| axis[index] * direction[index]).sum())
}

/// The face that a direction meets, and the place there, from 0 to 1.
fn project(direction: [f64; 3]) -> (usize, [f64; 3]) {
    let towards = |&face: &usize| on_face(face, direction)[2];
    let face = (0..6).max_by(|a, b| towards(a).total_cmp(&towards(b))).unwrap_or(0);
    let [s, t, major] = on_face(face, direction);
    (face, [(s / major + 1.0) / 2.0, (t / major + 1.0) / 2.0, 0.0])
}

/// Reads one texture. No coordinate makes it fail.
pub struct Reader<'a> {
    /// The shape that the shader declares.
    pub shape: TextureShape,
    /// The texture's dimensions, of which none is 0.
    pub extent: Extent,
    /// The sampler. It does not filter integers, and it compares if the shape has depths.
    pub sampler: Sampler,
    /// Gives the texel at a place.
    pub texel: &'a dyn Fn(Place) -> Texel,
    /// The binary logarithm of a square root, which `core` can't compute.
    pub log2_of_root: fn(f64) -> f64,
}

/// Where a read lies in one level.
struct Spot {
    /// The first layer of the cube, or the layer.
    layer: u32,
    face: Option<usize>,
    level: u32,
    /// In texels, with the offset.
    at: [f64; 3],
}

impl Reader<'_> {
    fn is_cube(&self) -> bool {
        self.shape.dimension == Dimension::Cube
    }

    fn axes(&self) -> usize {
        usize::from(self.shape.axes()) - usize::from(self.is_cube())
    }

    /// The level to read, and the level of detail before it is clamped and rounded.
    pub fn levels(&self, sample: &Sample) -> [f64; 2] {
        let squared = |slope: [f32; 3]| {
            let (position, mut slope) = (sample.position.map(f64::from), slope.map(f64::from));
            if self.is_cube() {
                let face = project(position).0;
                let ([s, t, major], [ds, dt, grows]) =
                    (on_face(face, position), on_face(face, slope));
                slope = [ds * major - s * grows, dt * major - t * grows, 0.0]
                    .map(|it| it / (2.0 * major * major));
            }
            slope
                .iter()
                .zip(self.extent.size)
                .map(|(it, side)| it * f64::from(side))
                .map(|texels| texels * texels)
                .sum::<f64>()
        };
        let detail = f64::from(sample.bias)
            + match sample.level {
                Level::Unknown => 0.0,
                Level::Given(level) => level.into(),
                Level::Slopes([x, y]) => (self.log2_of_root)(squared(x).max(squared(y))),
            };
        let level = detail.max(0.0).min((self.extent.levels - 1).into());
        [
            if self.sampler.mipmaps == Filter::Linear { level } else { ceiling(level + 0.5) - 1.0 },
            detail,
        ]
    }

    fn spot(&self, sample: &Sample, level: u32) -> Spot {
        let (mut position, mut face, mut faces) = (sample.position.map(f64::from), None, 1);
        if self.is_cube() {
            let (met, place) = project(position);
            (position, face, faces) = (place, Some(met), 6);
        }
        let last = (self.extent.layers / faces).saturating_sub(1);
        let layer = (nearest(sample.layer.into()) as u32).min(last) * faces;
        let size = self.extent.size_at(level);
        let at = [0, 1, 2]
            .map(|axis| position[axis] * f64::from(size[axis]) + f64::from(sample.offset[axis]));
        Spot { layer, face, level, at }
    }

    /// The filtered texel, or the share of texels that pass the comparison.
    pub fn sample(&self, sample: &Sample) -> Texel {
        let Sampler { filter, mipmaps, .. } = self.sampler;
        let level = self.levels(sample)[0];
        if (filter, mipmaps) == (Filter::Nearest, Filter::Nearest) {
            return self.nearest(sample, &self.spot(sample, level as u32));
        }
        let mut sum = [0.0; 4];
        let mut add = |weight: f64, texel: &dyn Fn() -> Texel| {
            if weight != 0.0 {
                sum.iter_mut()
                    .zip(texel().floats())
                    .for_each(|(sum, it)| *sum += weight * f64::from(it));
            }
        };
        let fraction = level - floor(level);
        for (level, share) in [(floor(level), 1.0 - fraction), (ceiling(level), fraction)] {
            let spot = self.spot(sample, level as u32);
            if filter == Filter::Nearest {
                add(share, &|| self.nearest(sample, &spot));
                continue;
            }
            for corner in 0..1 << self.axes() {
                let (texel, weight) = self.corner(&spot, corner);
                add(share * weight, &|| self.read(sample, &spot, texel));
            }
        }
        sum.map(|component| component as f32).into()
    }

    /// One component of the four texels that a linear filter reads in level 0.
    pub fn gather(&self, sample: &Sample, component: usize) -> Texel {
        let spot = self.spot(sample, 0);
        let read = |corner| self.read(sample, &spot, self.corner(&spot, corner).0).0[component % 4];
        Texel([0b10, 0b11, 0b01, 0b00].map(read))
    }

    fn nearest(&self, sample: &Sample, spot: &Spot) -> Texel {
        let (texel, side) =
            (spot.at.map(|at| floor(at) as i64), self.extent.size_at(spot.level)[0]);
        self.read(
            sample,
            spot,
            if self.is_cube() { texel.map(|at| at.clamp(0, i64::from(side) - 1)) } else { texel },
        )
    }

    /// One of the texels around a spot, a bit of `corner` for each axis, and its weight.
    fn corner(&self, spot: &Spot, corner: u32) -> ([i64; 3], f64) {
        let (mut texel, mut weight) = ([0; 3], 1.0);
        for (axis, texel) in texel.iter_mut().enumerate().take(self.axes()) {
            let (at, further) = (spot.at[axis] - 0.5, corner >> axis & 1);
            *texel = (floor(at) as i64).saturating_add(further.into());
            weight *= if further == 1 { at - floor(at) } else { 1.0 - (at - floor(at)) };
        }
        (texel, weight)
    }

    /// A texel that may lie past the edges, compared with the sample's depth if it has one.
    fn read(&self, sample: &Sample, spot: &Spot, mut texel: [i64; 3]) -> Texel {
        let size = self.extent.size_at(spot.level).map(i64::from);
        let mut layer = spot.layer;
        if let Some(mut face) = spot.face {
            let ([x, y, _], side) = (texel, size[0]);
            let [inner_x, inner_y] = [x, y].map(|at| at.clamp(0, side - 1));
            if x != inner_x && y != inner_y {
                return self.cube_corner(
                    [[inner_x, inner_y, 0], [x, inner_y, 0], [inner_x, y, 0]]
                        .map(|it| self.read(sample, spot, it)),
                );
            }
            if [x, y] != [inner_x, inner_y] {
                // Just past an edge, a direction meets the neighbouring face at the same place
                // along it.
                let across = |at: i64| {
                    ((2.0 * at as f64 + 1.0) / side as f64 - 1.0)
                        .clamp(-1.000_000_001, 1.000_000_001)
                };
                let [s, t, centre] = FACES[face];
                let place;
                (face, place) =
                    project([0, 1, 2].map(|it| s[it] * across(x) + t[it] * across(y) + centre[it]));
                texel = place.map(|at| ((at * side as f64) as i64).clamp(0, side - 1));
            }
            layer += face as u32;
        }
        let texel =
            [0, 1, 2].map(|axis| wrap(self.sampler.address, texel[axis], size[axis]) as u32);
        let stored = (self.texel)(Place { texel, layer, level: spot.level, sample: 0 });
        match sample.compare.zip(self.sampler.compare) {
            Some((depth, test)) => {
                [f32::from(u8::from(test.passes(depth, stored.floats()[0]))); 4].into()
            }
            None => stored,
        }
    }

    /// A cube has no texel past a corner, where the mean of the three that meet there stands in.
    fn cube_corner(&self, three: [Texel; 3]) -> Texel {
        let mean = |index: usize| {
            (three.iter().map(|it| f64::from(it.floats()[index])).sum::<f64>() / 3.0) as f32
        };
        if self.shape.texel == TexelKind::Float { [0, 1, 2, 3].map(mean).into() } else { three[0] }
    }
}

fn wrap(address: Address, at: i64, side: i64) -> i64 {
    match address {
        Address::Repeat => at.rem_euclid(side),
        Address::Mirror => at.rem_euclid(2 * side).min(2 * side - 1 - at.rem_euclid(2 * side)),
        Address::Clamp => at.clamp(0, side - 1),
    }
}

fn floor(x: f64) -> f64 {
    const WHOLE: f64 = (1u64 << 52) as f64;
    let truncated = if x.abs() < WHOLE { x as i64 as f64 } else { x };
    if truncated > x { truncated - 1.0 } else { truncated }
}

fn ceiling(x: f64) -> f64 {
    -floor(-x)
}
