//! The features that a program asks of a device, where Vulkan keeps them.

use alloc::vec::Vec;
use core::ffi::CStr;
use core::ptr;

use ash::{ext, khr, vk};

use super::feature_structs::{Part, Structs};
use crate::{Feature, Reflection, VulkanVersion};

/// Each feature that is a whole extension, with the version that has it without.
const EXTENSIONS: [(Feature, &CStr, VulkanVersion); 3] = [
    (Feature::FloatControls, khr::shader_float_controls::NAME, VulkanVersion::V1_2),
    (Feature::DescriptorIndexing, ext::descriptor_indexing::NAME, VulkanVersion::V1_2),
    (Feature::NonSemanticInfo, khr::shader_non_semantic_info::NAME, VulkanVersion::V1_3),
];

/// The Vulkan features and extensions that a set of programs needs, for creating a device.
///
/// ```
/// use ash::vk;
/// use clsl::ash::DeviceFeatures;
///
/// clsl::clsl! {
///     (define-shader halve (:compute :workgroup-size (1))
///         (&uniform (level :double :storage :read-write))
///       (setf level (/ level 2)))
///     (define-program halve :compute halve)
/// }
///
/// let mut features = DeviceFeatures::new(&[&halve::PROGRAM]);
/// assert_eq!(features.core.shader_float64, vk::TRUE);
/// let info = features.enable(vk::DeviceCreateInfo::default());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceFeatures {
    /// The Vulkan 1.0 features. You may turn on more.
    pub core: vk::PhysicalDeviceFeatures,
    /// The Vulkan 1.2 features, which are not passed to an older device. You may turn on more.
    pub vulkan_1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    /// The Vulkan 1.3 features, which are not passed to an older device. You may turn on more.
    pub vulkan_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    /// The features of `VK_KHR_portability_subset`. You may turn on more.
    pub portability_subset: vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>,
    others: Structs,
    /// Which of `others` are in use.
    parts: [bool; Part::ALL.len()],
    /// Which of [`EXTENSIONS`] are needed.
    extensions: [bool; EXTENSIONS.len()],
    version: VulkanVersion,
}

impl DeviceFeatures {
    /// Collects the features that `programs` need, on the oldest Vulkan that runs them all.
    pub fn new(programs: &[&Reflection]) -> Self {
        let with_code = programs.iter().filter(|program| !program.shaders().is_empty());
        let newest = with_code.map(|program| program.vulkan_version()).max();
        Self::at_least(newest.unwrap_or_default(), programs)
    }

    /// Like [`new`](Self::new), for an application that needs `version` itself.
    pub fn at_least(version: VulkanVersion, programs: &[&Reflection]) -> Self {
        let version = programs.iter().map(|it| it.vulkan_version()).fold(version, Ord::max);
        let mut all = Self { version, ..Self::default() };
        if version >= VulkanVersion::V1_3 {
            all.vulkan_1_3.shader_demote_to_helper_invocation = vk::TRUE;
            all.vulkan_1_3.shader_zero_initialize_workgroup_memory = vk::TRUE;
        }
        for &feature in programs.iter().flat_map(|program| program.features()) {
            if let Some((flag, part)) = all.flag(feature) {
                *flag = vk::TRUE;
                part.into_iter().for_each(|part| all.parts[part as usize] = true);
            }
            for (is_needed, (its, _, since)) in all.extensions.iter_mut().zip(EXTENSIONS) {
                *is_needed |= its == feature && version < since;
            }
        }
        all
    }

    /// The version that the instance and the device must have, as `vk::ApplicationInfo` takes it.
    pub fn api_version(&self) -> u32 {
        match self.version {
            VulkanVersion::V1_1 => vk::API_VERSION_1_1,
            VulkanVersion::V1_2 => vk::API_VERSION_1_2,
            VulkanVersion::V1_3 => vk::API_VERSION_1_3,
        }
    }

    /// Returns the device extensions that you must enable for these features. On Vulkan 1.2 and
    /// later, most programs need none.
    pub fn extensions(&self) -> Vec<&'static CStr> {
        let whole = EXTENSIONS.iter().zip(self.extensions).filter(|it| it.1).map(|it| it.0.1);
        let parts = Part::ALL.iter().filter(|&&part| self.parts[part as usize]);
        let of_parts = parts.flat_map(|part| part.extensions(self.version)).copied();
        let mut all = Vec::from_iter(whole.chain(of_parts));
        all.sort();
        all.dedup();
        all
    }

    /// Adds the features to `info`.
    pub fn enable<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        self.chain(info, false)
    }

    /// Like [`enable`](Self::enable), for a device that has `VK_KHR_portability_subset`, such as
    /// MoltenVK.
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
        let parts = self.parts;
        info = self.others.enable(info, |part| parts[part as usize]);
        if is_subset {
            info = info.push_next(&mut self.portability_subset);
        }
        if self.version >= VulkanVersion::V1_2 {
            info = info.push_next(&mut self.vulkan_1_2);
        }
        if self.version >= VulkanVersion::V1_3 {
            info = info.push_next(&mut self.vulkan_1_3);
        }
        info.enabled_features(&self.core)
    }

    /// The flag of `feature`, unless it is a property or a whole extension, and which of the other
    /// structs it is in.
    fn flag(&mut self, feature: Feature) -> Option<(&mut vk::Bool32, Option<Part>)> {
        use Feature::*;
        let Self { core, vulkan_1_2, vulkan_1_3, portability_subset: subset, others, .. } = self;
        let version = self.version;
        macro_rules! other {
            ($part:ident.$flag:ident) => {
                return Some((&mut others.$part.$flag, Some(Part::$part)))
            };
            // A version's own struct replaces those that it took in.
            ($part:ident.$flag:ident, $since:ident: $whole:ident) => {
                if version < VulkanVersion::$since {
                    other!($part.$flag)
                } else {
                    &mut $whole.$flag
                }
            };
        }
        let flag = match feature {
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
                other!(indexing.shader_sampled_image_array_non_uniform_indexing, V1_2: vulkan_1_2)
            }
            ExtendedImageFormats => &mut core.shader_storage_image_extended_formats,
            MultisampledImages => &mut core.shader_storage_image_multisample,
            GatherOffsets => &mut core.shader_image_gather_extended,
            InterpolationFunctions => &mut subset.shader_sample_rate_interpolation_functions,
            TessellationIsolines => &mut subset.tessellation_isolines,
            TessellationPointMode => &mut subset.tessellation_point_mode,
            SubgroupUniformControlFlow => {
                other!(reconvergence.shader_subgroup_uniform_control_flow)
            }
            Float16 => other!(float_16.shader_float16, V1_2: vulkan_1_2),
            Int64 => &mut core.shader_int64,
            StorageBuffer16 => other!(storage_16.storage_buffer16_bit_access),
            UniformBuffer16 => other!(storage_16.uniform_and_storage_buffer16_bit_access),
            PushConstant16 => other!(storage_16.storage_push_constant16),
            BufferInt64Atomics => other!(atomic_64.shader_buffer_int64_atomics, V1_2: vulkan_1_2),
            SharedInt64Atomics => other!(atomic_64.shader_shared_int64_atomics, V1_2: vulkan_1_2),
            BufferFloatAtomics => other!(atomic.shader_buffer_float32_atomics),
            BufferFloatAtomicAdd => other!(atomic.shader_buffer_float32_atomic_add),
            BufferFloatAtomicMinMax => other!(extremes.shader_buffer_float32_atomic_min_max),
            SharedFloatAtomics => other!(atomic.shader_shared_float32_atomics),
            SharedFloatAtomicAdd => other!(atomic.shader_shared_float32_atomic_add),
            SharedFloatAtomicMinMax => other!(extremes.shader_shared_float32_atomic_min_max),
            ImageFloatAtomics => other!(atomic.shader_image_float32_atomics),
            ImageFloatAtomicAdd => other!(atomic.shader_image_float32_atomic_add),
            ImageFloatAtomicMinMax => other!(extremes.shader_image_float32_atomic_min_max),
            BufferArrayDynamicIndexing => &mut core.shader_storage_buffer_array_dynamic_indexing,
            BufferArrayNonUniformIndexing => {
                other!(indexing.shader_storage_buffer_array_non_uniform_indexing, V1_2: vulkan_1_2)
            }
            ImageArrayDynamicIndexing => &mut core.shader_storage_image_array_dynamic_indexing,
            ImageArrayNonUniformIndexing => {
                other!(indexing.shader_storage_image_array_non_uniform_indexing, V1_2: vulkan_1_2)
            }
            PartiallyBound => other!(indexing.descriptor_binding_partially_bound, V1_2: vulkan_1_2),
            InlineUniformBlock => other!(inline.inline_uniform_block, V1_3: vulkan_1_3),
            BufferDeviceAddress => other!(addresses.buffer_device_address, V1_2: vulkan_1_2),
            Multiview => other!(multiview.multiview),
            MultiviewGeometry => other!(multiview.multiview_geometry_shader),
            MultiviewTessellation => other!(multiview.multiview_tessellation_shader),
            MultiviewMesh => other!(meshes.multiview_mesh_shader),
            OutputLayer => &mut vulkan_1_2.shader_output_layer,
            OutputViewportIndex => &mut vulkan_1_2.shader_output_viewport_index,
            MultiViewport => &mut core.multi_viewport,
            DrawParameters => other!(draws.shader_draw_parameters),
            Barycentrics => other!(barycentrics.fragment_shader_barycentric),
            ShadingRate => other!(rates.pipeline_fragment_shading_rate),
            PrimitiveShadingRate => other!(rates.primitive_fragment_shading_rate),
            MeshShadingRate => other!(meshes.primitive_fragment_shading_rate_mesh_shader),
            MeshShaders => other!(meshes.mesh_shader),
            TaskShaders => other!(meshes.task_shader),
            AccelerationStructures => other!(structures.acceleration_structure),
            RayQueries => other!(queries.ray_query),
            RayTracingPipelines => other!(rays.ray_tracing_pipeline),
            SubgroupVote
            | SubgroupArithmetic
            | SubgroupBallot
            | SubgroupShuffle
            | FragmentSubgroups
            | TaskSubgroups
            | MeshSubgroups
            | FloatControls
            | DescriptorIndexing
            | NonSemanticInfo
            | RoundingModeRteFloat32
            | RoundingModeRteFloat64
            | SignedZeroInfNanPreserveFloat32
            | SignedZeroInfNanPreserveFloat64
            | SubgroupQuad
            | RoundingModeRteFloat16
            | SignedZeroInfNanPreserveFloat16 => return None,
        };
        Some((flag, None))
    }
}

/// The features that `program` needs and `device` lacks.
///
/// # Safety
///
/// `device` is one of `instance`'s, and both have the program's
/// [version of Vulkan](Reflection::vulkan_version) or a later one.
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

    let version = program.vulkan_version();
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
    if version >= VulkanVersion::V1_2 || has(khr::shader_float_controls::NAME) {
        properties = properties.push_next(&mut floats);
    }
    // A device that is not of the subset has all that the subset may leave out.
    let portability_subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default()
        .shader_sample_rate_interpolation_functions(true)
        .tessellation_isolines(true)
        .tessellation_point_mode(true);
    let mut offered = DeviceFeatures { portability_subset, version, ..Default::default() };
    let parts = Vec::from_iter(program.features().iter().filter_map(|&it| offered.flag(it)?.1));
    let is_offered =
        |part: Part| parts.contains(&part) && part.extensions(version).iter().all(|&it| has(it));
    let mut features = offered.others.ask(vk::PhysicalDeviceFeatures2::default(), is_offered);
    if version >= VulkanVersion::V1_2 {
        features = features.push_next(&mut offered.vulkan_1_2);
    }
    if version >= VulkanVersion::V1_3 {
        features = features.push_next(&mut offered.vulkan_1_3);
    }
    if has(khr::portability_subset::NAME) {
        features = features.push_next(&mut offered.portability_subset);
    }
    // SAFETY: the caller vouches for the handles, and the chains live until the calls return.
    unsafe {
        instance.get_physical_device_properties2(device, &mut properties);
        instance.get_physical_device_features2(device, &mut features);
    }
    offered.core = features.features;
    let lacks = |&feature: &Feature| match offered.flag(feature) {
        Some((flag, _)) => *flag == vk::FALSE,
        None => match EXTENSIONS.iter().find(|extension| extension.0 == feature) {
            Some(&(_, name, _)) => !has(name),
            None => !has_property(&floats, &subgroups, feature),
        },
    };
    program.features().iter().copied().filter(lacks).collect()
}

fn has_property(
    floats: &vk::PhysicalDeviceFloatControlsProperties<'_>,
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
        SubgroupQuad => can(Operations::QUAD),
        RoundingModeRteFloat16 => floats.shader_rounding_mode_rte_float16 == vk::TRUE,
        SignedZeroInfNanPreserveFloat16 => {
            floats.shader_signed_zero_inf_nan_preserve_float16 == vk::TRUE
        }
        FragmentSubgroups => subgroups.supported_stages.contains(vk::ShaderStageFlags::FRAGMENT),
        TaskSubgroups => subgroups.supported_stages.contains(vk::ShaderStageFlags::TASK_EXT),
        MeshSubgroups => subgroups.supported_stages.contains(vk::ShaderStageFlags::MESH_EXT),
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
