//! The flat code that a module is compiled to. Nothing recurses, so every value, variable and
//! constant has a fixed place among an invocation's cells.

use std::ops::Range;

use ir::meaning::{Bits, Component};
use ir::{Op, Scalar, Site, Type};

/// The position of a cell.
pub(super) type At = u32;

/// What a cell holds until it is stored to. No 32-bit scalar has these bits; as a double they are
/// a signalling NaN that no arithmetic gives. A 64-bit integer may have any bits, so a variable
/// that holds one is read unchecked.
pub(super) const UNSET: Bits = 0x7ff5_c15c_0bad_ce11;

/// A pointer is a region in its high half and an offset in its low half. These regions' offsets
/// count cells. Any other region is a buffer, the global of that index less two, counted in
/// 16-bit halves.
pub(super) const OWN: u32 = 0;
pub(super) const SHARED: u32 = 1;
pub(super) const FIRST_BUFFER: u32 = 2;

pub(super) fn pointer(region: u32, offset: u32) -> Bits {
    Bits::from(region) << 32 | Bits::from(offset)
}

pub(super) fn split(pointer: Bits) -> (u32, usize) {
    ((pointer >> 32) as u32, pointer as u32 as usize)
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// One component of a result, which is what `op` gives for operands of type `scalar`.
    Compute {
        function: Component,
        op: Op,
        scalar: Scalar,
        to: At,
        from: [At; 3],
    },
    Move {
        to: At,
        from: At,
    },
    Copy {
        to: At,
        from: At,
        count: u32,
    },
    /// As `Move` and `Copy`, from a variable, which must be set.
    Read {
        to: At,
        from: At,
    },
    ReadMany {
        to: At,
        from: At,
        count: u32,
    },
    Unset {
        at: At,
        count: u32,
    },
    Select {
        to: At,
        condition: At,
        from: [At; 2],
    },
    /// Moves a pointer on by a constant.
    Offset {
        to: At,
        base: At,
        by: u32,
    },
    /// Moves it to an element. Without a length, the buffer's size gives one.
    Index {
        to: At,
        base: At,
        index: At,
        stride: u32,
        length: Option<u32>,
    },
    Load {
        to: At,
        pointer: At,
        count: u32,
        is_checked: bool,
    },
    Store {
        pointer: At,
        from: At,
        count: u32,
    },
    /// As `Load` and `Store`, of a buffer, by one of the code's `placings`.
    LoadBuffer {
        to: At,
        pointer: At,
        placing: u32,
    },
    StoreBuffer {
        pointer: At,
        from: At,
        placing: u32,
    },
    ArrayLength {
        to: At,
        tail: At,
        stride: u32,
    },
    Atomic {
        function: Component,
        /// Whether it is a compare-exchange, which in a helper seems to succeed, so that retries
        /// end.
        compares: bool,
        /// The size of the number, in halves.
        size: u8,
        to: At,
        from: [At; 3],
    },
    /// One of the code's `wholes`.
    Whole(u32),
    /// One of them that a quad or a workgroup runs together.
    Meet(u32),
    Jump(u32),
    JumpIf {
        condition: At,
        is: bool,
        target: u32,
    },
    /// Jumps by one of the code's `jump_tables`.
    Switch {
        selector: At,
        table: u32,
    },
    /// Goes round a loop, and pays `cost` steps for that.
    Repeat {
        target: u32,
        cost: u32,
    },
    /// Where invocations must meet, these count a loop's iterations.
    EnterLoop,
    CountIteration,
    LeaveLoop,
    Call {
        target: u32,
        cost: u32,
    },
    /// Returns from within so many counted loops.
    Return {
        loops: u32,
    },
    /// A `:print` or a `:fail`, as one of the code's `wholes`.
    Message(u32),
    Discard,
    EmitVertex,
    EndPrimitive,
    Unreachable,
}

/// An operation that takes its operands whole.
#[derive(Clone, Debug)]
pub(super) struct Whole {
    pub op: Op,
    pub result: Operand,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub at: At,
    pub count: u32,
    pub ty: Type,
}

impl Operand {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.at as usize..(self.at + self.count) as usize
    }
}

/// Where a scalar lies in a buffer, in halves from the start of the value that it is part of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub at: u32,
    pub size: u8,
}

/// Where each block of a `:switch` starts.
#[derive(Clone, Debug, Default)]
pub(super) struct JumpTable {
    /// The bits of each key, in order, and the position of its block.
    pub keys: Vec<(u32, usize)>,
    /// By block; the default is last.
    pub starts: Vec<u32>,
}

impl JumpTable {
    pub fn target(&self, selector: Bits) -> u32 {
        let found = self.keys.binary_search_by_key(&(selector as u32), |&(key, _)| key);
        self.starts[found.map_or(self.starts.len() - 1, |at| self.keys[at].1)]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Routine {
    pub start: u32,
    pub cost: u32,
    pub parameters: Vec<Operand>,
    pub result: Operand,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    pub steps: Vec<Step>,
    /// The instruction that each step came from.
    pub sites: Vec<Site>,
    pub wholes: Vec<Whole>,
    pub placings: Vec<Vec<Placed>>,
    pub jump_tables: Vec<JumpTable>,
    /// By function.
    pub routines: Vec<Option<Routine>>,
    /// An invocation's cells as they start, with the constants in place.
    pub cells: Vec<Bits>,
    /// The cells of each input, output and private variable, by global.
    pub globals: Vec<Option<Operand>>,
    /// How many cells, from the first, are those of such variables, tables aside.
    pub variables: usize,
    pub shared_cells: usize,
    /// Whether any step is a `Meet`.
    pub meets: bool,
}

/// Whether `op` needs the other invocations. An input's slope across the pixel comes from the quad.
pub(super) fn meets(op: ir::Op) -> bool {
    op.team().is_some() || op == ir::Op::InterpolateAtOffset
}
