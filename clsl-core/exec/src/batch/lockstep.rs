//! Decodes each step once, and does it for all the invocations of a batch that have reached it.
//!
//! A value is not used outside its block, so a step may overwrite it for inactive invocations too.
//! Only a move, which may be to a variable or to a construct's result, must leave theirs alone.

use super::journal::{Entry, Journal};
use super::rows::{self, Mask, Row, WIDTH};
use super::schedule::Schedule;
use crate::code::{At, FIRST_BUFFER, OWN, Step, UNSET, Whole, split};
use crate::lane::{Context, Lane};
use crate::{texture_operations, whole};
use ir::Type;
use ir::meaning::Bits;

/// Each method that returns an `Option` gives `None` to abandon the batch.
pub(super) struct Lockstep {
    /// By cell.
    rows: Vec<Row>,
    journals: Vec<Journal>,
    helpers: Mask,
    /// The mask of the last move, and a row that has all ones in its lanes.
    moving: (Mask, Row),
}

impl Lockstep {
    pub fn new(context: &Context) -> Self {
        Self {
            rows: context.code.cells.iter().map(|&cell| [cell; WIDTH]).collect(),
            journals: vec![Journal::default(); WIDTH],
            helpers: Mask::default(),
            moving: (Mask::default(), [0; WIDTH]),
        }
    }

    /// Makes `lane`, which is about to start and is no helper, the invocation at `index`.
    pub fn enter(&mut self, context: &Context, index: usize, lane: &Lane) {
        for (row, &cell) in self.rows.iter_mut().zip(&lane.cells[..context.code.variables]) {
            row[index] = cell;
        }
        self.journals[index].clear();
        self.helpers.0 &= !(1 << index);
    }

    /// Gives `lane` the outputs of the invocation at `index`.
    pub fn leave(&self, context: &Context, index: usize, lane: &mut Lane) {
        for (row, cell) in self.rows.iter().zip(&mut lane.cells[..context.code.variables]) {
            *cell = row[index];
        }
        lane.is_helper = self.helpers.has(index);
    }

    /// Runs `count` invocations from where `scratch` is. Returns how many of them, from the first,
    /// have finished and done their stores. The others have had no effect.
    pub fn run(&mut self, context: &Context, count: usize, scratch: &mut Lane) -> usize {
        let schedule = Schedule::new(Mask::first(count), scratch.position as u32);
        if self.run_steps(context, schedule, scratch).is_none() {
            return 0;
        }
        self.journals[..count].iter_mut().position(|it| !it.commit(context)).unwrap_or(count)
    }

    fn run_steps(
        &mut self,
        context: &Context,
        mut schedule: Schedule,
        scratch: &mut Lane,
    ) -> Option<()> {
        // So a loop that never ends wastes no more here than it takes the interpreter to find.
        let mut steps_left = context.step_limit / WIDTH as u64;
        while let Some(position) = schedule.advance() {
            match context.code.steps[position] {
                Step::Jump(target) => schedule.jump(Mask::ALL, target),
                Step::JumpIf { condition, is, target } => {
                    let Mask(holding) = Mask::holding(&self.rows[condition as usize]);
                    schedule.jump(Mask(if is { holding } else { !holding }), target);
                }
                Step::Switch { selector, table } => {
                    let table = &context.code.jump_tables[table as usize];
                    for lane in schedule.active {
                        let target = table.target(self.rows[selector as usize][lane]);
                        schedule.jump(Mask(1 << lane), target);
                    }
                }
                Step::Repeat { target, cost } => {
                    steps_left = steps_left.checked_sub(cost.into())?;
                    schedule.repeat(target);
                }
                Step::Call { target, cost } => {
                    steps_left = steps_left.checked_sub(cost.into())?;
                    schedule.call(target);
                }
                Step::Return { .. } => schedule.leave_function(),
                Step::Whole(index) => {
                    let whole = &context.code.wholes[index as usize];
                    schedule
                        .active
                        .into_iter()
                        .try_for_each(|lane| self.whole(context, whole, lane, scratch))?;
                }
                ref step => self.step(context, step, schedule.active)?,
            }
        }
        Some(())
    }

    /// Does a step that is followed by the next.
    fn step(&mut self, context: &Context, step: &Step, active: Mask) -> Option<()> {
        let rows = &mut self.rows[..];
        match *step {
            Step::Compute { function, op, scalar, to, from: [a, b, c] } => {
                let [to, a, b, c] = [to as usize, a as usize, b as usize, c as usize];
                if active.is_dense()
                    && let Some(row) = rows::compute(op, scalar, &rows[a], &rows[b])
                {
                    rows[to] = row;
                    return Some(());
                }
                for lane in active {
                    rows[to][lane] = function(rows[a][lane], rows[b][lane], rows[c][lane])?;
                }
            }
            Step::Move { to, from } => self.move_row(to, from, active),
            Step::Copy { to, from, count } => {
                (0..count).for_each(|index| self.move_row(to + index, from + index, active))
            }
            Step::Read { to, from } => self.read(to, from, active)?,
            Step::ReadMany { to, from, count } => {
                (0..count).try_for_each(|index| self.read(to + index, from + index, active))?
            }
            Step::Unset { at, count } => {
                rows[at as usize..][..count as usize].fill([UNSET; WIDTH]);
            }
            Step::Select { to, condition, from } => {
                for lane in active {
                    let chosen = from[usize::from(rows[condition as usize][lane] == 0)];
                    rows[to as usize][lane] = rows[chosen as usize][lane];
                }
            }
            Step::Discard => {
                self.helpers.0 |= active.0;
                if let Some(cell) = context.helper_cell {
                    active.for_each(|lane| rows[cell][lane] = 1);
                }
            }
            _ => active.into_iter().try_for_each(|lane| self.reach_memory(context, step, lane))?,
        }
        Some(())
    }

    fn move_row(&mut self, to: At, from: At, active: Mask) {
        let (to, from) = (to as usize, from as usize);
        if active == Mask::ALL {
            self.rows[to] = self.rows[from];
        } else if active.is_dense() {
            let (mask, ones) = &mut self.moving;
            if std::mem::replace(mask, active) != active {
                *ones = std::array::from_fn(|lane| Bits::from(active.has(lane)).wrapping_neg());
            }
            let (new, row) = (self.rows[from], &mut self.rows[to]);
            for lane in 0..WIDTH {
                row[lane] ^= (row[lane] ^ new[lane]) & ones[lane];
            }
        } else {
            active.for_each(|lane| self.rows[to][lane] = self.rows[from][lane]);
        }
    }

    fn read(&mut self, to: At, from: At, mut active: Mask) -> Option<()> {
        let row = self.rows[from as usize];
        self.rows[to as usize] = row;
        let may_be_unset = !active.is_dense() || row.contains(&UNSET);
        (!(may_be_unset && active.any(|lane| row[lane] == UNSET))).then_some(())
    }

    /// Does a step that makes or takes a pointer, for one invocation. Any other step is one that
    /// lockstep lacks.
    fn reach_memory(&mut self, context: &Context, step: &Step, lane: usize) -> Option<()> {
        let rows = &mut self.rows[..];
        let own = |pointer: Bits| Some(split(pointer)).filter(|it| it.0 == OWN).map(|it| it.1);
        match *step {
            Step::Offset { to, base, by } => {
                rows[to as usize][lane] = rows[base as usize][lane] + Bits::from(by);
            }
            Step::Index { to, base, index, stride, length } => {
                let (base, index) = (rows[base as usize][lane], rows[index as usize][lane]);
                rows[to as usize][lane] = context.element(base, index, stride, length).ok()?;
            }
            Step::ArrayLength { to, tail, stride } => {
                rows[to as usize][lane] = context.length(rows[tail as usize][lane], stride).ok()?;
            }
            Step::Load { to, pointer, count, is_checked } => {
                let from = own(rows[pointer as usize][lane])?;
                for index in 0..count as usize {
                    let cell = Some(rows[from + index][lane]);
                    rows[to as usize + index][lane] =
                        cell.filter(|&it| it != UNSET || !is_checked)?;
                }
            }
            Step::Store { pointer, from, count } => {
                let to = own(rows[pointer as usize][lane])?;
                for index in 0..count as usize {
                    rows[to + index][lane] = rows[from as usize + index][lane];
                }
            }
            Step::LoadBuffer { to: at, pointer, placing }
            | Step::StoreBuffer { from: at, pointer, placing } => {
                let (pointer, placing) =
                    (rows[pointer as usize][lane], &context.code.placings[placing as usize]);
                let (buffer, start) = context.placed(pointer, placing).ok()?;
                let global = (split(pointer).0 - FIRST_BUFFER) as usize;
                let is_store = matches!(step, Step::StoreBuffer { .. });
                let is_noted = context.module.globals.items()[global].is_writable()
                    && !(is_store && self.helpers.has(lane));
                for (row, &placed) in rows[at as usize..].iter_mut().zip(placing) {
                    if !is_store {
                        row[lane] = buffer.load(start + placed.at as usize, placed.size);
                    }
                    if is_noted {
                        let entry = Entry { pointer, placed, bits: row[lane], is_store };
                        self.journals[lane].add(entry)?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Has the interpreter's code do `whole` for one invocation, in the cells of `scratch`.
    fn whole(
        &mut self,
        context: &Context,
        whole: &Whole,
        lane: usize,
        scratch: &mut Lane,
    ) -> Option<()> {
        for operand in &whole.operands {
            operand.range().for_each(|at| scratch.cells[at] = self.rows[at][lane]);
        }
        match whole.operands[0].ty {
            Type::Image(..) | Type::RayQuery => return None,
            Type::Texture(_) => texture_operations::run(context, whole, scratch, None).ok()?,
            _ => whole::run(whole, &mut scratch.cells).ok()?,
        }
        whole.result.range().for_each(|at| self.rows[at][lane] = scratch.cells[at]);
        Some(())
    }
}
