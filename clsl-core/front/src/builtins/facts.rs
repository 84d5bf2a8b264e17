//! What is known of integers where code is being added, so that a needless guard is left out.
//!
//! Values never change, so a fact holds to the end of its block.

use rustc_hash::FxHashMap;

use super::ranges::Range;
use ir::Value;

#[derive(Default)]
pub struct Facts {
    pub(super) ranges: FxHashMap<Value, Range>,
    /// Whether one term is below another, both unsigned: a test of that, or `None` if it is so.
    pub(super) tests: FxHashMap<[Value; 2], Option<Value>>,
    /// What the maps held before each change, and where each open block's changes start.
    pub(super) changes: Vec<Change>,
    starts: Vec<usize>,
}

pub(super) enum Change {
    Range(Value, Option<Range>),
    Test([Value; 2], Option<Option<Value>>),
}

impl Facts {
    pub(super) fn begin_block(&mut self) {
        self.starts.push(self.changes.len());
    }

    pub(super) fn end_block(&mut self) {
        let start = self.starts.pop().unwrap_or_default();
        for change in self.changes.drain(start..).rev() {
            match change {
                Change::Range(value, Some(old)) => _ = self.ranges.insert(value, old),
                Change::Range(value, None) => _ = self.ranges.remove(&value),
                Change::Test(terms, Some(old)) => _ = self.tests.insert(terms, old),
                Change::Test(terms, None) => _ = self.tests.remove(&terms),
            }
        }
    }

    pub(super) fn set_test(&mut self, terms: [Value; 2], test: Option<Value>) {
        self.changes.push(Change::Test(terms, self.tests.insert(terms, test)));
    }
}
