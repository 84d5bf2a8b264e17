//! The intermediate representation: one stage of a program, as structured control flow over typed
//! values and explicit memory. It knows nothing of the language.

mod builder;
mod constants;
mod fold;
mod interface;
mod layout;
pub mod meaning;
mod module;
mod operations;
mod row;
mod signature;
mod types;
mod typing;

pub use builder::Builder;
pub use clsl_runtime::{Access, Dimension, ImageFormat, Layout, Stage, TexelKind, TextureShape};
pub use constants::*;
pub use interface::*;
pub use module::*;
pub use operations::Op;
pub use row::{Effect, OpKind, Opcode, Uniformity};
pub use signature::{Arguments, Kinds, Lead, Lod, Signature};
pub use types::*;

/// The name of a struct, member, global, function or value: any text, in lower case as a rule.
pub type Name = std::sync::Arc<str>;
