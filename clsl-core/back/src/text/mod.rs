//! What the back ends that print text share: the order of expressions, which
//! results get a name, and names that are unique.

pub mod calls;
pub mod expression;
pub mod lifetimes;
pub mod namer;
pub mod scheduler;
pub mod sizes;
pub mod spelling;
pub mod uses;
