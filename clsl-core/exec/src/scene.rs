//! Triangles in memory, which stand for an acceleration structure.

use std::sync::Arc;

/// What rays are traced through. Each ray is tested against every triangle.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The instances, in the order of their indices.
    pub instances: Vec<Instance>,
}

/// Some geometries, placed in a [`Scene`].
#[derive(Clone, Debug)]
pub struct Instance {
    /// What a bottom-level structure would hold. Several instances may share it.
    pub geometries: Arc<[Geometry]>,
    /// The columns of its map from object space to world space. The last is the translation.
    pub transform: [[f32; 3]; 4],
    /// A number of 24 bits, which shaders can read.
    pub custom_data: u32,
    /// A ray meets the instance only if its mask shares a bit with this.
    pub mask: u8,
}

impl Instance {
    /// Creates an instance of `geometries` that is not moved, and that every ray can meet.
    pub fn new(geometries: impl Into<Arc<[Geometry]>>) -> Self {
        let transform = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
        Self { geometries: geometries.into(), transform, custom_data: 0, mask: u8::MAX }
    }

    /// The columns of the inverse of its transform.
    pub(super) fn inverse(&self) -> [Vector; 4] {
        let [x, y, z, origin] = self.transform.map(widen);
        let rows = [cross(y, z), cross(z, x), cross(x, y)]
            .map(|row| row.map(|it| it / dot(x, cross(y, z))));
        let column = |index: usize| rows.map(|row| row[index]);
        [column(0), column(1), column(2), rows.map(|row| -dot(row, origin))]
    }
}

/// A list of triangles.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// The corners of each. Its front is the side from which they run anticlockwise, in
    /// right-handed coordinates.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// Whether it is marked opaque, which matters to `nearest-hit` with `:trust-opaque`.
    pub is_opaque: bool,
}

/// Intersections are found in doubles, so that no ray slips between two triangles that it can tell
/// apart.
pub(super) type Vector = [f64; 3];

pub(super) fn widen(vector: [f32; 3]) -> Vector {
    vector.map(f64::from)
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The image under `columns` of a point if `weight` is 1, and of a direction if it is 0.
pub(super) fn transform(columns: &[Vector; 4], vector: Vector, weight: f64) -> Vector {
    [0, 1, 2]
        .map(|row| dot([0, 1, 2].map(|it| columns[it][row]), vector) + weight * columns[3][row])
}

/// Where a line crosses a triangle.
pub(super) struct Crossing {
    pub distance: f32,
    pub barycentrics: [f32; 2],
    pub is_front: bool,
}

/// The volume that the line spans with each edge weighs the opposite corner. Two triangles compute
/// the same volume for an edge that they share, so there is no gap between them.
pub(super) fn crossing(
    origin: Vector,
    direction: Vector,
    triangle: [[f32; 3]; 3],
) -> Option<Crossing> {
    let [a, b, c] = triangle.map(|corner| [0, 1, 2].map(|it| f64::from(corner[it]) - origin[it]));
    let weights = [cross(b, c), cross(c, a), cross(a, b)].map(|normal| dot(normal, direction));
    let sum: f64 = weights.iter().sum();
    (sum != 0.0 && weights.iter().all(|weight| weight * sum >= 0.0)).then(|| Crossing {
        distance: (dot(a, cross(b, c)) / sum) as f32,
        barycentrics: [weights[1], weights[2]].map(|weight| (weight / sum) as f32),
        is_front: sum < 0.0,
    })
}
