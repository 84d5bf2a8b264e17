//! The IR's types. Two types of one module are the same exactly when they are `==`.

use std::ops::Index;

use clsl_runtime::keywords;

use super::{ImageFormat, Name, Scalar, TextureShape};
use base::arena::{Arena, Handle, UniqueArena};

keywords! {
    /// The address space of a variable.
    pub enum Space {
        /// A function's own variables.
        Function = "function",
        /// The stage's inputs.
        Input = "input",
        /// The stage's outputs.
        Output = "output",
        /// A uniform block.
        Uniform = "uniform",
        /// The block of push constants, laid out by std430.
        Push = "push",
        /// A storage buffer, or an array of them.
        Storage = "storage",
        /// Memory that a workgroup shares.
        Workgroup = "workgroup",
        /// A variable of the invocation that every function sees.
        Private = "private",
        /// A texture, a storage image, a sampler, an array of one of those, or an acceleration
        /// structure.
        Handle = "handle",
        /// A texel of a storage image, which only atomics reach.
        Texel = "texel",
        /// Memory that is reached by its device address, and is only read.
        Address = "address",
        /// The same, which may be written too.
        WritableAddress = "writable-address",
        /// What a task shader shares with its mesh shaders, or what a ray or a call carries.
        Payload = "payload",
    }
}

impl Space {
    /// Returns whether atomics can change what is in this space.
    pub const fn has_atomics(self) -> bool {
        matches!(self, Self::Storage | Self::Workgroup | Self::Texel | Self::WritableAddress)
    }

    /// Returns whether memory in this space is reached by its device address.
    pub const fn is_addressed(self) -> bool {
        matches!(self, Self::Address | Self::WritableAddress)
    }

    /// Returns the memory layout of this space, if the application supplies its contents.
    pub const fn layout(self) -> Option<super::Layout> {
        match self {
            Self::Uniform => Some(super::Layout::Std140),
            Self::Storage | Self::Push | Self::Address | Self::WritableAddress => {
                Some(super::Layout::Std430)
            }
            _ => None,
        }
    }
}

/// A type. Arrays, structs and pointers are described in the module's [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// A boolean or a number.
    Scalar(Scalar),
    /// Two to four scalars.
    Vector(Scalar, u8),
    /// Columns of floats or doubles.
    Matrix {
        /// The type of each component.
        scalar: Scalar,
        /// The number of columns, from 2 to 4.
        columns: u8,
        /// The number of rows, from 2 to 4.
        rows: u8,
    },
    /// An array.
    Array(Handle<ArrayType>),
    /// A struct.
    Struct(Handle<StructType>),
    /// A pointer.
    Pointer(Handle<PointerType>),
    /// A texture with its sampler.
    Texture(TextureShape),
    /// A storage image.
    Image(TextureShape, ImageFormat),
    /// A sampler that is bound apart from any texture.
    Sampler {
        /// Whether it compares depths, as a shadow texture needs.
        shadow: bool,
    },
    /// What rays are traced through.
    AccelerationStructure,
    /// The state of one ray's traversal, which only a function's variable holds.
    RayQuery,
}

impl Type {
    /// `:bool`.
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    /// `:int`.
    pub const INT: Self = Self::Scalar(Scalar::Int);
    /// `:uint`.
    pub const UINT: Self = Self::Scalar(Scalar::Uint);
    /// `:float`.
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    /// `:double`.
    pub const DOUBLE: Self = Self::Scalar(Scalar::Double);

    /// Whether it is a texture, a storage image, a sampler or an acceleration structure.
    pub const fn is_handle(self) -> bool {
        matches!(
            self,
            Self::Texture(_) | Self::Image(..) | Self::Sampler { .. } | Self::AccelerationStructure
        )
    }

    /// Whether it is a scalar, a vector or a matrix.
    pub const fn is_numeric(self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Vector(..) | Self::Matrix { .. })
    }

    /// A scalar if `width` is 1, else a vector.
    pub const fn shaped(scalar: Scalar, width: u8) -> Self {
        if width == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, width) }
    }

    /// The component type and count of a scalar or a vector.
    pub const fn shape(self) -> Option<(Scalar, u8)> {
        match self {
            Self::Scalar(scalar) => Some((scalar, 1)),
            Self::Vector(scalar, width) => Some((scalar, width)),
            _ => None,
        }
    }

    /// The component type of a scalar, a vector or a matrix.
    pub const fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } => {
                Some(scalar)
            }
            _ => None,
        }
    }
}

/// An array's element type and length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    /// The type of each element.
    pub element: Type,
    /// The number of elements, or `None` for a runtime-sized array.
    pub length: Option<u32>,
}

/// A struct. Two structs with the same members are still two types.
#[derive(Clone, Debug, PartialEq)]
pub struct StructType {
    /// The struct's name, which is unique in the module.
    pub name: Name,
    /// The struct's members, in order.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The member's name.
    pub name: Name,
    /// The member's type.
    pub ty: Type,
}

/// A pointer's address space and pointee type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerType {
    /// The address space.
    pub space: Space,
    /// The type that the pointer points to.
    pub pointee: Type,
}

/// The arrays, structs and pointers of one module.
#[derive(Clone, Debug, Default)]
pub struct Types {
    arrays: UniqueArena<ArrayType>,
    pointers: UniqueArena<PointerType>,
    structs: Arena<StructType>,
}

impl Types {
    /// Returns the array type with `length` elements, or the runtime-sized one if `length` is
    /// `None`.
    pub fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        Type::Array(self.arrays.intern(ArrayType { element, length }))
    }

    /// The pointer to a `pointee` in `space`.
    pub fn pointer(&mut self, space: Space, pointee: Type) -> Type {
        Type::Pointer(self.pointers.intern(PointerType { space, pointee }))
    }

    /// Declares a new struct.
    pub fn add_struct(&mut self, name: impl Into<Name>, members: Vec<Member>) -> Type {
        Type::Struct(self.structs.add(StructType { name: name.into(), members }))
    }

    /// Returns all the structs. Each comes after those that it contains.
    pub fn structs(&self) -> &Arena<StructType> {
        &self.structs
    }

    /// Returns whether the handle in `ty`, if it has one, is valid for this set of types.
    pub fn contains(&self, ty: Type) -> bool {
        match ty {
            Type::Array(array) => array.index() < self.arrays.len(),
            Type::Pointer(pointer) => pointer.index() < self.pointers.len(),
            Type::Struct(of) => of.index() < self.structs.len(),
            _ => true,
        }
    }

    /// Returns the type of each resource in a `:handle` or `:storage` global of type `ty`, and the
    /// length if it is an array.
    pub fn handles(&self, ty: Type) -> (Type, Option<u32>) {
        match ty {
            Type::Array(array) => (self[array].element, self[array].length),
            _ => (ty, None),
        }
    }

    /// How many parts a composite of known size has.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Vector(_, count) | Type::Matrix { columns: count, .. } => Some(count.into()),
            Type::Array(array) => self[array].length,
            Type::Struct(of) => Some(self[of].members.len() as u32),
            _ => None,
        }
    }

    /// Returns whether `test` holds of `ty`, or of a part of it at any depth.
    pub fn has_part(&self, ty: Type, test: &dyn Fn(Type) -> bool) -> bool {
        test(ty)
            || match ty {
                Type::Struct(of) => self[of].members.iter().any(|it| self.has_part(it.ty, test)),
                _ => self.part(ty, 0).is_some_and(|part| self.has_part(part, test)),
            }
    }

    /// The type of a composite's part. Only a struct's `index` matters, or is checked.
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match ty {
            Type::Vector(scalar, _) => Some(Type::Scalar(scalar)),
            Type::Matrix { scalar, rows, .. } => Some(Type::Vector(scalar, rows)),
            Type::Array(array) => Some(self[array].element),
            Type::Struct(of) => self[of].members.get(index as usize).map(|member| member.ty),
            _ => None,
        }
    }
}

impl Index<Handle<ArrayType>> for Types {
    type Output = ArrayType;

    fn index(&self, handle: Handle<ArrayType>) -> &ArrayType {
        &self.arrays[handle]
    }
}

impl Index<Handle<PointerType>> for Types {
    type Output = PointerType;

    fn index(&self, handle: Handle<PointerType>) -> &PointerType {
        &self.pointers[handle]
    }
}

impl Index<Handle<StructType>> for Types {
    type Output = StructType;

    fn index(&self, handle: Handle<StructType>) -> &StructType {
        &self.structs[handle]
    }
}
