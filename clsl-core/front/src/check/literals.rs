//! Written numbers, which have no type until they meet one. Those that branches join share their
//! fate.

use std::iter;

use crate::expand::Number;
use crate::types::Element::{
    self, Complex, Dcomplex, Dfloat, Double, Float, Half, Int, Int64, Uint, Uint64,
};
use crate::types::{Enum, Ty, Types};
use base::arena::{Arena, Handle};
use base::syntax::{Datum, Real};

/// A set of element types.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Elements(u16);

impl Elements {
    const fn of(elements: &[Element]) -> Self {
        match elements {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    pub fn has(self, element: Element) -> bool {
        self.0 >> element as u8 & 1 == 1
    }
}

#[derive(Clone)]
pub(super) struct Written {
    pub number: Number,
    pub form: Datum,
    /// Whether it comes from `length`, and so is no float: GLSL's `length` is Lisp's `norm`.
    pub is_length: bool,
}

/// Written numbers that will have one type.
pub struct Pending {
    /// The group that this one has joined, or itself.
    parent: Handle<Pending>,
    first: Written,
    /// Those that have joined it.
    others: Vec<Written>,
    /// The types whose kind suits them all. Whether a float holds each exactly is asked later, so
    /// that `(* x 1/3)` is refused for its ratio and not for its product.
    suits: Elements,
    /// Whether the shader computes with one of them, as it does with the 1 of `(ash 1 k)`.
    is_computed: bool,
    /// Whether more is done with what that gives, so that the result may be negative.
    is_combined: bool,
    are_integers: bool,
    is_length: bool,
    decided: Option<Element>,
}

impl Pending {
    fn members(&self) -> impl Iterator<Item = &Written> {
        iter::once(&self.first).chain(&self.others)
    }
}

#[derive(Default)]
pub struct Literals {
    numbers: Arena<Pending>,
    pub(super) keywords: Arena<Keywords>,
}

/// Written keywords that will be of one enum.
pub struct Keywords {
    /// The later group that this one has joined.
    pub(super) joined: Option<Handle<Keywords>>,
    /// The first of them.
    pub(super) form: Datum,
    /// The enums that have them all, of which there is one at least.
    pub(super) candidates: Vec<Handle<Enum>>,
}

impl Literals {
    pub(super) fn last_joined(&self, mut keywords: Handle<Keywords>) -> Handle<Keywords> {
        while let Some(later) = self.keywords[keywords].joined {
            keywords = later;
        }
        keywords
    }

    /// Their enum, or the first that they may have.
    pub(super) fn enum_of(&self, keywords: Handle<Keywords>) -> Handle<Enum> {
        self.keywords[self.last_joined(keywords)].candidates[0]
    }

    pub(super) fn add(&mut self, written: Written) -> Handle<Pending> {
        let parent = Handle::new(self.numbers.len());
        self.numbers.add(Pending {
            parent,
            suits: written.suits(),
            are_integers: written.integer().is_some(),
            is_length: written.is_length,
            first: written,
            others: Vec::new(),
            is_computed: false,
            is_combined: false,
            decided: None,
        })
    }

    fn root(&self, mut pending: Handle<Pending>) -> Handle<Pending> {
        while self.numbers[pending].parent != pending {
            pending = self.numbers[pending].parent;
        }
        pending
    }

    fn group(&self, pending: Handle<Pending>) -> &Pending {
        &self.numbers[self.root(pending)]
    }

    pub(super) fn unite(&mut self, a: Handle<Pending>, b: Handle<Pending>) -> Handle<Pending> {
        let (a, b) = (self.root(a), self.root(b));
        // The smaller joins the larger, which keeps chains short.
        let (small, large) = if self.numbers[a].others.len() <= self.numbers[b].others.len() {
            (a, b)
        } else {
            (b, a)
        };
        if small != large {
            let (first, others) = (
                self.numbers[small].first.clone(),
                std::mem::take(&mut self.numbers[small].others),
            );
            self.numbers[small].parent = large;
            self.numbers[large].suits.0 &= self.numbers[small].suits.0;
            self.numbers[large].is_computed |= self.numbers[small].is_computed;
            self.numbers[large].is_combined |= self.numbers[small].is_combined;
            self.numbers[large].are_integers &= self.numbers[small].are_integers;
            self.numbers[large].is_length |= self.numbers[small].is_length;
            self.numbers[large].others.extend(iter::once(first).chain(others));
        }
        large
    }

    /// Notes that an integer is computed from them, which must then stay one.
    pub(super) fn compute_with(&mut self, pending: Handle<Pending>, is_combined: bool) {
        let root = self.root(pending);
        self.numbers[root].is_computed = true;
        self.numbers[root].is_combined |= is_combined;
        self.numbers[root].suits.0 &= Elements::of(&[Int, Uint, Int64, Uint64]).0;
    }

    /// Whether `:int` or `:uint` holds every number of every one of `groups`.
    pub(super) fn share_an_integer_type(
        &self,
        groups: impl Iterator<Item = Handle<Pending>>,
    ) -> bool {
        groups.fold(Elements::of(&[Int, Uint]).0, |common, group| common & self.suits(group).0) != 0
    }

    pub(super) fn is_computed(&self, pending: Handle<Pending>) -> bool {
        self.group(pending).is_computed
    }

    pub(super) fn is_combined(&self, pending: Handle<Pending>) -> bool {
        self.group(pending).is_combined
    }

    pub(super) fn decided(&self, pending: Handle<Pending>) -> Option<Element> {
        self.group(pending).decided
    }

    pub(super) fn suits(&self, pending: Handle<Pending>) -> Elements {
        self.group(pending).suits
    }

    pub(super) fn are_integers(&self, pending: Handle<Pending>) -> bool {
        self.group(pending).are_integers
    }

    pub(super) fn is_length(&self, pending: Handle<Pending>) -> bool {
        self.group(pending).is_length
    }

    /// Their type: the one decided, or the one that they have with no context.
    pub fn element(&self, pending: Handle<Pending>) -> Element {
        let group = self.group(pending);
        group.decided.unwrap_or_else(|| {
            let choices = if group.are_integers || group.is_computed {
                &[Int, Uint][..]
            } else {
                &[Float, Double, Complex, Dcomplex]
            };
            choices.iter().copied().find(|&choice| group.suits.has(choice)).unwrap_or(choices[0])
        })
    }

    /// Gives them a type, or says which of them it does not hold and why.
    pub(super) fn decide(
        &mut self,
        pending: Handle<Pending>,
        element: Element,
    ) -> Result<(), (Datum, String)> {
        let root = self.root(pending);
        let group = &mut self.numbers[root];
        if group.is_computed && !element.is_integer() {
            let ty = Types::default().designator(Ty::Scalar(element));
            let text = format!(
                "the result of ASH on {} is an integer, but it is used as a {ty}. Convert it with \
                 (float n).",
                group.first.number
            );
            return Err((group.first.form.clone(), text));
        }
        if group.decided != Some(element) {
            group.members().try_for_each(|member| {
                member.fits(element).map_err(|text| (member.form.clone(), text))
            })?;
            group.decided = Some(element);
        }
        Ok(())
    }

    /// Whether they are reals that were written with no point, and so have no size of their own.
    pub(super) fn are_rational(&self, pending: Handle<Pending>) -> bool {
        self.group(pending)
            .members()
            .all(|member| matches!(member.number.parts(), [real] if real.is_rational()))
    }

    /// Makes each the nearest `element`, which is a kind of float, if all are reals in its range.
    pub(super) fn round(&mut self, pending: Handle<Pending>, element: Element) {
        let root = self.root(pending);
        let largest = if element == Half { 65504.0 } else { f32::MAX };
        let in_range = |member: &Written| match member.number.parts() {
            [real] => element == Double || real.to_f32().abs() <= largest,
            _ => false,
        };
        if !self.numbers[root].is_computed && self.numbers[root].members().all(in_range) {
            self.numbers[root].decided.get_or_insert(element);
        }
    }

    pub(super) fn describe(&self, pending: Handle<Pending>) -> String {
        match self.group(pending) {
            Pending { is_computed: true, .. } => "an integer".into(),
            Pending { first, .. } => format!("the number {}", first.number),
        }
    }
}

impl Written {
    fn integer(&self) -> Option<i128> {
        self.number.real()?.integer()
    }

    fn suits(&self) -> Elements {
        let Elements(floats) = match self.number.parts() {
            _ if self.is_length => Elements(0),
            [Real::Double(_)] => const { Elements::of(&[Double, Dfloat, Dcomplex]) },
            [_] => const { Elements::of(&[Half, Float, Double, Dfloat, Complex, Dcomplex]) },
            [Real::Double(_), ..] => const { Elements::of(&[Dcomplex]) },
            _ => const { Elements::of(&[Complex, Dcomplex]) },
        };
        let Some(n) = self.integer() else { return Elements(floats) };
        let bit = |element: Element, holds: bool| u16::from(holds) << element as u8;
        let integers = bit(Int, i32::try_from(n).is_ok())
            | bit(Uint, u32::try_from(n).is_ok())
            | bit(Int64, i64::try_from(n).is_ok())
            | bit(Uint64, u64::try_from(n).is_ok());
        Elements(floats | integers)
    }

    fn fits(&self, element: Element) -> Result<(), String> {
        let exact = |real: &Real| match (*real, element) {
            _ if element.is_integer() => true,
            (_, Half) => {
                let nearest = ir::Literal::nearest(ir::Scalar::Half, real.to_f64());
                Real::Double(ir::meaning::number(nearest)).compare(*real).is_eq()
            }
            (Real::Double(value), Dfloat) => (value as f32).is_finite(),
            (_, Dfloat) => {
                Real::Double(real.as_pair().map(f64::from).iter().sum()).compare(*real).is_eq()
            }
            (_, Double | Dcomplex) => Real::Double(real.to_f64()).compare(*real).is_eq(),
            _ => Real::Single(real.to_f32()).compare(*real).is_eq(),
        };
        let is_float = |real: &Real| matches!(real, Real::Single(_)) && element != Half;
        if self.suits().has(element)
            && self.number.parts().iter().all(|part| is_float(part) || exact(part))
        {
            return Ok(());
        }
        Err(self.objection(element))
    }

    fn objection(&self, element: Element) -> String {
        let (number, ty) = (&self.number, Types::default().designator(Ty::Scalar(element)));
        let written = self.form.brief();
        let code = written.to_lowercase();
        let shown = if written.eq_ignore_ascii_case(&number.to_string()) {
            code.clone()
        } else {
            format!("{written}, which is {number},")
        };
        match (number.parts(), element) {
            _ if self.is_length && !element.is_integer() => format!(
                "{shown} is a count, because LENGTH counts elements as in Lisp, so it can't be \
                 used as a {ty}. NORM returns a vector's Euclidean length. If you do want the \
                 count, write (float {code})."
            ),
            ([_, _], _) if !element.is_complex() => {
                format!(
                    "{shown} is complex, so it can't be used as a {ty}. Take its REALPART or ABS."
                )
            }
            ([real, _], _) if real.is_rational() => {
                format!(
                    "{shown} can't be represented exactly as a {ty}. Write its parts as floats."
                )
            }
            ([real], Int64 | Uint64) if real.integer().is_some() => {
                let (least, most) = element.scalar().range().into_inner();
                format!("{shown} does not fit the type {ty}, which holds {least} to {most}.")
            }
            ([_], Half) => format!(
                "a :half can't represent {} exactly. Write (half {code}) for the nearest value, or \
                 widen the other operand with (float x).",
                shown.trim_end_matches(',')
            ),
            ([real], Int | Uint) if real.integer().is_some() => {
                let range = if element == Int {
                    "an :int, which holds -2147483648 to 2147483647"
                } else {
                    "a :uint, which holds 0 to 4294967295"
                };
                let advice = match self.suits() {
                    suits if suits.has(Int) || suits.has(Uint) => {
                        format!("({} {code}) keeps its 32 bits", &ty[1..])
                    }
                    suits if suits.has(Int64) => {
                        format!("(int64 {code}) holds it, and (float {code}) is the nearest float")
                    }
                    _ => format!("(float {code}) is the nearest float"),
                };
                format!("{shown} does not fit {range}. {advice}.")
            }
            _ if element.is_integer() => format!(
                "{shown} is not an integer, but it is used as a value of type {ty}. Convert the \
                 integer operand with (float n), or round this number with ROUND."
            ),
            ([Real::Double(_), ..], Dfloat) => {
                format!("{shown} is too large for a :dfloat, which has the range of a :float.")
            }
            ([Real::Double(_), ..], _) => format!(
                "{shown} is a :double, so in Lisp it would turn the other operand, a {ty}, into a \
                 double too. Write (float {code} 1.0) to stay in single precision, or widen the \
                 other operand with (float x 1d0)."
            ),
            (_, Float | Complex) => format!(
                "a {ty} can't represent {} exactly. Write (float {code}) for the nearest value.",
                shown.trim_end_matches(',')
            ),
            _ => format!(
                "a {ty} can't represent {} exactly. Write (float {code} 1d0) for the nearest \
                 value.",
                shown.trim_end_matches(',')
            ),
        }
    }
}
