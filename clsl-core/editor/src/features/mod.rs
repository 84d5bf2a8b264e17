//! What an editor asks for, one file for each. They are all methods of
//! [`Workspace`](crate::Workspace).

mod actions;
mod completion;
mod descriptions;
mod formatting;
mod highlighting;
mod hover;
mod navigation;
mod problems;
mod rename;
mod signatures;
mod symbols;

pub use actions::View;
pub use completion::{Completion, Completions};
pub use descriptions::Category;
pub use highlighting::{Hint, Token};
pub use hover::Hover;
pub use problems::Problem;
pub use signatures::Signature;
pub use symbols::Symbol;
