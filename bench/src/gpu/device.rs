//! Dispatches and draws on the first Vulkan device, timed by its own timestamps. A run is short, so
//! what it makes is left for the end of the process to free.

use ash::vk;

use super::drawing::Target;
use super::kernels::{Launch, Work};
use crate::peers::Words;

/// What the output holds before a kernel writes it: as a float, a NaN.
pub const UNWRITTEN: u32 = u32::MAX;

pub struct Device {
    pub name: String,
    pub is_cpu: bool,
    /// Keeps the loader's library open.
    _entry: ash::Entry,
    device: ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    timestamps: vk::QueryPool,
    nanoseconds_a_tick: f64,
    memory: vk::PhysicalDeviceMemoryProperties,
}

#[derive(Clone, Copy)]
struct Buffer {
    raw: vk::Buffer,
    memory: vk::DeviceMemory,
    words: usize,
}

/// A kernel's data, in the device's own memory.
pub struct Loaded<'d> {
    on: &'d Device,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    output: Buffer,
    launch: Launch,
    /// What a draw has as its output, until that is copied.
    target: Option<Target>,
}

impl Device {
    pub fn open() -> Self {
        // SAFETY: each handle is used after it is made, and none is ever destroyed.
        unsafe {
            let entry = ash::Entry::load().expect("a Vulkan loader");
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let about = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&about, None).expect("a Vulkan 1.3 driver");
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let properties = instance.get_physical_device_properties(physical);
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|family| {
                family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                    && family.timestamp_valid_bits > 0
            });
            let family = family.expect("a queue for all work, with timestamps") as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan13Features::default()
                .dynamic_rendering(true)
                .maintenance4(true)
                .shader_zero_initialize_workgroup_memory(true);
            let about = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let device = instance.create_device(physical, &about, None).unwrap();
            let about = vk::CommandPoolCreateInfo::default()
                .queue_family_index(family)
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&about, None).unwrap();
            let commands =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let timestamps = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2);
            Self {
                name: properties.device_name_as_c_str().unwrap().to_string_lossy().into(),
                is_cpu: properties.device_type == vk::PhysicalDeviceType::CPU,
                queue: device.get_device_queue(family, 0),
                commands: device.allocate_command_buffers(&commands).unwrap()[0],
                timestamps: device.create_query_pool(&timestamps, None).unwrap(),
                nanoseconds_a_tick: properties.limits.timestamp_period.into(),
                memory: instance.get_physical_device_memory_properties(physical),
                device,
                _entry: entry,
            }
        }
    }

    /// Runs what `record` adds, and waits until its writes can be seen.
    fn submit(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) {
        let (device, commands) = (&self.device, [self.commands]);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let written = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)];
        // SAFETY: the queue is idle between calls, so the command buffer is free.
        unsafe {
            device.begin_command_buffer(self.commands, &Default::default()).unwrap();
            record(device, self.commands);
            let (later, flags) = (all | vk::PipelineStageFlags::HOST, Default::default());
            device.cmd_pipeline_barrier(self.commands, all, later, flags, &written, &[], &[]);
            device.end_command_buffer(self.commands).unwrap();
            let batch = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.queue, &[batch], vk::Fence::null()).unwrap();
            device.queue_wait_idle(self.queue).unwrap();
        }
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        kind: vk::MemoryPropertyFlags,
    ) -> vk::DeviceMemory {
        let index = (0..self.memory.memory_type_count).find(|&index| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(kind)
        });
        let about = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index.expect("memory of that kind"));
        // SAFETY: the type is one of the device's.
        unsafe { self.device.allocate_memory(&about, None).unwrap() }
    }

    fn buffer(&self, words: usize, kind: vk::MemoryPropertyFlags) -> Buffer {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let about = vk::BufferCreateInfo::default().size(4 * words as u64).usage(usage);
        // SAFETY: the memory is of a type and a size that the buffer asks for.
        unsafe {
            let raw = self.device.create_buffer(&about, None).unwrap();
            let memory = self.allocate(self.device.get_buffer_memory_requirements(raw), kind);
            self.device.bind_buffer_memory(raw, memory, 0).unwrap();
            Buffer { raw, memory, words }
        }
    }

    /// Lends `job` a buffer that the host can reach, and its words.
    fn staged<T>(&self, words: usize, job: impl FnOnce(Buffer, *mut [u32]) -> T) -> T {
        use vk::MemoryPropertyFlags as Kind;
        let buffer =
            self.buffer(words, Kind::HOST_VISIBLE | Kind::HOST_COHERENT | Kind::HOST_CACHED);
        // SAFETY: the memory is the host's to map, and the queue is idle when it is freed.
        unsafe {
            let start =
                self.device.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, Default::default());
            let result =
                job(buffer, std::ptr::slice_from_raw_parts_mut(start.unwrap().cast(), words));
            self.device.destroy_buffer(buffer.raw, None);
            self.device.free_memory(buffer.memory, None);
            result
        }
    }

    fn copy(&self, from: Buffer, to: Buffer) {
        let all = [vk::BufferCopy::default().size(4 * from.words as u64)];
        // SAFETY: no caller copies to a shorter buffer.
        self.submit(|device, commands| unsafe {
            device.cmd_copy_buffer(commands, from.raw, to.raw, &all)
        });
    }

    fn upload(&self, words: &[u32]) -> Buffer {
        let buffer =
            self.buffer(words.len().next_multiple_of(4), vk::MemoryPropertyFlags::DEVICE_LOCAL);
        self.staged(words.len(), |staging, mapped| {
            // SAFETY: the device does not use these words until they are copied.
            unsafe { (*mapped).copy_from_slice(words) };
            self.copy(staging, buffer);
        });
        buffer
    }

    pub fn load(&self, work: &Work) -> Loaded<'_> {
        use vk::DescriptorType as Type;
        let output = self.buffer(work.output_words as usize, vk::MemoryPropertyFlags::DEVICE_LOCAL);
        let given = [&work.block].into_iter().chain(&work.inputs).map(|words| self.upload(words));
        let buffers: Vec<_> = given.chain([output]).collect();
        let ty = |binding| if binding == 0 { Type::UNIFORM_BUFFER } else { Type::STORAGE_BUFFER };
        let binding = |binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(ty(binding))
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        let bindings: Vec<_> = (0..buffers.len() as u32).map(binding).collect();
        let sizes = [0, 1].map(|it| vk::DescriptorPoolSize { ty: ty(it), descriptor_count: 8 });
        let device = &self.device;
        let allocate = |needs| self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL);
        let target = match work.launch {
            Launch::Workgroups(_) => None,
            Launch::Draw { side, .. } => Some(Target::new(device, side, allocate)),
        };
        // SAFETY: the set has a binding of the right type for each buffer.
        unsafe {
            let sets = [&[][..], &bindings].map(|bindings| {
                let about = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
                device.create_descriptor_set_layout(&about, None).unwrap()
            });
            let about = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&about, None).unwrap();
            let about = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&sets[1..]);
            let set = device.allocate_descriptor_sets(&about).unwrap()[0];
            for (binding, buffer) in (0..).zip(buffers) {
                let all =
                    [vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(vk::WHOLE_SIZE)];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(binding)
                    .descriptor_type(ty(binding))
                    .buffer_info(&all);
                device.update_descriptor_sets(&[write], &[]);
            }
            let about = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let layout = device.create_pipeline_layout(&about, None).unwrap();
            Loaded { on: self, layout, set, output, launch: work.launch, target }
        }
    }
}

impl Loaded<'_> {
    /// The pipeline of a compute shader, or of a vertex and a fragment shader.
    pub fn pipeline(&self, modules: &[Words]) -> vk::Pipeline {
        use vk::ShaderStageFlags as Stage;
        let device = &self.on.device;
        let stage = |stage, spirv| {
            let about = vk::ShaderModuleCreateInfo::default().code(spirv);
            // SAFETY: a compiler made these words.
            let module = unsafe { device.create_shader_module(&about, None).unwrap() };
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
        };
        if let Some(target) = &self.target {
            let stages = [stage(Stage::VERTEX, &modules[0]), stage(Stage::FRAGMENT, &modules[1])];
            return target.pipeline(device, &stages, self.layout);
        }
        let about = vk::ComputePipelineCreateInfo::default()
            .stage(stage(Stage::COMPUTE, &modules[0]))
            .layout(self.layout);
        // SAFETY: the module is a compute shader over this layout.
        unsafe { device.create_compute_pipelines(Default::default(), &[about], None).unwrap()[0] }
    }

    /// How many milliseconds one launch takes.
    pub fn time(&self, pipeline: vk::Pipeline) -> f64 {
        use vk::PipelineBindPoint as Point;
        let (timestamps, done) = (self.on.timestamps, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        let point = if self.target.is_some() { Point::GRAPHICS } else { Point::COMPUTE };
        // SAFETY: the pipeline is of this layout, and its kernel stays within these buffers.
        self.on.submit(|device, commands| unsafe {
            device.cmd_reset_query_pool(commands, timestamps, 0, 2);
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 1, &[self.set], &[]);
            device.cmd_write_timestamp(commands, done, timestamps, 0);
            match self.launch {
                Launch::Workgroups([x, y]) => device.cmd_dispatch(commands, x, y, 1),
                Launch::Draw { vertices, .. } => {
                    self.target.iter().for_each(|it| it.draw(device, commands, vertices))
                }
            }
            device.cmd_write_timestamp(commands, done, timestamps, 1);
        });
        let (mut ticks, flags) =
            ([0u64; 2], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        // SAFETY: the pool has two queries, and both were just written.
        unsafe { self.on.device.get_query_pool_results(timestamps, 0, &mut ticks, flags).unwrap() };
        (ticks[1] - ticks[0]) as f64 * self.on.nanoseconds_a_tick / 1e6
    }

    /// What one launch leaves in an output that was all [`UNWRITTEN`].
    pub fn result(&self, pipeline: vk::Pipeline) -> Vec<u32> {
        // SAFETY: the buffer takes transfers.
        self.on.submit(|device, commands| unsafe {
            device.cmd_fill_buffer(commands, self.output.raw, 0, vk::WHOLE_SIZE, UNWRITTEN)
        });
        self.time(pipeline);
        if let Some(target) = &self.target {
            self.on.submit(|device, commands| target.copy(device, commands, self.output.raw));
        }
        self.on.staged(self.output.words, |staging, mapped| {
            self.on.copy(self.output, staging);
            // SAFETY: the device has finished with these words.
            unsafe { (*mapped).to_vec() }
        })
    }
}
