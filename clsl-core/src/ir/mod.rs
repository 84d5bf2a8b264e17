//! The intermediate representation: one stage of a program, as structured control flow over typed
//! values and explicit memory. It knows nothing of the language.

mod constants;
mod interface;
mod layout;
mod module;
mod operations;
mod types;

pub use clsl_runtime::{Access, Dimension, ImageFormat, Layout, Stage, TexelKind, TextureShape};
pub use constants::*;
pub use interface::*;
pub use module::*;
pub use operations::*;
pub use types::*;

/// The name of a struct, member, global, function or value: any text, in lower case as a rule.
pub type Name = std::sync::Arc<str>;
