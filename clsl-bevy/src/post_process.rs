//! Full-screen passes, which run on each camera that has their component.

use bevy::core_pipeline::schedule::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::core_pipeline::{FullscreenShader, tonemapping::tonemapping};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::globals::{GlobalsBuffer, GlobalsUniform};
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ExtractedView, ViewTarget, ViewUniform, ViewUniformOffset, ViewUniforms};
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderApp, RenderSystems};
use clsl::Reflection;

use crate::bindings::{Gpu, Obstacle, Values, report};
use crate::shaders::{Kind, Part, handle};
use crate::{ClslProgram, layouts, reload};

/// One type of pass.
struct Effect {
    program: &'static Reflection,
    shader: Handle<Shader>,
    layout: BindGroupLayoutDescriptor,
    /// The cameras that have it in this frame.
    cameras: HashMap<Entity, Values>,
}

/// Every type, in the order that they run.
#[derive(Resource, Default)]
struct Effects(Vec<Effect>);

/// The pipeline of each effect, by its position, for each format of target.
#[derive(Resource, Default)]
struct Pipelines(HashMap<(usize, TextureFormat), CachedRenderPipelineId>);

/// What `screen-color` reads the picture with.
#[derive(Resource)]
struct ScreenSampler(Sampler);

impl FromWorld for ScreenSampler {
    fn from_world(world: &mut World) -> Self {
        let filter = FilterMode::Linear;
        let smooth = SamplerDescriptor { mag_filter: filter, min_filter: filter, ..default() };
        Self(world.resource::<RenderDevice>().create_sampler(&smooth))
    }
}

/// Adds the pass `P`, after those that have been added.
pub fn install<P: ClslProgram + Component>(app: &mut App) {
    reload::follow::<P>(app, Kind::PostProcess, |_| {});
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    if !render.world().contains_resource::<Effects>() {
        render
            .init_resource::<Effects>()
            .init_gpu_resource::<Pipelines>()
            .init_gpu_resource::<ScreenSampler>()
            .add_systems(Render, queue_pipelines.in_set(RenderSystems::Prepare))
            .add_systems(Core3d, draw.in_set(Core3dSystems::PostProcess).before(tonemapping))
            .add_systems(Core2d, draw.in_set(Core2dSystems::PostProcess).before(tonemapping));
    }
    let (program, effects) = (P::program(), &mut render.world_mut().resource_mut::<Effects>().0);
    let layout = BindGroupLayoutDescriptor::new(program.name(), &layouts::entries(program, None));
    let (position, shader) = (effects.len(), handle::<P>(Part::Fragment));
    effects.push(Effect { program, shader, layout, cameras: default() });
    let extract = move |cameras: Extract<Query<(RenderEntity, &P)>>, mut all: ResMut<Effects>| {
        all.0[position].cameras = cameras.iter().map(|(it, pass)| (it, pass.values())).collect();
    };
    render.add_systems(ExtractSchedule, extract);
}

/// The group that `inputs.wesl` declares.
fn view_layout() -> BindGroupLayoutDescriptor {
    let entries = (
        uniform_buffer::<ViewUniform>(true),
        uniform_buffer::<GlobalsUniform>(false),
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
    BindGroupLayoutDescriptor::new("clsl_post_process_view", &entries)
}

fn queue_pipelines(
    (effects, mut pipelines): (Res<Effects>, ResMut<Pipelines>),
    views: Query<&ExtractedView>,
    (cache, fullscreen): (Res<PipelineCache>, Res<FullscreenShader>),
) {
    for (position, effect) in effects.0.iter().enumerate() {
        for view in effect.cameras.keys().filter_map(|&camera| views.get(camera).ok()) {
            pipelines.0.entry((position, view.target_format)).or_insert_with(|| {
                cache.queue_render_pipeline(RenderPipelineDescriptor {
                    label: Some(effect.program.name().into()),
                    layout: vec![view_layout(), effect.layout.clone()],
                    vertex: fullscreen.to_vertex_state(),
                    fragment: Some(FragmentState {
                        shader: effect.shader.clone(),
                        targets: vec![Some(view.target_format.into())],
                        ..default()
                    }),
                    ..default()
                })
            });
        }
    }
}

fn draw(
    view: ViewQuery<(&ExtractedView, &ViewTarget, &ViewUniformOffset)>,
    (effects, pipelines, cache): (Res<Effects>, Res<Pipelines>, Res<PipelineCache>),
    (views, globals, smooth): (Res<ViewUniforms>, Res<GlobalsBuffer>, Res<ScreenSampler>),
    gpu: Gpu,
    mut context: RenderContext,
) {
    let camera = view.entity();
    let (view, target, offset) = view.into_inner();
    let Some((views, globals)) = views.uniforms.binding().zip(globals.buffer.binding()) else {
        return;
    };
    for (position, effect) in effects.0.iter().enumerate() {
        let id = pipelines.0.get(&(position, view.target_format));
        let pipeline = id.and_then(|&id| cache.get_render_pipeline(id));
        let Some((values, pipeline)) = effect.cameras.get(&camera).zip(pipeline) else { continue };
        let layout = cache.get_bind_group_layout(&effect.layout);
        let own = match gpu.bind_group((effect.program, None), values, &layout) {
            Ok(group) => group,
            Err(Obstacle::Loading) => continue,
            Err(Obstacle::Misfit(message)) => {
                report(message);
                continue;
            }
        };
        let textures = target.post_process_write();
        let shared = gpu.device.create_bind_group(
            None,
            &cache.get_bind_group_layout(&view_layout()),
            &BindGroupEntries::sequential((
                views.clone(),
                globals.clone(),
                textures.source,
                &smooth.0,
            )),
        );
        let mut pass = context.command_encoder().begin_render_pass(&RenderPassDescriptor {
            label: Some(effect.program.name()),
            color_attachments: &[Some(RenderPassColorAttachment {
                view: textures.destination,
                depth_slice: None,
                resolve_target: None,
                ops: default(),
            })],
            ..default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &shared, &[offset.offset]);
        pass.set_bind_group(1, &own, &[]);
        pass.draw(0..3, 0..1);
    }
}
