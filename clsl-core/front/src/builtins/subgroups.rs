//! What the invocations of a subgroup, which a GPU runs side by side, do together.

use super::Lowering::{Code, Input, Op as Does};
use super::row::row;
use super::signature::Pattern::{Count, Is, T};
use super::signature::*;
use super::{Builtin, Emitter};
use crate::types::{Element, Ty};
use ir::{BuiltIn, Literal, Op, Scalar, Stage, Team, Value};

const WORDS: Domain = Domain::of(&[Element::Int, Element::Uint, Element::Float]);

macro_rules! input {
    ($name:literal, $built_in:ident, $stages:expr, $documentation:literal) => {
        row(
            $name,
            "",
            $documentation,
            &[case(ONCE, &[], &[Is(Ty::UINT)], Input(BuiltIn::$built_in))],
        )
        .only_in($stages)
    };
}

macro_rules! across {
    ($name:literal, $op:ident, $domain:expr, $documentation:literal) => {
        row($name, "value", $documentation, &[unary($domain, Does(Op::$op))]).across_subgroup()
    };
}

macro_rules! vote {
    ($name:literal, $op:ident, $ty:expr, $documentation:literal) => {
        row(
            $name,
            "test",
            $documentation,
            &[case(ONCE, &[Is(Ty::BOOL)], &[Is($ty)], Does(Op::$op))],
        )
        .across_subgroup()
    };
}

pub(super) const ROWS: &[Builtin] = &[
    input!("subgroup-size", SubgroupSize, Team::SUBGROUP_STAGES, "How many invocations a full subgroup has, 128 at most."),
    input!("subgroup-invocation-id", SubgroupInvocationId, Team::SUBGROUP_STAGES, "This invocation's number in its subgroup."),
    input!("subgroup-id", SubgroupId, &[Stage::Compute], "This subgroup's number in its workgroup."),
    input!("subgroup-count", SubgroupCount, &[Stage::Compute], "How many subgroups the workgroup has."),
    row("subgroup-first-p", "", "Whether this invocation has the lowest number of those that take part.", &[case(ONCE, &[], &[Is(Ty::BOOL)], Code(is_first))])
        .across_subgroup(),
    vote!("subgroup-every", SubgroupAll, Ty::BOOL, "Whether `test` holds in all of them."),
    vote!("subgroup-some", SubgroupAny, Ty::BOOL, "Whether `test` holds in any."),
    vote!("subgroup-ballot", SubgroupBallot, Ty::Vector(Element::Uint, 4), "A `:uvec4` with a bit for each in which `test` holds, from the lowest of x."),
    row(
        "subgroup-broadcast",
        "value &optional invocation",
        "The `value` of one invocation, for all: the first, or the one that the first names. Zero if that takes no part.",
        &[
            unary(WORDS, Does(Op::SubgroupBroadcastFirst)),
            case(WORDS, &[T, Count], &[T], Code(|e, operands| {
                let fetched = shuffle(e, operands);
                e.op(Op::SubgroupBroadcastFirst, [fetched])
            })),
        ],
    )
    .across_subgroup(),
    row(
        "subgroup-shuffle",
        "value invocation",
        "The `value` of the invocation that each names for itself. Zero if that takes no part.",
        &[case(WORDS, &[T, Count], &[T], Code(shuffle))],
    )
    .across_subgroup(),
    across!("subgroup-sum", SubgroupAdd, WORDS, "The sum of their values. Floats are added in any order."),
    across!("subgroup-product", SubgroupMultiply, WORDS, "Their product."),
    across!("subgroup-min", SubgroupMin, WORDS, "The least of them."),
    across!("subgroup-max", SubgroupMax, WORDS, "The greatest."),
    across!("subgroup-logand", SubgroupAnd, INTEGERS, "Their `logand`."),
    across!("subgroup-logior", SubgroupOr, INTEGERS, "Their `logior`."),
    across!("subgroup-logxor", SubgroupXor, INTEGERS, "Their `logxor`."),
    across!("subgroup-inclusive-sum", SubgroupInclusiveAdd, WORDS, "The sum of this invocation's value and those of lower numbers."),
    across!("subgroup-exclusive-sum", SubgroupExclusiveAdd, WORDS, "The sum of those of lower numbers alone."),
    across!("subgroup-inclusive-product", SubgroupInclusiveMultiply, WORDS, "The product of this invocation's value and those of lower numbers."),
    across!("subgroup-exclusive-product", SubgroupExclusiveMultiply, WORDS, "The product of those of lower numbers alone."),
];

fn is_first(e: &mut Emitter, _: &[Value]) -> Value {
    let own = e.input(BuiltIn::SubgroupInvocationId);
    let first = e.op(Op::SubgroupBroadcastFirst, [own]);
    e.op(Op::Equal, [own, first])
}

/// The IR leaves the value of an invocation that takes no part undefined.
fn shuffle(e: &mut Emitter, operands: &[Value]) -> Value {
    let (value, source) = (operands[0], e.bitcast(operands[1], Scalar::Uint));
    if !e.guarded {
        return e.op(Op::SubgroupShuffle, [value, source]);
    }
    let truth = e.literal(Literal::Bool(true));
    let (active, word) = (e.op(Op::SubgroupBallot, [truth]), e.with(Op::ShiftRight, source, 5));
    let (word, bit) = (e.with(Op::Logand, word, 3), e.with(Op::Logand, source, 31));
    let word = e.op(Op::ExtractDynamic, [active, word]);
    let shifted = e.op(Op::ShiftRight, [word, bit]);
    let flag = e.with(Op::Logand, shifted, 1);
    let tests = [e.with(Op::Less, source, 128), e.with(Op::Equal, flag, 1)];
    let (takes_part, own) = (e.op(Op::And, tests), e.input(BuiltIn::SubgroupInvocationId));
    let source = e.select(takes_part, source, own);
    let fetched = e.op(Op::SubgroupShuffle, [value, source]);
    e.or_else(takes_part, fetched, 0)
}
