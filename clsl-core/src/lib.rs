//! The clsl compiler. It does no I/O, knows nothing of procedural macros and keeps no global state.
//!
//! [`compile`] takes a [`Request`] and gives a [`Compilation`].

mod compilation;
mod emit;
mod evaluation;
mod link;
mod lower;
mod native;
mod pipeline;
mod reflection;

#[cfg(feature = "glsl")]
pub use back::glsl;
#[cfg(feature = "native")]
pub use back::rust;
#[cfg(feature = "spirv")]
pub use back::spirv;
pub use back::target;
#[cfg(feature = "wgsl")]
pub use back::wgsl;
pub use base::arena::Handle;
pub use base::input::{Import, Input, Library};
pub use base::{diagnostic, limits, source};
pub use clsl_runtime as runtime;
pub use compilation::{Compilation, FunctionInfo, Program, ProgramCode, Signature};
pub use emit::emit;
#[cfg(feature = "execute")]
pub use evaluation::represented;
#[cfg(feature = "execute")]
pub use exec as execute;
pub use front::index::{self, Index};
pub use front::types;
pub use ir::{self, passes, uniformity};
pub use link::Goal;
pub use native::{Holding, Native, NativeInput};
pub use pipeline::{Diagnosed, Request, compile, definitions, with_parsed};
pub use reflection::*;
