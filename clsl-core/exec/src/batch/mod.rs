//! Runs a batch of invocations that never wait for each other, with the results that running each
//! in turn would have.
//!
//! Decoding a step costs more than doing it, so the batch is first tried in lockstep. That changes
//! nothing outside it until it has finished. If an invocation fails, does something that lockstep
//! lacks, or has read what an earlier one writes, the interpreter runs it and the later ones again.

mod journal;
mod lockstep;
mod rows;
mod schedule;

use super::lane::{Context, Lane, Together};
use super::{Error, group};
use lockstep::Lockstep;
pub(super) use rows::WIDTH;

/// With fewer invocations, lockstep gains nothing.
const FEWEST: usize = 8;

/// The most cells of an invocation that runs in lockstep. Their rows take 8 MiB.
const MOST_CELLS: usize = 1 << 15;

/// One thread's means of running batches.
pub(super) struct Batch {
    lane: Lane,
    together: Together,
    /// Made when it is first needed.
    lockstep: Option<Lockstep>,
    /// False once an attempt has been wasted, since the next would most likely be too.
    tries_lockstep: bool,
}

impl Batch {
    pub fn new(context: &Context, together: Together) -> Self {
        let tries_lockstep = context.code.cells.len() <= MOST_CELLS;
        Self { lane: Lane::new(context.code), together, lockstep: None, tries_lockstep }
    }

    /// Runs `count` invocations, which is at most [`WIDTH`]. `give` resets a lane and writes the
    /// inputs of one of them, perhaps twice. `take` is shown each when it has finished, in order.
    pub fn run(
        &mut self,
        context: &Context,
        count: usize,
        give: &dyn Fn(usize, &mut Lane),
        take: &mut dyn FnMut(usize, &Lane),
    ) -> Result<(), Error> {
        let (lane, mut done) = (&mut self.lane, 0);
        if self.tries_lockstep && count >= FEWEST {
            let lockstep = self.lockstep.get_or_insert_with(|| Lockstep::new(context));
            for index in 0..count {
                give(index, lane);
                lockstep.enter(context, index, lane);
            }
            done = lockstep.run(context, count, lane);
            for index in 0..done {
                lockstep.leave(context, index, lane);
                take(index, lane);
            }
            self.tries_lockstep = done == count;
        }
        for index in done..count {
            give(index, lane);
            group::run(context, std::slice::from_mut(lane), &mut self.together)?;
            take(index, lane);
        }
        Ok(())
    }
}
