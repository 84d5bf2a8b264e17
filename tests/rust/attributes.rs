//! Attributes on generated types, and glam's types in a `Vertex`.

use std::collections::HashSet;

use clsl::wgpu::Vertices;
use serde_json::json;

use crate::typed_runs::points;
use crate::webgpu::gpu;

mod saved {
    clsl::clsl! {
        #![derive(serde::Serialize)]
        #![cfg_attr(test, derive(serde::Deserialize))]
        #![type_attribute(card::Material, serde(default, rename_all = "camelCase"))]
        #![type_attribute(Cell, derive(Eq, Hash))]
        #![type_attribute(Blend, derive(Eq, PartialOrd, Ord))]

        (define-enum blend :opaque :mask)
        (define-flags maps :normal :metal)
        (define-struct cell (at :ivec2) (mode blend) (maps maps))
        (define-shader place :vertex ((at :vec2)) (vec4 at 0 1))
        (define-shader shade :fragment (&uniform (own-cell cell) (fade-rate :float :value 0.5))
          (* fade-rate (vec4 (float (cell-at own-cell)) 0 1)))
        (define-program card :vertex place :fragment shade)
        (define-program twin :vertex place :fragment shade)
    }
}

#[test]
fn every_generated_type_has_the_derives_and_one_has_attributes_of_its_own() {
    use saved::*;
    let own_cell = Cell { at: [1, 2], mode: Blend::Mask, maps: Maps::METAL };
    let cell = json!({ "at": [1, 2], "mode": "Mask", "maps": 2 });
    let loaded: card::Material = serde_json::from_value(json!({ "ownCell": cell })).unwrap();
    assert_eq!(loaded, card::Material { own_cell, fade_rate: 0.5 });
    assert_eq!(
        json!(twin::Material { own_cell, fade_rate: 1.0 }),
        json!({ "own_cell": cell, "fade_rate": 1.0 })
    );
    assert_eq!(json!(card::Vertex { at: [3.0, 4.0] }), json!({ "at": [3.0, 4.0] }));
    assert_eq!(HashSet::from([own_cell, own_cell]).len(), 1);
}

clsl::clsl! {
    #![glam_vertices]
    (define-shader place :vertex
        ((lead :float) (color :vec4) (turn :mat2) (ids :uvec3) (model :mat4x3 :step :instance))
      (values (vec4 0 0 0 1)
              (vec4 (+ lead (w color)) (y (* turn (vec2 1 10)))
                    (float (z ids)) (z (* model (vec4 1))))))
    (define-shader show :fragment ((value :vec4)) value)
    (define-program posed :vertex place :fragment show)
}

#[test]
fn a_vertex_of_glams_types_is_packed_whatever_their_alignment() {
    use glam::*;
    let turn = Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]);
    let last = posed::Vertex { lead: 1.0, color: Vec4::W * 20.0, turn, ids: UVec3::new(5, 6, 7) };
    let vertices = &Vertices::new(&gpu().device, &[Default::default(), last]);
    let model = Affine3A::from_translation(Vec3::Z * 8.0);
    let instances = &Vertices::new(&gpu().device, &[Default::default(), posed::Instance { model }]);
    let buffers = posed::VertexBuffers { vertices, instances };
    assert_eq!(points(posed::PROGRAM, (), buffers, [1, 2, 2]), [[21.0, 42.0, 7.0, 9.0]]);
}
