//! Every target, by its name.

use std::fmt;

use clsl_runtime::keywords;

use super::Error;
use crate::ir::{self, Module};
use crate::{spirv, wgsl};

keywords! {
    /// One API's rules for the code that a module becomes.
    #[non_exhaustive]
    pub enum Target {
        /// SPIR-V 1.6 for Vulkan 1.3 and later.
        Vulkan = "vulkan",
        /// WGSL for wgpu.
        Wgpu = "wgpu",
    }
}

/// A target's code for one module, with the features of a device that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// That of [`Target::Vulkan`].
    Spirv(spirv::Binary),
    /// That of [`Target::Wgpu`].
    Wgsl(wgsl::Wgsl),
}

/// A name that no target has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(pub String);

impl Target {
    /// The target of this name, in any case, with or without its colon.
    pub fn find(name: &str) -> Result<Self, UnknownTarget> {
        let bare = name.strip_prefix(':').unwrap_or(name).to_lowercase();
        Self::from_name(&bare).ok_or_else(|| UnknownTarget(name.into()))
    }

    /// Verifies `module` and makes this target's code of it.
    pub fn compile(self, module: &Module) -> Result<Code, Error> {
        match self {
            Self::Vulkan => spirv::translate(module).map(Code::Spirv),
            Self::Wgpu => {
                ir::verify(module).map_err(|error| Error::internal(module, error))?;
                wgsl::translate(vec![module.clone()], &[]).map(Code::Wgsl)
            }
        }
    }
}

#[cfg(feature = "spirv-tools")]
impl Code {
    /// The code, for people to read.
    pub fn disassemble(&self) -> Result<String, spirv::tools::Error> {
        match self {
            Self::Spirv(binary) => {
                spirv::tools::disassemble(&binary.words, spirv::tools::Ids::Named)
            }
            Self::Wgsl(wgsl) => Ok(wgsl.text.clone()),
        }
    }
}

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known: Vec<_> = Target::ALL.iter().map(Target::to_string).collect();
        write!(f, "there is no target {}; the targets are {}", self.0, known.join(" and "))
    }
}

impl std::error::Error for UnknownTarget {}
