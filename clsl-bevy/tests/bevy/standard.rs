//! Materials and extensions that should look just as a `StandardMaterial` does.

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::prepass::{
    DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass,
};
use bevy::material::OpaqueRendererMethod;
use bevy::pbr::ScreenSpaceAmbientOcclusion;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use clsl_bevy::{ClslPlugin, Extended};

use crate::game::{Game, Picture, SIDE, front_view};

clsl_bevy::clsl! {
    (define-color *tint*)
    (define-uniform *paint* :sampler2d)
    (define-uniform *glow* :vec3)
    (define-uniform *roughness* :float :value 1/2)
    (define-uniform *metallic* :float)

    (define-material plain
      (:surface (uv)
        (surface :base-color (* *tint* (sample *paint* uv)) :emissive *glow*
                 :roughness *roughness* :metallic *metallic*)))

    (define-extension swapped
      (:surface (base-color roughness)
        (surface :base-color (bgra base-color) :roughness (* *roughness* roughness))))
}

/// Squares of orange and of a translucent blue.
fn checks(game: &mut Game) -> Handle<Image> {
    let texel = |at: u32| {
        if (at + at / 4).is_multiple_of(2) { [255, 150, 40, 255] } else { [60, 90, 255, 70] }
    };
    let (size, texels) = (Extent3d { width: 4, height: 4, ..default() }, (0..16).flat_map(texel));
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    game.add(Image::new(size, TextureDimension::D2, texels.collect(), format, usage))
}

/// A ball of each material on a floor of the first, under two lights that cast shadows.
fn scene<M: Material>(game: &mut Game, materials: Vec<M>, camera: impl Bundle) -> Picture {
    game.clear();
    game.mesh(Plane3d::new(Vec3::Y, Vec2::splat(4.0)), materials[0].clone(), Transform::default());
    for (index, material) in materials.into_iter().enumerate() {
        let at = vec3((index % 3) as f32 * 1.3 - 1.3, 0.6, (index / 3) as f32 * -1.5 + 1.0);
        game.mesh(Sphere::new(0.55), material, Transform::from_translation(at));
    }
    let looking = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    game.spawn((sun, looking(2.0, 4.0, 1.0)));
    game.spawn((PointLight { shadow_maps_enabled: true, ..default() }, looking(-2.0, 3.0, 2.0)));
    game.camera((Camera3d::default(), looking(0.0, 4.0, 5.0), camera));
    game.picture()
}

fn game<M>(plugins: impl bevy::app::Plugins<M>) -> Game {
    let mut game = Game::new(plugins);
    game.app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 256 });
    game.app.insert_resource(bevy::light::PointLightShadowMap { size: 128 });
    game
}

fn standard(plain: &Plain) -> StandardMaterial {
    StandardMaterial {
        base_color: plain.tint,
        base_color_texture: Some(plain.paint.clone()),
        emissive: LinearRgba::from_vec3(plain.glow),
        perceptual_roughness: plain.roughness,
        metallic: plain.metallic,
        alpha_mode: plain.alpha_mode,
        double_sided: plain.double_sided,
        cull_mode: plain.cull_mode,
        unlit: plain.unlit,
        fog_enabled: plain.fog_enabled,
        opaque_render_method: plain.opaque_render_method,
        ..default()
    }
}

/// The difference between the pictures of `materials` and of their standard twins.
fn difference(game: &mut Game, materials: Vec<Plain>, camera: impl Bundle + Clone) -> (usize, u8) {
    let expected = scene(game, materials.iter().map(standard).collect(), camera.clone());
    assert!(expected.colors() > 1000, "the scene has only {} colours", expected.colors());
    scene(game, materials, camera).difference(&expected)
}

#[test]
fn a_plain_material_is_a_standard_one_byte_for_byte() {
    let game = &mut game(ClslPlugin::<Plain>::default());
    let base = Plain { paint: checks(game), tint: Color::srgb(0.9, 0.8, 0.7), ..default() };
    let materials = vec![
        base.clone(),
        Plain { roughness: 0.25, metallic: 0.8, glow: vec3(0.0, 0.2, 0.1), ..base.clone() },
        Plain { unlit: true, fog_enabled: false, ..base.clone() },
        Plain {
            alpha_mode: AlphaMode::Mask(0.6),
            double_sided: true,
            cull_mode: None,
            ..base.clone()
        },
        Plain { alpha_mode: AlphaMode::Blend, ..base.clone() },
        Plain { alpha_mode: AlphaMode::Add, ..base.clone() },
    ];
    let falloff = FogFalloff::Linear { start: 4.0, end: 14.0 };
    let fog = DistanceFog { color: Color::srgb(0.3, 0.4, 0.5), falloff, ..default() };
    assert_eq!(difference(game, materials, fog), (0, 0));
}

#[test]
fn the_prepasses_and_deferred_shading_see_the_same_surface() {
    let game = &mut game(ClslPlugin::<Plain>::default());
    let opaque_render_method = OpaqueRendererMethod::Deferred;
    let base = Plain { paint: checks(game), opaque_render_method, ..default() };
    let masked = Plain { alpha_mode: AlphaMode::Mask(0.6), ..base.clone() };
    // Bevy lights a forward material with the prepass's rounded normals, so this one is unlit.
    let opaque_render_method = OpaqueRendererMethod::Forward;
    let forward = Plain { unlit: true, opaque_render_method, ..masked.clone() };
    let camera = (Msaa::Off, DepthPrepass, NormalPrepass, MotionVectorPrepass, DeferredPrepass);
    assert_eq!(difference(game, vec![base, masked, forward], camera), (0, 0));
}

#[test]
fn sorted_transparency_coverage_and_ambient_occlusion_are_a_standard_materials() {
    use AlphaMode::{Add, AlphaToCoverage, Blend, Opaque};
    let game = &mut game(ClslPlugin::<Plain>::default());
    let base = Plain { paint: checks(game), ..default() };
    let with = |modes: &[AlphaMode]| {
        Vec::from_iter(modes.iter().map(|&alpha_mode| Plain { alpha_mode, ..base.clone() }))
    };
    assert_eq!(difference(game, with(&[Opaque, AlphaToCoverage]), ()), (0, 0));
    let sorting = (Msaa::Off, OrderIndependentTransparencySettings::default());
    assert_eq!(difference(game, with(&[Opaque, Blend, Add]), sorting), (0, 0));
    // This has a normal prepass, whose rounded normals Bevy lights with, and we don't.
    let occlusion = (Msaa::Off, ScreenSpaceAmbientOcclusion::default());
    assert!(difference(game, with(&[Opaque; 2]), occlusion).1 <= 1);
}

#[test]
fn an_extension_changes_what_it_names_and_keeps_the_rest() {
    let game = &mut game(ClslPlugin::<Swapped>::default());
    let base = StandardMaterial {
        base_color: Color::linear_rgb(0.8, 0.4, 0.1),
        perceptual_roughness: 0.75,
        metallic: 0.3,
        emissive: LinearRgba::rgb(0.0, 0.05, 0.0),
        ..default()
    };
    let (base_color, perceptual_roughness) = (Color::linear_rgb(0.1, 0.4, 0.8), 0.375);
    let wanted = StandardMaterial { base_color, perceptual_roughness, ..base.clone() };
    let extended = Extended { base: base.clone(), extension: Swapped { roughness: 0.5 } };
    let picture = scene(game, vec![extended; 2], ());
    assert_eq!(picture.difference(&scene(game, vec![wanted; 2], ())), (0, 0));
    assert!(picture.difference(&scene(game, vec![base; 2], ())).0 > SIDE * SIDE / 2);
}

clsl_bevy::clsl! {
    (define-material tilted (:surface () (surface :normal (vec3 3 0 4))))
}

#[test]
fn a_surface_is_lit_by_the_normal_that_it_gives() {
    let game = &mut Game::new(ClslPlugin::<Tilted>::default());
    let light = Transform::from_xyz(1.0, 0.0, 0.2).looking_at(Vec3::ZERO, Vec3::Y);
    game.spawn((DirectionalLight { illuminance: 1500.0, ..default() }, light));
    game.exact_camera(front_view());
    let card = Mesh::from(Rectangle::new(2.0, 2.0));
    let shown = game.mesh(card.clone(), Tilted::default(), ());
    let picture = game.picture();
    game.app.world_mut().despawn(shown);
    let card = card.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![[0.6, 0.0, 0.8]; 4]);
    game.mesh(card, StandardMaterial::default(), ());
    assert!(picture.difference(&game.picture()).1 <= 1);
    assert!((100..250).contains(&picture.0[0][0]), "{:?} is not lit", picture.0[0]);
}
