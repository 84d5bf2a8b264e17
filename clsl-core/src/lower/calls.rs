//! Functions and their calls.

use super::location::Location;
use super::paths::Path;
use super::state::{Exit, Instance};
use super::{Diverged, Flow, Lowerer, Shared};
use base::arena::{Handle, Range};
use base::few::Few;
use base::limits::PARAMETERS;
use base::source::Span;
use front::builtins::Declarations;
use front::builtins::Wanted;
use front::check::{self, Expr, ExprKind};
use front::expand::External;
use ir::{Detail, Op, Parameter, Stage, Type, Value};

impl Shared {
    /// Which values the IR function for these arguments returns, and its handle. Its body comes
    /// later.
    pub(super) fn declare(
        &mut self,
        analysis: &check::Analysis,
        (module, declarations): (&mut ir::Module, &mut Declarations),
        (function, paths, wanted): (Handle<check::TypedFunction>, Vec<Option<Path>>, Wanted),
        call: Span,
    ) -> (Wanted, Handle<ir::Function>) {
        let source = &analysis.functions[function];
        let slots = source.values.slots();
        // The first value is always returned, so that a call for effect shares the function.
        let returned = Wanted::at((0..slots.len()).filter(|&position| {
            (position == 0 || wanted.has(position)) && !slots[position].is_absent()
        }));
        let instance = Instance { function, paths, returned };
        if let Some(&known) = self.instances.get(&instance) {
            return (returned, known);
        }
        let mut ir_type =
            |ty| declarations.representation.of(ty, analysis.types(), &mut module.types);
        let mut parameters = Vec::new();
        for (&(variable, ty), path) in source.parameters.iter().zip(&instance.paths) {
            let name = source.variables[variable].name.clone().unwrap_or_default();
            match path {
                Some(path) => parameters.extend(path.parameters(&name)),
                None => parameters.push(Parameter { name, ty: ir_type(ty) }),
            }
        }
        let result = match returned
            .positions()
            .map(|position| ir_type(analysis.type_of(slots[position])))
            .collect::<Vec<_>>()[..]
        {
            [] => Type::Void,
            [only] => only,
            ref several => declarations.tuple(several, &mut module.types),
        };
        let name = declarations.representation.global_name(&source.name);
        let handle = module.add_function(name, parameters, result);
        module.functions[handle].span = call;
        self.definitions.push(source.name.clone());
        self.instances.insert(instance.clone(), handle);
        self.pending.push_back((instance, handle, call));
        (returned, handle)
    }
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        function: Handle<check::TypedFunction>,
        range: Range<Expr>,
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        let (callee, exprs) = (&self.analysis.functions[function], &self.analysis.exprs);
        let arguments = &exprs[range];
        if let Some(external) = &callee.external {
            return self.call_external(external, range, wanted);
        }
        // A function that names a constant is that constant, so that a table in it is stored once.
        if arguments.is_empty() && exprs[callee.body].written_numbers(exprs).is_some() {
            return self.values(callee.body, wanted);
        }
        let (mut paths, mut passed) = (Vec::new(), Vec::new());
        for (position, (argument, &(parameter, _))) in
            range.handles().zip(&callee.parameters).enumerate()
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
        let (returned, handle) = self.shared.declare(
            self.analysis,
            (self.e.builder.module, self.e.declarations),
            (function, paths, wanted),
            self.e.builder.span,
        );
        let result = self.e.call(handle, &passed);
        if callee.values.is_never() {
            return Err(self.diverge(Op::Unreachable, &[]));
        }
        let is_tuple = returned.positions().count() > 1;
        let members = (0..).zip(returned.positions()).filter(|&(_, position)| wanted.has(position));
        Ok(members
            .map(|(member, _)| if is_tuple { self.e.extract(result, member) } else { result })
            .collect())
    }

    fn call_external(
        &mut self,
        external: &External,
        arguments: Range<Expr>,
        wanted: Wanted,
    ) -> Flow<Few<Value>> {
        let arguments = arguments.handles().map(|it| self.value(it)).collect::<Flow<Vec<_>>>()?;
        let op = match (external.needs_uniform_control_flow, self.e.module.stage) {
            (true, Some(Stage::Compute)) => Op::ExternalWorkgroup,
            (true, _) => Op::ExternalQuad,
            _ if external.has_uniform_result => Op::ExternalUniform,
            _ => Op::External,
        };
        let ty = external.result.map_or(Type::Void, |ty| self.e.ir_type(ty));
        let result = self.e.append(op, ty, &arguments, Detail::Text(external.name.clone()));
        let nil = self.e.literal(ir::Literal::Bool(false));
        let value = |position| if position == 0 && ty != Type::Void { result } else { nil };
        Ok(wanted.positions().map(value).collect())
    }

    /// What `function`, which takes nothing, gives.
    pub(super) fn call_for_value(&mut self, function: Handle<check::TypedFunction>) -> Flow<Value> {
        let source = &self.analysis.functions[function];
        match source.values.get(0).is_absent() {
            true => Ok(self.e.literal(ir::Literal::Bool(false))),
            false => Ok(self.call(function, Range::EMPTY, Wanted::FIRST)?[0]),
        }
    }

    pub(super) fn function_body(&mut self, instance: &Instance, is_export: bool) {
        if is_export {
            self.start_variables();
        }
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
        let body = match self.analysis.exprs[self.function.body].kind {
            ExprKind::Block(label, body) => {
                self.exits.push(Exit::new(Some(label), instance.returned, None));
                body
            }
            _ => self.function.body,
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
