//! A scene with each kind of material, a post-processing pass and a compute program.
//!
//! It opens a window. With `--png FILE` it writes one picture instead.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{
    Extent3d, PipelineCache, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{MainWorld, RenderApp};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use clsl_bevy::{ClslPlugin, DispatchEveryFrame, Extended};

clsl_bevy::clsl! {
    // The macro imports this anyway. Writing it out lets the language server find it.
    use clsl_bevy::library::bevy;
    (include "examples/materials.clsl")
}

const SIZE: UVec2 = uvec2(960, 540);

/// Where the cameras draw.
#[derive(Resource, Default)]
struct Target(RenderTarget);

fn main() -> ExitCode {
    let mut app = App::new();
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            let window = Window { resolution: SIZE.into(), title: "clsl".into(), ..default() };
            let windows = WindowPlugin { primary_window: Some(window), ..default() };
            app.add_plugins(DefaultPlugins.set(windows)).init_resource::<Target>();
        }
        [option, file] if option == "--png" => write_one_picture(&mut app, file.into()),
        _ => {
            eprintln!("usage: materials [--png FILE]");
            return ExitCode::from(2);
        }
    }
    app.add_plugins((
        ClslPlugin::<Flag>::default(),
        ClslPlugin::<Lava>::default(),
        ClslPlugin::<Lattice>::default(),
        ClslPlugin::<Hologram>::default(),
        ClslPlugin::<Snowy>::default(),
        ClslPlugin::<FloorTiles>::default(),
        ClslPlugin::<Ripples>::default(),
        ClslPlugin::<Badge>::default(),
        ClslPlugin::<Gauge>::default(),
        ClslPlugin::<OldLens>::default(),
    ));
    app.add_systems(Startup, (world, floor, overlay)).add_systems(Update, animate);
    if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn shape<M: Material>(assets: &AssetServer, mesh: impl Into<Mesh>, material: M) -> impl Bundle {
    (Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(material)))
}

fn world(mut commands: Commands, assets: Res<AssetServer>, target: Res<Target>) {
    let (ball, on_floor) =
        (Sphere::new(0.6).mesh().uv(48, 24), |x| Transform::from_xyz(x, 0.6, 0.8));
    let cloth = Plane3d::new(Vec3::Z, vec2(1.3, 0.8)).mesh().subdivisions(40);
    let flag = Flag {
        color: Color::srgb(0.8, 0.1, 0.1),
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    commands.spawn((shape(&assets, cloth, flag), Transform::from_xyz(0.0, 2.0, -1.2)));

    let lava = Lava { color: Color::srgb(1.0, 0.35, 0.05), ..default() };
    commands.spawn((shape(&assets, ball.clone(), lava), on_floor(-2.4)));

    let (color, alpha_mode) = (Color::srgb(1.0, 0.75, 0.3), AlphaMode::Mask(0.5));
    let lattice = Lattice { color, alpha_mode, double_sided: true, cull_mode: None, ..default() };
    let upright = on_floor(-0.8).with_rotation(Quat::from_rotation_x(FRAC_PI_2));
    commands.spawn((shape(&assets, ball.clone(), lattice), upright));

    let (color, alpha_mode) = (Color::srgb(0.2, 0.9, 1.0), AlphaMode::Blend);
    let hologram = Hologram { color, alpha_mode, unlit: true, ..default() };
    commands.spawn((
        shape(&assets, ball.clone(), hologram),
        on_floor(0.8),
        bevy::light::NotShadowCaster,
    ));

    let base =
        StandardMaterial { perceptual_roughness: 0.25, ..Color::srgb(0.1, 0.45, 0.2).into() };
    commands.spawn((shape(&assets, ball, Extended { base, extension: Snowy {} }), on_floor(2.4)));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y, Vec3::Y);
    let sun = DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, from(-3.0, 4.5, 4.0)));
    let (color, falloff) = (ClearColor::default().0, FogFalloff::Linear { start: 8.0, end: 16.0 });
    let (fog, lens) = (DistanceFog { color, falloff, ..default() }, OldLens::default());
    commands.spawn((Camera3d::default(), from(0.0, 3.2, 6.0), fog, lens, target.0.clone()));
}

fn floor(mut commands: Commands, assets: Res<AssetServer>) {
    let size = Extent3d { width: 256, height: 256, ..default() };
    let (format, usage) = (TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    let mut image = Image::new_fill(size, TextureDimension::D2, &[0; 4], format, usage);
    image.texture_descriptor.usage |= TextureUsages::STORAGE_BINDING;
    let canvas = assets.add(image);
    let tiles = FloorTiles { pattern: canvas.clone(), ..default() };
    commands.spawn(shape(&assets, Plane3d::new(Vec3::Y, Vec2::splat(12.0)), tiles));
    commands.spawn((Ripples { canvas, seconds: 0.0 }, DispatchEveryFrame(uvec3(256, 256, 1))));
}

fn overlay(mut commands: Commands, assets: Res<AssetServer>, target: Res<Target>) {
    let over = Camera { order: 1, clear_color: ClearColorConfig::None, ..default() };
    let camera = commands.spawn((Camera2d, over, target.0.clone())).id();

    let (color, second_color) = (Color::srgb(0.9, 0.2, 0.6), Color::srgb(1.0, 0.9, 0.2));
    let badge = MeshMaterial2d(assets.add(Badge { color, second_color, ..default() }));
    let square = Mesh2d(assets.add(Rectangle::from_length(110.0).into()));
    commands.spawn((square, badge, Transform::from_xyz(400.0, 195.0, 0.0)));

    let gauge = assets.add(Gauge { color: Color::srgb(0.3, 0.9, 0.4), share: 0.7 });
    let node = Node { width: px(220), height: px(22), margin: px(24).into(), ..default() };
    commands.spawn((node, MaterialNode(gauge), UiTargetCamera(camera)));
}

fn animate(time: Res<Time>, mut ripples: Single<&mut Ripples>) {
    ripples.seconds = time.elapsed_secs();
}

/// For how many frames no pipeline has been waiting to be compiled.
#[derive(Resource, Default)]
struct CalmFrames(u32);

/// Sets `app` up to draw with no window, to write `file` once all is ready, and to exit.
fn write_one_picture(app: &mut App, file: PathBuf) {
    let exit_condition = ExitCondition::DontExit;
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    app.add_plugins((plugins, ScheduleRunnerPlugin::run_loop(Duration::from_millis(100))));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    let image = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    app.insert_resource(Target(image.clone().into())).init_resource::<CalmFrames>();

    let count = |cache: Res<PipelineCache>, mut main: ResMut<MainWorld>| {
        let calm = &mut main.resource_mut::<CalmFrames>().0;
        *calm = if cache.waiting_pipelines().next().is_none() { *calm + 1 } else { 0 };
    };
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, count);
    app.add_systems(Update, move |calm: Res<CalmFrames>, mut commands: Commands| {
        if calm.0 == 6 {
            commands.spawn(Screenshot::image(image.clone()));
        }
    });
    app.add_observer(move |shot: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        let picture = shot.image.clone().try_into_dynamic().expect("the target has 8-bit colours");
        let format = ImageFormat::Png.as_image_crate_format().expect("Bevy is built with PNG");
        exit.write(match picture.to_rgb8().save_with_format(&file, format) {
            Ok(()) => AppExit::Success,
            Err(error) => {
                eprintln!("{} can't be written: {error}", file.display());
                AppExit::error()
            }
        });
    });
}
