//! One command buffer, and the objects that live until it has run.

use ash::vk;

use super::device::{Gpu, assert_layer_silent, gpu};

/// How long a job may run before the test fails, in nanoseconds.
const PATIENCE: u64 = 120_000_000_000;

const ALL_STAGES: vk::PipelineStageFlags = vk::PipelineStageFlags::ALL_COMMANDS;
const ANY_ACCESS: vk::AccessFlags = vk::AccessFlags::from_raw(
    vk::AccessFlags::MEMORY_READ.as_raw() | vk::AccessFlags::MEMORY_WRITE.as_raw(),
);

pub struct Job {
    pub gpu: &'static Gpu,
    pub device: &'static ash::Device,
    pub commands: vk::CommandBuffer,
    destroyers: Vec<Box<dyn FnOnce()>>,
}

/// A buffer that the host can read.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    mapped: *mut u8,
    size: usize,
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

impl Job {
    pub fn new() -> Self {
        let gpu = gpu();
        assert_layer_silent();
        let device = &gpu.device;
        let mut job =
            Self { gpu, device, commands: vk::CommandBuffer::null(), destroyers: Vec::new() };
        // SAFETY: the pool is this job's alone.
        unsafe {
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.family);
            let pool =
                job.own(device.create_command_pool(&pool, None), ash::Device::destroy_command_pool);
            let one =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            job.commands = device.allocate_command_buffers(&one).unwrap()[0];
            device.begin_command_buffer(job.commands, &Default::default()).unwrap();
        }
        job
    }

    /// Takes a new object, to destroy it with the job. Stops the test if making it was invalid,
    /// before a driver can crash on it.
    pub fn own<T: Copy + 'static>(
        &mut self,
        made: ash::prelude::VkResult<T>,
        destroy: Destroy<T>,
    ) -> T {
        assert_layer_silent();
        let (object, device) = (made.unwrap(), self.device);
        // SAFETY: destroyers run once, newest first, when the device no longer uses the objects.
        self.at_end(move || unsafe { destroy(device, object, None) });
        object
    }

    pub fn at_end(&mut self, destroy: impl FnOnce() + 'static) {
        self.destroyers.push(Box::new(destroy));
    }

    pub fn own_pipeline(
        &mut self,
        made: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> vk::Pipeline {
        self.own(made.map(|all| all[0]).map_err(|(_, error)| error), ash::Device::destroy_pipeline)
    }

    pub fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
        more: vk::MemoryAllocateFlags,
    ) -> vk::DeviceMemory {
        let fits = |&(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        };
        let (index, _) = (0..).zip(self.gpu.memory.memory_types_as_slice()).find(fits).unwrap();
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let mut more = vk::MemoryAllocateFlagsInfo::default().flags(more);
        let info = info.push_next(&mut more);
        // SAFETY: the type is one of the device's.
        self.own(unsafe { self.device.allocate_memory(&info, None) }, ash::Device::free_memory)
    }

    pub fn buffer(&mut self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Buffer {
        let (device, size) = (self.device, bytes.len());
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let more = match usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) {
            true => vk::MemoryAllocateFlags::DEVICE_ADDRESS,
            false => vk::MemoryAllocateFlags::empty(),
        };
        // SAFETY: the memory is new, mapped whole, and at least `size` bytes long.
        unsafe {
            let handle = self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer);
            let memory =
                self.allocate(device.get_buffer_memory_requirements(handle), visible, more);
            device.bind_buffer_memory(handle, memory, 0).unwrap();
            let mapped =
                device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast();
            std::ptr::copy_nonoverlapping(bytes.as_ptr(), mapped, size);
            Buffer { handle, mapped, size }
        }
    }

    /// A buffer, and its device address.
    pub fn addressed(&mut self, bytes: &[u8], usage: vk::BufferUsageFlags) -> (Buffer, u64) {
        let buffer = self.buffer(bytes, usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
        // SAFETY: the buffer was made for this.
        (buffer, unsafe { self.device.get_buffer_device_address(&info) })
    }

    /// What one of this job's buffers holds, once it has run.
    pub fn read(&self, buffer: Buffer) -> Vec<u8> {
        // SAFETY: the memory stays mapped until the job is dropped.
        unsafe { std::slice::from_raw_parts(buffer.mapped, buffer.size) }.to_vec()
    }

    pub fn shader(&mut self, words: &[u32]) -> vk::ShaderModule {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the layer validates the words.
        let made = unsafe { self.device.create_shader_module(&info, None) };
        self.own(made, ash::Device::destroy_shader_module)
    }

    /// Lets everything that follows, the host included, see everything so far.
    pub fn barrier(&self) {
        let memory =
            vk::MemoryBarrier::default().src_access_mask(ANY_ACCESS).dst_access_mask(ANY_ACCESS);
        self.wait(ALL_STAGES | vk::PipelineStageFlags::HOST, &[memory], &[]);
    }

    fn wait(
        &self,
        stages: vk::PipelineStageFlags,
        memory: &[vk::MemoryBarrier],
        images: &[vk::ImageMemoryBarrier],
    ) {
        let (commands, flags) = (self.commands, vk::DependencyFlags::empty());
        // SAFETY: the command buffer is recording.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                ALL_STAGES,
                stages,
                flags,
                memory,
                &[],
                images,
            )
        };
    }

    /// Changes an image's layout, after everything so far.
    pub fn transition(
        &self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        [old, new]: [vk::ImageLayout; 2],
    ) {
        let change = [vk::ImageMemoryBarrier::default()
            .src_access_mask(ANY_ACCESS)
            .dst_access_mask(ANY_ACCESS)
            .old_layout(old)
            .new_layout(new)
            .image(image)
            .subresource_range(range)];
        self.wait(ALL_STAGES, &[], &change);
    }

    /// Runs the commands, and waits for them.
    pub fn run(&mut self) {
        self.barrier();
        let (device, commands) = (self.device, [self.commands]);
        // SAFETY: the layer has found nothing wrong with the commands, and the queue is locked.
        unsafe {
            device.end_command_buffer(self.commands).unwrap();
            let fence = self
                .own(device.create_fence(&Default::default(), None), ash::Device::destroy_fence);
            let submit = [vk::SubmitInfo::default().command_buffers(&commands)];
            let submitted = device.queue_submit(*self.gpu.queue.lock().unwrap(), &submit, fence);
            let finished =
                submitted.and_then(|()| device.wait_for_fences(&[fence], true, PATIENCE));
            if finished.is_err() {
                // The device may still be using them.
                self.destroyers.clear();
            }
            assert_layer_silent();
            finished.expect("the device runs the job");
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.destroyers.drain(..).rev().for_each(|destroy| destroy());
        if !std::thread::panicking() {
            assert_layer_silent();
        }
    }
}
