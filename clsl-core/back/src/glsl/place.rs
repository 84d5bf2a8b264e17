//! What a pointer points to, and how GLSL names it.

use std::rc::Rc;

use ir::Type;

/// When what a place holds is decided.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    /// As the text is compiled.
    Constant,
    /// Before the shader runs.
    Fixed,
    /// As it runs.
    Changing,
}

/// How a place is read and written.
#[derive(Clone)]
pub(super) enum Form {
    /// As its text, which has the type of its value.
    Whole,
    /// It is a block, and so no value. These are the texts of its members.
    Members(Rc<[String]>),
    /// It is an array that is no value. Each element is its text, an index and this suffix.
    Elements(&'static str),
    /// It is a sample mask, or an element of one, which GLSL has as signed integers.
    Signed,
    /// A texel. The place's text is the image and the coordinates, as arguments.
    Texel,
}

/// What a pointer points to. Its text means the same place for as long as the pointer is used.
#[derive(Clone)]
pub(super) struct Reference {
    pub text: String,
    /// The type of its value.
    pub ty: Type,
    pub form: Form,
    pub memory: Memory,
}

impl Reference {
    pub fn whole(text: impl Into<String>, ty: Type, memory: Memory) -> Self {
        Self { text: text.into(), ty, form: Form::Whole, memory }
    }
}
