//! What the operations on whole vectors and matrices compute. Sums run from left to right, and each
//! step is rounded to the operands' type.

use super::code::Whole;
use ir::meaning::{Bits, Cell};
use ir::{Op, Scalar, Type};

/// The arithmetic of floats or of doubles, held in doubles. Rounding a double's sum, product,
/// quotient or square root of floats gives exactly the float's.
#[derive(Clone, Copy)]
pub(super) struct Floats {
    is_single: bool,
}

impl Floats {
    pub fn of(scalar: Scalar) -> Self {
        Self { is_single: scalar == Scalar::Float }
    }

    pub fn read(self, bits: Bits) -> f64 {
        if self.is_single { f32::read(bits).into() } else { f64::read(bits) }
    }

    pub fn bits(self, value: f64) -> Bits {
        if self.is_single { (value as f32).bits() } else { value.bits() }
    }

    fn round(self, value: f64) -> f64 {
        if self.is_single { (value as f32).into() } else { value }
    }

    /// The sum of `count` products.
    fn sum(self, count: usize, product: impl Fn(usize) -> f64) -> f64 {
        (1..count)
            .fold(self.round(product(0)), |sum, index| self.round(sum + self.round(product(index))))
    }

    /// The determinant of the part of a matrix that the bits of `columns` and `rows` pick.
    fn minor(self, at: &dyn Fn(usize, usize) -> f64, columns: u8, rows: u8) -> f64 {
        if columns == 0 {
            return 1.0;
        }
        let (column, others) = (columns.trailing_zeros() as usize, columns & (columns - 1));
        self.sum(rows.count_ones() as usize, |term| {
            let row = (0..4).filter(|row| rows >> row & 1 == 1).nth(term).unwrap_or(0);
            sign(term) * at(column, row) * self.minor(at, others, rows & !(1 << row))
        })
    }
}

fn sign(parity: usize) -> f64 {
    if parity.is_multiple_of(2) { 1.0 } else { -1.0 }
}

fn rows(ty: Type) -> usize {
    match ty {
        Type::Matrix { rows, .. } | Type::Vector(_, rows) => rows.into(),
        _ => 1,
    }
}

pub(super) fn run(whole: &Whole, cells: &mut [Bits]) {
    let Whole { op, result, ref operands } = *whole;
    let floats = Floats::of(result.ty.scalar().unwrap_or(Scalar::Float));
    let (width, height) = (operands[0].count as usize, rows(operands[0].ty));
    for index in 0..result.count as usize {
        let operand =
            |which: usize, index: usize| floats.read(cells[operands[which].at as usize + index]);
        let (a, b, c) = (|i| operand(0, i), |i| operand(1, i), |i| operand(2, i));
        let round = |value| floats.round(value);
        let dot = |left, right| floats.sum(width, |i| operand(left, i) * operand(right, i));
        let (column, row) = (index / rows(result.ty), index % rows(result.ty));
        let minor =
            |columns, rows| floats.minor(&|column, row| a(column * height + row), columns, rows);
        let all = (1 << height) - 1;
        let value = match op {
            Op::Norm if width == 1 => a(0).abs(),
            Op::Norm => dot(0, 0).sqrt(),
            Op::Distance if width == 1 => (a(0) - b(0)).abs(),
            Op::Distance => floats.sum(width, |i| round(a(i) - b(i)) * round(a(i) - b(i))).sqrt(),
            Op::Normalize => a(index) / round(dot(0, 0).sqrt()),
            Op::Reflect => a(index) - round(round(2.0 * dot(1, 0)) * b(index)),
            Op::FaceForward => {
                if dot(2, 1) < 0.0 {
                    a(index)
                } else {
                    -a(index)
                }
            }
            Op::Cross => {
                let (next, last) = ((index + 1) % 3, (index + 2) % 3);
                round(a(next) * b(last)) - round(b(next) * a(last))
            }
            Op::Refract => {
                let (cosine, ratio) = (dot(1, 0), c(0));
                let k =
                    round(1.0 - round(round(ratio * ratio) * round(1.0 - round(cosine * cosine))));
                let along_normal = round(round(ratio * cosine) + round(k.sqrt()));
                if k < 0.0 { 0.0 } else { round(ratio * a(index)) - round(along_normal * b(index)) }
            }
            Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                let inner = width / height;
                floats.sum(inner, |i| a(i * height + row) * b(column * inner + i))
            }
            Op::VectorTimesMatrix => floats.sum(width, |i| a(i) * b(index * width + i)),
            Op::OuterProduct => a(row) * b(column),
            Op::Transpose => a(row * height + column),
            Op::Determinant => minor(all, all),
            Op::Inverse => {
                sign(row + column) * minor(all & !(1 << row), all & !(1 << column))
                    / minor(all, all)
            }
            _ => unreachable!("{op} has a meaning of its own"),
        };
        cells[result.at as usize + index] = floats.bits(value);
    }
}
