//! `dolist`, `dotimes`, `do` and `loop`, in macro bodies.

use super::loop_clauses::{self, Bound, Clause, Driver, Gathering, Loop, Operand, Phase, Stepped};
use super::machine::{Environment, Machine, Ran, Unwind, Value, fault};
use super::special_forms::{SpecialForm, bindings, leave, list_in, malformed};
use base::syntax::{Datum, DatumKind};

pub(super) fn find(name: &str) -> Option<SpecialForm> {
    Some(match name {
        "dolist" => |m, a, env| {
            each(m, a, env, |m, mut list, pass| {
                while list != Value::Nil {
                    let item = m.car(list)?;
                    pass(m, item)?;
                    list = m.cdr(list)?;
                }
                Ok(Value::Nil)
            })
        },
        "dotimes" => |m, a, env| {
            each(m, a, env, |m, count, pass| {
                let count = if m.real(count)?.sign().is_lt() { 0 } else { m.index(count)? };
                for n in 0..count {
                    let n = m.number(n as i128);
                    pass(m, n)?;
                }
                Ok(m.number(count as i128))
            })
        },
        "do" => |m, a, env| m.block(None, env, |m, env| do_form(m, false, a, env)),
        "do*" => |m, a, env| m.block(None, env, |m, env| do_form(m, true, a, env)),
        "loop" => loop_form,
        _ => return None,
    })
}

/// Makes a pass for each value that a variable takes, and gives the one that the result form sees.
type Course = fn(&mut Machine, Value, &dyn Fn(&mut Machine, Value) -> Ran) -> Ran;

fn each(m: &mut Machine, operands: &[Datum], env: Environment, course: Course) -> Ran {
    let [header, body @ ..] = operands else { return malformed() };
    let [variable, subject, result @ ..] = list_in(header)? else { return malformed() };
    m.block(None, env, |m, env| {
        let subject = m.first_value(subject, env)?;
        let last = course(m, subject, &|m, value| {
            m.bind(variable, value, env).and_then(|inner| m.body(body, inner))
        })?;
        let inner = m.bind(variable, last, env)?;
        m.several = None;
        m.body(result, inner)
    })
}

fn do_form(m: &mut Machine, sequential: bool, operands: &[Datum], outer: Environment) -> Ran {
    let [variables, ending, body @ ..] = operands else { return malformed() };
    let [test, result @ ..] = list_in(ending)? else { return malformed() };
    let env = bindings(m, sequential, variables, outer)?;
    while !m.holds(test, env)? {
        m.body(body, env)?;
        let mut pending = Vec::new();
        for variable in list_in(variables)? {
            if let Some([name, _, step]) = variable.list() {
                let value = m.first_value(step, env)?;
                if sequential { m.assign(name, value, env)? } else { pending.push((name, value)) }
            }
        }
        pending.into_iter().try_for_each(|(name, value)| m.assign(name, value, env))?;
    }
    m.body(result, env)
}

fn loop_form(m: &mut Machine, operands: &[Datum], env: Environment) -> Ran {
    if !loop_clauses::is_extended(operands) {
        return m.block(None, env, |m, env| {
            loop {
                m.spend(1)?;
                m.body(operands, env)?;
            }
        });
    }
    let whole = loop_clauses::parse(operands, Phase::BuildTime).or_else(fault)?;
    m.block(whole.name.and_then(Datum::symbol), env, |m, env| {
        Run {
            whole: &whole,
            env,
            cursors: Vec::new(),
            result: Total::default(),
            totals: Vec::new(),
            it: Value::Nil,
        }
        .run(m)
    })
}

/// Where a `for` or `repeat` clause has got to.
enum Cursor {
    None,
    Range { to: Option<Value>, by: Value },
    List { rest: Value, by: Option<Value> },
    Items { sequence: Value, positions: std::ops::Range<usize> },
    Countdown(i128),
}

/// What has been gathered, and for a list its last cons.
#[derive(Clone, Copy, Default)]
struct Total {
    value: Option<Value>,
    last: Option<Value>,
}

/// One run of an extended loop.
struct Run<'a> {
    whole: &'a Loop<'a>,
    env: Environment,
    cursors: Vec<Cursor>,
    result: Total,
    totals: Vec<(&'a Datum, Total)>,
    /// The value of the last conditional's test.
    it: Value,
}

impl<'a> Run<'a> {
    fn run(mut self, m: &mut Machine) -> Ran {
        for clause in &self.whole.clauses {
            let cursor = self.prepare(m, clause)?;
            self.cursors.push(cursor);
        }
        self.whole.initially.iter().try_for_each(|form| m.evaluate(form, self.env).map(drop))?;
        let (mut first, schedule) = (true, self.whole.schedule());
        'iterations: loop {
            for &position in &schedule {
                let clause = &self.whole.clauses[position];
                m.spend(1)?;
                if !self.advance(m, position, first)? || !self.perform(m, clause)? {
                    break 'iterations;
                }
            }
            m.spend(1)?;
            first = false;
        }
        self.whole.finally.iter().try_for_each(|form| m.evaluate(form, self.env).map(drop))?;
        m.several = None;
        Ok(self.result.value.unwrap_or(Value::Nil))
    }

    /// Binds the variables of `pattern`, where `loop`'s patterns take lists of any length.
    fn give(
        &mut self,
        m: &mut Machine,
        pattern: &Datum,
        mut value: Value,
        new: bool,
    ) -> Result<(), Unwind> {
        let (DatumKind::List(parts) | DatumKind::Dotted(parts)) = &pattern.kind else {
            return if new {
                m.bind(pattern, value, self.env).map(|env| self.env = env)
            } else {
                m.assign(pattern, value, self.env)
            };
        };
        for (position, part) in parts.iter().enumerate() {
            let is_tail = pattern.list().is_none() && position == parts.len() - 1;
            let (head, rest) = if is_tail { (value, Value::Nil) } else { m.parts(value)? };
            self.give(m, part, head, new)?;
            value = rest;
        }
        Ok(())
    }

    fn prepare(&mut self, m: &mut Machine, clause: &'a Clause<'a>) -> Result<Cursor, Unwind> {
        let env = self.env;
        match clause {
            Clause::With(variables) => {
                for (pattern, form) in variables {
                    let value = form.map_or(Ok(Value::Nil), |form| m.first_value(form, env))?;
                    self.give(m, pattern, value, true)?;
                }
            }
            Clause::For(pattern, driver) => {
                let (start, cursor) = start(m, driver, env)?;
                self.give(m, pattern, start, true)?;
                return Ok(cursor);
            }
            Clause::Equals(all) => {
                all.iter().try_for_each(|it| self.give(m, it.variable, Value::Nil, true))?
            }
            Clause::Repeat(count) => {
                let count = m
                    .first_value(count, env)
                    .and_then(|count| m.arithmetic("ceiling", &[count]))?;
                return Ok(Cursor::Countdown(m.real(count)?.integer().unwrap_or(0)));
            }
            Clause::Always(..) => self.result.value = Some(m.truth(true)),
            Clause::Gather(how, _, into) => {
                let start = matches!(how, Gathering::Sum | Gathering::Count).then(|| m.number(0));
                self.total(*into).value = start;
                if let Some(name) = into {
                    self.env = m.bind(name, start.unwrap_or(Value::Nil), env)?;
                }
            }
            Clause::If(_, then, otherwise) => then
                .iter()
                .chain(otherwise)
                .try_for_each(|inner| self.prepare(m, inner).map(drop))?,
            Clause::While(..) | Clause::Thereis(_) | Clause::Do(_) | Clause::Return(_) => {}
        }
        Ok(Cursor::None)
    }

    fn total(&mut self, into: Option<&'a Datum>) -> &mut Total {
        let Some(name) = into else { return &mut self.result };
        let position =
            self.totals.iter().position(|(each, _)| each.symbol() == name.symbol()).unwrap_or_else(
                || {
                    self.totals.push((name, Total::default()));
                    self.totals.len() - 1
                },
            );
        &mut self.totals[position].1
    }

    /// Steps the clause at `position`, if it drives the loop. False ends the loop.
    fn advance(&mut self, m: &mut Machine, position: usize, first: bool) -> Result<bool, Unwind> {
        let (pattern, value) = match (&self.whole.clauses[position], &mut self.cursors[position]) {
            (_, Cursor::Countdown(left)) => {
                *left -= 1;
                return Ok(*left >= 0);
            }
            (Clause::For(variable, Driver::Range(range)), &mut Cursor::Range { to, by }) => {
                let mut value = m.first_value(variable, self.env)?;
                if !first {
                    value = m.arithmetic(if range.downward { "-" } else { "+" }, &[value, by])?;
                    m.assign(variable, value, self.env)?;
                }
                let within = [["<", "<="], [">", ">="]][usize::from(range.downward)]
                    [usize::from(range.inclusive)];
                return to
                    .map_or(Ok(true), |to| Ok(m.arithmetic(within, &[value, to])? != Value::Nil));
            }
            (Clause::For(pattern, Driver::List { tails, .. }), Cursor::List { rest, by }) => {
                if !first {
                    *rest = if let Some(by) = *by { m.call(by, &[*rest])? } else { m.cdr(*rest)? };
                }
                if *tails && !matches!(rest, Value::Cons(_)) {
                    let end = *rest;
                    return self.give(m, pattern, end, false).map(|()| false);
                }
                if *rest == Value::Nil {
                    return Ok(false);
                }
                (pattern, if *tails { *rest } else { m.car(*rest)? })
            }
            (Clause::For(pattern, _), Cursor::Items { sequence, positions }) => {
                match positions.next() {
                    Some(position) => (pattern, m.element(*sequence, position)?),
                    None => return Ok(false),
                }
            }
            (Clause::Equals(all), _) => {
                let value = |it: &Stepped| {
                    m.first_value(it.then.filter(|_| !first).unwrap_or(it.first), self.env)
                };
                let values = all.iter().map(value).collect::<Result<Vec<_>, _>>()?;
                for (it, value) in all.iter().zip(values) {
                    self.give(m, it.variable, value, false)?;
                }
                return Ok(true);
            }
            _ => return Ok(true),
        };
        self.give(m, pattern, value, false).map(|()| true)
    }

    fn value(&self, m: &mut Machine, operand: Operand) -> Ran {
        match operand {
            Operand::Form(form) => m.first_value(form, self.env),
            Operand::It { .. } => Ok(self.it),
        }
    }

    /// Does what `clause` does on each iteration. False ends the loop.
    fn perform(&mut self, m: &mut Machine, clause: &'a Clause<'a>) -> Result<bool, Unwind> {
        let (env, name) = (self.env, self.whole.name.and_then(Datum::symbol));
        let leave_with = |m: &mut Machine, value| match leave(m, name, &[], env) {
            Err(Unwind::Return(block, _)) => Err(Unwind::Return(block, value)),
            other => other.map(drop),
        };
        match clause {
            Clause::While(wanted, test) => return Ok(m.holds(test, env)? == *wanted),
            Clause::Always(wanted, test) if m.holds(test, env)? != *wanted => {
                leave_with(m, Value::Nil)?
            }
            Clause::Thereis(form) => match m.first_value(form, env)? {
                Value::Nil => {}
                found => leave_with(m, found)?,
            },
            Clause::Do(forms) => _ = m.body(forms, env)?,
            Clause::Return(Operand::It { .. }) => leave_with(m, self.it)?,
            Clause::Return(Operand::Form(form)) => {
                _ = leave(m, name, std::slice::from_ref(form), env)?
            }
            Clause::Gather(how, form, into) => {
                let value = self.value(m, *form)?;
                let total = self.total(*into);
                // The body may have assigned a named total.
                if let (Some(name), Some(_), None) = (into, total.value, total.last) {
                    total.value = Some(m.first_value(name, env)?);
                }
                gather(m, total, *how, value)?;
                if let Some((name, value)) = into.zip(total.value) {
                    m.assign(name, value, env)?;
                }
            }
            Clause::If(test, then, otherwise) => {
                self.it = self.value(m, *test)?;
                let branch = if self.it != Value::Nil { then } else { otherwise };
                branch.iter().try_for_each(|inner| self.perform(m, inner).map(drop))?;
            }
            Clause::Always(..)
            | Clause::With(_)
            | Clause::For(..)
            | Clause::Equals(_)
            | Clause::Repeat(_) => {}
        }
        Ok(true)
    }
}

/// Evaluates what a `for` clause evaluates once, and gives its variable's first value.
fn start(m: &mut Machine, driver: &Driver, env: Environment) -> Result<(Value, Cursor), Unwind> {
    let cursor = match driver {
        Driver::Range(range) => {
            let (mut from, mut to, mut by) = (m.number(0), None, m.number(1));
            for (bound, form) in &range.forms {
                let value = m.first_value(form, env)?;
                match bound {
                    Bound::From => from = value,
                    Bound::To => to = Some(value),
                    Bound::By => by = value,
                }
            }
            return Ok((from, Cursor::Range { to, by }));
        }
        Driver::List { list, by, .. } => Cursor::List {
            rest: m.first_value(list, env)?,
            by: by.map(|by| m.first_value(by, env)).transpose()?,
        },
        Driver::Across(vector) => {
            let sequence = m.first_value(vector, env)?;
            Cursor::Items { sequence, positions: 0..m.elements(sequence)?.len() }
        }
    };
    Ok((Value::Nil, cursor))
}

fn gather(m: &mut Machine, total: &mut Total, how: Gathering, value: Value) -> Result<(), Unwind> {
    let (function, value) = match how {
        Gathering::Sum => ("+", value),
        Gathering::Count => ("+", m.number(i128::from(value != Value::Nil))),
        Gathering::Maximize => ("max", value),
        Gathering::Minimize => ("min", value),
        Gathering::Collect | Gathering::Append => {
            for item in if how == Gathering::Collect { vec![value] } else { m.items(value)? } {
                let cons = m.cons(item, Value::Nil);
                match total.last.replace(cons) {
                    Some(Value::Cons(last)) => m.heap.conses[last].cdr = cons,
                    _ => total.value = Some(cons),
                }
            }
            return Ok(());
        }
    };
    total.value = Some(m.arithmetic(function, &[total.value.unwrap_or(value), value])?);
    Ok(())
}
