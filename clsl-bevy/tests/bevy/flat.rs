//! 2D materials, UI materials and post-processing, whose every pixel can be worked out.

use bevy::camera::Viewport;
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;
use clsl_bevy::ClslPlugin;

use crate::game::{Game, SIDE, front_view};

clsl_bevy::clsl! {
    (define-struct ramp (from :vec3) (across :vec2))
    (define-uniform *ramp* ramp)
    (define-uniform *slide* :vec2)
    (define-uniform *share* :float :value 1)
    (define-color *ink*)

    (define-material-2d gradient-2d
      (:displace (position) (+ position (vec3 *slide* 0)))
      (:color (uv time)
        (vec4 (+ (ramp-from *ramp*) (vec3 (* (ramp-across *ramp*) uv) time)) (x uv))))

    (define-ui-material gauge
      (:color (uv size border-widths)
        (if (< (x uv) *share*) *ink* (vec4 (/ (xy border-widths) 10) (/ (y size) (x size)) 1))))

    (define-material coordinates (:surface (uv) (surface :base-color (vec4 uv 0 1))))

    (define-post-process transpose-screen (:color (uv) (screen-color (yx uv))))
    (define-post-process fade
      (:color (color uv) (mix color *ink* (* *share* (x uv)))))
}

#[test]
fn a_2d_material_is_displaced_and_takes_each_alpha_mode() {
    let game = &mut Game::new(ClslPlugin::<Gradient2d>::default());
    game.exact_camera(Camera2d);
    game.wait(0.25);
    let ramp = Ramp { from: vec3(0.1, 0.2, 0.3), across: vec2(0.5, 0.25) };
    let alphas = [
        (AlphaMode2d::Opaque, (|_| 1.0) as fn(f32) -> f32),
        (AlphaMode2d::Mask(0.5), f32::round),
        (AlphaMode2d::Blend, |alpha| alpha),
    ];
    for (alpha_mode, alpha) in alphas {
        // Half as wide as the picture, and slid to its right edge.
        let (side, slide) = (SIDE as f32, vec2(SIDE as f32 / 4.0, 0.0));
        let material: Handle<Gradient2d> = game.add(Gradient2d { ramp, slide, alpha_mode });
        let mesh = Mesh2d(game.add(Rectangle::new(side / 2.0, side)));
        let card = game.spawn((mesh, MeshMaterial2d(material)));
        game.picture().assert_is(|at| match vec2(2.0 * at.x - 1.0, at.y) {
            uv if uv.x < 0.0 => Vec3::ZERO,
            uv => vec3(0.1 + 0.5 * uv.x, 0.2 + 0.25 * uv.y, 0.55) * alpha(uv.x),
        });
        game.app.world_mut().despawn(card);
    }
}

#[test]
fn a_ui_material_fills_its_node_and_follows_its_fields() {
    let game = &mut Game::new(ClslPlugin::<Gauge>::default());
    let camera = game.exact_camera(Camera2d);
    let gauge: Handle<Gauge> =
        game.add(Gauge { ink: Color::linear_rgb(0.5, 0.1, 0.9), share: 0.0 });
    let border = UiRect { left: px(1), top: px(6), right: px(3), bottom: px(4) };
    let node = Node { width: percent(100), height: percent(25), border, ..default() };
    game.spawn((node, MaterialNode(gauge.clone()), UiTargetCamera(camera)));
    for share in [0.25, 0.75] {
        game.app.world_mut().resource_mut::<Assets<Gauge>>().get_mut(&gauge).unwrap().share = share;
        game.picture().assert_is(|at| match at {
            _ if at.y > 0.25 => Vec3::ZERO,
            _ if at.x < share => vec3(0.5, 0.1, 0.9),
            _ => vec3(0.1, 0.6, 0.25),
        });
    }
}

#[test]
fn passes_run_in_the_order_of_their_plugins_and_within_the_viewport() {
    let game = &mut Game::new((
        ClslPlugin::<Coordinates>::default(),
        ClslPlugin::<TransposeScreen>::default(),
        ClslPlugin::<Fade>::default(),
    ));
    game.mesh(Rectangle::new(2.0, 2.0), Coordinates { unlit: true, ..default() }, ());
    let fade = Fade { ink: Color::linear_rgb(0.0, 0.0, 1.0), share: 0.5 };
    // With HDR, nothing is rounded to 8 bits between the passes.
    let camera = game.exact_camera((front_view(), bevy::camera::Hdr, fade, TransposeScreen {}));
    let both = |at: Vec2| vec3(at.y, at.x, 0.0).lerp(Vec3::Z, 0.5 * at.x);
    game.picture().assert_is(both);

    let half = UVec2::splat(SIDE as u32 / 2);
    let viewport = Viewport { physical_position: half, physical_size: half, ..default() };
    game.app.world_mut().get_mut::<Camera>(camera).unwrap().viewport = Some(viewport);
    let corner = |at: Vec2| if at.min_element() < 0.5 { Vec3::ZERO } else { both(2.0 * at - 1.0) };
    game.picture().assert_is(corner);

    let mut camera = game.app.world_mut().entity_mut(camera);
    camera.remove::<Fade>().get_mut::<Camera>().unwrap().viewport = None;
    game.picture().assert_is(|at| vec3(at.y, at.x, 0.0));
}

#[test]
fn a_pass_runs_on_a_2d_camera() {
    let game = &mut Game::new(ClslPlugin::<Fade>::default());
    game.exact_camera((Camera2d, Fade::default()));
    game.picture().assert_is(|at| Vec3::splat(at.x));
}
