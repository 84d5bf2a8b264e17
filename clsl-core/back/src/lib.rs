//! The back ends of the clsl compiler, each behind a feature, and the targets that they serve.
//! They read the IR, and know nothing of the language.

// A tool that only runs shaders on the CPU asks for no back end.
#![cfg_attr(not(any(feature = "spirv", feature = "wgsl")), allow(dead_code, unreachable_code))]

mod backend;
#[cfg(feature = "spirv")]
pub mod spirv;
pub mod target;
#[cfg(feature = "wgsl")]
mod text;
#[cfg(feature = "wgsl")]
pub mod wgsl;
