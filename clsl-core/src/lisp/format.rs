//! `format`, with the directives that names and messages need.

use super::evaluate::{Machine, Unwind, fault};
use super::heap::Value;
use crate::source::Span;
use crate::syntax::{Datum, DatumKind};

/// As `princ` prints it: strings and characters bare, and keywords without their colons.
fn for_people(datum: &Datum) -> String {
    match &datum.kind {
        DatumKind::String(text) => text.to_string(),
        DatumKind::Character(c) => c.to_string(),
        DatumKind::Symbol(symbol) | DatumKind::Keyword(symbol) => symbol.to_string(),
        DatumKind::List(items) if !items.is_empty() => {
            format!("({})", items.iter().map(for_people).collect::<Vec<_>>().join(" "))
        }
        _ => datum.to_string(),
    }
}

fn with_point(digits: String) -> String {
    if digits.contains('.') { digits } else { digits + ".0" }
}

struct Arguments<'a> {
    all: &'a [Value],
    taken: usize,
}

impl Arguments<'_> {
    fn are_spent(&self) -> bool {
        self.taken == self.all.len()
    }

    /// The next, or `again` the last one taken.
    fn take(&mut self, again: bool) -> Option<Value> {
        let position = self.taken.checked_sub(again.into())?;
        self.all.get(position).copied().inspect(|_| self.taken = position + 1)
    }
}

/// One directive: its parameters, and its letter in lower case.
struct Directive<'a> {
    parameters: Vec<&'a str>,
    letter: char,
    /// Whether it is `~:p`, which takes the argument before it.
    goes_back: bool,
}

impl<'a> Directive<'a> {
    /// Takes the directive that starts `control`, whose tilde is gone.
    fn take(control: &mut &'a str) -> Result<Self, Unwind> {
        let mut quoted = false;
        let found = control.char_indices().find(|&(_, c)| {
            let is_parameter = quoted || c.is_ascii_digit() || c == ',' || c == '\'';
            quoted = !quoted && c == '\'';
            !is_parameter
        });
        let Some((at, letter)) = found else { return fault("the format string ends in a tilde.") };
        let parameters = control[..at].split(',').collect();
        *control = &control[at + letter.len_utf8()..];
        let goes_back = letter == ':' && control.starts_with(['p', 'P']);
        *control = &control[goes_back.into()..];
        let letter = if goes_back { 'p' } else { letter.to_ascii_lowercase() };
        Ok(Self { parameters, letter, goes_back })
    }

    fn number(&self, position: usize) -> Option<usize> {
        self.parameters.get(position)?.parse::<u16>().ok().map(usize::from)
    }
}

/// Takes what stands before the `close` that answers an `open` directive.
fn enclosed<'a>(control: &mut &'a str, open: char, close: char) -> Result<&'a str, Unwind> {
    let (whole, mut depth) = (*control, 1);
    while let Some((_, after)) = control.split_once('~') {
        let length = whole.len() - after.len() - 1;
        *control = after;
        let letter = Directive::take(control)?.letter;
        depth += i32::from(letter == open) - i32::from(letter == close);
        if depth == 0 {
            return Ok(&whole[..length]);
        }
    }
    fault(format!("~{open} is never closed by ~{close}."))
}

impl Machine<'_> {
    pub fn printed(&mut self, value: Value, readably: bool) -> Result<String, Unwind> {
        let datum = self.export(value, Span::NONE)?;
        Ok(if readably { datum.to_string() } else { for_people(&datum) })
    }

    pub fn format(&mut self, control: Value, all: &[Value]) -> Result<String, Unwind> {
        let Some(DatumKind::String(control)) = self.kind(control).cloned() else {
            return self.not_a(control, "a format string");
        };
        self.interpret(&control, &mut Arguments { all, taken: 0 })
    }

    fn interpret(
        &mut self,
        mut control: &str,
        arguments: &mut Arguments,
    ) -> Result<String, Unwind> {
        let mut text = String::new();
        self.spend(control.len() / 8)?;
        while let Some((literal, after)) = control.split_once('~') {
            text += literal;
            control = after;
            let directive = Directive::take(&mut control)?;
            let piece = match directive.letter {
                '%' => "\n".into(),
                '&' => if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }.into(),
                '~' => "~".into(),
                '\n' => {
                    control = control.trim_start_matches([' ', '\t']);
                    continue;
                }
                '^' if arguments.are_spent() => return Ok(text),
                '^' => continue,
                '(' => {
                    let inner = enclosed(&mut control, '(', ')')?;
                    self.deeper(|machine| machine.interpret(inner, arguments))?.to_lowercase()
                }
                'a' | 's' | 'd' | 'b' | 'x' | 'f' | 'p' | '{' => {
                    let Some(argument) = arguments.take(directive.goes_back) else {
                        return fault(format!("no argument is left for ~{}.", directive.letter));
                    };
                    self.directive(&directive, argument, &mut control)?
                }
                other => {
                    return fault(format!(
                        "the Lisp that runs macros has no format directive ~{other}. It has ~a ~s ~d ~b ~x ~f ~p ~:p ~% ~& ~~ ~{{ ~^ and ~(."
                    ));
                }
            };
            self.spend(1 + piece.len() / 8)?;
            text += &piece;
        }
        Ok(text + control)
    }

    fn directive(
        &mut self,
        directive: &Directive,
        argument: Value,
        control: &mut &str,
    ) -> Result<String, Unwind> {
        let width = directive.number(0).unwrap_or(0);
        let known = if matches!(directive.letter, 'a' | 's' | 'p' | '{') { 1 } else { 2 };
        if directive.parameters.len() > known {
            return fault(format!(
                "the Lisp that runs macros takes fewer parameters for ~{}.",
                directive.letter
            ));
        }
        let real = self.real(argument).ok();
        let sign = if real.is_some_and(|real| real.sign().is_lt()) { "-" } else { "" };
        let text = match (directive.letter, real.and_then(|real| real.integer())) {
            ('{', _) => {
                let (inner, items) = (enclosed(control, '{', '}')?, self.items(argument)?);
                let (mut left, mut text) = (Arguments { all: &items, taken: 0 }, String::new());
                while !left.are_spent() {
                    text += &self.deeper(|machine| machine.interpret(inner, &mut left))?;
                }
                return Ok(text);
            }
            ('a' | 's', _) => {
                return Ok(format!("{:width$}", self.printed(argument, directive.letter == 's')?));
            }
            ('p', count) => return Ok(if count == Some(1) { "" } else { "s" }.into()),
            ('b', Some(n)) => format!("{sign}{:b}", n.unsigned_abs()),
            ('x', Some(n)) => format!("{sign}{:X}", n.unsigned_abs()),
            ('f', _) if real.is_some() => match (self.real(argument)?, directive.number(1)) {
                (real, Some(digits)) => format!("{:.digits$}", real.to_f64()),
                (crate::syntax::Real::Double(value), None) => with_point(value.to_string()),
                (real, None) => with_point(real.to_f32().to_string()),
            },
            _ => self.printed(argument, false)?,
        };
        let pad = directive.parameters.get(1).and_then(|pad| pad.strip_prefix('\'')).unwrap_or(" ");
        Ok(pad.repeat(width.saturating_sub(text.chars().count())) + &text)
    }
}
