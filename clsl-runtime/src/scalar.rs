//! Scalars, and the language's numbers that are made of them.

use crate::{TexelKind, keywords};

/// How a scalar's bits are interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    /// True or false.
    Bool,
    /// An integer in two's complement.
    Signed,
    /// An integer with no sign.
    Unsigned,
    /// An IEEE float.
    Float,
}

macro_rules! scalars {
    ($($variant:ident = $name:literal, $prefix:literal: $kind:ident $width:literal;)+) => {
        keywords! {
            /// A scalar type that GPUs support natively.
            pub enum Scalar { $($variant = $name,)+ }
        }

        impl Scalar {
            /// Returns how the scalar's bits are interpreted.
            pub const fn kind(self) -> ScalarKind {
                match self { $(Self::$variant => ScalarKind::$kind,)+ }
            }

            /// Returns the scalar's size in a buffer, in bits.
            pub const fn width(self) -> u32 {
                match self { $(Self::$variant => $width,)+ }
            }

            /// Returns the prefix used before `vec` and `mat` in type names, such as the `i` of
            /// `ivec2`.
            pub const fn prefix(self) -> &'static str {
                match self { $(Self::$variant => $prefix,)+ }
            }
        }
    };
}

scalars! {
    Bool = "bool", "b": Bool 32;
    Int = "int", "i": Signed 32;
    Uint = "uint", "u": Unsigned 32;
    Float = "float", "": Float 32;
    Double = "double", "d": Float 64;
    Half = "half", "h": Float 16;
    Int64 = "int64", "i64": Signed 64;
    Uint64 = "uint64", "u64": Unsigned 64;
}

impl Scalar {
    /// Returns whether this is a signed or unsigned integer type.
    pub const fn is_integer(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// Returns whether this is a signed integer type.
    pub const fn is_signed(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed)
    }

    /// Returns the values of an integer type.
    pub const fn range(self) -> core::ops::RangeInclusive<i128> {
        let count = 1 << self.width();
        if self.is_signed() { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
    }

    /// Returns the unsigned integer type of 64 bits if this type has as many, and `Uint` otherwise.
    pub const fn unsigned(self) -> Self {
        if self.width() == 64 { Self::Uint64 } else { Self::Uint }
    }

    /// Returns whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), ScalarKind::Float)
    }

    /// Returns the scalar's size in a buffer, in bytes.
    pub const fn size(self) -> u32 {
        self.width() / 8
    }
}

impl From<TexelKind> for Scalar {
    fn from(kind: TexelKind) -> Self {
        match kind {
            TexelKind::Float => Self::Float,
            TexelKind::Int => Self::Int,
            TexelKind::Uint => Self::Uint,
        }
    }
}

keywords! {
    /// A number type of the shading language: either a [`Scalar`], or a pair of scalars that
    /// represents one number.
    ///
    /// Of two kinds of real number, the later variant holds more.
    pub enum Number {
        /// A boolean, which a uniform block holds as the `:uint` 1 or 0.
        Bool = "bool",
        Int = "int",
        Uint = "uint",
        Int64 = "int64",
        Uint64 = "uint64",
        /// A float of 16 bits.
        Half = "half",
        Float = "float",
        Double = "double",
        /// A float pair.
        Dfloat = "dfloat",
        Complex = "complex",
        Dcomplex = "dcomplex",
    }
}

impl Number {
    /// Returns the number type that consists of one `scalar`.
    pub const fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool,
            Scalar::Int => Self::Int,
            Scalar::Uint => Self::Uint,
            Scalar::Float => Self::Float,
            Scalar::Double => Self::Double,
            Scalar::Half => Self::Half,
            Scalar::Int64 => Self::Int64,
            Scalar::Uint64 => Self::Uint64,
        }
    }

    /// Returns the scalar type that this number is made of.
    pub const fn scalar(self) -> Scalar {
        match self {
            Self::Bool => Scalar::Bool,
            Self::Int => Scalar::Int,
            Self::Uint => Scalar::Uint,
            Self::Int64 => Scalar::Int64,
            Self::Uint64 => Scalar::Uint64,
            Self::Half => Scalar::Half,
            Self::Float | Self::Dfloat | Self::Complex => Scalar::Float,
            Self::Double | Self::Dcomplex => Scalar::Double,
        }
    }

    /// Returns whether this is a signed or unsigned integer type.
    pub const fn is_integer(self) -> bool {
        self.scalar().is_integer()
    }

    /// Returns whether this is `:complex` or `:dcomplex`. There are no vectors of those types.
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::Complex | Self::Dcomplex)
    }

    /// Returns whether this type has more than 32 bits of precision, so that a vertex buffer must
    /// store it as several words.
    pub const fn is_wide(self) -> bool {
        self.scalar().width() > 32 || matches!(self, Self::Dfloat)
    }

    /// Returns the prefix used before `vec` and `mat` in type names, such as the `df` of `dfvec2`.
    pub const fn prefix(self) -> &'static str {
        if let Self::Dfloat = self { "df" } else { self.scalar().prefix() }
    }
}
