//! The operations of a subgroup. Its invocations come together again as soon as they can: those
//! that are furthest behind go first, and an operation is done by all that have reached it alike.

use super::Error;
use super::code::Whole;
use super::interface::slots;
use super::lane::{Context, Lane};
use ir::meaning::{Bits, Cell, componentwise};
use ir::{BuiltIn, Op, Scalar, Space, Team};

/// Tells each of `lanes`, which are split in order into subgroups of `size`, where it is.
pub(super) fn give_inputs(context: &Context, lanes: &mut [Lane], size: usize) {
    let count = lanes.len().div_ceil(size);
    for (_, global, place) in slots(context.module, context.code, Space::Input) {
        for (index, lane) in lanes.iter_mut().enumerate() {
            lane.cells[place.at as usize] = match global.options.built_in {
                Some(BuiltIn::SubgroupSize) => size,
                Some(BuiltIn::SubgroupInvocationId) => index % size,
                Some(BuiltIn::SubgroupId) => index / size,
                Some(BuiltIn::SubgroupCount) => count,
                _ => break,
            } as Bits;
        }
    }
}

/// Does the earliest operation that `lanes` wait at, if it is a subgroup's, and says whether it
/// was.
pub(super) fn meet(context: &Context, lanes: &mut [Lane]) -> Result<bool, Error> {
    fn progress(lane: &Lane) -> impl Iterator<Item = u32> {
        lane.path.iter().copied().chain([lane.position as u32])
    }
    let waiting = lanes.iter().filter_map(|lane| Some((lane, lane.awaited(context)?)));
    let earliest = waiting.min_by(|one, other| progress(one.0).cmp(progress(other.0)));
    let Some((first, whole)) =
        earliest.filter(|(_, whole)| whole.op.team() == Some(Team::Subgroup))
    else {
        return Ok(false);
    };
    let is_active =
        |&index: &usize| lanes[index].stop == first.stop && lanes[index].path == first.path;
    let (active, position) = (Vec::from_iter((0..lanes.len()).filter(is_active)), first.position);
    for component in 0..whole.result.count {
        let results = results(whole, component, lanes, &active)
            .map_err(|error| context.locate(error, position))?;
        for (&index, result) in active.iter().zip(results) {
            lanes[index].cells[(whole.result.at + component) as usize] = result;
        }
    }
    active.into_iter().for_each(|index| lanes[index].stop = None);
    Ok(true)
}

/// One component of each active lane's result. Sums and products run from the first lane.
fn results(
    whole: &Whole,
    component: u32,
    lanes: &[Lane],
    active: &[usize],
) -> Result<Vec<Bits>, Error> {
    let Whole { op, ref operands, .. } = *whole;
    let value = |lane: usize| {
        lanes[lane].cells[(operands[0].at + component.min(operands[0].count - 1)) as usize]
    };
    let scalar = operands[0].ty.scalar().unwrap_or(Scalar::Uint);
    let (join, nothing) = match op {
        Op::SubgroupBroadcastFirst => return Ok(vec![value(active[0]); active.len()]),
        Op::SubgroupBallot => {
            let own = active.iter().filter(|&&lane| lane / 32 == component as usize);
            return Ok(vec![own.map(|&lane| value(lane) << (lane % 32)).sum(); active.len()]);
        }
        Op::SubgroupShuffle => {
            let fetch = |&lane: &usize| match lanes[lane].cells[operands[1].at as usize] as usize {
                source if active.contains(&source) => Ok(value(source)),
                source => Err(Error::undefined(format!(
                    "the invocation {source} takes no part in this {op}"
                ))),
            };
            return active.iter().map(fetch).collect();
        }
        Op::QuadBroadcast
        | Op::QuadSwapHorizontal
        | Op::QuadSwapVertical
        | Op::QuadSwapDiagonal => {
            let source = |lane: usize| match op {
                Op::QuadSwapHorizontal => lane ^ 1,
                Op::QuadSwapVertical => lane ^ 2,
                Op::QuadSwapDiagonal => lane ^ 3,
                _ => lane & !3 | lanes[lane].cells[operands[1].at as usize] as usize,
            };
            // From an invocation that takes no part, the IR allows any value.
            let fetch = |&lane: &usize| {
                Some(source(lane)).filter(|it| active.contains(it)).map_or(1, value)
            };
            return Ok(active.iter().map(fetch).collect());
        }
        Op::SubgroupAll => (Op::And, 0),
        Op::SubgroupAny => (Op::Or, 0),
        Op::SubgroupMin => (Op::Min, 0),
        Op::SubgroupMax => (Op::Max, 0),
        Op::SubgroupAnd => (Op::Logand, 0),
        Op::SubgroupOr => (Op::Logior, 0),
        Op::SubgroupXor => (Op::Logxor, 0),
        Op::SubgroupAdd | Op::SubgroupInclusiveAdd | Op::SubgroupExclusiveAdd => (Op::Add, 0),
        _ => (Op::Multiply, if scalar == Scalar::Float { 1f32.bits() } else { 1 }),
    };
    let mut running = vec![value(active[0])];
    for &lane in &active[1..] {
        let joined = componentwise(join, scalar)
            .and_then(|join| join(running[running.len() - 1], value(lane), 0));
        running.push(
            joined.ok_or_else(|| Error::undefined(format!("the result of {op} is undefined")))?,
        );
    }
    Ok(match op {
        Op::SubgroupInclusiveAdd | Op::SubgroupInclusiveMultiply => running,
        Op::SubgroupExclusiveAdd | Op::SubgroupExclusiveMultiply => {
            [vec![nothing], running].concat()
        }
        _ => vec![running[running.len() - 1]; active.len()],
    })
}
