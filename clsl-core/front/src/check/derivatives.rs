//! `gradient` and `jacobian`, and the built-ins that tell them a derivative. The function stands at
//! the call, between the markers that say what is differentiated with respect to what.

use super::{Binding, Checked, Checker, Expr, ExprKind, Slot};
use crate::builtins::{Builtin, Calling, Lowering, Special, derivatives};
use crate::expand::Node;
use crate::types::{Element, Ty};
use base::diagnostic::Kind;
use ir::Op;

/// The element and the width of a scalar or a vector of floats or doubles.
fn reals(ty: Ty) -> Option<(Element, u8)> {
    ty.shape().filter(|(element, _)| matches!(element, Element::Float | Element::Double))
}

/// The type of the derivative of `rows` numbers with respect to `columns` of them.
fn slope_type(element: Element, rows: u8, columns: u8) -> Ty {
    match (rows, columns) {
        (1, width) | (width, 1) => Ty::shaped(element, width),
        _ => Ty::Matrix { element, columns, rows },
    }
}

impl Checker<'_> {
    fn lowered(&mut self, lowering: Lowering, ty: Ty, operands: Vec<Expr>, at: &Node) -> Expr {
        self.build.computing(ty, operands, at, |operands| ExprKind::Operation(lowering, operands))
    }

    /// `expr` and its type. A written integer is taken as an `element`.
    fn inexact(&mut self, expr: Expr, element: Element, at: &Node) -> Checked<(Expr, Ty)> {
        let ty = match (expr.values.get(0), self.likely(expr.values.get(0))) {
            (slot @ Slot::Pending(_), Ty::INT | Ty::UINT | Ty::FLOAT)
                if self.known(slot).is_none() =>
            {
                Ty::Scalar(element)
            }
            _ => self.settled(&expr)?,
        };
        Ok((self.coerce(expr, ty, &at.form, || "a derivative needs".into())?, ty))
    }

    pub(super) fn derivative(
        &mut self,
        row: &Builtin,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let (name, callee) = (row.name.to_uppercase(), self.function(&arguments[0])?);
        self.has_derivatives = true;
        self.with_prelude(at, |checker, prelude| {
            let x = checker.operand(&arguments[1])?;
            let (x, ty) = checker.inexact(x, Element::Float, &arguments[1])?;
            let Some((own, columns)) = reals(ty) else {
                let text = format!(
                    "{name} differentiates with respect to a float, a double or a vector of \
                     them, but this is {}.",
                    checker.a(ty)
                );
                return checker.refuse(Kind::Type, &arguments[1], text);
            };
            let variable = checker.lowered(Lowering::Op(Op::Vary), ty, vec![x], at);
            let variable = checker.hold(variable, prelude, at);
            let mut passed = vec![checker.stand_in(Binding::Leaf(variable.clone()), &arguments[1])];
            for argument in &arguments[2..] {
                let binding = match checker.static_or_element(argument, prelude)? {
                    Some(binding) => binding,
                    None => {
                        let value = checker.value(argument)?;
                        Binding::Leaf(checker.hold(value, prelude, argument))
                    }
                };
                passed.push(checker.stand_in(binding, argument));
            }
            let call = checker.deeper(at, |checker| checker.call(callee, &passed, at))?;
            let value = checker.first_value(call)?;
            let (value, ty) = checker.inexact(value, own, &arguments[0])?;
            let is_gradient = row.calling == Calling::Special(Special::Gradient);
            let (element, rows) = match reals(ty) {
                Some((element, rows)) if (rows == 1) == is_gradient => (element, rows),
                other => {
                    let advice = match other {
                        Some(_) if is_gradient => " Use JACOBIAN.",
                        Some(_) => " Use GRADIENT.",
                        None => "",
                    };
                    let text = format!(
                        "{name} takes a function that returns {}, but this one returns {}.{advice}",
                        if is_gradient { "a float" } else { "a vector of floats" },
                        checker.a(ty)
                    );
                    return checker.refuse(Kind::Type, &arguments[0], text);
                }
            };
            let (value, ty) =
                (checker.hold(value, prelude, at), slope_type(element, rows, columns));
            let operands = vec![value.clone(), variable];
            let slope = checker.lowered(Lowering::Code(derivatives::tangents), ty, operands, at);
            Ok(checker.build.values(vec![slope, value], at))
        })
    }

    pub(super) fn stop_gradient(&mut self, argument: &Node, at: &Node) -> Checked<Expr> {
        let value = self.operand(argument)?;
        Ok(match self.known(value.values.get(0)) {
            Some(ty) => self.lowered(Lowering::Derivative, ty, vec![value], at),
            // It is one of some written numbers or keywords.
            None => value,
        })
    }

    pub(super) fn with_derivative(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        if arguments.len().is_multiple_of(2) {
            let text = "WITH-DERIVATIVE needs a slope after this.";
            return self.refuse(Kind::Arguments, &arguments[arguments.len() - 1], text);
        }
        let (mut types, mut real) = (Vec::new(), Element::Float);
        let operands = self.each(arguments, at, |checker, position, argument| {
            let operand = checker.operand(argument)?;
            let (operand, ty) = checker.inexact(operand, real, argument)?;
            types.push((position, ty));
            let is_complex = ty.element().is_some_and(Element::is_complex);
            if position == 0 && (is_complex || reals(ty).is_some()) {
                real = ty.element().map_or(real, |it| Element::of(it.scalar()));
            }
            if position % 2 == 1 || position == 0 {
                let parts = ty.shape().map(|(element, _)| Element::of(element.scalar()));
                if parts == Some(real) && (is_complex || reals(ty).is_some()) {
                    return Ok(operand);
                }
                let text = format!(
                    "WITH-DERIVATIVE takes floats, vectors of floats and complex numbers, all of \
                     one precision, but this is {}.",
                    checker.a(ty)
                );
                return checker.refuse(Kind::Type, argument, text);
            }
            match types[..] {
                [(0, value), .., (before, x), _] if before + 1 == position => {
                    checker.slope(operand, [value, x, ty], argument)
                }
                // The value or its variable has been refused.
                _ => Ok(operand),
            }
        })?;
        Ok(self.lowered(Lowering::Derivative, types[0].1, operands, at))
    }

    /// `slope`, which is a `given`, as the derivative of a `value` with respect to an `x`.
    fn slope(&mut self, slope: Expr, [value, x, given]: [Ty; 3], at: &Node) -> Checked<Expr> {
        let parts = |ty: Ty| match ty.shape() {
            Some((element, _)) if element.is_complex() => (Element::of(element.scalar()), 2),
            other => other.unwrap_or((Element::Float, 1)),
        };
        let ((element, rows), (_, columns)) = (parts(value), parts(x));
        let full = slope_type(element, rows, columns);
        match given.element() {
            Some(own) if own.is_complex() && [value, x] == [given; 2] => {
                Ok(self.lowered(Lowering::Code(derivatives::multiplier), full, vec![slope], at))
            }
            _ if given == full || (columns == 1 && given == value) => Ok(slope),
            _ if value == x && (given == value || given == Ty::Scalar(element)) => Ok(slope),
            _ => {
                let text = format!(
                    "the derivative of {} with respect to {} is {}, but this is {}.",
                    self.a(value),
                    self.a(x),
                    self.a(full),
                    self.a(given)
                );
                self.refuse(Kind::Type, at, text)
            }
        }
    }
}
