//! The version of Vulkan, and the optional features of a device, that a program may need.

use crate::keywords;

keywords! {
    /// An optional feature of a device, with Vulkan's name for it.
    ///
    /// Features that every Vulkan 1.3 device supports are not listed, but you must still enable
    /// `shaderDemoteToHelperInvocation` and `shaderZeroInitializeWorkgroupMemory`. A program for
    /// an older version uses neither.
    #[non_exhaustive]
    pub enum Feature {
        /// `geometryShader`: a geometry shader, or a fragment shader that reads its primitive's id.
        GeometryShaders = "geometry-shaders",
        /// `tessellationShader`.
        TessellationShaders = "tessellation-shaders",
        /// `shaderTessellationAndGeometryPointSize`.
        TessellationAndGeometryPointSize = "tessellation-and-geometry-point-size",
        /// `shaderFloat64`: doubles.
        Float64 = "float64",
        /// `vertexPipelineStoresAndAtomics`: storage that a stage before the fragment shader may
        /// write.
        VertexStores = "vertex-stores",
        /// `fragmentStoresAndAtomics`: storage that a fragment shader may write.
        FragmentStores = "fragment-stores",
        /// `sampleRateShading`: per-sample inputs, and the interpolation functions.
        SampleRateShading = "sample-rate-shading",
        /// `imageCubeArray`: cube array textures and storage images.
        CubeArrays = "cube-arrays",
        /// `shaderSampledImageArrayDynamicIndexing`: an array of textures that is indexed at run
        /// time.
        TextureArrayDynamicIndexing = "texture-array-dynamic-indexing",
        /// `shaderSampledImageArrayNonUniformIndexing`: an array of textures whose index may differ
        /// between invocations.
        TextureArrayNonUniformIndexing = "texture-array-non-uniform-indexing",
        /// `shaderStorageImageExtendedFormats`.
        ExtendedImageFormats = "extended-image-formats",
        /// `shaderStorageImageMultisample`.
        MultisampledImages = "multisampled-images",
        /// `largePoints`: a point size that a shader sets.
        LargePoints = "large-points",
        /// `shaderClipDistance`.
        ClipDistances = "clip-distances",
        /// `dualSrcBlend`.
        DualSourceBlending = "dual-source-blending",
        /// `VOTE` among `subgroupSupportedOperations`, a property that needs no enabling.
        SubgroupVote = "subgroup-vote",
        /// `ARITHMETIC` in `subgroupSupportedOperations`, a property that needs no enabling.
        SubgroupArithmetic = "subgroup-arithmetic",
        /// `BALLOT` in `subgroupSupportedOperations`, a property that needs no enabling.
        SubgroupBallot = "subgroup-ballot",
        /// `SHUFFLE` in `subgroupSupportedOperations`, a property that needs no enabling.
        SubgroupShuffle = "subgroup-shuffle",
        /// `FRAGMENT` among `subgroupSupportedStages`, a property that needs no enabling.
        FragmentSubgroups = "fragment-subgroups",
        /// `shaderRoundingModeRTEFloat32`, a property that needs no enabling.
        RoundingModeRteFloat32 = "rounding-mode-rte-float32",
        /// `shaderRoundingModeRTEFloat64`, a property that needs no enabling.
        RoundingModeRteFloat64 = "rounding-mode-rte-float64",
        /// `shaderSignedZeroInfNanPreserveFloat32`, a property that needs no enabling.
        SignedZeroInfNanPreserveFloat32 = "signed-zero-inf-nan-preserve-float32",
        /// `shaderSignedZeroInfNanPreserveFloat64`, a property that needs no enabling.
        SignedZeroInfNanPreserveFloat64 = "signed-zero-inf-nan-preserve-float64",
        /// `shaderImageGatherExtended`: `gather` with an `:offset`.
        GatherOffsets = "gather-offsets",
        /// `shaderSampleRateInterpolationFunctions`. Only a device of the portability subset can
        /// lack it.
        InterpolationFunctions = "interpolation-functions",
        /// `tessellationIsolines`. Only a device of the portability subset can lack it.
        TessellationIsolines = "tessellation-isolines",
        /// `tessellationPointMode`. Only a device of the portability subset can lack it.
        TessellationPointMode = "tessellation-point-mode",
        /// `shaderSubgroupUniformControlFlow`, from `VK_KHR_shader_subgroup_uniform_control_flow`:
        /// a subgroup reconverges after a branch, even if the rest of its workgroup is elsewhere.
        SubgroupUniformControlFlow = "subgroup-uniform-control-flow",
        /// `VK_KHR_shader_float_controls`, which Vulkan 1.1 needs for the rounding modes and the
        /// signs of zeros.
        FloatControls = "float-controls",
        /// `VK_EXT_descriptor_indexing`, which Vulkan 1.1 needs for an index of textures that may
        /// differ between invocations.
        DescriptorIndexing = "descriptor-indexing",
        /// `VK_KHR_shader_non_semantic_info`, which Vulkan 1.1 and 1.2 need for the messages of a
        /// `:debug` program.
        NonSemanticInfo = "non-semantic-info",
        /// `shaderFloat16`: halves.
        Float16 = "float16",
        /// `shaderInt64`: integers of 64 bits.
        Int64 = "int64",
        /// `storageBuffer16BitAccess`: halves in a storage buffer.
        StorageBuffer16 = "storage-buffer-16",
        /// `uniformAndStorageBuffer16BitAccess`: halves in a uniform block.
        UniformBuffer16 = "uniform-buffer-16",
        /// `storagePushConstant16`: halves among the push constants.
        PushConstant16 = "push-constant-16",
        /// `shaderRoundingModeRTEFloat16`, a property that needs no enabling.
        RoundingModeRteFloat16 = "rounding-mode-rte-float16",
        /// `shaderSignedZeroInfNanPreserveFloat16`, a property that needs no enabling.
        SignedZeroInfNanPreserveFloat16 = "signed-zero-inf-nan-preserve-float16",
        /// `shaderBufferInt64Atomics`.
        BufferInt64Atomics = "buffer-int64-atomics",
        /// `shaderSharedInt64Atomics`.
        SharedInt64Atomics = "shared-int64-atomics",
        /// `shaderBufferFloat32Atomics`: atomic loads, stores and exchanges of floats.
        BufferFloatAtomics = "buffer-float-atomics",
        /// `shaderBufferFloat32AtomicAdd`.
        BufferFloatAtomicAdd = "buffer-float-atomic-add",
        /// `shaderBufferFloat32AtomicMinMax`.
        BufferFloatAtomicMinMax = "buffer-float-atomic-min-max",
        /// `shaderSharedFloat32Atomics`: atomic loads, stores and exchanges of floats.
        SharedFloatAtomics = "shared-float-atomics",
        /// `shaderSharedFloat32AtomicAdd`.
        SharedFloatAtomicAdd = "shared-float-atomic-add",
        /// `shaderSharedFloat32AtomicMinMax`.
        SharedFloatAtomicMinMax = "shared-float-atomic-min-max",
        /// `shaderImageFloat32Atomics`: atomic loads, stores and exchanges of floats.
        ImageFloatAtomics = "image-float-atomics",
        /// `shaderImageFloat32AtomicAdd`.
        ImageFloatAtomicAdd = "image-float-atomic-add",
        /// `shaderImageFloat32AtomicMinMax`.
        ImageFloatAtomicMinMax = "image-float-atomic-min-max",
        /// `shaderStorageBufferArrayDynamicIndexing`.
        BufferArrayDynamicIndexing = "buffer-array-dynamic-indexing",
        /// `shaderStorageBufferArrayNonUniformIndexing`.
        BufferArrayNonUniformIndexing = "buffer-array-non-uniform-indexing",
        /// `shaderStorageImageArrayDynamicIndexing`.
        ImageArrayDynamicIndexing = "image-array-dynamic-indexing",
        /// `shaderStorageImageArrayNonUniformIndexing`.
        ImageArrayNonUniformIndexing = "image-array-non-uniform-indexing",
        /// `descriptorBindingPartiallyBound`: an array of resources with no fixed length.
        PartiallyBound = "partially-bound",
        /// `inlineUniformBlock`, which holds the length of such an array.
        InlineUniformBlock = "inline-uniform-block",
        /// `bufferDeviceAddress`: slices.
        BufferDeviceAddress = "buffer-device-address",
        /// `multiview`: `view-index`.
        Multiview = "multiview",
        /// `multiviewGeometryShader`.
        MultiviewGeometry = "multiview-geometry",
        /// `multiviewTessellationShader`.
        MultiviewTessellation = "multiview-tessellation",
        /// `multiviewMeshShader`.
        MultiviewMesh = "multiview-mesh",
        /// `shaderOutputLayer`: `set-layer` in a vertex or tessellation evaluation shader.
        OutputLayer = "output-layer",
        /// `shaderOutputViewportIndex`: `set-viewport-index` in those stages.
        OutputViewportIndex = "output-viewport-index",
        /// `multiViewport`.
        MultiViewport = "multi-viewport",
        /// `shaderDrawParameters`: `draw-index`, `base-vertex` and `base-instance`.
        DrawParameters = "draw-parameters",
        /// `fragmentShaderBarycentric`.
        Barycentrics = "barycentrics",
        /// `pipelineFragmentShadingRate`: reading or setting the shading rate.
        ShadingRate = "shading-rate",
        /// `primitiveFragmentShadingRate`: `set-shading-rate`.
        PrimitiveShadingRate = "primitive-shading-rate",
        /// `primitiveFragmentShadingRateMeshShader`: the same in a mesh shader.
        MeshShadingRate = "mesh-shading-rate",
        /// `QUAD` in `subgroupSupportedOperations`, a property that needs no enabling.
        SubgroupQuad = "subgroup-quad",
        /// `meshShader`.
        MeshShaders = "mesh-shaders",
        /// `taskShader`.
        TaskShaders = "task-shaders",
        /// `TASK` among `subgroupSupportedStages`, a property that needs no enabling.
        TaskSubgroups = "task-subgroups",
        /// `MESH` among `subgroupSupportedStages`, a property that needs no enabling.
        MeshSubgroups = "mesh-subgroups",
        /// `accelerationStructure`.
        AccelerationStructures = "acceleration-structures",
        /// `rayQuery`: `nearest-hit`.
        RayQueries = "ray-queries",
        /// `rayTracingPipeline`.
        RayTracingPipelines = "ray-tracing-pipelines",
    }
}

keywords! {
    /// A version of Vulkan that SPIR-V is made for.
    #[non_exhaustive]
    #[derive(Default)]
    pub enum VulkanVersion {
        /// It takes SPIR-V 1.3.
        V1_1 = "1.1",
        /// It takes SPIR-V 1.5.
        V1_2 = "1.2",
        /// It takes SPIR-V 1.6.
        #[default]
        V1_3 = "1.3",
    }
}

impl VulkanVersion {
    /// The oldest version that takes the module `spirv`, by its header.
    pub const fn of(spirv: &[u32]) -> Self {
        match spirv {
            [_, 0..=0x1_03ff, ..] => Self::V1_1,
            [_, 0x1_0400..=0x1_05ff, ..] => Self::V1_2,
            _ => Self::V1_3,
        }
    }
}
