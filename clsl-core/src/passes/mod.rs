//! Rewrites of verified modules, each of which leaves a module that verifies.

mod defer_discard;
mod drop_messages;
mod flip_y;
mod line_up_workgroup;
#[cfg(feature = "refit")]
mod move_members;
mod size_points;
mod specialize;
mod splice;

pub use defer_discard::defer_discard;
pub use drop_messages::{drop_messages, has_messages};
pub use flip_y::flip_y;
pub use line_up_workgroup::line_up_workgroup;
#[cfg(feature = "refit")]
pub use move_members::move_members;
pub use size_points::{may_give_points, size_points};
pub use specialize::specialize;
