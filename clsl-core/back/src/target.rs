//! Every target, and the back end that serves it.

use std::fmt;

use ir::Module;

pub use crate::backend::{Declared, Error, Hosting, Pipeline, Requirement, Target};

/// One unit of a target's output, with the device features that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// One stage, for [`Target::Vulkan`].
    #[cfg(feature = "spirv")]
    Spirv(crate::spirv::Binary),
    /// All the stages, for [`Target::Wgpu`].
    #[cfg(feature = "wgsl")]
    Wgsl(crate::wgsl::Wgsl),
    /// All the stages, for [`Target::OpenGl`] or [`Target::Gles`].
    #[cfg(feature = "glsl")]
    Glsl(crate::glsl::Glsl),
    /// One function, for [`Target::Rust`].
    #[cfg(feature = "native")]
    Rust(crate::rust::Rust),
}

/// A name that no target has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(pub String);

impl Target {
    /// Looks up a target by name, ignoring case and any leading colon.
    pub fn find(name: &str) -> Result<Self, UnknownTarget> {
        let bare = name.strip_prefix(':').unwrap_or(name).to_lowercase();
        Self::from_name(&bare).ok_or_else(|| UnknownTarget(name.into()))
    }

    /// Returns whether it is an error if this target can't express a program, even when `:targets`
    /// does not list it.
    pub fn is_always_required(self) -> bool {
        self == Self::Vulkan
    }

    /// Returns whether a program is compiled for this target only when it asks for it.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::OpenGl | Self::Gles | Self::Rust)
    }

    /// Verifies `module` and compiles it as a pipeline of one stage.
    pub fn compile(self, module: &Module) -> Result<Code, Error> {
        ir::verify(module).map_err(|error| Error::internal(module, error))?;
        let pipeline = Pipeline { modules: std::slice::from_ref(module), ..Pipeline::default() };
        Ok(self.compile_pipeline(&pipeline)?.swap_remove(0))
    }

    /// Compiles `pipeline`, and returns either one unit of code per stage or one for all the
    /// stages.
    pub fn compile_pipeline(self, pipeline: &Pipeline) -> Result<Vec<Code>, Error> {
        Error::catching(pipeline.modules, || match self {
            #[cfg(feature = "spirv")]
            Self::Vulkan => {
                let profile = crate::spirv::Profile::meeting(pipeline.requirements);
                let binaries = crate::backend::compile(&profile, pipeline)?;
                Ok(binaries.into_iter().map(Code::Spirv).collect())
            }
            #[cfg(feature = "wgsl")]
            Self::Wgpu => {
                Ok(vec![Code::Wgsl(crate::backend::compile(&crate::wgsl::Wgpu, pipeline)?)])
            }
            #[cfg(feature = "glsl")]
            Self::OpenGl | Self::Gles => {
                Ok(vec![Code::Glsl(crate::glsl::compile(self, pipeline)?)])
            }
            #[cfg(feature = "native")]
            Self::Rust => {
                Ok(vec![Code::Rust(crate::backend::compile(&crate::rust::Native, pipeline)?)])
            }
            #[cfg(not(all(
                feature = "spirv",
                feature = "wgsl",
                feature = "glsl",
                feature = "native"
            )))]
            _ => {
                let feature = match self {
                    Self::Vulkan => "spirv",
                    Self::Wgpu => "wgsl",
                    Self::OpenGl | Self::Gles => "glsl",
                    Self::Rust => "native",
                };
                let lack =
                    format!("anything unless clsl is built with its cargo feature `{feature}`");
                crate::backend::refuse(lack, base::source::Span::NONE)
            }
        })?
    }
}

#[cfg(feature = "spirv-tools")]
impl Code {
    /// Returns the code as readable text.
    pub fn disassemble(&self) -> Result<String, crate::spirv::tools::Error> {
        match self {
            Self::Spirv(binary) => {
                crate::spirv::tools::disassemble(&binary.words, crate::spirv::tools::Ids::Named)
            }
            #[cfg(feature = "wgsl")]
            Self::Wgsl(wgsl) => Ok(wgsl.text.clone()),
            #[cfg(feature = "glsl")]
            Self::Glsl(glsl) => Ok(glsl.texts.join("\n")),
            #[cfg(feature = "native")]
            Self::Rust(rust) => Ok(rust.text.clone()),
        }
    }
}

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = base::reporter::listed(Target::ALL, "and");
        write!(f, "there is no target {}; the targets are {known}", self.0)
    }
}

impl std::error::Error for UnknownTarget {}
