//! Functions and their calls.

use super::control::Exit;
use super::paths::Path;
use super::places::Location;
use super::{Diverged, Flow, Lowerer};
use crate::arena::Handle;
use crate::builtins::Wanted;
use crate::check::{self, Expr, ExprKind};
use crate::few::Few;
use crate::ir::{self, Op, Parameter, Type, Value};
use crate::limits::PARAMETERS;

/// One lowering of a function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub function: Handle<check::Function>,
    /// For each parameter, where its argument is if it is not passed.
    pub paths: Vec<Option<Path>>,
    returned: Wanted,
}

impl Lowerer<'_> {
    /// Which values the IR function for these arguments returns, and its handle. Its body comes later.
    pub(super) fn declare(
        &mut self,
        function: Handle<check::Function>,
        paths: Vec<Option<Path>>,
        wanted: Wanted,
    ) -> (Wanted, Handle<ir::Function>) {
        let source = &self.checker.functions[function];
        let slots = source.body.values.slots();
        // The first value is always returned, so that a call for effect shares the function.
        let returned = Wanted::at((0..slots.len()).filter(|&position| {
            (position == 0 || wanted.has(position)) && !slots[position].is_absent()
        }));
        let instance = Instance { function, paths, returned };
        if let Some(&known) = self.shared.instances.get(&instance) {
            return (returned, known);
        }
        let mut parameters = Vec::new();
        for (&(variable, ty), path) in source.parameters.iter().zip(&instance.paths) {
            let name = source.variables[variable].name.clone().unwrap_or_default();
            match path {
                Some(path) => parameters.extend(path.parameters(&name)),
                None => parameters.push(Parameter { name, ty: self.e.ir_type(ty) }),
            }
        }
        let result = match returned
            .positions()
            .map(|position| self.e.ir_type(self.checker.likely(slots[position])))
            .collect::<Vec<_>>()[..]
        {
            [] => Type::Void,
            [only] => only,
            ref several => self.e.tuple(several),
        };
        let name = self.e.declarations.representation.global_name(&source.name);
        let handle = self.e.module.add_function(name, parameters, result);
        self.e.builder.module.functions[handle].span = self.e.builder.span;
        self.shared.definitions.push(source.name.clone());
        self.shared.instances.insert(instance.clone(), handle);
        self.shared.pending.push_back((instance, handle, self.e.span));
        (returned, handle)
    }

    pub(super) fn call(
        &mut self,
        function: Handle<check::Function>,
        arguments: &[Expr],
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        let callee = &self.checker.functions[function];
        // A function that names a constant is that constant, so that a table in it is stored once.
        if arguments.is_empty() && callee.body.written_numbers().is_some() {
            return self.values(&callee.body, wanted);
        }
        let (mut paths, mut passed) = (Vec::new(), Vec::new());
        for (position, (argument, &(parameter, _))) in
            arguments.iter().zip(&callee.parameters).enumerate()
        {
            let check::Variable { is_assigned, is_indexed, ref name, .. } =
                callee.variables[parameter];
            let is_brief = !callee.uses.has_effects
                && arguments[position + 1..].iter().all(|later| later.is_pure);
            let mut location = if is_assigned { None } else { self.in_place(argument, is_brief)? };
            // Two parameters for each index must leave room for the later arguments.
            let room = PARAMETERS.saturating_sub(passed.len() + arguments.len() - position - 1);
            if let Some(crowding) = location.take_if(|it| 2 * it.indices.len() > room) {
                passed.push(crowding.load(&mut self.e));
            } else if location.is_none() {
                match self.value(argument)? {
                    table @ Value::Constant(_) if is_indexed && !is_assigned => {
                        let table = self.table(table, name);
                        location = Some(Location::at(&self.e, table));
                    }
                    value => passed.push(value),
                }
            }
            paths.push(location.map(|location| Path::to(location, &self.e, &mut passed)));
        }
        let (returned, handle) = self.declare(function, paths, wanted);
        let result = self.e.call(handle, &passed);
        if callee.body.values.is_never() {
            return Err(self.diverge(Op::Unreachable, &[]));
        }
        let is_tuple = returned.positions().count() > 1;
        let members = (0..).zip(returned.positions()).filter(|&(_, position)| wanted.has(position));
        Ok(members
            .map(|(member, _)| if is_tuple { self.e.extract(result, member) } else { result })
            .collect())
    }

    pub(super) fn function_body(&mut self, instance: &Instance) {
        let mut taken = 0;
        let mut next = || {
            taken += 1;
            Value::Parameter(taken - 1)
        };
        for (&(variable, _), path) in self.function.parameters.iter().zip(&instance.paths) {
            match path {
                Some(path) => {
                    self.bindings[variable.index()] = Some(path.follow(&mut self.e, &mut next))
                }
                None => self.bind(variable, next()),
            }
        }
        let body = match &self.function.body.kind {
            ExprKind::Block(label, body) => {
                self.exits.push(Exit::new(Some(*label), instance.returned, None));
                body
            }
            _ => &self.function.body,
        };
        if let Ok(values) = self.values(body, instance.returned) {
            self.return_values(&values);
        }
    }

    pub(super) fn return_values(&mut self, values: &[Value]) -> Diverged {
        if values.len() <= 1 {
            return self.diverge(Op::Return, values);
        }
        let ty = self.e.function().result;
        let tuple = self.e.construct(ty, values);
        self.diverge(Op::Return, &[tuple])
    }
}
