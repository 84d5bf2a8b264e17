//! One cell of every invocation in a batch, and the operations that are done on all at once.

use ir::meaning::{Bits, Cell};
use ir::{Op, Scalar};

/// The most invocations in a batch.
pub const WIDTH: usize = 32;

pub(super) type Row = [Bits; WIDTH];

/// A set of a batch's invocations, which iterates over their positions.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mask(pub u32);

impl Mask {
    pub const ALL: Self = Self(u32::MAX);

    /// The first `count` invocations, of which there must be some.
    pub fn first(count: usize) -> Self {
        Self(u32::MAX >> (WIDTH - count))
    }

    /// Those whose cell in `row` is true.
    pub fn holding(row: &Row) -> Self {
        Self(row.iter().rev().fold(0, |later, &cell| later << 1 | u32::from(cell != 0)))
    }

    pub fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Whether computing a whole row is quicker than computing each of these by itself.
    pub fn is_dense(self) -> bool {
        self.0.count_ones() as usize >= WIDTH / 4
    }
}

impl Iterator for Mask {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lane as usize)
    }
}

fn each<T: Cell, R: Cell>(a: &Row, b: &Row, compute: impl Fn(T, T) -> R) -> Row {
    let mut row = [0; WIDTH];
    for lane in 0..WIDTH {
        row[lane] = compute(T::read(a[lane]), T::read(b[lane])).bits();
    }
    row
}

/// What [`ir::meaning::componentwise`] gives in each lane, for the commonest of the operations that
/// are defined for any operands. An optimised build does these with vector instructions.
pub(super) fn compute(op: Op, scalar: Scalar, a: &Row, b: &Row) -> Option<Row> {
    use Scalar::{Bool, Float, Int, Uint};
    Some(match (scalar, op) {
        (Float, Op::Add) => each(a, b, |a: f32, b| a + b),
        (Float, Op::Subtract) => each(a, b, |a: f32, b| a - b),
        (Float, Op::Multiply | Op::VectorTimesScalar) => each(a, b, |a: f32, b| a * b),
        (Float, Op::Divide) => each(a, b, |a: f32, b| a / b),
        (Int | Uint, Op::Add) => each(a, b, u32::wrapping_add),
        (Int | Uint, Op::Subtract) => each(a, b, u32::wrapping_sub),
        (Int | Uint, Op::Multiply) => each(a, b, u32::wrapping_mul),
        (Int | Uint, Op::Logand) | (Bool, Op::And) => each(a, b, |a: u32, b| a & b),
        (Int | Uint, Op::Logior) | (Bool, Op::Or) => each(a, b, |a: u32, b| a | b),
        (Int | Uint, Op::Logxor) => each(a, b, |a: u32, b| a ^ b),
        (Float, _) => return compare::<f32>(op, a, b),
        (Int, _) => return compare::<i32>(op, a, b),
        (Uint, _) => return compare::<u32>(op, a, b),
        _ => return None,
    })
}

fn compare<T: Cell + PartialOrd>(op: Op, a: &Row, b: &Row) -> Option<Row> {
    let (a, b) = if matches!(op, Op::Greater | Op::GreaterEqual) { (b, a) } else { (a, b) };
    Some(match op {
        Op::Equal => each(a, b, |a: T, b| a == b),
        Op::Less | Op::Greater => each(a, b, |a: T, b| a < b),
        Op::LessEqual | Op::GreaterEqual => each(a, b, |a: T, b| a <= b),
        _ => return None,
    })
}
