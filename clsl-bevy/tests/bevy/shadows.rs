//! A shadow, against the shape that the caster should have.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use clsl_bevy::{ClslPlugin, Extended};

use crate::game::{Game, SIDE, square};

clsl_bevy::clsl! {
    (define-uniform *shear* :float)

    (define-function sheared ((position :vec3) (normal :vec3) (time :float))
      (+ position (vec3 (* *shear* (z position)) 0 (* time (y normal)))))
    (define-function in-hole-p ((uv :vec2)) (< (distance uv (vec2 1/2)) 1/4))

    (define-material discarding
      (:displace (position normal time) (sheared position normal time))
      (:surface (uv) (when (in-hole-p uv) (discard)) (surface)))

    (define-extension extending
      (:displace (position normal time) (sheared position normal time))
      (:surface (uv) (when (in-hole-p uv) (discard)) (surface)))

    (define-material masked
      (:displace (position normal time) (sheared position normal time))
      (:surface (uv) (surface :base-color (vec4 1 1 1 (if (in-hole-p uv) 0 1)))))
}

const SHEAR: f32 = 0.5;
const SECONDS: f32 = 0.25;
const MORPH: Vec3 = vec3(0.4, 0.0, 0.0);
const WEIGHT: f32 = 0.5;
/// The side of the floor's square that the camera sees.
const VIEW: f32 = 8.0;

/// A level card of side 2, which one joint carries and one morph target slides.
fn card() -> Mesh {
    let mut card = Mesh::from(Plane3d::new(Vec3::Y, Vec2::ONE));
    let joints = VertexAttributeValues::Uint16x4(vec![[0; 4]; 4]);
    card.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
    card.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 4]);
    card.set_morph_targets(vec![MorphAttributes::new(MORPH, Vec3::ZERO, Vec3::ZERO); 4]);
    card
}

/// How far inside the shadow of the card on `joint` the floor's `point` is, in the card's units.
fn depth_in_shadow(point: Vec2, joint: Transform) -> f32 {
    let world = vec3(point.x, joint.translation.y, point.y);
    let displaced = joint.compute_affine().inverse().transform_point3(world);
    let z = displaced.z - SECONDS;
    let at_rest = vec2(displaced.x - SHEAR * z - WEIGHT * MORPH.x, z);
    (1.0 - at_rest.abs().max_element()).min(at_rest.length() - 0.5)
}

#[test]
fn a_morphed_displaced_skinned_and_cut_out_mesh_casts_the_shadow_of_its_shape() {
    let plugins = (
        ClslPlugin::<Discarding>::default(),
        ClslPlugin::<Masked>::default(),
        ClslPlugin::<Extending>::default(),
    );
    let game = &mut Game::new(plugins);
    game.app.insert_resource(DirectionalLightShadowMap { size: 1024 });
    let down = |height| Transform::from_xyz(0.0, height, 0.0).looking_at(Vec3::ZERO, -Vec3::Z);
    // The cards are above the camera, so it sees only their shadows.
    game.exact_camera((
        Camera3d::default(),
        square(VIEW),
        down(1.0),
        ShadowFilteringMethod::Hardware2x2,
    ));
    let cascades =
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 2.0, ..default() };
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    game.spawn((sun, cascades.build(), down(5.0)));
    game.mesh(Plane3d::new(Vec3::Y, Vec2::splat(VIEW)), StandardMaterial::default(), ());

    let joints = [
        Transform::from_xyz(-1.8, 2.0, -1.5).with_rotation(Quat::from_rotation_y(0.6)),
        Transform::from_xyz(1.3, 3.0, 1.5).with_scale(Vec3::splat(1.3)),
        Transform::from_xyz(1.8, 2.5, -2.5),
    ];
    let inverse_bindposes: Handle<SkinnedMeshInverseBindposes> = game.add(vec![Mat4::IDENTITY]);
    let [first, second, third] = joints.map(|joint| {
        let joints = vec![game.spawn(joint)];
        let skin = SkinnedMesh { inverse_bindposes: inverse_bindposes.clone(), joints };
        (skin, MeshMorphWeights::Value { weights: vec![WEIGHT] }, NoFrustumCulling)
    });
    game.mesh(card(), Discarding { shear: SHEAR, ..default() }, first);
    let alpha_mode = AlphaMode::Mask(0.5);
    game.mesh(card(), Masked { shear: SHEAR, alpha_mode, ..default() }, second);
    game.mesh(card(), Extended { base: default(), extension: Extending { shear: SHEAR } }, third);
    game.wait(SECONDS);

    let (margin, mut shaded) = (VIEW / SIDE as f32, [0; 3]);
    for (at, [brightness, ..]) in game.picture().pixels() {
        let depths = joints.map(|joint| depth_in_shadow((at - 0.5) * VIEW, joint));
        if let Some(caster) = depths.iter().position(|&depth| depth > margin) {
            assert!(brightness < 128, "the floor at {at} is lit, under card {caster}");
            shaded[caster] += 1;
        } else if depths.iter().all(|&depth| depth < -margin) {
            assert!(brightness > 128, "the floor at {at} is dark, and under no card");
        }
    }
    assert!(shaded.iter().all(|&count| count > 500), "only {shaded:?} pixels were in shadow");
}
