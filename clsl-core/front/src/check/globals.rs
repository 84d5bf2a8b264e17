//! The variables of `define-shared` and `define-variable`, and dynamic bindings.
//!
//! A dynamic binding saves the variable's value and stores the new one. Every way out of its scope
//! stores the old one back.

use super::{Checked, Checker, Expr, ExprKind, Place, Restriction, Root, Values};
use crate::expand::{self, GlobalVariable, Node, NodeKind, Storage};
use base::arena::Handle;
use base::diagnostic::Kind;
use ir::Stage;

impl Checker<'_> {
    /// The whole of `variable`, which the function being checked then uses.
    pub(super) fn global_place(
        &mut self,
        variable: Handle<GlobalVariable>,
        at: &Node,
    ) -> Checked<Place> {
        let GlobalVariable { name, storage, .. } = &self.definitions.variables[variable];
        let (ty, initializer) = match *storage {
            Storage::Shared(ty) => {
                let (what, stages, form) =
                    ("define-shared", Stage::WITH_WORKGROUPS, at.form.clone());
                self.restrict(Restriction { what, stages, form, within: None });
                (ty, None)
            }
            Storage::Private(initializer) => {
                let instance = self.instance(initializer, Vec::new())?;
                self.take_uses(instance, name, at);
                (self.likely(self.functions[instance].values.get(0)), Some(instance))
            }
        };
        if self.frame.uses.variables.iter().all(|it| it.0 != variable) {
            self.frame.uses.variables.push((variable, ty, initializer));
        }
        Ok(Place::whole(Root::Global(variable), ty))
    }

    /// Refuses the `body` of a variable's initializer unless it only gives a value.
    pub(super) fn check_initializer(&mut self, body: &Expr) -> base::reporter::Refusable<()> {
        let source = self.source();
        if self.frame.uses.has_effects || body.values.slots().len() != 1 {
            let text = "a variable's initial form must return one value, and can't write memory or \
                        wait at a barrier. It runs when each invocation starts.";
            return Err(self.error(Kind::Type, &source.last_form, text));
        }
        self.settle(body.values.get(0)).map(drop)
    }

    /// Gives `variable` the value that is `held`, until the sequence that this is in ends.
    pub(super) fn rebind(
        &mut self,
        variable: Handle<GlobalVariable>,
        held: Handle<expand::Variable>,
        at: &Node,
    ) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let place = checker.global_place(variable, at)?;
            let old = checker.read(place.clone(), at)?;
            let saved = checker.hold(old, prelude, at);
            let node = |kind| Node { kind, form: at.form.clone(), policy: at.policy };
            let store = checker.set(
                &node(NodeKind::Global(variable)),
                &node(NodeKind::Variable(held)),
                at,
            )?;
            checker.frame.dynamic.push((place, saved, checker.frame.returned.len()));
            Ok(store)
        })
    }

    /// `value`, and then the end of the dynamic bindings from the `first` on.
    pub(super) fn unbinding(&mut self, first: usize, value: Expr, at: &Node) -> Expr {
        if first == self.frame.dynamic.len() || value.values.is_never() {
            return value;
        }
        let restore = |(place, saved, _): &(Place, Expr, _)| {
            let store = ExprKind::Store(place.clone(), self.build.add(saved.clone()));
            Expr::new(store, Values::from(place.ty), at)
        };
        let stores = self.frame.dynamic[first..].iter().rev().map(restore).collect();
        let (values, stores) = (value.values.clone(), self.build.progn(stores, at));
        Expr::new(ExprKind::Prog1([value, stores].map(|it| self.build.add(it))), values, at)
    }
}
