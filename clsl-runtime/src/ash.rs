//! A program in Vulkan's terms, through `ash`: device features, layouts, stages and vertex input.

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::vk;

use crate::{
    Binding, BindingKind, Dimension, Feature, Reflection, Specialized, Stage, Stages, Step,
    TextureShape,
};

/// The features to create a Vulkan 1.3 device with, for some programs.
#[derive(Clone, Copy, Debug)]
pub struct DeviceFeatures {
    /// Those of Vulkan 1.0. A game may turn on more.
    pub core: vk::PhysicalDeviceFeatures,
    /// Those of Vulkan 1.2. A game may turn on more.
    pub vulkan_1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Those of Vulkan 1.3. A game may turn on more.
    pub vulkan_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl DeviceFeatures {
    /// What `programs` need between them.
    pub fn new(programs: &[&Reflection]) -> Self {
        let (mut core, mut vulkan_1_2) = Default::default();
        let mut float_controls = vk::PhysicalDeviceVulkan12Properties::default();
        for &feature in programs.iter().flat_map(|program| program.features()) {
            if let Some(flag) = flag(feature, &mut core, &mut vulkan_1_2, &mut float_controls) {
                *flag = vk::TRUE;
            }
        }
        let vulkan_1_3 = vk::PhysicalDeviceVulkan13Features::default()
            .shader_demote_to_helper_invocation(true)
            .shader_zero_initialize_workgroup_memory(true);
        Self { core, vulkan_1_2, vulkan_1_3 }
    }

    /// `info` with the features enabled.
    pub fn enable<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        info.enabled_features(&self.core)
            .push_next(&mut self.vulkan_1_2)
            .push_next(&mut self.vulkan_1_3)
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
    let mut vulkan_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut vulkan_1_2);
    // SAFETY: the caller vouches for the handles, and the chains live until the calls return.
    unsafe {
        instance.get_physical_device_properties2(device, &mut properties);
        instance.get_physical_device_features2(device, &mut features);
    }
    let mut core = features.features;
    let lacks =
        |&feature: &Feature| match flag(feature, &mut core, &mut vulkan_1_2, &mut float_controls) {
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
    vulkan_1_2: &'a mut vk::PhysicalDeviceVulkan12Features<'_>,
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
        Feature::TextureArrayDynamicIndexing => {
            &mut core.shader_sampled_image_array_dynamic_indexing
        }
        Feature::TextureArrayNonUniformIndexing => {
            &mut vulkan_1_2.shader_sampled_image_array_non_uniform_indexing
        }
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
        let range = push_constant_range(program);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&self.set_layouts)
            .push_constant_ranges(range.as_slice());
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
    vk::DescriptorSetLayoutBinding::default()
        .binding(binding.number)
        .descriptor_type(descriptor_type(binding))
        .descriptor_count(binding.count.unwrap_or(1))
        .stage_flags(binding.stages.into())
}

/// The type of the descriptors of `binding`.
pub fn descriptor_type(binding: &Binding) -> vk::DescriptorType {
    use vk::DescriptorType as To;
    let is_buffer = |shape: TextureShape| shape.dimension == Dimension::Buffer;
    match binding.kind {
        BindingKind::UniformBlock if binding.dynamic => To::UNIFORM_BUFFER_DYNAMIC,
        BindingKind::UniformBlock | BindingKind::Zero => To::UNIFORM_BUFFER,
        BindingKind::StorageBuffer(_) if binding.dynamic => To::STORAGE_BUFFER_DYNAMIC,
        BindingKind::StorageBuffer(_) => To::STORAGE_BUFFER,
        BindingKind::Texture(shape) if is_buffer(shape) => To::UNIFORM_TEXEL_BUFFER,
        BindingKind::Texture(_) => To::COMBINED_IMAGE_SAMPLER,
        BindingKind::Image(shape, ..) if is_buffer(shape) => To::STORAGE_TEXEL_BUFFER,
        BindingKind::Image(..) => To::STORAGE_IMAGE,
        BindingKind::SeparateTexture { .. } => To::SAMPLED_IMAGE,
        BindingKind::Sampler { .. } | BindingKind::SharedSampler(_) => To::SAMPLER,
    }
}

/// The room in a descriptor pool that one of each of `program`'s sets takes.
pub fn pool_sizes(program: &Reflection) -> Vec<vk::DescriptorPoolSize> {
    let size = |binding: &Binding| vk::DescriptorPoolSize {
        ty: descriptor_type(binding),
        descriptor_count: binding.count.unwrap_or(1),
    };
    program.bindings().iter().map(size).collect()
}

/// The range of `program`'s push constants, whose stages `cmd_push_constants` takes too.
pub fn push_constant_range(program: &Reflection) -> Option<vk::PushConstantRange> {
    let range = program.push_range()?;
    Some(vk::PushConstantRange { stage_flags: range.stages.into(), offset: 0, size: range.size })
}

/// The values of a program's specialization constants, for each of its stages.
#[derive(Clone, Debug, Default)]
pub struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    words: Vec<u32>,
}

impl Specialization {
    /// Those of `PROGRAM.with(&constants)`; `None` if the constants are another program's.
    pub fn new<K>(program: &Specialized<'_, K>) -> Option<Self> {
        let words: Vec<_> = program.values().ok()?.map(|(_, bits)| bits).collect();
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        Some(Self { entries: (0..words.len() as u32).map(entry).collect(), words })
    }

    /// What a stage's create info takes.
    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        let data = bytemuck::cast_slice(&self.words);
        vk::SpecializationInfo::default().map_entries(&self.entries).data(data)
    }
}

/// How a pipeline reads a program's vertex buffers. A buffer's binding is its slot.
#[derive(Clone, Debug, Default)]
pub struct VertexDescriptions {
    /// The buffers.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// Their attributes.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexDescriptions {
    /// Those of `program`, whose buffer of `Vertex` values moves on by `step`.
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

impl From<Stages> for vk::ShaderStageFlags {
    fn from(stages: Stages) -> Self {
        stages.iter().fold(Self::empty(), |all, stage| all | stage.into())
    }
}
