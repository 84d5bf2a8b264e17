//! Calls of the built-ins that have signatures.

use super::literals::Pending;
use super::{Checked, Checker, Expr, ExprKind, Slot, Step, Values};
use crate::builtins::{Builtin, Calling, Constraint, Lowering, Signature, Waiting};
use crate::expand::{Node, NodeKind, Number};
use crate::lisp::numeric::{self, Answer, Fault};
use crate::types::{Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::Budget;
use base::syntax::{ArithmeticError, Datum, Real};

impl Checker<'_> {
    /// `row` of `operands`, which are as many as its lambda list takes.
    pub(super) fn operate(
        &mut self,
        row: &'static Builtin,
        operands: Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        if !self.types.enums.is_empty()
            && operands.iter().any(|it| matches!(self.likely(it.values.get(0)), Ty::Enum(_)))
        {
            return self.operate_on_enums(row, operands, at);
        }
        if let Some(folded) = self.fold(row, &operands, at)? {
            return Ok(folded);
        }
        // As a :uint, a negative result would give another answer here than in Lisp.
        for operand in operands.iter().filter(|_| row.waiting != Waiting::Signless) {
            if self.waiting(operand).is_some_and(|pending| self.literals.is_combined(pending)) {
                self.settled(operand)?;
            }
        }
        match row.calling {
            Calling::Reduce if operands.len() > 2 => self.reduce(row, operands, at),
            Calling::Neighbours | Calling::AllPairs if operands.len() > 2 => {
                self.compare(row, operands, at)
            }
            Calling::Power => self.power(row, operands, at),
            Calling::Conversion => self.convert(row, operands, at),
            _ if self.result_waits(row, &operands) => self.apply_waiting(row, operands, at),
            _ => self.apply(row, operands, at),
        }
    }

    /// The written integers that `operand` is or is computed from, if they have no type yet.
    fn waiting(&self, operand: &Expr) -> Option<Handle<Pending>> {
        let slot @ Slot::Pending(pending) = operand.values.get(0) else { return None };
        (self.known(slot).is_none() && self.literals.are_integers(pending)).then_some(pending)
    }

    /// Whether the result is a written integer that is shifted, or is made of such and others.
    fn result_waits(&self, row: &Builtin, operands: &[Expr]) -> bool {
        let ty = |operand: &Expr| self.likely(operand.values.get(0));
        match row.waiting {
            Waiting::Never => false,
            Waiting::Shift => {
                self.waiting(&operands[0]).is_some()
                    && matches!(ty(&operands[1]), Ty::INT | Ty::UINT)
            }
            Waiting::Signless => {
                let mut waiting = operands.iter().filter_map(|operand| self.waiting(operand));
                waiting.any(|pending| self.literals.is_computed(pending))
                    && operands.iter().all(|it| ty(it) == Ty::Byte || self.waiting(it).is_some())
            }
        }
    }

    /// As `apply`, for a result that waits for its type together with the operands that wait.
    fn apply_waiting(
        &mut self,
        row: &'static Builtin,
        operands: Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        if row.waiting == Waiting::Shift {
            self.settled(&operands[1])?;
            self.constrain(row, &operands, at)?;
        }
        let groups: Vec<_> = operands.iter().map(|operand| self.waiting(operand)).collect();
        let types = operands.iter().zip(&groups).map(|(operand, group)| match group {
            Some(_) => Ty::INT,
            None => self.likely(operand.values.get(0)),
        });
        let signature = self.signature_of(row, &types.collect::<Vec<_>>());
        let all = groups.iter().flatten().copied();
        let (Some(signature), true) = (signature, self.literals.share_an_integer_type(all.clone()))
        else {
            return self.apply(row, operands, at);
        };
        let pending = all.reduce(|a, b| self.literals.unite(a, b)).expect("some operand waits");
        self.literals.compute_with(pending, row.waiting == Waiting::Signless);
        let is_pure = at.policy.guarded && operands.iter().all(|operand| operand.is_pure);
        let values = Values::One(Slot::Pending(pending));
        let operation = ExprKind::Operation(signature.lowering, self.build.add_all(operands));
        Ok(Expr::new(operation, values, at).pure_if(is_pure))
    }

    /// What Lisp computes, where every operand is a written real and Lisp's answer is a real too.
    fn fold(&mut self, row: &Builtin, operands: &[Expr], at: &Node) -> Checked<Option<Expr>> {
        let is_written = |operand: &Expr| {
            matches!(operand.kind, ExprKind::Number(_))
                || operand.values.get(0) == Slot::Known(Ty::Byte)
        };
        if !operands.iter().all(is_written) {
            return Ok(None);
        }
        let untyped = |operand: &Expr| {
            operand.written_real().filter(|_| self.known(operand.values.get(0)).is_none())
        };
        // A byte specifier stands as its size and its position.
        let parts = |operand: &Expr| match &operand.kind {
            ExprKind::Operation(_, counts) if operand.values.get(0) == Slot::Known(Ty::Byte) => {
                self.build.exprs[*counts].iter().map(Expr::written_real).collect()
            }
            _ => untyped(operand).map(|real| vec![real]),
        };
        let Some(reals) =
            operands.iter().map(parts).collect::<Option<Vec<Vec<_>>>>().map(|parts| parts.concat())
        else {
            return Ok(None);
        };
        let compute = if reals.len() > operands.len() {
            numeric::find_of_bytes(row.name)
        } else {
            numeric::find(row.name)
        };
        let counts = row.calling != Calling::Conversion
            && operands.iter().any(|operand| {
                matches!(operand.values.get(0), Slot::Pending(pending)
                if self.literals.is_length(pending))
            });
        // A length beside a fraction is GLSL's habit, which the signature will refuse.
        if counts && reals.iter().any(|real| real.integer().is_none()) {
            return Ok(None);
        }
        let answers = match compute.map(|compute| compute(&reals)) {
            None | Some(Err(Fault::Domain)) => return Ok(None),
            Some(Err(Fault::Arithmetic(error))) => {
                let kind =
                    if error == ArithmeticError::Overflow { Kind::Limit } else { Kind::Range };
                return self.refuse(kind, at, format!("{error}."));
            }
            Some(Ok(Answer::Truth(holds))) => {
                self.doubt_length(row, operands, holds, at);
                return Ok(Some(Expr { values: Ty::BOOL.into(), ..Expr::boolean(holds, at) }));
            }
            Some(Ok(Answer::Reals(answers))) => answers,
        };
        // A float too large for an :int saturates, written or not.
        let saturates = answers[0].integer().is_some_and(|n| i32::try_from(n).is_err())
            && !reals.iter().all(|real| real.is_rational());
        if saturates {
            return Ok(None);
        }
        let mut numbers: Vec<_> =
            answers.into_iter().map(|real| self.number(real.into(), counts, at)).collect();
        Ok(Some(if numbers.len() == 1 {
            numbers.swap_remove(0)
        } else {
            self.build.values(numbers, at)
        }))
    }

    /// Warns of a test of a vector's `length` that can only have meant its norm.
    fn doubt_length(&mut self, row: &Builtin, operands: &[Expr], holds: bool, at: &Node) {
        let is_width = |operand: &Expr| matches!(operand.written_integer(), Some(2..=4));
        let asks_width = matches!(row.name, "=" | "/=" | "eql") && operands.iter().all(is_width);
        if !asks_width && operands.iter().any(|it| self.frame.vector_lengths.contains(&it.span)) {
            let text = format!(
                "this is always {}, because LENGTH counts a vector's components, as in Lisp. NORM \
                 returns its Euclidean length.",
                if holds { "true" } else { "false" }
            );
            self.reporter.warn(Kind::Type, &at.form, text);
        }
    }

    /// Written numbers are rounded here and now, so that `(float pi x)` needs no double.
    fn convert(&mut self, row: &'static Builtin, operands: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let types: Vec<_> =
            operands.iter().map(|operand| self.likely(operand.values.get(0))).collect();
        let result =
            self.signature_of(row, &types).and_then(|signature| signature.results[0].element());
        if let Slot::Pending(pending) = operands[0].values.get(0)
            && let Some(
                float @ (Element::Half | Element::Float | Element::Double | Element::Dfloat),
            ) = result
        {
            self.literals.round(pending, float);
        }
        self.apply(row, operands, at)
    }

    /// Gives the type of the other operands to those that are one of several written numbers,
    /// which might otherwise meet one another first.
    fn share_type(&mut self, operands: &[Expr]) {
        let known = operands.iter().find_map(|each| self.known(each.values.get(0))?.element());
        let Some(element) = known.filter(|element| !element.is_complex()) else { return };
        for operand in operands.iter().filter(|operand| operand.written_real().is_none()) {
            // Written floats keep their size until Lisp would widen them.
            if let slot @ Slot::Pending(pending) = operand.values.get(0)
                && self.known(slot).is_none()
                && self.literals.are_rational(pending)
            {
                // One that does not fit is refused by the operation that takes it.
                _ = self.literals.decide(pending, element);
            }
        }
    }

    fn reduce(&mut self, row: &'static Builtin, operands: Vec<Expr>, at: &Node) -> Checked<Expr> {
        self.share_type(&operands);
        self.with_prelude(at, |checker, prelude| {
            // Held step by step, so that the tree is no deeper for a longer sum, and all of them
            // first, so that they run in order.
            let held: Vec<_> =
                operands.into_iter().map(|operand| checker.hold(operand, prelude, at)).collect();
            held.iter().enumerate().skip(1).try_fold(held[0].clone(), |total, (position, next)| {
                let operands = vec![checker.hold(total, prelude, at), next.clone()];
                // A number that the first few make is named by those alone.
                let items = at.form.list().filter(|items| {
                    items.len() == held.len() + 1
                        && operands.iter().all(|each| each.written_real().is_some())
                });
                let so_far = items.map(|items| Node {
                    kind: NodeKind::Nil,
                    form: Datum::list_of(&items[..position + 2], at.form.span),
                    policy: at.policy,
                });
                checker.operate(row, operands, so_far.as_ref().unwrap_or(at))
            })
        })
    }

    fn compare(&mut self, row: &'static Builtin, operands: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let reach = if row.calling == Calling::AllPairs { operands.len() } else { 1 };
        if reach > limits::PARAMETERS {
            return self.refuse(
                Kind::Limit,
                at,
                format!(
                    "/= compares every pair of its arguments, and this call has more than the \
                     limit of {}.",
                    limits::PARAMETERS
                ),
            );
        }
        self.reporter.spend(Budget::Forms, reach * reach, &at.form)?;
        self.share_type(&operands);
        self.with_prelude(at, |checker, prelude| {
            let held: Vec<_> =
                operands.into_iter().map(|operand| checker.hold(operand, prelude, at)).collect();
            let pairs = held.iter().enumerate().flat_map(|(position, left)| {
                held[position + 1..].iter().take(reach).map(move |right| [left, right])
            });
            let tests = pairs
                .map(|pair| checker.operate(row, pair.map(Expr::clone).into(), at))
                .collect::<Checked<_>>()?;
            Ok(checker.build.logic(false, tests, at))
        })
    }

    /// A written whole power is the product of the base's squares that its bits choose.
    fn power(
        &mut self,
        row: &'static Builtin,
        mut operands: Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        let whole = operands[1]
            .written_real()
            .and_then(Real::exact)
            .map(Real::Rational)
            .and_then(Real::integer);
        let Some(power) =
            whole.filter(|&power| (i32::MIN.into()..=u32::MAX.into()).contains(&power))
        else {
            return self.apply(row, operands, at);
        };
        let ty = self.resolve(row, &operands, at)?.results[0];
        if self.known(operands[0].values.get(0)) != Some(ty) {
            return self.apply(row, operands, at);
        }
        let (times, over) = (crate::builtins::named("*"), crate::builtins::named("/"));
        self.with_prelude(at, |checker, prelude| {
            let mut square = checker.hold(operands.swap_remove(0), prelude, at);
            let (mut product, mut bits) = (None, power.unsigned_abs());
            while bits > 0 {
                if bits % 2 == 1 {
                    product = Some(match product {
                        Some(earlier) => checker.apply(times, vec![earlier, square.clone()], at)?,
                        None => square.clone(),
                    });
                }
                bits /= 2;
                if bits > 0 {
                    square = checker
                        .apply(times, vec![square.clone(), square], at)
                        .map(|next| checker.hold(next, prelude, at))?;
                }
            }
            let product = product.map_or_else(|| checker.constant(1, ty, at), Ok)?;
            if power < 0 { checker.apply(over, vec![product], at) } else { Ok(product) }
        })
    }

    /// The operation of the one signature that takes all of `operands`.
    fn apply(&mut self, row: &'static Builtin, operands: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let signature = self.resolve(row, &operands, at)?;
        self.constrain(row, &operands, at)?;
        let values: Values = signature.results.iter().copied().map(Slot::Known).collect();
        if let Lowering::Library(library, name) = signature.lowering {
            return match signature.results[0] {
                Ty::Vector(_, width) => self.by_component(&signature, width, operands, at),
                _ => self.call_library(library, name, operands, signature.parameters.clone(), at),
            };
        }
        self.frame.uses.has_effects |= signature.results.is_empty();
        self.frame.uses.reads_primitive_id |=
            matches!(signature.lowering, Lowering::Input(ir::BuiltIn::PrimitiveId));
        // Without its guards, only code on floats alone is defined for all inputs.
        let has_integers = || {
            let mut types = signature.widened.iter().chain(&signature.results);
            types.any(|ty| ty.element().is_some_and(Element::is_integer))
        };
        let is_defined = at.policy.guarded
            || !has_integers()
            || !matches!(signature.lowering, Lowering::Code(_) | Lowering::Several(_));
        let is_pure = is_defined
            && !signature.results.is_empty()
            && !row.counts_callers
            && operands.iter().all(|operand| operand.is_pure);
        let widen = |(position, mut operand): (usize, Expr)| {
            let (own, wide) = (signature.parameters[position], signature.widened[position]);
            if let Some(element) = wide.element().filter(|&it| Some(it) != own.element()) {
                operand = self.narrowed(operand, own.with_element(element), at);
            }
            match wide.grid() == own.grid() {
                true => operand,
                false => self.build.construct(wide, vec![operand], at),
            }
        };
        let operands = match signature.widened == signature.parameters {
            true => operands,
            false => operands.into_iter().enumerate().map(widen).collect(),
        };
        let operation = ExprKind::Operation(signature.lowering, self.build.add_all(operands));
        Ok(Expr::new(operation, values, at).pure_if(is_pure))
    }

    fn constrain(&mut self, row: &Builtin, operands: &[Expr], at: &Node) -> Checked<()> {
        let is_zero = |number: &&Number| number.parts().iter().all(|part| part.sign().is_eq());
        match row.constraint {
            Constraint::Divisor(least) if operands.len() >= least => match operands
                [operands.len() - 1]
                .written_numbers(&self.build.exprs)
            {
                Some(numbers) if numbers.iter().any(is_zero) => {
                    self.refuse(Kind::Range, at, "this divides by zero, which is an error in Lisp.")
                }
                _ => Ok(()),
            },
            Constraint::Counts(count)
                if operands[..count]
                    .iter()
                    .any(|operand| operand.written_integer().is_some_and(|n| n < 0)) =>
            {
                let text = format!(
                    "{} counts bits from 0, so it can't take a negative number.",
                    row.name.to_uppercase()
                );
                self.refuse(Kind::Range, at, text)
            }
            Constraint::SignedCount
                if (operands[1].written_numbers(&self.build.exprs).into_iter().flatten())
                    .any(|count| count.real().and_then(Real::integer) > Some(i32::MAX.into())) =>
            {
                let text = format!(
                    "a count of 2^31 or more would be read as negative. Pass {} a smaller one.",
                    row.name.to_uppercase()
                );
                self.refuse(Kind::Range, at, text)
            }
            _ => Ok(()),
        }
    }

    /// Vectors of what a library function of scalars gives for each component.
    fn by_component(
        &mut self,
        signature: &Signature,
        width: u8,
        operands: Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        let Lowering::Library(library, name) = signature.lowering else {
            unreachable!("other lowerings take whole vectors")
        };
        let scalars: Vec<_> =
            signature.parameters.iter().map(|ty| ty.element().map_or(*ty, Ty::Scalar)).collect();
        self.with_prelude(at, |checker, prelude| {
            let places = operands
                .into_iter()
                .map(|operand| checker.temporary_place(operand, prelude, at))
                .collect::<Checked<Vec<_>>>()?;
            let mut columns = vec![Vec::new(); signature.results.len()];
            for index in 0..width.into() {
                let component = |(place, &scalar): (&super::Place, &Ty)| {
                    checker.read(
                        if place.ty == scalar {
                            place.clone()
                        } else {
                            Self::part(place.clone(), Step::Part(index), scalar)
                        },
                        at,
                    )
                };
                let components =
                    places.iter().zip(&scalars).map(component).collect::<Checked<_>>()?;
                let call = checker.call_library(library, name, components, scalars.clone(), at)?;
                let leaves = checker.hold_values(call, columns.len(), prelude, at)?;
                columns.iter_mut().zip(leaves).for_each(|(column, leaf)| column.push(leaf));
            }
            let vectors = signature.results.iter().zip(columns);
            let vectors =
                vectors.map(|(&ty, parts)| checker.build.construct(ty, parts, at)).collect();
            Ok(checker.build.values(vectors, at))
        })
    }
}
