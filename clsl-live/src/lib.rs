//! The compiler inside a running game or test. It compiles the source that `clsl!` kept.

#[cfg(feature = "reload")]
mod built;
#[cfg(feature = "reload")]
mod locking;
#[cfg(feature = "reload")]
mod reload;

#[cfg(feature = "reload")]
pub use reload::{Reloaded, Reloader, Watcher};
