//! The bits of integers. As in Lisp, a signed integer has its sign in every bit past its last, and
//! an unsigned one has zeros. GPUs count and find bits only in words of 32.

use super::Calling::Reduce;
use super::Lowering::{Code, Identity, Op as Does, Several};
use super::row::row;
use super::signature::Pattern::{Count, Counts, Each, Is, T};
use super::signature::*;
use super::{Builtin, Constraint, Emitter};
use crate::types::{Element, Ty};
use ir::{Op, Scalar, Type, Value};

const BYTE: Pattern = Is(Ty::Byte);
const BOOL: &[Pattern] = &[Is(Ty::BOOL)];
const UNSIGNED: Domain = Domain::of(&[Element::Uint]);

/// A row of any number of integers.
macro_rules! associative {
    ($name:literal, $lowering:expr, $documentation:literal) => {
        row(
            $name,
            "&rest integers",
            $documentation,
            &[binary(INTEGERS, $lowering), unary(INTEGERS, Identity)],
        )
        .calling(Reduce)
        .signless()
    };
}

/// A row of `op` on two integers, with its first operand, its second or its result complemented.
macro_rules! complemented {
    ($name:literal, $op:ident, $which:ident, $documentation:literal) => {
        row(
            $name,
            "a b",
            $documentation,
            &[binary(INTEGERS, Code(|e, a| complemented(e, Op::$op, a, Complement::$which)))],
        )
        .signless()
    };
}

pub(super) const ROWS: &[Builtin] = &[
    associative!("logand", Does(Op::Logand), "Bitwise AND."),
    associative!("logior", Does(Op::Logior), "Bitwise OR."),
    associative!("logxor", Does(Op::Logxor), "Bitwise exclusive OR."),
    associative!(
        "logeqv",
        Code(|e, a| complemented(e, Op::Logxor, a, Complement::Result)),
        "Bitwise equivalence: for two integers, the bits in which they agree."
    ),
    row("lognot", "integer", "Bitwise NOT.", &[unary(INTEGERS, Does(Op::Lognot))]).signless(),
    complemented!("lognand", Logand, Result, "`(lognot (logand a b))`."),
    complemented!("lognor", Logior, Result, "`(lognot (logior a b))`."),
    complemented!("logandc1", Logand, First, "`(logand (lognot a) b)`."),
    complemented!("logandc2", Logand, Second, "`(logand a (lognot b))`."),
    complemented!("logorc1", Logior, First, "`(logior (lognot a) b)`."),
    complemented!("logorc2", Logior, Second, "`(logior a (lognot b))`."),
    row(
        "logtest",
        "a b",
        "Whether `a` and `b` have a set bit in common.",
        &[case(
            INTEGERS.scalars(),
            &[T, T],
            BOOL,
            Code(|e, a| {
                let common = e.build(Op::Logand, a);
                e.with(Op::NotEqual, common, 0)
            }),
        )],
    ),
    row(
        "logbitp",
        "index integer",
        "Whether bit `index` of `integer` is set.",
        &[case(
            INTEGERS.scalars(),
            &[Count, T],
            BOOL,
            Code(|e, a| {
                let shifted = shift(e, Op::ShiftRight, a[1], a[0]);
                let bit = e.with(Op::Logand, shifted, 1);
                e.with(Op::NotEqual, bit, 0)
            }),
        )],
    )
    .constraint(Constraint::Counts(1)),
    row(
        "logcount",
        "integer",
        "The number of 1 bits. For a negative integer, the number of 0 bits.",
        &[unary(INTEGERS, Code(count_bits))],
    ),
    row(
        "integer-length",
        "integer",
        "The number of bits needed to represent `integer`, not counting the sign.",
        &[
            unary(INTEGER_WORDS, Code(|e, a| length_of_word(e, a[0]))),
            unary(LONGS, Code(length_of_long)),
        ],
    ),
    row(
        "ash",
        "integer count",
        "`integer` shifted left by `count` bits, or right if `count` is negative. An unsigned \
         count is reinterpreted as signed.",
        &[case(INTEGERS, &[Each, Counts], &[T], Code(ash))],
    )
    .constraint(Constraint::SignedCount)
    .shift(),
    row(
        "byte",
        "size position",
        "Describes a bit field of `size` bits that starts at bit `position`, for `ldb`, `dpb` and \
         the other bit-field functions.",
        &[case(
            ONCE,
            &[Count, Count],
            &[BYTE],
            Code(|e, a| {
                let parts = [a[0], a[1]].map(|count| e.bitcast(count, Scalar::Uint));
                e.construct(Type::Vector(Scalar::Uint, 2), &parts)
            }),
        )],
    )
    .constraint(Constraint::Counts(2)),
    row(
        "byte-size",
        "byte",
        "The size of the bit field `byte`.",
        &[case(ONCE, &[BYTE], &[Is(Ty::INT)], Code(|e, a| byte_part(e, a[0], 0)))],
    ),
    row(
        "byte-position",
        "byte",
        "The position of the bit field `byte`.",
        &[case(ONCE, &[BYTE], &[Is(Ty::INT)], Code(|e, a| byte_part(e, a[0], 1)))],
    ),
    row(
        "ldb",
        "byte integer",
        "Extracts the bit field `byte`, shifted down to bit 0. Assignable if `integer` is.",
        &[case(INTEGERS, &[BYTE, T], &[T], Code(ldb))],
    )
    .signless(),
    row(
        "ldb-test",
        "byte integer",
        "Whether any bit in the bit field `byte` is set.",
        &[case(
            INTEGERS.scalars(),
            &[BYTE, T],
            BOOL,
            Code(|e, a| {
                let bits = ldb(e, a);
                e.with(Op::NotEqual, bits, 0)
            }),
        )],
    ),
    row(
        "mask-field",
        "byte integer",
        "`integer` with every bit outside the bit field `byte` cleared. Assignable if `integer` \
         is.",
        &[case(
            INTEGERS,
            &[BYTE, T],
            &[T],
            Code(|e, a| {
                let mask = field_mask(e, a[0], a[1]);
                e.op(Op::Logand, [a[1], mask])
            }),
        )],
    )
    .signless(),
    row(
        "dpb",
        "new byte integer",
        "`integer` with the bit field `byte` replaced by the low bits of `new`.",
        &[case(
            INTEGERS,
            &[Each, BYTE, Each],
            &[T],
            Code(|e, a| {
                let position = byte_counts(e, a[1], 1, a[2]);
                let moved = shift(e, Op::ShiftLeft, a[0], position);
                deposit(e, &[moved, a[1], a[2]])
            }),
        )],
    )
    .signless(),
    row(
        "deposit-field",
        "new byte integer",
        "`integer` with the bit field `byte` replaced by the same bits of `new`.",
        &[case(INTEGERS, &[Each, BYTE, Each], &[T], Code(deposit))],
    )
    .signless(),
    row(
        "find-lsb",
        "integer",
        "The index of the lowest set bit. For 0 the result is all ones, which is -1 if it is \
         signed.",
        &[unary(INTEGER_WORDS, Does(Op::FindLsb)), unary(LONGS, Code(lowest_of_long))],
    ),
    row(
        "bitfield-reverse",
        "integer",
        "The bits in reverse order.",
        &[unary(INTEGER_WORDS, Does(Op::BitReverse)), unary(LONGS, Code(reverse_long))],
    ),
    row(
        "add-carry",
        "a b",
        "Two values: the wrapped sum of two `:uint`s, and the carry (0 or 1).",
        &[case(
            UNSIGNED,
            &[Each, Each],
            &[T, T],
            Several(|e, a, wanted| e.two_values(Op::AddCarry, a, wanted)),
        )],
    ),
    row(
        "subtract-borrow",
        "a b",
        "Two values: the wrapped difference of two `:uint`s, and the borrow (0 or 1).",
        &[case(
            UNSIGNED,
            &[Each, Each],
            &[T, T],
            Several(|e, a, wanted| e.two_values(Op::SubtractBorrow, a, wanted)),
        )],
    ),
    row(
        "multiply-extended",
        "a b",
        "Two values: the low and the high 32 bits of the 64-bit product.",
        &[case(
            INTEGER_WORDS,
            &[Each, Each],
            &[T, T],
            Several(|e, a, wanted| e.two_values(Op::MultiplyExtended, a, wanted)),
        )],
    ),
];

#[derive(PartialEq)]
enum Complement {
    First,
    Second,
    Result,
}

fn complemented(e: &mut Emitter, op: Op, operands: &[Value], which: Complement) -> Value {
    let flip = |e: &mut Emitter, value, place| {
        if which == place { e.op(Op::Lognot, [value]) } else { value }
    };
    let operands =
        [flip(e, operands[0], Complement::First), flip(e, operands[1], Complement::Second)];
    let result = e.op(op, operands);
    flip(e, result, Complement::Result)
}

/// The bits of an integer, flipped if it is negative.
fn without_sign(e: &mut Emitter, integer: Value) -> Value {
    if !e.is_signed(integer) {
        return integer;
    }
    let signs = e.sign_bits(integer);
    e.op(Op::Logxor, [integer, signs])
}

fn count_bits(e: &mut Emitter, operands: &[Value]) -> Value {
    let bits = without_sign(e, operands[0]);
    if e.width(bits) == 32 {
        return e.op(Op::BitCount, [bits]);
    }
    let counts = e.words(bits).map(|word| e.op(Op::BitCount, [word]));
    let sum = e.op(Op::Add, counts);
    e.convert(sum, e.shape(bits).0)
}

fn length_of_word(e: &mut Emitter, word: Value) -> Value {
    let highest = e.op(Op::FindMsb, [word]);
    e.with(Op::Add, highest, 1)
}

fn length_of_long(e: &mut Emitter, operands: &[Value]) -> Value {
    let bits = without_sign(e, operands[0]);
    let [low, high] = e.words(bits).map(|word| length_of_word(e, word));
    let (is_short, whole) = (e.with(Op::Equal, high, 0), e.with(Op::Add, high, 32));
    let length = e.select(is_short, low, whole);
    e.convert(length, e.shape(bits).0)
}

/// A word with no bit gives all ones, which the 32 leaves as it is and the minimum passes over.
fn lowest_of_long(e: &mut Emitter, operands: &[Value]) -> Value {
    let [low, high] = e.words(operands[0]).map(|word| e.op(Op::FindLsb, [word]));
    let high = e.with(Op::Logior, high, 32);
    let lowest = e.op(Op::Min, [low, high]);
    let lowest = e.bitcast(lowest, Scalar::Int);
    e.convert(lowest, e.shape(operands[0]).0)
}

fn reverse_long(e: &mut Emitter, operands: &[Value]) -> Value {
    let [low, high] = e.words(operands[0]).map(|word| e.op(Op::BitReverse, [word]));
    e.join_words([high, low], e.shape(operands[0]).0)
}

/// Shifts by `count`, taken as unsigned. The IR leaves a shift by the whole width undefined.
fn shift(e: &mut Emitter, op: Op, value: Value, count: Value) -> Value {
    let (scalar, width) = (e.shape(value).0, e.width(value));
    let count = e.bitcast(count, Scalar::Uint);
    if e.is_always(count, |n| n == 0.0) {
        return value;
    }
    let fills_with_sign = op == Op::ShiftRight && scalar.is_signed();
    if e.is_always(count, |n| n >= width.into()) && !fills_with_sign {
        return e.number(value, 0);
    }
    // A constant count costs nothing to guard, so it is right at any safety.
    let guarded = (e.guarded || count.constant().is_some()) && e.range(count).high >= width.into();
    let bounded = if guarded { e.with(Op::Min, count, width - 1) } else { count };
    let bounded = e.convert_integer(bounded, scalar);
    let shifted = e.op(op, [value, bounded]);
    if !guarded || fills_with_sign {
        return shifted;
    }
    let within = e.with(Op::Less, count, width);
    e.or_else(within, shifted, 0)
}

fn ash(e: &mut Emitter, operands: &[Value]) -> Value {
    let (value, count) = (operands[0], e.bitcast(operands[1], Scalar::Int));
    let counts = e.range(count);
    if counts.low >= 0 {
        return shift(e, Op::ShiftLeft, value, count);
    }
    let distance = e.op(Op::Abs, [count]);
    let right = shift(e, Op::ShiftRight, value, distance);
    if counts.high <= 0 {
        return right;
    }
    let left = shift(e, Op::ShiftLeft, value, distance);
    let negative = e.with(Op::Less, count, 0);
    e.select(negative, right, left)
}

fn byte_part(e: &mut Emitter, byte: Value, index: u32) -> Value {
    let part = e.extract(byte, index);
    e.bitcast(part, Scalar::Int)
}

/// A byte's size or position, once for each component of `like`.
fn byte_counts(e: &mut Emitter, byte: Value, index: u32, like: Value) -> Value {
    let part = e.extract(byte, index);
    e.splat(part, e.shape(like).1)
}

/// As many low ones as `byte` has bits. The whole width is no mistake, so this is guarded at
/// any safety.
fn size_mask(e: &mut Emitter, byte: Value, like: Value) -> Value {
    let size = byte_counts(e, byte, 0, like);
    let ones = e.number(like, -1);
    let guarded = std::mem::replace(&mut e.guarded, true);
    let outside = shift(e, Op::ShiftLeft, ones, size);
    e.guarded = guarded;
    e.op(Op::Lognot, [outside])
}

fn field_mask(e: &mut Emitter, byte: Value, like: Value) -> Value {
    let mask = size_mask(e, byte, like);
    let position = byte_counts(e, byte, 1, like);
    shift(e, Op::ShiftLeft, mask, position)
}

fn ldb(e: &mut Emitter, operands: &[Value]) -> Value {
    let (byte, integer) = (operands[0], operands[1]);
    let position = byte_counts(e, byte, 1, integer);
    let shifted = shift(e, Op::ShiftRight, integer, position);
    let mask = size_mask(e, byte, integer);
    e.op(Op::Logand, [shifted, mask])
}

fn deposit(e: &mut Emitter, operands: &[Value]) -> Value {
    let (new, byte, integer) = (operands[0], operands[1], operands[2]);
    let mask = field_mask(e, byte, integer);
    let outside = e.op(Op::Lognot, [mask]);
    let parts = [e.op(Op::Logand, [integer, outside]), e.op(Op::Logand, [new, mask])];
    e.op(Op::Logior, parts)
}
