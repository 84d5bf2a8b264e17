//! Parses the clauses of an extended `loop`. It gives them no meaning.

use base::syntax::Datum;

/// The words that start, join or end clauses, for editors.
#[rustfmt::skip]
pub const CLAUSE_WORDS: &[&str] = &[
    "always", "and", "append", "appending", "as", "collect", "collecting", "count", "counting",
    "do", "doing", "else", "end", "finally", "for", "if", "initially", "maximize", "maximizing",
    "minimize", "minimizing", "named", "nconc", "nconcing", "never", "repeat", "return", "sum",
    "summing", "thereis", "unless", "until", "when", "while", "with",
];

/// The words within a clause, for editors.
#[rustfmt::skip]
pub const PREPOSITIONS: &[&str] = &[
    "above", "across", "below", "by", "downfrom", "downto", "from", "in", "into", "on", "then",
    "to", "upfrom", "upto",
];

/// A whole `loop` form.
#[derive(Default)]
pub struct Loop<'a> {
    pub name: Option<&'a Datum>,
    pub clauses: Vec<Clause<'a>>,
    pub initially: Vec<&'a Datum>,
    pub finally: Vec<&'a Datum>,
}

impl Loop<'_> {
    /// The positions of the clauses, in the order that a pass runs them. That is the written order,
    /// but `repeat` ends the loop before its body wherever it is written.
    pub fn schedule(&self) -> Vec<usize> {
        use Clause::{Equals, For, Repeat, While, With};
        let is_body = |clause: &Clause| {
            !matches!(clause, With(_) | For(..) | Equals(_) | Repeat(_) | While(..))
        };
        let body = self.clauses.iter().position(is_body).unwrap_or(self.clauses.len());
        let mut order: Vec<_> = (0..self.clauses.len()).collect();
        order[body..].sort_by_key(|&position| !matches!(self.clauses[position], Repeat(_)));
        order
    }
}

/// What a clause computes.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Form(&'a Datum),
    /// `it`, just after a conditional's test: the test's value, which is `nil` unless it `held`.
    It {
        word: &'a Datum,
        held: bool,
    },
}

impl<'a> Operand<'a> {
    pub fn written(self) -> &'a Datum {
        let (Self::Form(written) | Self::It { word: written, .. }) = self;
        written
    }
}

pub enum Clause<'a> {
    /// Variables bound together, each with its initial form if it has one.
    With(Vec<(&'a Datum, Option<&'a Datum>)>),
    For(&'a Datum, Driver<'a>),
    /// `for` with `=`, of variables that take their values together.
    Equals(Vec<Stepped<'a>>),
    Repeat(&'a Datum),
    /// `while` goes on where the test is `true`, and `until` where it is not.
    While(bool, &'a Datum),
    /// `always` wants the test `true`, and `never` does not.
    Always(bool, &'a Datum),
    Thereis(&'a Datum),
    Do(&'a [Datum]),
    Return(Operand<'a>),
    Gather(Gathering, Operand<'a>, Option<&'a Datum>),
    If(Operand<'a>, Vec<Clause<'a>>, Vec<Clause<'a>>),
}

/// How a `for` clause's variable gets its values.
pub enum Driver<'a> {
    Range(Range<'a>),
    /// A list's elements, or with `tails` its conses; `by` is the function that steps.
    List {
        list: &'a Datum,
        tails: bool,
        by: Option<&'a Datum>,
    },
    Across(&'a Datum),
}

/// A variable of `for`, with the form after its `=` and the one after `then`.
pub struct Stepped<'a> {
    pub variable: &'a Datum,
    pub first: &'a Datum,
    pub then: Option<&'a Datum>,
}

#[derive(Default)]
pub struct Range<'a> {
    /// The forms in the order that they are written, which is the order they are evaluated in.
    pub forms: Vec<(Bound, &'a Datum)>,
    pub downward: bool,
    pub inclusive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    From,
    To,
    By,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gathering {
    Collect,
    Append,
    Sum,
    Count,
    Maximize,
    Minimize,
}

/// Whether a `loop`'s operands are clauses, rather than forms to repeat.
pub fn is_extended(operands: &[Datum]) -> bool {
    operands.iter().any(|operand| word(operand).is_some())
}

fn word(datum: &Datum) -> Option<&str> {
    datum.keyword().or_else(|| Some(datum.symbol()?.name()))
}

/// Which code a loop is in, which decides what a message may offer.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    BuildTime,
    Shader,
}

/// The clauses of `operands`, or what is wrong with them.
pub fn parse(operands: &[Datum], phase: Phase) -> Result<Loop<'_>, String> {
    let mut parser = Parser { rest: operands, phase, depth: 0, tested: None };
    let mut whole = Loop { name: parser.after("named")?, ..Loop::default() };
    while !parser.rest.is_empty() {
        if parser.eat(&["initially"]) {
            whole.initially.extend(parser.forms());
        } else if parser.eat(&["finally"]) {
            whole.finally.extend(parser.forms());
        } else {
            whole.clauses.push(parser.clause()?);
        }
    }
    Ok(whole)
}

struct Parser<'a> {
    rest: &'a [Datum],
    /// How many conditional clauses are open.
    depth: usize,
    /// Just after a conditional's test: whether that holds where the next clause runs.
    tested: Option<bool>,
    phase: Phase,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a Datum, String> {
        self.rest.split_off_first().ok_or_else(|| "LOOP ends in the middle of a clause.".into())
    }

    fn peek(&self) -> Option<&'a str> {
        self.rest.first().and_then(word)
    }

    fn eat(&mut self, words: &[&str]) -> bool {
        self.peek().is_some_and(|next| words.contains(&next)) && self.next().is_ok()
    }

    /// The form after `word`, if that comes next.
    fn after(&mut self, word: &str) -> Result<Option<&'a Datum>, String> {
        self.eat(&[word]).then(|| self.next()).transpose()
    }

    fn forms(&mut self) -> &'a [Datum] {
        let count = self.rest.iter().take_while(|form| form.list().is_some()).count();
        self.rest.split_off(..count).unwrap_or_default()
    }

    fn operand(&mut self, tested: Option<bool>) -> Result<Operand<'a>, String> {
        let form = self.next()?;
        Ok(match tested.filter(|_| word(form) == Some("it")) {
            Some(held) => Operand::It { word: form, held },
            None => Operand::Form(form),
        })
    }

    fn clause(&mut self) -> Result<Clause<'a>, String> {
        let head = self.next()?;
        let (outermost, tested) = (self.depth == 0, self.tested.take());
        Ok(match word(head).unwrap_or_default() {
            "with" if outermost => {
                Clause::With(self.joined(|parser| Ok((parser.next()?, parser.after("=")?)))?)
            }
            "for" | "as" if outermost => self.for_clause()?,
            "repeat" if outermost => Clause::Repeat(self.next()?),
            test @ ("while" | "until") if outermost => Clause::While(test == "while", self.next()?),
            test @ ("always" | "never") if outermost => {
                Clause::Always(test == "always", self.next()?)
            }
            "thereis" if outermost => Clause::Thereis(self.next()?),
            "do" | "doing" => Clause::Do(self.forms()),
            "return" => Clause::Return(self.operand(tested)?),
            "collect" | "collecting" => self.gather(Gathering::Collect, tested)?,
            "append" | "appending" | "nconc" | "nconcing" => {
                self.gather(Gathering::Append, tested)?
            }
            "sum" | "summing" => self.gather(Gathering::Sum, tested)?,
            "count" | "counting" => self.gather(Gathering::Count, tested)?,
            "maximize" | "maximizing" => self.gather(Gathering::Maximize, tested)?,
            "minimize" | "minimizing" => self.gather(Gathering::Minimize, tested)?,
            test @ ("if" | "when" | "unless") => self.conditional(test != "unless", tested)?,
            _ => {
                return Err(format!(
                    "{} is not a LOOP clause that clsl supports here. The clauses are for, with, \
                     repeat, while, until, do, when, unless, if, return, always, never, thereis, \
                     {}sum, count, maximize, minimize, initially and finally.",
                    head.brief(),
                    if self.phase == Phase::Shader { "" } else { "collect, append, " }
                ));
            }
        })
    }

    /// One or more of what `parse` reads, with `and` between them.
    fn joined<T>(
        &mut self,
        parse: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut all = vec![parse(self)?];
        while self.eat(&["and"]) {
            all.push(parse(self)?);
        }
        Ok(all)
    }

    fn gather(&mut self, how: Gathering, tested: Option<bool>) -> Result<Clause<'a>, String> {
        Ok(Clause::Gather(how, self.operand(tested)?, self.after("into")?))
    }

    fn conditional(&mut self, wanted: bool, tested: Option<bool>) -> Result<Clause<'a>, String> {
        let test = self.operand(tested)?;
        self.tested = Some(wanted);
        self.depth += 1;
        if self.depth > base::limits::NESTING {
            return Err(format!(
                "LOOP's clauses nest deeper than the limit of {}.",
                base::limits::NESTING
            ));
        }
        let then = self.joined(Self::clause)?;
        let otherwise = if self.eat(&["else"]) { self.joined(Self::clause)? } else { Vec::new() };
        self.depth -= 1;
        self.eat(&["end"]);
        Ok(if wanted {
            Clause::If(test, then, otherwise)
        } else {
            Clause::If(test, otherwise, then)
        })
    }

    fn for_clause(&mut self) -> Result<Clause<'a>, String> {
        const ONLY_EQUALS: &str = "in clsl, AND can only join FOR clauses that use =. Give this \
                                   one its own FOR, and it will step after the ones before it.";
        if self.rest.get(1).and_then(word) != Some("=") {
            let clause = Clause::For(self.next()?, self.driver()?);
            return if self.peek() == Some("and") { Err(ONLY_EQUALS.into()) } else { Ok(clause) };
        }
        self.joined(|parser| {
            let (variable, first) = (parser.next()?, parser.after("=")?.ok_or(ONLY_EQUALS)?);
            Ok(Stepped { variable, first, then: parser.after("then")? })
        })
        .map(Clause::Equals)
    }

    fn driver(&mut self) -> Result<Driver<'a>, String> {
        let tails = self.peek() == Some("on");
        if self.eat(&["in", "on"]) {
            return Ok(Driver::List { list: self.next()?, tails, by: self.after("by")? });
        }
        if let Some(vector) = self.after("across")? {
            return Ok(Driver::Across(vector));
        }
        let mut range = Range::default();
        while let Some(preposition) = self.peek() {
            let bound = match preposition {
                "from" | "upfrom" | "downfrom" => Bound::From,
                "to" | "upto" | "downto" | "below" | "above" => Bound::To,
                "by" => Bound::By,
                _ => break,
            };
            if range.forms.iter().any(|(earlier, _)| *earlier == bound) {
                return Err(format!(
                    "this FOR clause already has the bound that {} sets.",
                    preposition.to_uppercase()
                ));
            }
            range.downward |= matches!(preposition, "downfrom" | "downto" | "above");
            range.inclusive |= preposition.ends_with("to");
            self.next()?;
            range.forms.push((bound, self.next()?));
        }
        if range.forms.is_empty() {
            return Err(format!(
                "after its variable, FOR takes from, to, below, downto, above, by, {}across or =.",
                if self.phase == Phase::Shader { "" } else { "in, on, " }
            ));
        }
        Ok(Driver::Range(range))
    }
}
