//! Families of signatures, written over a type variable `T`, and their enumeration.

use super::Lowering;
use crate::types::Element::{
    self, Complex, Dcomplex, Dfloat, Double, Float, Half, Int, Int64, Uint, Uint64,
};
use crate::types::Ty;

/// One way to call a built-in.
#[derive(Clone)]
pub struct Signature {
    /// The types of the arguments.
    pub parameters: Vec<Ty>,
    /// The types of the values.
    pub results: Vec<Ty>,
    /// The types that the lowering takes: a scalar that goes with each component is a vector here,
    /// and a count has 32 bits.
    pub widened: Vec<Ty>,
    pub lowering: Lowering,
}

/// The types that `T` stands for.
#[derive(Clone, Copy)]
pub(super) struct Domain {
    elements: &'static [Element],
    shapes: Shapes,
    /// Whether halves follow, which the lowering is given as singles.
    widens_halves: bool,
}

#[derive(Clone, Copy)]
enum Shapes {
    /// Scalars and vectors, from the one width to the other.
    Widths(u8, u8),
    Matrices,
    Squares,
}

// A written number takes the first type that suits it, so those that need a feature come last.
pub(super) const INTEGER_WORDS: Domain = Domain::of(&[Int, Uint]);
pub(super) const LONGS: Domain = Domain::of(&[Int64, Uint64]);
pub(super) const INTEGERS: Domain = Domain::of(&[Int, Uint, Int64, Uint64]);
pub(super) const SINGLES_ONLY: Domain = Domain::of(&[Float]);
pub(super) const SINGLES: Domain = SINGLES_ONLY.widening_halves();
pub(super) const HALVES: Domain = Domain::of(&[Half]);
pub(super) const DOUBLES: Domain = Domain::of(&[Double]);
/// The floats that matrices are made of.
pub(super) const WIDE_FLOATS: Domain = Domain::of(&[Float, Double]);
pub(super) const FLOATS: Domain = WIDE_FLOATS.widening_halves();
/// For what GPUs compute in each kind of float.
pub(super) const EACH_FLOAT: Domain = Domain::of(&[Float, Double, Half]);
/// The reals that the IR has.
pub(super) const PLAIN: Domain = Domain::of(&[Int, Uint, Float, Double, Half, Int64, Uint64]);
pub(super) const PAIRS: Domain = Domain::of(&[Dfloat]);
pub(super) const REALS: Domain =
    Domain::of(&[Int, Uint, Float, Double, Dfloat, Half, Int64, Uint64]);
pub(super) const COMPLEX: Domain = Domain::of(&[Complex]).scalars();
pub(super) const COMPLEXES: Domain = Domain::of(&[Complex, Dcomplex]).scalars();
pub(super) const MATRICES: Domain = Domain { shapes: Shapes::Matrices, ..WIDE_FLOATS };
pub(super) const SQUARES: Domain = Domain { shapes: Shapes::Squares, ..WIDE_FLOATS };
/// For a case that does not mention `T`.
pub(super) const ONCE: Domain = Domain::of(&[Element::Bool]).scalars();

impl Domain {
    /// The scalars and vectors of `elements`.
    pub const fn of(elements: &'static [Element]) -> Self {
        Self { elements, shapes: Shapes::Widths(1, 4), widens_halves: false }
    }

    const fn widening_halves(self) -> Self {
        Self { widens_halves: true, ..self }
    }

    pub const fn scalars(self) -> Self {
        self.width(1)
    }

    pub const fn vectors(self) -> Self {
        Self { shapes: Shapes::Widths(2, 4), ..self }
    }

    pub const fn width(self, width: u8) -> Self {
        Self { shapes: Shapes::Widths(width, width), ..self }
    }

    fn types(self) -> Vec<Ty> {
        let mut types = Vec::new();
        for &element in self.elements.iter().chain(self.widens_halves.then_some(&Half)) {
            let matrix = |columns, rows| Ty::Matrix { element, columns, rows };
            match self.shapes {
                Shapes::Widths(least, most) => {
                    types.extend((least..=most).map(|width| Ty::shaped(element, width)))
                }
                Shapes::Matrices => types.extend((0..9).map(|n| matrix(2 + n / 3, 2 + n % 3))),
                Shapes::Squares => types.extend((2..=4).map(|n| matrix(n, n))),
            }
        }
        types
    }
}

/// The type of a parameter or a result, in terms of `T`.
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    /// `T` itself.
    T,
    /// `T`, or a scalar that goes with each of its components.
    Each,
    /// One of `T`'s components.
    Component,
    /// The real that a complex `T` is made of.
    Part,
    /// `T`'s shape, of another element type.
    Like(Element),
    /// A type that does not depend on `T`.
    Is(Ty),
    /// An integer. One of 64 bits is made the nearest of 32, with the same sign.
    Count,
    /// Integers of any type, which are read as signed: one for each component of `T`, or one for
    /// all. Those of 64 bits are made the nearest `:int`s.
    Counts,
    /// Any of the types that a function of `T` lists.
    AnyOf(fn(Ty) -> Vec<Ty>),
    /// A function of the parameters' types.
    From(fn(&[Ty]) -> Ty),
}

impl Pattern {
    /// Each type that fits, and what it is widened to.
    fn choices(self, t: Ty, parameters: &[Ty]) -> Vec<(Ty, Ty)> {
        let element = t.element().unwrap_or(Element::Bool);
        let broadcast = |whole: Ty| {
            let scalar = Ty::Scalar(whole.element().unwrap_or(element));
            if scalar == whole {
                vec![(whole, whole)]
            } else {
                vec![(whole, whole), (scalar, whole)]
            }
        };
        let types = match self {
            Self::Each => return broadcast(t),
            Self::Counts => {
                let narrowed = |(integer, narrow)| {
                    let all = broadcast(t.with_element(integer)).into_iter();
                    all.map(move |(own, whole)| (own, whole.with_element(narrow)))
                };
                let kinds = [(Int, Int), (Uint, Uint), (Int64, Int), (Uint64, Int)];
                return kinds.into_iter().flat_map(narrowed).collect();
            }
            Self::T => vec![t],
            Self::Component => vec![Ty::Scalar(element)],
            Self::Part => vec![Ty::Scalar(Element::of(element.scalar()))],
            Self::Like(element) => vec![t.with_element(element)],
            Self::Is(ty) => vec![ty],
            Self::Count => {
                let kinds = [(Int, Int), (Uint, Uint), (Int64, Int), (Uint64, Uint)];
                return kinds.map(|(own, narrow)| (Ty::Scalar(own), Ty::Scalar(narrow))).into();
            }
            Self::AnyOf(list) => list(t),
            Self::From(compute) => vec![compute(parameters)],
        };
        types.into_iter().map(|ty| (ty, ty)).collect()
    }
}

/// The signatures of a built-in that share a lowering.
#[derive(Clone, Copy)]
pub(super) struct Case {
    over: Domain,
    takes: &'static [Pattern],
    gives: &'static [Pattern],
    lowering: Lowering,
}

pub(super) const fn case(
    over: Domain,
    takes: &'static [Pattern],
    gives: &'static [Pattern],
    lowering: Lowering,
) -> Case {
    Case { over, takes, gives, lowering }
}

/// `T` to `T`.
pub(super) const fn unary(over: Domain, lowering: Lowering) -> Case {
    case(over, &[Pattern::T], &[Pattern::T], lowering)
}

/// Two of `T` to `T`, where either may be a scalar.
pub(super) const fn binary(over: Domain, lowering: Lowering) -> Case {
    case(over, &[Pattern::Each, Pattern::Each], &[Pattern::T], lowering)
}

impl Case {
    pub fn arity(&self) -> usize {
        self.takes.len()
    }

    /// Its signatures of which each parameter `fits` at its position.
    pub fn signatures(
        &'static self,
        fits: &dyn Fn(usize, Ty) -> bool,
    ) -> impl Iterator<Item = Signature> {
        self.over.types().into_iter().filter_map(move |t| self.signatures_for(t, fits)).flatten()
    }

    fn signatures_for(
        &'static self,
        t: Ty,
        fits: &dyn Fn(usize, Ty) -> bool,
    ) -> Option<Vec<Signature>> {
        let mut choices = Vec::new();
        for (position, pattern) in self.takes.iter().enumerate() {
            let mut options = pattern.choices(t, &[]);
            options.retain(|&(parameter, _)| fits(position, parameter));
            choices.push(Some(options).filter(|options| !options.is_empty())?);
        }
        let mut signatures = Vec::new();
        for mut number in 0..choices.iter().map(Vec::len).product() {
            let (mut parameters, mut widened) = (Vec::new(), Vec::new());
            for options in &choices {
                let (parameter, wide) = options[number % options.len()];
                number /= options.len();
                parameters.push(parameter);
                widened.push(wide);
            }
            // With scalars alone it is the signature of a scalar `T`, which is listed already.
            let is_repeated = parameters.iter().zip(&widened).any(|(a, b)| a.grid() != b.grid());
            if is_repeated && !parameters.iter().any(|ty| matches!(ty, Ty::Vector(..))) {
                continue;
            }
            let results =
                self.gives.iter().map(|pattern| pattern.choices(t, &parameters)[0].0).collect();
            let lowering = match self.over.widens_halves && t.element() == Some(Half) {
                true => Lowering::InSingles(&self.lowering),
                false => self.lowering,
            };
            signatures.push(Signature { parameters, results, widened, lowering });
        }
        Some(signatures)
    }
}
