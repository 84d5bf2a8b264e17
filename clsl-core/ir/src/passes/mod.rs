//! Rewrites of verified modules, each of which leaves a module that verifies. [`differentiate`]
//! alone runs before the verifier.

mod bisect_switches;
mod common_subexpressions;
mod dead_code;
mod differentiate;
mod discard;
mod doubles_as_words;
mod drop_messages;
mod flatten;
mod flip_y;
mod lift_returns;
mod line_up_workgroup;
mod linear_inputs;
mod move_members;
mod nesting;
mod pack_tables;
pub mod polyfill;
mod segments;
mod size_points;
mod specialize;
mod splice;
mod split_copies;
mod switch_textures;
mod zero_shared;

pub use bisect_switches::{bisect_switches, has_long_switches};
pub use common_subexpressions::merge_common_subexpressions;
pub use dead_code::remove_dead_code;
pub use differentiate::{Undifferentiable, differentiate};
pub use discard::{defer_discard, has_early_discard, has_stuck_loops, leave_stuck_loops};
pub use doubles_as_words::hold_doubles_as_words;
pub use drop_messages::{drop_messages, has_messages};
pub use flatten::{flatten, flatten_sparingly, is_too_deep};
pub use flip_y::flip_y;
pub use lift_returns::lift_returns;
pub use line_up_workgroup::{asks_for_subgroup_ids, line_up_workgroup};
pub use linear_inputs::{can_undo_perspective, undo_perspective};
pub use move_members::move_members;
pub use pack_tables::{WordStore, Words, pack_tables, packable_tables};
pub use size_points::{may_give_points, size_points};
pub use specialize::specialize;
pub use split_copies::{split_copies, split_wide_stores};
pub use switch_textures::{ChosenTexture, MOST_SWITCHED_TEXTURES, switch_textures};
pub use zero_shared::{has_shared, zero_for_meshes, zero_shared};
