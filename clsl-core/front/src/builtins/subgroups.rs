//! What the invocations of a subgroup, which a GPU runs side by side, do together.

use super::Lowering::{Code, Op as Does};
use super::row::row;
use super::signature::Pattern::{Count, Is, T};
use super::signature::*;
use super::stages::input;
use super::{Builtin, Emitter};
use crate::types::{Element, Ty};
use ir::{BuiltIn, Literal, Op, Scalar, Stage, Team, Value};

const WORDS: Domain = Domain::of(&[Element::Int, Element::Uint, Element::Float]);

macro_rules! across {
    ($name:literal, $op:ident, $domain:expr, $documentation:literal) => {
        row($name, "value", $documentation, &[unary($domain, Does(Op::$op))]).across_subgroup()
    };
}

macro_rules! swap {
    ($name:literal, $op:ident, $flipped:literal, $documentation:literal) => {
        row(
            $name,
            "value",
            $documentation,
            &[unary(WORDS, Code(|e, it| swap(e, Op::$op, $flipped, it[0])))],
        )
        .across_subgroup()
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
    input!(
        "subgroup-size",
        SubgroupSize,
        Ty::UINT,
        Team::SUBGROUP_STAGES,
        "The number of invocations in a full subgroup, which is at most 128."
    ),
    input!(
        "subgroup-invocation-id",
        SubgroupInvocationId,
        Ty::UINT,
        Team::SUBGROUP_STAGES,
        "This invocation's index in its subgroup."
    ),
    input!(
        "subgroup-id",
        SubgroupId,
        Ty::UINT,
        Stage::WITH_WORKGROUPS,
        "This subgroup's index in its workgroup."
    ),
    input!(
        "subgroup-count",
        SubgroupCount,
        Ty::UINT,
        Stage::WITH_WORKGROUPS,
        "The number of subgroups in the workgroup."
    ),
    row(
        "subgroup-first-p",
        "",
        "Whether this is the active invocation with the lowest index in its subgroup.",
        &[case(ONCE, &[], &[Is(Ty::BOOL)], Code(is_first))],
    )
    .across_subgroup(),
    vote!(
        "subgroup-every",
        SubgroupAll,
        Ty::BOOL,
        "Whether `test` is true in every active invocation of the subgroup."
    ),
    vote!(
        "subgroup-some",
        SubgroupAny,
        Ty::BOOL,
        "Whether `test` is true in any active invocation of the subgroup."
    ),
    vote!(
        "subgroup-ballot",
        SubgroupBallot,
        Ty::Vector(Element::Uint, 4),
        "A `:uvec4` with one bit set for each invocation in which `test` is true, starting from \
         the lowest bit of x."
    ),
    row(
        "subgroup-broadcast",
        "value &optional invocation",
        "Returns one invocation's `value` to the whole subgroup. That is the first active \
         invocation, or the one that its `invocation` argument names. The result is zero if that \
         one is inactive.",
        &[
            unary(WORDS, Does(Op::SubgroupBroadcastFirst)),
            case(
                WORDS,
                &[T, Count],
                &[T],
                Code(|e, operands| {
                    let fetched = shuffle(e, operands);
                    e.op(Op::SubgroupBroadcastFirst, [fetched])
                }),
            ),
        ],
    )
    .across_subgroup(),
    row(
        "subgroup-shuffle",
        "value invocation",
        "The `value` of the invocation with the given index, which each invocation chooses for \
         itself. The result is zero if that one is inactive.",
        &[case(WORDS, &[T, Count], &[T], Code(shuffle))],
    )
    .across_subgroup(),
    across!(
        "subgroup-sum",
        SubgroupAdd,
        WORDS,
        "The sum of `value` over the subgroup. Floats may be added in any order."
    ),
    across!(
        "subgroup-product",
        SubgroupMultiply,
        WORDS,
        "The product of `value` over the subgroup."
    ),
    across!("subgroup-min", SubgroupMin, WORDS, "The smallest `value` in the subgroup."),
    across!("subgroup-max", SubgroupMax, WORDS, "The largest `value` in the subgroup."),
    across!(
        "subgroup-logand",
        SubgroupAnd,
        INTEGER_WORDS,
        "The bitwise AND of `value` over the subgroup."
    ),
    across!(
        "subgroup-logior",
        SubgroupOr,
        INTEGER_WORDS,
        "The bitwise OR of `value` over the subgroup."
    ),
    across!(
        "subgroup-logxor",
        SubgroupXor,
        INTEGER_WORDS,
        "The bitwise exclusive OR of `value` over the subgroup."
    ),
    across!(
        "subgroup-inclusive-sum",
        SubgroupInclusiveAdd,
        WORDS,
        "The sum of `value` over this invocation and those with lower indices."
    ),
    across!(
        "subgroup-exclusive-sum",
        SubgroupExclusiveAdd,
        WORDS,
        "The sum of `value` over the invocations with lower indices than this one."
    ),
    across!(
        "subgroup-inclusive-product",
        SubgroupInclusiveMultiply,
        WORDS,
        "The product of `value` over this invocation and those with lower indices."
    ),
    across!(
        "subgroup-exclusive-product",
        SubgroupExclusiveMultiply,
        WORDS,
        "The product of `value` over the invocations with lower indices than this one."
    ),
    row(
        "quad-broadcast",
        "value invocation",
        "The `value` of one of the four invocations of this quad, or zero if `invocation` is not \
         from 0 to 3. In a fragment shader they are the top row of a square of pixels and then its \
         bottom row. Elsewhere they are four neighbours in a subgroup.",
        &[case(WORDS, &[T, Count], &[T], Code(quad_broadcast))],
    )
    .across_subgroup(),
    swap!(
        "quad-swap-horizontal",
        QuadSwapHorizontal,
        1,
        "The `value` of the other invocation in this row of the quad."
    ),
    swap!(
        "quad-swap-vertical",
        QuadSwapVertical,
        2,
        "The `value` of the other invocation in this column of the quad."
    ),
    swap!(
        "quad-swap-diagonal",
        QuadSwapDiagonal,
        3,
        "The `value` of the invocation in the opposite corner of the quad."
    ),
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
    let (takes_part, own) = (takes_part(e, source), e.input(BuiltIn::SubgroupInvocationId));
    let source = e.select(takes_part, source, own);
    let fetched = e.op(Op::SubgroupShuffle, [value, source]);
    e.or_else(takes_part, fetched, 0)
}

/// Whether the subgroup has an active invocation at `index`.
fn takes_part(e: &mut Emitter, index: Value) -> Value {
    let truth = e.literal(Literal::Bool(true));
    let (active, word) = (e.op(Op::SubgroupBallot, [truth]), e.with(Op::ShiftRight, index, 5));
    let (word, bit) = (e.with(Op::Logand, word, 3), e.with(Op::Logand, index, 31));
    let word = e.op(Op::ExtractDynamic, [active, word]);
    let shifted = e.op(Op::ShiftRight, [word, bit]);
    let flag = e.with(Op::Logand, shifted, 1);
    let tests = [e.with(Op::Less, index, 128), e.with(Op::Equal, flag, 1)];
    e.op(Op::And, tests)
}

/// `fetched`, or zero if it came from an inactive invocation, which `source` finds from this one's
/// index. A quad of fragments is always whole, but a workgroup may end in a part of one.
fn from_quad(
    e: &mut Emitter,
    fetched: Value,
    source: impl FnOnce(&mut Emitter, Value) -> Value,
) -> Value {
    if !e.guarded || e.module.stage == Some(Stage::Fragment) {
        return fetched;
    }
    let own = e.input(BuiltIn::SubgroupInvocationId);
    let source = source(e, own);
    let takes_part = takes_part(e, source);
    e.or_else(takes_part, fetched, 0)
}

/// `op` reads from the invocation whose index differs in the `flipped` bits.
fn swap(e: &mut Emitter, op: Op, flipped: u32, value: Value) -> Value {
    let fetched = e.op(op, [value]);
    from_quad(e, fetched, |e, own| e.with(Op::Logxor, own, flipped))
}

/// The IR takes only a constant index, so a computed one chooses among all four.
fn quad_broadcast(e: &mut Emitter, operands: &[Value]) -> Value {
    let (value, index) = (operands[0], e.bitcast(operands[1], Scalar::Uint));
    let mut fetched = e.number(value, 0);
    for lane in 0..4 {
        let is_chosen = e.with(Op::Equal, index, lane);
        if e.module.literal(is_chosen) != Some(Literal::Bool(false)) {
            let lane = e.literal(Literal::Uint(lane));
            let own = e.op(Op::QuadBroadcast, [value, lane]);
            fetched = e.select(is_chosen, own, fetched);
        }
    }
    from_quad(e, fetched, |e, own| {
        let first = e.with(Op::Logand, own, !3_u32);
        e.op(Op::Logior, [first, index])
    })
}
