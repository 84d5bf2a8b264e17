//! Whole functions: the order in which they are checked, their instances, and calls of them.

use super::{
    Activation, Binding, Checked, Checker, Expr, ExprKind, Frame, Restriction, Slot, Stop,
    TypedFunction, Uses, VariableKind,
};
use crate::builtins::Library;
use crate::expand::{self, Node};
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};
use base::syntax::Symbol;

type Source = Handle<expand::Function>;

/// What is said of functions that call one another in a `cycle`.
pub(super) fn recursion(cycle: &[String]) -> String {
    let chain = match cycle {
        [only] => format!("{only} calls itself"),
        [first, rest @ ..] if rest.len() < 8 => {
            format!("{first} calls {}, which calls {first}", rest.join(", which calls "))
        }
        _ => format!("{} calls itself through {} other functions", cycle[0], cycle.len() - 1),
    };
    format!(
        "{chain}. Shader code can't recurse, because a GPU has no call stack. Write a loop, and \
         keep the pending work in an array."
    )
}

impl<'a> Checker<'a> {
    /// The function `handle`, unless its lambda list was refused or it reaches itself.
    fn sound_function(&self, handle: Source) -> Refusable<&'a expand::Function> {
        let source = &self.definitions.functions[handle];
        let recursion = self.recursive.get(&(self.definitions.library, handle));
        source.refused.or(recursion.copied()).map_or(Ok(source), Err)
    }

    /// Checks each function that `roots` reach whose parameters have types, callees first, so that
    /// a long chain of calls takes no stack. It gives those of `define-function`, in order.
    pub(super) fn check_functions(
        &mut self,
        roots: impl Iterator<Item = Source>,
    ) -> Vec<(Source, Option<Handle<TypedFunction>>)> {
        let mut defined = Vec::new();
        for handle in self.callees_first(roots) {
            let source = &self.definitions.functions[handle];
            if source.kind == expand::FunctionKind::Initializer {
                _ = self.instance(handle, Vec::new());
            } else if source.kind == expand::FunctionKind::Defined {
                let types = source.required_types(&source.parameters);
                let instance = types.and_then(|it| {
                    self.instance(handle, it.into_iter().enumerate().collect()).ok()
                });
                defined.push((handle, instance));
            }
        }
        defined.sort();
        defined
    }

    /// The functions that `roots` reach, each after those it calls. Those in a cycle are refused.
    fn callees_first(&mut self, mut roots: impl Iterator<Item = Source>) -> Vec<Source> {
        let count = self.definitions.functions.len();
        let (mut order, mut seen, mut is_open) =
            (Vec::new(), vec![false; count], vec![false; count]);
        // Each open function, and how many of its calls have been followed.
        let mut open: Vec<(Source, usize)> = Vec::new();
        loop {
            let next = match open.last_mut() {
                None => roots.next(),
                Some((caller, followed)) => {
                    *followed += 1;
                    self.definitions.functions[*caller]
                        .calls
                        .get(*followed - 1)
                        .map(|&(callee, _)| callee)
                }
            };
            match next {
                Some(callee) if is_open[callee.index()] => self.refuse_cycle(&open, callee),
                Some(callee) if seen[callee.index()] => {}
                Some(callee) => {
                    (seen[callee.index()], is_open[callee.index()]) = (true, true);
                    open.push((callee, 0));
                }
                None => {
                    let Some((finished, _)) = open.pop() else { return order };
                    is_open[finished.index()] = false;
                    order.push(finished);
                }
            }
        }
    }

    fn refuse_cycle(&mut self, open: &[(Source, usize)], callee: Source) {
        if self.recursive.contains_key(&(None, callee)) {
            return;
        }
        let definitions = self.definitions;
        let cycle = &open[open.iter().rposition(|&(each, _)| each == callee).unwrap_or(0)..];
        let names: Vec<_> =
            cycle.iter().map(|&(each, _)| definitions.functions[each].name.to_string()).collect();
        let first = &definitions.functions[callee];
        self.reporter.definition = Some(first.name.clone());
        let error = self.error(Kind::Recursion, &first.calls[cycle[0].1 - 1].1, recursion(&names));
        self.recursive.extend(cycle.iter().map(|&(each, _)| ((None, each), error)));
    }

    /// The function `handle` for arguments of `types`, each with its parameter's position.
    pub fn instance(
        &mut self,
        handle: Source,
        types: Vec<(usize, Ty)>,
    ) -> Refusable<Handle<TypedFunction>> {
        let key = ((self.definitions.library, handle), types);
        if let Some(&known) = self.instances.get(&key) {
            return known;
        }
        let source = &self.definitions.functions[handle];
        let kind = |position: usize| match source.parameters[position].is_reference {
            true => VariableKind::Reference,
            false => VariableKind::Local,
        };
        let parameters: Vec<_> =
            key.1.iter().map(|&(position, ty)| (position, ty, kind(position))).collect();
        let instance = self.check_function(handle, &parameters, |checker, body| {
            // With no effects, its value is all that it is for.
            match body.values.get(0) {
                _ if source.kind == expand::FunctionKind::Initializer => {
                    checker.check_initializer(body)
                }
                Slot::Mismatch(mismatch) if !checker.frame.uses.has_effects => {
                    Err(checker.refuse_mismatch(mismatch))
                }
                _ => Ok(()),
            }
        });
        self.instances.insert(key, instance);
        instance
    }

    /// Checks a function's body. `finish` sees it before its pending values are decided.
    pub(super) fn check_function(
        &mut self,
        handle: Source,
        parameters: &[(usize, Ty, VariableKind)],
        finish: impl FnOnce(&mut Self, &Expr) -> Refusable<()>,
    ) -> Refusable<Handle<TypedFunction>> {
        let source = self.sound_function(handle)?;
        let frame = Frame {
            activations: vec![Activation::of(source)],
            inlined: source.is_generic().into(),
            ..Frame::default()
        };
        let (outer, caller) =
            (std::mem::replace(&mut self.frame, frame), self.reporter.definition.clone());
        if self.reporter.library_call.is_none() {
            self.reporter.definition =
                Some(source.name.clone()).filter(|name| name.interned_name().is_some());
        }
        let given: Vec<_> = parameters.iter().map(|&(position, ..)| position).collect();
        let parameters: Vec<_> = parameters
            .iter()
            .map(|&(position, ty, kind)| {
                let variable = self.declare(source.parameters[position].variable, ty, kind);
                self.frame.variables[variable].is_parameter = kind == VariableKind::Local;
                (variable, ty)
            })
            .collect();
        let body = self
            .with_defaults(&source.parameters, &given, &source.body)
            .or_else(Stop::into_expr)
            .and_then(|body| {
                let body =
                    source.external.as_ref().map_or(body, |it| self.external_body(it, source));
                finish(self, &body)?;
                let settled = |&slot| {
                    if let Slot::Pending(_) | Slot::Keyword(_) = slot {
                        self.settle(slot).map(Slot::Known)
                    } else {
                        Ok(slot)
                    }
                };
                let slots = all_of(body.values.slots().iter().map(settled))?;
                let body = self.build.add(Expr { values: body.values.with_slots(slots), ..body });
                Ok((self.refuse_lost_writes(body, &parameters)?, body))
            });
        let Frame { variables, uses, .. } = std::mem::replace(&mut self.frame, outer);
        self.reporter.definition = caller;
        let (sharing, body) = body?;
        Ok(self.functions.add(TypedFunction {
            name: source.name.shared_name(),
            parameters,
            body,
            values: self.build.exprs[body].values.clone(),
            variables,
            uses,
            external: source.external.clone(),
            sharing,
        }))
    }

    /// The body of `source`, which the host supplies, and which may do anything.
    fn external_body(&mut self, external: &expand::External, source: &expand::Function) -> Expr {
        let (form, at) = (&source.body.form, &source.body);
        let mut restrict = |what, stages| {
            self.restrict(Restriction { what, stages, form: form.clone(), within: None })
        };
        restrict("define-external-function", &[]);
        if external.needs_uniform_control_flow {
            restrict(":uniform-control-flow", &[ir::Stage::Fragment, ir::Stage::Compute]);
        }
        self.frame.uses.has_effects = true;
        match external.result {
            Some(ty) => Expr::new(ExprKind::Zero(ty), ty.into(), at),
            None => self.build.progn(Vec::new(), at),
        }
    }

    pub(super) fn call_function(
        &mut self,
        handle: Source,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let source = self.sound_function(handle)?;
        let matched =
            self.match_arguments(source.name.name(), source, &source.parameters, arguments, at)?;
        // An image's type does not say its format or its access, which only its uniform does.
        let is_in_line = |(_, argument): &(_, &Node)| match self.static_binding(argument) {
            Some(Binding::Place(place)) => matches!(place.ty, Ty::Image(_)),
            other => other.is_some(),
        };
        if source.has_references() || matched.iter().any(is_in_line) {
            return self.inline_function(source, &matched, at);
        }
        let mut types = Vec::new();
        let operands = self.each(
            matched.iter().map(|&(_, argument)| argument),
            at,
            |checker, index, argument| {
                let position = matched[index].0;
                let expand::Variable { name, declared, .. } =
                    &source.variables[source.parameters[position].variable];
                let mut prelude = Vec::new();
                let operand = match (checker.static_or_element(argument, &mut prelude)?, *declared)
                {
                    (Some(Binding::Place(place)), _) => {
                        let read =
                            Expr::new(ExprKind::Read(place.clone()), place.ty.into(), argument);
                        checker.build.after(prelude, read, argument)
                    }
                    (_, Some(ty)) => checker.expecting(argument, ty)?,
                    (_, None) => checker.value(argument)?,
                };
                let ty = declared.map_or_else(|| checker.settled(&operand), Ok)?;
                types.push((position, ty));
                checker.coerce(operand, ty, &argument.form, || {
                    format!("the parameter {name} of {} is", source.name)
                })
            },
        )?;
        let instance = self.instantiating(source, at, |checker| checker.instance(handle, types))?;
        Ok(self.call_instance(instance, &source.name, operands, at))
    }

    /// Runs `check` on `source`. If that is for the call `at` alone, an error in it names the call.
    pub(super) fn instantiating<T>(
        &mut self,
        source: &expand::Function,
        at: &Node,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let call = (source.is_generic() || source.has_references())
            .then(|| (source.name.clone(), at.form.clone()));
        let outer = std::mem::replace(&mut self.reporter.instantiation, call);
        let checked = check(self);
        self.reporter.instantiation = outer;
        checked
    }

    /// Runs `check` on the library's code, whose mistakes stand at the user's call `at`.
    pub(super) fn within_library<T>(&mut self, at: &Node, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.reporter.library_call.clone();
        self.reporter.library_call.get_or_insert_with(|| at.form.clone());
        let checked = check(self);
        self.reporter.library_call = outer;
        checked
    }

    /// A call of the library's function `name`, which is pure as the built-in that it stands for
    /// is.
    pub(super) fn call_library(
        &mut self,
        library: Library,
        name: &str,
        operands: Vec<Expr>,
        types: Vec<Ty>,
        at: &Node,
    ) -> Checked<Expr> {
        let (user, library) = (self.definitions, self.bundled.get(library));
        let function = library.functions.iter().find(|(_, function)| function.name.is(name));
        let (handle, _) = function.expect("a built-in names a function that its library has");
        (self.definitions, self.nodes) = (library, &library.nodes);
        let types = types.into_iter().enumerate().collect();
        let instance = self.within_library(at, |checker| checker.instance(handle, types));
        (self.definitions, self.nodes) = (user, &user.nodes);
        let instance = instance?;
        let values = self.functions[instance].values.clone();
        Ok(self
            .build
            .computing(values, operands, at, |operands| ExprKind::Call(instance, operands)))
    }

    fn call_instance(
        &mut self,
        instance: Handle<TypedFunction>,
        name: &Symbol,
        operands: Vec<Expr>,
        at: &Node,
    ) -> Expr {
        if !self.functions[instance].sharing.changes.is_empty() {
            self.frame.suspects.insert(at.form.span, at.form.clone());
        }
        self.take_uses(instance, name, at);
        let call = ExprKind::Call(instance, self.build.add_all(operands));
        Expr::new(call, self.functions[instance].values.clone(), at)
    }

    /// Notes that the function being checked asks all that `instance`, which `at` calls, does.
    pub(super) fn take_uses(&mut self, instance: Handle<TypedFunction>, name: &Symbol, at: &Node) {
        let Uses {
            variables,
            restrictions,
            emitted,
            vertices_read,
            sets_levels,
            handed,
            outputs,
            has_effects,
            reads_primitive_id,
        } = self.functions[instance].uses.clone();
        for restriction in restrictions {
            self.restrict(Restriction {
                form: at.form.clone(),
                within: restriction.within.or_else(|| Some(name.clone())),
                ..restriction
            });
        }
        emitted.into_iter().for_each(|(types, _)| self.note_emitted(types, at));
        vertices_read.into_iter().for_each(|(index, form)| self.note_vertex(index, form));
        outputs
            .into_iter()
            .for_each(|(built_in, count, _)| self.note_output(built_in, count, &at.form));
        handed.into_iter().for_each(|(how, ty, _)| self.note_handed(how, ty, at));
        self.frame.uses.sets_levels |= sets_levels;
        self.frame.uses.reads_primitive_id |= reads_primitive_id;
        self.frame.uses.has_effects |= has_effects;
        for variable in variables {
            if self.frame.uses.variables.iter().all(|it| it.0 != variable.0) {
                self.frame.uses.variables.push(variable);
            }
        }
    }
}
