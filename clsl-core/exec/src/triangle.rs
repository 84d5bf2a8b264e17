//! A triangle's geometry by Vulkan's rules: clipping, coverage, and the weights of its vertices.

use std::ops::Range;

/// Corners are snapped to this many parts of a pixel, as GPUs snap them.
const SUBPIXELS: i64 = 256;
/// How many times wider than the canvas a triangle may be before its sides are clipped.
const GUARD_BAND: f64 = 64.0;

/// A corner in clip space, and how much of each of the drawn triangle's vertices it is made of.
#[derive(Clone, Copy)]
struct Corner {
    position: [f64; 4],
    weights: [f64; 3],
}

/// A triangle on the canvas: a drawn triangle, or a piece of what clipping left of one.
pub(super) struct Piece {
    /// In subpixels, clockwise.
    points: [[i64; 2]; 3],
    corners: [Corner; 3],
    /// The w of each of the drawn triangle's vertices.
    ws: [f64; 3],
    pub is_counter_clockwise: bool,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

/// What a piece has at the centre of a pixel, which may lie outside it.
pub(super) struct Point {
    pub is_covered: bool,
    pub depth: f64,
    pub inverse_w: f64,
    /// The weights of the drawn triangle's vertices, in perspective and on the screen.
    pub smooth: [f64; 3],
    pub linear: [f64; 3],
}

/// Twice the area of a triangle, positive if it runs clockwise with y down.
fn area(a: [i64; 2], b: [i64; 2], c: [i64; 2]) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn clip(polygon: Vec<Corner>, distance: impl Fn([f64; 4]) -> f64) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (index, &corner) in polygon.iter().enumerate() {
        let next = polygon[(index + 1) % polygon.len()];
        let is_inside = distance(corner.position) >= 0.0;
        kept.extend(is_inside.then_some(corner));
        if is_inside != (distance(next.position) >= 0.0) {
            // Always from the inside, so that triangles that share an edge cut it at one point.
            let (from, to) = if is_inside { (corner, next) } else { (next, corner) };
            let share = distance(from.position) / (distance(from.position) - distance(to.position));
            let mix = |from: f64, to: f64| from + share * (to - from);
            kept.push(Corner {
                position: [0, 1, 2, 3].map(|index| mix(from.position[index], to.position[index])),
                weights: [0, 1, 2].map(|index| mix(from.weights[index], to.weights[index])),
            });
        }
    }
    kept
}

/// The pieces of the triangle with these positions in clip space, on a canvas of `size`.
pub(super) fn pieces(positions: [[f64; 4]; 3], size: [u32; 2]) -> Vec<Piece> {
    if !positions.as_flattened().iter().all(|it| it.is_finite()) {
        return Vec::new();
    }
    let corner = |index: usize| Corner {
        position: positions[index],
        weights: [0, 1, 2].map(|it| u8::from(it == index).into()),
    };
    let mut polygon =
        clip(clip((0..3).map(corner).collect(), |[_, _, z, _]| z), |[_, _, z, w]| w - z);
    for (axis, side) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
        polygon = clip(polygon, |position| GUARD_BAND * position[3] + side * position[axis]);
    }
    let piece = |index: usize| {
        let mut corners = [polygon[0], polygon[index - 1], polygon[index]];
        let mut points = corners.map(|Corner { position, .. }| {
            [0, 1].map(|axis| {
                let across = (position[axis] / position[3]).clamp(-GUARD_BAND, GUARD_BAND);
                ((across + 1.0) / 2.0 * f64::from(size[axis]) * SUBPIXELS as f64).round_ties_even()
                    as i64
            })
        });
        let turn = area(points[0], points[1], points[2]);
        if turn < 0 {
            corners.swap(1, 2);
            points.swap(1, 2);
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let pixels = points.map(|point| point[axis].div_euclid(SUBPIXELS));
            let within = |at: i64| at.clamp(0, size[axis].into()) as u32;
            within(pixels.into_iter().fold(i64::MAX, i64::min))
                ..within(pixels.into_iter().fold(i64::MIN, i64::max) + 1)
        });
        let ws = positions.map(|position| position[3]);
        (turn != 0 && corners.iter().all(|corner| corner.position[3] > 0.0)).then_some(Piece {
            points,
            corners,
            ws,
            is_counter_clockwise: turn < 0,
            columns,
            rows,
        })
    };
    (2..polygon.len()).filter_map(piece).collect()
}

impl Piece {
    pub fn at(&self, pixel: [u32; 2]) -> Point {
        let centre = pixel.map(|at| i64::from(at) * SUBPIXELS + SUBPIXELS / 2);
        let whole = area(self.points[0], self.points[1], self.points[2]) as f64;
        let (mut is_covered, mut depth, mut inverse_w, mut over_w) = (true, 0.0, 0.0, [0.0; 3]);
        for (index, Corner { position: [_, _, z, w], weights }) in
            self.corners.into_iter().enumerate()
        {
            let (from, to) = (self.points[(index + 1) % 3], self.points[(index + 2) % 3]);
            let part = area(from, to, centre);
            let is_top_or_left = to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
            is_covered &= part > 0 || (part == 0 && is_top_or_left);
            let share = part as f64 / (whole * w);
            depth += share * z;
            inverse_w += share;
            over_w = [0, 1, 2].map(|vertex| over_w[vertex] + share * weights[vertex]);
        }
        let linear = [0, 1, 2].map(|vertex| over_w[vertex] * self.ws[vertex]);
        Point {
            is_covered,
            depth,
            inverse_w,
            smooth: over_w.map(|weight| weight / inverse_w),
            linear,
        }
    }
}
