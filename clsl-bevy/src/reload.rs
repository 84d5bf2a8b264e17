//! Follows edits to shaders. Without the `reload` feature, clsl's reloader does nothing.

use std::sync::LazyLock;

use bevy::prelude::*;
use clsl::{Program, Reflection, Reloader};

use crate::ClslProgram;
use crate::shaders::{self, Kind};

/// Bevy asks a material's type for its layout with no world at hand, so this is not a resource.
static RELOADER: LazyLock<Reloader> = LazyLock::new(Reloader::new);

/// The last good version of `program`.
pub fn current<K>(program: Program<K>) -> &'static Reflection {
    RELOADER.current(program).reflection()
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(First, recompile);
}

fn recompile() {
    for message in RELOADER.recompile().messages() {
        match message.strip_prefix("warning: ") {
            Some(text) => warn!("{text}"),
            None => error!("{}", message.strip_prefix("error: ").unwrap_or(message)),
        }
    }
}

/// Gives Bevy the shaders of `T`, as soon as it can take them and after each edit. An edit also runs `edited`.
pub(crate) fn follow<T: ClslProgram>(app: &mut App, kind: Kind, edited: fn(&mut World)) {
    let mut installed: Option<&Reflection> = None;
    let update = move |world: &mut World| {
        let current = T::program();
        if installed.is_some_and(|it| std::ptr::eq(it, current)) || !shaders::can_install(world) {
            return;
        }
        shaders::install::<T>(world, kind, current);
        if installed.replace(current).is_some() {
            info!("reloaded the shader {}", current.name());
            edited(world);
        }
    };
    app.add_systems(First, update.after(recompile));
}
