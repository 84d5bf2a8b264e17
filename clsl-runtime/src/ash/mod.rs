//! A program in Vulkan's terms, through `ash`: device features, layouts, stages and vertex input.

mod features;

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::vk;

pub use self::features::{DeviceFeatures, missing_features};
use crate::{
    Binding, BindingKind, Dimension, Reflection, Specialized, Stage, Stages, Step, TextureShape,
};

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
        BindingKind::StorageBuffer(_) | BindingKind::Tables => To::STORAGE_BUFFER,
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
