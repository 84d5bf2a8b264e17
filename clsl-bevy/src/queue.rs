//! The dispatches, writes and reads that a game asks for, which the GPU does in that order.
//!
//! Pipelines and assets take some frames to arrive. A step that must wait for one holds up those
//! after it, so that none sees a buffer too early.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use bevy::core_pipeline::schedule::camera_driver;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderGraph, RenderGraphSystems};
use bevy::render::storage::ShaderBuffer;
use bevy::render::{GpuResourceAppExt, MainWorld, RenderApp};
use bevy::shader::ShaderCacheError;
use clsl::{Group, Reflection};

use crate::bindings::{Gpu, Obstacle, Values, report};
use crate::layouts;

/// How many frames a step waits before that is logged.
const PATIENCE: u32 = 600;

/// One run of a compute program.
pub(crate) struct Dispatch {
    pub program: &'static Reflection,
    pub shader: Handle<Shader>,
    pub values: Values,
    pub invocations: UVec3,
}

/// Where the bytes of a read arrive, or why they did not.
type Mailbox = Arc<OnceLock<Result<Vec<u8>, String>>>;

type Delivery = Box<dyn FnOnce(&mut World, &[u8]) + Send + Sync>;

pub(crate) enum Step {
    Dispatch(Dispatch),
    Write(Handle<ShaderBuffer>, Vec<u8>),
    Read(Handle<ShaderBuffer>, Mailbox),
}

/// The steps that have not been taken: in the main world since the last frame, and in the render
/// world since ever.
#[derive(Resource, Default)]
struct Steps(VecDeque<Step>);

/// The reads that have been asked for, in order.
#[derive(Resource, Default)]
struct Reads(VecDeque<(Mailbox, Delivery)>);

/// The dispatches that recur, as they are in this frame, for each type of program.
#[derive(Resource, Default)]
pub(crate) struct Recurring(pub Vec<Vec<Dispatch>>);

#[derive(Resource, Default)]
struct Pipelines(HashMap<AssetId<Shader>, CachedComputePipelineId>);

pub(crate) fn plugin(app: &mut App) {
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    render
        .init_resource::<Steps>()
        .init_resource::<Recurring>()
        .init_gpu_resource::<Pipelines>()
        .add_systems(ExtractSchedule, |mut main: ResMut<MainWorld>, mut steps: ResMut<Steps>| {
            steps.0.append(&mut main.resource_mut::<Steps>().0);
        })
        .add_systems(RenderGraph, run.in_set(RenderGraphSystems::Render).before(camera_driver));
    app.init_resource::<Steps>().init_resource::<Reads>().add_systems(PreUpdate, deliver);
}

pub(crate) fn push(world: &mut World, step: Step) {
    match world.get_resource_mut::<Steps>() {
        Some(mut steps) => steps.0.push_back(step),
        None => report("dispatching, writing and reading need a renderer and a ClslPlugin".into()),
    }
}

/// Has `delivery` called with the bytes of `buffer`, as the earlier steps leave them.
pub(crate) fn read(world: &mut World, buffer: Handle<ShaderBuffer>, delivery: Delivery) {
    let mailbox = Mailbox::default();
    push(world, Step::Read(buffer, mailbox.clone()));
    if let Some(mut reads) = world.get_resource_mut::<Reads>() {
        reads.0.push_back((mailbox, delivery));
    }
}

fn deliver(world: &mut World) {
    let has_come = |(mailbox, _): &mut (Mailbox, _)| mailbox.get().is_some();
    while let Some((mailbox, delivery)) = world.resource_mut::<Reads>().0.pop_front_if(has_come) {
        match mailbox.get() {
            Some(Ok(bytes)) => delivery(world, bytes),
            Some(Err(why)) => error!("a buffer could not be read back: {why}"),
            None => {}
        }
    }
}

fn run(
    (mut steps, recurring): (ResMut<Steps>, Res<Recurring>),
    (mut pipelines, cache): (ResMut<Pipelines>, Res<PipelineCache>),
    gpu: Gpu,
    mut context: RenderContext,
    mut frames_waited: Local<u32>,
) {
    let mut recorder =
        Recorder { gpu: &gpu, cache: &cache, pipelines: &mut pipelines, context: &mut context };
    // So that their pipelines are compiled side by side, and not each when its turn comes.
    for step in &steps.0 {
        if let Step::Dispatch(dispatch) = step {
            recorder.pipeline(dispatch);
        }
    }
    let is_over = |outcome| match outcome {
        Ok(()) => true,
        Err(Obstacle::Loading) => false,
        Err(Obstacle::Misfit(message)) => {
            report(message);
            true
        }
    };
    while steps.0.pop_front_if(|step| is_over(recorder.step(step))).is_some() {
        *frames_waited = 0;
    }
    let Some(first) = steps.0.front() else {
        recurring.0.iter().flatten().all(|dispatch| is_over(recorder.dispatch(dispatch)));
        return;
    };
    *frames_waited = frames_waited.saturating_add(1);
    if *frames_waited == PATIENCE {
        let what = match first {
            Step::Dispatch(dispatch) => dispatch.program.name(),
            Step::Write(..) | Step::Read(..) => "a write or a read of a Buffer",
        };
        warn!(
            "{what} has waited {PATIENCE} frames for its pipeline or for an asset, and holds up \
             every later dispatch, write and read. Check that its assets have loaded."
        );
    }
}

struct Recorder<'a, 'g, 'w, 's> {
    gpu: &'a Gpu<'g>,
    cache: &'a PipelineCache,
    pipelines: &'a mut Pipelines,
    context: &'a mut RenderContext<'w, 's>,
}

/// The layouts of `program`'s groups, from the first to the last that it uses.
fn groups(program: &Reflection) -> impl Iterator<Item = (Group, BindGroupLayoutDescriptor)> {
    let count = layouts::bindings(program, None).last().map_or(0, |it| it.group.index() + 1);
    Group::ALL.iter().take(count as usize).map(|&group| {
        let entries = layouts::entries(program, Some(group));
        (group, BindGroupLayoutDescriptor::new(program.name(), &entries))
    })
}

impl Recorder<'_, '_, '_, '_> {
    fn step(&mut self, step: &Step) -> Result<(), Obstacle> {
        let on_gpu = |handle| Ok(&self.gpu.buffers.get(handle).ok_or(Obstacle::Loading)?.buffer);
        match step {
            Step::Dispatch(dispatch) => return self.dispatch(dispatch),
            Step::Write(handle, bytes) => {
                let (buffer, size) = (on_gpu(handle)?, bytes.len() as u64);
                if size > buffer.size() {
                    let room = buffer.size();
                    let text = format!("{size} bytes can't be written to a buffer of {room}");
                    return Err(Obstacle::Misfit(text));
                }
                let staged = self.gpu.buffer(BufferUsages::COPY_SRC, bytes);
                self.context.command_encoder().copy_buffer_to_buffer(&staged, 0, buffer, 0, size);
            }
            Step::Read(handle, mailbox) => self.read(on_gpu(handle)?, mailbox.clone()),
        }
        Ok(())
    }

    fn read(&mut self, buffer: &Buffer, mailbox: Mailbox) {
        let (size, usage) = (buffer.size(), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        if size == 0 {
            _ = mailbox.set(Ok(Vec::new()));
            return;
        }
        let descriptor = BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let (staged, encoder) =
            (self.gpu.device.create_buffer(&descriptor), self.context.command_encoder());
        encoder.copy_buffer_to_buffer(buffer, 0, &staged, 0, size);
        encoder.map_buffer_on_submit(&staged.clone(), MapMode::Read, .., move |mapped| {
            let bytes = mapped.map_err(|error| error.to_string()).and_then(|()| {
                staged.get_mapped_range(..).map(|it| it.to_vec()).map_err(|error| error.to_string())
            });
            _ = mailbox.set(bytes);
        });
    }

    fn pipeline(&mut self, dispatch: &Dispatch) -> CachedComputePipelineId {
        *self.pipelines.0.entry(dispatch.shader.id()).or_insert_with(|| {
            self.cache.queue_compute_pipeline(ComputePipelineDescriptor {
                label: Some(dispatch.program.name().into()),
                layout: groups(dispatch.program).map(|(_, layout)| layout).collect(),
                shader: dispatch.shader.clone(),
                zero_initialize_workgroup_memory: true,
                ..default()
            })
        })
    }

    fn dispatch(&mut self, dispatch: &Dispatch) -> Result<(), Obstacle> {
        let (Dispatch { program, values, invocations, .. }, id) =
            (dispatch, self.pipeline(dispatch));
        let (name, workgroups) = (program.name(), program.workgroups_for(invocations.to_array()));
        let most = self.gpu.device.limits().max_compute_workgroups_per_dimension;
        if workgroups.iter().any(|&count| count > most) {
            return Err(Obstacle::Misfit(format!(
                "{name} was dispatched with {workgroups:?} workgroups, and this GPU runs at most \
                 {most} along each axis"
            )));
        }
        values.check_aliasing(program)?;
        let Some(pipeline) = self.cache.get_compute_pipeline(id) else {
            return Err(match self.cache.get_compute_pipeline_state(id) {
                CachedPipelineState::Err(ShaderCacheError::CreateShaderModule(_)) => {
                    Obstacle::Misfit(format!("{name} does not run, since the GPU refused it"))
                }
                _ => Obstacle::Loading,
            });
        };
        let bound = groups(program).map(|(group, layout)| {
            let layout = self.cache.get_bind_group_layout(&layout);
            self.gpu.bind_group((program, Some(group)), values, &layout)
        });
        let bound = bound.collect::<Result<Vec<_>, _>>()?;
        let descriptor = ComputePassDescriptor { label: Some(name), timestamp_writes: None };
        let mut pass = self.context.command_encoder().begin_compute_pass(&descriptor);
        pass.set_pipeline(pipeline);
        (0..).zip(&bound).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        pass.dispatch_workgroups(workgroups[0], workgroups[1], workgroups[2]);
        Ok(())
    }
}
