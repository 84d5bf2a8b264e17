//! The features that a program asks of a device, where Vulkan keeps them.

use alloc::vec::Vec;
use core::ffi::CStr;
use core::ptr;

use ash::{khr, vk};

use crate::{Feature, Reflection};

/// The features to create a Vulkan 1.3 device with, for some programs.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceFeatures {
    /// Those of Vulkan 1.0. A game may turn on more.
    pub core: vk::PhysicalDeviceFeatures,
    /// Those of Vulkan 1.2. A game may turn on more.
    pub vulkan_1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Those of Vulkan 1.3. A game may turn on more.
    pub vulkan_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    /// Those of `VK_KHR_portability_subset`. A game may turn on more.
    pub portability_subset: vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>,
    reconvergence: vk::PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR<'static>,
}

impl DeviceFeatures {
    /// What `programs` need between them.
    pub fn new(programs: &[&Reflection]) -> Self {
        let mut all = Self::default();
        all.vulkan_1_3.shader_demote_to_helper_invocation = vk::TRUE;
        all.vulkan_1_3.shader_zero_initialize_workgroup_memory = vk::TRUE;
        for &feature in programs.iter().flat_map(|program| program.features()) {
            if let Some(flag) = all.flag(feature) {
                *flag = vk::TRUE;
            }
        }
        all
    }

    /// The extensions that the game must enable for these features. Most programs need none.
    pub fn extensions(&self) -> &'static [&'static CStr] {
        match self.reconvergence.shader_subgroup_uniform_control_flow {
            vk::TRUE => &[khr::shader_subgroup_uniform_control_flow::NAME],
            _ => &[],
        }
    }

    /// `info` with the features enabled.
    pub fn enable<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        self.chain(info, false)
    }

    /// As [`enable`](Self::enable), for a device with `VK_KHR_portability_subset`, as MoltenVK's is.
    pub fn enable_with_portability_subset<'a>(
        &'a mut self,
        info: vk::DeviceCreateInfo<'a>,
    ) -> vk::DeviceCreateInfo<'a> {
        self.chain(info, true)
    }

    fn chain<'a>(
        &'a mut self,
        mut info: vk::DeviceCreateInfo<'a>,
        is_subset: bool,
    ) -> vk::DeviceCreateInfo<'a> {
        // `push_next` follows these, and an earlier call left them pointing into its own chain.
        self.vulkan_1_2.p_next = ptr::null_mut();
        self.vulkan_1_3.p_next = ptr::null_mut();
        self.portability_subset.p_next = ptr::null_mut();
        self.reconvergence.p_next = ptr::null_mut();
        if !self.extensions().is_empty() {
            info = info.push_next(&mut self.reconvergence);
        }
        if is_subset {
            info = info.push_next(&mut self.portability_subset);
        }
        info.enabled_features(&self.core)
            .push_next(&mut self.vulkan_1_2)
            .push_next(&mut self.vulkan_1_3)
    }

    /// The flag of `feature`, unless it is a property.
    fn flag(&mut self, feature: Feature) -> Option<&mut vk::Bool32> {
        use Feature::*;
        let Self { core, vulkan_1_2, portability_subset: subset, reconvergence, .. } = self;
        Some(match feature {
            LargePoints => &mut core.large_points,
            ClipDistances => &mut core.shader_clip_distance,
            DualSourceBlending => &mut core.dual_src_blend,
            GeometryShaders => &mut core.geometry_shader,
            TessellationShaders => &mut core.tessellation_shader,
            TessellationAndGeometryPointSize => {
                &mut core.shader_tessellation_and_geometry_point_size
            }
            Float64 => &mut core.shader_float64,
            VertexStores => &mut core.vertex_pipeline_stores_and_atomics,
            FragmentStores => &mut core.fragment_stores_and_atomics,
            SampleRateShading => &mut core.sample_rate_shading,
            CubeArrays => &mut core.image_cube_array,
            TextureArrayDynamicIndexing => &mut core.shader_sampled_image_array_dynamic_indexing,
            TextureArrayNonUniformIndexing => {
                &mut vulkan_1_2.shader_sampled_image_array_non_uniform_indexing
            }
            ExtendedImageFormats => &mut core.shader_storage_image_extended_formats,
            MultisampledImages => &mut core.shader_storage_image_multisample,
            GatherOffsets => &mut core.shader_image_gather_extended,
            InterpolationFunctions => &mut subset.shader_sample_rate_interpolation_functions,
            TessellationIsolines => &mut subset.tessellation_isolines,
            TessellationPointMode => &mut subset.tessellation_point_mode,
            SubgroupUniformControlFlow => &mut reconvergence.shader_subgroup_uniform_control_flow,
            SubgroupVote
            | SubgroupArithmetic
            | SubgroupBallot
            | SubgroupShuffle
            | FragmentSubgroups
            | RoundingModeRteFloat32
            | RoundingModeRteFloat64
            | SignedZeroInfNanPreserveFloat32
            | SignedZeroInfNanPreserveFloat64 => return None,
        })
    }
}

/// The features that `program` needs and `device` lacks.
///
/// # Safety
///
/// `device` is one of `instance`'s, and both have Vulkan 1.3 or later.
#[allow(unsafe_code)]
pub unsafe fn missing_features(
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
    program: &Reflection,
) -> Vec<Feature> {
    // SAFETY: the caller vouches for the handles.
    let extensions = unsafe { instance.enumerate_device_extension_properties(device) };
    let extensions = extensions.unwrap_or_default();
    let has = |name| extensions.iter().any(|each| each.extension_name_as_c_str() == Ok(name));

    let mut floats = vk::PhysicalDeviceVulkan12Properties::default();
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut properties =
        vk::PhysicalDeviceProperties2::default().push_next(&mut floats).push_next(&mut subgroups);
    // A device that is not of the subset has all that the subset may leave out.
    let portability_subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default()
        .shader_sample_rate_interpolation_functions(true)
        .tessellation_isolines(true)
        .tessellation_point_mode(true);
    let mut offered = DeviceFeatures { portability_subset, ..Default::default() };
    let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered.vulkan_1_2);
    if has(khr::portability_subset::NAME) {
        features = features.push_next(&mut offered.portability_subset);
    }
    if has(khr::shader_subgroup_uniform_control_flow::NAME) {
        features = features.push_next(&mut offered.reconvergence);
    }
    // SAFETY: the caller vouches for the handles, and the chains live until the calls return.
    unsafe {
        instance.get_physical_device_properties2(device, &mut properties);
        instance.get_physical_device_features2(device, &mut features);
    }
    offered.core = features.features;
    let lacks = |&feature: &Feature| match offered.flag(feature) {
        Some(flag) => *flag == vk::FALSE,
        None => !has_property(&floats, &subgroups, feature),
    };
    program.features().iter().copied().filter(lacks).collect()
}

fn has_property(
    floats: &vk::PhysicalDeviceVulkan12Properties<'_>,
    subgroups: &vk::PhysicalDeviceSubgroupProperties<'_>,
    feature: Feature,
) -> bool {
    use Feature::*;
    use vk::SubgroupFeatureFlags as Operations;
    let can = |operations| subgroups.supported_operations.contains(operations);
    match feature {
        SubgroupVote => can(Operations::VOTE),
        SubgroupArithmetic => can(Operations::ARITHMETIC),
        SubgroupBallot => can(Operations::BALLOT),
        SubgroupShuffle => can(Operations::SHUFFLE),
        FragmentSubgroups => subgroups.supported_stages.contains(vk::ShaderStageFlags::FRAGMENT),
        RoundingModeRteFloat32 => floats.shader_rounding_mode_rte_float32 == vk::TRUE,
        RoundingModeRteFloat64 => floats.shader_rounding_mode_rte_float64 == vk::TRUE,
        SignedZeroInfNanPreserveFloat32 => {
            floats.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE
        }
        SignedZeroInfNanPreserveFloat64 => {
            floats.shader_signed_zero_inf_nan_preserve_float64 == vk::TRUE
        }
        _ => false,
    }
}
