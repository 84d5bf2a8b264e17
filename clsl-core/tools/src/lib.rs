//! Tools on top of the clsl compiler, which no build of a game needs.

mod documentation;
mod entries;
mod evaluation;
mod expansion;
mod listener;

pub use documentation::{Topic, TopicKind, find_topics, standard_topics, topics};
pub use evaluation::{evaluate, uniform_value};
pub use expansion::{expand, expand_at};
pub use listener::Listener;
