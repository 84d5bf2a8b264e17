//! Runs a program as a game would, with the typed bindings of `clsl::ash`.

use ash::vk;
use clsl::ash::{self as typed, Ash, DescriptorSet, ProgramObjects, TableLayout, View};
use clsl::bytemuck::{self, Pod};
use clsl::{Bindings, GroupLayout, Interface, Mismatch, PipelineKind, Program, Reflection};

use super::job::{Buffer, Job};
use super::resources::{Image, Sampler};

/// A program's layouts, with a descriptor set for each of its groups.
pub struct Rig {
    pub job: Job,
    pub objects: ProgramObjects,
    sets: Vec<vk::DescriptorSet>,
}

impl Rig {
    pub fn new(program: &Reflection) -> Self {
        let mut job = Job::new();
        let (device, sizes) = (job.device, typed::pool_sizes(program));
        // SAFETY: the device has the program's features, and each structure outlives its call.
        unsafe {
            let objects = ProgramObjects::new(device, program).unwrap();
            if sizes.is_empty() {
                return Self { job, objects, sets: Vec::new() };
            }
            let mut pool = vk::DescriptorPoolCreateInfo::default().max_sets(8).pool_sizes(&sizes);
            let mut inline = typed::pool_inline_blocks(program);
            if let Some(inline) = &mut inline {
                pool = pool.push_next(inline);
            }
            let pool = job.own(
                device.create_descriptor_pool(&pool, None),
                ash::Device::destroy_descriptor_pool,
            );
            let sets = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let sets =
                device.allocate_descriptor_sets(&sets.set_layouts(&objects.set_layouts)).unwrap();
            Self { job, objects, sets }
        }
    }

    pub fn range(&mut self, bytes: &[u8]) -> vk::DescriptorBufferInfo {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
        let buffer = self.job.buffer(bytes, usage);
        vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: bytes.len() as u64 }
    }

    /// A storage buffer that starts as `values`, and the handle to [`read`](Self::read) it by.
    pub fn storage<T: ?Sized>(&mut self, values: &[impl Pod]) -> (typed::Storage<T>, Buffer) {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let buffer = self.job.buffer(bytemuck::cast_slice(values), usage);
        let range =
            vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE };
        (typed::Storage::from_buffer(range), buffer)
    }

    pub fn read<T: Pod>(&self, buffer: Buffer) -> Vec<T> {
        self.job.read(buffer).chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }

    /// A buffer for `count` floats, and what reads them.
    pub fn output<T: ?Sized>(
        &mut self,
        count: usize,
    ) -> (typed::Storage<T>, impl Fn(&Self) -> Vec<f32> + use<T>) {
        let (storage, buffer) = self.storage(&vec![0f32; count]);
        (storage, move |rig: &Self| rig.read(buffer))
    }

    /// A texture of one row.
    pub fn texture<S, T>(
        &mut self,
        format: vk::Format,
        width: u32,
        texels: &[u8],
    ) -> typed::Texture<S, T> {
        let image = Image::flat(format, [width, 1], texels.into());
        let image = self.job.image(&image, vk::ImageUsageFlags::SAMPLED);
        typed::Texture::from_view(View::Image(image.view, vk::ImageLayout::GENERAL))
    }

    pub fn set<L: GroupLayout>(
        &mut self,
        bindings: impl Bindings<Ash, Layout = L>,
    ) -> DescriptorSet<L> {
        self.try_set(bindings).unwrap()
    }

    pub fn try_set<L: GroupLayout>(
        &mut self,
        bindings: impl Bindings<Ash, Layout = L>,
    ) -> Result<DescriptorSet<L>, Mismatch> {
        let (any, set) =
            (self.job.sampler(Sampler::default()), self.sets[L::GROUP.index() as usize]);
        // SAFETY: the set has this layout and is not in use, and the job owns the resources.
        unsafe { DescriptorSet::write(self.job.device, set, bindings, any) }
    }

    pub fn bind<I: Interface>(
        &mut self,
        program: Program<I>,
        arguments: I::Arguments<'_, Ash>,
    ) -> Result<(), Mismatch> {
        let Job { device, commands, .. } = self.job;
        // SAFETY: the command buffer is recording, and the layout is the program's.
        unsafe { typed::bind_arguments(device, commands, self.objects.layout, program, arguments) }
    }

    /// Runs one workgroup.
    pub fn run<I: Interface>(
        &mut self,
        program: Program<I>,
        arguments: I::Arguments<'_, Ash>,
    ) -> Result<(), Mismatch> {
        self.record(program, arguments, [1; 3]).map(|()| self.job.run())
    }

    /// Records a dispatch of so many workgroups, or a launch of so many rays.
    pub fn record<I: Interface>(
        &mut self,
        program: Program<I>,
        arguments: I::Arguments<'_, Ash>,
        size: [u32; 3],
    ) -> Result<(), Mismatch> {
        self.job.barrier();
        self.bind(program, arguments)?;
        match program.kind() {
            PipelineKind::RayTracing => self.trace(&program, size),
            _ => self.dispatch(size),
        }
        Ok(())
    }

    fn dispatch(&mut self, [x, y, z]: [u32; 3]) {
        let Job { device, commands, .. } = self.job;
        let info = vk::ComputePipelineCreateInfo::default().stage(self.objects.stages[0]);
        let info = [info.layout(self.objects.layout)];
        // SAFETY: the command buffer is recording, and the sets are bound.
        unsafe {
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &info, None);
            let pipeline = self.job.own_pipeline(made);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_dispatch(commands, x, y, z);
        }
    }

    fn trace(&mut self, program: &Reflection, [x, y, z]: [u32; 3]) {
        let Job { gpu, device, commands, .. } = self.job;
        let rays = ash::khr::ray_tracing_pipeline::Device::new(&gpu.instance, device);
        let groups = typed::shader_groups(program);
        let info = [vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&self.objects.stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(program.shader_table().unwrap().recursion_depth)
            .layout(self.objects.layout)];
        let mut properties = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        // SAFETY: the command buffer is recording, the sets are bound, and the job owns the table.
        unsafe {
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
            gpu.instance.get_physical_device_properties2(gpu.physical, &mut all);
            let made = rays.create_ray_tracing_pipelines(
                Default::default(),
                Default::default(),
                &info,
                None,
            );
            let pipeline = self.job.own_pipeline(made);
            let layout = TableLayout::new(program, &properties);
            let (count, size) = layout.handle_bytes();
            let handles = rays.get_ray_tracing_shader_group_handles(pipeline, 0, count, size);
            let table = layout.fill(&handles.unwrap()).unwrap();
            let table = self.job.addressed(&table, vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR);
            let [first, misses, hits, callables] = layout.regions(table.1);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
            rays.cmd_trace_rays(commands, &first, &misses, &hits, &callables, x, y, z);
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        // SAFETY: the job has run, or never will.
        unsafe { self.objects.destroy(self.job.device) };
    }
}
