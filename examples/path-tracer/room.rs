//! The scene: a room with a lamp, two blocks and a lattice.

use glam::{Affine3A, Quat, Vec3};

use super::{Face, Finish, Lamp};

/// Triangles that are placed together.
pub struct Object {
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// One for each triangle.
    pub faces: Vec<Face>,
    pub transform: Affine3A,
}

impl Object {
    fn new(transform: Affine3A) -> Self {
        Self { triangles: Vec::new(), faces: Vec::new(), transform }
    }

    /// Adds the square that reaches `across` and `along` each way from `centre`.
    fn square(mut self, centre: Vec3, [across, along]: [Vec3; 2], face: Face) -> Self {
        for side in [1.0, -1.0] {
            let corners = [-across - along, across - along, along - across];
            self.triangles.push(corners.map(|corner| (centre + side * corner).into()));
            self.faces.push(Face { normal: across.cross(along).normalize(), ..face });
        }
        self
    }

    /// Whether rays stop at every triangle, so that no shader need be asked.
    pub fn is_opaque(&self) -> bool {
        self.faces.iter().all(|face| face.finish != Finish::Lattice)
    }
}

pub const LAMP: Lamp = Lamp {
    corner: Vec3::new(-0.3, 0.99, -0.3),
    across: Vec3::new(0.6, 0.0, 0.0),
    along: Vec3::new(0.0, 0.0, 0.6),
    emission: Vec3::new(17.0, 14.0, 10.0),
};

fn surface(finish: Finish, albedo: [f32; 3]) -> Face {
    Face { finish, albedo: albedo.into(), normal: Vec3::ZERO, emission: Vec3::ZERO }
}

fn placed(half_size: [f32; 3], turn: Quat, centre: [f32; 3]) -> Object {
    Object::new(Affine3A::from_scale_rotation_translation(half_size.into(), turn, centre.into()))
}

fn block(half_size: [f32; 3], angle: f32, [x, z]: [f32; 2], face: Face) -> Object {
    let empty = placed(half_size, Quat::from_rotation_y(angle), [x, half_size[1] - 1.0, z]);
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    sides.fold(empty, |block, side| {
        let across = Vec3::new(side.y, side.z, side.x);
        block.square(side, [across, side.cross(across)], face)
    })
}

pub fn objects() -> Vec<Object> {
    let ([x, y, z], white) = (Vec3::AXES, surface(Finish::Matte, [0.73; 3]));
    let lamp = Face { emission: LAMP.emission, ..surface(Finish::Matte, [0.0; 3]) };
    let sides = [LAMP.across / 2.0, LAMP.along / 2.0];
    let walls = Object::new(Affine3A::IDENTITY)
        .square(-x, [y, z], surface(Finish::Matte, [0.65, 0.06, 0.05]))
        .square(x, [y, z], surface(Finish::Matte, [0.12, 0.45, 0.15]))
        .square(-y, [x, z], white)
        .square(y, [x, z], white)
        .square(-z, [x, y], white)
        .square(LAMP.corner + sides[0] + sides[1], sides, lamp);
    let lattice = placed([0.33; 3], Quat::from_rotation_x(0.6), [0.45, -0.05, 0.25]).square(
        Vec3::ZERO,
        [x, z],
        surface(Finish::Lattice, [0.2, 0.35, 0.8]),
    );
    vec![
        walls,
        block([0.28, 0.6, 0.28], 0.5, [-0.38, -0.3], surface(Finish::Mirror, [0.9; 3])),
        block([0.28; 3], -0.3, [0.4, 0.35], white),
        lattice,
    ]
}

/// Each of `objects`, with the index of its first face among all their faces.
pub fn numbered(objects: &[Object]) -> impl Iterator<Item = (u32, &Object)> {
    objects.iter().scan(0, |next, object| {
        Some((std::mem::replace(next, *next + object.faces.len() as u32), object))
    })
}
