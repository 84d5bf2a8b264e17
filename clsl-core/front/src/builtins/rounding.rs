//! `floor` and the other rounding functions, `mod` and `rem`.

use super::Library::Pairs;
use super::Lowering::{Code, Library, Several};
use super::conversion::to_integer;
use super::division::divide;
use super::row::row;
use super::signature::Pattern::{Each, Like, T};
use super::signature::*;
use super::{Builtin, Constraint, Emitter, Wanted};
use crate::types::Element::Int;
use base::syntax::Rounding::{self, Ceiling, Floor, Round, Truncate};
use ir::{Op, Scalar, Value};

/// A row that gives an integer quotient and the remainder.
macro_rules! to_integer {
    ($name:literal, $rounding:ident, $documentation:literal) => {
        row(
            $name,
            "number &optional divisor",
            $documentation,
            &[
                case(
                    INTEGERS,
                    &[T],
                    &[T, T],
                    Several(|e, a, wanted| {
                        wanted
                            .positions()
                            .map(|position| if position == 0 { a[0] } else { e.number(a[0], 0) })
                            .collect()
                    }),
                ),
                case(
                    INTEGERS,
                    &[Each, Each],
                    &[T, T],
                    Several(|e, a, wanted| divide_integers(e, a, $rounding, wanted)),
                ),
                case(
                    FLOATS,
                    &[T],
                    &[Like(Int), T],
                    Several(|e, a, wanted| round_to_integer(e, a, $rounding, wanted)),
                ),
                case(
                    FLOATS,
                    &[Each, Each],
                    &[Like(Int), T],
                    Several(|e, a, wanted| round_to_integer(e, a, $rounding, wanted)),
                ),
                case(PAIRS, &[T], &[Like(Int), T], Library(Pairs, concat!($name, "-of"))),
                case(PAIRS, &[Each, Each], &[Like(Int), T], Library(Pairs, concat!($name, "-by"))),
            ],
        )
        .constraint(Constraint::Divisor(2))
    };
}

/// A row that gives a whole float and the remainder.
macro_rules! to_float {
    ($name:literal, $rounding:ident, $documentation:literal) => {
        row(
            $name,
            "number &optional divisor",
            $documentation,
            &[
                case(
                    FLOATS,
                    &[T],
                    &[T, T],
                    Several(|e, a, wanted| divide_floats(e, a, $rounding, wanted)),
                ),
                case(
                    FLOATS,
                    &[Each, Each],
                    &[T, T],
                    Several(|e, a, wanted| divide_floats(e, a, $rounding, wanted)),
                ),
                case(PAIRS, &[T], &[T, T], Library(Pairs, concat!($name, "-of"))),
                case(PAIRS, &[Each, Each], &[T, T], Library(Pairs, concat!($name, "-by"))),
            ],
        )
        .constraint(Constraint::Divisor(2))
    };
}

pub(super) const ROWS: &[Builtin] = &[
    to_integer!(
        "floor",
        Floor,
        "Two values: the quotient rounded down to an integer, and the remainder."
    ),
    to_integer!(
        "ceiling",
        Ceiling,
        "Two values: the quotient rounded up to an integer, and the remainder."
    ),
    to_integer!(
        "truncate",
        Truncate,
        "Two values: the quotient rounded towards zero to an integer, and the remainder."
    ),
    to_integer!(
        "round",
        Round,
        "Two values: the quotient rounded to the nearest integer, with halves going to the even \
         one, and the remainder."
    ),
    to_float!(
        "ffloor",
        Floor,
        "Like `floor`, but the quotient stays a float. This is GLSL's `floor`."
    ),
    to_float!("fceiling", Ceiling, "Like `ceiling`, but the quotient stays a float."),
    to_float!("ftruncate", Truncate, "Like `truncate`, but the quotient stays a float."),
    to_float!("fround", Round, "Like `round`, but the quotient stays a float."),
    row(
        "mod",
        "number divisor",
        "The remainder from `floor`, which has the sign of `divisor`.",
        &[
            binary(INTEGERS, Code(|e, a| divide_integers(e, a, Floor, Wanted::at([1]))[0])),
            binary(FLOATS, Code(|e, a| divide_floats(e, a, Floor, Wanted::at([1]))[0])),
            binary(PAIRS, Library(Pairs, "modulus")),
        ],
    )
    .constraint(Constraint::Divisor(2)),
    row(
        "rem",
        "number divisor",
        "The remainder from `truncate`, which has the sign of `number`.",
        &[
            binary(INTEGERS, Code(|e, a| divide_integers(e, a, Truncate, Wanted::at([1]))[0])),
            binary(FLOATS, Code(|e, a| divide_floats(e, a, Truncate, Wanted::at([1]))[0])),
            binary(PAIRS, Library(Pairs, "remainder")),
        ],
    )
    .constraint(Constraint::Divisor(2)),
];

/// The divisor, or 1 where the division is undefined: that gives the dividend and no remainder.
fn safe_divisor(e: &mut Emitter, dividend: Value, divisor: Value) -> Value {
    if !e.guarded || e.is_always(divisor, |n| n != 0.0 && n != -1.0) {
        return divisor;
    }
    let divisors = e.range(divisor);
    let least = *e.shape(dividend).0.range().start();
    let may_overflow = divisors.has(-1) && e.range(dividend).has(least);
    if !may_overflow && !divisors.has(0) {
        return divisor;
    }
    if divisors.low == 0 {
        return e.with(Op::Max, divisor, 1);
    }
    let mut undefined = e.with(Op::Equal, divisor, 0);
    if may_overflow {
        let least = e.with(Op::Equal, dividend, least as f64);
        let negating = e.with(Op::Equal, divisor, -1);
        let overflows = e.op(Op::And, [least, negating]);
        undefined = e.op(Op::Or, [undefined, overflows]);
    }
    e.replace(undefined, 1, divisor)
}

fn divide_integers(
    e: &mut Emitter,
    operands: &[Value],
    rounding: Rounding,
    wanted: Wanted,
) -> Vec<Value> {
    let dividend = operands[0];
    let divisor = safe_divisor(e, dividend, operands[1]);
    let divisors = e.range(divisor);
    if rounding == Floor
        && divisors.low == divisors.high
        && divisors.low > 0
        && divisors.low.count_ones() == 1
    {
        let ops = [(Op::ShiftRight, divisors.low.ilog2().into()), (Op::Logand, divisors.low - 1)];
        let value = |at: usize| {
            let constant = e.integer(dividend, ops[at].1);
            e.op(ops[at].0, [dividend, constant])
        };
        return wanted.positions().map(value).collect();
    }
    let truncates = rounding == Truncate
        || (rounding == Floor && divisors.low >= 0 && e.range(dividend).low >= 0);
    if truncates && !(wanted.has(0) && wanted.has(1)) {
        let ops = [Op::Divide, Op::Rem];
        return wanted
            .positions()
            .map(|position| e.op(ops[position], [dividend, divisor]))
            .collect();
    }
    if rounding == Floor && !wanted.has(0) {
        return vec![e.op(Op::Mod, [dividend, divisor])];
    }
    let mut quotient = e.op(Op::Divide, [dividend, divisor]);
    if !truncates {
        let remainder = remainder(e, dividend, quotient, divisor);
        let step = correction(e, [quotient, remainder, divisor], rounding);
        quotient = e.op(Op::Add, [quotient, step]);
    }
    let value =
        |position| if position == 0 { quotient } else { remainder(e, dividend, quotient, divisor) };
    wanted.positions().map(value).collect()
}

fn remainder(e: &mut Emitter, dividend: Value, quotient: Value, divisor: Value) -> Value {
    let multiple = e.op(Op::Multiply, [quotient, divisor]);
    e.op(Op::Subtract, [dividend, multiple])
}

/// What `rounding` adds to a truncated quotient: -1, 0 or 1.
fn correction(
    e: &mut Emitter,
    [quotient, remainder, divisor]: [Value; 3],
    rounding: Rounding,
) -> Value {
    let signed = e.is_signed(divisor);
    // All ones where the fraction that truncating dropped is negative.
    let negative = match signed {
        true if e.range(divisor).low > 0 && rounding == Floor => {
            return e.sign_bits(remainder);
        }
        true => {
            let signs = e.op(Op::Logxor, [remainder, divisor]);
            e.sign_bits(signs)
        }
        false => e.number(divisor, 0),
    };
    let inexact = e.with(Op::NotEqual, remainder, 0);
    match rounding {
        Truncate => e.number(divisor, 0),
        Floor => e.or_else(inexact, negative, 0),
        Ceiling => {
            let positive = e.with(Op::Add, negative, 1);
            e.or_else(inexact, positive, 0)
        }
        Round => {
            // Unsigned, since the most negative integer has no magnitude of its own type.
            let [past, whole] = [remainder, divisor].map(|value| {
                let magnitude = if signed { e.op(Op::Abs, [value]) } else { value };
                e.unsigned(magnitude)
            });
            let short = e.op(Op::Subtract, [whole, past]);
            let odd = e.with(Op::Logand, quotient, 1);
            let odd = e.unsigned(odd);
            let past = e.op(Op::Add, [past, odd]);
            let moves = e.op(Op::Greater, [past, short]);
            let away = e.with(Op::Logior, negative, 1);
            e.or_else(moves, away, 0)
        }
    }
}

fn round_to_integer(
    e: &mut Emitter,
    operands: &[Value],
    rounding: Rounding,
    wanted: Wanted,
) -> Vec<Value> {
    let mut values = divide_floats(e, operands, rounding, wanted);
    if wanted.has(0) {
        values[0] = to_integer(e, values[0], Scalar::Int);
    }
    values
}

fn divide_floats(
    e: &mut Emitter,
    operands: &[Value],
    rounding: Rounding,
    wanted: Wanted,
) -> Vec<Value> {
    let dividend = operands[0];
    let divisor = operands.get(1).copied().filter(|&divisor| !e.is_always(divisor, |n| n == 1.0));
    let op = match rounding {
        Floor => Op::Floor,
        Ceiling => Op::Ceiling,
        Truncate => Op::Truncate,
        Round => Op::Round,
    };
    let Some(divisor) = divisor else {
        let whole = e.op(op, [dividend]);
        let value = |at| if at == 0 { whole } else { e.op(Op::Subtract, [dividend, whole]) };
        return wanted.positions().map(value).collect();
    };
    let mut quotient = divide(e, dividend, divisor);
    // To scale up by a power of two loses nothing.
    let scales_up =
        |n: f64| n.abs() <= 1.0 && n.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    if e.guarded && !e.is_always(divisor, scales_up) {
        if rounding != Round {
            return by_nearest_multiple(e, [dividend, divisor, quotient], rounding, wanted);
        }
        // A GPU's division may miss a half by a little, to either side.
        let below = e.op(Op::Floor, [quotient]);
        let half = e.with(Op::Add, below, 0.5);
        let multiple = e.op(Op::Multiply, [half, divisor]);
        let is_tie = e.op(Op::Equal, [multiple, dividend]);
        quotient = e.select(is_tie, half, quotient);
    }
    let whole = e.op(op, [quotient]);
    let value = |at| if at == 0 { whole } else { remainder(e, dividend, whole, divisor) };
    wanted.positions().map(value).collect()
}

/// A GPU's quotient may fall on the wrong side of a whole number, or vanish. So it only names the
/// nearest multiple of the divisor, and the side of that on which the dividend lies decides.
fn by_nearest_multiple(
    e: &mut Emitter,
    [dividend, divisor, quotient]: [Value; 3],
    rounding: Rounding,
    wanted: Wanted,
) -> Vec<Value> {
    let nearest = e.op(Op::Round, [quotient]);
    let multiple = e.op(Op::Multiply, [nearest, divisor]);
    // The remainder lies between zero and this.
    let bound = match rounding {
        Ceiling => e.op(Op::Negate, [divisor]),
        Truncate => super::floats::with_sign(e, dividend, divisor),
        _ => divisor,
    };
    let is_upward = e.with(Op::Greater, bound, 0);
    let in_order = |e: &mut Emitter, a, b| {
        let (low, high) = (e.select(is_upward, a, b), e.select(is_upward, b, a));
        e.op(Op::Less, [low, high])
    };
    let overshoots = in_order(e, dividend, multiple);
    // A step to zero keeps the sign of the quotient.
    let next = match rounding {
        Ceiling => {
            let minus_one = e.number(nearest, -1);
            let opposite = e.op(Op::Subtract, [minus_one, nearest]);
            e.op(Op::Negate, [opposite])
        }
        Truncate => {
            let (size, sign) = (e.op(Op::Abs, [nearest]), e.op(Op::Sign, [nearest]));
            let smaller = e.with(Op::Subtract, size, 1);
            e.op(Op::Multiply, [sign, smaller])
        }
        _ => e.with(Op::Subtract, nearest, 1),
    };
    let whole = e.select(overshoots, next, nearest);
    let value = |at| {
        if at == 0 {
            return whole;
        }
        // Rounding, or a fused multiplication, may take it just out of its range.
        let (left, zero) = (remainder(e, dividend, whole, divisor), e.number(bound, 0));
        let tests = [in_order(e, left, zero), e.op(Op::Equal, [multiple, dividend])];
        let (is_none, is_past) = (e.op(Op::Or, tests), in_order(e, bound, left));
        let left = e.select(is_past, bound, left);
        e.select(is_none, zero, left)
    };
    wanted.positions().map(value).collect()
}
