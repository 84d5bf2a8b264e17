//! Constants. Each has one spelling, so equal constants of a module are one [`Value`].

use std::hash::{Hash, Hasher};

use clsl_runtime::packed::Float16;

use super::{Scalar, Type};
use base::arena::Handle;

/// One boolean or number. Floats compare by their bits, so `-0.0` is not `0.0` and a NaN is itself.
#[derive(Clone, Copy, Debug)]
pub enum Literal {
    /// A `:bool`.
    Bool(bool),
    /// An `:int`.
    Int(i32),
    /// A `:uint`.
    Uint(u32),
    /// A `:float`.
    Float(f32),
    /// A `:double`.
    Double(f64),
    /// A `:half`, by its bits.
    Half(u16),
    /// An `:int64`.
    Int64(i64),
    /// A `:uint64`.
    Uint64(u64),
}

impl Literal {
    /// The literal of type `scalar` with these bits.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(bits != 0),
            Scalar::Int => Self::Int(bits as i32),
            Scalar::Uint => Self::Uint(bits as u32),
            Scalar::Float => Self::Float(f32::from_bits(bits as u32)),
            Scalar::Double => Self::Double(f64::from_bits(bits)),
            Scalar::Half => Self::Half(bits as u16),
            Scalar::Int64 => Self::Int64(bits as i64),
            Scalar::Uint64 => Self::Uint64(bits),
        }
    }

    /// The float of type `scalar` that is nearest to `number`. An integer type keeps the low bits
    /// of its whole part.
    pub fn nearest(scalar: Scalar, number: f64) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(number != 0.0),
            Scalar::Half => Self::Half(nearest_half(number)),
            Scalar::Float => Self::Float(number as f32),
            Scalar::Double => Self::Double(number),
            integer => Self::from_bits(integer, number as i128 as u64),
        }
    }

    /// Returns the literal's bits, zero-extended.
    pub fn bits(self) -> u64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.cast_unsigned().into(),
            Self::Uint(value) => value.into(),
            Self::Float(value) => value.to_bits().into(),
            Self::Double(value) => value.to_bits(),
            Self::Half(bits) => bits.into(),
            Self::Int64(value) => value.cast_unsigned(),
            Self::Uint64(value) => value,
        }
    }

    /// Returns the literal's type.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::Int,
            Self::Uint(_) => Scalar::Uint,
            Self::Float(_) => Scalar::Float,
            Self::Double(_) => Scalar::Double,
            Self::Half(_) => Scalar::Half,
            Self::Int64(_) => Scalar::Int64,
            Self::Uint64(_) => Scalar::Uint64,
        }
    }

    /// The value of an integer.
    pub fn integer(self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(value.into()),
            Self::Uint(value) => Some(value.into()),
            Self::Int64(value) => Some(value.into()),
            Self::Uint64(value) => Some(value.into()),
            _ => None,
        }
    }
}

/// Rounding to a single first could make a tie, so an inexact single is given an odd last bit.
fn nearest_half(number: f64) -> u16 {
    let single = number as f32;
    let mut bits = single.to_bits();
    if single.is_finite() && f64::from(single) != number && bits.is_multiple_of(2) {
        bits = if f64::from(single).abs() < number.abs() { bits + 1 } else { bits - 1 };
    }
    Float16::new(f32::from_bits(bits)).0
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        self.scalar() == other.scalar() && self.bits() == other.bits()
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.bits());
    }
}

/// A constant of a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// The constant's type.
    pub ty: Type,
    /// The constant's value.
    pub data: ConstantData,
}

/// The value of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantData {
    /// A scalar.
    Scalar(Literal),
    /// A composite's components, columns, elements or members, of which one at least is not zero.
    Parts(Vec<Handle<Constant>>),
    /// A composite of zeros, whatever its size.
    Zero,
}

impl Constant {
    /// Returns whether all the constant's bits are 0.
    pub fn is_zero(&self) -> bool {
        match self.data {
            ConstantData::Scalar(literal) => literal.bits() == 0,
            ConstantData::Parts(_) => false,
            ConstantData::Zero => true,
        }
    }
}
