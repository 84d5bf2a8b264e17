//! The special forms that bind variables, and those that assign places.

use super::Expanded;
use super::namespace::{Definer, Space};
use super::scope::Meaning;
use super::{Expander, Node, NodeKind, Number, Usage, Variable};
use crate::index::EntityKind;
use crate::lisp::numeric;
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::few::Few;
use base::limits;
use base::reporter::{Refusable, Reported, all_of};
use base::syntax::{Datum, Symbol};

impl Expander<'_> {
    /// The name that `written` is, if a variable or a definition of one may have it.
    pub(super) fn bindable_name(&mut self, written: &Datum) -> Refusable<Symbol> {
        // Shaders often call a parameter T, and in Lisp it is the constant true.
        if written.is("t")
            || written
                .symbol()
                .and_then(Symbol::interned_name)
                .and_then(numeric::constant)
                .is_some()
        {
            return Err(self.malformed(
                written,
                format!(
                    "{written} is one of Lisp's constants, so it can't be the name of a variable. \
                     Choose another name."
                ),
            ));
        }
        self.new_name(written, "a variable")
    }

    /// The name that `written` is, if a local variable may have it.
    pub(super) fn variable_name(&mut self, written: &Datum) -> Refusable<Symbol> {
        let name = self.bindable_name(written)?;
        let definer = self.definer(Space::Variable, &name);
        if matches!(definer, Some(Definer::Constant | Definer::Switch | Definer::Specialization)) {
            let text = format!("{name} is a constant, so it can't also be the name of a variable.");
            return Err(self.reporter.error(Kind::Duplicate, written, text));
        }
        if matches!(definer, Some(Definer::Shared | Definer::Variable)) {
            let text = match definer {
                Some(Definer::Shared) => {
                    format!("{name} is a shared variable, so it can't name a local one too.")
                }
                _ => format!(
                    "{name} is a variable of DEFINE-VARIABLE, which only LET, LET* and \
                     MULTIPLE-VALUE-BIND bind. Choose another name here."
                ),
            };
            return Err(self.reporter.error(Kind::Duplicate, written, text));
        }
        if definer.is_some() {
            let text = format!(
                "{name} is a global uniform, defined by DEFINE-UNIFORM. In Lisp, binding it would \
                 change it for every function called from here, which a GPU can't do. Choose \
                 another name."
            );
            return Err(self.reporter.error(Kind::Duplicate, written, text));
        }
        Ok(name)
    }

    /// The same, unless one form binds it twice, where that form's bindings start at `mark`.
    pub(super) fn distinct_name(&mut self, mark: usize, written: &Datum) -> Refusable<Symbol> {
        let name = self.variable_name(written)?;
        if self.body.variables.bound_since(mark, &name) {
            let text = format!(
                "{name} is bound twice here. Rename one, or use LET* to bind them one after \
                 another."
            );
            return Err(self.reporter.error(Kind::Duplicate, written, text));
        }
        Ok(name)
    }

    /// Binds a name that must differ from those bound since `mark`.
    pub(super) fn bind_distinct(
        &mut self,
        mark: usize,
        written: &Datum,
        declared: Option<Ty>,
    ) -> Refusable<Handle<Variable>> {
        self.distinct_name(mark, written)?;
        self.bind_new(written, declared)
    }

    pub(super) fn bind_new(
        &mut self,
        written: &Datum,
        declared: Option<Ty>,
    ) -> Refusable<Handle<Variable>> {
        let name = self.variable_name(written)?;
        let variable = self.body.declared.add(Variable {
            name: name.clone(),
            form: written.clone(),
            declared,
            usage: Usage::Settled,
        });
        self.bind_name(name, Meaning::Variable(variable));
        Ok(variable)
    }

    /// Gives `name` a `meaning` for the rest of the scope.
    pub(super) fn bind_name(&mut self, name: Symbol, meaning: Meaning) {
        self.note_binding(&name, EntityKind::Variable);
        self.body.variables.bind(name, meaning);
    }

    /// A variable that no code can name.
    pub(super) fn hidden_variable(&mut self, name: &str, form: &Datum) -> Handle<Variable> {
        self.body.declared.add(Variable {
            name: self.symbols.fresh(name),
            form: form.clone(),
            declared: None,
            usage: Usage::Settled,
        })
    }

    /// Binds the name of a refused binding all the same, so that using it is no second mistake.
    pub(super) fn bind_refused(&mut self, binding: &Datum, error: Reported) {
        if let Some(name) = binding.symbol().or(binding.call().map(|(name, _)| name)) {
            self.bind_name(name.clone(), Meaning::Refused(error));
        }
    }

    /// Binds each of the `names` of `form`, which must differ. What binds any of them dynamically
    /// joins `later`.
    fn bind_all<'d>(
        &mut self,
        names: impl IntoIterator<Item = &'d Datum>,
        later: &mut Vec<Node>,
        form: &Datum,
    ) -> Refusable<Vec<Handle<Variable>>> {
        let mark = self.body.variables.mark();
        all_of(names.into_iter().map(|written| {
            self.bind_or_rebind(written, later, |expander| {
                expander
                    .bind_distinct(mark, written, None)
                    .inspect(|&it| expander.expect_use(it, form))
            })
        }))
    }

    /// The statement that binds `variable` to `value`. A global that it is for gives a written
    /// number its type.
    fn binding(
        &self,
        variable: Handle<Variable>,
        value: Handle<Node>,
        later: &[Node],
        form: &Datum,
    ) -> Node {
        let is_dynamic =
            later.iter().any(|it| matches!(it.kind, NodeKind::Rebind(_, held) if held == variable));
        let kind = if is_dynamic {
            NodeKind::Hold(variable, value)
        } else {
            NodeKind::Bind(Few::one(variable), value)
        };
        self.node(kind, form)
    }

    /// The items of the list that is a form's first operand, written like `example`.
    fn first_list<'d>(&mut self, operands: &'d [Datum], example: &str) -> Refusable<&'d [Datum]> {
        operands[0].list().ok_or_else(|| {
            self.malformed(&operands[0], format!("expected a list here, as in {example}."))
        })
    }

    /// The name and the form of each binding of a `let`.
    fn let_bindings<'d>(
        &mut self,
        operands: &'d [Datum],
    ) -> Refusable<Vec<(&'d Datum, Option<&'d Datum>, &'d Datum)>> {
        let bindings = self.first_list(operands, "(let ((a 1) (b 2)) ...)")?;
        if let [name, value] = bindings
            && name.symbol().is_some()
            && value.symbol().is_none()
            && value.list().is_none_or(|parts| parts.len() > 2)
        {
            let text = format!(
                "each binding needs its own parentheses: write ({}).",
                operands[0].brief().to_lowercase()
            );
            return Err(self.malformed(&operands[0], text));
        }
        all_of(bindings.iter().map(|binding| match binding.list() {
            None => Ok((binding, None, binding)),
            Some([name, form @ ..]) if form.len() <= 1 => Ok((name, form.first(), binding)),
            Some(_) => Err(self.malformed(
                binding,
                "a binding is written (name form), and takes its type from the form. To choose \
                 another type, write (the :float 0) or add a declaration.",
            )),
        }))
    }

    fn initial_value(&mut self, form: Option<&Datum>, binding: &Datum) -> Handle<Node> {
        match form {
            Some(form) => self.operand(form),
            None => self.add(NodeKind::Nil, binding),
        }
    }

    pub(super) fn let_form(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let bindings = self.let_bindings(operands)?;
        let values: Vec<_> = bindings
            .iter()
            .map(|&(_, value, binding)| self.initial_value(value, binding))
            .collect();
        self.scoped(|expander| {
            let first_bound = expander.body.declared.len();
            let mut later = Vec::new();
            let variables = expander.bind_all(bindings.iter().map(|it| it.0), &mut later, form)?;
            let each = variables.into_iter().zip(values).zip(&bindings);
            let mut statements: Vec<_> = each
                .map(|((variable, value), it)| expander.binding(variable, value, &later, it.2))
                .collect();
            statements.append(&mut later);
            Ok(expander.declaring_body(first_bound, statements, &operands[1..], form).kind)
        })
    }

    pub(super) fn let_star(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let bindings = self.let_bindings(operands)?;
        self.scoped(|expander| {
            let first_bound = expander.body.declared.len();
            let mut statements = Vec::with_capacity(bindings.len() + operands.len() - 1);
            for (name, value, binding) in bindings {
                let value = expander.initial_value(value, binding);
                let mut later = Vec::new();
                let variable = expander.bind_or_rebind(name, &mut later, |expander| {
                    expander.bind_new(name, None).inspect(|&it| expander.expect_use(it, form))
                })?;
                statements.push(expander.binding(variable, value, &later, binding));
                statements.append(&mut later);
            }
            Ok(expander.declaring_body(first_bound, statements, &operands[1..], form).kind)
        })
    }

    pub(super) fn multiple_value_bind(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let names =
            self.first_list(operands, "(multiple-value-bind (whole rest) (floor x) ...)")?;
        self.few_values(names.len(), form)?;
        let value = self.operand(&operands[1]);
        self.scoped(|expander| {
            let first_bound = expander.body.declared.len();
            let mut statements = Vec::new();
            let variables = expander.bind_all(names, &mut statements, form)?;
            statements.insert(0, expander.node(NodeKind::Bind(variables[..].into(), value), form));
            Ok(expander.declaring_body(first_bound, statements, &operands[2..], form).kind)
        })
    }

    pub(super) fn few_values(&mut self, count: usize, form: &Datum) -> Refusable<()> {
        if count > limits::VALUES {
            let text = format!(
                "there are more values here than the limit of {}. Put them in a struct.",
                limits::VALUES
            );
            return Err(self.reporter.error(Kind::Limit, form, text));
        }
        Ok(())
    }

    pub(super) fn symbol_macrolet(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let definitions = self.first_list(operands, "(symbol-macrolet ((red (x color))) ...)")?;
        let mark = self.body.variables.mark();
        self.scoped(|expander| {
            for definition in definitions {
                let Some([name, expansion]) = definition.list() else {
                    return Err(
                        expander.malformed(definition, "a symbol macro is written (name form).")
                    );
                };
                let name = expander.distinct_name(mark, name)?;
                expander.bind_name(name, Meaning::Macro(expansion.clone()));
            }
            Ok(expander
                .declaring_body(expander.body.declared.len(), Vec::new(), &operands[1..], form)
                .kind)
        })
    }

    pub(super) fn with_slots(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let entries = self.first_list(operands, "(with-slots (position color) light ...)")?;
        let place = self.operand(&operands[1]);
        let instance = self.hidden_variable("instance", &operands[1]);
        let mut statements = vec![self.node(NodeKind::Alias(instance, place), &operands[1])];
        let mark = self.body.variables.mark();
        self.scoped(|expander| {
            for entry in entries {
                let (written, slot) = if let Some([name, slot]) = entry.list() {
                    (name, slot)
                } else {
                    (entry, entry)
                };
                let (name, slot) =
                    (expander.distinct_name(mark, written)?, expander.name(slot, "a slot")?);
                // Found here but not read, so that a slot that the struct lacks is refused where it
                // is named.
                let place = expander.add(NodeKind::Slot(instance, slot.clone()), entry);
                let unused = expander.hidden_variable("slot", written);
                statements.push(expander.node(NodeKind::Alias(unused, place), entry));
                expander.bind_name(name, Meaning::Slot(instance, slot));
            }
            Ok(expander
                .declaring_body(expander.body.declared.len(), statements, &operands[2..], form)
                .kind)
        })
    }

    /// `setf`, or `setq` if its places must be names.
    pub(super) fn assignments(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        only_names: bool,
    ) -> Expanded {
        let pairs = self.assigned_pairs(form, operands, only_names)?;
        let sets = pairs.into_iter().map(|pair| self.node(NodeKind::Set(pair), form));
        Ok(NodeKind::Progn(self.children(sets.collect())))
    }

    fn assigned_pairs(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        only_names: bool,
    ) -> Refusable<Vec<[Handle<Node>; 2]>> {
        let mut assignments = Vec::new();
        for pair in operands.chunks(2) {
            let [place, value] = pair else {
                let text = format!(
                    "{} has no new value after it: places and values come in pairs.",
                    pair[0].brief()
                );
                return Err(self.malformed(form, text));
            };
            if only_names && place.symbol().is_none() {
                return Err(
                    self.malformed(place, "SETQ assigns only variables. SETF assigns any place.")
                );
            }
            assignments.push([self.operand(place), self.operand(value)]);
        }
        Ok(assignments)
    }

    /// `psetf` or `psetq`.
    pub(super) fn parallel_assignments(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        only_names: bool,
    ) -> Expanded {
        self.assigned_pairs(form, operands, only_names).map(NodeKind::SetTogether)
    }

    pub(super) fn multiple_value_setq(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let names = self.first_list(operands, "(multiple-value-setq (whole rest) (floor x))")?;
        self.few_values(names.len(), form)?;
        all_of(names.iter().map(|name| self.name(name, "a variable")))?;
        let (places, value) = (self.forms(names), self.operand(&operands[1]));
        if names.is_empty() {
            return Ok(NodeKind::NthValue(0, value));
        }
        let set = NodeKind::Set([self.add(NodeKind::Values(places), &operands[0]), value]);
        Ok(NodeKind::NthValue(0, self.add(set, form)))
    }

    /// `incf` or `decf`, by the built-in `function`.
    pub(super) fn modification(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        function: &str,
    ) -> Expanded {
        let place = self.operand(&operands[0]);
        let delta = match operands.get(1) {
            Some(delta) => self.operand(delta),
            None => self.add(NodeKind::Number(Number::from(1)), form),
        };
        Ok(NodeKind::Modify(crate::builtins::named(function), [place, delta]))
    }
}
