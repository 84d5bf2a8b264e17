//! A game with no window, whose frames and clock the test drives.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::app::Plugins;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PipelineCache, TextureFormat, TextureUsages};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

use crate::log;

/// The width and the height of a picture.
pub const SIDE: usize = 128;

pub struct Game {
    pub app: App,
    target: Handle<Image>,
}

/// Marks what [`Game::clear`] removes.
#[derive(Component)]
struct InScene;

impl Game {
    pub fn new<M>(plugins: impl Plugins<M>) -> Self {
        let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        Self::of(Self::defaults().set(render).disable::<PipelinedRenderingPlugin>(), plugins)
    }

    /// One that renders and compiles on other threads, as games do. It can't take pictures.
    pub fn threaded<M>(plugins: impl Plugins<M>) -> Self {
        Self::of(Self::defaults(), plugins)
    }

    fn defaults() -> bevy::app::PluginGroupBuilder {
        let exit_condition = ExitCondition::DontExit;
        DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>()
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
    }

    fn of<M>(defaults: bevy::app::PluginGroupBuilder, plugins: impl Plugins<M>) -> Self {
        log::start();
        let mut app = App::new();
        app.add_plugins(defaults).add_plugins(plugins);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.insert_resource(ClearColor(Color::BLACK));
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let side = SIDE as u32;
        let mut image = Image::new_target_texture(side, side, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        Self { app, target }
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.app.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn((bundle, InScene)).id()
    }

    pub fn mesh<M: Material>(
        &mut self,
        mesh: impl Into<Mesh>,
        material: M,
        at: impl Bundle,
    ) -> Entity {
        let parts = (Mesh3d(self.add(mesh)), MeshMaterial3d::<M>(self.add(material)), at);
        self.spawn(parts)
    }

    /// Spawns a camera that draws the pictures.
    pub fn camera(&mut self, camera: impl Bundle) -> Entity {
        self.spawn((camera, self.target()))
    }

    /// One whose pixels are the shaders' colours, encoded as sRGB and nothing more.
    pub fn exact_camera(&mut self, camera: impl Bundle) -> Entity {
        self.camera((camera, Msaa::Off, Tonemapping::None, DebandDither::Disabled))
    }

    pub fn target(&self) -> RenderTarget {
        self.target.clone().into()
    }

    pub fn clear(&mut self) {
        let world = self.app.world_mut();
        let all: Vec<_> = world.query_filtered::<Entity, With<InScene>>().iter(world).collect();
        all.into_iter().for_each(|entity| _ = world.despawn(entity));
    }

    /// Runs a frame that takes `seconds`. The clock stands still otherwise.
    pub fn wait(&mut self, seconds: f32) {
        // The clock's first frame takes no time.
        for seconds in [0.0, seconds, 0.0] {
            let duration = Duration::from_secs_f32(seconds);
            self.app.insert_resource(TimeUpdateStrategy::ManualDuration(duration)).update();
        }
    }

    /// Runs frames until `is_done`.
    pub fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(300), "gave up waiting for {what}");
            self.app.update();
            log::check();
        }
    }

    /// The picture, once every pipeline has been built.
    pub fn picture(&mut self) -> Picture {
        let mut calm = 0;
        self.until("the pipelines", |game| {
            let cache = game.app.sub_app(RenderApp).world().resource::<PipelineCache>();
            calm = if cache.waiting_pipelines().next().is_none() { calm + 1 } else { 0 };
            calm > 5
        });
        let bytes = self.bytes_of(self.target.clone());
        Picture(bytes.as_chunks().0.to_vec())
    }

    pub fn bytes_of(&mut self, image: Handle<Image>) -> Vec<u8> {
        let read = Arc::new(Mutex::new(None));
        let (slot, mut reader) =
            (read.clone(), self.app.world_mut().spawn(Readback::texture(image)));
        let keep =
            move |done: On<ReadbackComplete>| *slot.lock().unwrap() = Some(done.data.clone());
        let reader = reader.observe(keep).id();
        self.until("an image", |_| read.lock().unwrap().is_some());
        self.app.world_mut().despawn(reader);
        read.lock().unwrap().take().unwrap()
    }
}

/// Looks down the z axis at the square from -1 to 1.
pub fn front_view() -> impl Bundle {
    (Camera3d::default(), square(2.0), Transform::from_xyz(0.0, 0.0, 5.0))
}

/// An orthographic projection of a square with this side.
pub fn square(side: f32) -> Projection {
    let scaling_mode = bevy::camera::ScalingMode::Fixed { width: side, height: side };
    OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }.into()
}

/// Rows of sRGB pixels, from the top.
#[derive(PartialEq)]
pub struct Picture(pub Vec<[u8; 4]>);

impl Picture {
    /// Each pixel with its centre, from 0 to 1 across and down.
    pub fn pixels(&self) -> impl Iterator<Item = (Vec2, [u8; 4])> {
        let centre =
            |index| (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        self.0.iter().enumerate().map(move |(index, &pixel)| (centre(index), pixel))
    }

    /// Checks that each pixel is the linear colour that `expected` gives, but for rounding.
    #[track_caller]
    pub fn assert_is(&self, expected: impl Fn(Vec2) -> Vec3) {
        for (at, pixel) in self.pixels() {
            let wanted = Srgba::from(LinearRgba::from_vec3(expected(at))).to_u8_array_no_alpha();
            let is_near = pixel.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1);
            assert!(is_near, "the pixel at {at} is {pixel:?}, and should be {wanted:?}");
        }
    }

    /// How many pixels differ from those of `other`, and the most that a channel does.
    pub fn difference(&self, other: &Self) -> (usize, u8) {
        let each = self.0.iter().zip(&other.0).filter(|(one, other)| one != other);
        let most =
            each.clone().flat_map(|(one, other)| (0..4).map(|at| one[at].abs_diff(other[at])));
        (each.count(), most.max().unwrap_or(0))
    }

    pub fn colors(&self) -> usize {
        self.0.iter().collect::<std::collections::HashSet<_>>().len()
    }
}
