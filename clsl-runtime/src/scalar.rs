//! Scalars, and the language's numbers that are made of them.

use crate::{TexelKind, keywords};

/// What a scalar's bits mean.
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
            /// A kind and a width that a GPU has.
            pub enum Scalar { $($variant = $name,)+ }
        }

        impl Scalar {
            /// What its bits mean.
            pub const fn kind(self) -> ScalarKind {
                match self { $(Self::$variant => ScalarKind::$kind,)+ }
            }

            /// How many bits it takes in a buffer.
            pub const fn width(self) -> u32 {
                match self { $(Self::$variant => $width,)+ }
            }

            /// What stands before `vec` and `mat` in a type's name.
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
}

impl Scalar {
    /// Whether it is an integer, signed or not.
    pub const fn is_integer(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// Whether it is a float of any width.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), ScalarKind::Float)
    }

    /// How many bytes it takes in a buffer.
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
    /// The type of one component in the language: a scalar, or two that stand for one number. A
    /// written number that could have several prefers the earliest.
    pub enum Number {
        /// A boolean, which a uniform block holds as the `:uint` 1 or 0.
        Bool = "bool",
        Int = "int",
        Uint = "uint",
        Float = "float",
        Double = "double",
        /// A float pair.
        Dfloat = "dfloat",
        Complex = "complex",
        Dcomplex = "dcomplex",
    }
}

impl Number {
    /// The number that is `scalar` alone.
    pub const fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool,
            Scalar::Int => Self::Int,
            Scalar::Uint => Self::Uint,
            Scalar::Float => Self::Float,
            Scalar::Double => Self::Double,
        }
    }

    /// The scalar that it is, or is made of.
    pub const fn scalar(self) -> Scalar {
        match self {
            Self::Bool => Scalar::Bool,
            Self::Int => Scalar::Int,
            Self::Uint => Scalar::Uint,
            Self::Float | Self::Dfloat | Self::Complex => Scalar::Float,
            Self::Double | Self::Dcomplex => Scalar::Double,
        }
    }

    /// Whether it is an integer, signed or not.
    pub const fn is_integer(self) -> bool {
        self.scalar().is_integer()
    }

    /// Whether it is `:complex` or `:dcomplex`. There are no vectors of those.
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::Complex | Self::Dcomplex)
    }

    /// Whether it has more than a word's digits, so that a vertex buffer gives it as words.
    pub const fn is_wide(self) -> bool {
        self.scalar().width() > 32 || matches!(self, Self::Dfloat)
    }

    /// What stands before `vec` and `mat` in a type's name.
    pub const fn prefix(self) -> &'static str {
        if let Self::Dfloat = self { "df" } else { self.scalar().prefix() }
    }
}
