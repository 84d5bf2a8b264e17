//! The entries of bind group layouts, for either target.

use crate::Stages;

use crate::record::record;
use crate::{Access, Group, ImageFormat, TextureShape, keywords};

record! {
    /// One entry of a bind group layout or descriptor set layout.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Binding {
        /// The bind group that contains the entry.
        pub group: Group,
        /// The binding number within the group.
        pub number: u32,
        /// The kind of resource that is bound.
        pub kind: BindingKind,
        /// The stages that can access the resource.
        pub stages: Stages,
        /// The length, if this is an array of textures or samplers.
        pub count: Option<u32>,
        /// Whether this is a buffer with a dynamic offset.
        pub dynamic: bool,
    }
}

impl Binding {
    /// Creates an entry for a single resource with no dynamic offset.
    pub const fn new(group: Group, number: u32, kind: BindingKind, stages: Stages) -> Self {
        Self { group, number, kind, stages, count: None, dynamic: false }
    }

    /// Returns this entry with its `count` and `dynamic` fields replaced.
    #[doc(hidden)]
    pub const fn with(self, count: Option<u32>, dynamic: bool) -> Self {
        Self { count, dynamic, ..self }
    }
}

/// The kind of resource at a [`Binding`].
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
    /// A texture without its sampler. This is every texture on wgpu, and a texture with the
    /// option `:sampler` on Vulkan.
    SeparateTexture {
        /// The texture's shape.
        shape: TextureShape,
        /// Whether the texture's format must be filterable.
        filterable: bool,
    },
    /// wgpu only: the sampler of a texture.
    Sampler {
        /// The binding number of the texture, in the same group.
        texture: u32,
        /// The kind of sampler required.
        kind: SamplerKind,
    },
    /// A sampler that belongs to no one texture: a uniform of type `:sampler`, or one that textures
    /// share by naming it.
    SharedSampler(SamplerKind),
    /// wgpu only: a uniform buffer of 16 zero bytes, which stops drivers from optimising away the
    /// low parts of float pairs.
    Zero,
    /// wgpu only: a read-only storage buffer that holds [`Wgsl::tables`](crate::Wgsl::tables), the
    /// constant arrays that are too large to put in the WGSL.
    Tables,
}

keywords! {
    /// The kind of sampler that a binding requires.
    pub enum SamplerKind {
        Filtering = "filtering",
        NonFiltering = "non-filtering",
        Comparison = "comparison",
    }
}

keywords! {
    /// An optional wgpu feature that a program's WGSL may need. Each variant corresponds to the
    /// flag of the same name in `wgpu::Features`.
    #[non_exhaustive]
    pub enum WgpuFeature {
        /// Needed for push constants.
        Immediates = "immediates",
        /// Needed for an array of textures or samplers.
        TextureBindingArray = "texture-binding-array",
        /// Needed for such an array that is indexed at run time.
        SampledTextureAndStorageBufferArrayNonUniformIndexing =
            "sampled-texture-and-storage-buffer-array-non-uniform-indexing",
        /// Needed for `primitive-id`.
        PrimitiveIndex = "primitive-index",
        /// Needed for a storage image whose format or access mode WebGPU does not guarantee.
        TextureAdapterSpecificFormatFeatures = "texture-adapter-specific-format-features",
        /// Needed for a storage image with 16-bit normalised channels.
        TextureFormat16BitNorm = "texture-format-16bit-norm",
        /// Needed for a writable buffer or image that a vertex shader can access.
        VertexWritableStorage = "vertex-writable-storage",
        /// Needed for `set-clip-distances`.
        ClipDistances = "clip-distances",
        /// Needed for `:dual-source`.
        DualSourceBlending = "dual-source-blending",
        /// Needed for `:early-fragment-tests`.
        ShaderEarlyDepthTest = "shader-early-depth-test",
        /// Needed for subgroup operations and inputs.
        Subgroup = "subgroup",
    }
}

impl WgpuFeature {
    /// Returns the directives that a browser needs at the start of WGSL that uses `features`.
    /// Native wgpu rejects them.
    pub fn browser_directives(features: &[Self]) -> &'static str {
        if features.contains(&Self::Subgroup) { "enable subgroups;\n" } else { "" }
    }
}

record! {
    /// The wgpu limits that a program's code needs, apart from those that its bindings and its
    /// vertex inputs show.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct StageLimits {
        /// `max_compute_workgroup_storage_size`: the bytes of its shared variables.
        pub workgroup_storage_size: u32,
        /// `max_inter_stage_shader_variables`, for any topology but a list of points, which takes
        /// one more.
        pub inter_stage_variables: u32,
        /// `max_color_attachments`.
        pub color_attachments: u32,
    }
}
