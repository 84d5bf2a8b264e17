//! A program in Vulkan's terms, through `ash`: device features, layouts, stages and vertex input.

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::vk;

use crate::{
    Binding, BindingKind, Dimension, Feature, Reflection, Stage, Step, TextureShape, VertexFormat,
};

/// The features to create a Vulkan 1.3 device with, for some programs.
#[derive(Clone, Copy, Debug)]
pub struct DeviceFeatures {
    /// Those of Vulkan 1.0. A game may turn on more.
    pub core: vk::PhysicalDeviceFeatures,
    /// Those of Vulkan 1.3. A game may turn on more.
    pub vulkan_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl DeviceFeatures {
    /// What `programs` need between them.
    pub fn new(programs: &[&Reflection]) -> Self {
        let mut core = vk::PhysicalDeviceFeatures::default();
        let mut float_controls = vk::PhysicalDeviceVulkan12Properties::default();
        for &feature in programs.iter().flat_map(|program| program.features()) {
            if let Some(flag) = flag(feature, &mut core, &mut float_controls) {
                *flag = vk::TRUE;
            }
        }
        let vulkan_1_3 = vk::PhysicalDeviceVulkan13Features::default()
            .shader_demote_to_helper_invocation(true)
            .shader_zero_initialize_workgroup_memory(true);
        Self { core, vulkan_1_3 }
    }

    /// `info` with the features enabled.
    pub fn enable<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        info.enabled_features(&self.core).push_next(&mut self.vulkan_1_3)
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
    let mut float_controls = vk::PhysicalDeviceVulkan12Properties::default();
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default()
        .push_next(&mut float_controls)
        .push_next(&mut subgroups);
    // SAFETY: the caller vouches for the handles, and the chain lives until the call returns.
    let mut core = unsafe {
        instance.get_physical_device_properties2(device, &mut properties);
        instance.get_physical_device_features(device)
    };
    let lacks = |&feature: &Feature| match flag(feature, &mut core, &mut float_controls) {
        Some(flag) => *flag == vk::FALSE,
        None => !subgroups_have(&subgroups, feature),
    };
    program.features().iter().copied().filter(lacks).collect()
}

fn subgroups_have(subgroups: &vk::PhysicalDeviceSubgroupProperties<'_>, feature: Feature) -> bool {
    subgroups.supported_operations.contains(match feature {
        Feature::SubgroupVote => vk::SubgroupFeatureFlags::VOTE,
        Feature::SubgroupArithmetic => vk::SubgroupFeatureFlags::ARITHMETIC,
        Feature::SubgroupBallot => vk::SubgroupFeatureFlags::BALLOT,
        Feature::SubgroupShuffle => vk::SubgroupFeatureFlags::SHUFFLE,
        _ => return subgroups.supported_stages.contains(vk::ShaderStageFlags::FRAGMENT),
    })
}

/// Where Vulkan keeps `feature`, unless it is one of subgroups.
fn flag<'a>(
    feature: Feature,
    core: &'a mut vk::PhysicalDeviceFeatures,
    floats: &'a mut vk::PhysicalDeviceVulkan12Properties<'_>,
) -> Option<&'a mut vk::Bool32> {
    Some(match feature {
        Feature::SubgroupVote
        | Feature::SubgroupArithmetic
        | Feature::SubgroupBallot
        | Feature::SubgroupShuffle
        | Feature::FragmentSubgroups => return None,
        Feature::LargePoints => &mut core.large_points,
        Feature::ClipDistances => &mut core.shader_clip_distance,
        Feature::DualSourceBlending => &mut core.dual_src_blend,
        Feature::GeometryShaders => &mut core.geometry_shader,
        Feature::TessellationShaders => &mut core.tessellation_shader,
        Feature::TessellationAndGeometryPointSize => {
            &mut core.shader_tessellation_and_geometry_point_size
        }
        Feature::Float64 => &mut core.shader_float64,
        Feature::VertexStores => &mut core.vertex_pipeline_stores_and_atomics,
        Feature::FragmentStores => &mut core.fragment_stores_and_atomics,
        Feature::SampleRateShading => &mut core.sample_rate_shading,
        Feature::CubeArrays => &mut core.image_cube_array,
        Feature::ExtendedImageFormats => &mut core.shader_storage_image_extended_formats,
        Feature::MultisampledImages => &mut core.shader_storage_image_multisample,
        Feature::RoundingModeRteFloat32 => &mut floats.shader_rounding_mode_rte_float32,
        Feature::RoundingModeRteFloat64 => &mut floats.shader_rounding_mode_rte_float64,
        Feature::SignedZeroInfNanPreserveFloat32 => {
            &mut floats.shader_signed_zero_inf_nan_preserve_float32
        }
        Feature::SignedZeroInfNanPreserveFloat64 => {
            &mut floats.shader_signed_zero_inf_nan_preserve_float64
        }
    })
}

/// The objects that a program's pipelines are made from. They are destroyed by
/// [`destroy`](Self::destroy), not by dropping.
#[derive(Debug, Default)]
pub struct ProgramObjects {
    /// Each stage with its shader module, as a pipeline's create info takes them.
    pub stages: Vec<vk::PipelineShaderStageCreateInfo<'static>>,
    /// The layout of each descriptor set, from set 0 to the last that has a binding.
    pub set_layouts: Vec<vk::DescriptorSetLayout>,
    /// The pipeline layout of those sets.
    pub layout: vk::PipelineLayout,
}

#[allow(unsafe_code)]
impl ProgramObjects {
    /// Creates `program`'s shader modules and layouts.
    ///
    /// # Safety
    ///
    /// `device` is alive, and was created with the program's [`DeviceFeatures`].
    pub unsafe fn new(device: &ash::Device, program: &Reflection) -> VkResult<Self> {
        let mut objects = Self::default();
        // SAFETY: the caller vouches for the device, and nothing has used what is destroyed.
        unsafe { objects.create(device, program).inspect_err(|_| objects.destroy(device))? };
        Ok(objects)
    }

    unsafe fn create(&mut self, device: &ash::Device, program: &Reflection) -> VkResult<()> {
        for shader in program.shaders() {
            let info = vk::ShaderModuleCreateInfo::default().code(shader.spirv);
            // SAFETY: the compiler's SPIR-V is valid for a device with the program's features.
            let module = unsafe { device.create_shader_module(&info, None)? };
            let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
            self.stages.push(stage.stage(shader.stage.into()).module(module));
        }
        for entries in program.layout_entries() {
            let bindings: Vec<_> = entries.iter().map(layout_binding).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: the bindings have distinct numbers, and outlive the call.
            self.set_layouts.push(unsafe { device.create_descriptor_set_layout(&info, None)? });
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&self.set_layouts);
        // SAFETY: the set layouts were just made on this device.
        self.layout = unsafe { device.create_pipeline_layout(&info, None)? };
        Ok(())
    }

    /// Destroys the objects, and leaves none.
    ///
    /// # Safety
    ///
    /// They were made on `device`, and no command buffer that uses them is being recorded.
    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        let Self { stages, set_layouts, layout } = core::mem::take(self);
        // SAFETY: the caller's promise. Vulkan lets a null layout be destroyed.
        unsafe {
            device.destroy_pipeline_layout(layout, None);
            set_layouts.iter().for_each(|&set| device.destroy_descriptor_set_layout(set, None));
            stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        }
    }
}

/// The entry of a descriptor set layout for one of [`Reflection::bindings`].
pub fn layout_binding(binding: &Binding) -> vk::DescriptorSetLayoutBinding<'static> {
    let stages = binding.stages.iter().map(vk::ShaderStageFlags::from);
    vk::DescriptorSetLayoutBinding::default()
        .binding(binding.number)
        .descriptor_type(binding.kind.into())
        .descriptor_count(1)
        .stage_flags(stages.fold(vk::ShaderStageFlags::empty(), |all, stage| all | stage))
}

/// The room in a descriptor pool that one of each of `program`'s sets takes.
pub fn pool_sizes(program: &Reflection) -> Vec<vk::DescriptorPoolSize> {
    let size =
        |binding: &Binding| vk::DescriptorPoolSize { ty: binding.kind.into(), descriptor_count: 1 };
    program.bindings().iter().map(size).collect()
}

/// How a pipeline reads a program's `Vertex` values, from the vertex buffer at binding 0.
#[derive(Clone, Debug, Default)]
pub struct VertexDescriptions {
    /// The buffer; none if the program has no inputs.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// Its attributes.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexDescriptions {
    /// Those of `program`, whose buffer moves on by `step`.
    pub fn new(program: &Reflection, step: Step) -> Self {
        let mut all = Self::default();
        for (buffer, binding) in program.vertex_buffers(step).zip(0..) {
            let input_rate = match buffer.step {
                Step::Vertex => vk::VertexInputRate::VERTEX,
                Step::Instance => vk::VertexInputRate::INSTANCE,
            };
            let stride = buffer.stride;
            all.bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            all.attributes.extend(buffer.attributes().map(|attribute| {
                let (location, offset) = (attribute.location, attribute.offset);
                let format = attribute.format.into();
                vk::VertexInputAttributeDescription { location, binding, format, offset }
            }));
        }
        all
    }

    /// The state that a graphics pipeline's create info takes.
    pub fn state(&self) -> vk::PipelineVertexInputStateCreateInfo<'_> {
        vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&self.bindings)
            .vertex_attribute_descriptions(&self.attributes)
    }
}

impl From<Stage> for vk::ShaderStageFlags {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::VERTEX,
            Stage::TessellationControl => Self::TESSELLATION_CONTROL,
            Stage::TessellationEvaluation => Self::TESSELLATION_EVALUATION,
            Stage::Geometry => Self::GEOMETRY,
            Stage::Fragment => Self::FRAGMENT,
            Stage::Compute => Self::COMPUTE,
        }
    }
}

impl From<BindingKind> for vk::DescriptorType {
    fn from(kind: BindingKind) -> Self {
        let is_buffer = |shape: TextureShape| shape.dimension == Dimension::Buffer;
        match kind {
            BindingKind::UniformBlock | BindingKind::Zero => Self::UNIFORM_BUFFER,
            BindingKind::StorageBuffer(_) => Self::STORAGE_BUFFER,
            BindingKind::Texture(shape) if is_buffer(shape) => Self::UNIFORM_TEXEL_BUFFER,
            BindingKind::Texture(_) => Self::COMBINED_IMAGE_SAMPLER,
            BindingKind::Image(shape, ..) if is_buffer(shape) => Self::STORAGE_TEXEL_BUFFER,
            BindingKind::Image(..) => Self::STORAGE_IMAGE,
            BindingKind::SeparateTexture { .. } => Self::SAMPLED_IMAGE,
            BindingKind::Sampler { .. } => Self::SAMPLER,
        }
    }
}

impl From<VertexFormat> for vk::Format {
    fn from(format: VertexFormat) -> Self {
        match format {
            VertexFormat::Float32 => Self::R32_SFLOAT,
            VertexFormat::Float32x2 => Self::R32G32_SFLOAT,
            VertexFormat::Float32x3 => Self::R32G32B32_SFLOAT,
            VertexFormat::Float32x4 => Self::R32G32B32A32_SFLOAT,
            VertexFormat::Sint32 => Self::R32_SINT,
            VertexFormat::Sint32x2 => Self::R32G32_SINT,
            VertexFormat::Sint32x3 => Self::R32G32B32_SINT,
            VertexFormat::Sint32x4 => Self::R32G32B32A32_SINT,
            VertexFormat::Uint32 => Self::R32_UINT,
            VertexFormat::Uint32x2 => Self::R32G32_UINT,
            VertexFormat::Uint32x3 => Self::R32G32B32_UINT,
            VertexFormat::Uint32x4 => Self::R32G32B32A32_UINT,
        }
    }
}
