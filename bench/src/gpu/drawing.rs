//! A render target, and the pipelines and commands that draw into it.

use ash::vk;

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;
const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// A square picture of four floats to a pixel.
pub struct Target {
    image: vk::Image,
    view: vk::ImageView,
    area: vk::Rect2D,
}

impl Target {
    /// `allocate` gives the device's own memory, for such needs.
    pub fn new(
        device: &ash::Device,
        side: u32,
        allocate: impl FnOnce(vk::MemoryRequirements) -> vk::DeviceMemory,
    ) -> Self {
        let extent = vk::Extent2D { width: side, height: side };
        let about = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        // SAFETY: the image has the memory that it asks for before its view is made.
        unsafe {
            let image = device.create_image(&about, None).unwrap();
            let memory = allocate(device.get_image_memory_requirements(image));
            device.bind_image_memory(image, memory, 0).unwrap();
            let about = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(FORMAT)
                .subresource_range(WHOLE);
            let view = device.create_image_view(&about, None).unwrap();
            Self { image, view, area: extent.into() }
        }
    }

    /// A pipeline of a vertex and a fragment stage, which draws triangles with no vertex buffers.
    pub fn pipeline(
        &self,
        device: &ash::Device,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> vk::Pipeline {
        let (inputs, side) = (Default::default(), self.area.extent.width as f32);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let (viewports, scissors) =
            ([vk::Viewport::default().width(side).height(side).max_depth(1.0)], [self.area]);
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasteriser = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let written = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
        let mut formats =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
        let about = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&inputs)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasteriser)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut formats);
        // SAFETY: the caller's stages are of this layout, and write one colour.
        unsafe { device.create_graphics_pipelines(Default::default(), &[about], None).unwrap()[0] }
    }

    /// Records a draw of so many `vertices` over a cleared picture, with what is bound.
    pub fn draw(&self, device: &ash::Device, commands: vk::CommandBuffer, vertices: u32) {
        let fresh = [vk::ImageMemoryBarrier::default()
            .image(self.image)
            .new_layout(LAYOUT)
            .dst_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE)
            .subresource_range(WHOLE)];
        let color = [vk::RenderingAttachmentInfo::default()
            .image_view(self.view)
            .image_layout(LAYOUT)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .store_op(vk::AttachmentStoreOp::STORE)];
        let about = vk::RenderingInfo::default()
            .render_area(self.area)
            .layer_count(1)
            .color_attachments(&color);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the caller has bound a pipeline for this target, and its resources.
        unsafe {
            device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &fresh);
            device.cmd_begin_rendering(commands, &about);
            device.cmd_draw(commands, vertices, 1, 0, 0);
            device.cmd_end_rendering(commands);
        }
    }

    /// Records a copy of the picture, row by row.
    pub fn copy(&self, device: &ash::Device, commands: vk::CommandBuffer, to: vk::Buffer) {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(COLOR).layer_count(1);
        let all = vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(self.area.extent.into());
        // SAFETY: the picture has been drawn, and the caller's buffer holds it.
        unsafe { device.cmd_copy_image_to_buffer(commands, self.image, LAYOUT, to, &[all]) }
    }
}
