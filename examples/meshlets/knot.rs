//! A trefoil knot, cut into meshlets.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Meshlet, Point};

/// The number of quads along each side of a meshlet, and of meshlets along and around the tube.
const QUADS: u32 = 7;
const PATCHES: [u32; 2] = [36, 6];

#[derive(Default)]
pub struct Mesh {
    pub points: Vec<Point>,
    /// Each has three indices into its meshlet's points, a byte apiece.
    pub triangles: Vec<u32>,
    pub meshlets: Vec<Meshlet>,
}

fn spine(angle: f32) -> Vec3 {
    let (sine, cosine) = (2.0 * angle).sin_cos();
    let (height, reach) = (3.0 * angle).sin_cos();
    Vec3::new(cosine * (2.0 + reach), height, sine * (2.0 + reach)) / 3.0
}

fn point(steps: [u32; 2]) -> Point {
    let [along, around] = [0, 1].map(|axis| {
        let count = QUADS * PATCHES[axis];
        TAU * (steps[axis] % count) as f32 / count as f32
    });
    let ahead = (spine(along + 0.01) - spine(along - 0.01)).normalize();
    let side = ahead.cross(Vec3::Y).normalize();
    let normal = side * around.cos() + side.cross(ahead) * around.sin();
    Point { position: spine(along) + 0.17 * normal, normal }
}

impl Mesh {
    pub fn knot() -> Self {
        let mut mesh = Self::default();
        for [along, around] in grid(PATCHES) {
            let corner = |[x, y]: [u32; 2]| point([QUADS * along + x, QUADS * around + y]);
            let halves = |[x, y]: [u32; 2]| {
                let (first, above) = (x + y * (QUADS + 1), x + (y + 1) * (QUADS + 1));
                [[first, first + 1, above + 1], [first, above + 1, above]]
            };
            let points: Vec<_> = grid([QUADS + 1; 2]).map(corner).collect();
            mesh.add(&points, &Vec::from_iter(grid([QUADS; 2]).flat_map(halves)));
        }
        mesh
    }

    /// Adds a meshlet, and works out its bounds.
    fn add(&mut self, points: &[Point], triangles: &[[u32; 3]]) {
        let centre = points.iter().map(|it| it.position).sum::<Vec3>() / points.len() as f32;
        let normals = triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| points[corner as usize].position);
            (b - a).cross(c - a).normalize()
        });
        let axis = normals.clone().sum::<Vec3>().normalize();
        let cosine = normals.map(|normal| normal.dot(axis)).fold(1.0, f32::min).max(0.0);
        self.meshlets.push(Meshlet {
            centre,
            radius: points.iter().map(|it| it.position.distance(centre)).fold(0.0, f32::max),
            axis,
            spread: (1.0 - cosine * cosine).sqrt(),
            first_point: self.points.len() as u32,
            point_count: points.len() as u32,
            first_triangle: self.triangles.len() as u32,
            triangle_count: triangles.len() as u32,
        });
        self.points.extend(points);
        self.triangles.extend(triangles.iter().map(|[a, b, c]| a | b << 8 | c << 16));
    }
}

/// The x and y of each cell, row by row.
pub fn grid([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}
