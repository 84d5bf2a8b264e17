//! Compute programs: running one once, or in every frame.

use std::marker::PhantomData;

use bevy::prelude::*;
use bevy::render::{Extract, RenderApp};

use crate::bindings::report;
use crate::queue::{self, Dispatch, Recurring, Step};
use crate::shaders::{Kind, Part, handle};
use crate::{ClslProgram, reload};

/// The struct of a `define-program` that has a `:compute` shader.
pub trait ComputeProgram: ClslProgram + Component {}

/// Runs the compute programs on its entity in every frame, before any camera draws, with at least
/// this many invocations along each axis.
///
/// It starts once the program's pipeline and assets are ready, and all that was asked of
/// [`ComputeCommands`] or of a [`Buffer`](crate::Buffer) has been done.
#[derive(Component, Clone, Copy, Debug)]
pub struct DispatchEveryFrame(pub UVec3);

/// Adds [`dispatch`](Self::dispatch) to `Commands`.
pub trait ComputeCommands {
    /// Runs `program` once, with at least `invocations` along each axis.
    ///
    /// Dispatches, and the writes and reads of a [`Buffer`](crate::Buffer), happen in the order of
    /// their commands, as soon as their pipelines and assets are ready.
    fn dispatch<P: ComputeProgram>(&mut self, program: P, invocations: impl Into<UVec3>);
}

impl ComputeCommands for Commands<'_, '_> {
    fn dispatch<P: ComputeProgram>(&mut self, program: P, invocations: impl Into<UVec3>) {
        let dispatch = dispatch_of(&program, invocations.into());
        self.queue(move |world: &mut World| match world.contains_resource::<Installed<P>>() {
            true => queue::push(world, Step::Dispatch(dispatch)),
            false => report(format!("{} needs its ClslPlugin", dispatch.program.name())),
        });
    }
}

/// Shows that the plugin of `P` has been added.
#[derive(Resource)]
struct Installed<P: ComputeProgram>(PhantomData<P>);

fn dispatch_of<P: ClslProgram>(program: &P, invocations: UVec3) -> Dispatch {
    let (shader, values) = (handle::<P>(Part::Code), program.values());
    Dispatch { program: P::program(), shader, values, invocations }
}

/// Adds the program `P`, whose recurring dispatches follow those of the programs before it.
pub fn install<P: ComputeProgram>(app: &mut App) {
    reload::follow::<P>(app, Kind::Compute, |_| {});
    app.insert_resource(Installed::<P>(PhantomData));
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    let recurring = &mut render.world_mut().resource_mut::<Recurring>().0;
    let position = recurring.len();
    recurring.push(Vec::new());
    let extract = move |all: Extract<Query<(&P, &DispatchEveryFrame)>>,
                        mut recurring: ResMut<Recurring>| {
        recurring.0[position] = all.iter().map(|(it, count)| dispatch_of(it, count.0)).collect();
    };
    render.add_systems(ExtractSchedule, extract);
}

/// Fails to compile, with the reason, for a program that WGSL can't express.
pub const fn require_wgsl<K: clsl::RunsOnWgpu<clsl::Compute>>(_: &clsl::Program<K>) {}
