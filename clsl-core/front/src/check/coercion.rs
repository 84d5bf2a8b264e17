//! How branches join, and how a value meets the type that is wanted.

use super::values::Mismatch;
use super::{Checked, Checker, Expr, ExprKind, Stop};
use super::{Slot, Values};
use crate::expand::Node;
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, Reported};
use base::syntax::Datum;

impl Checker<'_> {
    /// The type of `slot`, if it has one yet.
    pub(super) fn known(&self, slot: Slot) -> Option<Ty> {
        match slot {
            Slot::Known(ty) => Some(ty),
            Slot::Nil => Some(Ty::BOOL),
            Slot::Pending(pending) => self.literals.decided(pending).map(Ty::Scalar),
            Slot::Keyword(keywords) => match *self.candidates(keywords) {
                [only] => Some(Ty::Enum(only)),
                _ => None,
            },
            Slot::Mismatch(_) => None,
        }
    }

    /// The type that `slot` has, or would have if it met none.
    pub(super) fn likely(&self, slot: Slot) -> Ty {
        slot.likely(&self.literals)
    }

    /// What either of two branches of `at` gives, position by position.
    pub(super) fn join(&mut self, a: &Values, b: &Values, at: &Node) -> Values {
        if a.is_never() || b.is_never() {
            return if a.is_never() { b.clone() } else { a.clone() };
        }
        let counts = [a, b].map(|values| values.slots().len());
        let slots: Vec<_> = (0..counts[0].max(counts[1]))
            .map(|position| {
                let sides = [a.get(position), b.get(position)];
                self.join_slots(sides).unwrap_or_else(|| {
                    let (form, definition) = (at.form.clone(), self.reporter.definition.clone());
                    Slot::Mismatch(self.mismatches.add(Mismatch {
                        form,
                        definition,
                        position,
                        sides,
                    }))
                })
            })
            .collect();
        match counts[0] != counts[1] || a.is_varying() || b.is_varying() {
            true => Values::Several { slots: slots.into(), varying: true },
            false => slots.into_iter().collect(),
        }
    }

    pub(super) fn join_slots(&mut self, sides: [Slot; 2]) -> Option<Slot> {
        match (sides, sides.map(|side| self.known(side))) {
            ([Slot::Nil, Slot::Nil], _) => Some(Slot::Nil),
            ([earlier @ Slot::Mismatch(_), _] | [_, earlier @ Slot::Mismatch(_)], _) => {
                Some(earlier)
            }
            (_, [Some(a), Some(b)]) => (a == b).then_some(Slot::Known(a)),
            ([Slot::Keyword(a), Slot::Keyword(b)], _) => self.join_keywords([a, b]),
            ([Slot::Keyword(keywords), _], [None, Some(ty @ Ty::Enum(of))])
            | ([_, Slot::Keyword(keywords)], [Some(ty @ Ty::Enum(of)), None]) => {
                self.narrow(keywords, &[of]).then_some(Slot::Known(ty))
            }
            ([Slot::Pending(a), Slot::Pending(b)], [None, None]) => {
                Some(Slot::Pending(self.literals.unite(a, b)))
            }
            ([Slot::Pending(pending), _], [None, Some(ty @ Ty::Scalar(element))])
            | ([_, Slot::Pending(pending)], [Some(ty @ Ty::Scalar(element)), None]) => {
                self.literals.decide(pending, element).ok().map(|()| Slot::Known(ty))
            }
            _ => None,
        }
    }

    /// The type of the first of `slots` that has one; or, if all are written numbers, theirs
    /// together.
    pub(super) fn common_type(&mut self, slots: &[Slot]) -> Refusable<Ty> {
        if let Some(ty) = slots.iter().find_map(|&slot| self.known(slot)) {
            return Ok(ty);
        }
        let joined = slots
            .iter()
            .fold(slots[0], |joined, &next| self.join_slots([joined, next]).unwrap_or(joined));
        self.settle(joined)
    }

    /// Refuses the form whose branches disagree, now that its value is used.
    pub(super) fn refuse_mismatch(&mut self, handle: Handle<Mismatch>) -> Reported {
        let Mismatch { ref form, ref definition, position, sides } = self.mismatches[handle];
        let (form, definition) = (form.clone(), definition.clone());
        let which = if position == 0 {
            String::new()
        } else {
            format!(" as value {position}, counting from 0")
        };
        let [first, second] = sides.map(|side| self.describe(side));
        let advice = match sides.map(|side| self.likely(side)) {
            _ if sides.contains(&Slot::Nil) => {
                "Return a value on every path, for example by adding an else branch to IF or a \
                 final T clause to COND. If you want no value, end the body with (values). DISCARD \
                 does not stop the shader, so put it before the value: (when test (discard))."
                    .into()
            }
            [Ty::Scalar(_), whole @ Ty::Vector(..)] | [whole @ Ty::Vector(..), Ty::Scalar(_)] => {
                format!(
                    "Give both the same type: ({} x) repeats a scalar.",
                    whole.keyword().unwrap_or_default()
                )
            }
            [a, b] => format!(
                "Give both the same type.{}",
                (if a.element() > b.element() {
                    self.conversion_advice(b, a)
                } else {
                    self.conversion_advice(a, b)
                })
                .map_or_else(String::new, |advice| format!(" {advice}"))
            ),
        };
        let user = std::mem::replace(&mut self.reporter.definition, definition);
        let error = self.error(
            Kind::Type,
            &form,
            format!(
                "one path through this form returns {first} and another returns {second}{which}, \
                 and that value is used. {advice}"
            ),
        );
        self.reporter.definition = user;
        error
    }

    /// `slot` in words: "a :vec3", "the number 1/2".
    pub(super) fn describe(&self, slot: Slot) -> String {
        match slot {
            Slot::Nil => "NIL".into(),
            Slot::Pending(pending) if self.known(slot).is_none() => self.literals.describe(pending),
            Slot::Keyword(keywords) if self.known(slot).is_none() => {
                format!("the keyword {}", self.literals.keywords[keywords].form)
            }
            _ => self.a(self.likely(slot)),
        }
    }

    /// The type of `slot`, which is decided now if it was pending.
    pub(super) fn settle(&mut self, slot: Slot) -> Refusable<Ty> {
        let ty = self.likely(slot);
        match slot {
            Slot::Mismatch(mismatch) => Err(self.refuse_mismatch(mismatch)),
            Slot::Keyword(keywords) => self.settle_keywords(keywords),
            Slot::Pending(pending) => {
                let element = self.literals.element(pending);
                self.literals
                    .decide(pending, element)
                    .map(|()| ty)
                    .map_err(|(form, text)| self.error(Kind::Literal, &form, text))
            }
            _ => Ok(ty),
        }
    }

    /// Makes `slot` a `ty`, or refuses `form`. `wanted` says who wants one: "a test is".
    pub(super) fn meet(
        &mut self,
        slot: Slot,
        ty: Ty,
        form: &Datum,
        wanted: impl Fn() -> String,
    ) -> Refusable<()> {
        // So that the body is compiled once, and not for each caller.
        self.meet_wanted(slot, ty, form, &wanted)
    }

    fn meet_wanted(
        &mut self,
        slot: Slot,
        ty: Ty,
        form: &Datum,
        wanted: &dyn Fn() -> String,
    ) -> Refusable<()> {
        match (slot, ty) {
            (Slot::Mismatch(mismatch), _) => return Err(self.refuse_mismatch(mismatch)),
            _ if self.known(slot) == Some(ty) => return Ok(()),
            (Slot::Keyword(keywords), Ty::Enum(of)) if self.narrow(keywords, &[of]) => {
                return Ok(());
            }
            (Slot::Pending(pending), Ty::Scalar(element))
                if self.known(slot).is_none() && ty != Ty::BOOL =>
            {
                return self
                    .literals
                    .decide(pending, element)
                    .map_err(|(_, text)| self.error(Kind::Literal, form, text));
            }
            _ => {}
        }
        let found = match (slot, ty.element()) {
            (Slot::Pending(_), Some(element)) if self.known(slot).is_none() && ty != Ty::BOOL => {
                Ty::Scalar(element)
            }
            _ => self.likely(slot),
        };
        let advice = self
            .conversion_advice(found, ty)
            .map_or_else(String::new, |advice| format!(" {advice}"));
        let text =
            format!("{} {}, but this is {}.{advice}", wanted(), self.a(ty), self.describe(slot));
        Err(self.error(Kind::Type, form, text))
    }

    /// `expr`'s first value as a `ty`. One that never finishes fits any type.
    pub(super) fn coerce(
        &mut self,
        expr: Expr,
        ty: Ty,
        form: &Datum,
        wanted: impl Fn() -> String,
    ) -> Checked<Expr> {
        if expr.values.is_never() {
            return Ok(expr);
        }
        let slot = expr.values.get(0);
        self.meet(slot, ty, form, wanted)?;
        Ok(Expr {
            values: Values::One(if slot == Slot::Nil { slot } else { Slot::Known(ty) }),
            ..expr
        })
    }

    /// `expr` for its first value alone, which must be one.
    pub(super) fn first_value(&mut self, expr: Expr) -> Checked<Expr> {
        match expr.values.get(0) {
            _ if expr.values.is_never() => Err(Stop::Diverges(Box::new(expr))),
            Slot::Mismatch(mismatch) => Err(self.refuse_mismatch(mismatch).into()),
            slot => {
                // So that a quotient of written numbers is a written number too.
                if let ExprKind::Values(all) = expr.kind
                    && let all @ [first, ..] = &self.build.exprs[all]
                    && all.iter().all(|each| each.written_real().is_some())
                {
                    return Ok(first.clone());
                }
                Ok(Expr { values: Values::One(slot), ..expr })
            }
        }
    }
}
