//! Runs the workgroups of a compute shader.

use super::batch::{self, Batch};
use super::code::Operand;
use super::frame::{MOST_CELLS, too_large};
use super::interface::slots;
use super::lane::{Context, Lane};
use super::{Error, ErrorKind, Executable, Resources, group, parallel};
use ir::{BuiltIn, Space, Stage};

/// What one dispatch's threads have in common.
struct Dispatch<'a> {
    executable: &'a Executable,
    context: Context<'a>,
    start: u32,
    /// How many workgroups there are, and how many invocations in each.
    count: [u32; 3],
    size: [u32; 3],
    inputs: Vec<(Option<BuiltIn>, Operand)>,
}

impl Executable {
    /// Runs the workgroup `id` of a dispatch of `count` workgroups, on this thread.
    pub fn workgroup(
        &self,
        id: [u32; 3],
        count: [u32; 3],
        resources: &Resources,
    ) -> Result<(), Error> {
        Dispatch::new(self, count, resources)?.run(1, &|_| id)
    }

    /// Runs `count` workgroups of a compute shader.
    pub fn dispatch(&self, count: [u32; 3], resources: &Resources) -> Result<(), Error> {
        let total = count.into_iter().try_fold(1, u32::checked_mul);
        let total = total.ok_or_else(|| {
            Error::new(ErrorKind::Limit, "a dispatch must have fewer than 2^32 workgroups")
        })?;
        Dispatch::new(self, count, resources)?.run(total, &|index| unflatten(index, count))
    }
}

/// Gives the id of a workgroup, from its position among those that are run.
type Ids<'a> = &'a (dyn Fn(u32) -> [u32; 3] + Sync);

impl<'a> Dispatch<'a> {
    fn new(
        executable: &'a Executable,
        count: [u32; 3],
        resources: &'a Resources,
    ) -> Result<Self, Error> {
        executable.require_stage(Stage::Compute)?;
        let inputs = slots(executable.module(), &executable.code, Space::Input);
        Ok(Self {
            executable,
            context: executable.context(resources),
            start: executable.entry()?,
            count,
            size: executable.module().options.workgroup_size.unwrap_or([1; 3]),
            inputs: inputs.map(|(_, global, place)| (global.options.built_in, place)).collect(),
        })
    }

    fn run(&self, workgroups: u32, ids: Ids) -> Result<(), Error> {
        let code = self.context.code;
        match code.meets || code.shared_cells > 0 {
            true => self.run_by_workgroup(workgroups, ids),
            false => self.run_in_batches(workgroups, ids),
        }
    }

    fn run_by_workgroup(&self, workgroups: u32, ids: Ids) -> Result<(), Error> {
        let (Context { code, .. }, invocations) = (&self.context, self.size.iter().product());
        // Without a barrier, one lane serves each invocation in turn.
        let at_once = if code.meets { invocations as usize } else { 1 };
        if at_once.saturating_mul(code.cells.len() + 16) > MOST_CELLS {
            return Err(too_large());
        }
        let state = || (vec![Lane::new(code); at_once], self.executable.together());
        parallel::for_each(
            self.executable.threads,
            0..workgroups,
            state,
            |(lanes, together), at| {
                together.shared.fill(0);
                for first in (0..invocations).step_by(at_once) {
                    for (lane, index) in lanes.iter_mut().zip(first..) {
                        self.begin(lane, ids(at), index);
                    }
                    group::run(&self.context, lanes, together)?;
                }
                Ok(())
            },
        )
    }

    /// Runs invocations that share nothing. A thread takes enough workgroups to fill a batch.
    fn run_in_batches(&self, workgroups: u32, ids: Ids) -> Result<(), Error> {
        let (invocations, width): (u32, _) = (self.size.iter().product(), batch::WIDTH as u32);
        let at_once = (width / invocations).max(1);
        let firsts = (0..workgroups).step_by(at_once as usize);
        let state = || Batch::new(&self.context, self.executable.together());
        parallel::for_each(self.executable.threads, firsts, state, |batch, first| {
            let all = at_once.min(workgroups - first) * invocations;
            (0..all).step_by(batch::WIDTH).try_for_each(|done| {
                let give = |index: usize, lane: &mut Lane| {
                    let index = done + index as u32;
                    self.begin(lane, ids(first + index / invocations), index % invocations);
                };
                batch.run(&self.context, width.min(all - done) as usize, &give, &mut |_, _| {})
            })
        })
    }

    /// Makes `lane` the invocation at `index` in the workgroup `id`.
    fn begin(&self, lane: &mut Lane, id: [u32; 3], index: u32) {
        lane.reset(&self.context, self.start, false);
        let (size, local) = (self.size, unflatten(index, self.size));
        for (built_in, place) in &self.inputs {
            let value = match built_in {
                Some(BuiltIn::LocalInvocationId) => local,
                Some(BuiltIn::LocalInvocationIndex) => [index; 3],
                Some(BuiltIn::WorkgroupId) => id,
                Some(BuiltIn::WorkgroupCount) => self.count,
                _ => [0, 1, 2].map(|at| id[at].wrapping_mul(size[at]).wrapping_add(local[at])),
            };
            lane.cells[place.range()]
                .iter_mut()
                .zip(value)
                .for_each(|(cell, it)| *cell = it.into());
        }
    }
}

fn unflatten(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}
