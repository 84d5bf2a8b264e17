//! The typed tree. It has no mistakes, no scopes and no local functions. An expression's children
//! are in an arena that all functions share.

use crate::builtins::textures::{Role, TextureFunction};
use crate::builtins::{Builtin, Lowering};
use crate::expand::{GlobalVariable, Node, Number, Policy, Uniform};
use crate::types::Ty;
use base::arena::{Arena, Handle, Range};
use base::few::Few;
use base::reporter::listed;
use base::source::Span;
use base::syntax::{Datum, Symbol};
use ir::{BuiltIn, Name, Op, Piece, Stage};

use super::{Slot, Values};

/// A function, for one list of argument types.
pub struct TypedFunction {
    pub name: Name,
    pub parameters: Vec<(Handle<Variable>, Ty)>,
    pub body: Handle<Expr>,
    /// What it gives, of which none is pending.
    pub values: Values,
    pub variables: Arena<Variable>,
    pub uses: Uses,
    /// The host's function that each call goes to. The body then only gives the result's type.
    pub external: Option<std::rc::Rc<crate::expand::External>>,
    pub(super) sharing: Sharing,
}

/// What a function would share with its caller in Lisp, where structs and arrays are not copied.
#[derive(Default)]
pub(super) struct Sharing {
    /// The positions of the parameters whose parts it assigns.
    pub changes: Vec<usize>,
    /// Whether it may give an argument, a buffer, or a part of one.
    pub gives_a_place: bool,
}

/// What a function and those it calls ask of a shader.
#[derive(Clone, Default)]
pub struct Uses {
    pub restrictions: Vec<Restriction>,
    /// Each list of types that `emit-vertex` is given after the position, and a form that gives it.
    pub emitted: Vec<(Vec<Ty>, Datum)>,
    /// The written indices of `input-position`, each with its form.
    pub vertices_read: Vec<(i128, Datum)>,
    pub sets_levels: bool,
    /// Each type that is handed to other shaders of a ray-tracing program, how, and a form that
    /// does it.
    pub handed: Vec<(Handing, Ty, Datum)>,
    pub reads_primitive_id: bool,
    /// Each built-in output that is set, the most values that it is given, and a form that sets it.
    pub outputs: Vec<(BuiltIn, usize, Datum)>,
    /// The global variables, each with its type and with what gives its first value, if it is
    /// private. Those that a first value needs come before it.
    pub variables: Vec<(Handle<GlobalVariable>, Ty, Option<Handle<TypedFunction>>)>,
    /// Whether a call does more than give values.
    pub has_effects: bool,
}

/// A way for a shader of a ray-tracing program to hand a value to others.
#[derive(Clone, Copy, PartialEq)]
pub enum Handing {
    /// As the payload of `trace-ray`.
    Ray,
    /// As the payload of `call-shader`.
    Call,
    /// As the attributes of `report-hit`.
    Hit,
}

/// A use of what only some stages have.
#[derive(Clone)]
pub struct Restriction {
    pub what: &'static str,
    pub stages: &'static [Stage],
    /// The use, or the call that leads to it.
    pub form: Datum,
    /// The function in which the use stands, if `form` is a call.
    pub within: Option<Symbol>,
}

impl Restriction {
    /// Whether it is a call of an external function, which no shader may make and a module may.
    pub fn is_external(&self) -> bool {
        self.stages.is_empty()
    }

    /// Says why it can't be where it is, which `subject` says as a clause.
    pub fn objection(&self, subject: &str) -> String {
        let (what, stages) =
            (self.what.to_uppercase(), listed(self.stages.iter().map(|stage| stage.name()), "and"));
        match &self.within {
            Some(function) if self.is_external() => format!(
                "this call leads to {function}, an external function. Only the functions of a \
                 DEFINE-MODULE can call one, and {subject}."
            ),
            Some(function) => format!(
                "this call leads to {what}, in {function}. {what} is only for {stages} shaders, \
                 and {subject}."
            ),
            None => format!("{what} is only for {stages} shaders, and {subject}."),
        }
    }
}

pub struct Variable {
    pub name: Option<Name>,
    pub kind: VariableKind,
    pub is_read: bool,
    pub is_assigned: bool,
    /// Whether an array in it is indexed by a number that is not written.
    pub is_indexed: bool,
    /// Whether it is a parameter, of its function or of one that stands in line there.
    pub(super) is_parameter: bool,
    /// What alone made it an integer, if a float is easily meant.
    pub(super) typed_by: Option<TypedBy>,
}

#[derive(Clone, Copy)]
pub(super) enum TypedBy {
    /// With where it is, if it is written as a literal.
    Integer(i128, Option<Span>),
    /// `floor` or another rounding function, applied to floats, with where its name is.
    Rounding(&'static str, Option<Span>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum VariableKind {
    Local,
    /// Holds a value that the code has not named, so nothing may assign it.
    Temporary,
    Input,
    Shared,
    /// The payload of a task shader, a ray or a call.
    Payload,
    /// That of a mesh shader, which only reads it.
    ReceivedPayload,
    /// An `:inout` parameter of a function that is checked by itself. It may be any place.
    Reference,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Label(pub usize);

impl Label {
    /// That of a loop which no form returns from.
    pub const NONE: Self = Self(usize::MAX);
}

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub values: Values,
    pub span: Span,
    pub policy: Policy,
    /// Whether it only computes values, and is defined for all inputs.
    pub is_pure: bool,
}

/// Where operands are listed, each gives one value, and they run in order.
#[derive(Clone)]
pub enum ExprKind {
    Number(Number),
    /// A keyword, whose enum may still be pending.
    Member(Symbol),
    True,
    Zero(Ty),
    Constant(std::rc::Rc<crate::expand::Constant>),
    /// A temporary, whose type may still be pending.
    Temporary(Handle<Variable>),
    Read(Place),
    /// The length of an array that has none until the shader runs.
    Length(Place),
    /// Gives the value that it stores.
    Store(Place, Handle<Expr>),
    /// What `copy-seq` or a struct's copier gives.
    Copy(Handle<Expr>),
    Operation(Lowering, Range<Expr>),
    /// A composite of its parts. One scalar alone fills a vector, and one element an array.
    Construct(Ty, Range<Expr>),
    Call(Handle<TypedFunction>, Range<Expr>),
    Texture(TextureFunction, Place, Vec<(Role, Handle<Expr>)>),
    Atomic(Op, Place, Range<Expr>),
    /// Of a storage image. The operands are the coordinates, any sample, and then the values.
    TexelAtomic(Op, Place, Range<Expr>),
    Interpolate(Op, Place, Range<Expr>),
    InputPosition(Handle<Expr>),
    EmitVertex(Range<Expr>),
    SetTessellationLevels(Range<Expr>),
    SetOutput(BuiltIn, Range<Expr>),
    WorkgroupUniformLoad(Place),
    EmitMesh(Box<Mesh>),
    /// Gives whether there is a hit, and then the hit.
    NearestHit(Box<Query>),
    /// With the payload.
    TraceRay(Box<Ray>, Handle<Expr>),
    /// The index, and the payload.
    CallShader([Handle<Expr>; 2]),
    /// The distance, and the attributes.
    ReportHit([Handle<Expr>; 2]),
    CurrentHit,
    Message(Box<Message>),

    Bind(Bound, Handle<Expr>),
    /// With no forms, it is `nil`.
    Progn(Range<Expr>),
    Prog1([Handle<Expr>; 2]),
    If([Handle<Expr>; 3]),
    Case(Box<Case>),
    /// `or` if the first true operand decides, else `and`; all are booleans.
    Logic {
        decisive: bool,
        operands: Range<Expr>,
    },
    Values(Range<Expr>),
    NthValue(usize, Handle<Expr>),
    /// A block that some form returns from.
    Block(Label, Handle<Expr>),
    Return(Label, Handle<Expr>),
    Loop(Label, Handle<Expr>, Vec<Counter>),
    Dotimes(Dotimes),
}

/// Variables, each with the position of its value.
pub type Bound = Few<(usize, Handle<Variable>)>;

/// A variable that its loop steps after each pass, which does not count as assigning it.
#[derive(Clone)]
pub struct Counter {
    pub variable: Handle<Variable>,
    /// The variable plus its step, or minus that if it `falls`.
    pub next: Handle<Expr>,
    pub falls: bool,
    /// If there is one, the loop gives `nil` unless this holds of the variable and `next`.
    pub is_in_order: Option<Handle<Expr>>,
}

#[derive(Clone)]
pub struct Case {
    pub subject: Handle<Expr>,
    /// The keys that choose each clause but the last, which takes any other. No key is repeated.
    pub keys: Vec<Vec<i128>>,
    pub clauses: Range<Expr>,
}

#[derive(Clone)]
pub struct Dotimes {
    pub label: Label,
    /// Whether a form returns from it.
    pub is_left: bool,
    pub variable: Handle<Variable>,
    pub count: Handle<Expr>,
    pub body: Handle<Expr>,
    pub result: Handle<Expr>,
}

/// A function that the compiler's own loop calls, standing in line there.
#[derive(Clone, Copy)]
pub struct Callback {
    /// The temporary that holds its argument.
    pub argument: Handle<Variable>,
    pub body: Handle<Expr>,
}

/// What `emit-mesh` is given, for the vertices and then for the primitives.
#[derive(Clone)]
pub struct Mesh {
    pub counts: [Handle<Expr>; 2],
    pub functions: [Callback; 2],
}

/// A ray. Its operands have run already.
#[derive(Clone)]
pub struct Ray {
    pub scene: Place,
    pub origin: Handle<Expr>,
    pub direction: Handle<Expr>,
    pub from: Option<Handle<Expr>>,
    pub to: Option<Handle<Expr>>,
    pub mask: Option<Handle<Expr>>,
    /// Each of the IR's ray flags that it may have, with the test that sets it if there is one.
    pub flags: Vec<(u32, Option<Handle<Expr>>)>,
}

impl Ray {
    fn operands(&self) -> impl Iterator<Item = Handle<Expr>> {
        let always = [Some(self.origin), Some(self.direction), self.from, self.to, self.mask];
        always.into_iter().chain(self.flags.iter().map(|it| it.1)).flatten()
    }
}

/// What `nearest-hit` is given.
#[derive(Clone)]
pub struct Query {
    pub ray: Ray,
    /// The struct `ray-hit`.
    pub hit: Ty,
    pub test: Option<Callback>,
    pub intersect: Option<Callback>,
}

/// `format`, or `assert`. Nothing in it has an effect.
#[derive(Clone)]
pub struct Message {
    pub test: Option<Handle<Expr>>,
    pub pieces: Vec<Piece>,
    pub arguments: Vec<(Handle<Expr>, Ty)>,
}

/// A variable or a part of one. Its subforms have run already, so it may be used more than once.
#[derive(Clone)]
pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
    pub ty: Ty,
    /// Whether the last step is into a vector of float pairs, and so into both of its halves.
    pub in_pairs: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    Variable(Handle<Variable>),
    Uniform(Handle<Uniform>),
    Global(Handle<GlobalVariable>),
    /// The elements of the slice that a temporary holds, and the type of that slice.
    Slice(Handle<Variable>, Ty),
}

#[derive(Clone, PartialEq)]
pub enum Step {
    /// A slot, or an element or component that is known to be in range.
    Part(u32),
    /// The element or component that a temporary numbers, which may be out of range.
    Index(Handle<Variable>),
    /// Two or more components. No step follows it.
    Swizzle(Vec<u32>),
}

/// What can be assigned one value.
#[derive(Clone)]
pub(super) enum Target {
    Place(Place),
    /// Bits of another target, with the functions that take them out and put them in.
    Byte {
        byte: Expr,
        of: Box<Target>,
        take: &'static Builtin,
        put: &'static Builtin,
    },
}

impl Target {
    pub fn ty(&self) -> Ty {
        match self {
            Self::Place(place) => place.ty,
            Self::Byte { of, .. } => of.ty(),
        }
    }
}

impl Place {
    pub(super) fn whole(root: Root, ty: Ty) -> Self {
        Self { root, steps: Vec::new(), ty, in_pairs: false }
    }
}

impl Expr {
    /// An expression that may have effects.
    pub(super) fn new(kind: ExprKind, values: Values, at: &Node) -> Self {
        Self { kind, values, span: at.form.span, policy: at.policy, is_pure: false }
    }

    /// An expression of one `ty` that has no operands and no effects.
    pub(super) fn leaf(kind: ExprKind, ty: Ty, at: &Node) -> Self {
        Self::new(kind, ty.into(), at).pure_if(true)
    }

    pub(super) fn pure_if(self, is_pure: bool) -> Self {
        Self { is_pure, ..self }
    }

    pub(super) fn boolean(value: bool, at: &Node) -> Self {
        match value {
            true => Self::leaf(ExprKind::True, Ty::BOOL, at),
            false => {
                Self::new(ExprKind::Progn(Range::EMPTY), Values::One(Slot::Nil), at).pure_if(true)
            }
        }
    }

    /// Gives `visit` each expression directly within it, in the order that they are written.
    pub(super) fn for_each_child(&self, visit: &mut dyn FnMut(Handle<Self>)) {
        use ExprKind::*;
        match &self.kind {
            Number(_) | Member(_) | True | Zero(_) | Constant(_) | Temporary(_) => {}
            Read(_) | Length(_) | WorkgroupUniformLoad(_) | CurrentHit => {}
            EmitMesh(it) => {
                it.counts.into_iter().chain(it.functions.map(|it| it.body)).for_each(visit)
            }
            NearestHit(it) => {
                let functions = it.test.iter().chain(&it.intersect);
                it.ray.operands().chain(functions.map(|it| it.body)).for_each(visit)
            }
            TraceRay(ray, payload) => ray.operands().chain([*payload]).for_each(visit),
            Store(_, only) | Copy(only) | InputPosition(only) | Bind(_, only) => visit(*only),
            NthValue(_, only) | Block(_, only) | Return(_, only) => visit(*only),
            Operation(_, all)
            | Construct(_, all)
            | Call(_, all)
            | Atomic(_, _, all)
            | TexelAtomic(_, _, all)
            | Interpolate(_, _, all)
            | EmitVertex(all)
            | SetTessellationLevels(all)
            | SetOutput(_, all)
            | Progn(all)
            | Values(all)
            | Logic { operands: all, .. } => all.handles().for_each(visit),
            Texture(_, _, operands) => operands.iter().for_each(|&(_, operand)| visit(operand)),
            Message(it) => {
                it.test.into_iter().chain(it.arguments.iter().map(|it| it.0)).for_each(visit)
            }
            Prog1(forms) | CallShader(forms) | ReportHit(forms) => {
                forms.iter().copied().for_each(visit)
            }
            If(parts) => parts.iter().copied().for_each(visit),
            Case(case) => [case.subject].into_iter().chain(case.clauses.handles()).for_each(visit),
            Loop(_, body, counters) => {
                visit(*body);
                counters
                    .iter()
                    .flat_map(|it| [Some(it.next), it.is_in_order])
                    .flatten()
                    .for_each(visit);
            }
            Dotimes(it) => [it.count, it.body, it.result].into_iter().for_each(visit),
        }
    }

    /// The numbers that it is written with, if it is a number or is constructed of numbers alone.
    pub fn written_numbers<'e>(&'e self, exprs: &'e Arena<Self>) -> Option<Vec<&'e Number>> {
        match &self.kind {
            ExprKind::Number(number) => Some(vec![number]),
            ExprKind::Construct(_, parts) => {
                let each = exprs[*parts].iter().map(|part| part.written_numbers(exprs));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    pub(super) fn written_real(&self) -> Option<base::syntax::Real> {
        if let ExprKind::Number(number) = &self.kind { number.real() } else { None }
    }

    pub(super) fn written_integer(&self) -> Option<i128> {
        match &self.kind {
            ExprKind::Constant(constant) if constant.ty.is_integer() => match constant.data {
                crate::types::Data::Number(n) => Some(n as i128),
                crate::types::Data::Long(n) => Some(n),
                crate::types::Data::Parts(_) => None,
            },
            _ => self.written_real()?.integer(),
        }
    }
}
