//! The limits of mesh shaders, ray tracing and multiview, which are 0 by default.

use crate::{Reflection, WgpuFeature};

/// Raises those of `limits` that are 0 until a program needs their feature. Where the program does
/// not show how much it needs, it gets what wgpu says every device with the feature has.
pub(super) fn raise(limits: &mut wgpu::Limits, program: &Reflection) {
    let Ok(wgsl) = program.wgsl() else { return };
    let given = |feature, least: u32| if wgsl.features.contains(&feature) { least } else { 0 };
    let promised = wgpu::Limits::defaults()
        .using_recommended_minimum_mesh_shader_values()
        .using_minimum_supported_acceleration_structure_values();
    let of_meshes = |least| given(WgpuFeature::ExperimentalMeshShader, least);
    let of_scenes = |least| given(WgpuFeature::ExperimentalRayQuery, least);
    let (task, mesh) = (wgsl.limits.task_workgroup, wgsl.limits.mesh_workgroup);
    let longest = |size: [u32; 3]| size.into_iter().max().unwrap_or(0);
    let needs = [
        (&mut limits.max_multiview_view_count, given(WgpuFeature::Multiview, VIEWS)),
        (
            &mut limits.max_mesh_multiview_view_count,
            given(WgpuFeature::ExperimentalMeshShaderMultiview, VIEWS),
        ),
        (&mut limits.max_task_invocations_per_workgroup, task.iter().product()),
        (&mut limits.max_task_invocations_per_dimension, longest(task)),
        (&mut limits.max_task_payload_size, wgsl.limits.task_payload_size),
        (&mut limits.max_mesh_invocations_per_workgroup, mesh.iter().product()),
        (&mut limits.max_mesh_invocations_per_dimension, longest(mesh)),
        (&mut limits.max_mesh_output_vertices, wgsl.limits.mesh_outputs[0]),
        (&mut limits.max_mesh_output_primitives, wgsl.limits.mesh_outputs[1]),
        (
            &mut limits.max_task_workgroup_total_count,
            of_meshes(promised.max_task_workgroup_total_count),
        ),
        (
            &mut limits.max_task_workgroups_per_dimension,
            of_meshes(promised.max_task_workgroups_per_dimension),
        ),
        (
            &mut limits.max_mesh_workgroup_total_count,
            of_meshes(promised.max_mesh_workgroup_total_count),
        ),
        (
            &mut limits.max_mesh_workgroups_per_dimension,
            of_meshes(promised.max_mesh_workgroups_per_dimension),
        ),
        (&mut limits.max_blas_primitive_count, of_scenes(promised.max_blas_primitive_count)),
        (&mut limits.max_blas_geometry_count, of_scenes(promised.max_blas_geometry_count)),
        (&mut limits.max_tlas_instance_count, of_scenes(promised.max_tlas_instance_count)),
        (
            &mut limits.max_ray_dispatch_count,
            given(WgpuFeature::ExperimentalRayTracingPipelines, RAYS),
        ),
        (
            &mut limits.max_ray_recursion_depth,
            program.shader_table().map_or(0, |it| it.recursion_depth),
        ),
    ];
    for (limit, needed) in needs {
        *limit = needed.max(*limit);
    }
}

/// A view for each eye.
const VIEWS: u32 = 2;

/// The largest launch that every Vulkan device takes.
const RAYS: u32 = 1 << 30;
