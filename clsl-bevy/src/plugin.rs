//! The one plugin that a user adds for each generated struct.

use std::marker::PhantomData;

use bevy::prelude::*;

use crate::{ClslProgram, queue, reload, shaders};

/// Makes the material, post-processing pass or compute program `T` usable. Add it after
/// `DefaultPlugins`.
///
/// Post-processing passes run in the order in which their plugins were added, and so do the compute
/// programs that are dispatched every frame.
pub struct ClslPlugin<T>(PhantomData<fn() -> T>);

impl<T> Default for ClslPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: ClslProgram> Plugin for ClslPlugin<T> {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<Assets<Shader>>(),
            "add the ClslPlugin of {} after DefaultPlugins, or after Bevy's RenderPlugin",
            T::program().name()
        );
        if !app.is_plugin_added::<SharedPlugin>() {
            app.add_plugins(SharedPlugin);
        }
        T::install(app);
    }
}

/// What all programs need, once.
struct SharedPlugin;

impl Plugin for SharedPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((shaders::plugin, reload::plugin, queue::plugin));
    }
}
