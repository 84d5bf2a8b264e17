//! The names of the targets and of their versions.

use clsl_runtime::keywords;

keywords! {
    /// One API's rules for the code that a module becomes.
    #[non_exhaustive]
    pub enum Target {
        /// SPIR-V, for Vulkan 1.3 and later unless an older version is named.
        Vulkan = "vulkan",
        /// WGSL for wgpu.
        Wgpu = "wgpu",
        /// GLSL 4.50 core.
        OpenGl = "opengl",
        /// GLSL ES 3.00, which WebGL2 takes too, or 3.10 for a program that needs it.
        Gles = "gles",
        /// Rust, for a native function. No program has this target.
        Rust = "rust",
    }
}

keywords! {
    /// What a program's `:targets` can name: a target, or the oldest version of one that must run
    /// it. Of those that name one target, the stricter compares greater.
    #[non_exhaustive]
    pub enum Requirement {
        Vulkan = "vulkan",
        Vulkan13 = "vulkan-1.3",
        Vulkan12 = "vulkan-1.2",
        Vulkan11 = "vulkan-1.1",
        Wgpu = "wgpu",
        OpenGl = "opengl",
        Gles = "gles",
        Gles30 = "gles-3.0",
    }
}

impl Requirement {
    /// The target that it names.
    pub fn target(self) -> Target {
        match self {
            Self::Vulkan | Self::Vulkan13 | Self::Vulkan12 | Self::Vulkan11 => Target::Vulkan,
            Self::Wgpu => Target::Wgpu,
            Self::OpenGl => Target::OpenGl,
            Self::Gles | Self::Gles30 => Target::Gles,
        }
    }
}
