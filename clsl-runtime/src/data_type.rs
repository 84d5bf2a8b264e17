//! Shader types as static data, and the room that they take in a buffer.

use core::fmt;

use crate::record::record;
use crate::{Extent, Layout, Number, TextureShape};

impl Number {
    /// The extent of `width` of them as a vector, or of one.
    const fn extent(self, width: u32, layout: Layout) -> Extent {
        match self {
            Self::Dfloat => pair_layout(width).0.padded(layout),
            _ => Extent::vector(self.scalar().size(), if self.is_complex() { 2 } else { width }),
        }
    }
}

/// Float pairs are a struct of the high parts and the low: its extent, and the latter's offset.
pub(crate) const fn pair_layout(width: u32) -> (Extent, u32) {
    let mut whole = Extent::vector(4, width);
    let low = whole.place(whole);
    (whole, low)
}

/// The type of a vertex input, a uniform or a resource. It displays as shader code writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// One number.
    Scalar(Number),
    /// Two to four numbers.
    Vector(Number, u8),
    /// Columns of floats or doubles.
    Matrix {
        /// The type of each component.
        number: Number,
        /// How many columns.
        columns: u8,
        /// How many components each column has.
        rows: u8,
    },
    /// An array, with no length where a storage buffer's size decides.
    Array(&'static Type, Option<u32>),
    /// A struct.
    Struct(&'static StructType),
    /// A texture with its sampler.
    Texture(TextureShape),
    /// A storage image.
    Image(TextureShape),
}

record! {
    /// What `define-struct` defines.
    #[derive(Debug, PartialEq, Eq)]
    pub struct StructType {
        /// Its name in shader code.
        pub name: &'static str,
        /// Its slots, in order.
        pub slots: &'static [Slot],
        /// Its extent by std140, then by std430.
        pub extents: [Extent; 2],
    }
}

record! {
    /// A slot of a struct.
    #[derive(Debug, PartialEq, Eq)]
    pub struct Slot {
        /// Its name in shader code.
        pub name: &'static str,
        /// Its type.
        pub ty: Type,
        /// Its offset by std140, then by std430.
        pub offsets: [u32; 2],
    }
}

impl Slot {
    /// Where the slot starts in its struct.
    pub const fn offset(&self, layout: Layout) -> u32 {
        layout.pick(self.offsets[0], self.offsets[1])
    }
}

impl Type {
    /// The bytes that a value takes. An array without a length counts as empty.
    #[doc(alias = "layout-size")]
    pub const fn size(self, layout: Layout) -> u32 {
        self.extent(layout).size
    }

    /// What a value's offset must be a multiple of.
    #[doc(alias = "layout-alignment")]
    pub const fn alignment(self, layout: Layout) -> u32 {
        self.extent(layout).alignment
    }

    /// The distance between the elements of an array of this type.
    pub const fn array_stride(self, layout: Layout) -> u32 {
        self.extent(layout).padded(layout).size
    }

    /// A struct's slots, each with its offset; none for another type.
    #[doc(alias = "struct-layout")]
    pub const fn slots(self) -> &'static [Slot] {
        match self {
            Self::Struct(of) => of.slots,
            _ => &[],
        }
    }

    /// Whether it is a texture.
    pub const fn is_texture(self) -> bool {
        matches!(self, Self::Texture(_))
    }

    /// Whether it is a storage image.
    pub const fn is_image(self) -> bool {
        matches!(self, Self::Image(_))
    }

    /// The shape of the texture to bind, if it is a texture or a storage image.
    #[doc(alias = "texture-type-shape")]
    pub const fn texture_shape(self) -> Option<TextureShape> {
        match self {
            Self::Texture(shape) | Self::Image(shape) => Some(shape),
            _ => None,
        }
    }

    const fn extent(self, layout: Layout) -> Extent {
        match self {
            Self::Scalar(number) => number.extent(1, layout),
            Self::Vector(number, width) => number.extent(width as u32, layout),
            Self::Matrix { number, columns, rows } => {
                number.extent(rows as u32, layout).padded(layout).times(columns as u32)
            }
            Self::Array(element, Some(length)) => {
                element.extent(layout).padded(layout).times(length)
            }
            Self::Array(element, None) => element.extent(layout).padded(layout).times(0),
            Self::Struct(of) => layout.pick(of.extents[0], of.extents[1]),
            Self::Texture(_) | Self::Image(_) => Extent::EMPTY,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Scalar(number) => write!(f, "{number}"),
            Self::Vector(number, width) => write!(f, ":{}vec{width}", number.prefix()),
            Self::Matrix { number, columns, rows } if columns == rows => {
                write!(f, ":{}mat{columns}", number.prefix())
            }
            Self::Matrix { number, columns, rows } => {
                write!(f, ":{}mat{columns}x{rows}", number.prefix())
            }
            Self::Array(element, Some(length)) => write!(f, "(:array {element} {length})"),
            Self::Array(element, None) => write!(f, "(:array {element})"),
            Self::Struct(of) => f.write_str(of.name),
            Self::Texture(shape) => write!(f, ":{}", shape.texture_name()),
            Self::Image(shape) => write!(f, ":{}", shape.image_name()),
        }
    }
}
