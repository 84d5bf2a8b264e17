//! `setf`, `incf` and `decf`. A place's subforms run once, then the new value, then any read.

use super::{
    Binding, Checked, Checker, Expr, ExprKind, Place, Root, Step, Stop, Target, VariableKind,
};
use crate::builtins::Builtin;
use crate::expand::{Callee, Node, NodeKind, Uniform, UniformKind};
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use ir::Access;

impl Checker<'_> {
    /// The target that `node` is, if it is a byte of another.
    pub(super) fn byte_target(
        &mut self,
        node: &Node,
        prelude: &mut Vec<Expr>,
    ) -> Checked<Option<Target>> {
        if let NodeKind::Variable(variable) = node.kind
            && let Binding::Bits(bits) = self.binding(variable)
        {
            return Ok(Some(*bits.clone()));
        }
        if let NodeKind::Call(Callee::Builtin(take), arguments) = &node.kind
            && let Some(put) = [("ldb", "dpb"), ("mask-field", "deposit-field")]
                .iter()
                .find(|(name, _)| *name == take.name)
        {
            let arguments = &self.nodes[*arguments];
            self.count_arguments(take, arguments.len(), node)?;
            let byte = self
                .typed(&arguments[0], Ty::Byte, || "what (byte size position) gives is".into())?;
            let byte = self.hold(byte, prelude, node);
            let target = Target::Byte {
                byte,
                of: Box::new(self.target(&arguments[1], prelude)?),
                take,
                put: crate::builtins::named(put.1),
            };
            // Read for no value, to refuse bits of what is no integer.
            return self.load(&target, node).map(|_| Some(target));
        }
        Ok(None)
    }

    fn target(&mut self, node: &Node, prelude: &mut Vec<Expr>) -> Checked<Target> {
        if let Some(bits) = self.byte_target(node, prelude)? {
            return Ok(bits);
        }
        let place = self.place(node, prelude)?;
        self.assignable(&place, node)?;
        Ok(Target::Place(place))
    }

    /// Refuses a place that can't be written, and notes the write of one that can.
    pub(super) fn assignable(&mut self, place: &Place, at: &Node) -> Checked<()> {
        let kind =
            |variable: base::arena::Handle<super::Variable>| self.frame.variables[variable].kind;
        let repeats = |indexes: &[u32]| {
            (1..indexes.len()).any(|position| indexes[..position].contains(&indexes[position]))
        };
        let objection = match (place.root, place.steps.last()) {
            _ if place.ty.is_handle() => Some(format!(
                "{} can't be assigned. IMAGE-STORE writes a storage image's texels.",
                place.ty.handle_noun()
            )),
            (Root::Slice(_, slice), _) => matches!(slice, Ty::Slice(_, false)).then(|| {
                format!(
                    "the elements of {} are read-only. To write them, declare it (:slice type \
                 :read-write).",
                    self.a(slice)
                )
            }),
            (Root::Variable(variable), _) if kind(variable) == VariableKind::ReceivedPayload => {
                Some(
                    "a mesh shader can only read its payload. Bind a copy with LET, and assign \
                 that."
                        .into(),
                )
            }
            (_, Some(Step::Swizzle(indexes))) if repeats(indexes) => {
                Some("this swizzle names a component twice, so it can't be assigned.".into())
            }
            (Root::Variable(variable), _) if kind(variable) == VariableKind::Temporary => {
                let text = "this can't be assigned, because it is not a place: no variable holds \
                            it, so the change would be lost. A place is a variable, a storage \
                            buffer, or a component, element, slot or bit field of one.";
                Some(text.into())
            }
            (Root::Variable(_) | Root::Global(_), _) => None,
            (Root::Uniform(uniform), _) => read_only(self.uniform(uniform)),
        };
        if let Some(text) = objection {
            return self.refuse(Kind::Place, at, text);
        }
        if let (Root::Variable(variable), Some((outside, _))) =
            (place.root, self.frame.outside_message)
            && variable.index() < outside
        {
            return self.refuse_effect_in_message(at);
        }
        match place.root {
            Root::Variable(variable) => self.frame.variables[variable].is_assigned = true,
            Root::Uniform(_) | Root::Global(_) | Root::Slice(..) => {
                self.frame.uses.has_effects = true
            }
        }
        self.whole_value(place, at)
    }

    pub(super) fn load(&mut self, target: &Target, at: &Node) -> Checked<Expr> {
        match target {
            Target::Place(place) => self.read(place.clone(), at),
            Target::Byte { byte, of, take, .. } => {
                let operands = vec![byte.clone(), self.load(of, at)?];
                self.operate(take, operands, at)
            }
        }
    }

    /// Stores `value`, which has the target's type, and gives it.
    fn store(&mut self, target: &Target, value: Expr, at: &Node) -> Checked<Expr> {
        match target {
            _ if value.values.is_never() => Ok(value),
            Target::Place(place) => {
                if matches!(place.root, Root::Variable(_)) && !place.steps.is_empty() {
                    self.frame.suspects.insert(at.form.span, at.form.clone());
                }
                Ok(Expr::new(
                    ExprKind::Store(place.clone(), self.build.add(value)),
                    place.ty.into(),
                    at,
                ))
            }
            Target::Byte { byte, of, put, .. } => self.with_prelude(at, |checker, prelude| {
                let value = checker.hold(value, prelude, at);
                let operands = vec![value.clone(), byte.clone(), checker.load(of, at)?];
                let whole = checker.operate(put, operands, at)?;
                prelude.push(checker.store(of, whole, at)?);
                Ok(value)
            }),
        }
    }

    /// `value` as what `target`, which `place` names, holds.
    fn fit(&mut self, target: &Target, place: &Node, value: Expr, at: &Node) -> Checked<Expr> {
        let found = self.likely(value.values.get(0));
        let pending_integer = self.known(value.values.get(0)).is_none()
            && found.element().is_some_and(|element| element.is_integer());
        if let Target::Place(Place { root: Root::Variable(variable), ty, .. }) = *target
            && found != ty
            && !pending_integer
            && let Some(advice) = self.rebinding_advice(variable, found)
        {
            let text = format!(
                "{} is {}, so it can't hold {}.",
                place.form.brief(),
                self.a(ty),
                self.a(found)
            );
            return self.refuse_with(at, &text, advice);
        }
        self.coerce(value, target.ty(), &at.form, || format!("{} holds", place.form.brief()))
    }

    pub(super) fn set(&mut self, place: &Node, value: &Node, at: &Node) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            if let NodeKind::Values(places) = &place.kind {
                return checker.set_values(&checker.nodes[*places], value, prelude, at);
            }
            let target = checker.target(place, prelude);
            let value = match &target {
                Ok(target) => checker.expecting(value, target.ty())?,
                Err(_) => checker.expr(value)?,
            };
            let target = target?;
            let value = checker.fit(&target, place, value, at)?;
            checker.store(&target, value, at)
        })
    }

    fn set_values(
        &mut self,
        places: &[Node],
        value: &Node,
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        let targets =
            places.iter().map(|place| self.target(place, prelude)).collect::<Checked<Vec<_>>>()?;
        let value = self.expr(value)?;
        if value.values.is_never() {
            return Err(Stop::Diverges(Box::new(value)));
        }
        let leaves = self.hold_values(value, targets.len(), prelude, at)?;
        self.store_all(places, &targets, leaves, at).map(|stored| self.build.values(stored, at))
    }

    /// Stores each of `values`, which are leaves, in the target that its place names.
    fn store_all<'n>(
        &mut self,
        places: impl IntoIterator<Item = &'n Node>,
        targets: &[Target],
        values: Vec<Expr>,
        at: &Node,
    ) -> Checked<Vec<Expr>> {
        let store = |((place, target), value)| {
            self.fit(target, place, value, at).and_then(|value| self.store(target, value, at))
        };
        places.into_iter().zip(targets).zip(values).map(store).collect()
    }

    pub(super) fn set_together(&mut self, pairs: &[[Handle<Node>; 2]], at: &Node) -> Checked<Expr> {
        let nodes = self.nodes;
        self.with_prelude(at, |checker, prelude| {
            let (mut targets, mut values) = (Vec::new(), Vec::new());
            for [place, value] in pairs.iter().map(|pair| pair.map(|it| &nodes[it])) {
                targets.push(checker.target(place, prelude)?);
                values.push(checker.value(value).map(|value| checker.hold(value, prelude, at))?);
            }
            let places = pairs.iter().map(|&[place, _]| &nodes[place]);
            prelude.extend(checker.store_all(places, &targets, values, at)?);
            Ok(Expr::boolean(false, at))
        })
    }

    /// `shiftf` if a `last` value is given, else `rotatef`.
    pub(super) fn shift(
        &mut self,
        places: &[Node],
        last: Option<&Node>,
        at: &Node,
    ) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let targets = places
                .iter()
                .map(|place| checker.target(place, prelude))
                .collect::<Checked<Vec<_>>>()?;
            let held = |target| checker.load(target, at).map(|old| checker.hold(old, prelude, at));
            let mut values = targets.iter().map(held).collect::<Checked<Vec<_>>>()?;
            let Some(first) = values.first().cloned() else { return Ok(Expr::boolean(false, at)) };
            if let Some(last) = last {
                values[0] = checker.value(last).map(|value| checker.hold(value, prelude, at))?;
            }
            values.rotate_left(1);
            prelude.extend(checker.store_all(places, &targets, values, at)?);
            Ok(if last.is_some() { first } else { Expr::boolean(false, at) })
        })
    }

    pub(super) fn modify(
        &mut self,
        function: &'static Builtin,
        place: &Node,
        delta: &Node,
        at: &Node,
    ) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let (target, delta) = (checker.target(place, prelude), checker.value(delta));
            let (target, mut delta) = (target?, delta?);
            if !delta.is_pure {
                delta = checker.hold(delta, prelude, at);
            }
            let operands = vec![checker.load(&target, at)?, delta];
            let sum = checker.operate(function, operands, at)?;
            let sum = checker.fit(&target, place, sum, at)?;
            checker.store(&target, sum, at)
        })
    }
}

/// Why `uniform` can't be assigned, unless it can.
fn read_only(uniform: &Uniform) -> Option<String> {
    let name = &uniform.name;
    Some(match uniform.shape.kind {
        UniformKind::Buffer(Access::ReadWrite) => return None,
        UniformKind::Buffer(_) => format!(
            "the storage buffer {name} is read-only. To write to it, declare it :storage \
             :read-write."
        ),
        UniformKind::Switch | UniformKind::Specialization => format!(
            "{name} is fixed before the shader runs, so it can't be assigned. Bind a copy with \
             LET, and assign that."
        ),
        _ => format!(
            "{name} is a uniform, so it is read-only. Bind a copy with LET, and assign that."
        ),
    })
}
