//! The special forms that branch, loop and leave.

use super::Expanded;
use super::{Case, Dotimes, Expander, Label, Node, NodeKind, Number, Typecase};
use crate::lisp::{self, loop_clauses};
use base::arena::{Handle, Range};
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};
use base::syntax::{Datum, Symbol};

/// A longer chain of clauses becomes a block with a return for each, so that the tree stays
/// shallow.
const LONGEST_CHAIN: usize = 8;

/// A clause's test, which a final clause lacks, and its body.
type Clause = (Option<Handle<Node>>, Handle<Node>);

impl Expander<'_> {
    /// A statement in which `node` is checked, and never run.
    pub(super) fn never_run(&self, node: Handle<Node>, form: &Datum) -> Node {
        let nil = self.add(NodeKind::Nil, form);
        self.node(NodeKind::If([nil, node, nil]), form)
    }

    /// Warns of a `test` of `form` that is written as `t` or `nil`.
    fn doubt_test(&mut self, test: &Datum, form: &Datum) {
        if (test.is("t") || test.is_nil()) && super::is_written(form) && !self.is_bundled {
            let text = format!(
                "this test is always {}. To choose code at build time, test a constant or a \
                 switch.",
                !test.is_nil()
            );
            self.reporter.warn(Kind::Unused, test, text);
        }
    }

    pub(super) fn if_form(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        self.doubt_test(&operands[0], form);
        let (test, then) = (self.operand(&operands[0]), self.operand(&operands[1]));
        Ok(NodeKind::If([test, then, self.progn(&operands[2..], form)]))
    }

    /// `when`, or `unless` if the test is `wanted` false.
    pub(super) fn conditional(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        wanted: bool,
    ) -> Expanded {
        self.doubt_test(&operands[0], form);
        let (test, body) = (self.operand(&operands[0]), self.progn(&operands[1..], form));
        let nil = self.add(NodeKind::Nil, form);
        Ok(NodeKind::If(if wanted { [test, body, nil] } else { [test, nil, body] }))
    }

    /// `and` or `or`, which `many` makes, and which with no operands is `none`.
    pub(super) fn logic(
        &mut self,
        operands: &[Datum],
        none: NodeKind,
        many: fn(Range<Node>) -> NodeKind,
    ) -> Expanded {
        Ok(match operands.len() {
            0 => none,
            1 => NodeKind::Progn(self.forms(operands)),
            _ => many(self.forms(operands)),
        })
    }

    /// `form` as a test whose value matters, which what `position` gives can't be.
    pub(super) fn boolean(&mut self, form: &Datum) -> Node {
        let kind = NodeKind::Progn(self.forms(std::slice::from_ref(form)));
        self.node(kind, form)
    }

    pub(super) fn cond(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let clauses = all_of(operands.iter().map(|clause| {
            let Some([test, body @ ..]) = clause.list() else {
                let text = "a clause of COND is written (test form ...), as in ((< x 0) -1).";
                return Err(self.malformed(clause, text));
            };
            // Alone, a test is the clause's value too, so it must be a boolean and no index.
            let test = (!test.is("t")).then(|| match body {
                [] => {
                    let test = self.boolean(test);
                    self.child(test)
                }
                _ => self.operand(test),
            });
            Ok(match body {
                [] => (test, self.add(NodeKind::True, clause)),
                _ => (test, self.progn(body, clause)),
            })
        }))?;
        Ok(self.first_that_holds(&clauses, form))
    }

    /// `case`, or `ecase` if it `is_exhaustive`. A GPU can't signal, so that gives any other key to
    /// its last clause.
    pub(super) fn case(
        &mut self,
        form: &Datum,
        operands: &[Datum],
        is_exhaustive: bool,
    ) -> Expanded {
        let (subject, mut otherwise) = (self.operand(&operands[0]), None);
        let clauses = all_of(operands[1..].iter().enumerate().map(|(index, clause)| {
            let Some([keys, body @ ..]) = clause.list() else {
                return Err(self.malformed(
                    clause,
                    "a clause of CASE is written (keys form ...), as in ((1 2) ...) or (otherwise \
                     ...).",
                ));
            };
            if !keys.is("t") && !keys.is("otherwise") {
                return Ok(Some((self.keys(keys)?, self.progn(body, clause))));
            }
            if index != operands.len() - 2 {
                return Err(self.malformed(
                    clause,
                    format!("the {keys} clause matches every key, so it must come last."),
                ));
            }
            otherwise = Some(self.progn(body, clause));
            Ok(None)
        }))?;
        let clauses: Vec<_> = clauses.into_iter().flatten().collect();
        if !is_exhaustive || clauses.is_empty() {
            otherwise.get_or_insert(self.add(NodeKind::Nil, form));
        }
        Ok(NodeKind::Case(Box::new(Case { subject, clauses, otherwise })))
    }

    pub(super) fn typecase(&mut self, operands: &[Datum], is_exhaustive: bool) -> Expanded {
        let subject = self.operand(&operands[0]);
        let clauses = all_of(operands[1..].iter().map(|clause| {
            let Some([head, body @ ..]) = clause.list() else {
                let text =
                    "a clause of TYPECASE is written (type form ...), or ((or type ...) form ...).";
                return Err(self.malformed(clause, text));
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

    fn keys(&mut self, keys: &Datum) -> Refusable<Range<Node>> {
        let keys = keys.list().unwrap_or(std::slice::from_ref(keys));
        let key = |key: &Datum| {
            let value = match key.symbol() {
                Some(_) => lisp::evaluate(key, self),
                None => Ok(key.clone()),
            };
            let kind = match value {
                Err(lisp::Failure::Refused(error)) => return Err(error),
                Ok(value) if value.keyword().is_some() => Some(NodeKind::Quoted(value.into())),
                value => {
                    value.ok().and_then(|it| Some(NodeKind::Number(Number::from(it.integer()?))))
                }
            };
            let text = "a key of CASE must be an integer literal, a keyword or a constant. For \
                        other tests, use COND.";
            kind.map(|kind| self.node(kind, key)).ok_or_else(|| self.malformed(key, text))
        };
        all_of(keys.iter().map(key)).map(|keys| self.children(keys))
    }

    fn first_that_holds(&mut self, clauses: &[Clause], form: &Datum) -> NodeKind {
        let nil = self.add(NodeKind::Nil, form);
        let tested: Vec<_> =
            clauses.iter().map_while(|&(test, body)| Some((test?, body))).collect();
        let mut otherwise = clauses.get(tested.len()).map_or(nil, |&(_, body)| body);
        if let Some(hidden @ [_, ..]) = clauses.get(tested.len() + 1..) {
            let hidden = hidden.iter().flat_map(|&(test, body)| test.into_iter().chain([body]));
            let hidden = hidden.map(|node| self.take(node)).collect();
            let hidden = self.add(NodeKind::Progn(self.children(hidden)), form);
            let both = vec![self.never_run(hidden, form), self.take(otherwise)];
            otherwise = self.add(NodeKind::Progn(self.children(both)), form);
        }
        if tested.len() <= LONGEST_CHAIN {
            let branch = |rest, &(test, body)| self.add(NodeKind::If([test, body, rest]), form);
            return self.take(tested.iter().rfold(otherwise, branch)).kind;
        }
        let label = self.new_label();
        let leave = |&(test, body): &(_, Handle<Node>)| {
            let clause = self.nodes.borrow()[body].form.clone();
            self.node(
                NodeKind::If([test, self.add(NodeKind::Return(label, body), &clause), nil]),
                form,
            )
        };
        let statements = tested.iter().map(leave).chain([self.take(otherwise)]).collect();
        NodeKind::Block(label, self.add(NodeKind::Progn(self.children(statements)), form))
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.body.label_count += 1;
        Label(self.body.label_count - 1)
    }

    /// Opens the block called `name`, or `nil`, to the end of the scope.
    pub(super) fn bind_label(&mut self, name: Option<&Symbol>) -> Label {
        let label = self.new_label();
        name.inspect(|name| self.note_binding(name, crate::index::EntityKind::Block));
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
                expander.progn(&operands[1..], form),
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
        let mut named = self.body.labels.iter().rev().filter(|(each, _)| *each == name);
        let own = named.clone().find(|(each, _)| {
            each.as_ref().zip(name.as_ref()).is_none_or(|(it, name)| self.can_bind(it.home(), name))
        });
        let Some((binder, label)) = own.or(named.next()).cloned() else {
            let function = self
                .body
                .labels
                .iter()
                .find_map(|(name, _)| name.as_ref())
                .map_or("name", Symbol::name);
            let text = match name {
                Some(name) => format!("this form is not inside a block or function named {name}."),
                None => format!(
                    "RETURN leaves a loop, but this form is not inside one. A function returns the \
                     value of its last form. To leave it early, write (return-from {function} \
                     value)."
                ),
            };
            return Err(self.reporter.error(Kind::Undefined, form, text));
        };
        if let Some((name, binder)) = name.zip(binder) {
            self.note_local_use(&name, &binder);
        }
        Ok(NodeKind::Return(label, self.progn(value, form)))
    }

    pub(super) fn loop_form(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        if loop_clauses::is_extended(operands) {
            return self.extended_loop(form, operands);
        }
        self.scoped(|expander| {
            Ok(NodeKind::Loop(
                expander.bind_label(None),
                expander.progn(operands, form),
                Vec::new(),
            ))
        })
    }

    pub(super) fn dotimes(&mut self, form: &Datum, operands: &[Datum]) -> Expanded {
        let Some([name, count, result @ ..]) =
            operands[0].list().filter(|header| header.len() <= 3)
        else {
            let text = "DOTIMES must start with (variable count) or (variable count result).";
            return Err(self.malformed(&operands[0], text));
        };
        self.scoped(|expander| {
            // The count runs before the loop starts, so a return from it has a block of its own.
            let outer = expander.bind_label(None);
            let count = expander.operand(count);
            let label = expander.bind_label(None);
            let variable = expander.bind_new(name, None)?;
            let body = expander.declaring_body(variable.index(), Vec::new(), &operands[1..], form);
            let (body, result) = (expander.child(body), expander.progn(result, form));
            let dotimes = NodeKind::Dotimes(Dotimes { label, variable, count, body, result });
            Ok(NodeKind::Block(outer, expander.add(dotimes, form)))
        })
    }
}
