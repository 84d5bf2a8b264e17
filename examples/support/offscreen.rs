//! Draws one picture with Vulkan, through `ash` and `clsl::ash`, on a device of its own.

#![allow(unsafe_code)]

use std::error::Error;

use ash::prelude::VkResult;
use ash::vk;
use clsl::ash::{DeviceFeatures, ProgramObjects, VertexDescriptions, missing_features, pool_sizes};
use clsl::bytemuck::{self, Pod};
use clsl::{Group, Reflection, Step};

const COLOUR: vk::Format = vk::Format::R8G8B8A8_UNORM;
const DEPTH: vk::Format = vk::Format::D16_UNORM;

/// What to draw: triangles or patches, with a depth test.
pub struct Scene<'a, V> {
    pub program: &'a Reflection,
    pub vertices: &'a [V],
    /// The bytes of each uniform block.
    pub blocks: &'a [(Group, &'a [u8])],
    pub size: [u32; 2],
    pub background: [f32; 4],
}

/// The pixels of `scene`, from the top row down. `instance` has Vulkan 1.3.
pub fn draw<V: Pod>(instance: &ash::Instance, scene: &Scene<V>) -> Result<Vec<u8>, Box<dyn Error>> {
    // SAFETY: each handle is used with the instance or device that made it, each create info
    // outlives its call, and nothing is destroyed before the device is idle.
    unsafe {
        let (physical, family) = choose_device(instance, scene.program)?;
        let mut features = DeviceFeatures::new(&[scene.program]);
        features.vulkan_1_3.dynamic_rendering = vk::TRUE;
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
        let queues = [queue.queue_priorities(&[1.0])];
        let info = features.enable(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
        let device = instance.create_device(physical, &info, None)?;
        let memory = instance.get_physical_device_memory_properties(physical);

        let mut gpu = Gpu { device: &device, memory, family, cleanup: Vec::new() };
        let pixels = gpu.draw(scene);
        device.device_wait_idle()?;
        gpu.cleanup.into_iter().rev().for_each(|destroy| destroy());
        device.destroy_device(None);
        Ok(pixels?)
    }
}

unsafe fn choose_device(
    instance: &ash::Instance,
    program: &Reflection,
) -> Result<(vk::PhysicalDevice, u32), Box<dyn Error>> {
    let mut complaint = String::from("no device has Vulkan 1.3");
    // SAFETY: these are queries of the instance's own devices.
    unsafe {
        for physical in instance.enumerate_physical_devices()? {
            let version = instance.get_physical_device_properties(physical).api_version;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let draws =
                |at: &vk::QueueFamilyProperties| at.queue_flags.contains(vk::QueueFlags::GRAPHICS);
            if let Some(family) = families.iter().position(draws)
                && version >= vk::API_VERSION_1_3
            {
                match &missing_features(instance, physical, program)[..] {
                    [] => return Ok((physical, family as u32)),
                    missing => complaint = format!("the device lacks {missing:?}"),
                }
            }
        }
    }
    Err(complaint.into())
}

struct Gpu<'d> {
    device: &'d ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    family: u32,
    /// What destroys each object, oldest first.
    cleanup: Vec<Box<dyn FnOnce() + 'd>>,
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

impl<'d> Gpu<'d> {
    fn own<T: Copy + 'd>(&mut self, made: VkResult<T>, destroy: Destroy<T>) -> VkResult<T> {
        let (device, handle) = (self.device, made?);
        // SAFETY: the cleanup runs once, when the device is idle.
        self.cleanup.push(Box::new(move || unsafe { destroy(device, handle, None) }));
        Ok(handle)
    }

    fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> VkResult<vk::DeviceMemory> {
        let kinds = self.memory.memory_types_as_slice().iter().zip(0..);
        let mut kinds = kinds.filter(|(kind, _)| kind.property_flags.contains(flags));
        let (_, kind) = (kinds.find(|(_, index)| needs.memory_type_bits >> index & 1 == 1))
            .ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
        // SAFETY: the kind of memory is one of the device's.
        self.own(unsafe { self.device.allocate_memory(&info, None) }, ash::Device::free_memory)
    }

    /// A buffer that holds `bytes`, and where it stays mapped.
    fn buffer(
        &mut self,
        bytes: &[u8],
        usage: vk::BufferUsageFlags,
    ) -> VkResult<(vk::Buffer, *const u8)> {
        let (device, size) = (self.device, bytes.len() as u64);
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        let seen = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory fits the buffer, so the mapping is as long as `bytes` at least.
        unsafe {
            let buffer =
                self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), seen)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, Default::default())?.cast::<u8>();
            mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped))
        }
    }

    /// An image to draw into, and the barrier that readies it.
    fn target(
        &mut self,
        format: vk::Format,
        extent: vk::Extent2D,
    ) -> VkResult<(vk::ImageView, vk::ImageMemoryBarrier<'static>)> {
        use vk::ImageUsageFlags as Usage;
        let (usage, aspect) = match format {
            DEPTH => (Usage::DEPTH_STENCIL_ATTACHMENT, vk::ImageAspectFlags::DEPTH),
            _ => (Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC, vk::ImageAspectFlags::COLOR),
        };
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format);
        let info = info.extent(extent.into()).mip_levels(1).array_layers(1).usage(usage);
        let info = info.samples(vk::SampleCountFlags::TYPE_1);
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        let (device, range) = (self.device, range.level_count(1).layer_count(1));
        // SAFETY: every device draws into these formats, and the memory fits the image.
        unsafe {
            let image = self.own(device.create_image(&info, None), ash::Device::destroy_image)?;
            let memory =
                self.allocate(device.get_image_memory_requirements(image), Default::default())?;
            device.bind_image_memory(image, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(image).format(format);
            let info = info.view_type(vk::ImageViewType::TYPE_2D).subresource_range(range);
            let view =
                self.own(device.create_image_view(&info, None), ash::Device::destroy_image_view)?;
            let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(range);
            let barrier = barrier
                .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
            Ok((view, barrier.new_layout(vk::ImageLayout::GENERAL)))
        }
    }

    fn pipeline(
        &mut self,
        program: &Reflection,
        objects: &ProgramObjects,
        [width, height]: [u32; 2],
    ) -> VkResult<vk::Pipeline> {
        let vertices = VertexDescriptions::new(program, Step::Vertex);
        let vertex_input = vertices.state();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match program
            .patch_size()
        {
            Some(_) => vk::PrimitiveTopology::PATCH_LIST,
            None => vk::PrimitiveTopology::TRIANGLE_LIST,
        });
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(program.patch_size().unwrap_or(1));
        let viewports =
            [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let scissors = [vk::Extent2D { width, height }.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true);
        let depth = depth.depth_write_enable(true).depth_compare_op(vk::CompareOp::LESS);
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[COLOUR])
            .depth_attachment_format(DEPTH);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&objects.stages)
            .layout(objects.layout)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        // SAFETY: the device has the program's features, and the states outlive the call.
        let made =
            unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) };
        self.own(made.map(|all| all[0]).map_err(|(_, error)| error), ash::Device::destroy_pipeline)
    }

    fn descriptor_sets<V>(
        &mut self,
        scene: &Scene<V>,
        objects: &ProgramObjects,
    ) -> VkResult<Vec<vk::DescriptorSet>> {
        let (device, sizes) = (self.device, pool_sizes(scene.program));
        let info = vk::DescriptorPoolCreateInfo::default().pool_sizes(&sizes);
        let info = info.max_sets(objects.set_layouts.len() as u32);
        // SAFETY: the pool has room for one of each set, and a block is its group's binding 0.
        unsafe {
            let pool = device.create_descriptor_pool(&info, None);
            let pool = self.own(pool, ash::Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let sets = device.allocate_descriptor_sets(&info.set_layouts(&objects.set_layouts))?;
            for (group, bytes) in scene.blocks {
                let (buffer, _) = self.buffer(bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(sets[group.index() as usize]);
                let write = write.descriptor_type(vk::DescriptorType::UNIFORM_BUFFER);
                device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
            }
            Ok(sets)
        }
    }

    fn draw<V: Pod>(&mut self, scene: &Scene<V>) -> VkResult<Vec<u8>> {
        let (device, [width, height]) = (self.device, scene.size);
        // SAFETY: the device was made with the program's features.
        let mut objects = unsafe { ProgramObjects::new(device, scene.program)? };
        let (pipeline, layout) =
            (self.pipeline(scene.program, &objects, scene.size), objects.layout);
        let sets = self.descriptor_sets(scene, &objects);
        // SAFETY: the cleanup runs when the device is idle.
        self.cleanup.push(Box::new(move || unsafe { objects.destroy(device) }));
        let (pipeline, sets) = (pipeline?, sets?);

        let mut pixels = vec![0; 4 * (width * height) as usize];
        let (result, mapped) = self.buffer(&pixels, vk::BufferUsageFlags::TRANSFER_DST)?;
        let vertices = bytemuck::cast_slice(scene.vertices);
        let (vertices, _) = self.buffer(vertices, vk::BufferUsageFlags::VERTEX_BUFFER)?;
        let extent = vk::Extent2D { width, height };
        let (colour, colour_ready) = self.target(COLOUR, extent)?;
        let (depth, depth_ready) = self.target(DEPTH, extent)?;

        let cleared = |view, value| {
            let attachment =
                vk::RenderingAttachmentInfo::default().image_view(view).clear_value(value);
            attachment.image_layout(vk::ImageLayout::GENERAL).load_op(vk::AttachmentLoadOp::CLEAR)
        };
        let colours = [cleared(
            colour,
            vk::ClearValue { color: vk::ClearColorValue { float32: scene.background } },
        )];
        let far = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
        let depth = cleared(depth, vk::ClearValue { depth_stencil: far });
        let rendering = vk::RenderingInfo::default().render_area(extent.into()).layer_count(1);
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let copy = vk::BufferImageCopy::default().image_subresource(layer.layer_count(1));

        // SAFETY: the commands name what was made above, and the result is read once they have run.
        self.submit(|commands| unsafe {
            use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
            let barrier = |stage, access, images: &[_]| {
                let written = vk::MemoryBarrier::default().src_access_mask(Access::MEMORY_WRITE);
                let (memory, flags) = ([written.dst_access_mask(access)], Default::default());
                device.cmd_pipeline_barrier(
                    commands,
                    Stage::ALL_COMMANDS,
                    stage,
                    flags,
                    &memory,
                    &[],
                    images,
                );
            };
            barrier(Stage::ALL_GRAPHICS, Access::MEMORY_READ, &[colour_ready, depth_ready]);
            device.cmd_begin_rendering(
                commands,
                &rendering.color_attachments(&colours).depth_attachment(&depth),
            );
            let graphics = vk::PipelineBindPoint::GRAPHICS;
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            device.cmd_bind_descriptor_sets(commands, graphics, layout, 0, &sets, &[]);
            device.cmd_bind_vertex_buffers(commands, 0, &[vertices], &[0]);
            device.cmd_draw(commands, scene.vertices.len() as u32, 1, 0, 0);
            device.cmd_end_rendering(commands);
            let copied = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
            let drawn = colour_ready.old_layout(vk::ImageLayout::GENERAL).new_layout(copied);
            let drawn = drawn.src_access_mask(Access::MEMORY_WRITE);
            barrier(Stage::TRANSFER, Access::TRANSFER_READ, &[drawn]);
            let (image, copy) = (colour_ready.image, [copy.image_extent(extent.into())]);
            device.cmd_copy_image_to_buffer(commands, image, copied, result, &copy);
            barrier(Stage::HOST, Access::HOST_READ, &[]);
        })?;
        // SAFETY: the buffer is mapped, coherent and as long as `pixels`.
        unsafe { mapped.copy_to_nonoverlapping(pixels.as_mut_ptr(), pixels.len()) };
        Ok(pixels)
    }

    /// Runs what `record` records, and waits for it.
    fn submit(&mut self, record: impl FnOnce(vk::CommandBuffer)) -> VkResult<()> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        let device = self.device;
        // SAFETY: the pool is of the queue's family, and only this thread has either.
        unsafe {
            let pool = self
                .own(device.create_command_pool(&info, None), ash::Device::destroy_command_pool)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(self.family, 0);
            let work = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(queue, &[work], vk::Fence::null())?;
            device.queue_wait_idle(queue)
        }
    }
}
