//! Draws with any of the graphics stages.

use ash::vk;
use clsl_core::runtime::Stage;

use super::job::Job;
use super::resources::{Binding, Image};

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// One draw. Start from [`Draw::new`].
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    pub stages: Vec<(Stage, &'a [u32])>,
    pub size: [u32; 2],
    /// What clip space spans, from the targets' top left; their `size` unless this says otherwise.
    pub viewport: Option<[u32; 2]>,
    /// With a mesh shader, the number of workgroups.
    pub vertices: u32,
    pub instances: u32,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// Ignored if there is a `patch_size`.
    pub topology: vk::PrimitiveTopology,
    pub patch_size: Option<u32>,
    pub cull: vk::CullModeFlags,
    pub front_face: vk::FrontFace,
    /// The test against a depth buffer that starts at 1.
    pub depth_test: Option<vk::CompareOp>,
    /// With more than one, the targets that come back are the samples' averages.
    pub samples: u32,
    pub targets: Vec<Target>,
    /// Whether the first target becomes the first source, plus what it held times the second.
    pub dual_source: bool,
    /// Whether the depth buffer comes back, after the targets.
    pub gives_depths: bool,
    /// How many layers each target has. They come back one after another.
    pub layers: u32,
    /// Whether each layer is a view of a multiview pass.
    pub is_multiview: bool,
    /// How many viewports lie side by side, each of the size of `viewport`.
    pub viewports: u32,
    /// If there are any, the commands of a multi-draw, which replace `vertices` and `instances`.
    pub commands: Vec<[u32; 4]>,
    /// Whether each primitive chooses its shading rate.
    pub has_rates: bool,
}

#[derive(Clone, Debug)]
pub struct VertexBuffer {
    pub bytes: Vec<u8>,
    pub stride: u32,
    pub step: vk::VertexInputRate,
    /// The location, format and offset of each.
    pub attributes: Vec<(u32, vk::Format, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub format: vk::Format,
    /// The size of one texel of that format.
    pub texel_bytes: usize,
    /// What it starts as. For a format of integers, the bits of these are the integers.
    pub clear: [f32; 4],
}

impl Target {
    pub const RGBA8: Self = Self::new(vk::Format::R8G8B8A8_UNORM, 4);
    pub const FLOATS: Self = Self::new(vk::Format::R32G32B32A32_SFLOAT, 16);
    pub const INTS: Self = Self::new(vk::Format::R32G32B32A32_SINT, 16);
    pub const UINTS: Self = Self::new(vk::Format::R32G32B32A32_UINT, 16);

    pub const fn new(format: vk::Format, texel_bytes: usize) -> Self {
        Self { format, texel_bytes, clear: [0.0; 4] }
    }
}

impl<'a> Draw<'a> {
    /// One triangle without vertex buffers, into one target of four floats a texel.
    pub fn new(stages: &[(Stage, &'a [u32])], size: [u32; 2]) -> Self {
        Self {
            stages: stages.to_vec(),
            size,
            viewport: None,
            vertices: 3,
            instances: 1,
            vertex_buffers: Vec::new(),
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            patch_size: None,
            cull: vk::CullModeFlags::NONE,
            front_face: vk::FrontFace::COUNTER_CLOCKWISE,
            depth_test: None,
            samples: 1,
            targets: vec![Target::FLOATS],
            dual_source: false,
            gives_depths: false,
            layers: 1,
            is_multiview: false,
            viewports: 1,
            commands: Vec::new(),
            has_rates: false,
        }
    }

    fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }.into()
    }

    fn image(&self, format: vk::Format, samples: u32) -> Image {
        let (flat, layers) = (Image::flat(format, self.size, Vec::new()), self.layers);
        let view = if layers > 1 { vk::ImageViewType::TYPE_2D_ARRAY } else { flat.view };
        Image { samples, layers, view, levels: Vec::new(), ..flat }
    }

    fn view_mask(&self) -> u32 {
        if self.is_multiview { (1 << self.layers) - 1 } else { 0 }
    }
}

/// Draws, and gives each target's texels, row by row from the top.
pub fn draw(draw: &Draw, bindings: &mut [Binding]) -> Vec<Vec<u8>> {
    let mut job = Job::new();
    let bound = job.upload(bindings);
    let attachment = |view, clear| {
        let attachment = vk::RenderingAttachmentInfo::default().image_view(view).clear_value(clear);
        attachment.image_layout(vk::ImageLayout::GENERAL).load_op(vk::AttachmentLoadOp::CLEAR)
    };
    let (mut colours, mut results) = (Vec::new(), Vec::new());
    for target in &draw.targets {
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let result = job.image(&draw.image(target.format, 1), usage);
        let clear = vk::ClearValue { color: vk::ClearColorValue { float32: target.clear } };
        colours.push(match draw.samples {
            1 => attachment(result.view, clear),
            samples => {
                attachment(job.image(&draw.image(target.format, samples), usage).view, clear)
                    .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                    .resolve_image_view(result.view)
                    .resolve_image_layout(vk::ImageLayout::GENERAL)
            }
        });
        results.push(result);
    }
    let depth = draw.depth_test.map(|_| {
        let image = job
            .image(&draw.image(DEPTH, draw.samples), vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let far =
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let attachment = attachment(image.view, far);
        results.extend(draw.gives_depths.then_some(image));
        attachment
    });
    let mut rendering = vk::RenderingInfo::default()
        .render_area(draw.area())
        .layer_count(draw.layers)
        .view_mask(draw.view_mask())
        .color_attachments(&colours);
    if let Some(depth) = &depth {
        rendering = rendering.depth_attachment(depth);
    }
    let pipeline = pipeline(&mut job, draw, bound.layout, vk::RenderPass::null());
    job.barrier();
    job.bind(&bound, vk::PipelineBindPoint::GRAPHICS, pipeline);
    // SAFETY: the job owns all that is named, and its command buffer is recording.
    unsafe {
        for (slot, vertices) in (0..).zip(&draw.vertex_buffers) {
            let buffer = job.buffer(&vertices.bytes, vk::BufferUsageFlags::VERTEX_BUFFER);
            job.device.cmd_bind_vertex_buffers(job.commands, slot, &[buffer.handle], &[0]);
        }
        job.device.cmd_begin_rendering(job.commands, &rendering);
        if draw.stages.iter().any(|it| it.0 == Stage::Mesh) {
            let meshes = ash::ext::mesh_shader::Device::new(&job.gpu.instance, job.device);
            meshes.cmd_draw_mesh_tasks(job.commands, draw.vertices, 1, 1);
        } else if draw.commands.is_empty() {
            job.device.cmd_draw(job.commands, draw.vertices, draw.instances, 0, 0);
        } else {
            let bytes = clsl::bytemuck::cast_slice(&draw.commands);
            let buffer = job.buffer(bytes, vk::BufferUsageFlags::INDIRECT_BUFFER).handle;
            job.device.cmd_draw_indirect(job.commands, buffer, 0, draw.commands.len() as u32, 16);
        }
        job.device.cmd_end_rendering(job.commands);
    }
    let texels = (draw.size[0] * draw.size[1] * draw.layers) as usize;
    let download = |(target, result): (&Target, _)| {
        job.download(&draw.image(target.format, 1), result, texels * target.texel_bytes)
    };
    let buffers: Vec<_> =
        draw.targets.iter().chain([&Target::new(DEPTH, 4)]).zip(results).map(download).collect();
    job.run_and_read(&bound, bindings);
    buffers.into_iter().map(|buffer| job.read(buffer)).collect()
}

/// The pipeline of `draw`, for dynamic rendering if `pass` is null.
pub fn pipeline(
    job: &mut Job,
    draw: &Draw,
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
) -> vk::Pipeline {
    let stage = |&(stage, words): &(Stage, &[u32])| {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage.into())
            .module(job.shader(words))
            .name(c"main")
    };
    let stages: Vec<_> = draw.stages.iter().map(stage).collect();
    let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
    for (binding, buffer) in (0..).zip(&draw.vertex_buffers) {
        let (stride, input_rate) = (buffer.stride, buffer.step);
        buffers.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
        attributes.extend(buffer.attributes.iter().map(|&(location, format, offset)| {
            vk::VertexInputAttributeDescription { location, binding, format, offset }
        }));
    }
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let topology = draw.patch_size.map_or(draw.topology, |_| vk::PrimitiveTopology::PATCH_LIST);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
    let patches = vk::PipelineTessellationStateCreateInfo::default()
        .patch_control_points(draw.patch_size.unwrap_or(1));
    let [width, height] = draw.viewport.unwrap_or(draw.size);
    let viewport = vk::Viewport::default().width(width as f32).height(height as f32);
    let moved = |index| viewport.x((index * width) as f32).max_depth(1.0);
    let viewports = Vec::from_iter((0..draw.viewports).map(moved));
    let scissors = vec![draw.area(); viewports.len()];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterisation = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(draw.cull)
        .front_face(draw.front_face)
        .line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(draw.samples));
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(draw.depth_test.is_some())
        .depth_write_enable(draw.depth_test.is_some())
        .depth_compare_op(draw.depth_test.unwrap_or_default());
    let replace = vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(draw.dual_source)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(if draw.dual_source {
            vk::BlendFactor::SRC1_COLOR
        } else {
            vk::BlendFactor::ZERO
        })
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let blends = vec![replace; draw.targets.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let formats: Vec<_> = draw.targets.iter().map(|target| target.format).collect();
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .view_mask(draw.view_mask())
        .color_attachment_formats(&formats)
        .depth_attachment_format(draw.depth_test.map_or(vk::Format::UNDEFINED, |_| DEPTH));
    let mut rates = vk::PipelineFragmentShadingRateStateCreateInfoKHR::default()
        .fragment_size(vk::Extent2D { width: 1, height: 1 })
        .combiner_ops([vk::FragmentShadingRateCombinerOpKHR::REPLACE, Default::default()]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .tessellation_state(&patches)
        .viewport_state(&viewport)
        .rasterization_state(&rasterisation)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass)
        .push_next(&mut rendering);
    let info = [if draw.has_rates { info.push_next(&mut rates) } else { info }];
    // SAFETY: every structure outlives the call.
    let made =
        unsafe { job.device.create_graphics_pipelines(vk::PipelineCache::null(), &info, None) };
    job.own_pipeline(made)
}
