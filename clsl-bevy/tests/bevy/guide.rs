//! The program of the guide in docs/bevy.md.

#![allow(dead_code, reason = "the guide's `main` opens a window")]

include!("guide/main.rs");

use crate::game::Game;

#[test]
fn the_guide_shows_this_program_and_it_is_under_60_lines() {
    let program = include_str!("guide/main.rs");
    assert!(include_str!("../../../docs/bevy.md").contains(&format!("\n{program}```")));
    assert!(program.lines().count() < 60);
}

/// The guide's cloth, waved on the CPU as it should be after `seconds`.
fn waved(seconds: f32) -> Mesh {
    let cloth = Plane3d::new(Vec3::Z, vec2(1.5, 1.0)).mesh().subdivisions(48).build();
    let at_rest = cloth.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let wave = |&[x, y, _]: &[f32; 3]| {
        let (sine, cosine) = (5.0 * x - 4.0 * seconds).sin_cos();
        (vec3(x, y, 0.15 * sine), vec3(-0.75 * cosine, 0.0, 1.0))
    };
    let (positions, normals): (Vec<_>, Vec<_>) = at_rest.iter().map(wave).unzip();
    let cloth = cloth.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    cloth.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
}

#[test]
fn the_guides_flag_is_striped_and_looks_as_one_that_is_waved_on_the_cpu() {
    let game = &mut Game::new((ClslPlugin::<Flag>::default(), |app: &mut App| {
        app.add_systems(Startup, setup);
    }));
    game.app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 256 }).update();
    let (target, world) = (game.target(), game.app.world_mut());
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world).unwrap();
    world.entity_mut(camera).insert((target, Msaa::Off));
    let flag = world.query_filtered::<Entity, With<Mesh3d>>().single(world).unwrap();
    game.wait(0.25);
    let picture = game.picture();

    game.app.world_mut().despawn(flag);
    let [red, white] = [Color::srgb(0.8, 0.1, 0.1), Color::WHITE].map(|base_color| {
        game.clear();
        let plain = StandardMaterial { base_color, perceptual_roughness: 0.8, ..default() };
        game.mesh(waved(0.25), plain, ());
        game.picture()
    });
    let mut counts = [0; 2];
    for (index, (at, pixel)) in picture.pixels().enumerate() {
        let is_near = |other: [u8; 4]| (0..4).all(|it| pixel[it].abs_diff(other[it]) <= 1);
        match [red.0[index], white.0[index]].map(is_near) {
            [true, true] => {}
            [false, false] => panic!("the pixel at {at} is {pixel:?}, and neither stripe's"),
            [is_red, _] => counts[usize::from(is_red)] += 1,
        }
    }
    assert!(counts.iter().all(|&count| count > 2500), "the stripes have {counts:?} pixels");
}
