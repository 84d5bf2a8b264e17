//! Bevy's traits for each kind of material. The macros here stand in the user's crate, so each only
//! forwards to the functions beside it.

pub mod group;
#[cfg(feature = "3d")]
pub mod mesh;
#[cfg(feature = "2d")]
pub mod mesh_2d;
#[cfg(feature = "ui")]
pub mod ui;
