//! The resolved tree. Each variable, label and local function is unique within its function, so
//! nothing here has a scope. A node's children are in the arena of the [`Definitions`].
//!
//! [`Definitions`]: super::Definitions

use std::rc::Rc;

use crate::builtins::Builtin;
use crate::types::{Enum, Struct, Ty};
use base::arena::{Arena, Handle, Range};
use base::few::Few;
use base::reporter::Reported;
use base::syntax::{Datum, Real, Symbol};
use ir::{Divergence, Piece};

use super::{Constant, Uniform};

/// A shader function, or the body of a shader.
pub struct Function {
    pub name: Symbol,
    pub kind: FunctionKind,
    pub parameters: Vec<Parameter>,
    pub body: Node,
    /// The form that gives its values.
    pub last_form: Datum,
    pub variables: Arena<Variable>,
    pub locals: Arena<Option<LocalFunction>>,
    /// The shader functions that it names, each with the form that does.
    pub calls: Vec<(Handle<Function>, Datum)>,
    /// The uniforms of `define-uniform` that it names.
    pub uniforms: Vec<Handle<Uniform>>,
    /// Whether its lambda list was refused, so that nothing can be said of a call.
    pub refused: Option<Reported>,
    /// What stands for its body, if the host's code supplies it.
    pub external: Option<Rc<External>>,
}

/// What `define-external-function` says of the host's function.
pub struct External {
    /// Its name in the host's code.
    pub name: ir::Name,
    pub result: Option<Ty>,
    pub needs_uniform_control_flow: bool,
    /// Whether its result is uniform where its arguments are.
    pub has_uniform_result: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FunctionKind {
    /// What `define-function` defines.
    Defined,
    Shader,
    /// A form that stands outside any definition, for a tool to run.
    Form,
    /// One of a library that comes with the compiler.
    Bundled,
    /// What gives a variable of `define-variable` its first value.
    Initializer,
    /// A call that build-time Lisp makes, of its parameters.
    BuildTime,
    /// One whose body has not been expanded yet.
    Reserved,
}

/// What `define-shared` or `define-variable` defines.
pub struct GlobalVariable {
    pub name: Symbol,
    /// Where its name is written.
    pub span: base::source::Span,
    pub storage: Storage,
}

/// Who has a [`GlobalVariable`].
#[derive(Clone, Copy)]
pub enum Storage {
    /// The workgroup.
    Shared(Ty),
    /// Each invocation. The function gives its first value, and so its type.
    Private(Handle<Function>),
}

/// A function of the bundled glam library, for one type.
pub struct GlamFunction {
    pub name: Symbol,
    pub(super) definition: Datum,
    /// There is one once expansion has ended.
    pub expanded: Option<Handle<Function>>,
}

impl Function {
    /// The types of the required ones of `parameters`, unless one has none and takes each call's.
    pub fn required_types(&self, parameters: &[Parameter]) -> Option<Vec<Ty>> {
        let required = parameters.iter().filter(|parameter| parameter.passing == Passing::Required);
        required.map(|parameter| self.variables[parameter.variable].declared).collect()
    }

    /// Whether it has an `:inout` parameter, and so stands in line at each call.
    pub fn has_references(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.is_reference)
    }

    /// Whether calls decide its parameters' types.
    pub fn is_generic(&self) -> bool {
        self.parameters
            .iter()
            .any(|parameter| self.variables[parameter.variable].declared.is_none())
    }
}

pub struct Parameter {
    pub variable: Handle<Variable>,
    pub passing: Passing,
    /// Whether it stands for the caller's place, as `:inout` says.
    pub is_reference: bool,
    /// Its value where a call leaves it out.
    pub default: Option<Node>,
    /// The variable that says whether the call gave it.
    pub supplied: Option<Handle<Variable>>,
}

/// The sections of a lambda list, in their order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Passing {
    Required,
    Optional,
    Key,
}

impl Parameter {
    pub(super) fn required(variable: Handle<Variable>) -> Self {
        Self {
            variable,
            passing: Passing::Required,
            is_reference: false,
            default: None,
            supplied: None,
        }
    }
}

/// What `flet`, `labels` or `lambda` makes.
pub struct LocalFunction {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    pub body: Node,
}

pub struct Variable {
    pub name: Symbol,
    /// Its name, as it is written where it is bound.
    pub form: Datum,
    pub declared: Option<Ty>,
    pub(super) usage: Usage,
}

/// What is known of a variable's use, for warnings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    /// It has been used, or need not be.
    Settled,
    Expected,
    /// It is declared `ignore`.
    Forbidden,
}

/// Names a block, a loop or a function's body, for `return-from`.
#[derive(Clone, Copy, PartialEq)]
pub struct Label(pub usize);

/// What the declarations around a form say.
#[derive(Clone, Copy)]
pub struct Policy {
    /// False under `(safety 0)`.
    pub guarded: bool,
    /// What a derivative in divergent control flow is.
    pub derivatives: Divergence,
    /// Likewise for an operation of a subgroup.
    pub subgroups: Divergence,
    /// Whether no driver may fuse or reorder its arithmetic.
    pub exact: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            guarded: true,
            derivatives: Divergence::Error,
            subgroups: Divergence::Error,
            exact: false,
        }
    }
}

pub struct Node {
    pub kind: NodeKind,
    /// What it was made from.
    pub form: Datum,
    pub policy: Policy,
}

/// A written number.
#[derive(Clone)]
pub enum Number {
    Real(Rc<Real>),
    Complex(Rc<[Real; 2]>),
}

impl<T: Into<Real>> From<T> for Number {
    fn from(real: T) -> Self {
        Self::Real(Rc::new(real.into()))
    }
}

impl Number {
    pub fn real(&self) -> Option<Real> {
        if let Self::Real(real) = self { Some(**real) } else { None }
    }
    /// The real, or a complex number's two parts.
    pub fn parts(&self) -> &[Real] {
        match self {
            Self::Real(real) => std::slice::from_ref(&**real),
            Self::Complex(parts) => &parts[..],
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Real(real) => real.fmt(f),
            Self::Complex(parts) => write!(f, "#c({} {})", parts[0], parts[1]),
        }
    }
}

pub enum NodeKind {
    Refused(Reported),
    Number(Number),
    True,
    Nil,
    /// A keyword or a quoted datum, which some built-ins take. It is no value.
    Quoted(Box<Datum>),
    Constant(Rc<Constant>),
    Variable(Handle<Variable>),
    Uniform(Handle<Uniform>),
    Global(Handle<GlobalVariable>),
    /// A slot that `with-slots` names.
    Slot(Handle<Variable>, Symbol),
    Function(Callee),
    Call(Callee, Range<Node>),
    /// A function, then its arguments.
    Funcall(Range<Node>),
    /// A function, then the forms whose values are its arguments.
    MultipleValueCall(Range<Node>),
    /// The type of the result, or `None` for an array of what it gives; a function, then sequences.
    Map(Option<Ty>, Range<Node>),
    MakeArray(Box<MakeArray>),
    Message(Box<Message>),
    /// Binds the variables to a form's values, for the rest of the `Progn` that it is in.
    Bind(Few<Handle<Variable>>, Handle<Node>),
    /// Binds a variable to a place, likewise.
    Alias(Handle<Variable>, Handle<Node>),
    /// Gives a global variable the value of a local one, likewise.
    Rebind(Handle<GlobalVariable>, Handle<Variable>),
    /// Binds a variable that nothing assigns, likewise. A written number still waits for its type.
    Hold(Handle<Variable>, Handle<Node>),
    /// A body in the scope of variables that start at zero, and that it gives their types.
    WithUntyped(Vec<Handle<Variable>>, Handle<Node>),
    /// Gives such a variable the type of some held values, unless it has one.
    TypeLike(Handle<Variable>, Vec<Handle<Variable>>),
    /// Binds a variable to the first of some held values, in the type that they have in common.
    BindLike(Handle<Variable>, Vec<Handle<Variable>>),
    /// The second value of a form if its first is true, or else `nil`.
    Optional(Handle<Node>),
    /// The value of a place, or `nil` if its buffer decides its length.
    Whole(Handle<Node>),
    Typecase(Box<Typecase>),
    /// A body in the scope of local functions.
    WithFunctions(Vec<Handle<Option<LocalFunction>>>, Handle<Node>),
    Progn(Range<Node>),
    /// The values of the first form, after the second has run.
    Prog1([Handle<Node>; 2]),
    If([Handle<Node>; 3]),
    /// Two or more operands.
    And(Range<Node>),
    Or(Range<Node>),
    Case(Box<Case>),
    The(Vec<Ty>, Handle<Node>),
    Values(Range<Node>),
    NthValue(usize, Handle<Node>),
    Block(Label, Handle<Node>),
    Return(Label, Handle<Node>),
    Loop(Label, Handle<Node>, Vec<Counter>),
    Dotimes(Dotimes),
    /// A place and its new value.
    Set([Handle<Node>; 2]),
    /// Places and their new values, which are all computed before any is stored.
    SetTogether(Vec<[Handle<Node>; 2]>),
    /// Places that each take the next one's value. The last takes that of the form, or else of the
    /// first.
    Shift(Range<Node>, Option<Handle<Node>>),
    /// `incf` or `decf`: the function, then the place and the delta.
    Modify(&'static Builtin, [Handle<Node>; 2]),
}

/// `format`, or `assert`.
pub struct Message {
    /// What an assertion holds to be true.
    pub test: Option<Handle<Node>>,
    pub pieces: Vec<Piece>,
    /// One for each piece that is a value.
    pub arguments: Range<Node>,
}

pub struct Case {
    pub subject: Handle<Node>,
    /// Each clause's keys, and its body.
    pub clauses: Vec<(Range<Node>, Handle<Node>)>,
    /// What any other key gives; with none, the last clause runs.
    pub otherwise: Option<Handle<Node>>,
}

pub struct Typecase {
    pub subject: Handle<Node>,
    /// Each clause's types, which one that takes any lacks, and its body.
    pub clauses: Vec<(Option<Vec<Ty>>, Handle<Node>)>,
    pub is_exhaustive: bool,
}

/// A variable that its loop steps after each pass.
pub struct Counter {
    pub variable: Handle<Variable>,
    /// The variable plus its step, or minus that if it `falls`.
    pub next: Handle<Node>,
    pub falls: bool,
    /// If there is one, the loop gives `nil` unless this holds of the variable and `next`.
    pub is_in_order: Option<Handle<Node>>,
}

pub struct Dotimes {
    pub label: Label,
    pub variable: Handle<Variable>,
    pub count: Handle<Node>,
    pub body: Handle<Node>,
    pub result: Handle<Node>,
}

pub struct MakeArray {
    /// The length, or one for each level of an array of arrays.
    pub dimensions: Range<Node>,
    pub element_type: Option<Ty>,
    pub initial_element: Option<Handle<Node>>,
    pub initial_contents: Option<Handle<Node>>,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Function(Handle<Function>),
    Local(Handle<Option<LocalFunction>>),
    Builtin(&'static Builtin),
    /// One of the bundled library that has glam's names.
    Glam(Handle<GlamFunction>),
    /// A vector or matrix constructor, such as `vec4` or `mat3`.
    Constructor(Ty),
    MakeStruct(Handle<Struct>),
    CopyStruct(Handle<Struct>),
    Accessor(Handle<Struct>, u32),
    /// `xyz`, `rgb` and so on: up to four letters, and then zeros.
    Swizzle([u8; 4]),
    /// The constructor of a set of flags.
    Flags(Handle<Enum>),
}
