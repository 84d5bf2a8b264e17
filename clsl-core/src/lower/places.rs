//! Variables and their parts, and the guards of indices.
//!
//! A variable that is never assigned is a value. One that is assigned, or that holds an array which
//! is indexed at run time, is memory, and no array is loaded whole in order to index it.

use super::location::{Index, Location};
use super::{Flow, Lowerer};
use base::arena::{Handle, Range};
use base::few::Few;
use front::builtins::Wanted;
use front::check::{Expr, ExprKind, Place, Root, Step, Variable};
use front::types::{Element, Ty};
use ir::{Literal, Op, Scalar, Space, Value};

impl Lowerer<'_> {
    /// A new variable of the function, named as `variable` is, that holds `value`.
    pub(super) fn memory(&mut self, variable: Handle<Variable>, value: Value) -> Value {
        let pointer = self.e.builder.build_typed(Op::Var, self.e.builder.type_of(value), &[]);
        self.name(pointer, variable);
        self.e.op(Op::Store, [pointer, value]);
        pointer
    }

    fn name(&mut self, value: Value, variable: Handle<Variable>) {
        if let Some(name) = &self.function.variables[variable].name {
            self.e.name(value, name.clone());
        }
    }

    pub(super) fn bind(&mut self, variable: Handle<Variable>, value: Value) {
        let Variable { is_assigned, is_indexed, .. } = self.function.variables[variable];
        let pointer = match value {
            Value::Constant(_) if is_indexed && !is_assigned => {
                Some(self.table(value, &self.function.variables[variable].name))
            }
            _ => (is_assigned || is_indexed).then(|| self.memory(variable, value)),
        };
        if pointer.is_none() {
            self.name(value, variable);
        }
        self.bindings[variable.index()] = Some(pointer.map_or_else(
            || Location::of(&self.e, value),
            |pointer| Location::at(&self.e, pointer),
        ));
    }

    pub(super) fn bind_values(
        &mut self,
        variables: &[(usize, Handle<Variable>)],
        value: Handle<Expr>,
    ) -> Flow<()> {
        let source = &self.function.variables;
        let used: Few<_> = variables
            .iter()
            .copied()
            .filter(|&(_, variable)| source[variable].is_read || source[variable].is_assigned)
            .collect();
        if let [(0, only)] = used[..]
            && !source[only].is_assigned
            && let Some(location) = self.in_place(value, false)?
        {
            self.bindings[only.index()] = Some(location);
            return Ok(());
        }
        let values = self.values(value, Wanted::at(used.iter().map(|&(position, _)| position)))?;
        for (&(_, variable), &value) in used.iter().zip(&values) {
            self.bind(variable, value);
        }
        Ok(())
    }

    /// Whether `place` need not be copied: it is a texture, or holds an array in a global that is
    /// never written. Any global will do if the value `is_brief`: done with before the next write.
    fn can_stay(&mut self, place: &Place, is_brief: bool) -> bool {
        place.ty.is_handle()
            || self.e.types.any(place.ty, &|part| matches!(part, Ty::Array(_)))
                && !(self.e.types.holds(place.ty, Element::Bool) && self.is_stored(place.root))
                && matches!(self.root(place.root).root, Value::Global(global) if {
                    let global = &self.e.module.globals[global];
                    (is_brief || !global.is_writable()) && global.space != Space::Input
                })
    }

    /// Whether `root` is in a block or a buffer, which holds each boolean as a `:uint`.
    fn is_stored(&self, root: Root) -> bool {
        match root {
            Root::Variable(variable) => self.bindings[variable.index()].as_ref().is_some_and(|at| {
                matches!(at.root, Value::Global(it) if self.e.module.globals[it].space == Space::Storage)
            }),
            Root::Uniform(_) | Root::Slice(..) => true,
            Root::Global(_) => false,
        }
    }

    /// Where `expr`'s value is, if it reads such a place. Only then does it run.
    pub(super) fn in_place(
        &mut self,
        expr: Handle<Expr>,
        is_brief: bool,
    ) -> Flow<Option<Location>> {
        let exprs = &self.analysis.exprs;
        let mut prelude = match exprs[expr].kind {
            ExprKind::Copy(original) => return self.in_place(original, is_brief),
            ExprKind::Progn(forms) => forms.handles(),
            _ => Range::EMPTY.handles(),
        };
        let last = &exprs[prelude.next_back().unwrap_or(expr)];
        let ExprKind::Read(place) = &last.kind else { return Ok(None) };
        let is_bound = match place.root {
            Root::Variable(variable) => self.bindings[variable.index()].is_some(),
            other => !matches!(other, Root::Slice(..)),
        };
        if !is_bound || !self.can_stay(place, is_brief) {
            return Ok(None);
        }
        prelude.try_for_each(|form| self.effects(form))?;
        let guarded = std::mem::replace(&mut self.e.guarded, last.policy.guarded);
        let location = self.locate(place.root, &place.steps);
        self.e.guarded = guarded;
        Ok(Some(location))
    }

    pub(super) fn variable(&mut self, variable: Handle<Variable>) -> Value {
        self.root(Root::Variable(variable)).load(&mut self.e)
    }

    fn root(&mut self, root: Root) -> Location {
        match root {
            Root::Variable(variable) => {
                self.is_reached[variable.index()] = true;
                self.bindings[variable.index()]
                    .clone()
                    .expect("a variable is bound before it is used")
            }
            Root::Uniform(uniform) => self.uniform(uniform),
            Root::Slice(variable, ty) => {
                let slice = self.variable(variable);
                self.elements_of(slice, ty)
            }
            Root::Global(variable) => Location::at(&self.e, self.shared.variables[&variable]),
        }
    }

    pub(super) fn locate(&mut self, root: Root, steps: &[Step]) -> Location {
        let root = self.root(root);
        self.follow(root, steps)
    }

    fn follow(&mut self, mut location: Location, steps: &[Step]) -> Location {
        for step in steps {
            location = self.step(location, step);
        }
        location
    }

    fn step(&mut self, location: Location, step: &Step) -> Location {
        let next = match step {
            Step::Part(index) => location.part(&mut self.e, *index),
            Step::Swizzle(components) => Location { swizzle: Some(components.clone()), ..location },
            Step::Index(index) => {
                let index = self.variable(*index);
                self.element(location, index)
            }
        };
        self.unwrapped(next)
    }

    /// The element of `sequence` at `index`, which may be out of range.
    pub(super) fn element(&mut self, mut sequence: Location, mut index: Value) -> Location {
        let length = self.e.module.types.part_count(sequence.ty);
        let written = self.e.module.literal(index).and_then(Literal::integer);
        let given = self.e.guarded.then(|| self.given_length(&sequence)).flatten();
        let test = match written {
            // No target takes a constant index out of range, even where it never runs.
            Some(written) if !(0..length.unwrap_or(u32::MAX).into()).contains(&written) => {
                index = self.e.number(index, 0);
                Some(self.e.literal(Literal::Bool(false)))
            }
            _ if !self.e.guarded => None,
            _ => match given {
                Some(given) => {
                    let unsigned = self.e.bitcast(index, Scalar::Uint);
                    Some(self.e.op(Op::Less, [unsigned, given]))
                }
                None => self.e.index_test(index, length, sequence.root),
            },
        };
        sequence.may_be_empty |= length.is_none() || given.is_some();
        sequence.indexed(&self.e, Index { value: index, test })
    }

    /// Where `steps` lead, which is to components of float pairs: one location in each half.
    fn halves(&mut self, root: Location, steps: &[Step]) -> [Location; 2] {
        let (last, steps) = steps.split_last().expect("a component is a step from its vector");
        let pairs = self.follow(root, steps);
        [0, 1].map(|half| {
            let half = pairs.clone().part(&mut self.e, half);
            self.step(half, last)
        })
    }

    pub(super) fn read(&mut self, place: &Place) -> Value {
        let root = self.root(place.root);
        let value = self.read_from(root, place);
        if self.is_stored(place.root) { self.with_booleans(value, place.ty) } else { value }
    }

    /// What `place` would hold if its root were at `root`.
    pub(super) fn read_from(&mut self, root: Location, place: &Place) -> Value {
        if !place.in_pairs {
            return self.follow(root, &place.steps).load(&mut self.e);
        }
        let parts = self.halves(root, &place.steps).map(|location| location.load(&mut self.e));
        let pair = self.e.ir_type(place.ty);
        self.e.construct(pair, &parts)
    }

    pub(super) fn write(&mut self, place: &Place, mut value: Value) {
        let root = self.root(place.root);
        let is_stored = self.is_stored(place.root);
        if is_stored {
            value = self.without_booleans(value, place.ty);
        }
        if !place.in_pairs {
            return self.follow(root, &place.steps).store(&mut self.e, value);
        }
        if !(is_stored && self.binding_map.is_native) {
            return self.write_halves(root, &place.steps, value);
        }
        // Rust holds a pair as one double, which can't take one half at a time.
        let (steps, last) = place.steps.split_at(place.steps.len() - 1);
        let pairs = self.follow(root, steps);
        let (old, copy) =
            (pairs.clone().load(&mut self.e), self.e.builder.build_typed(Op::Var, pairs.ty, &[]));
        self.e.op(Op::Store, [copy, old]);
        self.write_halves(Location::at(&self.e, copy), last, value);
        let new = self.e.op(Op::Load, [copy]);
        pairs.store(&mut self.e, new);
    }

    fn write_halves(&mut self, root: Location, steps: &[Step], value: Value) {
        for (half, location) in (0..).zip(self.halves(root, steps)) {
            let part = self.e.extract(value, half);
            location.store(&mut self.e, part);
        }
    }

    pub(super) fn length(&mut self, place: &Place) -> Value {
        let array = self.locate(place.root, &place.steps);
        self.given_length(&array).unwrap_or_else(|| self.e.op(Op::ArrayLength, [array.root]))
    }

    pub(super) fn atomic(&mut self, op: Op, place: &Place, operands: &[Value]) -> Option<Value> {
        let location = self.locate(place.root, &place.steps);
        let in_range = location.in_range(&mut self.e);
        let held = self.e.only_if(in_range, |e| {
            let pointer = location.pointer(e);
            Some(e.build(op, &[&[pointer], operands].concat())).filter(|_| op != Op::AtomicStore)
        });
        held.or(operands.first().copied())
    }

    /// A vector is loaded whole, and its components are taken from the value.
    pub(super) fn workgroup_uniform_load(&mut self, place: &Place) -> Option<Value> {
        let (mut location, mut steps) = (self.root(place.root), place.steps.iter());
        while location.ty.shape().is_none() {
            location = self.step(location, steps.next()?);
        }
        let in_range = location.in_range(&mut self.e);
        let whole = self.e.only_if(in_range, |e| {
            let pointer = location.pointer(e);
            Some(e.op(Op::WorkgroupUniformLoad, [pointer]))
        })?;
        let whole = Location::of(&self.e, whole);
        Some(steps.fold(whole, |location, step| self.step(location, step)).load(&mut self.e))
    }
}
