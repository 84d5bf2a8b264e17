//! Sequences, branches, loops and exits.

use rustc_hash::FxHashSet;

use super::{
    Case, Checked, Checker, Counter, Dotimes, Expr, ExprKind, Label, Slot, Stop, Values,
    VariableKind,
};
use crate::expand::{self, Node, NodeKind};
use crate::types::Ty;
use base::diagnostic::Kind;
use base::reporter::all_of;

impl Checker<'_> {
    pub(super) fn progn(&mut self, forms: &[Node], at: &Node) -> Checked<Expr> {
        let (mut checked, mut refused) = (self.build.list(), None);
        let dynamic = self.frame.dynamic.len();
        for (position, form) in forms.iter().enumerate() {
            let is_discarded = position + 1 < forms.len();
            let expr = match form.kind {
                NodeKind::Optional(both) if is_discarded => self.expr(&self.nodes[both]),
                _ => self.expr(form),
            };
            match expr {
                // Its variables have no types, and what follows never runs.
                Ok(expr)
                    if expr.values.is_never()
                        && matches!(
                            form.kind,
                            NodeKind::Bind(..) | NodeKind::Alias(..) | NodeKind::Hold(..)
                        ) =>
                {
                    checked.push(expr);
                    break;
                }
                Ok(expr) => checked.push(expr),
                Err(error) => refused = Some(error),
            }
        }
        let all = self.build.progn(checked, at);
        let all = self.unbinding(dynamic, all, at);
        self.frame.dynamic.truncate(dynamic);
        refused.map_or(Ok(all), |error| Err(error.into()))
    }

    pub(super) fn prog1(&mut self, first: &Node, rest: &Node, at: &Node) -> Checked<Expr> {
        let (first, rest) = (self.expr(first), self.expr(rest));
        let (first, rest) = (first?, rest?);
        let values = if rest.values.is_never() { Values::Never } else { first.values.clone() };
        let is_pure = first.is_pure && rest.is_pure;
        Ok(Expr::new(ExprKind::Prog1([first, rest].map(|it| self.build.add(it))), values, at)
            .pure_if(is_pure))
    }

    pub(super) fn test(&mut self, node: &Node) -> Checked<Expr> {
        self.typed(node, Ty::BOOL, || "a test is".into())
    }

    pub(super) fn if_form(
        &mut self,
        [test, then, otherwise]: [&Node; 3],
        at: &Node,
    ) -> Checked<Expr> {
        // Choosing between two textures, or two functions, is one mistake.
        if self.static_binding(then).is_some() {
            self.expr(then)?;
        }
        let (test, then, otherwise) =
            (self.test(test), self.given(test, then), self.expr(otherwise));
        let (then, otherwise) = (then?, otherwise?);
        Ok(self.branch([test?, then, otherwise], at))
    }

    pub(super) fn branch(&mut self, parts: [Expr; 3], at: &Node) -> Expr {
        let values = self.join(&parts[1].values, &parts[2].values, at);
        let is_pure = parts.iter().all(|part| part.is_pure);
        Expr::new(ExprKind::If(parts.map(|it| self.build.add(it))), values, at).pure_if(is_pure)
    }

    /// The last operand may give anything, as in `(and test (setf x 1.0))`.
    pub(super) fn logic(&mut self, decisive: bool, operands: &[Node], at: &Node) -> Checked<Expr> {
        if decisive && self.is_optional(&operands[0]) {
            return self.or_else(&operands[0], &operands[1..], at);
        }
        let (last, tests) = operands.split_last().expect("the expander gives two operands or more");
        let (tests, last) =
            (self.each(tests, at, |checker, _, test| checker.test(test)), self.expr(last));
        let (last, mut tests) = (last?, tests?);
        if matches!(last.values, Values::One(slot) if self.known(slot) == Some(Ty::BOOL)) {
            tests.push(last);
            return Ok(self.build.logic(decisive, tests, at));
        }
        let (test, decided) = (self.build.logic(decisive, tests, at), Expr::boolean(decisive, at));
        Ok(self.branch(if decisive { [test, decided, last] } else { [test, last, decided] }, at))
    }

    pub(super) fn case(&mut self, source: &expand::Case, at: &Node) -> Checked<Expr> {
        let nodes = self.nodes;
        let subject = self.value(&nodes[source.subject]).and_then(|subject| {
            match self.likely(subject.values.get(0)) {
                Ty::Enum(_) => self.settled(&subject).map(|_| subject),
                _ => self.as_integer(subject, &nodes[source.subject], "CASE chooses by an enum or"),
            }
        });
        let ty = subject.as_ref().ok().map(|subject| self.likely(subject.values.get(0)));
        let mut taken = FxHashSet::default();
        let keys = all_of(source.clauses.iter().map(|(keys, _)| {
            let own =
                all_of(nodes[*keys].iter().filter_map(|key| {
                    ty.map(|ty| self.typed(key, ty, || "CASE chooses by".into()))
                }))?;
            // As in Lisp, the first clause that has a key takes it.
            let numbers = own.iter().filter_map(|key| match (&key.kind, ty?) {
                (ExprKind::Member(keyword), Ty::Enum(of)) => {
                    self.types.member(of, keyword.name()).map(i128::from)
                }
                _ => key.written_integer(),
            });
            Checked::Ok(numbers.filter(|&key| taken.insert(key)).collect())
        }));
        let bodies = source.clauses.iter().map(|(_, body)| body).chain(&source.otherwise);
        let clauses = all_of(bodies.map(|&body| self.expr(&nodes[body])));
        let (clauses, mut keys, subject) = (clauses?, keys?, subject?);
        if let (Some(Ty::Enum(of)), None) = (ty, source.otherwise) {
            self.check_coverage(of, &keys, at)?;
        }
        keys.truncate(clauses.len() - 1);
        let values =
            clauses.iter().rfold(Values::Never, |rest, it| self.join(&it.values, &rest, at));
        let is_pure = subject.is_pure && clauses.iter().all(|clause| clause.is_pure);
        let case =
            Case { subject: self.build.add(subject), keys, clauses: self.build.add_all(clauses) };
        Ok(Expr::new(ExprKind::Case(Box::new(case)), values, at).pure_if(is_pure))
    }

    /// `node` as an integer. `wanted` says who wants one: "an index is".
    pub(super) fn integer(&mut self, node: &Node, wanted: &str) -> Checked<Expr> {
        self.operand(node).and_then(|expr| self.as_integer(expr, node, wanted))
    }

    /// The same as an `:int` or a `:uint`, which is out of any range that the integer is out of.
    pub(super) fn index(&mut self, node: &Node, wanted: &str) -> Checked<Expr> {
        let integer = self.integer(node, wanted)?;
        Ok(match self.likely(integer.values.get(0)) {
            Ty::INT | Ty::UINT => integer,
            _ => self.narrowed(integer, Ty::UINT, node),
        })
    }

    /// `long`, which holds integers of 64 bits, as the nearest `ty`.
    pub(super) fn narrowed(&mut self, long: Expr, ty: Ty, at: &Node) -> Expr {
        let lowering = crate::builtins::narrowing(ty.element().expect("it holds integers"));
        self.build.computing(ty, vec![long], at, |it| ExprKind::Operation(lowering, it))
    }

    fn as_integer(&mut self, expr: Expr, node: &Node, wanted: &str) -> Checked<Expr> {
        let slot = expr.values.get(0);
        match self.likely(slot) {
            ty if ty.is_integer() => Ok(self.settle(slot).map(|_| expr)?),
            other => {
                let advice = self
                    .conversion_advice(other, Ty::INT)
                    .map_or_else(String::new, |advice| format!(" {advice}"));
                let text =
                    format!("{wanted} an integer, but this is {}.{advice}", self.describe(slot));
                self.refuse(Kind::Type, node, text)
            }
        }
    }

    fn open(&mut self, label: expand::Label) -> Label {
        let typed = Label(self.frame.returned.len());
        self.frame.returned.push(None);
        self.activation_mut().blocks.insert(label.0, typed);
        typed
    }

    /// What the returns from a block give, if it has any.
    fn close(&mut self, label: Label) -> Option<Values> {
        self.frame.returned[label.0].take()
    }

    pub(super) fn block(&mut self, label: expand::Label, body: &Node, at: &Node) -> Checked<Expr> {
        let typed = self.open(label);
        let body = self.expr(body)?;
        let Some(returned) = self.close(typed) else { return Ok(body) };
        let values = self.join(&returned, &body.values, at);
        Ok(Expr::new(ExprKind::Block(typed, self.build.add(body)), values, at))
    }

    pub(super) fn return_from(
        &mut self,
        label: expand::Label,
        value: &Node,
        at: &Node,
    ) -> Checked<Expr> {
        let value = self.expr(value)?;
        let typed = self
            .look_up(|activation| activation.blocks.get(&label.0).copied())
            .expect("a block is opened before the forms in it");
        if self.frame.outside_message.is_some_and(|(_, outside)| typed.0 < outside) {
            return self.refuse_effect_in_message(at);
        }
        let outside = self.frame.dynamic.partition_point(|&(.., opened)| opened <= typed.0);
        let value = self.unbinding(outside, value, at);
        let earlier = self.close(typed).unwrap_or(Values::Never);
        self.frame.returned[typed.0] = Some(self.join(&earlier, &value.values, at));
        Ok(Expr::new(ExprKind::Return(typed, self.build.add(value)), Values::Never, at))
    }

    pub(super) fn loop_form(
        &mut self,
        label: expand::Label,
        body: &Node,
        counters: &[expand::Counter],
        at: &Node,
    ) -> Checked<Expr> {
        let typed = self.open(label);
        let body = self.expr(body);
        let counters: Vec<_> = counters.iter().map(|counter| self.counter(counter)).collect();
        let (body, counters) = (body?, counters.into_iter().collect::<Checked<Vec<_>>>()?);
        let mut values = self.close(typed).unwrap_or(Values::Never);
        if counters.iter().any(|counter| counter.is_in_order.is_some()) {
            values = self.join(&values, &Values::One(Slot::Nil), at);
        }
        Ok(Expr::new(ExprKind::Loop(typed, self.build.add(body), counters), values, at))
    }

    fn counter(&mut self, source: &expand::Counter) -> Checked<Counter> {
        let (variable, ty) = self.declared(source.variable)?;
        let next =
            self.typed(&self.nodes[source.next], ty, || "the variable that this steps is".into())?;
        let is_in_order =
            source.is_in_order.map(|test| self.test(&self.nodes[test])).transpose()?;
        let (next, is_in_order) = (self.build.add(next), is_in_order.map(|it| self.build.add(it)));
        Ok(Counter { variable, next, falls: source.falls, is_in_order })
    }

    pub(super) fn dotimes(&mut self, source: &expand::Dotimes, at: &Node) -> Checked<Expr> {
        let [count, body, result] =
            [source.count, source.body, source.result].map(|it| &self.nodes[it]);
        let count = match self.source().variables[source.variable].declared {
            Some(ty) if ty.is_integer() => {
                self.typed(count, ty, || "the counter is declared".into()).map(|count| (ty, count))
            }
            Some(other) => self.refuse(
                Kind::Type,
                at,
                format!("the count of DOTIMES must be an integer, not {}.", self.a(other)),
            ),
            None => self
                .integer(count, "the count of DOTIMES is")
                .map(|count| (self.likely(count.values.get(0)), count)),
        };
        let counter = match count {
            Ok((ty, count)) => Ok((self.declare(source.variable, ty, VariableKind::Local), count)),
            Err(Stop::Refused(error)) => {
                self.set_binding(source.variable, super::Binding::Refused(error));
                Err(error)
            }
            Err(diverges) => return Err(diverges),
        };
        let label = self.open(source.label);
        let (body, result) = (self.expr(body), self.expr(result));
        let ((variable, count), body, result) = (counter?, body?, result?);
        let returned = self.close(label);
        let values = self.join(returned.as_ref().unwrap_or(&Values::Never), &result.values, at);
        let [count, body, result] = [count, body, result].map(|it| self.build.add(it));
        let dotimes = Dotimes { label, is_left: returned.is_some(), variable, count, body, result };
        Ok(Expr::new(ExprKind::Dotimes(dotimes), values, at))
    }

    pub(super) fn multiple_value_call(&mut self, operands: &[Node], at: &Node) -> Checked<Expr> {
        let callee = self.function(&operands[0])?;
        self.with_prelude(at, |checker, prelude| {
            let mut arguments = Vec::new();
            for (form, expr) in
                operands[1..].iter().zip(
                    checker.each(&operands[1..], at, |checker, _, form| Ok(checker.expr(form)?))?,
                )
            {
                if expr.values.is_never() {
                    return Err(Stop::Diverges(Box::new(expr)));
                }
                if expr.values.is_varying() {
                    return checker.refuse(
                        Kind::Type,
                        form,
                        "this form returns more values on one path than on another, so the number \
                         of arguments in the call would vary.",
                    );
                }
                let count = expr.values.slots().len();
                for leaf in checker.hold_values(expr, count, prelude, form)? {
                    arguments.push(checker.stand_in(super::Binding::Leaf(leaf), form));
                }
            }
            checker.call(callee, &arguments, at)
        })
    }
}
