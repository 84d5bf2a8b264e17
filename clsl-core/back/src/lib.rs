//! The back ends of the clsl compiler, each behind a feature, and the targets that they serve.
//! They read the IR, and know nothing of the language.

// A tool that only runs shaders on the CPU asks for no back end.
#![cfg_attr(
    not(any(feature = "spirv", feature = "wgsl", feature = "glsl", feature = "native")),
    allow(unreachable_code)
)]
// Each back end uses its own part of what they share.
#![cfg_attr(
    not(all(feature = "spirv", feature = "wgsl", feature = "glsl", feature = "native")),
    allow(dead_code)
)]

mod backend;
#[cfg(feature = "glsl")]
pub mod glsl;
#[cfg(feature = "native")]
pub mod rust;
#[cfg(feature = "spirv")]
pub mod spirv;
pub mod target;
#[cfg(any(feature = "wgsl", feature = "glsl", feature = "native"))]
mod text;
#[cfg(feature = "wgsl")]
pub mod wgsl;
