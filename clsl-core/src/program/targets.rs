//! Runs the back ends over a program's modules, which are verified.

use clsl_runtime::Feature;

use super::Interface;
use crate::diagnostic::Diagnostic;
use crate::ir::Module;

/// A program's code, for each target that can express it.
#[derive(Clone, Debug)]
pub struct Code {
    /// The SPIR-V of each of the interface's stages.
    pub spirv: Vec<Vec<u32>>,
    /// The optional features of a Vulkan device that they need.
    pub features: Vec<Feature>,
}

/// The code of both targets. An error has neither its definition nor its form yet.
#[allow(dead_code)]
pub(super) fn emit(_interface: &Interface, _modules: &[Module]) -> Result<Code, Diagnostic> {
    Ok(Code { spirv: Vec::new(), features: Vec::new() })
}
