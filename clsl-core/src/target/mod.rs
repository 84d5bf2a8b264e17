//! Targets: the APIs whose code a module becomes.

mod error;

pub use error::Error;
