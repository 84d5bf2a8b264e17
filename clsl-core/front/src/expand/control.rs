//! The special forms that branch, loop and leave.

use super::Expanded;
use super::{Case, Dotimes, Expander, Label, Node, NodeKind, Number, Typecase};
use crate::lisp::loop_clauses;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};
use base::syntax::{Datum, Symbol};

/// A longer chain of clauses becomes a block with a return for each, so that the tree stays shallow.
const LONGEST_CHAIN: usize = 8;

/// A clause's test, which a final clause lacks, and its body.
type Clause = (Option<Node>, Node);

impl Expander<'_> {
    fn branch(&self, parts: [Node; 3], form: &Datum) -> Node {
        self.node(NodeKind::If(Box::new(parts)), form)
    }

    /// A statement in which `forms` are checked, and never run.
    pub(super) fn never_run(&self, forms: Vec<Node>, form: &Datum) -> Node {
        let [test, then, otherwise] = [NodeKind::Nil, NodeKind::Progn(forms), NodeKind::Nil]
            .map(|kind| self.node(kind, form));
        self.branch([test, then, otherwise], form)
    }

    pub(super) fn if_form(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let parts =
            [self.form(&operands[0]), self.form(&operands[1]), self.progn(&operands[2..], form)];
        Ok(self.branch(parts, form).kind)
    }

    /// `when`, or `unless` if the test is `wanted` false.
    pub(super) fn conditional(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        wanted: bool,
    ) -> Expanded {
        let (test, body, nil) = (
            self.form(&operands[0]),
            self.progn(&operands[1..], form),
            self.node(NodeKind::Nil, form),
        );
        Ok(self.branch(if wanted { [test, body, nil] } else { [test, nil, body] }, form).kind)
    }

    /// `and` or `or`, which `many` makes, and which with no operands is `none`.
    pub(super) fn logic(
        &mut self,
        operands: &[Datum],
        none: NodeKind,
        many: fn(Vec<Node>) -> NodeKind,
    ) -> Expanded {
        Ok(match operands.len() {
            0 => none,
            1 => NodeKind::Progn(self.forms(operands)),
            _ => many(self.forms(operands)),
        })
    }

    pub(super) fn cond(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let clauses = all_of(operands.iter().map(|clause| {
            let Some([test, body @ ..]) = clause.list() else {
                return Err(self.malformed(
                    clause,
                    "a clause of COND is written (test form ...), as in ((< x 0) -1).",
                ));
            };
            let test = (!test.is("t")).then(|| self.form(test));
            Ok((
                test,
                if body.is_empty() {
                    self.node(NodeKind::True, clause)
                } else {
                    self.progn(body, clause)
                },
            ))
        }))?;
        Ok(self.first_that_holds(clauses, form).kind)
    }

    /// `case`, or `ecase` if it `is_exhaustive`. A GPU can't signal, so that gives any other key to its last clause.
    pub(super) fn case(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        is_exhaustive: bool,
    ) -> Expanded {
        let (subject, mut otherwise) = (self.form(&operands[0]), None);
        let clauses = all_of(operands[1..].iter().enumerate().map(|(index, clause)| {
            let Some([keys, body @ ..]) = clause.list() else {
                return Err(self.malformed(clause, "a clause of CASE is written (keys form ...), as in ((1 2) ...) or (otherwise ...)."));
            };
            if !keys.is("t") && !keys.is("otherwise") {
                return Ok(Some((self.keys(keys)?, self.progn(body, clause))));
            }
            if index != operands.len() - 2 {
                return Err(self.malformed(clause, format!("the {keys} clause takes every key, so it comes last.")));
            }
            otherwise = Some(self.progn(body, clause));
            Ok(None)
        }))?;
        let clauses: Vec<_> = clauses.into_iter().flatten().collect();
        if !is_exhaustive || clauses.is_empty() {
            otherwise.get_or_insert(self.node(NodeKind::Nil, form));
        }
        Ok(NodeKind::Case(Box::new(Case { subject, clauses, otherwise })))
    }

    pub(super) fn typecase(&mut self, operands: &[Datum], is_exhaustive: bool) -> Expanded {
        let subject = self.form(&operands[0]);
        let clauses = all_of(operands[1..].iter().map(|clause| {
            let Some([head, body @ ..]) = clause.list() else {
                return Err(self.malformed(
                    clause,
                    "a clause of TYPECASE is written (type form ...), or ((or type ...) form ...).",
                ));
            };
            let designators = (!head.is("t") && !head.is("otherwise"))
                .then(|| head.operands_of("or").unwrap_or(std::slice::from_ref(head)));
            let types = designators
                .map(|each| all_of(each.iter().map(|designator| self.any_type(designator))))
                .transpose()?;
            Ok((types, self.progn(body, clause)))
        }))?;
        Ok(NodeKind::Typecase(Box::new(Typecase { subject, clauses, is_exhaustive })))
    }

    fn keys(&mut self, keys: &Datum) -> Refusable<Vec<Node>> {
        let keys = keys.list().unwrap_or(std::slice::from_ref(keys));
        all_of(keys.iter().map(|key| match self.constant_integer(key).filter(|_| key.list().is_none()) {
            Some(n) => Ok(self.node(NodeKind::Number(Number::from(n)), key)),
            None => Err(self.malformed(key, "a key of CASE is a written integer or a constant, and no other form. COND takes any test.")),
        }))
    }

    fn first_that_holds(&mut self, clauses: Vec<Clause>, form: &Datum) -> Node {
        let mut tested = Vec::new();
        let mut otherwise = self.node(NodeKind::Nil, form);
        let mut clauses = clauses.into_iter();
        for clause in &mut clauses {
            match clause {
                (Some(test), body) => tested.push((test, body)),
                (None, body) => {
                    otherwise = body;
                    break;
                }
            }
        }
        let hidden: Vec<_> =
            clauses.flat_map(|(test, body)| test.into_iter().chain([body])).collect();
        if !hidden.is_empty() {
            otherwise =
                self.node(NodeKind::Progn(vec![self.never_run(hidden, form), otherwise]), form);
        }
        if tested.len() <= LONGEST_CHAIN {
            return tested
                .into_iter()
                .rev()
                .fold(otherwise, |rest, (test, body)| self.branch([test, body, rest], form));
        }
        let label = self.new_label();
        let leave = |(test, body): (Node, Node)| {
            let clause = body.form.clone();
            self.branch(
                [
                    test,
                    self.node(NodeKind::Return(label, Box::new(body)), &clause),
                    self.node(NodeKind::Nil, form),
                ],
                form,
            )
        };
        let statements = tested.into_iter().map(leave).chain([otherwise]).collect();
        self.node(
            NodeKind::Block(label, Box::new(self.node(NodeKind::Progn(statements), form))),
            form,
        )
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.body.label_count += 1;
        Label(self.body.label_count - 1)
    }

    /// Opens the block called `name`, or `nil`, to the end of the scope.
    pub(super) fn bind_label(&mut self, name: Option<&Symbol>) -> Label {
        let label = self.new_label();
        self.body.labels.push((name.cloned(), label));
        label
    }

    fn block_name(&mut self, written: &Datum) -> Refusable<Option<Symbol>> {
        (!written.is_nil()).then(|| self.name(written, "a block")).transpose()
    }

    pub(super) fn block(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let name = self.block_name(&operands[0])?;
        self.scoped(|expander| {
            Ok(NodeKind::Block(
                expander.bind_label(name.as_ref()),
                Box::new(expander.progn(&operands[1..], form)),
            ))
        })
    }

    pub(super) fn return_from(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let name = self.block_name(&operands[0])?;
        self.leave(form, name, &operands[1..])
    }

    pub(super) fn leave(
        &mut self,
        form: &Datum,
        name: Option<Symbol>,
        value: &[Datum],
    ) -> Expanded {
        let Some(&(_, label)) = self.body.labels.iter().rfind(|(each, _)| *each == name) else {
            let function = self
                .body
                .labels
                .iter()
                .find_map(|(name, _)| name.as_ref())
                .map_or("name", Symbol::name);
            let text = match name {
                Some(name) => format!("no block or function called {name} is around this form."),
                None => format!(
                    "RETURN leaves a loop, and none is around it. A function gives its last form's value; (return-from {function} value) leaves it early."
                ),
            };
            return Err(self.reporter.error(Kind::Undefined, form, text));
        };
        Ok(NodeKind::Return(label, Box::new(self.progn(value, form))))
    }

    pub(super) fn loop_form(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        if loop_clauses::is_extended(operands) {
            return self.extended_loop(form, operands);
        }
        self.scoped(|expander| {
            Ok(NodeKind::Loop(
                expander.bind_label(None),
                Box::new(expander.progn(operands, form)),
                Vec::new(),
            ))
        })
    }

    pub(super) fn dotimes(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let Some([name, count, result @ ..]) =
            operands[0].list().filter(|header| header.len() <= 3)
        else {
            return Err(self.malformed(
                &operands[0],
                "DOTIMES starts with (variable count), or (variable count result).",
            ));
        };
        self.scoped(|expander| {
            // The count runs before the loop starts, so a return from it has a block of its own.
            let outer = expander.bind_label(None);
            let count = expander.form(count);
            let label = expander.bind_label(None);
            let variable = expander.bind_new(name, None)?;
            let body = expander.declaring_body(variable.index(), Vec::new(), &operands[1..], form);
            let result = expander.progn(result, form);
            let dotimes =
                NodeKind::Dotimes(Box::new(Dotimes { label, variable, count, body, result }));
            Ok(NodeKind::Block(outer, Box::new(expander.node(dotimes, form))))
        })
    }
}
