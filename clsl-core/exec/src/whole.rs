//! What the operations that take their operands whole compute, textures and derivatives aside.

use clsl_runtime::Channel;

use super::code::Whole;
use super::{Error, geometry};
use ir::meaning::{self, Bits, Cell};
use ir::{Op, Scalar, Signature};

pub(super) fn run(whole: &Whole, cells: &mut [Bits]) -> Result<(), Error> {
    let (Whole { op, result, .. }, first) = (whole, whole.operands[0]);
    let scalar = first.ty.scalar().unwrap_or(Scalar::Uint);
    let (from, to, width) = (first.at as usize, result.at as usize, first.count as usize);
    match op.signature() {
        Signature::Bitcast => {
            let mut components = [0; 4];
            components[..width].copy_from_slice(&cells[first.range()]);
            let kind = result.ty.scalar().unwrap_or(scalar);
            meaning::bitcast(scalar, kind, &components, &mut cells[result.range()]);
        }
        Signature::Extended(_) => {
            for index in 0..width {
                let (a, b) = (cells[from + index], cells[whole.operands[1].at as usize + index]);
                let both = match (op, scalar) {
                    (Op::AddCarry, _) => a + b,
                    (Op::SubtractBorrow, _) => a.wrapping_sub(b) & 0x1_ffff_ffff,
                    (_, Scalar::Int) => (i64::from(i32::read(a)) * i64::from(i32::read(b))) as Bits,
                    _ => a * b,
                };
                (cells[to + index], cells[to + width + index]) = (both & 0xffff_ffff, both >> 32);
            }
        }
        Signature::Frexp => {
            let floats = geometry::Floats::of(scalar);
            for index in 0..width {
                let (significand, exponent) = frexp(floats.read(cells[from + index]))?;
                (cells[to + index], cells[to + width + index]) =
                    (floats.bits(significand), exponent.bits());
            }
        }
        Signature::Pack(count) => {
            let size = 32 / u32::from(count);
            let fields = cells[first.range()]
                .iter()
                .rev()
                .map(|&bits| channel(*op).encode(size, bits as u32));
            cells[to] = fields.fold(0, |high, field| high << size | Bits::from(field));
        }
        Signature::Unpack(count) => {
            let size = 32 / u32::from(count);
            for index in 0..u32::from(count) {
                let field = (cells[from] >> (size * index) & ((1 << size) - 1)) as u32;
                cells[to + index as usize] = channel(*op).decode(size, field).into();
            }
        }
        _ => geometry::run(whole, cells),
    }
    Ok(())
}

fn channel(op: Op) -> Channel {
    match op {
        Op::PackHalf2x16 | Op::UnpackHalf2x16 => Channel::Float,
        Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16 => {
            Channel::Snorm
        }
        _ => Channel::Unorm,
    }
}

/// A significand from 0.5 up to 1 in magnitude, and the power of two that scales it to `x`.
fn frexp(x: f64) -> Result<(f64, i32), Error> {
    const EXPONENT: u64 = 0x7ff << 52;
    if !x.is_finite() {
        return Err(Error::undefined(format!("the result of :frexp is undefined for {x}")));
    }
    if x == 0.0 {
        return Ok((x, 0));
    }
    let (bits, scaled) =
        if x.is_subnormal() { ((x * (1u64 << 54) as f64).to_bits(), 54) } else { (x.to_bits(), 0) };
    Ok((
        f64::from_bits(bits & !EXPONENT | 1022 << 52),
        ((bits & EXPONENT) >> 52) as i32 - 1022 - scaled,
    ))
}
