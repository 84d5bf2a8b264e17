//! What the compiler gives.

use back::target::{Code, Target};
use base::diagnostic::Diagnostic;
use base::source::{Sources, Span};
use base::syntax::form_at;
use front::index::Index;
use front::types::{Ty, Types};
use ir::{Module, Name};

use crate::{Constant, DeclaredGroup, Interface, Native, Resource};

/// The result of one run of the compiler. Even if there are errors, it holds whatever could be
/// worked out.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// The texts that were read: those given, in order, then those they include.
    pub sources: Sources,
    /// The errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The structs and arrays.
    pub types: Types,
    /// The constants that have a shader type, in order of definition.
    pub constants: Vec<Constant>,
    /// The names of the uniforms and resources, of every shader and function.
    pub uniforms: Vec<Name>,
    /// The functions defined by `define-function`, in order of definition.
    pub functions: Vec<FunctionInfo>,
    /// For [`Goal::Forms`](crate::Goal::Forms), each expression as a function with no parameters.
    pub forms: Vec<FunctionInfo>,
    /// The programs of the goal whose interfaces could be worked out, in the order of their
    /// definitions.
    pub programs: Vec<Program>,
    /// The groups defined by `define-bind-group`, each represented as a program with no stages.
    pub bind_groups: Vec<Program>,
    /// Every group that `define-bind-group` defines, those of libraries too.
    pub declared_groups: Vec<DeclaredGroup>,
    /// For [`Goal::Programs`](crate::Goal::Programs), the functions that are declaimed native.
    pub natives: Vec<Native>,
    /// The name of each definition, with the span of its whole form.
    pub outline: Vec<(Name, Span)>,
    /// The definition and type at each span, if the request asked for an index.
    pub index: Option<Index>,
}

impl Compilation {
    /// Returns whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Fills in the definition and form of an `error` that has only a span.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        locate(&self.sources, &self.outline, error)
    }

    /// The program called `name`, in lower case.
    pub fn program(&self, name: &str) -> Option<&Program> {
        self.programs.iter().find(|program| &*program.interface.name == name)
    }
}

pub(crate) fn locate(sources: &Sources, outline: &[(Name, Span)], error: Diagnostic) -> Diagnostic {
    let around = outline.iter().find(|(_, span)| span.contains(error.span));
    Diagnostic {
        definition: around.map(|(name, _)| base::syntax::upper_case(name)),
        form: form_at(sources, error.span).map(|form| form.brief()),
        ..error
    }
}

/// A program defined by `define-program`.
#[derive(Clone, Debug)]
pub struct Program {
    /// The program's stages, inputs and bindings.
    pub interface: Interface,
    /// The verified IR of each stage, or of the exported functions. It is empty if any of them has
    /// an error.
    pub modules: Vec<Module>,
    /// The generated code, or `None` if the program has an error.
    pub code: Option<ProgramCode>,
}

impl Program {
    /// Returns whether a stage actually uses `resource`, as opposed to only declaring it.
    pub fn uses(&self, resource: &Resource) -> bool {
        let place = (Some(resource.group.index()), Some(resource.binding));
        let mut globals = self.modules.iter().flat_map(|module| module.globals.iter());
        globals.any(|(_, global)| (global.options.group, global.options.binding) == place)
    }
}

/// A program's code for each requested target, or the error that explains why that target can't
/// express it.
#[derive(Clone, Debug, Default)]
pub struct ProgramCode(pub(crate) Vec<(Target, Result<Vec<Code>, Diagnostic>)>);

impl ProgramCode {
    /// Returns the output for `target`, or `None` if it was not requested.
    pub fn of(&self, target: Target) -> Option<Result<&[Code], &Diagnostic>> {
        self.0.iter().find(|(each, _)| *each == target).map(|(_, code)| code.as_deref())
    }

    #[cfg(feature = "spirv")]
    fn binaries(&self) -> impl Iterator<Item = &back::spirv::Binary> {
        let units = self.of(Target::Vulkan).and_then(Result::ok).unwrap_or_default();
        units
            .iter()
            .filter_map(|unit| if let Code::Spirv(binary) = unit { Some(binary) } else { None })
    }

    /// Returns the SPIR-V of each stage. It is empty if Vulkan was not requested.
    #[cfg(feature = "spirv")]
    pub fn spirv(&self) -> Vec<&[u32]> {
        self.binaries().map(|binary| &binary.words[..]).collect()
    }

    /// The optional features of a Vulkan device that it needs, in order.
    #[cfg(feature = "spirv")]
    pub fn features(&self) -> Vec<clsl_runtime::Feature> {
        let features = self.binaries().flat_map(|binary| binary.features.iter().copied());
        Vec::from_iter(std::collections::BTreeSet::from_iter(features))
    }

    /// Returns the WGSL or the reason why there is none, or `None` if it was not requested.
    #[cfg(feature = "wgsl")]
    pub fn wgsl(&self) -> Option<Result<&back::wgsl::Wgsl, &Diagnostic>> {
        match self.of(Target::Wgpu)? {
            Ok([Code::Wgsl(wgsl)]) => Some(Ok(wgsl)),
            other => other.err().map(Err),
        }
    }

    /// The GLSL of `target`, or the refusal of what it can't express; `None` if it was not asked
    /// for.
    #[cfg(feature = "glsl")]
    pub fn glsl(&self, target: Target) -> Option<Result<&back::glsl::Glsl, &Diagnostic>> {
        match self.of(target)? {
            Ok([Code::Glsl(glsl)]) => Some(Ok(glsl)),
            other => other.err().map(Err),
        }
    }
}

/// A function defined by `define-function`.
#[derive(Clone, Debug)]
pub struct FunctionInfo {
    /// Its name, in lower case.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Where it is defined.
    pub span: Span,
    /// Whether a library defines it.
    pub is_imported: bool,
    /// The required parameters and their types, or `None` if the function is generic.
    pub parameters: Option<Vec<(Name, Ty)>>,
    /// The result of calling it with only those parameters, or `None` if it is generic or has an
    /// error.
    pub signature: Option<Signature>,
}

/// The results and requirements of a call of a [`FunctionInfo`].
#[derive(Clone, Debug)]
pub struct Signature {
    /// The type of each value; `None` for one that is only `nil`.
    pub values: Vec<Option<Ty>>,
    /// A built-in that it uses and that only some stages have.
    pub needs: Option<&'static str>,
}
