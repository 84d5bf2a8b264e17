//! What Rust must know of a native function.

use back::target::Code;
use base::source::Span;
use front::types::{Data, Ty};
use ir::{Module, Name};

/// A function that is declaimed native.
#[derive(Clone, Debug)]
pub struct Native {
    /// Its name for Rust, in lower case.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Where it is declaimed.
    pub span: Span,
    /// Its required parameters.
    pub parameters: Vec<NativeInput>,
    /// The uniforms and resources that it uses, in the order of their definitions.
    pub uniforms: Vec<NativeInput>,
    /// The types of its values, leaving out any that is only `nil`; `None` if it has an error.
    pub values: Option<Vec<Ty>>,
    /// The verified module that exports it, unless it has an error.
    pub module: Option<Module>,
    /// Its code, if [`Target::Rust`](back::target::Target::Rust) was requested and is built in, and
    /// there is no error.
    pub code: Option<Code>,
}

/// A parameter of a [`Native`], or a uniform that it uses.
#[derive(Clone, Debug)]
pub struct NativeInput {
    /// Its name, in lower case.
    pub name: Name,
    /// Its type.
    pub ty: Ty,
    /// How Rust holds it.
    pub holding: Holding,
    /// The binding of its global in the module, or `None` if it is passed as a value.
    pub binding: Option<u32>,
    /// Whether that global is a struct whose one member is this input.
    pub is_wrapped: bool,
    /// A uniform's `:value`.
    pub value: Option<Data>,
    /// A uniform's `:documentation`.
    pub documentation: Option<String>,
    /// Where it is declared.
    pub span: Span,
}

/// How Rust holds a [`NativeInput`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    /// As a value. That of a texture is a reference to it.
    Value,
    /// By a shared reference.
    Shared,
    /// By a mutable reference.
    Mutable,
}
