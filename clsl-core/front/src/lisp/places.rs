//! Assignment in macro bodies: of variables, and of the parts of lists and vectors.

use super::machine::{Binding, Cons, Environment, Machine, Namespace, Ran, Unwind, Value, fault};
use super::special_forms::{SpecialForm, malformed, shaped};
use base::arena::Handle;
use base::syntax::Datum;

pub(super) fn find(name: &str) -> Option<SpecialForm> {
    Some(match name {
        "setq" | "setf" => setf,
        "incf" => |m, a, env| step(m, "+", a, env),
        "decf" => |m, a, env| step(m, "-", a, env),
        "push" => |m, a, env| {
            let [item, place] = shaped(a)?;
            let item = m.first_value(item, env)?;
            let cell = m.cell(place, env)?;
            let list = *m.contents(cell);
            let longer = m.cons(item, list);
            *m.contents(cell) = longer;
            Ok(longer)
        },
        "pushnew" => |m, a, env| {
            let [item, place, keywords @ ..] = a else { return malformed() };
            let (item, cell) = (m.first_value(item, env)?, m.cell(place, env)?);
            let keywords = m.arguments(keywords, env)?;
            let list = *m.contents(cell);
            let longer = m.adjoin(item, list, &keywords)?;
            *m.contents(cell) = longer;
            Ok(longer)
        },
        "pop" => |m, a, env| {
            let cell = m.cell(&shaped::<1>(a)?[0], env)?;
            let list = *m.contents(cell);
            let (first, rest) = m.parts(list)?;
            *m.contents(cell) = rest;
            Ok(first)
        },
        _ => return None,
    })
}

/// A place whose subforms are evaluated.
#[derive(Clone, Copy)]
enum Cell {
    Variable(Handle<Binding>),
    Car(Handle<Cons>),
    Cdr(Handle<Cons>),
    Element(Handle<Vec<Value>>, usize),
}

impl Machine<'_> {
    fn cell(&mut self, place: &Datum, env: Environment) -> Result<Cell, Unwind> {
        let Some((accessor, operands)) = place.call() else {
            return match place
                .symbol()
                .and_then(|name| self.heap.find(Namespace::Variable, Some(name), env))
            {
                Some(binding) => Ok(Cell::Variable(binding)),
                None => fault(format!("{} is no variable at build time.", place.brief())),
            };
        };
        let (sequence, index) = match (accessor.name(), &self.arguments(operands, env)?[..]) {
            ("cdr" | "rest", &[Value::Cons(cons)]) => return Ok(Cell::Cdr(cons)),
            ("car" | "first", &[list]) => (list, 0),
            ("cadr" | "second", &[list]) => (list, 1),
            ("caddr" | "third", &[list]) => (list, 2),
            ("nth", &[index, sequence]) | ("aref" | "svref" | "elt", &[sequence, index]) => {
                (sequence, self.index(index)?)
            }
            _ => {
                return fault(format!(
                    "{} is not a place that the Lisp that runs macros can assign.",
                    place.brief()
                ));
            }
        };
        match sequence {
            Value::Vector(vector) if index < self.heap.vectors[vector].len() => {
                Ok(Cell::Element(vector, index))
            }
            list => match self.nthcdr(index, list) {
                Ok(Value::Cons(cons)) => Ok(Cell::Car(cons)),
                _ => self.not_a(sequence, &format!("a list or vector with an element {index}")),
            },
        }
    }

    fn contents(&mut self, cell: Cell) -> &mut Value {
        match cell {
            Cell::Variable(binding) => &mut self.heap.bindings[binding].value,
            Cell::Car(cons) => &mut self.heap.conses[cons].car,
            Cell::Cdr(cons) => &mut self.heap.conses[cons].cdr,
            Cell::Element(vector, index) => &mut self.heap.vectors[vector][index],
        }
    }

    pub fn assign(&mut self, place: &Datum, value: Value, env: Environment) -> Result<(), Unwind> {
        self.cell(place, env).map(|cell| *self.contents(cell) = value)
    }
}

fn setf(m: &mut Machine, operands: &[Datum], env: Environment) -> Ran {
    operands.chunks(2).try_fold(Value::Nil, |_, pair| {
        let [place, form] = shaped(pair)?;
        let cell = m.cell(place, env)?;
        let value = m.first_value(form, env)?;
        *m.contents(cell) = value;
        Ok(value)
    })
}

fn step(m: &mut Machine, function: &str, operands: &[Datum], env: Environment) -> Ran {
    let (cell, delta) = match operands {
        [place] => (m.cell(place, env)?, m.number(1)),
        [place, delta] => (m.cell(place, env)?, m.first_value(delta, env)?),
        _ => return malformed(),
    };
    let old = *m.contents(cell);
    let new = m.arithmetic(function, &[old, delta])?;
    *m.contents(cell) = new;
    Ok(new)
}
