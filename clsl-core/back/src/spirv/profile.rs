//! What an API lets a module of SPIR-V use, and the features of a device that stand for it.

use clsl_runtime::Feature;
use spirv::Capability::{self, *};

use crate::backend::Requirement;

/// The SPIR-V that one API accepts. If a module needs anything more, the error names it.
#[derive(Clone, Copy, Debug)]
pub struct Profile<'a> {
    /// The module is SPIR-V 1.`minor_version`, from 3 to 6. Before 6, it clears its shared
    /// variables itself.
    pub minor_version: u8,
    /// The capabilities that it may declare.
    pub capabilities: &'a [Capability],
    /// The extensions that it may declare, for what its version lacks.
    pub extensions: &'a [&'a str],
}

/// What some device of Vulkan 1.3 has. Only that version has the last, and Vulkan 1.1 lacks the
/// [`NEWER`] ones before it too.
const CAPABILITIES: &[Capability] = &[
    Matrix,
    Shader,
    Geometry,
    Tessellation,
    GeometryPointSize,
    TessellationPointSize,
    Float64,
    Sampled1D,
    Image1D,
    SampledBuffer,
    ImageBuffer,
    SampledCubeArray,
    ImageCubeArray,
    ImageMSArray,
    StorageImageMultisample,
    StorageImageExtendedFormats,
    ImageQuery,
    ShaderNonUniform,
    SampledImageArrayDynamicIndexing,
    SampledImageArrayNonUniformIndexing,
    DerivativeControl,
    ClipDistance,
    GroupNonUniform,
    GroupNonUniformVote,
    GroupNonUniformArithmetic,
    GroupNonUniformBallot,
    GroupNonUniformShuffle,
    InterpolationFunction,
    SampleRateShading,
    RoundingModeRTE,
    SignedZeroInfNanPreserve,
    Float16,
    Int64,
    Int64Atomics,
    StorageBuffer16BitAccess,
    UniformAndStorageBuffer16BitAccess,
    StoragePushConstant16,
    AtomicFloat32AddEXT,
    AtomicFloat32MinMaxEXT,
    StorageBufferArrayDynamicIndexing,
    StorageBufferArrayNonUniformIndexing,
    StorageImageArrayDynamicIndexing,
    StorageImageArrayNonUniformIndexing,
    PhysicalStorageBufferAddresses,
    MultiView,
    MultiViewport,
    DrawParameters,
    InputAttachment,
    GroupNonUniformQuad,
    FragmentBarycentricKHR,
    ShaderLayer,
    ShaderViewportIndex,
    FragmentShadingRateKHR,
    MeshShadingEXT,
    RayQueryKHR,
    RayTracingKHR,
    DemoteToHelperInvocation,
];

const NEWER: usize = 6;

/// The extensions of SPIR-V that Vulkan has. A version that holds one does not declare it.
const EXTENSIONS: &[&str] = &[
    "SPV_KHR_subgroup_uniform_control_flow",
    "SPV_KHR_float_controls",
    "SPV_EXT_descriptor_indexing",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_KHR_physical_storage_buffer",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_KHR_fragment_shading_rate",
    "SPV_EXT_mesh_shader",
    "SPV_KHR_ray_query",
    "SPV_KHR_ray_tracing",
];

impl Profile<'static> {
    /// SPIR-V 1.6 for Vulkan 1.3 and later.
    pub const VULKAN: Self =
        Self { minor_version: 6, capabilities: CAPABILITIES, extensions: EXTENSIONS };

    /// SPIR-V 1.5 for Vulkan 1.2 and later.
    pub const VULKAN_1_2: Self = Self {
        minor_version: 5,
        capabilities: CAPABILITIES.split_at(CAPABILITIES.len() - 1).0,
        ..Self::VULKAN
    };

    /// SPIR-V 1.3 for Vulkan 1.1 and later.
    pub const VULKAN_1_1: Self = Self {
        minor_version: 3,
        capabilities: CAPABILITIES.split_at(CAPABILITIES.len() - 1 - NEWER).0,
        ..Self::VULKAN
    };

    /// That of the oldest version of Vulkan among `requirements`.
    pub(crate) fn meeting(requirements: &[Requirement]) -> Self {
        if requirements.contains(&Requirement::Vulkan11) {
            Self::VULKAN_1_1
        } else if requirements.contains(&Requirement::Vulkan12) {
            Self::VULKAN_1_2
        } else {
            Self::VULKAN
        }
    }
}

impl Profile<'_> {
    /// Whether `:discard` ends the invocation, since nothing can make a helper of it.
    pub(super) fn kills(&self) -> bool {
        self.minor_version < 6 && !self.capabilities.contains(&DemoteToHelperInvocation)
    }
}

/// The extension of a Vulkan device that allows SPIR-V's `extension`, if no feature stands for it.
pub(super) fn extension_feature(extension: &str) -> Option<Feature> {
    match extension {
        "SPV_KHR_float_controls" => Some(Feature::FloatControls),
        "SPV_EXT_descriptor_indexing" => Some(Feature::DescriptorIndexing),
        _ => None,
    }
}

/// The optional feature of a Vulkan device that allows `capability`.
pub(super) fn feature(capability: Capability) -> Option<Feature> {
    Some(match capability {
        Geometry => Feature::GeometryShaders,
        Tessellation => Feature::TessellationShaders,
        GeometryPointSize | TessellationPointSize => Feature::TessellationAndGeometryPointSize,
        SampledImageArrayDynamicIndexing => Feature::TextureArrayDynamicIndexing,
        SampledImageArrayNonUniformIndexing => Feature::TextureArrayNonUniformIndexing,
        Float64 => Feature::Float64,
        Float16 => Feature::Float16,
        Int64 => Feature::Int64,
        StorageBuffer16BitAccess => Feature::StorageBuffer16,
        UniformAndStorageBuffer16BitAccess => Feature::UniformBuffer16,
        StoragePushConstant16 => Feature::PushConstant16,
        StorageBufferArrayDynamicIndexing => Feature::BufferArrayDynamicIndexing,
        StorageBufferArrayNonUniformIndexing => Feature::BufferArrayNonUniformIndexing,
        StorageImageArrayDynamicIndexing => Feature::ImageArrayDynamicIndexing,
        StorageImageArrayNonUniformIndexing => Feature::ImageArrayNonUniformIndexing,
        PhysicalStorageBufferAddresses => Feature::BufferDeviceAddress,
        MultiView => Feature::Multiview,
        MultiViewport => Feature::MultiViewport,
        DrawParameters => Feature::DrawParameters,
        GroupNonUniformQuad => Feature::SubgroupQuad,
        FragmentBarycentricKHR => Feature::Barycentrics,
        ShaderLayer => Feature::OutputLayer,
        ShaderViewportIndex => Feature::OutputViewportIndex,
        FragmentShadingRateKHR => Feature::ShadingRate,
        MeshShadingEXT => Feature::MeshShaders,
        RayQueryKHR => Feature::RayQueries,
        RayTracingKHR => Feature::RayTracingPipelines,
        ClipDistance => Feature::ClipDistances,
        GroupNonUniformVote => Feature::SubgroupVote,
        GroupNonUniformArithmetic => Feature::SubgroupArithmetic,
        GroupNonUniformBallot => Feature::SubgroupBallot,
        GroupNonUniformShuffle => Feature::SubgroupShuffle,
        SampledCubeArray | ImageCubeArray => Feature::CubeArrays,
        ImageMSArray | StorageImageMultisample => Feature::MultisampledImages,
        StorageImageExtendedFormats => Feature::ExtendedImageFormats,
        InterpolationFunction | SampleRateShading => Feature::SampleRateShading,
        _ => return None,
    })
}
