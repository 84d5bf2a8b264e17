//! Decides which invocations of a batch do the next step: those that are furthest back in the code.
//!
//! The others wait further on, and join in when the step is theirs. A function's code comes before
//! that of its callers, so all the invocations of a call return before any goes on, and they can
//! share one stack.

use super::rows::Mask;

pub(super) struct Schedule {
    pub active: Mask,
    position: u32,
    /// Each position at which invocations wait, the nearest last.
    waiting: Vec<(u32, Mask)>,
    /// Where each open call returns to.
    returns: Vec<u32>,
}

impl Schedule {
    pub fn new(active: Mask, position: u32) -> Self {
        Self { active, position, waiting: Vec::new(), returns: Vec::new() }
    }

    /// The position of the step that the active invocations do next; `None` once all have finished.
    pub fn advance(&mut self) -> Option<usize> {
        if self.active.0 == 0 {
            (self.position, self.active) = self.waiting.pop()?;
            self.returns.pop_if(|after_call| *after_call == self.position);
        } else if let [.., (position, joining)] = self.waiting[..]
            && position == self.position
        {
            self.active.0 |= joining.0;
            self.waiting.pop();
        }
        self.position += 1;
        Some(self.position as usize - 1)
    }

    /// Has those of `lanes` that are active wait at `target`, which is further on.
    pub fn jump(&mut self, lanes: Mask, target: u32) {
        let leaving = lanes.0 & self.active.0;
        if leaving == 0 {
            return;
        }
        self.active.0 &= !leaving;
        let further = self.waiting.partition_point(|&(position, _)| position > target);
        match self.waiting.get_mut(further) {
            Some((position, there)) if *position == target => there.0 |= leaving,
            _ => self.waiting.insert(further, (target, Mask(leaving))),
        }
    }

    /// Takes the active invocations back to the start of a loop.
    pub fn repeat(&mut self, target: u32) {
        self.position = target;
    }

    pub fn call(&mut self, target: u32) {
        self.returns.push(self.position);
        self.position = target;
    }

    pub fn leave_function(&mut self) {
        match self.returns.last() {
            Some(&after_call) => self.jump(Mask::ALL, after_call),
            None => self.active = Mask::default(),
        }
    }
}
