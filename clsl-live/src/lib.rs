//! The compiler inside a running game or test. It compiles the source that `clsl!` kept.

#![cfg(any(feature = "cpu", feature = "reload"))]

mod built;
mod locking;

#[cfg(feature = "cpu")]
pub mod cpu;
#[cfg(feature = "reload")]
mod reload;

#[cfg(feature = "reload")]
pub use reload::{Reloaded, Reloader, Watcher};
