//! Dispatches a program as a game would through `clsl::ash`, with all its layouts from the
//! reflection.

use ash::vk;
use clsl::ash::{ProgramObjects, Specialization, descriptor_type, pool_sizes, push_constant_range};
use clsl::{Group, Specialized};

use super::job::Job;
use super::resources::{Image, Sampler};

/// What is at one binding.
pub enum Given {
    Buffer(Vec<u8>),
    /// A buffer of which so many bytes are seen, from this dynamic offset.
    Window {
        bytes: Vec<u8>,
        size: u64,
        offset: u32,
    },
    /// Each with the default sampler, if the binding takes one.
    Textures(Vec<Image>),
    Sampler(Sampler),
}

/// One workgroup's resources, in the order of the program's bindings.
#[derive(Default)]
pub struct Dispatch {
    pub given: Vec<Given>,
    pub pushed: Vec<u8>,
}

impl Dispatch {
    /// Runs `specialized`, and gives what the last buffer then holds.
    pub fn run<'c, K>(&self, specialized: impl Into<Specialized<'c, K>>) -> Vec<u8> {
        let (specialized, mut job) = (specialized.into(), Job::new());
        let (program, device) = (specialized.program.reflection(), job.device);
        assert_eq!(self.given.len(), program.bindings().len(), "{:?}", program.bindings());
        let (point, specialization) =
            (vk::PipelineBindPoint::COMPUTE, Specialization::new(&specialized).unwrap());
        // SAFETY: the device has every feature, the job owns all else that is named, and its
        // command buffer is recording.
        unsafe {
            let mut objects = ProgramObjects::new(device, program).unwrap();
            let values = specialization.info();
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(objects.stages[0].specialization_info(&values));
            let made = device.create_compute_pipelines(
                vk::PipelineCache::null(),
                &[info.layout(objects.layout)],
                None,
            );
            let pipeline = job.own_pipeline(made);
            let sizes = pool_sizes(program);
            let pool = vk::DescriptorPoolCreateInfo::default()
                .max_sets(Group::ALL.len() as u32)
                .pool_sizes(&sizes);
            let pool = job.own(
                device.create_descriptor_pool(&pool, None),
                ash::Device::destroy_descriptor_pool,
            );
            let sets = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&objects.set_layouts);
            let sets = device.allocate_descriptor_sets(&sets).unwrap();

            let (mut offsets, mut last) = (Vec::new(), None);
            for (binding, given) in program.bindings().iter().zip(&self.given) {
                let write =
                    vk::WriteDescriptorSet::default().dst_set(sets[binding.group.index() as usize]);
                let write =
                    write.dst_binding(binding.number).descriptor_type(descriptor_type(binding));
                let image =
                    vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
                let (mut buffers, mut images) = (Vec::new(), Vec::new());
                let mut describe = |job: &mut Job, bytes, range| {
                    let buffer = job.buffer(
                        bytes,
                        vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER,
                    );
                    buffers.push(vk::DescriptorBufferInfo {
                        buffer: last.insert(buffer).handle,
                        offset: 0,
                        range,
                    });
                };
                match given {
                    Given::Buffer(bytes) => describe(&mut job, bytes, vk::WHOLE_SIZE),
                    Given::Window { bytes, size, offset } => {
                        describe(&mut job, bytes, *size);
                        offsets.push(*offset);
                    }
                    Given::Textures(all) => images.extend(all.iter().map(|each| {
                        let view = job.image(each, vk::ImageUsageFlags::SAMPLED).view;
                        image.image_view(view).sampler(job.sampler(Sampler::default()))
                    })),
                    Given::Sampler(how) => images.push(image.sampler(job.sampler(*how))),
                }
                let write = if images.is_empty() {
                    write.buffer_info(&buffers)
                } else {
                    write.image_info(&images)
                };
                device.update_descriptor_sets(&[write], &[]);
            }

            job.barrier();
            device.cmd_bind_pipeline(job.commands, point, pipeline);
            device.cmd_bind_descriptor_sets(
                job.commands,
                point,
                objects.layout,
                0,
                &sets,
                &offsets,
            );
            if let Some(range) = push_constant_range(program) {
                device.cmd_push_constants(
                    job.commands,
                    objects.layout,
                    range.stage_flags,
                    0,
                    &self.pushed,
                );
            }
            device.cmd_dispatch(job.commands, 1, 1, 1);
            job.run();
            objects.destroy(device);
            job.read(last.unwrap())
        }
    }
}
