//! Each input and each kind of field, shown as a colour in a column of its own.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::storage::ShaderBuffer;
use clsl_bevy::{Buffer, ClslPlugin};

use crate::game::{Game, square};

clsl_bevy::clsl! {
    (define-uniform *palette* (:array :vec3) :storage :read)
    (define-uniform *ramp* :sampler2d :sampler nil)
    (define-uniform *filter* :sampler)

    (define-material columns
      // The card is a quarter of the size that it should be, until it is displaced.
      (:displace (position world-position world-from-local tag uv)
        (let ((origin (xyz (* world-from-local (vec4 0 0 0 1)))))
          (+ position (- world-position origin)
             (* (/ (float tag) 7) (vec3 (- (x uv) 1/2) (- 1/2 (y uv)) 0)))))
      (:surface (uv uv-b color normal tangent world-position view-direction front-facing tag time
                 camera-position view-from-world world-from-view viewport fragment-coord)
        (surface :base-color
                 (vec4 (case (truncate (* 16 (x uv)))
                         (0 (vec3 uv 0))
                         (1 (vec3 uv-b 0))
                         (2 (rgb color))
                         (3 normal)
                         (4 (xyz tangent))
                         (5 (/ world-position 8))
                         (6 view-direction)
                         (7 (vec3 (if front-facing 1 0) (/ (float tag) 10) time))
                         (8 (/ camera-position 8))
                         (9 (/ (xyz (* view-from-world (vec4 0 0 0 1))) -8))
                         (10 (/ (xyz (* world-from-view (vec4 1 0 0 1))) 8))
                         (11 (vec3 (/ (xy fragment-coord) (zw viewport)) 0))
                         (12 (aref *palette* 1))
                         (t (rgb (sample *ramp* (vec2 0.375) :sampler *filter* :level 0))))
                       1))))
}

#[test]
fn each_input_and_each_resource_holds_what_bevy_was_given() {
    let game = &mut Game::new(ClslPlugin::<Columns>::default());
    let (place, eye) = (vec3(2.0, 3.0, 1.0), vec3(2.0, 3.0, 6.0));
    game.exact_camera((Camera3d::default(), square(2.0), Transform::from_translation(eye)));
    let card = Mesh::from(Rectangle::new(0.5, 0.5))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, vec![[0.3, 0.7]; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[0.1, 0.5, 0.9, 1.0]; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![[0.6, 0.0, 0.8]; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, vec![[0.0, 1.0, 0.0, 1.0]; 4]);

    let mut buffers = game.app.world_mut().resource_mut::<Assets<ShaderBuffer>>();
    let palette = Buffer::from_slice(&mut buffers, &[[1.0; 3], [0.2, 0.4, 0.6]]);
    let (size, texels) = (Extent3d { width: 2, ..default() }, vec![255, 0, 0, 0, 0, 0, 255, 0]);
    let (format, usage) = (TextureFormat::Rgba8Unorm, RenderAssetUsages::default());
    // With its own sampler, a quarter of the second texel would show.
    let ramp = game.add(Image::new(size, TextureDimension::D2, texels, format, usage));
    let filter = game.add(Image { sampler: ImageSampler::nearest(), ..default() });
    let columns = Columns { palette, ramp, filter, unlit: true, ..default() };
    game.mesh(card, columns, (Transform::from_translation(place), MeshTag::new(7)));
    game.wait(0.125);

    game.picture().assert_is(|at| match (16.0 * at.x) as u32 {
        0 | 11 => at.extend(0.0),
        1 => vec3(0.3, 0.7, 0.0),
        2 => vec3(0.1, 0.5, 0.9),
        3 => vec3(0.6, 0.0, 0.8),
        4 => Vec3::Y,
        5 => (place + vec3(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0)) / 8.0,
        6 => Vec3::Z,
        7 => vec3(1.0, 0.7, 0.125),
        8 | 9 => eye / 8.0,
        10 => (eye + Vec3::X) / 8.0,
        12 => vec3(0.2, 0.4, 0.6),
        _ => Vec3::X,
    });
}
