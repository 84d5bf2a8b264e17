//! The language's types: the IR's, and complex numbers, float pairs and byte specifiers.

mod attributes;
mod construction;
mod data;
mod enums;
mod measure;
mod names;
mod ready_made;
mod representation;

use std::ops::Index;

pub use attributes::{side_by_side, words};
pub use construction::Component;
pub use data::Data;
pub use data::construct;
pub use ready_made::ready_made;
pub use representation::Representation;

pub use clsl_runtime::Number as Element;
use clsl_runtime::VertexFormat;

use base::arena::{Arena, Handle, UniqueArena};
use base::reporter::Reported;
use base::source::Span;
use ir::{Interpolation, Name, Sampling, TextureShape};

/// A type of the language. Arrays and structs are described in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// A boolean or a number.
    Scalar(Element),
    /// Two to four booleans or reals.
    Vector(Element, u8),
    /// Columns of floats or doubles.
    Matrix {
        /// The type of each component.
        element: Element,
        /// How many columns.
        columns: u8,
        /// How many components each column has.
        rows: u8,
    },
    /// An array.
    Array(Handle<Array>),
    /// A struct.
    Struct(Handle<Struct>),
    /// An enum or a set of flags, which is stored as a `:uint` is.
    Enum(Handle<Enum>),
    /// A texture with its sampler, which is passed but is no value.
    Texture(TextureShape),
    /// A storage image, which is passed but is no value. Its uniform has the format.
    Image(TextureShape),
    /// A sampler that is bound apart from any texture, which is passed but is no value.
    Sampler {
        /// Whether it compares depths, as a shadow texture needs.
        shadow: bool,
    },
    /// What rays are traced through, which is passed but is no value.
    AccelerationStructure,
    /// The address and the length of an array that has none of its own, and whether its elements
    /// may be written.
    Slice(Handle<Array>, bool),
    /// What `byte` gives. It never crosses a shader's interface.
    Byte,
}

impl Ty {
    /// `:bool`.
    pub const BOOL: Self = Self::Scalar(Element::Bool);
    /// `:int`.
    pub const INT: Self = Self::Scalar(Element::Int);
    /// `:uint`.
    pub const UINT: Self = Self::Scalar(Element::Uint);
    /// `:float`.
    pub const FLOAT: Self = Self::Scalar(Element::Float);
    /// `:double`.
    pub const DOUBLE: Self = Self::Scalar(Element::Double);
    /// `:vec2`.
    pub const VEC2: Self = Self::Vector(Element::Float, 2);
    /// `:vec3`.
    pub const VEC3: Self = Self::Vector(Element::Float, 3);
    /// `:vec4`.
    pub const VEC4: Self = Self::Vector(Element::Float, 4);

    /// A scalar if `width` is 1, else a vector.
    pub const fn shaped(element: Element, width: u8) -> Self {
        if width == 1 { Self::Scalar(element) } else { Self::Vector(element, width) }
    }

    /// The element type and count of a scalar or a vector, or of what holds an enum.
    pub const fn shape(self) -> Option<(Element, u8)> {
        match self {
            Self::Scalar(element) => Some((element, 1)),
            Self::Vector(element, width) => Some((element, width)),
            Self::Enum(_) => Some((Element::Uint, 1)),
            _ => None,
        }
    }

    /// The element type of a scalar, a vector or a matrix.
    pub const fn element(self) -> Option<Element> {
        match self {
            Self::Scalar(element) | Self::Vector(element, _) | Self::Matrix { element, .. } => {
                Some(element)
            }
            Self::Enum(_) => Some(Element::Uint),
            _ => None,
        }
    }

    /// The scalar, vector or matrix of the same shape, of `element`s.
    pub const fn with_element(self, element: Element) -> Self {
        match self {
            Self::Vector(_, width) => Self::Vector(element, width),
            Self::Matrix { columns, rows, .. } => Self::Matrix { element, columns, rows },
            _ => Self::Scalar(element),
        }
    }

    /// What a message calls it, if it [is a handle](Self::is_handle).
    pub(crate) const fn handle_noun(self) -> &'static str {
        match self {
            Self::AccelerationStructure => "an acceleration structure",
            _ => "a texture, a storage image or a sampler",
        }
    }

    /// Whether it is one integer.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Scalar(element) if element.is_integer())
    }

    /// Whether it is a texture, a storage image, a sampler or an acceleration structure.
    pub const fn is_handle(self) -> bool {
        matches!(
            self,
            Self::Texture(_) | Self::Image(_) | Self::Sampler { .. } | Self::AccelerationStructure
        )
    }
}

/// An array's element type and length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of each element.
    pub element: Ty,
    /// `None` where a storage buffer's size decides, or the number of resources that are bound.
    pub length: Option<u32>,
    /// Whether each element is in a storage buffer of its own.
    pub is_of_buffers: bool,
}

/// What `define-struct` defines.
#[derive(Clone, Debug, PartialEq)]
pub struct Struct {
    /// Its name, in lower case.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Its slots, of which there is one at least.
    pub slots: Vec<Slot>,
    /// Where its name is written.
    pub span: Span,
    /// Whether it is one of the runtime's, which no code defines.
    pub is_ready_made: bool,
    /// The error of a slot that it lacks because that was refused.
    pub refused_slot: Option<Reported>,
}

/// A slot of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Its name, in lower case.
    pub name: Name,
    /// Its type.
    pub ty: Ty,
    /// Its `:documentation`.
    pub documentation: Option<String>,
    /// How it is interpolated between stages, if the definition says.
    pub interpolation: Option<Interpolation>,
    /// Where it is interpolated, if the definition says.
    pub sampling: Option<Sampling>,
    /// How a vertex buffer, and so Rust, holds each of its scalars or vectors, if the definition
    /// says.
    pub format: Option<VertexFormat>,
    /// Where it is written.
    pub span: Span,
}

/// What `define-enum` or `define-flags` defines.
#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    /// Its name, in lower case.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Whether a value is a set of its members, rather than one of them.
    pub is_flags: bool,
    /// Its members, of which there is one at least.
    pub members: Vec<Member>,
    /// Where its name is written.
    pub span: Span,
    /// The library that defines it, and then all those that import that one, directly or not.
    pub seen_by: Vec<base::syntax::Home>,
}

/// A member of an [`Enum`].
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its keyword, without the colon.
    pub name: Name,
    /// Its position, or for a flag the bit at its position.
    pub number: u32,
    /// Its `:documentation`.
    pub documentation: Option<String>,
    /// Where it is written.
    pub span: Span,
}

/// How much a type holds. Counts saturate.
#[derive(Clone, Copy, Debug, Default)]
struct Measure {
    depth: u32,
    parts: u32,
    vectors: u32,
}

/// The arrays and structs of one compilation.
#[derive(Clone, Debug, Default)]
pub struct Types {
    arrays: UniqueArena<Array>,
    /// Every struct, each after those it holds.
    pub structs: Arena<Struct>,
    /// Every enum and set of flags.
    pub enums: Arena<Enum>,
    /// The enums that have each keyword, with its number in them.
    keywords: rustc_hash::FxHashMap<Name, Vec<(Handle<Enum>, u32)>>,
    measures: rustc_hash::FxHashMap<Ty, Measure>,
}

impl Types {
    /// The arrays alone, for another pass that defines the same structs and enums in the same
    /// order.
    pub fn arrays_only(&self) -> Self {
        Self { arrays: self.arrays.clone(), ..Self::default() }
    }

    /// The array of `length` elements, or of as many as a buffer holds.
    pub fn array(&mut self, element: Ty, length: Option<u32>) -> Ty {
        Ty::Array(self.arrays.intern(Array { element, length, is_of_buffers: false }))
    }

    /// The array of storage buffers that each hold an `element`.
    pub fn buffers(&mut self, element: Ty, length: Option<u32>) -> Ty {
        Ty::Array(self.arrays.intern(Array { element, length, is_of_buffers: true }))
    }

    /// The slice of `element`s.
    pub fn slice(&mut self, element: Ty, is_writable: bool) -> Ty {
        Ty::Slice(
            self.arrays.intern(Array { element, length: None, is_of_buffers: false }),
            is_writable,
        )
    }

    /// Whether `ty` has a slice anywhere in it.
    pub fn holds_slice(&self, ty: Ty) -> bool {
        self.any(ty, &|part| matches!(part, Ty::Slice(..)))
    }

    /// Whether `ty`, or any array element or slot in it, passes `test`.
    pub fn any(&self, ty: Ty, test: &impl Fn(Ty) -> bool) -> bool {
        test(ty)
            || match ty {
                Ty::Array(array) => self.any(self[array].element, test),
                Ty::Struct(of) => self[of].slots.iter().any(|slot| self.any(slot.ty, test)),
                _ => false,
            }
    }

    /// Whether `ty` has an `element` anywhere in it.
    pub fn holds(&self, ty: Ty, element: Element) -> bool {
        self.any(ty, &|part| part.element() == Some(element))
    }

    /// Fails if a struct in `ty` lacks a slot that was refused, so that no data can be held to it.
    pub fn whole(&self, ty: Ty) -> Result<(), Reported> {
        match ty {
            Ty::Array(array) => self.whole(self[array].element),
            Ty::Struct(of) => {
                self[of].refused_slot.map_or(Ok(()), Err)?;
                self[of].slots.iter().try_for_each(|slot| self.whole(slot.ty))
            }
            _ => Ok(()),
        }
    }

    /// The element of an array of resources, and its length if that is fixed.
    pub fn handles(&self, ty: Ty) -> Option<(Ty, Option<u32>)> {
        let Ty::Array(array) = ty else { return None };
        let Array { element, length, is_of_buffers } = self[array];
        (is_of_buffers || element.is_handle()).then_some((element, length))
    }

    /// The element of an array of resources, and any other type itself.
    pub fn bound(&self, ty: Ty) -> Ty {
        self.handles(ty).map_or(ty, |(element, _)| element)
    }

    /// Whether `ty` is an array of values without a length, or a struct that ends in one.
    pub fn is_unsized(&self, ty: Ty) -> bool {
        match ty {
            Ty::Array(array) => self[array].length.is_none() && self.handles(ty).is_none(),
            Ty::Struct(of) => self[of].slots.last().is_some_and(|slot| self.is_unsized(slot.ty)),
            _ => false,
        }
    }

    /// The type of each component, column, element or slot of `ty`.
    pub fn parts(&self, ty: Ty) -> impl Iterator<Item = Ty> {
        let slots = if let Ty::Struct(of) = ty { &self[of].slots[..] } else { &[] };
        let elements = self.elements(ty).into_iter().flat_map(|(element, length)| {
            std::iter::repeat_n(element, length.unwrap_or(0) as usize)
        });
        slots.iter().map(|slot| slot.ty).chain(elements)
    }

    /// The type of what `aref` reads from `ty`, and how many there are if that is known.
    pub fn elements(&self, ty: Ty) -> Option<(Ty, Option<u32>)> {
        match ty {
            Ty::Vector(element, width) => Some((Ty::Scalar(element), Some(width.into()))),
            Ty::Matrix { element, columns, rows } => {
                Some((Ty::Vector(element, rows), Some(columns.into())))
            }
            Ty::Array(array) => Some((self[array].element, self[array].length)),
            _ => None,
        }
    }
}

impl Index<Handle<Array>> for Types {
    type Output = Array;

    fn index(&self, handle: Handle<Array>) -> &Array {
        &self.arrays[handle]
    }
}

impl Index<Handle<Struct>> for Types {
    type Output = Struct;

    fn index(&self, handle: Handle<Struct>) -> &Struct {
        &self.structs[handle]
    }
}

impl Index<Handle<Enum>> for Types {
    type Output = Enum;

    fn index(&self, handle: Handle<Enum>) -> &Enum {
        &self.enums[handle]
    }
}
