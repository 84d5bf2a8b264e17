//! Runs one invocation's steps, until it ends or must wait for others.

use super::code::{At, Code, OWN, SHARED, Step, UNSET, Whole, split};
use super::interface::{read_outputs, slots};
use super::lane::{Context, Lane, Stop, Together};
use super::{Error, messages, ray_queries, texture_operations, whole};
use ir::meaning::{Bits, Component};
use ir::{Space, Type};
use std::sync::PoisonError;

impl Lane {
    pub fn new(code: &Code) -> Self {
        Self {
            cells: code.cells.clone(),
            position: 0,
            path: Vec::new(),
            stop: None,
            is_helper: false,
            strips: Vec::new(),
            emitted: 0,
        }
    }

    /// Makes it a new invocation, without inputs, that is about to run the step at `start`.
    pub fn reset(&mut self, context: &Context, start: u32, is_helper: bool) {
        self.cells[..context.code.variables].fill(UNSET);
        self.path.clear();
        self.stop = None;
        self.strips.clear();
        (self.position, self.emitted) = (start as usize, 0);
        self.set_helper(context, is_helper);
    }

    fn set_helper(&mut self, context: &Context, is_helper: bool) {
        self.is_helper = is_helper;
        if let Some(cell) = context.helper_cell {
            self.cells[cell] = is_helper.into();
        }
    }

    /// The operation that it waits to do with others.
    pub fn awaited<'c>(&self, context: &Context<'c>) -> Option<&'c Whole> {
        let Some(Stop::Waiting(whole)) = self.stop else { return None };
        Some(&context.code.wholes[whole as usize])
    }

    pub fn run(&mut self, context: &Context, together: &mut Together) -> Result<Stop, Error> {
        self.run_steps(context, together).map_err(|error| context.locate(error, self.position))
    }

    /// Runs the steps that loops are mostly made of, and leaves the others to `rare_step`.
    fn run_steps(&mut self, context: &Context, together: &mut Together) -> Result<Stop, Error> {
        let steps = &context.code.steps[..];
        loop {
            let (cells, mut position) = (&mut self.cells[..], self.position);
            let step = loop {
                let step = &steps[position];
                position += 1;
                match *step {
                    Step::Compute { function, to, from: [a, b, c], .. } => {
                        match function(cells[a as usize], cells[b as usize], cells[c as usize]) {
                            Some(bits) => cells[to as usize] = bits,
                            None => break step,
                        }
                    }
                    Step::Move { to, from } => cells[to as usize] = cells[from as usize],
                    Step::Read { to, from } if cells[from as usize] != UNSET => {
                        cells[to as usize] = cells[from as usize];
                    }
                    Step::Select { to, condition, from } => {
                        cells[to as usize] =
                            cells[from[(cells[condition as usize] == 0) as usize] as usize];
                    }
                    Step::Jump(target) => position = target as usize,
                    Step::JumpIf { condition, is, target } => {
                        if (cells[condition as usize] != 0) == is {
                            position = target as usize;
                        }
                    }
                    Step::Repeat { target, cost } if together.steps_left >= cost as u64 => {
                        together.steps_left -= cost as u64;
                        position = target as usize;
                    }
                    Step::Call { target, cost } if together.steps_left >= cost as u64 => {
                        together.steps_left -= cost as u64;
                        self.path.push(position as u32);
                        position = target as usize;
                    }
                    Step::Return { loops: 0 } if !self.path.is_empty() => {
                        position = self.path.pop().unwrap_or_default() as usize;
                    }
                    _ => break step,
                }
            };
            self.position = position;
            if let Some(stop) = self.rare_step(step, context, &mut together.shared)? {
                return Ok(stop);
            }
        }
    }

    fn rare_step(
        &mut self,
        step: &Step,
        context: &Context,
        shared: &mut [Bits],
    ) -> Result<Option<Stop>, Error> {
        let (cells, position) = (&mut self.cells[..], self.position);
        let span = |at: At, count: u32| at as usize..(at + count) as usize;
        match *step {
            Step::Compute { from, .. } => {
                return Err(context.undefined_result(position, from.map(|at| cells[at as usize])));
            }
            Step::Read { .. } => return Err(context.unset(position)),
            Step::Repeat { .. } | Step::Call { .. } => return Err(context.out_of_steps()),
            Step::Switch { selector, table } => {
                let table = &context.code.jump_tables[table as usize];
                self.position = table.target(cells[selector as usize]) as usize;
            }
            Step::Unreachable => return Err(Error::undefined(":unreachable was reached")),
            Step::Move { .. } | Step::Select { .. } | Step::Jump(_) | Step::JumpIf { .. } => {}
            Step::Copy { to, from, count } => cells.copy_within(span(from, count), to as usize),
            Step::ReadMany { to, from, count } => self.read(context, to, from as usize, count)?,
            Step::Unset { at, count } => cells[span(at, count)].fill(UNSET),
            Step::Offset { to, base, by } => {
                cells[to as usize] = cells[base as usize] + Bits::from(by)
            }
            Step::Index { to, base, index, stride, length } => {
                let (base, index) = (cells[base as usize], cells[index as usize]);
                cells[to as usize] = context.element(base, index, stride, length)?;
            }
            Step::Load { to, pointer, count, is_checked } => match split(cells[pointer as usize]) {
                (OWN, from) if is_checked => self.read(context, to, from, count)?,
                (OWN, from) => cells.copy_within(span(from as At, count), to as usize),
                (_, from) => {
                    cells[span(to, count)].copy_from_slice(&shared[span(from as At, count)])
                }
            },
            Step::Store { pointer, from, count } => match split(cells[pointer as usize]) {
                (OWN, to) => cells.copy_within(span(from, count), to),
                (_, to) => shared[span(to as At, count)].copy_from_slice(&cells[span(from, count)]),
            },
            Step::LoadBuffer { to: at, pointer, placing }
            | Step::StoreBuffer { from: at, pointer, placing } => {
                let (pointer, placing) =
                    (cells[pointer as usize], &context.code.placings[placing as usize]);
                let (buffer, start) = context.placed(pointer, placing)?;
                for (cell, placed) in cells[at as usize..].iter_mut().zip(placing) {
                    if matches!(step, Step::LoadBuffer { .. }) {
                        *cell = buffer.load(start + placed.at as usize, placed.size);
                    } else if !self.is_helper {
                        buffer.store(start + placed.at as usize, placed.size, *cell);
                    }
                }
            }
            Step::ArrayLength { to, tail, stride } => {
                cells[to as usize] = context.length(cells[tail as usize], stride)?;
            }
            Step::Atomic { compares: true, to, from, .. } if self.is_helper => {
                cells[to as usize] = cells[from[1] as usize];
            }
            Step::Atomic { function, size, to, from, .. } => {
                let operands = from.map(|at| cells[at as usize]);
                self.cells[to as usize] =
                    self.atomic(context, shared, (function, size), operands)?;
            }
            Step::Whole(index) => {
                let whole = &context.code.wholes[index as usize];
                match whole.operands[0].ty {
                    Type::Texture(_) | Type::Image(..) => {
                        texture_operations::run(context, whole, self, None)?
                    }
                    Type::RayQuery => ray_queries::run(context, whole, cells)?,
                    _ => whole::run(whole, cells)?,
                }
            }
            Step::Meet(index) => return Ok(Some(Stop::Waiting(index))),
            Step::EnterLoop => self.path.extend([position as u32, 0]),
            Step::CountIteration => {
                self.path.last_mut().into_iter().for_each(|it| *it = it.wrapping_add(1))
            }
            Step::LeaveLoop => self.path.truncate(self.path.len() - 2),
            Step::Return { loops } => {
                self.path.truncate(self.path.len() - 2 * loops as usize);
                let Some(position) = self.path.pop() else { return Ok(Some(Stop::Finished)) };
                self.position = position as usize;
            }
            Step::Message(_) if self.is_helper => {}
            Step::Message(index) => {
                let instruction = context.module.instruction(context.code.sites[position - 1]);
                messages::run(context, instruction, &context.code.wholes[index as usize], cells)?;
            }
            Step::Discard => self.set_helper(context, true),
            Step::EmitVertex => self.emit_vertex(context)?,
            Step::EndPrimitive => self.strips.push(Vec::new()),
        }
        Ok(None)
    }

    fn read(&mut self, context: &Context, to: At, from: usize, count: u32) -> Result<(), Error> {
        for index in 0..count as usize {
            match self.cells[from + index] {
                UNSET => return Err(context.unset(self.position)),
                bits => self.cells[to as usize + index] = bits,
            }
        }
        Ok(())
    }

    fn atomic(
        &self,
        context: &Context,
        shared: &mut [Bits],
        (function, size): (Component, u8),
        operands: [Bits; 3],
    ) -> Result<Bits, Error> {
        let [pointer, a, b] = operands;
        let changed = |old: Bits| function(old, a, b).filter(|_| !self.is_helper);
        if let (SHARED, at) = split(pointer) {
            let old = shared[at];
            shared[at] = changed(old).unwrap_or(old);
            return Ok(old);
        }
        let (buffer, at) = context.buffer(pointer, size.into())?;
        let _turn = context.atomics.lock().unwrap_or_else(PoisonError::into_inner);
        let old = buffer.load(at, size);
        changed(old).into_iter().for_each(|new| buffer.store(at, size, new));
        Ok(old)
    }

    fn emit_vertex(&mut self, context: &Context) -> Result<(), Error> {
        let Context { module, code, .. } = *context;
        if Some(self.emitted) == module.options.max_vertices {
            return Err(Error::undefined(format!(
                "a vertex is emitted past :max-vertices, {}",
                self.emitted
            )));
        }
        self.emitted += 1;
        let mut strip = self.strips.pop().unwrap_or_default();
        strip.push(read_outputs(module, code, &self.cells));
        self.strips.push(strip);
        slots(module, code, Space::Output)
            .for_each(|(_, _, place)| self.cells[place.range()].fill(UNSET));
        Ok(())
    }
}
