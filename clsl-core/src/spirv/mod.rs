//! The SPIR-V back end. It writes words directly, and the same module always gives the same words.

mod barriers;
mod collective;
mod control;
mod debug;
mod declare;
mod detours;
mod guarantees;
mod handles;
mod image;
mod instruction;
mod interface;
mod needs;
mod needs_table;
mod profile;
#[cfg(feature = "spirv-tools")]
pub mod tools;
mod translator;
mod words;

use clsl_runtime::Feature;
pub use profile::Profile;
pub use spirv::Capability;

use crate::ir::{self, Module, Type};
use crate::limits::CONSTRUCTED_PARTS;
use crate::target::Error;

/// A module of SPIR-V, whose entry point is named `main`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binary {
    /// Its words.
    pub words: Vec<u32>,
    /// The optional features that a device needs to run it, in order.
    pub features: Vec<Feature>,
}

/// Verifies `module` and translates it for Vulkan. A module that breaks a rule is an
/// [`Error::Internal`], since whoever made it has a bug.
pub fn translate(module: &Module) -> Result<Binary, Error> {
    ir::verify(module).map_err(|error| Error::internal(module, error))?;
    translate_verified(module, &Profile::VULKAN)
}

/// Translates a module that [`ir::verify`] has accepted. It may panic on any other.
pub fn translate_verified(module: &Module, profile: &Profile) -> Result<Binary, Error> {
    let functions = module
        .callees_first(module.entry_point)
        .map_err(|_| Error::internal(module, "a function calls itself"))?;
    let mut translator = translator::Translator::new(module, profile);
    translator.declare_interface();
    for function in functions {
        control::translate_function(&mut translator, function);
    }
    translator.decorate_coherent();
    translator.declare_entry_point();
    translator.finish()
}

/// Whether `ty` has an array whose elements one instruction can't list.
pub(crate) fn is_too_long(module: &Module, ty: Type) -> bool {
    match ty {
        Type::Array(array) => {
            let ir::ArrayType { element, length } = module.types[array];
            length > Some(CONSTRUCTED_PARTS as u32) || is_too_long(module, element)
        }
        Type::Struct(of) => module.types[of].members.iter().any(|it| is_too_long(module, it.ty)),
        _ => false,
    }
}
