//! The classes of signatures that operations share, and how each is described to people.

use std::fmt;

use super::Scalar::{Double, Float, Half, Int, Int64, Uint, Uint64};
use super::{Scalar, Type};

/// A set of component types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds {
    scalars: &'static [Scalar],
    noun: &'static str,
}

impl Kinds {
    /// The component types.
    pub fn scalars(self) -> &'static [Scalar] {
        self.scalars
    }

    /// Whether `scalar` is one of them.
    pub fn contains(self, scalar: Scalar) -> bool {
        self.scalars.contains(&scalar)
    }
}

const fn kinds(noun: &'static str, scalars: &'static [Scalar]) -> Kinds {
    Kinds { scalars, noun }
}

pub(super) const ANY: Kinds = kinds("numbers or booleans", Scalar::ALL);
pub(super) const BOOLEANS: Kinds = kinds("booleans", &[Scalar::Bool]);
pub(super) const NUMBERS: Kinds =
    kinds("numbers", &[Float, Int, Uint, Double, Half, Int64, Uint64]);
pub(super) const SIGNED: Kinds = kinds("signed numbers", &[Float, Int, Double, Half, Int64]);
pub(super) const INTEGERS: Kinds = kinds("integers", &[Int, Uint, Int64, Uint64]);
pub(super) const INTEGER_WORDS: Kinds = kinds("32-bit integers", &[Int, Uint]);
pub(super) const UNSIGNED: Kinds = kinds("32-bit unsigned integers", &[Uint]);
pub(super) const FLOATS: Kinds = kinds("floats or doubles", &[Float, Double]);
pub(super) const SINGLES: Kinds = kinds("32-bit floats", &[Float]);

pub(super) const WORDS: Kinds = kinds("32-bit numbers", &[Float, Int, Uint]);

/// What an atomic does with its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    /// Gives it.
    Load,
    /// Replaces it, and gives nothing.
    Store,
    /// Combines it with a value, and gives what it was.
    Update,
    /// Likewise, of the bits of an integer.
    Bitwise,
    /// Replaces it if it equals a value, and gives what it was.
    CompareExchange,
}

impl Atomic {
    /// Whether it takes a `:float`, as it does any integer.
    pub fn takes_floats(self) -> bool {
        !matches!(self, Self::Bitwise | Self::CompareExchange)
    }

    /// How many values it takes after the pointer.
    pub fn values(self) -> usize {
        match self {
            Self::Load => 0,
            Self::Store | Self::Update | Self::Bitwise => 1,
            Self::CompareExchange => 2,
        }
    }
}

/// Where a filtered read of a texture takes its level of detail from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lod {
    /// The derivatives of its coordinates.
    Implicit,
    /// Those, and an operand that is added to the level.
    Bias,
    /// An operand.
    Level,
    /// Two operands, the derivatives along x and y.
    Grad,
}

impl Lod {
    /// How many operands it takes.
    pub fn operands(self) -> usize {
        match self {
            Self::Implicit => 0,
            Self::Bias | Self::Level => 1,
            Self::Grad => 2,
        }
    }
}

/// The operands that an operation takes, and the result that it gives. `Display` says it in words.
///
/// A class without a comment belongs to the one operation of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Signature {
    /// So many scalars or vectors of one type give that type, component by component.
    Same(u8, Kinds),
    /// So many scalars or vectors of one type give booleans of their shape.
    Test(u8, Kinds),
    /// So many scalars or vectors of floats, of one type, give a scalar.
    Measure(u8),
    /// So many scalars or vectors of floats, of one type, give that type, each taken whole.
    Direction(u8),
    /// A vector of booleans gives a `:bool`.
    Quantifier,
    /// Two scalars or vectors of one type give a struct of two of them.
    Extended(Kinds),
    /// A vector of so many floats gives a `:uint`.
    Pack(u8),
    /// A `:uint` gives a vector of so many floats.
    Unpack(u8),
    /// A filtered read of a texture of colours.
    Sample(Lod),
    /// A filtered read of a shadow texture.
    Compare(Lod),
    /// A pointer to a number, and values of its type.
    Atomic(Atomic),
    /// A scalar or a vector from each invocation of a subgroup gives that type.
    Across(Kinds),
    /// A `:bool` from each gives a `:bool`.
    Vote,
    /// A `:bool` from each gives a `:uvec4` of their bits.
    Ballot,
    /// A value from each, and the index of one, give that one's.
    Shuffle,
    /// A pointer to a scalar or a vector of the workgroup gives what it holds.
    SharedLoad,
    /// A pointer to an input, and a place in the pixel of this type, give the input there.
    Interpolate(Option<Type>),
    /// A control string, and the scalars that it takes.
    Message,
    /// So many operands give the type of the first. It guides
    /// [`differentiate`](crate::passes::differentiate), which removes it.
    Marker(u8),
    /// The name of a function of the host's code, the type of its result, and its arguments.
    External,
    /// No operand and no result.
    Nothing,
    /// A terminator that may carry a value.
    Exit,
    /// A terminator that carries none.
    Jump,
    VectorTimesScalar,
    MatrixTimesScalar,
    MatrixTimesVector,
    VectorTimesMatrix,
    MatrixTimesMatrix,
    OuterProduct,
    Transpose,
    Dot,
    Determinant,
    Inverse,
    Cross,
    Refract,
    Frexp,
    WithSampler,
    Gather,
    GatherCompare,
    Fetch,
    FetchSample,
    FetchBuffer,
    TextureSize,
    TextureLevels,
    TextureSamples,
    TextureQueryLod,
    ImageLoad,
    ImageStore,
    ImageSize,
    ImageSamples,
    TexelPointer,
    SubpassLoad,
    QuadBroadcast,
    FromAddress,
    MeshCounts,
    StartQuery,
    AdvanceQuery,
    ConfirmHit,
    GenerateHit,
    /// The name of a [`HitPart`](crate::HitPart), and a pointer to a ray query.
    HitPart,
    TraceRay,
    CallShader,
    ReportHit,
    Select,
    Construct,
    Splat,
    Extract,
    Insert,
    Swizzle,
    ExtractDynamic,
    InsertDynamic,
    Convert,
    Bitcast,
    Var,
    Load,
    Store,
    Access,
    ArrayLength,
    Call,
    Debugging,
    If,
    Loop,
    Switch,
    BreakIf,
}

/// What the external form writes before an operation's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    /// Nothing.
    Nothing,
    /// The type of the result, or of the variable.
    Type,
    /// The function that it calls.
    Callee,
    /// A string.
    Text,
    /// A string, and then the type of the result.
    TextAndType,
}

/// How much an operation takes, in the order that the external form writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments {
    /// What comes first.
    pub lead: Lead,
    /// The fewest operands, and the most if there is a limit.
    pub operands: (usize, Option<usize>),
    /// The fewest literal indexes, and the most if there is a limit.
    pub indexes: (usize, Option<usize>),
}

impl Signature {
    /// How much an operation of this class takes.
    pub fn arguments(self) -> Arguments {
        use Signature::*;
        let exactly = |count: usize| (count, Some(count));
        let optional_after = |count: usize| (count, Some(count + 1));
        let lead = match self {
            Extended(_) | Frexp | Construct | Splat | Convert | Bitcast | Var | FromAddress => {
                Lead::Type
            }
            Call => Lead::Callee,
            Message | HitPart => Lead::Text,
            External => Lead::TextAndType,
            _ => Lead::Nothing,
        };
        let operands = match self {
            Same(count, _) | Test(count, _) | Measure(count) | Direction(count) | Marker(count) => {
                exactly(count.into())
            }
            Atomic(kind) => exactly(1 + kind.values()),
            Across(_) | Vote | Ballot | SharedLoad => exactly(1),
            Shuffle | QuadBroadcast | MeshCounts | GenerateHit | CallShader => exactly(2),
            FromAddress | AdvanceQuery | ConfirmHit | HitPart | ReportHit => exactly(1),
            StartQuery => exactly(1 + super::RAY.len()),
            TraceRay => exactly(super::RAY.len() + 2),
            Interpolate(place) => exactly(1 + usize::from(place.is_some())),
            Sample(lod) => optional_after(2 + lod.operands()),
            Compare(lod) => optional_after(3 + lod.operands()),
            Gather | GatherCompare | Fetch | ImageStore => optional_after(3),
            ImageLoad | TexelPointer => optional_after(2),
            TextureSize | BreakIf | SubpassLoad => optional_after(1),
            Exit => optional_after(0),
            Call | Message | External => (0, None),
            Construct => (1, None),
            Access => (2, None),
            Nothing | Jump | Var | Loop | Debugging => exactly(0),
            Quantifier | Pack(_) | Unpack(_) | Transpose | Determinant | Inverse | Frexp
            | TextureLevels | TextureSamples | ImageSize | ImageSamples | Splat | Extract
            | Swizzle | Convert | Bitcast | Load | ArrayLength | If | Switch => exactly(1),
            Extended(_) | VectorTimesScalar | MatrixTimesScalar | MatrixTimesVector
            | VectorTimesMatrix | MatrixTimesMatrix | OuterProduct | Dot | Cross | FetchBuffer
            | TextureQueryLod | WithSampler | Insert | ExtractDynamic | Store => exactly(2),
            Refract | FetchSample | Select | InsertDynamic => exactly(3),
        };
        let indexes = match self {
            Extract | Insert => (1, None),
            Swizzle => (2, Some(4)),
            _ => exactly(0),
        };
        Arguments { lead, operands, indexes }
    }

    /// Whether it reads a texture through a sampler.
    pub const fn samples(self) -> bool {
        use Signature::*;
        matches!(self, Sample(_) | Compare(_) | Gather | GatherCompare | TextureQueryLod)
    }

    /// Whether its first operand is a pointer to a ray query.
    pub const fn takes_query(self) -> bool {
        use Signature::*;
        matches!(self, StartQuery | AdvanceQuery | ConfirmHit | GenerateHit | HitPart)
    }

    /// The position of the constant offset that a read of a texture may end with.
    pub fn offset_position(self) -> Option<usize> {
        use Signature::*;
        matches!(self, Sample(_) | Compare(_) | Gather | GatherCompare | Fetch)
            .then(|| self.arguments().operands.0)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Signature::*;
        const RAY: &str = "an acceleration structure, :uint flags, a :uint mask, a :vec3 origin, a \
                           :float, a :vec3 direction and a :float";
        const OFFSET: &str = "and, but for a cube, an optional constant offset of :int components";
        let alike = |count: u8| match count {
            1 => "a scalar or a vector of",
            2 => "two scalars or vectors of one type, of",
            _ => "three scalars or vectors of one type, of",
        };
        let level = |lod| match lod {
            Lod::Implicit => "",
            Lod::Bias => "a :float bias, ",
            Lod::Level => "a :float level, ",
            Lod::Grad => "two derivatives of a float for each axis, ",
        };
        let fixed = match *self {
            Same(count, kinds) | Test(count, kinds) => {
                return write!(f, "{} {}", alike(count), kinds.noun);
            }
            Measure(count) | Direction(count) => {
                return write!(f, "{} {}", alike(count), FLOATS.noun);
            }
            Extended(kinds) => {
                return write!(f, "a struct of two results, then {} {}", alike(2), kinds.noun);
            }
            Pack(width) => return write!(f, "a :vec{width}"),
            Sample(lod) => {
                let texture = "a texture of colours that has levels";
                return write!(f, "{texture}, its float coordinates, {}{OFFSET}", level(lod));
            }
            Compare(lod) => {
                let texture = "a shadow texture, its float coordinates, a :float depth";
                return write!(f, "{texture}, {}{OFFSET}", level(lod));
            }
            Gather => {
                let texture = "a 2D or cube texture of colours, its float coordinates";
                return write!(f, "{texture}, a constant :int from 0 to 3, {OFFSET}");
            }
            GatherCompare => {
                let texture = "a 2D or cube shadow texture, its float coordinates";
                return write!(f, "{texture}, a :float depth, {OFFSET}");
            }
            Fetch => {
                "a texture of colours that has levels and is no cube, its :int coordinates, an \
                 :int level, and an optional constant offset"
            }
            WithSampler => "a texture that has levels, and a sampler that is shadow if it is",
            External => "a name in ASCII, the type of its result, and values of known size",
            FetchSample => "a multisampled texture, its :int coordinates and an :int sample",
            FetchBuffer => "a buffer texture and an :int index",
            TextureSize => "a texture, and an :int level exactly if it has levels",
            TextureLevels => "a texture that has levels",
            TextureSamples => "a multisampled texture",
            TextureQueryLod => "a texture that has levels, and a float for each axis",
            ImageLoad => "a storage image, its :int coordinates, and a sample if it has samples",
            ImageStore => {
                "a storage image, its :int coordinates, a vector of four of its components, and \
                 a sample if it has samples"
            }
            TexelPointer => {
                "a pointer to a storage image of one 32-bit channel, its :int coordinates, and a \
                 sample if it has samples"
            }
            SubpassLoad => "a subpass input, and an :int sample if it has samples",
            QuadBroadcast => {
                return write!(f, "{} {}, and a constant :uint below 4", alike(1), WORDS.noun);
            }
            FromAddress => "the type of a pointer to a struct in an address space, then a :uvec2",
            MeshCounts => "two :uint counts",
            StartQuery => return write!(f, "a pointer to a ray query, {RAY}"),
            AdvanceQuery | ConfirmHit => "a pointer to a ray query",
            GenerateHit => "a pointer to a ray query, and a :float",
            HitPart => "the name of a part of a hit, then a pointer to a ray query",
            TraceRay => return write!(f, "{RAY}, then a :uint type of ray and a payload"),
            CallShader => "a :uint index, and a payload of known size",
            ReportHit => "a :float",
            ImageSize => "a storage image",
            ImageSamples => "a multisampled storage image",
            Atomic(kind) => {
                let values = ["", ", and a value of its type", ", and two values of its type"]
                    [kind.values()];
                let number = if kind.takes_floats() { "integer or :float" } else { "integer" };
                return write!(f, "a pointer to a shared, stored or texel {number}{values}");
            }
            Across(kinds) => return write!(f, "{} {}", alike(1), kinds.noun),
            Shuffle => return write!(f, "{} {}, and a :uint", alike(1), WORDS.noun),
            SharedLoad => {
                "a pointer to a :workgroup scalar or vector that is no vector's component"
            }
            Interpolate(None) => "a pointer to an input of 32-bit floats",
            Interpolate(Some(Type::INT)) => "a pointer to an input of 32-bit floats, and an :int",
            Interpolate(_) => "a pointer to an input of 32-bit floats, and a :vec2",
            Marker(_) => "a value, and what its derivative needs",
            Quantifier => "a vector of booleans",
            Unpack(_) => "a :uint",
            Nothing | Jump | Loop | Debugging => "no operand",
            Message => "a control string, then a scalar for each of its directives",
            Exit => "one value at most",
            VectorTimesScalar => "a vector of any floats, and a scalar of its component type",
            MatrixTimesScalar => "a matrix, and a scalar of its component type",
            MatrixTimesVector => "a matrix, and a vector with a component for each column",
            VectorTimesMatrix => "a vector, and a matrix with a row for each component",
            MatrixTimesMatrix => "a matrix, and another with a row for each of its columns",
            OuterProduct => "two vectors of floats with one component type",
            Transpose => "a matrix",
            Dot => "two vectors of floats of one type",
            Determinant | Inverse => "a square matrix",
            Cross => "two vectors of three floats, of one type",
            Refract => "two scalars or vectors of floats, of one type, and one of their components",
            Frexp => "a struct of the floats' type and :int values of their shape, then the floats",
            Select => "a :bool or a boolean for each component, then two like scalars or vectors",
            Construct => "a composite type of known size, then each of its parts",
            Splat => "a vector type, then a scalar of its component type",
            Extract => "a composite, and positions that lie within it",
            Insert => "a composite, a value of the part's type, and positions that lie within it",
            Swizzle => "a vector, and two to four of its positions",
            ExtractDynamic => "a vector and an integer",
            InsertDynamic => "a vector, a scalar of its component type and an integer",
            Convert => "a type of numbers, then numbers of its shape and another kind",
            Bitcast => {
                "a type of numbers, then numbers of another type with as many bits; only doubles \
                 and 32-bit numbers may differ in their number of components"
            }
            Var => "the type of a value of known size, or :ray-query",
            Load => "a pointer to something of known size",
            Store => "a pointer, and a value of the type that it points to",
            Access => {
                "a pointer to a composite, and integers, constant ones for a struct's members"
            }
            ArrayLength => "a storage buffer that ends in an array without a length",
            Call => "a function, then a value of the type of each of its parameters",
            If | Vote | Ballot => "a :bool",
            Switch => "an :int or a :uint, and cases with distinct keys of that type",
            BreakIf => "a :bool, and one value at most",
        };
        f.write_str(fixed)
    }
}
