//! Dispatches compute shaders.

use ash::vk;

use super::job::Job;
use super::resources::Binding;

/// Runs so many `workgroups` of a compute shader over `bindings`.
pub fn dispatch(words: &[u32], workgroups: [u32; 3], bindings: &mut [Binding]) {
    dispatch_each(&[(words, workgroups)], bindings);
}

/// Runs compute shaders over the same `bindings`, each seeing what those before it wrote.
pub fn dispatch_each(passes: &[(&[u32], [u32; 3])], bindings: &mut [Binding]) {
    let mut job = Job::new();
    let bound = job.upload(bindings);
    for &(words, [x, y, z]) in passes {
        let stage =
            vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
        let stage = stage.module(job.shader(words)).name(c"main");
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(bound.layout)];
        // SAFETY: the job owns all that is named, and its command buffer is recording.
        unsafe {
            let made = job.device.create_compute_pipelines(vk::PipelineCache::null(), &info, None);
            let pipeline = job.own_pipeline(made);
            job.bind(&bound, vk::PipelineBindPoint::COMPUTE, pipeline);
            job.device.cmd_dispatch(job.commands, x, y, z);
        }
        job.barrier();
    }
    job.run_and_read(&bound, bindings);
}
