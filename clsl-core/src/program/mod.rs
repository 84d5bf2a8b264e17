//! From source to programs: links stages, numbers bindings, reflects, and runs the back ends.

mod bindings;
mod blanking;
#[cfg(feature = "execute")]
mod caller;
mod divergence;
#[cfg(feature = "tools")]
mod documentation;
#[cfg(feature = "execute")]
mod entries;
#[cfg(feature = "execute")]
mod evaluation;
#[cfg(feature = "tools")]
mod expansion;
#[cfg(feature = "refit")]
mod fit;
#[cfg(feature = "execute")]
mod listener;
#[cfg(feature = "execute")]
pub mod picture;
mod pipeline;
#[cfg(feature = "refit")]
mod refit;
mod reflection;
mod salvage;
mod signatures;
mod stages;
mod targets;
mod uniforms;
#[cfg(feature = "execute")]
pub mod values;
mod variants;
mod vertices;

#[cfg(feature = "execute")]
pub use caller::{CALLER, compile_caller};
#[cfg(feature = "tools")]
pub use documentation::{Topic, TopicKind, find_topics, standard_topics, topics};
#[cfg(feature = "execute")]
pub use evaluation::evaluate;
#[cfg(feature = "tools")]
pub use expansion::expand;
#[cfg(feature = "execute")]
pub use listener::Listener;
pub use pipeline::{Answers, compile, compile_for_vulkan, compile_importing};
#[cfg(feature = "refit")]
pub use refit::refit;
pub use reflection::*;
pub use salvage::salvage;
pub use signatures::{Function, Signature};
pub use targets::Code;

use crate::diagnostic::Diagnostic;
pub use crate::expand::Hiding;
use crate::ir::{Module, Name};
use crate::source::Sources;
use crate::types::Types;

/// All that one run of the compiler made. Beside errors it still holds what could be worked out.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// The texts that were read: those given, in order, then those they include.
    pub sources: Sources,
    /// The errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The structs and arrays.
    pub types: Types,
    /// The constants that a type holds, in the order of their definitions.
    pub constants: Vec<Constant>,
    /// The names of the uniforms and resources, of every shader and function.
    pub uniforms: Vec<Name>,
    /// What `define-function` defines, in the order of the definitions.
    pub functions: Vec<Function>,
    /// The programs whose interfaces could be worked out, in the order of their definitions.
    pub programs: Vec<Program>,
    /// What `define-bind-group` defines, each as a program with no stages.
    pub bind_groups: Vec<Program>,
    /// Which built-ins the code uses, and which names would hide one.
    pub hiding: Hiding,
}

impl Compilation {
    /// Whether anything was refused.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The program called `name`, in lower case.
    pub fn program(&self, name: &str) -> Option<&Program> {
        self.programs.iter().find(|program| &*program.interface.name == name)
    }
}

/// What `define-program` defines.
#[derive(Clone, Debug)]
pub struct Program {
    /// What a pipeline needs to know.
    pub interface: Interface,
    /// The verified IR of each of the interface's stages; empty if one of them was refused.
    pub modules: Vec<Module>,
    /// Its code; `None` if it was refused.
    pub code: Option<Code>,
}

impl Program {
    /// Whether a stage uses `resource`, which it may have only declared.
    pub fn uses(&self, resource: &Resource) -> bool {
        let place = (Some(resource.group.index()), Some(resource.binding));
        let mut globals = self.modules.iter().flat_map(|module| module.globals.iter());
        globals.any(|(_, global)| (global.options.group, global.options.binding) == place)
    }
}

impl Interface {
    /// The members of its blocks, its push constants and its specialization constants.
    pub fn uniforms(&self) -> impl Iterator<Item = &Uniform> {
        let pushed = self.push.iter().flat_map(|push| &push.uniforms);
        self.blocks.iter().flat_map(|block| &block.uniforms).chain(pushed).chain(&self.constants)
    }
}
