//! Which of its forms an array or a struct is declared in.

use ir::{Layout, Space};

/// The decorations of an array or a struct. Vulkan wants a buffer's types laid out and all others
/// bare, so one type of the IR may be declared in each of these forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TypeLayout {
    Plain,
    Explicit(Layout),
    /// Laid out, and the whole of a buffer or an array of buffers.
    Block(Layout),
}

impl TypeLayout {
    /// That of what is in `space`: a `whole` variable, or a part of one.
    pub fn of(space: Space, whole: bool) -> Self {
        let Some(layout) = space.layout() else { return Self::Plain };
        if whole { Self::Block(layout) } else { Self::Explicit(layout) }
    }

    pub fn layout(self) -> Option<Layout> {
        match self {
            Self::Plain => None,
            Self::Explicit(layout) | Self::Block(layout) => Some(layout),
        }
    }

    pub fn of_parts(self) -> Self {
        self.layout().map_or(Self::Plain, Self::Explicit)
    }
}
