use bevy::prelude::*;
use clsl_bevy::ClslPlugin;

clsl_bevy::clsl! {
    (define-color *stripe*)
    (define-uniform *height* :float :value 0.15)

    (define-material flag
      (:displace (position time)
        (let* ((phase (- (* 5 (x position)) (* 4 time)))
               (slope (* 5 *height* (cos phase))))
          (values (+ position (vec3 0 0 (* *height* (sin phase))))
                  (vec3 (- slope) 0 1))))
      (:surface (uv)
        (surface :base-color (if (< (fract (* 3 (y uv))) 1/2) *stripe* (vec4 1))
                 :roughness 0.8)))
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, ClslPlugin::<Flag>::default()))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let cloth = Plane3d::new(Vec3::Z, vec2(1.5, 1.0)).mesh().subdivisions(48).build();
    let flag = Flag { stripe: Color::srgb(0.8, 0.1, 0.1), ..default() };
    commands.spawn((Mesh3d(assets.add(cloth)), MeshMaterial3d(assets.add(flag))));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, from(3.0, 2.0, 3.0)));
    commands.spawn((Camera3d::default(), from(0.0, 1.0, 4.5)));
}
