//! The SPIR-V back end. It writes words directly, and the same module always gives the same words.

mod addresses;
mod atomics;
mod backend;
mod barriers;
mod built_ins;
mod collective;
mod control;
mod debug;
mod declare;
mod functions;
mod guarantees;
mod handles;
mod image;
mod instruction;
mod interface;
mod layout;
mod loops;
mod needs;
mod needs_row;
mod needs_table;
mod profile;
mod rays;
#[cfg(feature = "spirv-tools")]
pub mod tools;
mod translator;
mod words;

pub use backend::{translate, translate_verified};
pub use profile::Profile;
pub use spirv::Capability;
pub use words::Binary;
