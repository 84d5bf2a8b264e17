//! The entry to a form's checking, and the ways in which its parent may want it.

use super::literals::Written;
use super::{Checked, Checker, Expr, ExprKind, Slot, Stop, Values};
use crate::builtins::{Calling, Special};
use crate::expand::{Callee, Node, NodeKind, Number};
use crate::types::Ty;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::Refusable;

impl Checker<'_> {
    /// `node`, with all its values.
    pub(super) fn expr(&mut self, node: &Node) -> Refusable<Expr> {
        let expr = self.deeper(node, |checker| checker.dispatch(node)).or_else(Stop::into_expr);
        if let (Some(_), Ok(expr)) = (&self.notes, &expr) {
            self.note_form(node, || expr.values.clone());
        }
        expr
    }

    /// Runs `check` on `node` if the limits allow, which the expander's counts do not settle.
    pub(super) fn deeper<T>(
        &mut self,
        node: &Node,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.reporter.proceed()?;
        self.repeated_forms += usize::from(self.frame.inlined > 0);
        if self.depth > limits::CHECKED_NESTING || self.repeated_forms > limits::REPEATED_FORMS {
            return Err(self.exhausted(node).into());
        }
        self.depth += 1;
        let checked = base::stack::with_room(self.depth, || check(self));
        self.depth -= 1;
        checked
    }

    fn exhausted(&mut self, node: &Node) -> base::reporter::Reported {
        let limit = match self.depth > limits::CHECKED_NESTING {
            true => format!("nest deeper than the limit of {}", limits::CHECKED_NESTING),
            false => format!("add up to more than the limit of {} forms", limits::REPEATED_FORMS),
        };
        let text = format!(
            "local and generic functions are compiled again at each call, and here they {limit}. \
             Define the larger ones with DEFINE-FUNCTION, with a type for each parameter."
        );
        *self.past_limit.get_or_insert_with(|| self.reporter.error(Kind::Limit, &node.form, text))
    }

    fn dispatch(&mut self, at: &Node) -> Checked<Expr> {
        let nodes = self.nodes;
        match &at.kind {
            NodeKind::Refused(error) => Err((*error).into()),
            NodeKind::Number(number) => Ok(self.number(number.clone(), false, at)),
            NodeKind::True => Ok(Expr::boolean(true, at)),
            NodeKind::Nil => Ok(Expr::boolean(false, at)),
            NodeKind::Quoted(datum) => self.quoted(datum, at),
            NodeKind::Function(_) => self.refuse_function_as_value(at),
            NodeKind::Variable(_)
            | NodeKind::Uniform(_)
            | NodeKind::Global(_)
            | NodeKind::Slot(..) => self.read_form(at),
            &NodeKind::Rebind(variable, held) => self.rebind(variable, held, at),
            &NodeKind::Optional(both) => {
                self.expr(&nodes[both]).map_err(Stop::from).and_then(|_| self.refuse_optional(at))
            }
            &NodeKind::Whole(place) => self.with_prelude(at, |checker, prelude| {
                let place = checker.place(&nodes[place], prelude)?;
                let is_unsized = checker.types.is_unsized(place.ty);
                if is_unsized { Ok(Expr::boolean(false, at)) } else { checker.read(place, at) }
            }),
            &NodeKind::Call(callee, arguments) => {
                self.call(self.closure(callee), &nodes[arguments], at)
            }
            &NodeKind::Funcall(operands) => {
                let callee = self.function(&nodes[operands][0])?;
                self.call(callee, &nodes[operands][1..], at)
            }
            &NodeKind::MultipleValueCall(all) => self.multiple_value_call(&nodes[all], at),
            &NodeKind::Map(ty, operands) => self.map(ty, &nodes[operands], at),
            NodeKind::MakeArray(array) => self.make_array(array, at),
            NodeKind::Message(message) => self.message(message, at),
            NodeKind::Bind(variables, value) => self.bind_form(variables, &nodes[*value], at),
            &NodeKind::Alias(variable, place) => self.alias(variable, &nodes[place], at),
            NodeKind::WithFunctions(all, body) => self.with_functions(all, &nodes[*body], at),
            NodeKind::Constant(it) => Ok(Expr::leaf(ExprKind::Constant(it.clone()), it.ty, at)),
            &NodeKind::Hold(variable, value) => self.hold_form(variable, &nodes[value], at),
            NodeKind::WithUntyped(all, body) => self.with_untyped(all, &nodes[*body], at),
            NodeKind::TypeLike(variable, samples) => self.type_like(*variable, samples, at),
            NodeKind::BindLike(variable, samples) => self.bind_like(*variable, samples, at),
            NodeKind::Typecase(typecase) => self.typecase(typecase, at),
            NodeKind::SetTogether(pairs) => self.set_together(pairs, at),
            &NodeKind::Shift(all, last) => self.shift(&nodes[all], last.map(|it| &nodes[it]), at),
            &NodeKind::Progn(forms) => self.progn(&nodes[forms], at),
            &NodeKind::Prog1([first, rest]) => self.prog1(&nodes[first], &nodes[rest], at),
            NodeKind::If(parts) => self.if_form(parts.map(|part| &nodes[part]), at),
            &NodeKind::And(operands) => self.logic(false, &nodes[operands], at),
            &NodeKind::Or(operands) => self.logic(true, &nodes[operands], at),
            NodeKind::Case(case) => self.case(case, at),
            NodeKind::The(types, value) => self.the(types, &nodes[*value]),
            &NodeKind::Values(all) => {
                self.operands(&nodes[all], at).map(|it| self.build.values(it, at))
            }
            &NodeKind::NthValue(position, value) => self.nth_value(position, &nodes[value], at),
            &NodeKind::Block(label, body) => self.block(label, &nodes[body], at),
            &NodeKind::Return(label, value) => self.return_from(label, &nodes[value], at),
            NodeKind::Loop(label, body, steps) => self.loop_form(*label, &nodes[*body], steps, at),
            NodeKind::Dotimes(dotimes) => self.dotimes(dotimes, at),
            &NodeKind::Set([place, value]) => self.set(&nodes[place], &nodes[value], at),
            &NodeKind::Modify(by, [place, delta]) => {
                self.modify(by, &nodes[place], &nodes[delta], at)
            }
        }
    }

    pub(super) fn refuse_function_as_value<T>(&mut self, at: &Node) -> Checked<T> {
        let text = "a function can't be used as a value on a GPU. You can bind it with LET, pass \
                    it to a built-in such as FUNCALL, MAP or EVERY, or pass it to a parameter that \
                    has no type.";
        self.refuse(Kind::Type, at, text)
    }

    pub(super) fn number(&mut self, number: Number, is_length: bool, at: &Node) -> Expr {
        let pending =
            self.literals.add(Written { number: number.clone(), form: at.form.clone(), is_length });
        Expr::new(ExprKind::Number(number), Values::One(Slot::Pending(pending)), at).pure_if(true)
    }

    /// The small integer `n`, as a scalar or vector of type `ty`.
    pub(super) fn constant(&mut self, n: i128, ty: Ty, at: &Node) -> Checked<Expr> {
        let scalar = ty.element().map_or(ty, Ty::Scalar);
        let number = self.number(Number::from(n), false, at);
        let number = self.coerce(number, scalar, &at.form, || "this needs".into())?;
        Ok(if scalar == ty { number } else { self.build.construct(ty, vec![number], at) })
    }

    /// `node`'s first value.
    pub(super) fn value(&mut self, node: &Node) -> Checked<Expr> {
        let expr = self.expr(node)?;
        self.first_value(expr)
    }

    /// `node`'s first value, which must be a `ty`. `wanted` says who wants one: "a test is".
    pub(super) fn typed(
        &mut self,
        node: &Node,
        ty: Ty,
        wanted: impl Fn() -> String,
    ) -> Checked<Expr> {
        let expr = self.expecting(node, ty)?;
        self.coerce(expr, ty, &node.form, wanted)
    }

    /// `node`, where a `ty` is hoped for. The written numbers of a `vector` form take the hint.
    pub(super) fn expecting(&mut self, node: &Node, ty: Ty) -> Checked<Expr> {
        match node.kind {
            _ if self.is_optional(node) => return self.unwrap(node, ty == Ty::BOOL),
            NodeKind::And(all) | NodeKind::Or(all)
                if ty == Ty::BOOL && self.nodes[all].iter().any(|it| self.is_optional(it)) =>
            {
                let tests = self.each(&self.nodes[all], node, |checker, _, it| checker.test(it))?;
                return Ok(self.build.logic(matches!(node.kind, NodeKind::Or(_)), tests, node));
            }
            NodeKind::Quoted(ref datum) => {
                if let (Some(keyword), Ty::Enum(of)) = (datum.keyword(), ty)
                    && self.types.member(of, keyword).is_none()
                {
                    return self.refuse(Kind::Type, node, self.types[of].lack(keyword));
                }
            }
            _ => {}
        }
        if let NodeKind::Call(Callee::Builtin(row), elements) = node.kind
            && let elements = &self.nodes[elements]
            && row.calling == Calling::Special(Special::Vector)
            && let Some((element, Some(length))) = self.types.elements(ty)
            && elements.len() == length as usize
        {
            let owner = self.a(ty);
            let parts = self.each(elements, node, |checker, _, part| {
                checker.typed(part, element, || format!("an element of {owner} is"))
            });
            return parts.and_then(|parts| self.composite(ty, parts, node));
        }
        Ok(self.expr(node)?)
    }

    /// The first value of each of `nodes`.
    pub(super) fn operands(&mut self, nodes: &[Node], at: &Node) -> Checked<Vec<Expr>> {
        self.each(nodes, at, |checker, _, node| checker.value(node))
    }

    /// What `check` makes of each of `nodes`, which run in order. All are checked, whichever are
    /// refused.
    pub(super) fn each<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
        at: &Node,
        mut check: impl FnMut(&mut Self, usize, &'n Node) -> Checked<Expr>,
    ) -> Checked<Vec<Expr>> {
        let (mut checked, mut stop) = (self.build.list(), None);
        for (position, node) in nodes.into_iter().enumerate() {
            match (check(self, position, node), &stop) {
                (Ok(expr), _) => checked.push(expr),
                (Err(Stop::Diverges(last)), None) => {
                    let all = self.build.after(std::mem::take(&mut checked), *last, at);
                    stop = Some(Stop::Diverges(Box::new(all)));
                }
                (Err(Stop::Diverges(_)), Some(_)) => {}
                (Err(refused), _) => stop = Some(refused),
            }
        }
        stop.map_or(Ok(checked), Err)
    }

    /// The form that `build` gives, after the statements that it puts in its prelude.
    pub(super) fn with_prelude(
        &mut self,
        at: &Node,
        build: impl FnOnce(&mut Self, &mut Vec<Expr>) -> Checked<Expr>,
    ) -> Checked<Expr> {
        let mut prelude = Vec::new();
        match build(self, &mut prelude) {
            Ok(expr) => Ok(self.build.after(prelude, expr, at)),
            Err(Stop::Diverges(expr)) => {
                Err(Stop::Diverges(Box::new(self.build.after(prelude, *expr, at))))
            }
            refused => refused,
        }
    }

    fn nth_value(&mut self, position: usize, value: &Node, at: &Node) -> Checked<Expr> {
        let value = self.expr(value)?;
        if value.values.is_never() {
            return Ok(value);
        }
        let values = Values::One(value.values.get(position));
        Ok(self.build.wrapping(values, value, at, |value| ExprKind::NthValue(position, value)))
    }

    fn the(&mut self, types: &[Ty], value: &Node) -> Checked<Expr> {
        let expr = if let [ty] = types { self.expecting(value, *ty)? } else { self.expr(value)? };
        for (position, &ty) in types.iter().enumerate().filter(|_| !expr.values.is_never()) {
            self.meet(expr.values.get(position), ty, &value.form, || {
                "the type declared here is".into()
            })?;
        }
        Ok(expr)
    }
}
