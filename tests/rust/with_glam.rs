//! `#![glam]`: generated structs hold glam's types, and pack to the same bytes.

use clsl::wgpu::Vertices;
use clsl::{Layout, VertexData};
use glam::{Affine3A, DVec2, IVec2, Mat2, Mat3, Mat4, Vec3, Vec4};

use crate::typed_runs::points;
use crate::webgpu::gpu;

macro_rules! both_ways {
    ($text:literal) => {
        clsl::clsl! { #![glam] pub mod with { $text } }
        clsl::clsl! { pub mod without { $text } }
    };
}

both_ways! { r#"
    (define-struct lamp (power :float) (color :vec4) (corners (:array :vec3 2)) (turn :mat2)
                        (tint :vec4 :format :unorm8x4))
    (define-constant +up+ (vec3 0 1 0))
    (define-shader shade :fragment
        (&uniform (view :mat4) (normals :mat3 :value (mat3 2)) (place :mat4x3) (cell :ivec2)
                  (far :dfvec2) (odd :mat2x4) (lamps (:array lamp 2)))
      1.0)
    (define-program card :fragment shade)
"# }

mod renamed {
    pub use glam as math;
}

clsl::clsl! {
    #![glam(crate::with_glam::renamed::math)]
    (define-struct spot (at :vec3) (joint :mat4x3) (flat :mat3x2) (far :dmat4x3))
}

// This one has no glam of its own.
clsl::clsl! {
    use with;
    (define-struct room (key lamp) (size :vec2))
    (define-constant +key+ (list :power 1 :color (vec4 2) :corners (list (vec3 3) (vec3 4))
                                 :turn (mat2 5) :tint (vec4 1))
      :type lamp)
    (define-shader place :vertex ((room room) (key lamp :buffer :instance))
      (values (vec4 0 0 0 1)
              (vec4 (w (lamp-color (room-key room))) (y (room-size room))
                    (z (aref (lamp-corners key) 1)) (x (lamp-tint key)))))
    (define-shader show :fragment ((seen :vec4)) seen)
    (define-program hall :vertex place :fragment show)
}

#[test]
fn a_block_of_glams_types_packs_as_one_of_arrays_does() {
    let numbers: [f32; 16] = std::array::from_fn(|index| index as f32);
    let (view, place) = (Mat4::from_cols_array(&numbers), Affine3A::from_cols_slice(&numbers));
    let ours = with::card::Material {
        view,
        place,
        cell: IVec2::new(-1, 2),
        far: DVec2::new(0.1, 3.0),
        lamps: [KEY; 2],
        ..Default::default()
    };
    let lamp = without::Lamp {
        power: 1.0,
        color: [2.0; 4],
        corners: [[3.0; 3], [4.0; 3]],
        turn: [[5.0, 0.0], [0.0, 5.0]],
        tint: KEY.tint,
    };
    let plain = without::card::Material {
        view: [
            [0.0, 1.0, 2.0, 3.0],
            [4.0, 5.0, 6.0, 7.0],
            [8.0, 9.0, 10.0, 11.0],
            [12.0, 13.0, 14.0, 15.0],
        ],
        place: [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0], [6.0, 7.0, 8.0], [9.0, 10.0, 11.0]],
        cell: [-1, 2],
        far: [0.1, 3.0],
        lamps: [lamp; 2],
        ..Default::default()
    };
    assert_eq!(ours.pack_uniforms(), plain.pack_uniforms());

    let (mut stored, mut attributes) = ([0; 256], Vec::new());
    clsl::pack_value::<without::Lamp>(&lamp, Layout::Std430, &mut stored);
    assert_eq!(clsl::unpack_value::<with::Lamp>(Layout::Std430, &stored), Some(KEY));
    KEY.write_attributes(&mut |bytes| attributes.extend_from_slice(bytes));
    assert_eq!(attributes, clsl::bytemuck::bytes_of(&lamp));
}

#[test]
fn defaults_and_constants_are_glams_too_and_a_matrix_starts_as_zeros() {
    let block = with::card::Material::default();
    assert_eq!(
        (block.view, block.normals, block.odd),
        (Mat4::ZERO, Mat3::IDENTITY * 2.0, [[0.0; 4]; 2])
    );
    assert_eq!((with::UP, without::UP, Spot::default().at), (Vec3::Y, [0.0, 1.0, 0.0], Vec3::ZERO));
    assert_eq!(
        (KEY.color, KEY.corners[1], KEY.turn),
        (Vec4::splat(2.0), Vec3::splat(4.0), Mat2::IDENTITY * 5.0)
    );
}

#[test]
fn structs_of_glams_types_feed_a_vertex_shader() {
    let device = &gpu().device;
    let vertices =
        &Vertices::new(device, &[hall::Vertex { room: Room { key: KEY, size: [6.0, 7.0] } }]);
    let buffers = hall::VertexBuffers { vertices, key: &Vertices::new(device, &[KEY]) };
    assert_eq!(points(hall::PROGRAM, (), buffers, [1; 3]), [[2.0, 7.0, 4.0, 1.0]]);
}
