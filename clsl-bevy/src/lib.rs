//! Bevy materials, post-processing passes and compute programs, written in clsl.
//!
//! Write shader code inside [`clsl!`]. Each material, pass and compute program there becomes a Rust
//! struct whose fields are its uniforms, and adding its [`ClslPlugin`] makes it usable. The page
//! `docs/bevy.md` in clsl's repository is the guide and the reference.
//!
//! ```no_run,standalone_crate
//! use bevy::prelude::*;
//! use clsl_bevy::ClslPlugin;
//!
//! clsl_bevy::clsl! {
//!     (define-color *ink*)
//!     (define-material stripes
//!       (:surface (uv) (surface :base-color (if (< (fract (* 8 (x uv))) 1/2) *ink* (vec4 1)))))
//! }
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     let material = assets.add(Stripes { ink: Color::BLACK, ..default() });
//!     commands.spawn((Mesh3d(assets.add(Sphere::new(1.0).into())), MeshMaterial3d(material)));
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, ClslPlugin::<Stripes>::default()))
//!     .add_systems(Startup, spawn)
//!     .run();
//! ```
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `3d` (default) | `define-material` and `define-extension` |
//! | `2d` (default) | `define-material-2d` |
//! | `ui` (default) | `define-ui-material` |
//! | `reload` | Saving a shader changes the running game |

mod bindings;
mod buffer;
mod compute;
mod layouts;
mod macros;
mod materials;
mod plugin;
mod post_process;
mod program;
mod queue;
mod reload;
mod shaders;

pub use buffer::Buffer;
/// The `clsl` crate, whose types the generated code uses.
pub use clsl as runtime;
pub use compute::{ComputeCommands, ComputeProgram, DispatchEveryFrame};
#[cfg(feature = "3d")]
pub use materials::mesh::Extended;
pub use plugin::ClslPlugin;
pub use program::ClslProgram;

/// The shader library that [`clsl!`] imports.
pub mod library {
    clsl::clsl! {
        /// The forms that define materials and passes, and what their functions may ask for.
        pub mod bevy { (include "src/shaders/library.clsl") }
    }
}

/// What the macros' expansions name.
#[doc(hidden)]
pub mod __private {
    pub use bevy;
    pub use bevy::math;

    pub use crate::bindings::{Gpu, Source, Values};
    pub use crate::compute::{install as install_compute, require_wgsl};
    pub use crate::materials::*;
    pub use crate::post_process::install as install_post_process;
    pub use crate::reload::current;
    pub use crate::shaders::{Part, handle};
}

/// Runs the examples of the manual's page as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;
