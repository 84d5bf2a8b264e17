//! Builds the typed tree. An expression is passed by value until its parent moves it into the
//! arena.

use super::{Bound, Expr, ExprKind, Slot, Values};
use crate::expand::Node;
use crate::types::Ty;
use base::arena::{Arena, Handle, Range};

#[derive(Default)]
pub(super) struct Builder {
    pub exprs: Arena<Expr>,
    /// Lists that have been emptied into the arena, whose room is used again.
    spare: Vec<Vec<Expr>>,
}

impl Builder {
    pub fn add(&mut self, expr: Expr) -> Handle<Expr> {
        self.exprs.add(expr)
    }

    /// An empty list, for operands.
    pub fn list(&mut self) -> Vec<Expr> {
        self.spare.pop().unwrap_or_default()
    }

    pub fn add_all(&mut self, mut list: Vec<Expr>) -> Range<Expr> {
        let range = self.exprs.add_all(&mut list);
        self.spare.push(list);
        range
    }

    /// An expression that is as pure as `operands`, which `kind` is given.
    pub fn computing(
        &mut self,
        values: impl Into<Values>,
        operands: Vec<Expr>,
        at: &Node,
        kind: impl FnOnce(Range<Expr>) -> ExprKind,
    ) -> Expr {
        let is_pure = operands.iter().all(|operand| operand.is_pure);
        Expr::new(kind(self.add_all(operands)), values.into(), at).pure_if(is_pure)
    }

    /// An expression that is as pure as its one `operand`.
    pub fn wrapping(
        &mut self,
        values: Values,
        operand: Expr,
        at: &Node,
        kind: impl FnOnce(Handle<Expr>) -> ExprKind,
    ) -> Expr {
        let is_pure = operand.is_pure;
        Expr::new(kind(self.add(operand)), values, at).pure_if(is_pure)
    }

    /// The value of `original`, as a copy that was asked for.
    pub fn copy(&mut self, original: Expr, at: &Node) -> Expr {
        self.wrapping(original.values.clone(), original, at, ExprKind::Copy)
    }

    pub fn bind(&mut self, variables: Bound, value: Expr, at: &Node) -> Expr {
        let values = if value.values.is_never() { Values::Never } else { Values::One(Slot::Nil) };
        self.wrapping(values, value, at, |value| ExprKind::Bind(variables, value))
    }

    pub fn construct(&mut self, ty: Ty, parts: Vec<Expr>, at: &Node) -> Expr {
        self.computing(ty, parts, at, |parts| ExprKind::Construct(ty, parts))
    }

    pub fn values(&mut self, operands: Vec<Expr>, at: &Node) -> Expr {
        let values: Values = operands.iter().map(|operand| operand.values.get(0)).collect();
        self.computing(values, operands, at, ExprKind::Values)
    }

    /// `or` of booleans if a true one is `decisive`, else `and`.
    pub fn logic(&mut self, decisive: bool, mut operands: Vec<Expr>, at: &Node) -> Expr {
        match operands.len() {
            0 => Expr::boolean(!decisive, at),
            1 => operands.swap_remove(0),
            _ => self.computing(Ty::BOOL, operands, at, |operands| ExprKind::Logic {
                decisive,
                operands,
            }),
        }
    }

    pub fn progn(&mut self, mut forms: Vec<Expr>, at: &Node) -> Expr {
        let values = match &forms[..] {
            [] => Values::One(Slot::Nil),
            [_] => return forms.swap_remove(0),
            _ if forms.iter().any(|form| form.values.is_never()) => Values::Never,
            [.., last] => last.values.clone(),
        };
        self.computing(values, forms, at, ExprKind::Progn)
    }

    /// The statements of `prelude`, and then `last`.
    pub fn after(&mut self, mut prelude: Vec<Expr>, last: Expr, at: &Node) -> Expr {
        if prelude.is_empty() {
            return last;
        }
        prelude.push(last);
        self.progn(prelude, at)
    }

    /// As `after`, where `last` reads nothing that `prelude` binds. That is left out whole or not
    /// at all, since a statement with an effect may read what a pure one binds.
    pub fn after_effects(&mut self, prelude: Vec<Expr>, last: Expr, at: &Node) -> Expr {
        let is_pure = prelude.iter().all(|statement| statement.is_pure);
        if is_pure { last } else { self.after(prelude, last, at) }
    }
}
