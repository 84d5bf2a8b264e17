//! What every generated struct has in common.

use bevy::prelude::App;
use clsl::Reflection;

use crate::bindings::Values;

/// A material, a post-processing pass or a compute program that [`clsl!`](crate::clsl) generated.
pub trait ClslProgram: Clone + Send + Sync + 'static {
    /// Returns the reflection and the code of the last good version of the shader.
    fn program() -> &'static Reflection;

    #[doc(hidden)]
    fn values(&self) -> Values;

    #[doc(hidden)]
    fn install(app: &mut App);
}
