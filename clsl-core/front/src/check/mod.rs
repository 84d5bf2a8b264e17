//! The resolved tree to a typed tree. It knows nothing of stages' interfaces, or of IR values.
//!
//! A function is checked once for each list of argument types. A local function is checked at each
//! call, and stands there in the typed tree. A written number stays pending until it meets a type.

mod analysis;
mod assignment;
mod atomics;
mod binding;
mod builder;
mod calls;
mod coercion;
mod constant_tests;
mod constructors;
mod control;
mod derivatives;
mod enums;
mod expression;
mod functions;
mod glam;
mod globals;
mod indexing;
mod inlining;
mod literals;
mod liveness;
mod lost_writes;
mod meshes;
mod messages;
mod mismatch;
mod natives;
mod operators;
mod optional;
mod outputs;
mod overload_cache;
mod overloads;
mod phase;
mod places;
mod rays;
mod references;
mod sequences;
mod stages;
mod textures;
mod tree;
mod untyped;
mod updates;
mod values;

pub use analysis::{Analysis, CheckedShader};
use literals::Literals;
pub use phase::{check, check_alone};
use rustc_hash::{FxHashMap, FxHashSet};
pub use tree::*;
pub use values::{Slot, Values};

use crate::builtins::Library;
use crate::expand::{self, Bundled, Callee, Definitions, Node};
use crate::index::Index;
use crate::types::{Ty, Types};
use base::arena::{Arena, Handle};
use base::diagnostic::Kind;
use base::reporter::{Refusable, Reported, Reporter};
use base::source::Span;
use base::syntax::{Datum, Symbol};

struct Checker<'a> {
    reporter: &'a mut Reporter,
    /// Those of the code being checked: the user's, or a bundled library's.
    definitions: &'a Definitions,
    /// Their nodes.
    nodes: &'a Arena<Node>,
    bundled: &'a Bundled,
    /// Those of the user's definitions, and the types of arrays that only expressions have.
    types: Types,
    build: builder::Builder,
    /// There are some if there is to be an index.
    notes: Option<Notes>,
    functions: Arena<TypedFunction>,
    literals: Literals,
    instances: FxHashMap<Instance, Refusable<Handle<TypedFunction>>>,
    /// The functions that reach themselves, which are not checked.
    recursive: FxHashMap<Source, Reported>,
    overloads: overload_cache::Overloads,
    mismatches: Arena<values::Mismatch>,
    /// How deep the form being checked is, counting through the functions being checked around it.
    depth: usize,
    /// The forms checked in local and generic functions, whose number the source's size does not
    /// bound.
    repeated_forms: usize,
    /// The error of passing a limit on those two, which is reported once.
    past_limit: Option<Reported>,
    /// Whether any form asks for a derivative.
    has_derivatives: bool,
    /// The shader that is being checked, and what its `emit-mesh` outputs.
    shader: Option<Handle<expand::Shader>>,
    mesh: Option<Emitted>,
    frame: Frame<'a>,
}

/// The index, and what joins it once no type is pending.
#[derive(Default)]
struct Notes {
    index: Index,
    forms: Vec<(Span, Values)>,
    /// The names of variables, where they are bound.
    variables: Vec<(Symbol, Values)>,
    /// The keywords that are members of enums.
    members: Vec<(Symbol, Slot)>,
}

/// A function of the user's, or of a bundled library.
type Source = (Option<Library>, Handle<expand::Function>);

/// A function, and each argument's parameter and type, in the order of the arguments.
type Instance = (Source, Vec<(usize, Ty)>);

/// The state of one function's checking.
#[derive(Default)]
struct Frame<'a> {
    /// That function's, then those of the shader functions that stand in line in it.
    activations: Vec<Activation<'a>>,
    /// The one whose forms are being checked.
    current: usize,
    /// By the typed tree's labels: what the returns from each block give so far.
    returned: Vec<Option<Values>>,
    /// How many functions around here are checked again for each call, so that forms count as
    /// repeated.
    inlined: usize,
    variables: Arena<Variable>,
    /// How many variables have been made up for arguments that the checker makes itself.
    stand_ins: usize,
    /// The variables that a message has said to bind to another number.
    mistyped: Vec<Handle<Variable>>,
    /// The calls of `length` that count a vector of floats.
    vector_lengths: FxHashSet<Span>,
    /// The forms that assign a part of a variable, and the calls of functions that may.
    suspects: FxHashMap<Span, Datum>,
    uses: Uses,
    /// The dynamic bindings around here, outermost first: each variable, a leaf of its old value,
    /// and how many blocks had been opened.
    dynamic: Vec<(Place, Expr, usize)>,
    /// Within a message: how many variables and blocks there were outside it.
    outside_message: Option<(usize, usize)>,
}

/// What the names of one function's source stand for.
struct Activation<'a> {
    source: &'a expand::Function,
    /// The one that has what this lacks, if this is for a local function called within itself.
    outer: Option<usize>,
    bindings: FxHashMap<Handle<expand::Variable>, Binding>,
    /// By label: its block in the typed tree.
    blocks: FxHashMap<usize, Label>,
    /// The local functions being inlined, outermost first.
    open: Vec<Handle<Option<expand::LocalFunction>>>,
    called: FxHashSet<Handle<Option<expand::LocalFunction>>>,
}

impl<'a> Activation<'a> {
    fn of(source: &'a expand::Function) -> Self {
        let (bindings, blocks, open, called) = Default::default();
        Self { source, outer: None, bindings, blocks, open, called }
    }
}

/// A function, and the activation whose variables it sees if it is local.
#[derive(Clone, Copy)]
struct Closure {
    callee: Callee,
    activation: usize,
}

#[derive(Clone)]
enum Binding {
    Place(Place),
    /// A value that is computed already: a number or a temporary.
    Leaf(Expr),
    /// A byte of a place, which an `:inout` parameter was given.
    Bits(Box<Target>),
    /// What `find` or `position` gave: whether it found anything, and what. It `is_found` in a
    /// branch that has tested it.
    Optional {
        leaves: Box<[Expr; 2]>,
        is_found: bool,
    },
    Function(Closure),
    /// A variable of `loop` that has not been given a value yet.
    Untyped,
    /// A value whose branches disagree, which is a mistake only once it is read.
    Mismatch(Handle<values::Mismatch>),
    Refused(Reported),
}

/// Why a form has no typed tree of the kind that was asked for.
enum Stop {
    Refused(Reported),
    /// An operand never gives a value. This runs up to it, and stands for the whole form.
    Diverges(Box<Expr>),
}

impl From<Reported> for Stop {
    fn from(error: Reported) -> Self {
        Self::Refused(error)
    }
}

impl Stop {
    /// What stands for the whole form, if it was not refused.
    fn into_expr(self) -> Refusable<Expr> {
        match self {
            Self::Diverges(expr) => Ok(*expr),
            Self::Refused(error) => Err(error),
        }
    }
}

type Checked<T> = Result<T, Stop>;

impl<'a> Checker<'a> {
    fn new(
        definitions: &'a Definitions,
        types: Types,
        bundled: &'a Bundled,
        reporter: &'a mut Reporter,
    ) -> Self {
        Self {
            reporter,
            definitions,
            nodes: &definitions.nodes,
            bundled,
            types,
            build: Default::default(),
            notes: None,
            functions: Arena::default(),
            literals: Literals::default(),
            instances: FxHashMap::default(),
            recursive: FxHashMap::default(),
            overloads: overload_cache::Overloads::default(),
            mismatches: Arena::default(),
            depth: 0,
            repeated_forms: 0,
            past_limit: None,
            has_derivatives: false,
            shader: None,
            mesh: None,
            frame: Frame::default(),
        }
    }

    fn shown(&self, ty: Ty) -> String {
        self.types.designator(ty)
    }

    /// `ty` with its article: "an :int", "a :float".
    fn a(&self, ty: Ty) -> String {
        let written = self.shown(ty);
        let vowel = written.trim_start_matches([':', '(']).starts_with(['a', 'e', 'i', 'o']);
        format!("{} {written}", if vowel { "an" } else { "a" })
    }

    fn error(&mut self, kind: Kind, form: &Datum, text: impl Into<String>) -> Reported {
        self.reporter.error(kind, form, text)
    }

    fn refuse<T>(&mut self, kind: Kind, at: &Node, text: impl Into<String>) -> Checked<T> {
        Err(self.error(kind, &at.form, text).into())
    }

    fn activation(&self) -> &Activation<'a> {
        &self.frame.activations[self.frame.current]
    }

    /// The first thing that `find` gives of the current activation and those outside it.
    fn look_up<'s, T>(&'s self, find: impl Fn(&'s Activation<'a>) -> Option<T>) -> Option<T> {
        let all = &self.frame.activations;
        std::iter::successors(Some(self.activation()), |inner| Some(&all[inner.outer?]))
            .find_map(find)
    }

    fn activation_mut(&mut self) -> &mut Activation<'a> {
        &mut self.frame.activations[self.frame.current]
    }

    fn source(&self) -> &'a expand::Function {
        self.activation().source
    }
}

/// The types that a shader's `emit-mesh` passes to the fragment shader, and where it is.
struct Emitted {
    of_vertices: Vec<Ty>,
    of_primitives: Vec<Ty>,
    span: base::source::Span,
}
