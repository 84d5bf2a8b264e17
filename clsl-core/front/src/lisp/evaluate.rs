//! The evaluator: variables, calls, blocks and fuel.

use super::machine::{
    Callable, Environment, Heap, Machine, Namespace, Provenance, Ran, Unwind, Value, fault,
};
use super::numeric::{self, Answer, Fault};
use super::{Host, Macro, iteration, places, primitives, special_forms};
use crate::common_lisp;
use crate::types::{Ty, construct};
use base::limits;
use base::reporter::counted;
use base::source::Span;
use base::spelling::suggestion;
use base::syntax::{Datum, DatumKind, Symbol};

impl<'a> Machine<'a> {
    pub fn new(host: &'a mut dyn Host, most_steps: u64) -> Self {
        Self {
            heap: Heap::default(),
            meter: host.meter(),
            host,
            several: None,
            constant: None,
            shader_calls: Default::default(),
            constants: Default::default(),
            steps: 0,
            most_steps,
        }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Unwind> {
        let steps = steps.saturating_add(self.heap.bindings_passed.take() / 16) as u64;
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.most_steps {
            return Err(Unwind::Limit(format!(
                "exceeds the limit of {} steps. Does it contain an infinite loop?",
                self.most_steps
            )));
        }
        self.meter.steps.set(self.meter.steps.get() + steps);
        if self.meter.is_spent() {
            return Err(Unwind::Limit(format!(
                "brings the total for all macros and constants over the limit of {} steps.",
                limits::ALL_MACRO_STEPS
            )));
        }
        Ok(())
    }

    /// Runs `work` one level deeper.
    pub fn deeper<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Unwind>,
    ) -> Result<T, Unwind> {
        self.spend(1)?;
        let depth = self.meter.depth.get();
        if depth == limits::MACRO_DEPTH {
            return Err(Unwind::Limit(format!(
                "recurses deeper than the limit of {} forms.",
                limits::MACRO_DEPTH
            )));
        }
        self.meter.depth.set(depth + 1);
        let result = base::stack::with_room(depth, || work(self));
        self.meter.depth.set(depth);
        result
    }

    /// The first value of `form`; any others are left in `several`.
    pub fn evaluate(&mut self, form: &Datum, environment: Environment) -> Ran {
        self.several = None;
        let result = self.deeper(|machine| match &form.kind {
            DatumKind::Symbol(name) => machine.variable(name, environment),
            DatumKind::List(items) if !items.is_empty() => {
                machine.compound(form, &items[0], &items[1..], environment)
            }
            DatumKind::Dotted(_) => fault("a form can't contain a dot."),
            _ => machine.import(form),
        });
        result.map_err(|unwind| match unwind {
            Unwind::Fault { text, form: None } => {
                Unwind::Fault { text, form: Some(Box::new(form.clone())) }
            }
            other => other,
        })
    }

    /// The first value of `form`, and no other.
    pub fn first_value(&mut self, form: &Datum, environment: Environment) -> Ran {
        let value = self.evaluate(form, environment);
        self.several = None;
        value
    }

    pub fn all_values(
        &mut self,
        form: &Datum,
        environment: Environment,
    ) -> Result<Vec<Value>, Unwind> {
        let first = self.evaluate(form, environment)?;
        Ok(self.several.take().unwrap_or_else(|| vec![first]))
    }

    pub fn give(&mut self, values: &[Value]) -> Value {
        self.several = Some(values.to_vec());
        values.first().copied().unwrap_or(Value::Nil)
    }

    pub fn holds(&mut self, test: &Datum, environment: Environment) -> Result<bool, Unwind> {
        Ok(self.first_value(test, environment)? != Value::Nil)
    }

    /// Each form in turn, but for declarations.
    pub fn body(&mut self, forms: &[Datum], environment: Environment) -> Ran {
        self.spend(forms.len() / 4)?;
        forms.iter().try_fold(Value::Nil, |last, form| match form.operands_of("declare") {
            Some(all) if all.iter().any(|it| it.operands_of("special").is_some()) => {
                fault("build-time Lisp has no SPECIAL variables: pass the value as an argument.")
            }
            Some(_) => Ok(last),
            None => self.evaluate(form, environment),
        })
    }

    pub fn named_body(
        &mut self,
        name: Option<&Symbol>,
        forms: &[Datum],
        environment: Environment,
    ) -> Ran {
        self.block(name, environment, |machine, inner| machine.body(forms, inner))
    }

    /// Runs `work` in a block called `name`, or `nil`.
    pub fn block(
        &mut self,
        name: Option<&Symbol>,
        outer: Environment,
        work: impl FnOnce(&mut Self, Environment) -> Ran,
    ) -> Ran {
        let inner = self.heap.bind(Namespace::Block, name, Value::Nil, outer);
        let block = self.heap.find(Namespace::Block, name, inner);
        match work(self, inner) {
            Err(Unwind::Return(target, value)) if Some(target) == block => Ok(value),
            other => other,
        }
    }

    pub fn bind(
        &mut self,
        name: &Datum,
        value: Value,
        outer: Environment,
    ) -> Result<Environment, Unwind> {
        self.spend(1)?;
        match name.symbol() {
            Some(symbol)
                if symbol.interned_name().is_some_and(common_lisp::is_control_variable) =>
            {
                fault(format!(
                    "build-time Lisp has no {symbol}, so binding it would have no effect."
                ))
            }
            Some(symbol) if !symbol.is("t") => {
                Ok(self.heap.bind(Namespace::Variable, Some(symbol), value, outer))
            }
            _ => fault(format!("{} can't name a variable.", name.brief())),
        }
    }

    fn variable(&mut self, name: &Symbol, environment: Environment) -> Ran {
        if let Some(binding) = self.heap.find(Namespace::Variable, Some(name), environment) {
            return Ok(self.heap.bindings[binding].value);
        }
        let key = (name.home(), name.clone());
        if let Some(&known) = self.constants.get(&key) {
            return Ok(known);
        }
        if let Some(datum) = self.host.constant(name)? {
            let value = self.import(&datum)?;
            if let Some(ty) =
                self.constant.is_some().then(|| self.host.constant_type(name)).flatten()
            {
                self.give_type(value, ty, Provenance::Constant);
            }
            self.constants.insert(key, value);
            return Ok(value);
        }
        match name.interned_name() {
            Some("t") => Ok(self.truth(true)),
            known => match known.and_then(numeric::any_constant) {
                Some(constant) => Ok(self.number(constant)),
                None => fault(self.host.why_undefined(name).unwrap_or_else(|| format!(
                    "{name} has no value at build time. To refer to a shader variable, quote it or \
                     put it inside a backquote."
                ))),
            },
        }
    }

    fn compound(
        &mut self,
        form: &Datum,
        head: &Datum,
        operands: &[Datum],
        environment: Environment,
    ) -> Ran {
        if let Some(special) = head.symbol().and_then(Symbol::interned_name).and_then(|name| {
            special_forms::find(name)
                .or_else(|| iteration::find(name))
                .or_else(|| places::find(name))
        }) {
            // It may look at operands that it does not evaluate.
            self.spend(operands.len() / 4)?;
            return special(self, operands, environment);
        }
        let function = match self.find_function(head, environment)? {
            Some(function) => function,
            None => match self.macro_expansion(form)? {
                Some(expansion) => return self.evaluate(&expansion, environment),
                None => self.function(head, environment)?,
            },
        };
        let arguments = self.arguments(operands, environment)?;
        self.run(&function, &arguments)
    }

    /// What `form` expands to, if it is a call of one of the program's macros.
    pub fn macro_expansion(&mut self, form: &Datum) -> Result<Option<Datum>, Unwind> {
        let Some((name, _)) = form.call() else { return Ok(None) };
        let Some(definition) = self.host.macro_named(name)? else { return Ok(None) };
        let expansion = self.import(form).and_then(|call| self.run_macro(&definition, call))?;
        self.export_form(expansion, form.span).map(Some)
    }

    pub fn run_macro(&mut self, definition: &Macro, call: Value) -> Ran {
        let arguments = self.cdr(call)?;
        let inner =
            self.destructure(&definition.lambda_list, call, arguments, Environment::EMPTY)?;
        let expansion = self.named_body(Some(&definition.name), &definition.body, inner);
        self.several = None;
        expansion
    }

    pub fn arguments(
        &mut self,
        forms: &[Datum],
        environment: Environment,
    ) -> Result<Vec<Value>, Unwind> {
        forms.iter().map(|form| self.first_value(form, environment)).collect()
    }

    /// The function that a name or a lambda form stands for.
    pub fn function(
        &mut self,
        designator: &Datum,
        environment: Environment,
    ) -> Result<Callable, Unwind> {
        match (self.find_function(designator, environment)?, designator.symbol()) {
            (Some(function), _) => Ok(function),
            (None, Some(name)) => match self.constant.as_ref().map(|form| form.span) {
                Some(span) if self.host.is_shader_function(name, span)? => {
                    Ok(Callable::Shader(name.clone()))
                }
                _ => fault(self.lack(name)),
            },
            (None, None) => fault(format!(
                "{} is not the name of a function. To make a list of data, write (list ...).",
                designator.brief()
            )),
        }
    }

    pub fn find_function(
        &mut self,
        designator: &Datum,
        environment: Environment,
    ) -> Result<Option<Callable>, Unwind> {
        if let Some([lambda_list, body @ ..]) = designator.operands_of("lambda") {
            self.spend(body.len())?;
            let (lambda_list, body) = (lambda_list.clone(), body.into());
            return Ok(Some(Callable::Closure { name: None, lambda_list, body, environment }));
        }
        let Some(name) = designator.symbol() else { return Ok(None) };
        if let Some(Value::Function(local)) = self.local_function(designator, environment) {
            return Ok(Some(self.heap.functions[local].clone()));
        }
        if let Some(helper) = self.host.function(name)? {
            return Ok(Some(Callable::Closure {
                name: Some(helper.name.clone()),
                lambda_list: helper.lambda_list.clone(),
                body: helper.body.clone(),
                environment: Environment::EMPTY,
            }));
        }
        Ok((primitives::find(name.name()).map(Callable::Primitive))
            .or_else(|| Some(Callable::Numeric(name.clone(), numeric::find(name.name())?)))
            .or_else(|| {
                Some(Callable::Constructor(name.clone(), Ty::constructed_by(name.name())?))
            }))
    }

    /// What `flet` or `labels` has bound `name` to.
    pub fn local_function(&self, name: &Datum, environment: Environment) -> Option<Value> {
        let binding = self.heap.find(Namespace::Function, Some(name.symbol()?), environment)?;
        Some(self.heap.bindings[binding].value)
    }

    fn lack(&mut self, name: &Symbol) -> String {
        if let Some(why) = self.host.why_undefined(name) {
            return why;
        }
        if common_lisp::is_operator(name.name()) {
            return format!(
                "Common Lisp's {name} is missing from build-time Lisp. You can define it with \
                 DEFUN."
            );
        }
        format!(
            "build-time Lisp has no function {name}.{} DEFUN defines a function for macros. In a \
             constant or a :value, write a struct as (list :slot value ...).",
            suggestion(name.name(), primitives::all().map(|it| it.name))
        )
    }

    /// Calls a function, or the global function that a symbol names, for its first value.
    pub fn call(&mut self, callee: Value, arguments: &[Value]) -> Ran {
        let value = self.apply(callee, arguments);
        self.several = None;
        value
    }

    pub fn apply(&mut self, callee: Value, arguments: &[Value]) -> Ran {
        let function = match callee {
            Value::Function(function) => self.heap.functions[function].clone(),
            Value::Atom(atom) => {
                self.function(&self.heap.atoms[atom].clone(), Environment::EMPTY)?
            }
            other => return self.not_a(other, "a function"),
        };
        self.deeper(|machine| machine.run(&function, arguments))
    }

    fn run(&mut self, function: &Callable, arguments: &[Value]) -> Ran {
        match function {
            Callable::Primitive(primitive) if primitive.arity.contains(&arguments.len()) => {
                (primitive.run)(self, arguments)
            }
            Callable::Primitive(primitive) => fault(format!(
                "{} does not take {}.",
                primitive.name.to_uppercase(),
                counted(arguments.len(), "argument")
            )),
            Callable::Constructor(name, ty) => {
                let parts = arguments.iter().map(|&argument| self.export(argument, Span::NONE));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                match construct(*ty, &parts, Span::NONE) {
                    Ok(value) => self.import(&value),
                    Err(why)
                        if parts.iter().all(|it| it.symbol().is_none() && it.list().is_none()) =>
                    {
                        fault(why)
                    }
                    Err(why) => fault(format!(
                        "{why} To call {name} in shader code, put the call inside a backquote."
                    )),
                }
            }
            // Shader code extends Lisp's arithmetic to vectors, matrices and complex numbers.
            Callable::Numeric(name, _)
                if self.constant.is_some()
                    && arguments.iter().any(|&it| self.is_beyond_reals(it)) =>
            {
                self.call_shader(name, arguments)
            }
            Callable::Numeric(name, compute) => self.compute(name, *compute, arguments),
            Callable::Shader(name) => self.call_shader(name, arguments),
            &Callable::Complement(other) => {
                self.call(other, arguments).map(|it| self.truth(it == Value::Nil))
            }
            &Callable::Constantly(value) => Ok(value),
            Callable::Closure { name, lambda_list, body, environment } => {
                let list = self.list(arguments);
                let inner = self.destructure(lambda_list, list, list, *environment)?;
                if name.is_some() {
                    self.named_body(name.as_ref(), body, inner)
                } else {
                    self.body(body, inner)
                }
            }
        }
    }

    fn is_beyond_reals(&self, value: Value) -> bool {
        matches!(self.kind(value), Some(DatumKind::Complex(_)))
            || self.shader_calls.is_enum(value)
            || matches!(value, Value::Vector(it) if self.heap.constructors.contains_key(&it))
    }

    /// Calls the function of reals `name`, which must be one.
    pub fn arithmetic(&mut self, name: &str, arguments: &[Value]) -> Ran {
        let function = self.symbol(name);
        self.call(function, arguments)
    }

    pub fn compute(
        &mut self,
        name: &Symbol,
        compute: numeric::Function,
        arguments: &[Value],
    ) -> Ran {
        let reals =
            arguments.iter().map(|&argument| self.real(argument)).collect::<Result<Vec<_>, _>>()?;
        match compute(&reals) {
            Ok(Answer::Truth(holds)) => Ok(self.truth(holds)),
            Ok(Answer::Reals(reals)) => {
                let values: Vec<_> = reals.into_iter().map(|real| self.number(real)).collect();
                Ok(self.give(&values))
            }
            Err(Fault::Arithmetic(error)) => fault(format!("{error}.")),
            Err(Fault::Domain) => fault(format!(
                "{name} has no real result for {}.",
                base::reporter::listed(reals, "and")
            )),
        }
    }
}
