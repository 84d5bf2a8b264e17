//! Targets: the APIs whose code a module becomes. The back ends know only [`Error`] of this.

mod error;
mod registry;

pub use error::Error;
pub use registry::{Code, Target, UnknownTarget};
