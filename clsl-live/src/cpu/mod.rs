//! Runs shaders on the CPU, for tests that need no GPU and no driver.
//!
//! With this feature each `clsl!` also generates a module `cpu`, of its shader functions as Rust
//! functions. A [`Run`] gives them uniforms and resources, and dispatches and draws programs.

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

pub use clsl_core::execute::{Address, Comparison, Extent, Filter, Sampler};
pub use error::{Error, ErrorKind};
#[doc(hidden)]
pub use function::{Function, Refused, Uncallable, Values, argument, or_panic};
pub use pictures::{Canvas, Image};
pub use run::Run;
