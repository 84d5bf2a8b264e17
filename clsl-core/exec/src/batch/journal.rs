//! What one invocation in lockstep has read from writable buffers, and means to write to them.

use crate::code::Placed;
use crate::lane::Context;
use ir::meaning::Bits;

/// The most entries of one invocation, which bounds the memory that a batch takes.
const MOST_ENTRIES: usize = 1 << 12;

#[derive(Clone, Default)]
pub(super) struct Journal(Vec<Entry>);

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The value, and where in it the scalar lies.
    pub pointer: Bits,
    pub placed: Placed,
    pub bits: Bits,
    pub is_store: bool,
}

impl Journal {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds `entry`, whose place is within its buffer, unless there is no room.
    pub fn add(&mut self, entry: Entry) -> Option<()> {
        (self.0.len() < MOST_ENTRIES).then(|| self.0.push(entry))
    }

    /// Does the stores, provided that each load would have given what it did, had the stores before
    /// it been done. Otherwise it leaves the buffers as they were, and returns false.
    pub fn commit(&mut self, context: &Context) -> bool {
        let Some(stale) = self.0.iter_mut().position(|entry| !entry.replay(context)) else {
            return true;
        };
        for store in self.0[..stale].iter_mut().rev().filter(|entry| entry.is_store) {
            store.replay(context);
        }
        false
    }
}

impl Entry {
    /// Returns whether a load still holds. A store keeps the old bits, so that a second replay
    /// undoes it.
    fn replay(&mut self, context: &Context) -> bool {
        let Ok((buffer, start)) = context.buffer(self.pointer, 0) else { return false };
        let (at, size) = (start + self.placed.at as usize, self.placed.size);
        let held = buffer.load(at, size);
        if self.is_store {
            buffer.store(at, size, std::mem::replace(&mut self.bits, held));
        }
        held == self.bits
    }
}
