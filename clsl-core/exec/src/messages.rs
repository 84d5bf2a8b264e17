//! Writes the text of a `:print` or a `:fail` as Lisp's `format` would.

use std::sync::PoisonError;

use super::code::Whole;
use super::lane::Context;
use super::{Error, ErrorKind};
use base::syntax::Real;
use ir::meaning::{Bits, number};
use ir::{Detail, Instruction, Literal, Notation, Op, Piece};

/// The most bytes that may wait to be taken.
const MOST_PRINTED: usize = 1 << 24;

pub(super) fn run(
    context: &Context,
    instruction: &Instruction,
    whole: &Whole,
    cells: &[Bits],
) -> Result<(), Error> {
    let Detail::Text(control) = &instruction.detail else { return Ok(()) };
    let operands = whole.operands.iter();
    let values =
        operands.filter_map(|it| Some(Literal::from_bits(it.ty.scalar()?, cells[it.at as usize])));
    if instruction.op == Op::Fail {
        let mut text = String::new();
        write(control, values, &mut text);
        return Err(Error::new(ErrorKind::Failed, text.trim_end()));
    }
    let mut printed = context.printed.lock().unwrap_or_else(PoisonError::into_inner);
    if printed.len() > MOST_PRINTED {
        let text = format!("the run has printed more than its limit of {MOST_PRINTED} bytes");
        return Err(Error::new(ErrorKind::Limit, text));
    }
    write(control, values, &mut printed);
    Ok(())
}

fn write(control: &str, mut values: impl Iterator<Item = Literal>, into: &mut String) {
    for piece in Piece::parse(control).unwrap_or_default() {
        match piece {
            Piece::Text(text) => *into += &text,
            Piece::FreshLine if into.is_empty() || into.ends_with('\n') => {}
            Piece::FreshLine => into.push('\n'),
            Piece::Value(notation) => into.extend(values.next().map(|it| written(it, notation))),
            Piece::Pair(notation) => {
                *into +=
                    &written(Literal::Double(values.by_ref().take(2).map(number).sum()), notation);
            }
        }
    }
}

fn written(value: Literal, notation: Notation) -> String {
    let (real, whole) = (number(value), value.integer().unwrap_or(0).unsigned_abs());
    let sign = if real < 0.0 { "-" } else { "" };
    let with_point = |digits: String, end| if digits.contains('.') { digits } else { digits + end };
    match (value, notation) {
        (Literal::Bool(truth), _) => if truth { "T" } else { "NIL" }.into(),
        (_, Notation::Hexadecimal) => format!("{sign}{whole:X}"),
        (_, Notation::Binary) => format!("{sign}{whole:b}"),
        (Literal::Half(_), _) => written(Literal::Float(real as f32), notation),
        (Literal::Int(_) | Literal::Uint(_) | Literal::Int64(_) | Literal::Uint64(_), _) => {
            format!("{sign}{whole}")
        }
        (_, Notation::Fixed(Some(digits))) if real.is_finite() => {
            with_point(format!("{real:.0$}", digits.into()), ".")
        }
        (Literal::Float(x), Notation::Fixed(_)) if x.is_finite() => with_point(x.to_string(), ".0"),
        (_, Notation::Fixed(_)) if real.is_finite() => with_point(real.to_string(), ".0"),
        (Literal::Float(x), _) => Real::Single(x).to_string(),
        (Literal::Double(x), _) => Real::Double(x).to_string(),
    }
}
