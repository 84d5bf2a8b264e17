//! A row of the generated tables of what SPIR-V's instructions and enumerants need.

use spirv::Capability;

/// An instruction or an enumerant: its number, its name, the minor version that brought it in, the
/// capabilities of which it needs one, and the extensions that give it to earlier versions.
pub(super) type Row = (u32, &'static str, u8, &'static [Capability], &'static [&'static str]);
