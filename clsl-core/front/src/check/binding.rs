//! Variables: binding them, and the temporaries that hold a value so that it runs once.

use super::{
    Binding, Bound, Checked, Checker, Expr, ExprKind, Place, Root, Slot, Stop, TypedBy, Values,
    Variable, VariableKind,
};
use crate::expand::{self, Callee, Node, NodeKind};
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::Refusable;

type Name = Handle<expand::Variable>;

impl Checker<'_> {
    pub(super) fn binding(&self, variable: Name) -> &Binding {
        self.look_up(|activation| activation.bindings.get(&variable))
            .expect("a variable is bound before the forms in its scope")
    }

    pub(super) fn set_binding(&mut self, variable: Name, binding: Binding) {
        self.note_binding(variable, &binding);
        self.activation_mut().bindings.insert(variable, binding);
    }

    pub(super) fn new_variable(
        &mut self,
        name: Option<ir::Name>,
        kind: VariableKind,
    ) -> Handle<Variable> {
        // A temporary is made in order to be read.
        let is_read = kind == VariableKind::Temporary;
        self.frame.variables.add(Variable {
            name,
            kind,
            is_read,
            is_assigned: false,
            is_indexed: false,
            is_parameter: false,
            typed_by: None,
        })
    }

    /// Binds the source's `variable` to a new one of type `ty`.
    pub(super) fn declare(
        &mut self,
        variable: Name,
        ty: Ty,
        kind: VariableKind,
    ) -> Handle<Variable> {
        let name = self.source().variables[variable].name.shared_name();
        let typed = self.new_variable(Some(name), kind);
        self.set_binding(variable, Binding::Place(Place::whole(Root::Variable(typed), ty)));
        typed
    }

    /// Binds a temporary to `expr`'s first value.
    pub(super) fn temporary(
        &mut self,
        expr: Expr,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Handle<Variable> {
        if let ExprKind::Temporary(held) = expr.kind {
            return held;
        }
        let temporary = self.new_variable(None, VariableKind::Temporary);
        prelude.push(self.build.bind(Bound::one((0, temporary)), expr, at));
        temporary
    }

    /// A leaf that stands for `expr`'s first value, and may be used any number of times.
    pub(super) fn hold(&mut self, expr: Expr, prelude: &mut Vec<Expr>, at: &Node) -> Expr {
        if matches!(expr.kind, ExprKind::Number(_) | ExprKind::Member(_)) {
            return expr;
        }
        let values =
            if expr.values.is_never() { Values::Never } else { Values::One(expr.values.get(0)) };
        Expr::new(ExprKind::Temporary(self.temporary(expr, prelude, at)), values, at).pure_if(true)
    }

    /// A leaf for each of the first `count` values of `expr`, which finishes.
    pub(super) fn hold_values(
        &mut self,
        expr: Expr,
        count: usize,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Refusable<Vec<Expr>> {
        let (mut leaves, mut variables) = (Vec::new(), Bound::new());
        for position in 0..count {
            let slot = expr.values.get(position);
            if let Slot::Mismatch(mismatch) = slot {
                return Err(self.refuse_mismatch(mismatch));
            }
            let temporary = self.new_variable(None, VariableKind::Temporary);
            variables.push((position, temporary));
            leaves.push(
                Expr::new(ExprKind::Temporary(temporary), Values::One(slot), at).pure_if(true),
            );
        }
        prelude.push(self.build.bind(variables, expr, at));
        Ok(leaves)
    }

    /// A node that reads `binding`, for a call whose arguments the checker makes itself.
    pub(super) fn stand_in(&mut self, binding: Binding, at: &Node) -> Node {
        let variable = Handle::new(self.activation().source.variables.len() + self.frame.stand_ins);
        self.frame.stand_ins += 1;
        self.set_binding(variable, binding);
        Node { kind: NodeKind::Variable(variable), form: at.form.clone(), policy: at.policy }
    }

    /// What `node` is, if it is a function or a handle, such as a texture: those are known at
    /// compile time, so a variable can name one but no value holds it.
    pub(super) fn static_binding(&mut self, node: &Node) -> Option<Binding> {
        match node.kind {
            NodeKind::Function(callee) => Some(Binding::Function(self.closure(callee))),
            NodeKind::Uniform(uniform) if self.uniform(uniform).shape.ty.is_handle() => {
                Some(Binding::Place(self.uniform_place(uniform)))
            }
            NodeKind::Variable(variable) => match self.binding(variable) {
                function @ Binding::Function(_) => Some(function.clone()),
                Binding::Place(place) if place.ty.is_handle() => {
                    Some(Binding::Place(place.clone()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The same, or else one handle of an array of them, whose index joins `prelude`.
    pub(super) fn static_or_element(
        &mut self,
        node: &Node,
        prelude: &mut Vec<Expr>,
    ) -> Checked<Option<Binding>> {
        if let NodeKind::Call(callee, arguments) = &node.kind
            && super::places::is_accessor(*callee)
            && let Some(&NodeKind::Uniform(array)) =
                self.nodes[*arguments].first().map(|first| &first.kind)
            && self.types.handles(self.uniform(array).shape.ty).is_some_and(|it| it.0.is_handle())
        {
            return Ok(Some(Binding::Place(self.place(node, prelude)?)));
        }
        Ok(self.static_binding(node))
    }

    /// The function that `node` is.
    pub(super) fn function(&mut self, node: &Node) -> Checked<super::Closure> {
        if let Some(Binding::Function(callee)) = self.static_binding(node) {
            return Ok(callee);
        }
        let found = self.value(node)?;
        let text = format!(
            "expected a function here, such as #'< or a LAMBDA, but this is {}.",
            self.describe(found.values.get(0))
        );
        self.refuse(Kind::Type, node, text)
    }

    pub(super) fn bind_form(
        &mut self,
        variables: &[Name],
        value: &Node,
        at: &Node,
    ) -> Checked<Expr> {
        let initial = match *variables {
            [only] => self.initial_value(self.source().variables[only].declared, value),
            _ => self.expr(value).map(Initial::Values).map_err(Stop::from),
        };
        let bound = initial.and_then(|initial| self.bind(variables, initial, value, at));
        if let Err(Stop::Refused(error)) = bound {
            variables
                .iter()
                .for_each(|&variable| self.set_binding(variable, Binding::Refused(error)));
        }
        bound
    }

    /// What one variable is to be bound to, whose type may be `declared`.
    pub(super) fn initial_value(&mut self, declared: Option<Ty>, value: &Node) -> Checked<Initial> {
        let mut prelude = Vec::new();
        if declared.is_none() && self.is_optional(value) {
            let leaves = Box::new(self.optional(value, &mut prelude)?);
            let statement = self.build.after(prelude, Expr::boolean(false, value), value);
            return Ok(Initial::Reference(
                Binding::Optional { leaves, is_found: false },
                statement,
            ));
        }
        match (self.static_or_element(value, &mut prelude)?, declared) {
            (Some(binding), _) => Ok(Initial::Static(
                binding,
                self.build.after(prelude, Expr::boolean(false, value), value),
            )),
            (None, Some(ty)) => self.expecting(value, ty).map(Initial::Values),
            (None, None) => Ok(Initial::Values(self.expr(value)?)),
        }
    }

    /// The statement that binds `variables` to what `value` gave.
    pub(super) fn bind(
        &mut self,
        variables: &[Name],
        initial: Initial,
        value: &Node,
        at: &Node,
    ) -> Checked<Expr> {
        let source = self.source();
        let expr = match initial {
            Initial::Values(expr) if expr.values.is_never() => {
                return Err(Stop::Diverges(Box::new(expr)));
            }
            Initial::Values(expr) => expr,
            Initial::Reference(binding, statement) => {
                self.set_binding(variables[0], binding);
                return Ok(statement);
            }
            Initial::Static(binding, statement) => {
                let expand::Variable { name, declared, .. } = &source.variables[variables[0]];
                match (&binding, declared) {
                    (Binding::Place(place), &Some(ty)) => {
                        self.meet(Slot::Known(place.ty), ty, &value.form, || {
                            format!("{name} is declared")
                        })?
                    }
                    (_, Some(_)) => return self.refuse_function_as_value(value),
                    (_, None) => {}
                }
                self.set_binding(variables[0], binding);
                return Ok(statement);
            }
        };
        let mut bound = Bound::new();
        for (position, &variable) in variables.iter().enumerate() {
            let expand::Variable { name, declared, .. } = &source.variables[variable];
            let (slot, was_pending) =
                (expr.values.get(position), self.known(expr.values.get(position)).is_none());
            let ty = match (slot, *declared) {
                (Slot::Mismatch(mismatch), _) => {
                    self.set_binding(variable, Binding::Mismatch(mismatch));
                    continue;
                }
                (_, Some(ty)) => self
                    .meet(slot, ty, &value.form, || format!("{name} is declared"))
                    .map(|()| ty)?,
                (_, None) => self.settle(slot)?,
            };
            let typed = self.declare(variable, ty, VariableKind::Local);
            self.frame.variables[typed].typed_by = match (&value.kind, &expr.kind) {
                _ if declared.is_some() => None,
                (NodeKind::Call(Callee::Builtin(row), _), ExprKind::Operation(_, operands))
                    if matches!(row.name, "floor" | "ceiling" | "truncate" | "round")
                        && position == 0
                        && self.likely(self.build.exprs[*operands][0].values.get(0)) != ty =>
                {
                    let head =
                        value.form.list().and_then(<[_]>::first).filter(|it| it.is(row.name));
                    Some(TypedBy::Rounding(row.name, head.map(|head| head.span)))
                }
                _ => expr
                    .written_integer()
                    .filter(|_| was_pending)
                    .map(|n| TypedBy::Integer(n, value.form.integer().map(|_| value.form.span))),
            };
            bound.push((position, typed));
        }
        Ok(self.build.bind(bound, expr, at))
    }

    /// Binds `variable` to a place, whose subforms run here.
    pub(super) fn alias(&mut self, variable: Name, place: &Node, at: &Node) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let found = checker.place(place, prelude);
            match &found {
                Ok(place) => checker.set_binding(variable, Binding::Place(place.clone())),
                Err(Stop::Refused(error)) => {
                    checker.set_binding(variable, Binding::Refused(*error))
                }
                Err(Stop::Diverges(_)) => {}
            }
            found.map(|_| Expr::boolean(false, at))
        })
    }
}

pub(super) enum Initial {
    Values(Expr),
    /// With the statement that computes its index, if it is one of an array of textures.
    Static(Binding, Expr),
    /// What is in other variables, and suits this one, with the statement that binds those.
    Reference(Binding, Expr),
}
