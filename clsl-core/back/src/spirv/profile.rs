//! What an API lets a module of SPIR-V use, and the features of a device that stand for it.

use clsl_runtime::Feature;
use spirv::Capability::{self, *};

/// One API's rules for SPIR-V. What a module needs beyond them is refused by name.
#[derive(Clone, Copy, Debug)]
pub struct Profile<'a> {
    /// The module is SPIR-V 1.`minor_version`: 4, 5 or 6.
    pub minor_version: u8,
    /// The capabilities that it may declare.
    pub capabilities: &'a [Capability],
    /// The extensions that it may declare, for what its version lacks.
    pub extensions: &'a [&'a str],
}

impl Profile<'static> {
    /// SPIR-V 1.6 for Vulkan 1.3 and later.
    pub const VULKAN: Self = Self {
        minor_version: 6,
        capabilities: &[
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
            DemoteToHelperInvocation,
            RoundingModeRTE,
            SignedZeroInfNanPreserve,
        ],
        extensions: &["SPV_KHR_subgroup_uniform_control_flow"],
    };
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
