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
        /// The length, if this is an array. One that has a [`Length`](BindingKind::Length) may be
        /// given fewer resources.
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

    /// Returns whether this array may be given fewer resources than its `count`, since one of `all`
    /// holds its length.
    pub fn is_partial(&self, all: &[Self]) -> bool {
        let length = BindingKind::Length { array: self.number };
        all.iter().any(|other| (other.group, other.kind) == (self.group, length))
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
    /// Vulkan only: a combined image sampler, a uniform texel buffer, or an input attachment.
    Texture(TextureShape),
    /// A storage image, or a storage texel buffer.
    Image(TextureShape, ImageFormat, Access),
    /// wgpu only: a storage image that atomics change.
    AtomicImage(TextureShape, ImageFormat),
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
    /// A top-level acceleration structure.
    AccelerationStructure,
    /// A `u32`: how many resources are in an array that has no fixed length. It is an inline
    /// uniform block on Vulkan, and a read-only storage buffer on wgpu.
    Length {
        /// The binding number of the array, in the same group.
        array: u32,
    },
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
        /// Needed for `:early-fragment-tests` and `:depth`.
        ShaderEarlyDepthTest = "shader-early-depth-test",
        /// Needed for subgroup operations and inputs.
        Subgroup = "subgroup",
        /// Needed for halves.
        ShaderF16 = "shader-f16",
        /// Needed for integers of 64 bits.
        ShaderInt64 = "shader-int64",
        /// Needed for atomics on those.
        ShaderInt64AtomicAllOps = "shader-int64-atomic-all-ops",
        /// Needed for atomics on floats.
        ShaderFloat32Atomic = "shader-float32-atomic",
        /// Needed for atomics on a storage image.
        TextureAtomic = "texture-atomic",
        /// Needed for an array of buffers.
        BufferBindingArray = "buffer-binding-array",
        /// Needed for an array of buffers or of storage images.
        StorageResourceBindingArray = "storage-resource-binding-array",
        /// Needed for an array of storage images that is indexed at run time.
        StorageTextureArrayNonUniformIndexing = "storage-texture-array-non-uniform-indexing",
        /// Needed for an array of resources with no fixed length.
        PartiallyBoundBindingArray = "partially-bound-binding-array",
        /// Needed for `view-index`.
        Multiview = "multiview",
        /// Needed for `draw-index`.
        ShaderDrawIndex = "shader-draw-index",
        /// Needed for `barycentrics`.
        ShaderBarycentrics = "shader-barycentrics",
        /// Needed for mesh and task shaders.
        ExperimentalMeshShader = "experimental-mesh-shader",
        /// Needed for `view-index` in a program with a mesh shader.
        ExperimentalMeshShaderMultiview = "experimental-mesh-shader-multiview",
        /// Needed for a mesh shader that outputs points.
        ExperimentalMeshShaderPoints = "experimental-mesh-shader-points",
        /// Needed for `nearest-hit`.
        ExperimentalRayQuery = "experimental-ray-query",
        /// Needed for a ray-tracing program.
        ExperimentalRayTracingPipelines = "experimental-ray-tracing-pipelines",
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
        /// `max_compute_workgroup_storage_size`: the bytes of a stage's shared variables.
        pub workgroup_storage_size: u32,
        /// `max_inter_stage_shader_variables`, for any topology but a list of points, which takes
        /// one more.
        pub inter_stage_variables: u32,
        /// `max_color_attachments`.
        pub color_attachments: u32,
        /// The workgroup size of its task shader.
        pub task_workgroup: [u32; 3],
        /// The workgroup size of its mesh shader.
        pub mesh_workgroup: [u32; 3],
        /// `max_mesh_output_vertices` and `max_mesh_output_primitives`.
        pub mesh_outputs: [u32; 2],
        /// How many vertices each primitive of its mesh shader has.
        pub mesh_corners: u32,
        /// `max_task_payload_size`.
        pub task_payload_size: u32,
    }
}
