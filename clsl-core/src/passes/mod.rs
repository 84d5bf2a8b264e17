//! Rewrites of verified modules, each of which leaves a module that verifies.

mod defer_discard;
mod flip_y;
mod splice;

pub use defer_discard::defer_discard;
pub use flip_y::flip_y;
