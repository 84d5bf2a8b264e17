//! Shader types as static data, and the room that they take in a buffer.

use core::fmt;

use crate::record::record;
use crate::{Extent, Layout, Number, TextureShape, sampler_name};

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

/// The shader type of a vertex input, a uniform or a resource. `Display` prints it as it is written
/// in shader code.
///
/// ```
/// use clsl::{Layout, Stored};
///
/// clsl::clsl! { (define-struct lamp (power :float) (color :vec3)) }
///
/// let color = &Lamp::TYPE.slots()[1];
/// assert_eq!(color.ty.to_string(), ":vec3");
/// assert_eq!(color.offset(Layout::Std430), 16);
/// assert_eq!(Lamp::TYPE.size(Layout::Std430), 32);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// A single number.
    Scalar(Number),
    /// A vector of two to four components.
    Vector(Number, u8),
    /// A matrix of floats or doubles.
    Matrix {
        /// The type of each component.
        number: Number,
        /// The number of columns.
        columns: u8,
        /// The number of rows.
        rows: u8,
    },
    /// An array, with its element type and length. A runtime-sized array has no length.
    Array(&'static Type, Option<u32>),
    /// A struct.
    Struct(&'static StructType),
    /// An enum or a set of flags, which is stored as a `:uint` is.
    Enum(&'static EnumType),
    /// A texture with its sampler.
    Texture(TextureShape),
    /// A storage image.
    Image(TextureShape),
    /// A sampler that is bound apart from any texture.
    Sampler {
        /// Whether it compares depths, as a shadow texture needs.
        shadow: bool,
    },
    /// A top-level acceleration structure, which rays are traced through.
    AccelerationStructure,
    /// An array of storage buffers that each hold the type. It has no length if the application
    /// decides that.
    Buffers(&'static Type, Option<u32>),
    /// A [`Slice`](crate::Slice): the device address of some elements, and their number.
    Slice {
        /// The type of each element.
        element: &'static Type,
        /// Whether shaders may write the elements.
        writable: bool,
    },
}

record! {
    /// A struct defined by `define-struct`.
    #[derive(Debug, PartialEq, Eq)]
    pub struct StructType {
        /// The struct's name in shader code.
        pub name: &'static str,
        /// The struct's slots, in order.
        pub slots: &'static [Slot],
        /// The size and alignment in std140, and then in std430.
        pub extents: [Extent; 2],
    }
}

record! {
    /// What `define-enum` or `define-flags` defines.
    #[derive(Debug, PartialEq, Eq)]
    pub struct EnumType {
        /// Its name in shader code.
        pub name: &'static str,
        /// Its keywords, without their colons. Each is numbered by its position, or is that bit.
        pub members: &'static [&'static str],
        /// Whether a value is a set of members, rather than one of them.
        pub is_flags: bool,
    }
}

record! {
    /// A slot (field) of a struct.
    #[derive(Debug, PartialEq, Eq)]
    pub struct Slot {
        /// The slot's name in shader code.
        pub name: &'static str,
        /// The slot's type.
        pub ty: Type,
        /// The slot's offset in std140, and then in std430.
        pub offsets: [u32; 2],
    }
}

impl Slot {
    /// Returns the slot's offset in its struct, in bytes.
    pub const fn offset(&self, layout: Layout) -> u32 {
        layout.pick(self.offsets[0], self.offsets[1])
    }
}

impl Type {
    /// Returns the size of a value in bytes. A runtime-sized array counts as empty.
    #[doc(alias = "layout-size")]
    pub const fn size(self, layout: Layout) -> u32 {
        self.extent(layout).size
    }

    /// Returns the alignment of a value, in bytes.
    #[doc(alias = "layout-alignment")]
    pub const fn alignment(self, layout: Layout) -> u32 {
        self.extent(layout).alignment
    }

    /// Returns the distance in bytes between the elements of an array of this type.
    pub const fn array_stride(self, layout: Layout) -> u32 {
        self.extent(layout).padded(layout).size
    }

    /// Returns the slots of a struct, or an empty slice for any other type.
    #[doc(alias = "struct-layout")]
    pub const fn slots(self) -> &'static [Slot] {
        match self {
            Self::Struct(of) => of.slots,
            _ => &[],
        }
    }

    /// Returns whether this is a texture type.
    pub const fn is_texture(self) -> bool {
        matches!(self, Self::Texture(_))
    }

    /// Returns whether this is a storage image type.
    pub const fn is_image(self) -> bool {
        matches!(self, Self::Image(_))
    }

    /// Returns the shape of the texture to bind, if this is a texture or storage image type.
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
            Self::Enum(_) => Number::Uint.extent(1, layout),
            Self::Slice { .. } => Extent { size: 12, alignment: 8 }.padded(layout),
            Self::Texture(_) | Self::Image(_) | Self::Sampler { .. } => Extent::EMPTY,
            Self::AccelerationStructure | Self::Buffers(..) => Extent::EMPTY,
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
            Self::Buffers(each, Some(length)) => write!(f, "(:array (:buffer {each}) {length})"),
            Self::Buffers(each, None) => write!(f, "(:array (:buffer {each}))"),
            Self::Slice { element, writable: false } => write!(f, "(:slice {element})"),
            Self::Slice { element, .. } => write!(f, "(:slice {element} :read-write)"),
            Self::AccelerationStructure => f.write_str(":acceleration-structure"),
            Self::Struct(of) => f.write_str(of.name),
            Self::Enum(of) => f.write_str(of.name),
            Self::Texture(shape) => write!(f, ":{}", shape.texture_name()),
            Self::Sampler { shadow } => write!(f, ":{}", sampler_name(shadow)),
            Self::Image(shape) => write!(f, ":{}", shape.image_name()),
        }
    }
}
