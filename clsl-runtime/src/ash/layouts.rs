//! A program's reflection in Vulkan's terms: layouts, shader stages and vertex input state.

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::vk;

use crate::{
    Binding, BindingKind, Dimension, Mismatch, Reflection, Specialized, Stage, Stages, Step,
    TextureShape,
};

/// The shader modules and layouts from which a program's Vulkan pipelines are created.
///
/// Dropping this does not destroy them: call [`destroy`](Self::destroy).
#[derive(Debug, Default)]
pub struct ProgramObjects {
    /// The create info of each stage, with its shader module.
    pub stages: Vec<vk::PipelineShaderStageCreateInfo<'static>>,
    /// The layout of each descriptor set, from set 0 to the last that has a binding.
    pub set_layouts: Vec<vk::DescriptorSetLayout>,
    /// The pipeline layout made from those descriptor set layouts.
    pub layout: vk::PipelineLayout,
}

#[allow(unsafe_code)]
impl ProgramObjects {
    /// Creates the shader modules and layouts of `program`.
    ///
    /// # Safety
    ///
    /// `device` must be valid, and created with the program's
    /// [`DeviceFeatures`](super::DeviceFeatures).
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
            let mut bindings: Vec<_> = entries.iter().map(layout_binding).collect();
            let mut flags: Vec<_> = entries.iter().map(|it| binding_flags(it, entries)).collect();
            bindings.extend(reserved(entries));
            flags.resize(bindings.len(), vk::DescriptorBindingFlags::empty());
            let mut more =
                vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
            let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            if flags.iter().any(|it| !it.is_empty()) {
                info = info.push_next(&mut more);
            }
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

    /// Destroys the Vulkan objects, leaving this value empty.
    ///
    /// # Safety
    ///
    /// They must have been created on `device`, and no command buffer that uses them may be in the
    /// recording state.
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

/// An empty entry for each unused number below a length's. Lavapipe puts an inline uniform block on
/// top of other descriptors unless its number is less than the count of the layout's entries.
fn reserved(entries: &[Binding]) -> impl Iterator<Item = vk::DescriptorSetLayoutBinding<'static>> {
    let last = entries.iter().rfind(|it| matches!(it.kind, BindingKind::Length { .. }));
    (0..last.map_or(0, |it| it.number))
        .filter(|number| entries.binary_search_by_key(number, |it| it.number).is_err())
        .map(|number| vk::DescriptorSetLayoutBinding::default().binding(number))
}

/// Converts one of [`Reflection::bindings`] to an entry of a descriptor set layout.
pub fn layout_binding(binding: &Binding) -> vk::DescriptorSetLayoutBinding<'static> {
    vk::DescriptorSetLayoutBinding::default()
        .binding(binding.number)
        .descriptor_type(descriptor_type(binding))
        .descriptor_count(descriptor_count(binding))
        .stage_flags(binding.stages.into())
}

/// Returns the flags of `binding`, which is one of the `entries` of a descriptor set layout.
pub fn binding_flags(binding: &Binding, entries: &[Binding]) -> vk::DescriptorBindingFlags {
    match binding.is_partial(entries) {
        true => vk::DescriptorBindingFlags::PARTIALLY_BOUND,
        false => vk::DescriptorBindingFlags::empty(),
    }
}

/// An inline uniform block is counted in bytes.
fn descriptor_count(binding: &Binding) -> u32 {
    match binding.kind {
        BindingKind::Length { .. } => size_of::<u32>() as u32,
        _ => binding.count.unwrap_or(1),
    }
}

/// Returns the descriptor type of `binding`.
pub fn descriptor_type(binding: &Binding) -> vk::DescriptorType {
    use vk::DescriptorType as To;
    let is_buffer = |shape: TextureShape| shape.dimension == Dimension::Buffer;
    match binding.kind {
        BindingKind::UniformBlock if binding.dynamic => To::UNIFORM_BUFFER_DYNAMIC,
        BindingKind::UniformBlock | BindingKind::Zero => To::UNIFORM_BUFFER,
        BindingKind::StorageBuffer(_) if binding.dynamic => To::STORAGE_BUFFER_DYNAMIC,
        BindingKind::StorageBuffer(_) | BindingKind::Tables => To::STORAGE_BUFFER,
        BindingKind::Texture(shape) if is_buffer(shape) => To::UNIFORM_TEXEL_BUFFER,
        BindingKind::Texture(shape) if shape.dimension == Dimension::Subpass => {
            To::INPUT_ATTACHMENT
        }
        BindingKind::AccelerationStructure => To::ACCELERATION_STRUCTURE_KHR,
        BindingKind::Length { .. } => To::INLINE_UNIFORM_BLOCK,
        BindingKind::Texture(_) => To::COMBINED_IMAGE_SAMPLER,
        BindingKind::Image(shape, ..) if is_buffer(shape) => To::STORAGE_TEXEL_BUFFER,
        BindingKind::Image(..) | BindingKind::AtomicImage(..) => To::STORAGE_IMAGE,
        BindingKind::SeparateTexture { .. } => To::SAMPLED_IMAGE,
        BindingKind::Sampler { .. } | BindingKind::SharedSampler(_) => To::SAMPLER,
    }
}

/// Returns the descriptor pool sizes needed to allocate each of `program`'s sets once.
pub fn pool_sizes(program: &Reflection) -> Vec<vk::DescriptorPoolSize> {
    let size = |binding: &Binding| vk::DescriptorPoolSize {
        ty: descriptor_type(binding),
        descriptor_count: descriptor_count(binding),
    };
    program.bindings().iter().map(size).collect()
}

/// Returns what a descriptor pool's create info must be extended with to allocate each of
/// `program`'s sets once, if it has an array of resources with no fixed length.
pub fn pool_inline_blocks(
    program: &Reflection,
) -> Option<vk::DescriptorPoolInlineUniformBlockCreateInfo<'static>> {
    let lengths =
        program.bindings().iter().filter(|it| matches!(it.kind, BindingKind::Length { .. }));
    let count = Some(lengths.count() as u32).filter(|&count| count > 0)?;
    Some(
        vk::DescriptorPoolInlineUniformBlockCreateInfo::default()
            .max_inline_uniform_block_bindings(count),
    )
}

/// Returns the push constant range of `program`, if it has one. Pass the same stages to
/// `cmd_push_constants`.
pub fn push_constant_range(program: &Reflection) -> Option<vk::PushConstantRange> {
    let range = program.push_range()?;
    Some(vk::PushConstantRange { stage_flags: range.stages.into(), offset: 0, size: range.size })
}

/// The values of a program's specialization constants, in Vulkan's form. All its stages use the
/// same ones.
#[derive(Clone, Debug, Default)]
pub struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    words: Vec<u32>,
}

impl Specialization {
    /// Takes the values from `PROGRAM.with(&constants)`. Returns an error if the program is erased
    /// and the constants are another's.
    pub fn new<I>(program: &Specialized<'_, I>) -> Result<Self, Mismatch> {
        let words: Vec<_> = program.values()?.map(|(_, bits)| bits).collect();
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        Ok(Self { entries: (0..words.len() as u32).map(entry).collect(), words })
    }

    /// Returns the specialization info to put in each stage's create info.
    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        let data = bytemuck::cast_slice(&self.words);
        vk::SpecializationInfo::default().map_entries(&self.entries).data(data)
    }
}

/// A program's vertex input state for Vulkan. Each buffer's binding number is its slot.
#[derive(Clone, Debug, Default)]
pub struct VertexDescriptions {
    /// One description for each vertex buffer.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// One description for each attribute in those buffers.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexDescriptions {
    /// Describes the vertex inputs of `program`. `step` is the input rate of its buffer of `Vertex`
    /// values.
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

    /// Returns the vertex input state for a graphics pipeline's create info.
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
            Stage::Task => Self::TASK_EXT,
            Stage::Mesh => Self::MESH_EXT,
            Stage::RayGeneration => Self::RAYGEN_KHR,
            Stage::Intersection => Self::INTERSECTION_KHR,
            Stage::AnyHit => Self::ANY_HIT_KHR,
            Stage::ClosestHit => Self::CLOSEST_HIT_KHR,
            Stage::Miss => Self::MISS_KHR,
            Stage::Callable => Self::CALLABLE_KHR,
        }
    }
}

impl From<Stages> for vk::ShaderStageFlags {
    fn from(stages: Stages) -> Self {
        stages.iter().fold(Self::empty(), |all, stage| all | stage.into())
    }
}
