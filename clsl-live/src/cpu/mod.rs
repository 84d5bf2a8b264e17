//! Runs shaders on the CPU, for tests that need no GPU or driver.
//!
//! With the `cpu` feature, each `clsl!` also generates a module called `cpu`, which has a Rust
//! function for each shader function. Use a [`Run`] to supply uniforms and resources, and to
//! dispatch or draw whole programs.

mod binding;
mod compiled;
mod drawing;
mod error;
mod function;
mod inputs;
mod pictures;
mod run;
mod values;
mod vertices;

pub use clsl_core::execute::{
    Address, Comparison, Extent, Filter, Geometry, Instance, Sampler, Scene,
};
pub use error::{Error, ErrorKind};
#[doc(hidden)]
pub use function::{Function, Refused, Uncallable, Values, argument, or_panic};
pub use pictures::{Canvas, Image};
pub use run::Run;
