//! Descriptor sets that `clsl::ash` writes from bindings structs, and binds for a program.

#![allow(unsafe_code)]

use clsl::ash::{self as typed, Ash, DescriptorSet, ProgramObjects, View};
use clsl::{Bindings, GroupLayout, Interface, Mismatch, Program, Reflection};

use crate::programs::values;
use crate::typed_runs::bytes;
use crate::vulkan::{Image, Job, Sampler, vk};

/// A compute pipeline, with a descriptor set for each of its groups.
pub struct Rig {
    pub job: Job,
    objects: ProgramObjects,
    pipeline: vk::Pipeline,
    sets: Vec<vk::DescriptorSet>,
}

impl Rig {
    pub fn new(program: &Reflection) -> Self {
        let mut job = Job::new();
        let (device, sizes) = (job.device, typed::pool_sizes(program));
        // SAFETY: the device has every feature, and each structure outlives its call.
        unsafe {
            let objects = ProgramObjects::new(device, program).unwrap();
            let info = vk::ComputePipelineCreateInfo::default().stage(objects.stages[0]);
            let made = device.create_compute_pipelines(
                vk::PipelineCache::null(),
                &[info.layout(objects.layout)],
                None,
            );
            let made = made.map(|all| all[0]).map_err(|(_, error)| error);
            let pipeline = job.own(made, ash::Device::destroy_pipeline);
            let pool = vk::DescriptorPoolCreateInfo::default().max_sets(8).pool_sizes(&sizes);
            let pool = job.own(
                device.create_descriptor_pool(&pool, None),
                ash::Device::destroy_descriptor_pool,
            );
            let sets = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let sets =
                device.allocate_descriptor_sets(&sets.set_layouts(&objects.set_layouts)).unwrap();
            Self { job, objects, pipeline, sets }
        }
    }

    pub fn range(&mut self, bytes: &[u8]) -> vk::DescriptorBufferInfo {
        let buffer = self.job.buffer(
            bytes,
            vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER,
        );
        vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: bytes.len() as u64 }
    }

    /// A buffer for `count` floats, and what reads them.
    pub fn output<T>(
        &mut self,
        count: usize,
    ) -> (typed::Storage<T>, impl Fn(&Self) -> Vec<f32> + use<T>) {
        let buffer = self.job.buffer(&vec![0; 4 * count], vk::BufferUsageFlags::STORAGE_BUFFER);
        let range =
            vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE };
        (typed::Storage::from_buffer(range), move |rig: &Self| values(&rig.job.read(buffer)))
    }

    /// A texture of one row.
    pub fn texture<S, T>(
        &mut self,
        format: vk::Format,
        width: u32,
        texels: &[u8],
    ) -> typed::Texture<S, T> {
        let image = self
            .job
            .image(&Image::flat(format, [width, 1], texels.into()), vk::ImageUsageFlags::SAMPLED);
        typed::Texture::from_view(View::Image(image.view, vk::ImageLayout::GENERAL))
    }

    pub fn set<L: GroupLayout>(
        &mut self,
        bindings: impl Bindings<Ash, Layout = L>,
    ) -> DescriptorSet<L> {
        let any = self.job.sampler(Sampler::default());
        // SAFETY: the set has this layout and is not in use, and the job owns the resources.
        unsafe {
            DescriptorSet::write(
                self.job.device,
                self.sets[L::GROUP.index() as usize],
                bindings,
                any,
            )
        }
    }

    /// Runs one workgroup.
    pub fn run<I: Interface>(
        &mut self,
        program: Program<I>,
        arguments: I::Arguments<'_, Ash>,
    ) -> Result<(), Mismatch> {
        let Job { device, commands, .. } = self.job;
        self.job.barrier();
        // SAFETY: the command buffer is recording, and the layout is the program's.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, self.pipeline);
            typed::bind_arguments(device, commands, self.objects.layout, program, arguments)?;
            device.cmd_dispatch(commands, 1, 1, 1);
            self.job.run();
            self.objects.destroy(device);
        }
        Ok(())
    }
}

clsl::clsl! {
    (define-bind-group clock (:frame :dynamic t) (*seconds* :float))
    (define-switch +mapped+ nil)
    (define-shader gather (:compute :workgroup-size (1))
        (&uniform (gain :float) (bias :float :storage :push) (table :sampler2d) (map :sampler2d)
                  (found (:array :float 5) :storage :read-write :group :pass))
      (setf found (vector *seconds* gain bias (x (fetch table (ivec2 1 0)))
                          (if +mapped+ (x (sample map (vec2 0.5))) -1.0))))
    (define-family gather :compute gather :variants ((+mapped+)))
}

#[test]
fn sets_are_written_from_bindings_and_checked_against_the_variant() {
    // Mesa 22 crashes on a set with an unwritten descriptor, even one that is not read.
    let needs_all = crate::webgpu::gpu().adapter.get_info().driver_info.contains("Mesa 22.");
    for (mapped, has_map) in [(false, needs_all), (true, true), (true, false)] {
        let variant = gather::FAMILY.variant(gather::Switches { mapped }).unwrap();
        let mut rig = Rig::new(&variant);
        let mut times = [0.0f32; 128];
        (times[0], times[64]) = (1.0, 2.0);
        let first = rig.range(bytes(&times)).range(16);
        let clock = rig
            .set(clock::Bindings { uniforms: &typed::DynamicUniforms::from_buffer(first, 256, 2) });
        assert!(clock.at(&[2]).is_none() && clock.at(&[]).is_none());

        let uniforms = &typed::Uniforms::from_buffer(
            rig.range(&gather::Material { gain: 3.0 }.pack_uniforms()),
        );
        let table = &rig.texture(vk::Format::R32_SFLOAT, 2, bytes(&[5.0f32, 6.0]));
        let smooth = rig.job.sampler(Sampler { filter: vk::Filter::LINEAR, ..Default::default() });
        let map = has_map.then(|| table.sampled(&smooth));
        let material = rig.set(gather::MaterialBindings { uniforms, table, map });
        let (found, read) = rig.output(5);
        let pass = rig.set(gather::PassBindings { found: &found });

        let outcome = rig.run(
            variant,
            (&clock.at(&[1]).unwrap(), &material, &pass, &gather::Push { bias: 4.0 }),
        );
        if mapped && !has_map {
            assert!(matches!(outcome, Err(Mismatch::Absent { field: "map", .. })), "{outcome:?}");
        } else {
            assert_eq!(read(&rig), [2.0, 3.0, 4.0, 6.0, if mapped { 5.5 } else { -1.0 }]);
        }
    }
}
