//! The entries of bind group layouts, for either target.

use crate::Stages;

use crate::record::record;
use crate::{Access, Group, ImageFormat, TextureShape, keywords};

record! {
    /// One entry of a bind group's layout.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Binding {
        /// Its group.
        pub group: Group,
        /// Its number in the group.
        pub number: u32,
        /// What is bound there.
        pub kind: BindingKind,
        /// The stages that see it.
        pub stages: Stages,
        /// The length of an array of textures.
        pub count: Option<u32>,
        /// Whether a buffer's offset is given when the group is set.
        pub dynamic: bool,
    }
}

impl Binding {
    /// The entry of one resource, with no dynamic offset.
    pub const fn new(group: Group, number: u32, kind: BindingKind, stages: Stages) -> Self {
        Self { group, number, kind, stages, count: None, dynamic: false }
    }

    /// The same entry, of an array if it has a `count`, and with a dynamic offset or none.
    #[doc(hidden)]
    pub const fn with(self, count: Option<u32>, dynamic: bool) -> Self {
        Self { count, dynamic, ..self }
    }
}

/// What a [`Binding`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind {
    /// A uniform buffer that holds the group's block.
    UniformBlock,
    /// A storage buffer.
    StorageBuffer(Access),
    /// Vulkan only: a combined image sampler, or a uniform texel buffer.
    Texture(TextureShape),
    /// A storage image, or a storage texel buffer.
    Image(TextureShape, ImageFormat, Access),
    /// A texture without its sampler: each one for wgpu, and those with a `:sampler` for Vulkan.
    SeparateTexture {
        /// Its shape.
        shape: TextureShape,
        /// Whether its format must be one that can be filtered.
        filterable: bool,
    },
    /// wgpu only: the sampler of a texture.
    Sampler {
        /// The number of the texture's binding, in the same group.
        texture: u32,
        /// What the sampler may do.
        kind: SamplerKind,
    },
    /// The sampler that textures name with `:sampler`.
    SharedSampler(SamplerKind),
    /// wgpu only: a uniform buffer of 16 bytes of zeros, which keeps float pairs exact.
    Zero,
    /// wgpu only: a read-only storage buffer that holds [`Wgsl::tables`](crate::Wgsl::tables), the
    /// constant arrays that are too large for the text.
    Tables,
}

keywords! {
    /// What a separate sampler may do.
    pub enum SamplerKind {
        Filtering = "filtering",
        NonFiltering = "non-filtering",
        Comparison = "comparison",
    }
}

keywords! {
    /// An optional feature that WGSL may need. In upper case with underscores, its name is that of
    /// the flag in `wgpu::Features`.
    #[non_exhaustive]
    pub enum WgpuFeature {
        /// For push constants.
        Immediates = "immediates",
        /// For an array of textures.
        TextureBindingArray = "texture-binding-array",
        /// For one that is indexed at run time.
        SampledTextureAndStorageBufferArrayNonUniformIndexing = "sampled-texture-and-storage-buffer-array-non-uniform-indexing",
        /// For `primitive-id`.
        PrimitiveIndex = "primitive-index",
        /// For a storage image of a format, or with an access, that WebGPU does not promise.
        TextureAdapterSpecificFormatFeatures = "texture-adapter-specific-format-features",
        /// For a storage image of 16-bit normalised texels.
        TextureFormat16BitNorm = "texture-format-16bit-norm",
        /// For storage that a vertex shader sees and that is written.
        VertexWritableStorage = "vertex-writable-storage",
        /// For `set-clip-distances`.
        ClipDistances = "clip-distances",
        /// For `:dual-source`.
        DualSourceBlending = "dual-source-blending",
        /// For `:early-fragment-tests`.
        ShaderEarlyDepthTest = "shader-early-depth-test",
        /// For the operations and inputs of subgroups.
        Subgroup = "subgroup",
    }
}

impl WgpuFeature {
    /// What a browser needs at the start of a text that has `features`. Native wgpu refuses it.
    pub fn browser_directives(features: &[Self]) -> &'static str {
        if features.contains(&Self::Subgroup) { "enable subgroups;\n" } else { "" }
    }
}
