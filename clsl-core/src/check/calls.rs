//! Calls: whom they go to, how many arguments they have, and the inlining of local functions.

use super::binding::Initial;
use super::places::is_accessor;
use super::{Binding, Checked, Checker, Expr, Restriction, Stop, VariableKind};
use crate::arena::Handle;
use crate::builtins::{Builtin, Calling, Special};
use crate::diagnostic::Kind;
use crate::expand::{Callee, LocalFunction, Node, NodeKind};
use crate::ir::Stage;
use crate::reporter::{counted, listed};
use crate::spelling::nearest;
use crate::types::Ty;

type Local = Handle<Option<LocalFunction>>;

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: Callee, arguments: &[Node], at: &Node) -> Checked<Expr> {
        match callee {
            Callee::Builtin(row) if !is_accessor(callee) => self.call_builtin(row, arguments, at),
            Callee::Builtin(_) | Callee::Accessor(..) => {
                self.with_prelude(at, |checker, prelude| {
                    checker
                        .access(callee, arguments, prelude, at)
                        .and_then(|place| checker.read(place, at))
                })
            }
            Callee::Function(function) => self.call_function(function, arguments, at),
            Callee::Local(function) => self.inline(function, arguments, at),
            Callee::Constructor(ty) => {
                self.operands(arguments, at).and_then(|parts| self.construct(ty, parts, at))
            }
            Callee::MakeStruct(of) => self.make_struct(of, arguments, at),
            Callee::CopyStruct(of) => {
                let name = self.callee_name(callee);
                let [original] = self.exactly(&name, "instance", arguments, at)?;
                self.typed(original, Ty::Struct(of), || format!("{name} takes"))
            }
        }
    }

    pub(super) fn callee_name(&self, callee: Callee) -> String {
        let name = match callee {
            Callee::Function(function) => {
                self.expander.definitions.function(function).name.name().into()
            }
            Callee::Local(function) => self.source().locals[function]
                .as_ref()
                .map_or("lambda", |local| local.name.name())
                .into(),
            Callee::Builtin(row) => row.name.into(),
            Callee::Constructor(ty) => ty.keyword().unwrap_or_default(),
            Callee::MakeStruct(of) => format!("make-{}", self.types()[of].name),
            Callee::CopyStruct(of) => format!("copy-{}", self.types()[of].name),
            Callee::Accessor(of, index) => {
                format!("{}-{}", self.types()[of].name, self.types()[of].slots[index as usize].name)
            }
        };
        name.to_uppercase()
    }

    pub(super) fn refuse_count<T>(
        &mut self,
        name: &str,
        lambda_list: &str,
        given: usize,
        at: &Node,
    ) -> Checked<T> {
        let call = format!("{} {lambda_list}", name.to_lowercase());
        self.refuse(
            Kind::Arguments,
            at,
            format!(
                "{name} is called as ({}), and this call has {}.",
                call.trim_end(),
                counted(given, "argument")
            ),
        )
    }

    pub(super) fn exactly<'n, const N: usize>(
        &mut self,
        name: &str,
        lambda_list: &str,
        arguments: &'n [Node],
        at: &Node,
    ) -> Checked<&'n [Node; N]> {
        arguments.try_into().or_else(|_| self.refuse_count(name, lambda_list, arguments.len(), at))
    }

    /// Refuses a number of arguments that the row's lambda list does not take.
    pub(super) fn count_arguments(
        &mut self,
        row: &'static Builtin,
        given: usize,
        at: &Node,
    ) -> Checked<()> {
        if self.overloads.arity(row).contains(&given) {
            return Ok(());
        }
        self.refuse_count(&row.name.to_uppercase(), row.lambda_list, given, at)
    }

    /// The keyword arguments of `function` in the order that they are written, each with the
    /// position of its keyword among `known`.
    pub(super) fn keyword_arguments<'n>(
        &mut self,
        function: &str,
        known: &[&str],
        arguments: &'n [Node],
    ) -> Checked<Vec<(usize, &'n Node)>> {
        let mut given: Vec<(usize, &Node)> = Vec::new();
        for pair in arguments.chunks(2) {
            let key =
                if let NodeKind::Quoted(datum) = &pair[0].kind { datum.keyword() } else { None };
            let Some(position) = known.iter().position(|&each| Some(each) == key) else {
                let advice = match key.and_then(|key| nearest(key, known)) {
                    Some(meant) => format!("Did you mean :{meant}?"),
                    None if known.is_empty() => "It takes no more arguments.".into(),
                    None => format!(
                        "It takes {}, each before its value.",
                        listed(known.iter().take(20).map(|key| format!(":{key}")), "and")
                    ),
                };
                return self.refuse(
                    Kind::Arguments,
                    &pair[0],
                    format!("{} is no keyword of {function}. {advice}", pair[0].form.brief()),
                );
            };
            match pair.get(1) {
                None => {
                    return self.refuse(
                        Kind::Arguments,
                        &pair[0],
                        format!("{} needs a value after it.", pair[0].form),
                    );
                }
                Some(_) if given.iter().any(|&(earlier, _)| earlier == position) => {
                    return self.refuse(
                        Kind::Arguments,
                        &pair[0],
                        format!("{} is given twice.", pair[0].form),
                    );
                }
                Some(value) => given.push((position, value)),
            }
        }
        Ok(given)
    }

    /// Notes that the function being checked runs only in `stages`.
    pub(super) fn restrict(&mut self, restriction: Restriction) {
        let restrictions = &mut self.frame.uses.restrictions;
        if restrictions.iter().all(|earlier| earlier.what != restriction.what) {
            restrictions.push(restriction);
        }
    }

    fn call_builtin(
        &mut self,
        row: &'static Builtin,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        self.count_arguments(row, arguments.len(), at)?;
        if row.stages.len() < Stage::ALL.len() {
            self.restrict(Restriction {
                what: row.name,
                stages: row.stages,
                form: at.form.clone(),
                within: None,
            });
        }
        let Calling::Special(special) = row.calling else {
            return self
                .operands(arguments, at)
                .and_then(|operands| self.operate(row, operands, at));
        };
        match special {
            Special::Vector => self.vector(arguments, at),
            Special::Length => self.length(&arguments[0], at),
            Special::Copy => {
                let original = self.value(&arguments[0])?;
                self.sequence(self.likely(original.values.get(0)), "COPY-SEQ", at).map(|_| original)
            }
            Special::Quantifier(quantifier) => self.quantify(row, quantifier, arguments, at),
            Special::Texture(function) => self.texture_call(row, function, arguments, at),
            Special::Atomic(op) => self.atomic(row, op, arguments, at),
            Special::Interpolate(op) => self.interpolate(row, op, arguments, at),
            Special::InputPosition => self.input_position(&arguments[0], at),
            Special::EmitVertex => self.emit_vertex(arguments, at),
            Special::SetTessellationLevels => self.set_tessellation_levels(arguments, at),
            Special::Component(_) | Special::Swizzle | Special::Aref | Special::SlotValue => {
                unreachable!("accessors are places")
            }
        }
    }

    fn inline(&mut self, handle: Local, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let source = self.source();
        let function =
            source.locals[handle].as_ref().expect("a refused local function has no calls");
        self.frame.called[handle.index()] = true;
        if let Some(first) = self.frame.inlining.iter().position(|&open| open == handle) {
            let cycle: Vec<_> = self.frame.inlining[first..]
                .iter()
                .map(|&open| self.callee_name(Callee::Local(open)))
                .collect();
            return self.refuse(Kind::Recursion, at, super::functions::recursion(&cycle));
        }
        if arguments.len() != function.parameters.len() {
            let names: Vec<_> = function
                .parameters
                .iter()
                .map(|&parameter| source.variables[parameter].name.name())
                .collect();
            return self.refuse_count(
                &function.name.to_string(),
                &names.join(" "),
                arguments.len(),
                at,
            );
        }
        // An argument may call this same function, so no parameter is bound until all are checked.
        let mut statics = Vec::new();
        let values = self.each(arguments, at, |checker, position, argument| {
            match checker.initial_value(&function.parameters[position..=position], argument)? {
                Initial::Values(expr) => checker.first_value(expr),
                Initial::Static(binding) => {
                    statics.push((position, binding));
                    Ok(Expr::boolean(false, at))
                }
            }
        })?;
        let mut initials: Vec<_> = values.into_iter().map(Initial::Values).collect();
        statics
            .into_iter()
            .for_each(|(position, binding)| initials[position] = Initial::Static(binding));
        let mut initials = initials.into_iter();
        let prelude = self.each(arguments, at, |checker, position, argument| {
            let initial = initials.next().expect("each argument has one");
            checker.bind(&function.parameters[position..=position], initial, argument, at)
        })?;
        self.frame.inlining.push(handle);
        let body = self.expr(&function.body);
        self.frame.inlining.pop();
        Ok(body?.after(prelude, at))
    }

    /// Checks `body`, then the functions that it never called, where their parameters have types.
    pub(super) fn with_functions(
        &mut self,
        functions: &[Local],
        body: &Node,
        at: &Node,
    ) -> Checked<Expr> {
        let (source, mut checked) = (self.source(), self.expr(body).map_err(Stop::from));
        for &handle in functions {
            let function =
                source.locals[handle].as_ref().filter(|_| !self.frame.called[handle.index()]);
            let Some(types) =
                function.and_then(|function| source.parameter_types(&function.parameters))
            else {
                continue;
            };
            let stand_in = |ty| {
                let temporary = self.new_variable(None, VariableKind::Temporary);
                self.stand_in(
                    Binding::Place(super::Place::whole(super::Root::Variable(temporary), ty)),
                    at,
                )
            };
            let arguments: Vec<_> = types.into_iter().map(stand_in).collect();
            // It never runs, so it asks nothing of the shader and gives no block a value.
            let before = (std::mem::take(&mut self.frame.uses), self.frame.blocks.clone());
            if let Err(refused @ Stop::Refused(_)) = self.inline(handle, &arguments, at) {
                checked = Err(refused);
            }
            (self.frame.uses, self.frame.blocks) = before;
        }
        checked
    }

    /// The type of `expr`'s first value, which is decided now if it was pending.
    pub(super) fn settled(&mut self, expr: &Expr) -> Checked<Ty> {
        Ok(self.settle(expr.values.get(0))?)
    }
}
