//! The names that the compiler and a running game share: groups, formats and features.

use crate::keywords;

keywords! {
    /// A bind group (descriptor set), as chosen with `:group` in shader code, by its keyword or its
    /// index. Every device has the first four.
    #[non_exhaustive]
    pub enum Group {
        /// Group 0, for data that changes once per frame.
        Frame = "frame",
        /// Group 1, the default.
        Material = "material",
        /// Group 2, for data that changes with each draw.
        Draw = "draw",
        /// Group 3, for data that changes with each pass.
        Pass = "pass",
        /// Group 4.
        Group4 = "group-4",
        /// Group 5.
        Group5 = "group-5",
        /// Group 6.
        Group6 = "group-6",
        /// Group 7, the last that wgpu has.
        Group7 = "group-7",
    }
}

impl Group {
    /// The index of the bind group, or descriptor set.
    pub const fn index(self) -> u32 {
        self as u32
    }
}

keywords! {
    /// What a shader may do with a storage buffer or a storage image.
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read-write",
    }
}

impl Access {
    /// Whether the resource may be read.
    pub const fn reads(self) -> bool {
        !matches!(self, Self::Write)
    }

    /// Whether the resource may be written.
    pub const fn writes(self) -> bool {
        !matches!(self, Self::Read)
    }
}

keywords! {
    /// A set of rules for laying out values in a buffer.
    pub enum Layout {
        /// The layout of uniform blocks.
        Std140 = "std140",
        /// The layout of storage buffers and push constants.
        Std430 = "std430",
    }
}

keywords! {
    /// How a texture's or storage image's texels are arranged.
    pub enum Dimension {
        D1 = "1d",
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        /// A texel buffer.
        Buffer = "buffer",
        /// An attachment of an earlier subpass, of which a fragment reads its own pixel.
        Subpass = "subpass",
    }
}

keywords! {
    /// The kind of number that a shader reads from a texture or a storage image.
    pub enum TexelKind {
        Float = "float",
        Int = "int",
        Uint = "uint",
    }
}

keywords! {
    /// How a storage image stores its texels.
    #[non_exhaustive]
    pub enum ImageFormat {
        Rgba32Float = "rgba32-float",
        Rgba16Float = "rgba16-float",
        Rg32Float = "rg32-float",
        Rg16Float = "rg16-float",
        Rg11b10Ufloat = "rg11b10-ufloat",
        R32Float = "r32-float",
        R16Float = "r16-float",
        Rgba16Unorm = "rgba16-unorm",
        Rgb10a2Unorm = "rgb10a2-unorm",
        Rgba8Unorm = "rgba8-unorm",
        Rg16Unorm = "rg16-unorm",
        Rg8Unorm = "rg8-unorm",
        R16Unorm = "r16-unorm",
        R8Unorm = "r8-unorm",
        Rgba16Snorm = "rgba16-snorm",
        Rgba8Snorm = "rgba8-snorm",
        Rg16Snorm = "rg16-snorm",
        Rg8Snorm = "rg8-snorm",
        R16Snorm = "r16-snorm",
        R8Snorm = "r8-snorm",
        Rgba32Sint = "rgba32-sint",
        Rgba16Sint = "rgba16-sint",
        Rgba8Sint = "rgba8-sint",
        Rg32Sint = "rg32-sint",
        Rg16Sint = "rg16-sint",
        Rg8Sint = "rg8-sint",
        R32Sint = "r32-sint",
        R16Sint = "r16-sint",
        R8Sint = "r8-sint",
        Rgba32Uint = "rgba32-uint",
        Rgba16Uint = "rgba16-uint",
        Rgb10a2Uint = "rgb10a2-uint",
        Rgba8Uint = "rgba8-uint",
        Rg32Uint = "rg32-uint",
        Rg16Uint = "rg16-uint",
        Rg8Uint = "rg8-uint",
        R32Uint = "r32-uint",
        R16Uint = "r16-uint",
        R8Uint = "r8-uint",
    }
}

impl ImageFormat {
    /// Returns whether atomics can change the texels of an image of this format.
    pub const fn has_atomics(self) -> bool {
        matches!(self, Self::R32Float | Self::R32Sint | Self::R32Uint)
    }
    /// Returns the kind of number that a shader reads from an image of this format.
    pub const fn texel_kind(self) -> TexelKind {
        match self.name().as_bytes() {
            [.., b's', b'i', b'n', b't'] => TexelKind::Int,
            [.., b'u', b'i', b'n', b't'] => TexelKind::Uint,
            _ => TexelKind::Float,
        }
    }
}

keywords! {
    /// The direction of the y axis in clip space. The compiler negates y for a target that uses the
    /// other direction.
    pub enum ClipSpace {
        /// y points down, as in Vulkan. This is the default.
        YDown = "y-down",
        /// y points up, as in wgpu and most Rust camera code.
        YUp = "y-up",
    }
}
