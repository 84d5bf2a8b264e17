//! Functions and their calls.

use super::control::Exit;
use super::places::Location;
use super::{Diverged, Flow, Lowerer};
use crate::arena::Handle;
use crate::builtins::Wanted;
use crate::check::{self, Expr, ExprKind};
use crate::ir::{self, Op, Parameter, Type, Value};

/// A global, and the parts down from it.
type Path = (Value, Vec<u32>);

/// One lowering of a function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub function: Handle<check::Function>,
    /// For each parameter, where its argument is if it is not passed: a texture, or an array that
    /// nothing writes.
    paths: Vec<Option<Path>>,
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
        let passed =
            source.parameters.iter().zip(&instance.paths).filter(|(_, path)| path.is_none());
        let parameter = |(&(variable, ty), _): (&(Handle<check::Variable>, _), _)| Parameter {
            name: source.variables[variable].name.clone().unwrap_or_default(),
            ty: self.e.ir_type(ty),
        };
        let parameters = passed.map(parameter).collect();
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
    ) -> Flow<Vec<Value>> {
        let callee = &self.checker.functions[function];
        // A function that names a constant is that constant, so that a table in it is stored once.
        if arguments.is_empty() && callee.body.written_numbers().is_some() {
            return self.values(&callee.body, wanted);
        }
        let (mut paths, mut passed) = (Vec::new(), Vec::new());
        for (argument, &(parameter, _)) in arguments.iter().zip(&callee.parameters) {
            let check::Variable { is_assigned, is_indexed, ref name, .. } =
                callee.variables[parameter];
            let mut path = if is_assigned { None } else { self.path(argument) };
            if path.is_none() {
                match self.value(argument)? {
                    table @ Value::Constant(_) if is_indexed && !is_assigned => {
                        path = Some((self.table(table, name), Vec::new()))
                    }
                    value => passed.push(value),
                }
            }
            paths.push(path);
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

    /// Where `argument` is, if the callee can reach it there.
    fn path(&mut self, argument: &Expr) -> Option<Path> {
        let ExprKind::Read(place) = &argument.kind else { return None };
        (place.ty.is_handle() || self.is_unchanging(place))
            .then(|| self.locate(place.root, &place.steps).constant_path(&self.e))?
    }

    pub(super) fn function_body(&mut self, instance: &Instance) {
        let mut passed = 0;
        for (&(variable, _), path) in self.function.parameters.iter().zip(&instance.paths) {
            if let Some((global, parts)) = path {
                let root = Location::at(&self.e, *global);
                self.bindings[variable.index()] = Some(
                    parts.iter().fold(root, |location, &index| location.part(&mut self.e, index)),
                );
            } else {
                self.bind(variable, Value::Parameter(passed));
                passed += 1;
            }
        }
        let body = match &self.function.body.kind {
            ExprKind::Block(label, body) => {
                self.exits.push(Exit::new(*label, instance.returned, None));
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
