//! Functions, global and local, and macros.

use crate::index::EntityKind;
use std::rc::Rc;

use super::Expanded;
use super::namespace::{Definer, Global, Operator};
use super::options::name_and_rest;
use super::scope::Body;
use super::{
    Callee, Expander, Function, FunctionKind, LocalFunction, Node, NodeKind, Parameter, Passing,
    Variable,
};
use crate::lisp::Macro;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Refusable, all_of};
use base::syntax::{Datum, DatumKind, Symbol};

type Parameters = Refusable<Vec<Parameter>>;

impl Expander<'_> {
    /// The handle of the function `global`, whose body is expanded later.
    pub(super) fn reserve(&mut self, global: Handle<Global>) -> Handle<Function> {
        let Global { name, form, .. } = &self.names.globals[global];
        let handle = self.definitions.functions.add(Function {
            name: name.clone(),
            kind: FunctionKind::Reserved,
            parameters: Vec::new(),
            body: self.node(NodeKind::Nil, form),
            last_form: form.clone(),
            variables: Default::default(),
            locals: Default::default(),
            calls: Vec::new(),
            uniforms: Vec::new(),
            refused: None,
            external: None,
        });
        self.unexpanded.insert(handle, global);
        self.reserved.insert(global, handle);
        handle
    }

    /// Expands the function that was reserved as `handle`, unless that has begun.
    pub(super) fn expand_function(&mut self, handle: Handle<Function>) {
        let Some(global) = self.unexpanded.remove(&handle) else { return };
        let (name, form) = (self.outer_name(global), self.names.globals[global].form.clone());
        let define = match self.names.globals[global].definer {
            Definer::Variable => Self::initializer,
            _ if form.operands_of("define-external-function").is_some() => Self::define_external,
            _ => Self::define_function,
        };
        self.definitions.functions[handle] =
            self.within(Some(name.clone()), &form, |it| define(it, &name, &form));
    }

    pub(super) fn define_function(&mut self, name: &Symbol, form: &Datum) -> Function {
        let (_, rest) = name_and_rest(form);
        let kind = if self.is_bundled { FunctionKind::Bundled } else { FunctionKind::Defined };
        self.function_of((name, kind), rest.get(1..).unwrap_or_default(), form, |expander| {
            match rest.first() {
                Some(lambda_list) => expander.parameters(lambda_list, form),
                None => Err(expander
                    .malformed(form, "write (define-function name (parameter ...) form ...).")),
            }
        })
    }

    /// Adds a function of no parameters whose body is `form`.
    pub(super) fn define_form(&mut self, form: &Datum) {
        let name = self.symbols.fresh("form");
        let function =
            self.function_of((&name, FunctionKind::Form), std::slice::from_ref(form), form, |_| {
                Ok(Vec::new())
            });
        self.definitions.functions.add(function);
    }

    /// Expands a function's `body`, after `bind` has bound its parameters.
    pub(super) fn function_of(
        &mut self,
        (name, kind): (&Symbol, FunctionKind),
        body: &[Datum],
        form: &Datum,
        bind: impl FnOnce(&mut Self) -> Parameters,
    ) -> Function {
        self.body.macro_calls.clear();
        (self.body.policy, self.body.is_open) = (self.policy, true);
        // Its block has the name that is written, which a library's importer may know by another.
        let written = form.list().and_then(|items| items.get(1)?.symbol());
        let block = written.filter(|_| kind != FunctionKind::Form).unwrap_or(name);
        let (parameters, last_form) = (bind(self), body.last().unwrap_or(form).clone());
        let body = match parameters {
            // With no name bound, every variable would be a further mistake.
            Err(error) if self.body.variables.mark() == 0 => {
                self.node(NodeKind::Refused(error), form)
            }
            _ => self.function_body(Some(block), 0, body, form),
        };
        self.warn_of_unused_bindings();
        let Body { declared: variables, locals, calls, uniforms, .. } = self.body.restart();
        let refused = parameters.as_ref().err().copied();
        Function {
            name: name.clone(),
            kind,
            parameters: parameters.unwrap_or_default(),
            body,
            last_form,
            variables,
            locals,
            calls,
            uniforms,
            refused,
            external: None,
        }
    }

    /// A body after its documentation string, in a block called `name`. Its parameters are the
    /// variables from `first_bound` on.
    fn function_body(
        &mut self,
        name: Option<&Symbol>,
        first_bound: usize,
        body: &[Datum],
        form: &Datum,
    ) -> Node {
        // A string that is the last form is a value, not documentation.
        let is_preamble =
            |item: &&Datum| item.string().is_some() || item.operands_of("declare").is_some();
        let preamble = body[..body.len().saturating_sub(1)].iter().take_while(is_preamble).count();
        let is_code =
            |(index, item): &(usize, &Datum)| item.string().is_none() || *index >= preamble;
        let forms: Vec<_> =
            body.iter().enumerate().filter(is_code).map(|(_, item)| item.clone()).collect();
        let Some(name) = name else {
            return self.declaring_body(first_bound, Vec::new(), &forms, form);
        };
        let label = self.bind_label(Some(name));
        let inner = self.declaring_body(first_bound, Vec::new(), &forms, form);
        self.node(NodeKind::Block(label, self.child(inner)), form)
    }

    pub(super) fn lambda_list<'d>(&mut self, datum: &'d Datum) -> Refusable<&'d [Datum]> {
        match datum.list() {
            Some(items) if items.len() > limits::PARAMETERS => Err(self.reporter.error(
                Kind::Limit,
                datum,
                format!("there are more parameters here than the limit of {}.", limits::PARAMETERS),
            )),
            Some([name, ty]) if name.symbol().is_some() && ty.keyword().is_some() => Err(self
                .malformed(
                    datum,
                    format!(
                        "each parameter needs its own parentheses: write ({}).",
                        datum.source_text()
                    ),
                )),
            Some(items) => Ok(items),
            None => Err(self.malformed(
                datum,
                "expected a list of parameters here, as in ((uv :vec2) (scale :float)), or () for \
                 none.",
            )),
        }
    }

    fn parameters(&mut self, lambda_list: &Datum, form: &Datum) -> Parameters {
        let (mark, mut passing) = (self.body.variables.mark(), Passing::Required);
        let each = self.lambda_list(lambda_list)?.iter().map(|item| {
            passing = match item.symbol().map(Symbol::name) {
                Some("&optional") if passing < Passing::Optional => Passing::Optional,
                Some("&key") if passing < Passing::Key => Passing::Key,
                Some(marker) if marker.starts_with('&') => {
                    let text = format!(
                        "{item} is not allowed here: a function's required parameters come first, \
                         then the &optional ones, and then the &key ones."
                    );
                    return Err(self.reporter.error(Kind::Unsupported, item, text));
                }
                _ => {
                    let parameter = self.parameter(item, passing, mark);
                    let parameter =
                        parameter.inspect_err(|&error| self.bind_refused(item, error))?;
                    self.expect_use(parameter.variable, form);
                    return Ok(Some(parameter));
                }
            };
            Ok(None)
        });
        Ok(all_of(each)?.into_iter().flatten().collect())
    }

    fn parameter(&mut self, item: &Datum, passing: Passing, mark: usize) -> Refusable<Parameter> {
        if let Some([name, ty @ .., key, value]) = item.list().filter(|items| items.len() <= 4)
            && key.keyword() == Some("inout")
        {
            if passing != Passing::Required {
                let text = "only a required parameter can be :inout, because a default value is \
                            not a place.";
                return Err(self.malformed(item, text));
            }
            // A place may be a storage buffer, whose length the game decides.
            let is_reference = self.flag(Some(value))?;
            let named = if is_reference { Self::any_type } else { Self::sized_type };
            let ty = ty.first().map(|designator| named(self, designator)).transpose()?;
            return Ok(Parameter {
                is_reference,
                ..Parameter::required(self.bind_distinct(mark, name, ty)?)
            });
        }
        if passing == Passing::Required {
            return self.typed_name(item, mark).map(Parameter::required);
        }
        let (name, default, supplied) = match item.list() {
            None => (item, self.node(NodeKind::Nil, item), None),
            Some([name, default, supplied @ ..])
                if supplied.len() <= 1 && default.keyword().is_none() =>
            {
                (name, self.form(default), supplied.first())
            }
            Some(_) => {
                return Err(self.malformed(
                    item,
                    "an &optional or &key parameter is written (name default) or ((name type) \
                     default).",
                ));
            }
        };
        let variable = self.typed_name(name, mark)?;
        let supplied = supplied.map(|name| self.bind_distinct(mark, name, None)).transpose()?;
        Ok(Parameter { variable, passing, is_reference: false, default: Some(default), supplied })
    }

    /// Binds `name` or `(name type)`, in a lambda list whose bindings start at `mark`.
    fn typed_name(&mut self, item: &Datum, mark: usize) -> Refusable<Handle<Variable>> {
        let (name, ty) = match item.list() {
            Some([name, designator]) => (name, Some(self.sized_type(designator)?)),
            Some(_) => {
                return Err(self.malformed(
                    item,
                    "a parameter is written (name type), as in (uv :vec2), or (name type :inout \
                     t).",
                ));
            }
            None => (item, None),
        };
        self.bind_distinct(mark, name, ty)
    }

    /// The macro whose lambda list and body are `rest`.
    pub(super) fn macro_of(
        &mut self,
        name: &Symbol,
        rest: &[Datum],
        form: &Datum,
    ) -> Refusable<Rc<Macro>> {
        self.reporter.unreadable(form).map_or(Ok(()), Err)?;
        match rest {
            [
                lambda_list @ Datum { kind: DatumKind::List(_) | DatumKind::Dotted(_), .. },
                body @ ..,
            ] => Ok(Rc::new(Macro {
                name: name.clone(),
                lambda_list: lambda_list.clone(),
                body: body.into(),
                faults: Default::default(),
            })),
            _ => Err(self.malformed(
                form,
                "the name must be followed by a lambda list (the parameters), and then the body.",
            )),
        }
    }

    /// Expands a local function whose lambda list and body are `rest`, and fills in its `handle`.
    fn local_function(
        &mut self,
        handle: Handle<Option<LocalFunction>>,
        name: Option<&Symbol>,
        rest: &[Datum],
        form: &Datum,
    ) -> Refusable<()> {
        let [lambda_list, body @ ..] = rest else {
            return Err(
                self.malformed(form, "a function needs a list of parameters, or () for none.")
            );
        };
        let (parameters, body) = self.scoped(|expander| {
            let first_bound = expander.body.declared.len();
            let parameters = expander.parameters(lambda_list, form)?;
            Ok((parameters, expander.function_body(name, first_bound, body, form)))
        })?;
        let name = name.cloned().unwrap_or_else(|| self.symbols.intern("lambda"));
        self.body.locals[handle] = Some(LocalFunction { name, parameters, body });
        Ok(())
    }

    pub(super) fn lambda(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let handle = self.body.locals.add(None);
        self.local_function(handle, None, operands, form)?;
        Ok(NodeKind::Function(Callee::Local(handle)))
    }

    /// The `(name lambda-list form ...)` of each function or macro that a form defines.
    fn local_definitions<'d>(
        &mut self,
        list: &'d Datum,
    ) -> Refusable<Vec<(Symbol, &'d [Datum], &'d Datum)>> {
        let mut all: Vec<(Symbol, _, _)> = Vec::new();
        for definition in list.list().unwrap_or(std::slice::from_ref(list)) {
            let Some([written, rest @ ..]) = definition.list() else {
                return Err(self.malformed(
                    definition,
                    "each definition here is written (name (parameter ...) form ...), and they all \
                     go inside one list.",
                ));
            };
            let name = self.new_name(written, "a function")?;
            self.may_name_an_operator(&name, written)?;
            if all.iter().any(|(other, ..)| *other == name) {
                let text = format!("{name} is defined twice here.");
                return Err(self.reporter.error(Kind::Duplicate, written, text));
            }
            all.push((name, rest, definition));
        }
        Ok(all)
    }

    /// `flet`, or `labels` if the functions are to see one another.
    pub(super) fn local_functions(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        mutual: bool,
    ) -> Expanded {
        let definitions = self.local_definitions(&operands[0])?;
        let handles: Vec<_> = definitions.iter().map(|_| self.body.locals.add(None)).collect();
        for ((_, _, definition), &handle) in definitions.iter().zip(&handles) {
            let written =
                definition.list().and_then(<[_]>::first).filter(|it| self.expects_use(it, form));
            self.body.unused_functions.extend(written.map(|written| (handle, written.clone())));
        }
        let bind = |expander: &mut Self| {
            for ((name, _, form), &handle) in definitions.iter().zip(&handles) {
                expander.note_operator(name, EntityKind::LocalFunction, form);
                expander
                    .body
                    .operators
                    .bind(name.clone(), Ok(Operator::Callee(Callee::Local(handle))));
            }
        };
        self.scoped(|expander| {
            if mutual {
                bind(expander);
            }
            let defined = definitions.iter().zip(&handles).map(|((name, rest, form), &handle)| {
                expander.local_function(handle, Some(name), rest, form)
            });
            all_of(defined)?;
            bind(expander);
            let body = expander.declaring_body(
                expander.body.declared.len(),
                Vec::new(),
                &operands[1..],
                form,
            );
            Ok(NodeKind::WithFunctions(handles.clone(), expander.child(body)))
        })
    }

    pub(super) fn macrolet(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let definitions = self.local_definitions(&operands[0])?;
        self.scoped(|expander| {
            for (name, rest, form) in definitions {
                let definition = expander.macro_of(&name, rest, form).map(Operator::Macro);
                expander.note_operator(&name, EntityKind::LocalMacro, form);
                expander.body.operators.bind(name, definition);
            }
            Ok(expander
                .declaring_body(expander.body.declared.len(), Vec::new(), &operands[1..], form)
                .kind)
        })
    }
}
