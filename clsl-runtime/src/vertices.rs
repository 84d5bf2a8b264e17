//! A vertex shader's inputs, and the buffers that feed them.

use crate::record::record;
use crate::{Type, VertexFormat, keywords};

record! {
    /// An input of a vertex shader.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct VertexInput {
        /// Its name.
        pub name: &'static str,
        /// Its first location.
        pub location: u32,
        /// Its type.
        pub ty: Type,
        /// The slot of the buffer that feeds it.
        pub buffer: u32,
        /// The format of the attribute at each of its locations.
        pub formats: &'static [VertexFormat],
        /// The offset of each of those attributes in an element of the buffer.
        pub offsets: &'static [u32],
    }
}

keywords! {
    /// When a vertex buffer moves on to its next element.
    pub enum Step {
        Vertex = "vertex",
        Instance = "instance",
    }
}

/// The layout of a vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The distance between its elements.
    pub stride: u32,
    /// When it moves on.
    pub step: Step,
    /// The inputs that it feeds.
    pub inputs: &'static [VertexInput],
}

impl VertexBuffer {
    /// Its attributes, in the order of their locations.
    pub fn attributes(&self) -> impl Iterator<Item = VertexAttribute> + use<> {
        self.inputs.iter().flat_map(|input| {
            let each = (input.location..).zip(input.formats).zip(input.offsets);
            each.map(|((location, &format), &offset)| VertexAttribute { location, format, offset })
        })
    }
}

/// What one location reads from a vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// The location.
    pub location: u32,
    /// How it is stored.
    pub format: VertexFormat,
    /// Its offset in an element of the buffer.
    pub offset: u32,
}

/// An element of a vertex buffer: any `Pod`, or a generated struct that holds glam's types.
pub trait VertexData {
    /// Hands `out` the bytes of the element's attributes, in order and with no padding.
    fn write_attributes(&self, out: &mut impl FnMut(&[u8]));
}

impl<T: bytemuck::Pod> VertexData for T {
    fn write_attributes(&self, out: &mut impl FnMut(&[u8])) {
        out(bytemuck::bytes_of(self));
    }
}
