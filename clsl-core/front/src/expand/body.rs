//! The forms of a function's body: atoms, calls and macros. The special forms have a table.

use super::Expanded;
use super::namespace::{Definer, Definition, Global, Operator, Space};
use super::scope::{Body, Bound, Meaning};
use super::{Callee, DEFINING_FORMS, Expander, Node, NodeKind, Number, Standard};
use crate::builtins::{Calling, Special, advice_for_name, equivalent_name};
use crate::lisp::numeric;
use crate::types::Ty;
use base::arena::{Handle, Range};
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Budget, Refusable, Reported};
use base::spelling::{did_you_mean, nearest};
use base::syntax::{Datum, DatumKind, Home, Symbol};

/// The forms that only `sequences.clsl` has.
const INTERNAL: [&str; 3] = ["%alias", "%hold", "%whole"];

/// What stands at the head of a form.
enum Head {
    Special(&'static super::SpecialForm),
    Operator(Operator),
}

impl Expander<'_> {
    pub(super) fn node(&self, kind: NodeKind, form: &Datum) -> Node {
        Node { kind, form: form.clone(), policy: self.body.policy }
    }

    /// Moves `node` into the arena, for its parent.
    pub(super) fn child(&self, node: Node) -> Handle<Node> {
        self.nodes.borrow_mut().add(node)
    }

    pub(super) fn children(&self, mut nodes: Vec<Node>) -> Range<Node> {
        self.nodes.borrow_mut().add_from(&mut nodes, 0)
    }

    /// Takes a node back out of the arena, to stand among others.
    pub(super) fn take(&self, handle: Handle<Node>) -> Node {
        let node = &mut self.nodes.borrow_mut()[handle];
        Node {
            kind: std::mem::replace(&mut node.kind, NodeKind::Nil),
            form: node.form.clone(),
            ..*node
        }
    }

    /// A new node of `kind`, in the arena.
    pub(super) fn add(&self, kind: NodeKind, form: &Datum) -> Handle<Node> {
        self.child(self.node(kind, form))
    }

    /// Runs `expand`, then forgets the names and declarations that it added.
    pub(super) fn scoped<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> T {
        let Body { variables, operators, labels, policy, .. } = &self.body;
        let before = (variables.mark(), operators.mark(), labels.len(), *policy);
        let result = expand(self);
        self.body.variables.unbind_to(before.0);
        self.body.operators.unbind_to(before.1);
        self.body.labels.truncate(before.2);
        self.body.policy = before.3;
        result
    }

    pub(super) fn form(&mut self, form: &Datum) -> Node {
        self.body.depth += 1;
        self.body.forms += 1;
        let expanded = self.within_budget(form).and_then(|()| self.expand(form));
        self.body.depth -= 1;
        expanded.unwrap_or_else(|error| {
            self.note_scope(form);
            self.node(NodeKind::Refused(error), form)
        })
    }

    /// What `form` expands to, in the arena.
    pub(super) fn operand(&mut self, form: &Datum) -> Handle<Node> {
        let node = self.form(form);
        self.child(node)
    }

    pub(super) fn forms(&mut self, forms: &[Datum]) -> Range<Node> {
        self.forms_after(None, forms)
    }

    /// The `first` nodes, followed by those of `forms`.
    pub(super) fn forms_after(
        &mut self,
        first: impl IntoIterator<Item = Node>,
        forms: &[Datum],
    ) -> Range<Node> {
        let start = self.operands.len();
        self.operands.extend(first);
        for form in forms {
            let node = self.form(form);
            self.operands.push(node);
        }
        self.nodes.get_mut().add_from(&mut self.operands, start)
    }

    /// `forms` in order, for the values of the last.
    pub(super) fn progn(&mut self, forms: &[Datum], whole: &Datum) -> Handle<Node> {
        if let [only] = forms {
            return self.operand(only);
        }
        let nodes = self.forms(forms);
        self.add(NodeKind::Progn(nodes), whole)
    }

    fn within_budget(&mut self, form: &Datum) -> Refusable<()> {
        self.reporter.spend(Budget::Forms, 1, form)?;
        let Body { depth, forms, exhausted, expanding, .. } = &self.body;
        let limit = match exhausted {
            Some(error) => return Err(*error),
            None if *depth > limits::NESTING => {
                format!("forms nest deeper than the limit of {}", limits::NESTING)
            }
            None if *forms > limits::DEFINITION_FORMS => format!(
                "this definition has more forms than the limit of {}",
                limits::DEFINITION_FORMS
            ),
            None => return Ok(()),
        };
        let text = match expanding {
            Some(name) => format!(
                "{limit}, in the expansion of {name}. Does that macro expand into itself forever?"
            ),
            None => format!("{limit}. Move some of it into functions."),
        };
        let error = self.reporter.error(Kind::Limit, form, text);
        Err(*self.body.exhausted.insert(error))
    }

    fn expand(&mut self, form: &Datum) -> Refusable<Node> {
        let kind = match &form.kind {
            DatumKind::Real(real) => NodeKind::Number(Number::Real(real.clone())),
            DatumKind::Complex(parts) => NodeKind::Number(Number::Complex(parts.clone())),
            DatumKind::Keyword(_) => NodeKind::Quoted(form.clone().into()),
            DatumKind::Vector(items) => self.written_array(items)?,
            DatumKind::Constructed(value) => {
                let head = Datum {
                    kind: DatumKind::Symbol(self.symbols.intern(&value.constructor)),
                    ..*form
                };
                return self.compound(&head, &value.parts, form);
            }
            DatumKind::Symbol(name) => return self.variable(name, form),
            DatumKind::List(items) => match items.split_first() {
                Some((head, operands)) => return self.compound(head, operands, form),
                None => NodeKind::Nil,
            },
            DatumKind::Error => {
                return Err(self.reporter.unreadable(form).expect("the reader has reported it"));
            }
            DatumKind::Dotted(_) => {
                return Err(self.malformed(
                    form,
                    "a form can't contain a dot. Read a slot with its accessor, and a component \
                     with X or SWIZZLE.",
                ));
            }
            DatumKind::String(_) | DatumKind::Character(_) => {
                let text = "shader code has no strings or characters. A documentation string must \
                            come first in a definition's body, with a form after it.";
                return Err(self.reporter.error(Kind::Unsupported, form, text));
            }
        };
        Ok(self.node(kind, form))
    }

    /// The array that `#(...)` or a quoted list writes, whose items are data and not forms.
    pub(super) fn written_array(&mut self, items: &[Datum]) -> Expanded {
        let mut elements = Vec::new();
        for item in items {
            elements.push(match &item.kind {
                DatumKind::List(inner)
                    if inner.first().is_some_and(|first| first.symbol().is_none()) =>
                {
                    let array = self.written_array(inner)?;
                    self.node(array, item)
                }
                DatumKind::Real(_) | DatumKind::Complex(_) | DatumKind::Vector(_) => {
                    self.form(item)
                }
                _ if item.is("t") || item.is_nil() => self.form(item),
                _ => {
                    return Err(self.malformed(
                        item,
                        "nothing inside #(...) or a quote is evaluated, so it can contain only \
                         numbers. Write (vector ...).",
                    ));
                }
            });
        }
        Ok(NodeKind::Call(
            Callee::Builtin(crate::builtins::named("vector")),
            self.children(elements),
        ))
    }

    /// What `expansion` gives, where it stands for a use of the macro `name`.
    fn expansion(&mut self, name: &Symbol, expansion: &Datum) -> Node {
        let outer = self.body.expanding.replace(name.clone());
        let node = self.form(expansion);
        self.body.expanding = outer;
        node
    }

    /// The meaning of a local binding, which the occurrence `name` refers to.
    fn local<T>(&mut self, bound: Bound<T>, name: &Symbol) -> T {
        self.note_local_use(name, &bound.name);
        bound.meaning
    }

    fn variable(&mut self, name: &Symbol, form: &Datum) -> Refusable<Node> {
        let mut bound = self.body.variables.find_from(name, |it| self.can_bind(it, name)).cloned();
        if bound.is_none() {
            if let Some(global) = self.global_in(name.home(), (Space::Variable, name), form)? {
                return self.global_variable(global, form).map(|kind| self.node(kind, form));
            }
            bound = self.body.variables.find_any(name).cloned();
        }
        let kind = match bound.map(|bound| self.local(bound, name)) {
            Some(Meaning::Variable(variable)) => {
                self.note_use(variable, form);
                NodeKind::Variable(variable)
            }
            Some(Meaning::Uniform(uniform)) => NodeKind::Uniform(uniform),
            Some(Meaning::Slot(instance, slot)) => NodeKind::Slot(instance, slot),
            Some(Meaning::Macro(expansion)) => return Ok(self.expansion(name, &expansion)),
            Some(Meaning::Refused(error)) => return Err(error),
            None => self.free_variable(name, form)?,
        };
        Ok(self.node(kind, form))
    }

    fn global_variable(&mut self, global: Handle<Global>, form: &Datum) -> Expanded {
        match self.demand(global, form)? {
            Definition::Constant(constant) => self.constant(constant, form),
            Definition::Uniform(uniform) => {
                self.body.uniforms.push(uniform);
                Ok(NodeKind::Uniform(uniform))
            }
            Definition::Variable(variable) => {
                self.use_variable(variable, form);
                Ok(NodeKind::Global(variable))
            }
            _ => unreachable!("no other definition has a name of this space"),
        }
    }

    /// A name that has no binding or definition where it was written.
    fn free_variable(&mut self, name: &Symbol, form: &Datum) -> Expanded {
        let number = name.interned_name().and_then(numeric::any_constant);
        let standard = match number {
            Some(real) => Some(NodeKind::Number(real.into())),
            None if name.is("t") => Some(NodeKind::True),
            None => self.glam_constant(name),
        };
        if let Some(standard) = standard {
            return Ok(standard);
        }
        match self.global_in(self.site, (Space::Variable, name), form)? {
            Some(global) => self.global_variable(global, form),
            None if self.allows_unbound => Ok(NodeKind::Nil),
            None => Err(self.undefined_variable(name, form)),
        }
    }

    fn undefined_variable(&mut self, name: &Symbol, form: &Datum) -> Reported {
        let spelt = name.name();
        if let Some(error) = self.refuse_hidden(Space::Variable, form) {
            return error;
        }
        if spelt.starts_with('+')
            && let Some(error) = self.refuse_glam_name(name, form)
        {
            return error;
        }
        let defined = self.names.spellings(name.home(), Space::Variable, |_| true);
        let known = self.body.variables.names().chain(defined.iter().map(String::as_str));
        let meant = nearest(spelt, known.chain(numeric::CONSTANTS.iter().map(|&(name, _)| name)))
            .map(String::from);
        let nearest = did_you_mean(meant.as_ref());
        let advice = match spelt {
            "true" | "false" => " Lisp writes T and NIL.",
            "else" | "otherwise" => " For an else clause in COND, write T as its test.",
            "+" | "-" | "*" | "/" | "<" | ">" | "<=" | ">=" | "=" | "==" => {
                " An operator comes first, inside its own parentheses, as in (> (+ a b) 0)."
            }
            _ if spelt.starts_with("0x") => " Lisp writes hexadecimal as #xff.",
            _ if spelt.starts_with(|c: char| c.is_ascii_digit()) => {
                " Numbers have no suffixes: a literal takes its type from its context."
            }
            _ if spelt.starts_with("gl_") => {
                " Built-in inputs are functions, such as (fragment-coord) and (vertex-index), and \
                 outputs are the values that the shader returns."
            }
            _ if spelt.contains('.') => {
                " Read a component with (x v) or (swizzle v :xy), and a slot with its accessor."
            }
            _ if spelt
                .strip_prefix('-')
                .is_some_and(|rest| self.body.variables.names().any(|name| name == rest)) =>
            {
                " Negate with (- x)."
            }
            _ if !nearest.is_empty() => &nearest,
            _ if spelt.len() > 1
                && swizzle(name).is_none()
                && matches!(self.head(name, form), Ok(Some(Head::Operator(_)))) =>
            {
                " There is a function with that name: to call it, put it in parentheses with its \
                 arguments."
            }
            _ => {
                " Bind it with LET, or with LET* if a later binding uses it; or declare it as a \
                 parameter or with DEFINE-UNIFORM."
            }
        };
        let (text, meant) = (
            format!("there is no variable named {name}.{advice}"),
            meant.filter(|_| advice == nearest),
        );
        self.reporter
            .error_with(Kind::Undefined, form, text, &|it| it.replacing(form.span, meant.clone()))
    }

    /// What `name`, which is `written` at the head of a form, means there.
    fn head(&mut self, name: &Symbol, written: &Datum) -> Refusable<Option<Head>> {
        let operator = |it: Refusable<_>| it.map(|it| Some(Head::Operator(it)));
        if let Some(bound) =
            self.body.operators.find_from(name, |it| self.can_bind(it, name)).cloned()
        {
            return operator(self.local(bound, name));
        }
        let mut global = self.candidate(name.home(), (Space::Operator, name), written)?;
        // A shader is no operator, so it hides no built-in.
        if global.is_none_or(|it| self.names.globals[it].definer == Definer::Shader) {
            match self.standard_operator(name) {
                Some(Standard::Special(special)) => return Ok(Some(Head::Special(special))),
                Some(Standard::Callee(callee)) => return operator(Ok(Operator::Callee(callee))),
                None => {}
            }
            if let Some(bound) = self.body.operators.find_any(name).cloned() {
                return operator(self.local(bound, name));
            }
            global = self.candidate(self.site, (Space::Operator, name), written)?;
        }
        let global = global.filter(|&it| self.names.globals[it].definer != Definer::Shader);
        self.note_global_use(name, global);
        match global.map(|global| self.demand(global, written)).transpose()? {
            Some(Definition::Operator(found)) => operator(Ok(found)),
            // Last, since many short words are spelt with these letters.
            _ => Ok(swizzle(name).map(|callee| Head::Operator(Operator::Callee(callee)))),
        }
    }

    /// The function that `name` is, if it is one.
    pub(super) fn callee_named(
        &mut self,
        name: &Symbol,
        written: &Datum,
    ) -> Refusable<Option<Callee>> {
        let head = self.head(name, written)?;
        Ok(if let Some(Head::Operator(Operator::Callee(it))) = head { Some(it) } else { None })
    }

    fn standard_operator(&mut self, name: &Symbol) -> Option<Standard> {
        self.standard_meaning(name).or_else(|| {
            let spelt = name.interned_name()?;
            let glam = |it: &mut Self| it.glam_callee(spelt).filter(|_| !spelt.starts_with('+'));
            self.ready_made_function(name).or_else(|| glam(self)).map(Standard::Callee)
        })
    }

    fn compound(&mut self, head: &Datum, operands: &[Datum], form: &Datum) -> Refusable<Node> {
        let kind = match head.symbol() {
            Some(name) if name.home() == Home::BUNDLED && INTERNAL.contains(&name.name()) => {
                self.internal_form(name.name(), form, operands)?
            }
            Some(name) => match self.head(name, head)? {
                Some(Head::Operator(Operator::Callee(callee))) => {
                    self.call(callee, operands, form)?
                }
                Some(Head::Operator(Operator::Macro(definition))) => {
                    return self
                        .expand_macro(&definition, form)
                        .map(|expansion| self.expansion(name, &expansion));
                }
                Some(Head::Special(special)) => special.expand(self, form, operands)?,
                None => return Err(self.undefined_function(name, head, form)),
            },
            None if head.operands_of("lambda").is_some() => {
                NodeKind::Funcall(self.forms(form.list().unwrap_or_default()))
            }
            None => {
                let advice = infix_advice(form).unwrap_or_else(|| {
                    " Parentheses call a function; they are not used for grouping.".into()
                });
                let text = format!(
                    "a form must start with the name of a function, not with {}.{advice}",
                    head.brief()
                );
                return Err(self.malformed(form, text));
            }
        };
        Ok(self.node(kind, form))
    }

    fn call(&mut self, callee: Callee, operands: &[Datum], form: &Datum) -> Expanded {
        self.note(callee, form);
        if matches!(callee, Callee::Builtin(row)
        if matches!(row.calling, Calling::Special(
            Special::Quantifier(_) | Special::Reduce | Special::Gradient | Special::Jacobian
        ))) {
            return Ok(NodeKind::Call(callee, self.function_then_forms(operands)));
        }
        if let Some(place) = self.glam_place(callee, operands) {
            return Ok(place);
        }
        // (x + 1) is a call of X, but only by chance.
        let is_unbound = |first: &Datum| {
            first.symbol().is_some_and(|name| self.body.variables.find(name).is_none())
        };
        if let Some(advice) = infix_advice(form).filter(|_| is_unbound(&operands[0])) {
            return Err(self.malformed(
                form,
                format!("{} is written between its two operands.{advice}", operands[0]),
            ));
        }
        let call = NodeKind::Call(callee, self.forms(operands));
        Ok(match callee {
            Callee::Builtin(row) if row.calling == Calling::Special(Special::NearestHit) => {
                let call = self.node(call, form);
                NodeKind::Optional(self.child(call))
            }
            _ => call,
        })
    }

    fn note(&mut self, callee: Callee, form: &Datum) {
        match callee {
            Callee::Function(function) => self.body.calls.push((function, form.clone())),
            Callee::Local(local) => self.body.unused_functions.retain(|it| it.0 != local),
            _ => {}
        }
    }

    /// Operands of which the first is a function. Rust's lexer stops `#'<`, so there `<` will do.
    pub(super) fn function_then_forms(&mut self, operands: &[Datum]) -> Range<Node> {
        let Some((first, rest)) = operands.split_first() else { return Range::EMPTY };
        let name = match first.operands_of("quote") {
            Some([name]) => Some(name),
            _ => Some(first).filter(|name| {
                name.symbol().is_some_and(|name| self.body.variables.find(name).is_none())
            }),
        };
        let function = match name.map(|name| self.function_named(name, first)) {
            Some(kind) => self.node(kind.unwrap_or_else(NodeKind::Refused), first),
            None => self.form(first),
        };
        self.forms_after([function], rest)
    }

    /// What `(function designator)` gives.
    pub(super) fn function_named(&mut self, designator: &Datum, form: &Datum) -> Expanded {
        if let Some(rest) = designator.operands_of("lambda") {
            return self.lambda(designator, rest);
        }
        let name = self.name(designator, "a function")?;
        match self.head(&name, designator)? {
            Some(Head::Operator(Operator::Callee(callee))) => {
                self.note(callee, form);
                Ok(NodeKind::Function(callee))
            }
            Some(Head::Special(special)) if special.name == "values" => {
                Ok(NodeKind::Function(Callee::Builtin(&crate::builtins::VALUES)))
            }
            None => Err(self.undefined_function(&name, designator, form)),
            _ => Err(self.reporter.error(
                Kind::Type,
                form,
                format!(
                    "{name} is a macro or a special form in shader code, so it can't be passed as \
                     a function. Wrap it in a LAMBDA."
                ),
            )),
        }
    }

    fn undefined_function(&mut self, name: &Symbol, written: &Datum, form: &Datum) -> Reported {
        let spelt = name.name();
        self.note_scope(form);
        let is_shader = self.definer(Space::Operator, name) == Some(Definer::Shader);
        let hidden = (!is_shader).then(|| self.refuse_hidden(Space::Operator, written)).flatten();
        if let Some(error) = hidden.or_else(|| self.refuse_glam_name(name, form)) {
            return error;
        }
        let constructors: Vec<_> = Ty::numeric()
            .filter(|ty| !matches!(ty, Ty::Scalar(_)))
            .filter_map(Ty::keyword)
            .collect();
        let [is_type, is_helper] =
            [Space::Type, Space::Helper].map(|it| self.definer(it, name).is_some());
        let defined =
            self.names.spellings(name.home(), Space::Operator, |it| it != Definer::Shader);
        let defined = self.body.operators.names().chain(defined.iter().map(String::as_str));
        let known = defined
            .chain(crate::builtins::all().map(|row| row.name))
            .chain(self.special_forms.iter().map(|form| form.name))
            .chain(constructors.iter().map(String::as_str));
        let mut meant = None;
        let advice = match (infix_advice(form), advice_for_name(spelt)) {
            (Some(infix), _) => infix,
            _ if self.body.variables.find(name).is_some() => format!(
                " {name} is a variable: write it without parentheses, or read an element with AREF."
            ),
            _ if is_helper => {
                " DEFUN defines it for macros and constants, at build time. DEFINE-FUNCTION \
                 defines a function of shader code."
                    .into()
            }
            _ if is_shader => {
                " It is a shader, which can't be called. Move the code that you need into a \
                 function, or run its program from a Rust test with the cpu feature."
                    .into()
            }
            _ if is_type => " It is a type. To create a struct, call MAKE- followed by its name, \
                             with a keyword before each slot's value. A type alias has no \
                             constructor of its own."
                .into(),
            _ if DEFINING_FORMS.iter().any(|&(each, ..)| each == spelt) => {
                " Definitions are only allowed at the top level. Is a closing parenthesis missing \
                 before this one?"
                    .into()
            }
            (_, Some(advice)) => {
                meant = equivalent_name(spelt).map(String::from);
                format!(" {advice}")
            }
            _ if crate::common_lisp::is_operator(spelt) => {
                " Common Lisp has it, but shader code does not.".into()
            }
            _ => {
                meant = nearest(spelt, known).map(String::from);
                did_you_mean(meant.as_ref())
            }
        };
        let text = format!("there is no function named {name}.{advice}");
        self.reporter.error_with(Kind::Undefined, form, text, &|it| {
            it.replacing(written.span, meant.clone())
        })
    }
}

/// The function that `name` is, if it names one to four components.
fn swizzle(name: &Symbol) -> Option<Callee> {
    let (name, mut letters) = (name.interned_name()?.as_bytes(), [0; 4]);
    letters.get_mut(..name.len())?.copy_from_slice(name);
    let is_within = |set: &[u8; 4]| name.iter().all(|letter| set.contains(letter));
    (!name.is_empty() && (is_within(b"xyzw") || is_within(b"rgba")))
        .then_some(Callee::Swizzle(letters))
}

/// How to write `form`, if it has an operator between two operands.
fn infix_advice(form: &Datum) -> Option<String> {
    let [left, operator, right, ..] = form.list()? else { return None };
    let ours = match operator.symbol()?.name() {
        same @ ("+" | "-" | "*" | "/" | "<" | ">" | "<=" | ">=") => same,
        "==" => "=",
        "!=" => "/=",
        "=" => "setf",
        "+=" => "incf",
        "-=" => "decf",
        "%" => "rem",
        "&&" => "and",
        _ => return None,
    };
    Some(format!(
        " In Lisp the operator comes first: ({ours} {} {}).",
        left.brief().to_lowercase(),
        right.brief().to_lowercase()
    ))
}
