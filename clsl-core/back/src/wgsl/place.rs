//! What a pointer points to, and how that is stored.

use std::rc::Rc;

use ir::Type;

/// When what a place holds is decided.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    /// As the shader is made.
    Constant,
    /// As the pipeline is made, when WGSL would refuse an overflow or a division by zero.
    Overridden,
    /// Before the shader runs.
    Fixed,
    /// As it runs.
    Changing,
}

/// What a pointer points to. Its text means the same place wherever it is written.
#[derive(Clone)]
pub(super) struct Reference {
    pub text: String,
    /// The type of its value.
    pub ty: Type,
    /// How it is stored, if not as that type.
    pub shape: Option<Rc<Shape>>,
    pub memory: Memory,
}

impl Reference {
    pub fn variable(text: String, ty: Type) -> Self {
        Self { text, ty, shape: None, memory: Memory::Changing }
    }
}

/// How a stored type differs from that of its values. One that does not has no `Shape`.
pub(super) enum Shape {
    Atomic,
    /// A texel. The place's text is the image and the coordinates, as arguments.
    Texel,
    /// An `i32` that is held as a `u32`, and is only stored to.
    Unsigned,
    /// An array, whatever the value is. The `member` of each element, with its dot, may hold the
    /// value.
    Elements {
        element: Option<Rc<Shape>>,
        member: String,
    },
    /// What names each member, and its shape.
    Members(Vec<(String, Option<Rc<Shape>>)>),
}
