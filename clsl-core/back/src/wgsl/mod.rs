//! The WGSL back end: prints the verified modules of one program as one text, for wgpu.
//!
//! Buffers keep the layouts that they have in SPIR-V. Samplers, the float pairs' zero and the
//! buffer of tables are numbered after the program's own bindings.

mod backend;
mod body;
mod control_flow;
mod entry;
mod features;
mod globals;
mod hosted;
mod limits;
mod memory;
mod meshes;
mod names;
mod operations;
mod place;
mod prelude;
mod printer;
mod push;
mod rays;
mod resources;
mod statement;
mod stored;
mod support;
mod tables;
mod textures;

pub(crate) use backend::Wgpu;
pub use backend::Wgsl;
pub use hosted::Linkage;
