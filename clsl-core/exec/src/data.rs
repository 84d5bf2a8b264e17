//! Values as callers give and get them, and as the executor holds them: one cell for each scalar.

use std::fmt;

use super::Error;
use super::code::UNSET;
use ir::meaning::Bits;
use ir::{Literal, Type, Types};

/// An IR value at run time. Floats are compared by their bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// A boolean or a number.
    Scalar(Literal),
    /// A vector's components, a matrix's columns, an array's elements or a struct's members.
    Parts(Vec<Data>),
}

impl Data {
    /// Returns every scalar in the value, in order.
    pub fn scalars(&self) -> Vec<Literal> {
        match self {
            Self::Scalar(literal) => vec![*literal],
            Self::Parts(parts) => parts.iter().flat_map(Self::scalars).collect(),
        }
    }

    /// The value of type `ty` that `cells` start with. A cell that was never set is zero.
    pub(super) fn from_cells(
        types: &Types,
        ty: Type,
        cells: &mut dyn Iterator<Item = Bits>,
    ) -> Self {
        if let Type::Scalar(scalar) = ty {
            let bits = cells
                .next()
                .filter(|&bits| bits != UNSET || scalar.is_integer() && scalar.width() == 64)
                .unwrap_or(0);
            return Self::Scalar(Literal::from_bits(scalar, bits));
        }
        let parts =
            (0..types.part_count(ty).unwrap_or(0)).filter_map(|index| types.part(ty, index));
        Self::Parts(parts.map(|part| Self::from_cells(types, part, cells)).collect())
    }

    /// Its cells, if it has type `ty`. `what` names it for the error.
    pub(super) fn cells(
        &self,
        types: &Types,
        ty: Type,
        what: &dyn fmt::Display,
    ) -> Result<Vec<Bits>, Error> {
        if !self.has_type(types, ty) {
            return Err(Error::given(format!(
                "{what} is a {}, and {self} is not",
                types.designator(ty)
            )));
        }
        Ok(self.scalars().into_iter().map(Literal::bits).collect())
    }

    fn has_type(&self, types: &Types, ty: Type) -> bool {
        match self {
            Self::Scalar(literal) => ty == Type::Scalar(literal.scalar()),
            Self::Parts(parts) => {
                let fits = |(index, part): (u32, &Self)| {
                    types.part(ty, index).is_some_and(|ty| part.has_type(types, ty))
                };
                types.part_count(ty) == Some(parts.len() as u32) && (0..).zip(parts).all(fits)
            }
        }
    }
}

/// Numbers as Rust writes them, with their types' suffixes, and parts in brackets.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(Literal::Bool(value)) => write!(f, "{value}"),
            Self::Scalar(Literal::Int(value)) => write!(f, "{value}"),
            Self::Scalar(Literal::Uint(value)) => write!(f, "{value}u32"),
            Self::Scalar(Literal::Int64(value)) => write!(f, "{value}i64"),
            Self::Scalar(Literal::Uint64(value)) => write!(f, "{value}u64"),
            Self::Scalar(half @ Literal::Half(_)) => {
                write!(f, "{:?}f16", ir::meaning::number(*half))
            }
            Self::Scalar(Literal::Float(value)) => write!(f, "{value:?}"),
            Self::Scalar(Literal::Double(value)) => write!(f, "{value:?}f64"),
            Self::Parts(parts) => {
                let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
                write!(f, "[{}]", parts.join(", "))
            }
        }
    }
}

macro_rules! from_scalars {
    ($($ty:ty => $make:expr,)+) => {$(
        impl From<$ty> for Data {
            fn from(value: $ty) -> Self {
                Self::Scalar($make(value))
            }
        }
    )+};
}

from_scalars! {
    Literal => std::convert::identity,
    bool => Literal::Bool,
    i32 => Literal::Int,
    u32 => Literal::Uint,
    i64 => Literal::Int64,
    u64 => Literal::Uint64,
    f32 => Literal::Float,
    f64 => Literal::Double,
}

impl<T: Into<Data>, const N: usize> From<[T; N]> for Data {
    fn from(parts: [T; N]) -> Self {
        parts.into_iter().collect()
    }
}

impl<T: Into<Data>> FromIterator<T> for Data {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        Self::Parts(parts.into_iter().map(Into::into).collect())
    }
}
