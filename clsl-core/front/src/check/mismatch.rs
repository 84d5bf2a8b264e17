//! The wording of type errors: what to write so that a value has the type that is wanted.

use super::{Checked, Checker, Expr, ExprKind, Place, Root, TypedBy, Variable};
use crate::builtins::Builtin;
use crate::expand::Node;
use crate::types::Element::{self, Bool, Complex, Dcomplex, Dfloat, Double, Float, Int, Uint};
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::{Diagnostic, Kind};
use base::reporter::listed;
use base::source::Span;

/// How to write `form`, whose components are `from`, so that they are `to`.
fn conversion(form: &str, from: Element, to: Element) -> Option<String> {
    Some(match (from, to) {
        _ if from == to => return None,
        (Bool, _) => format!("(if {form} 1 0)"),
        (_, Bool) => format!("(/= {form} 0)"),
        (Complex | Dcomplex, Complex | Dcomplex) => return None,
        (Complex | Dcomplex, _) => format!("(realpart {form})"),
        (Float, Complex) | (Double, Dcomplex) => format!("(complex {form})"),
        (Double, Float | Complex) => format!("(float {form} 1.0)"),
        (_, Float | Complex) => format!("(float {form})"),
        (_, Double | Dcomplex) => format!("(float {form} 1d0)"),
        (_, Dfloat) => format!("(dfloat {form})"),
        (_, Int) => format!("(int {form})"),
        (_, Uint) => format!("(uint {form})"),
        (_, Element::Half | Element::Int64 | Element::Uint64) => format!("({} {form})", to.name()),
    })
}

/// What to write instead.
pub(super) struct Advice {
    text: String,
    /// The text to put at a span, if that is all that it takes.
    edit: Option<(Span, String)>,
}

impl From<String> for Advice {
    fn from(text: String) -> Self {
        Self { text, edit: None }
    }
}

impl Checker<'_> {
    /// How a `from` becomes a `to`, if there is a usual way.
    pub(super) fn conversion_advice(&self, from: Ty, to: Ty) -> Option<String> {
        if let Ty::Enum(of) = to {
            let first = &self.types[of].members[0].name;
            return Some(format!("Write one of its keywords, such as :{first}."));
        }
        let constructor = to.keyword()?;
        Some(match (from, to) {
            (Ty::Enum(_), Ty::BOOL) => "EQ compares it, and LOGTEST tests flags.".into(),
            (Ty::Enum(_), _) => "UINT gives its number.".into(),
            (Ty::Vector(Bool, _), Ty::BOOL) => {
                "Use EVERY or SOME to reduce a vector of booleans to one.".into()
            }
            (Ty::Scalar(_), Ty::BOOL) => {
                "In Lisp every number is true, even 0, so compare it explicitly, as with (/= n 0) \
                 or PLUSP."
                    .into()
            }
            (_, Ty::BOOL) => return None,
            _ if from.element()? != to.element()? => format!(
                "There are no implicit conversions: write {} for the {}.",
                conversion("...", from.element()?, to.element()?)?,
                self.shown(from)
            ),
            (Ty::Scalar(_), Ty::Vector(..)) => format!("({constructor} x) repeats a scalar."),
            (Ty::Vector(..), Ty::Scalar(_)) => "X, Y, Z and W each select one component.".into(),
            (Ty::Vector(_, has), Ty::Vector(_, needs)) if has < needs => {
                format!(
                    "({constructor} v{}) adds the missing components.",
                    if needs - has == 2 { " 0 1" } else { " 1" }
                )
            }
            (Ty::Vector(..), Ty::Vector(_, needs)) => format!(
                "(swizzle v :{}) takes the first {needs} components.",
                &"xyzw"[..needs.into()]
            ),
            (Ty::Matrix { .. }, Ty::Matrix { .. }) => {
                format!("({constructor} m) changes a matrix's size.")
            }
            _ => return None,
        })
    }

    /// How to bind `variable` so that it is a `wanted`, if it is an integer by accident.
    pub(super) fn rebinding_advice(
        &mut self,
        variable: Handle<Variable>,
        wanted: Ty,
    ) -> Option<Advice> {
        let Variable { name, typed_by, .. } = &self.frame.variables[variable];
        let name = name.as_ref()?.to_uppercase();
        let (n, span) = match (*typed_by)? {
            TypedBy::Integer(n, span) => (n, span),
            TypedBy::Rounding(..) if !matches!(wanted.element()?, Float | Double) => return None,
            TypedBy::Rounding(function, span) => {
                self.frame.mistyped.push(variable);
                let edit = span.map(|span| (span, format!("f{function}")));
                let function = function.to_uppercase();
                let text = format!(
                    "{name} gets its type from {function}, which returns integers, as in Lisp. \
                     F{function} returns floats."
                );
                return Some(Advice { text, edit });
            }
        };
        let better = match wanted {
            Ty::INT | Ty::BOOL => return None,
            Ty::FLOAT => format!("{n}.0"),
            Ty::DOUBLE => format!("{n}d0"),
            Ty::Scalar(_) => format!("(the {} {n})", self.shown(wanted)),
            Ty::Vector(..) | Ty::Matrix { .. } => format!("({} {n})", wanted.keyword()?),
            _ => return None,
        };
        self.frame.mistyped.push(variable);
        let text = format!(
            "{name} gets its type from its initial value, {n}: bind it to {better} instead."
        );
        Some(Advice { text, edit: span.map(|span| (span, better)) })
    }

    /// Refuses `at`, for the reason `text`, which the `advice` follows.
    pub(super) fn refuse_with<T>(&mut self, at: &Node, text: &str, advice: Advice) -> Checked<T> {
        let (text, edit) = (format!("{text} {}", advice.text), &advice.edit);
        let complete = |error: Diagnostic| match edit {
            Some((span, text)) => error.replacing(*span, Some(text.clone())),
            None => error,
        };
        Err(self.reporter.error_with(Kind::Type, &at.form, text, &complete).into())
    }

    /// `place`, unless its variable's binding has been blamed already: that is one mistake.
    pub(super) fn unless_mistyped(&self, place: Place) -> base::reporter::Refusable<Place> {
        let is_blamed = matches!(place.root, Root::Variable(variable)
            if self.frame.mistyped.contains(&variable));
        self.reporter.earlier_error().filter(|_| is_blamed).map_or(Ok(place), Err)
    }

    /// Refuses a call that fits none of `row`'s signatures. Its operands would have `types`.
    pub(super) fn refuse_arguments<T>(
        &mut self,
        row: &'static Builtin,
        operands: &[Expr],
        types: &[Ty],
        at: &Node,
    ) -> Checked<T> {
        let given =
            listed(operands.iter().map(|operand| self.describe(operand.values.get(0))), "and");
        let advice = ((row.advice)(types).map(|text| String::from(text).into()))
            .or_else(|| self.mend_one(row, operands, types))
            .unwrap_or_else(|| self.accepted(row, types).into());
        self.refuse_with(at, &format!("{} does not take {given}.", row.name.to_uppercase()), advice)
    }

    /// The conversion of operands to one element type that would make the call fit, if one would.
    fn mend_one(
        &mut self,
        row: &'static Builtin,
        operands: &[Expr],
        types: &[Ty],
    ) -> Option<Advice> {
        // Lisp's contagion goes to the wider type, so that is tried first.
        let mut targets: Vec<_> = types
            .iter()
            .filter_map(|ty| ty.element())
            .filter(|element| !element.is_complex())
            .collect();
        targets.sort_by(|a, b| b.cmp(a));
        for target in targets.into_iter().chain([Float, Int, Uint]) {
            let convert = |ty: &Ty| {
                if ty.element().is_some_and(|element| !element.is_complex()) {
                    ty.with_element(target)
                } else {
                    *ty
                }
            };
            let converted: Vec<_> = types.iter().map(convert).collect();
            if self.signature_of(row, &converted).is_none() {
                continue;
            }
            let differs = |&position: &usize| {
                converted[position] != types[position]
                    && self.known(operands[position].values.get(0)).is_some()
            };
            let position = (0..types.len()).find(differs)?;
            // What is added to a vector is likely a sum of them. What scales one is a scalar.
            let is_total = matches!(row.name, "+" | "-" | "min" | "max") && types.len() == 2;
            let model = if is_total { 1 - position } else { position };
            if let ExprKind::Read(Place { root: Root::Variable(variable), .. }) =
                operands[position].kind
                && let Some(advice) = self.rebinding_advice(variable, converted[model])
            {
                return Some(advice);
            }
            let written = self
                .reporter
                .written(operands[position].span)
                .filter(|form| form.symbol().is_some());
            let form = written.as_ref().map_or_else(|| "...".into(), |form| form.source_text());
            let mended = conversion(&form, types[position].element()?, target)?;
            let text = format!(
                "There are no implicit conversions: write {mended} for the {}.",
                self.shown(types[position])
            );
            return Some(Advice { text, edit: written.map(|_| (operands[position].span, mended)) });
        }
        None
    }

    /// Some of the signatures nearest `types`.
    fn accepted(&mut self, row: &'static Builtin, types: &[Ty]) -> String {
        if let [a @ Ty::Vector(..), b @ Ty::Vector(..)] = *types
            && self.signature_of(row, &[a, a]).is_some()
            && let Some(advice) = self.conversion_advice(b, a)
        {
            return format!("The vectors need the same number of components. {advice}");
        }
        let signatures = row.signatures();
        let mut near: Vec<_> = signatures
            .iter()
            .filter(|signature| signature.parameters.len() == types.len())
            .collect();
        let likeness = |(a, b): (&Ty, &Ty)| {
            usize::from(a == b) * 2
                + usize::from(a.element() == b.element())
                + usize::from(a.with_element(Float) == b.with_element(Float))
        };
        near.sort_by_key(|signature| {
            std::cmp::Reverse(signature.parameters.iter().zip(types).map(likeness).sum::<usize>())
        });
        let written = |parameters: &[Ty]| {
            parameters.iter().map(|&ty| self.shown(ty)).collect::<Vec<_>>().join(" ")
        };
        let examples = near
            .iter()
            .take(3)
            .map(|signature| format!("({} {})", row.name, written(&signature.parameters)));
        format!(
            "It takes{} {}.",
            if near.len() > 3 { ", for example," } else { "" },
            listed(examples, "or")
        )
    }
}
