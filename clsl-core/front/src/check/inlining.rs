//! Lambda lists, and the functions that stand in line at their calls: local ones, and those that
//! are given a function, a storage image or a place.

use super::binding::Initial;
use super::{
    Activation, Binding, Checked, Checker, Closure, Expr, ExprKind, Place, Root, Stop, VariableKind,
};
use crate::expand::{self, Callee, LocalFunction, Node, Parameter, Passing};
use base::arena::Handle;
use base::diagnostic::Kind;

type Local = Handle<Option<LocalFunction>>;

/// A call's arguments in the order that they are written, each with its parameter's position.
pub(super) type Matched<'n> = Vec<(usize, &'n Node)>;

impl<'a> Checker<'a> {
    /// Which of `parameters`, of the function `name` in `source`, each of `arguments` is for.
    pub(super) fn match_arguments<'n>(
        &mut self,
        name: &str,
        source: &expand::Function,
        parameters: &[Parameter],
        arguments: &'n [Node],
        at: &Node,
    ) -> Checked<Matched<'n>> {
        let count =
            |passing| parameters.iter().filter(|parameter| parameter.passing <= passing).count();
        let (required, positional) = (count(Passing::Required), count(Passing::Optional));
        let names = |range: &[Parameter]| {
            range
                .iter()
                .map(|parameter| source.variables[parameter.variable].name.name())
                .collect::<Vec<_>>()
        };
        if arguments.len() < required
            || (arguments.len() > positional && positional == parameters.len())
        {
            let sections = [
                ("", &parameters[..required]),
                ("&optional ", &parameters[required..positional]),
                ("&key ", &parameters[positional..]),
            ];
            let sections = sections
                .iter()
                .filter(|(_, range)| !range.is_empty())
                .map(|(marker, range)| format!("{marker}{}", names(range).join(" ")));
            return self.refuse_count(
                &name.to_uppercase(),
                &sections.collect::<Vec<_>>().join(" "),
                arguments.len(),
                at,
            );
        }
        let (by_position, by_keyword) = arguments.split_at(positional.min(arguments.len()));
        let mut matched: Matched = by_position.iter().enumerate().collect();
        if !by_keyword.is_empty() {
            self.note_keywords(by_keyword, |index, keyword| {
                let mut keys =
                    parameters[positional..].iter().map(|it| &source.variables[it.variable]);
                index.defined_by(&keys.find(|key| key.name == *keyword)?.name)
            });
            let keyed = self.keyword_arguments(
                &name.to_uppercase(),
                &names(&parameters[positional..]),
                by_keyword,
            )?;
            matched
                .extend(keyed.into_iter().map(|(position, value)| (positional + position, value)));
        }
        Ok(matched)
    }

    /// `body`, after the parameters that are not among the `given` positions get their defaults.
    pub(super) fn with_defaults(
        &mut self,
        parameters: &[Parameter],
        given: &[usize],
        body: &Node,
    ) -> Checked<Expr> {
        self.with_prelude(body, |checker, prelude| {
            for (position, parameter) in parameters.iter().enumerate() {
                let is_given = given.contains(&position);
                if let Some(default) = parameter.default.as_ref().filter(|_| !is_given) {
                    prelude.push(checker.bind_form(&[parameter.variable], default, default)?);
                }
                if let Some(supplied) = parameter.supplied {
                    checker.set_binding(supplied, Binding::Leaf(Expr::boolean(is_given, body)));
                }
            }
            Ok(checker.expr(body)?)
        })
    }

    /// What each argument gives. One may call this same function, so none is bound until all are
    /// checked.
    fn initials(
        &mut self,
        source: &expand::Function,
        parameters: &[Parameter],
        matched: &Matched,
        at: &Node,
    ) -> Checked<Vec<Initial>> {
        let mut statics = Vec::new();
        let values = self.each(
            matched.iter().map(|&(_, argument)| argument),
            at,
            |checker, position, argument| {
                let parameter = &parameters[matched[position].0];
                let variable = &source.variables[parameter.variable];
                let initial = match parameter.is_reference {
                    true => checker.reference(variable, argument)?,
                    false => checker.initial_value(variable.declared, argument)?,
                };
                let (make, binding, statement): (fn(_, _) -> _, _, _) = match initial {
                    Initial::Values(expr) => return checker.first_value(expr),
                    Initial::Static(binding, statement) => (Initial::Static, binding, statement),
                    Initial::Reference(binding, statement) => {
                        (Initial::Reference, binding, statement)
                    }
                };
                statics.push((position, make, binding));
                Ok(statement)
            },
        )?;
        let mut statics = statics.into_iter().peekable();
        let initial = |(position, expr)| match statics.next_if(|it| it.0 == position) {
            Some((_, make, binding)) => make(binding, expr),
            None => Initial::Values(expr),
        };
        Ok(values.into_iter().enumerate().map(initial).collect())
    }

    /// Binds `parameters` to `initials`, and gives `body`. Those belong to `activation`.
    fn enter(
        &mut self,
        activation: usize,
        (parameters, body): (&[Parameter], &Node),
        matched: &Matched,
        initials: Vec<Initial>,
        at: &Node,
    ) -> Checked<Expr> {
        let caller = std::mem::replace(&mut self.frame.current, activation);
        self.frame.inlined += 1;
        let inlined = self.with_prelude(at, |checker, prelude| {
            for (&(position, argument), initial) in matched.iter().zip(initials) {
                let bound =
                    checker.bind(&[parameters[position].variable], initial, argument, at)?;
                if let ExprKind::Bind(variables, _) = &bound.kind {
                    for &(_, variable) in variables.iter() {
                        checker.frame.variables[variable].is_parameter = true;
                    }
                    checker.frame.suspects.insert(at.form.span, at.form.clone());
                }
                prelude.push(bound);
            }
            checker.with_defaults(
                parameters,
                &matched.iter().map(|&(position, _)| position).collect::<Vec<_>>(),
                body,
            )
        });
        self.frame.inlined -= 1;
        self.frame.current = caller;
        inlined
    }

    /// A call of the local function `handle` of `activation`.
    pub(super) fn inline_local(
        &mut self,
        handle: Local,
        mut activation: usize,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let source = self.frame.activations[activation].source;
        let local = |handle: Local| {
            source.locals[handle].as_ref().expect("a refused local function has no calls")
        };
        let function = local(handle);
        self.frame.activations[activation].called.insert(handle);
        let open = self.frame.activations[activation].open.clone();
        if let Some(first) = open.iter().position(|&each| each == handle) {
            // A function that is given a lambda may be called again within it, as a nested loop is.
            if !arguments
                .iter()
                .any(|argument| matches!(self.static_binding(argument), Some(Binding::Function(_))))
            {
                let cycle: Vec<_> =
                    open[first..].iter().map(|&each| local(each).name.to_string()).collect();
                return self.refuse(Kind::Recursion, at, super::functions::recursion(&cycle));
            }
            self.frame
                .activations
                .push(Activation { outer: Some(activation), ..Activation::of(source) });
            activation = self.frame.activations.len() - 1;
        }
        let matched = self.match_arguments(
            function.name.name(),
            source,
            &function.parameters,
            arguments,
            at,
        )?;
        let initials = self.initials(source, &function.parameters, &matched, at)?;
        self.frame.activations[activation].open.push(handle);
        let inlined =
            self.enter(activation, (&function.parameters, &function.body), &matched, initials, at);
        self.frame.activations[activation].open.pop();
        inlined
    }

    /// A call of a shader function whose body stands here, with the caller's functions and places.
    pub(super) fn inline_function(
        &mut self,
        source: &'a expand::Function,
        matched: &Matched,
        at: &Node,
    ) -> Checked<Expr> {
        let initials = self.initials(source, &source.parameters, matched, at)?;
        self.frame.activations.push(Activation::of(source));
        let activation = self.frame.activations.len() - 1;
        self.instantiating(source, at, |checker| {
            checker.enter(activation, (&source.parameters, &source.body), matched, initials, at)
        })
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
            let function = source.locals[handle]
                .as_ref()
                .filter(|_| self.look_up(|activation| activation.called.get(&handle)).is_none());
            let Some(types) =
                function.and_then(|function| source.required_types(&function.parameters))
            else {
                continue;
            };
            let stand_in = |ty| {
                let temporary = self.new_variable(None, VariableKind::Reference);
                self.stand_in(Binding::Place(Place::whole(Root::Variable(temporary), ty)), at)
            };
            let arguments: Vec<_> = types.into_iter().map(stand_in).collect();
            // It never runs, so it asks nothing of the shader and gives no block a value.
            let before = (std::mem::take(&mut self.frame.uses), self.frame.returned.clone());
            if let Err(refused @ Stop::Refused(_)) =
                self.call(self.closure(Callee::Local(handle)), &arguments, at)
            {
                checked = Err(refused);
            }
            (self.frame.uses, self.frame.returned) = before;
        }
        checked
    }

    /// `callee`, as the form being checked names it.
    pub(super) fn closure(&self, callee: Callee) -> Closure {
        Closure { callee, activation: self.frame.current }
    }
}
