//! The intermediate representation: one stage of a program, or functions by themselves, as
//! structured control flow over typed values and explicit memory. It knows nothing of the language.

mod builder;
mod built_ins;
mod constant_pool;
mod constants;
mod error;
mod fold;
mod form;
mod interface;
mod layout;
pub mod meaning;
mod message;
mod module;
mod operations;
pub mod passes;
mod rays;
mod row;
mod signature;
mod types;
mod typing;
pub mod uniformity;
mod uses;
mod verify;
mod walk;

pub use builder::Builder;
pub use clsl_runtime::{
    Access, Dimension, ImageFormat, Layout, Scalar, ScalarKind, Stage, TexelKind, TextureShape,
};
pub use constants::*;
pub use error::Error;
pub use interface::*;
pub use message::{Notation, Piece};
pub use module::*;
pub use operations::Op;
pub use row::{Derivative, Effect, OpKind, Opcode, Team, Uniformity};
pub use signature::{Arguments, Atomic, Kinds, Lead, Lod, Signature};
pub use types::*;
pub use uses::Uses;
pub use verify::verify;
pub use walk::{Event, Site, Walk};

/// The name of a struct, member, global, function or value. It can be any text, and is usually in
/// lower case.
pub type Name = std::sync::Arc<str>;
pub use built_ins::BuiltIn;
pub use rays::{HitPart, RAY, ray_flags};
pub use typing::is_external_name;
