//! The limits of a wgpu device that a program's stages need, counted as WebGPU counts them.

use clsl_runtime::StageLimits;

use crate::text::calls::Calls;
use ir::{BuiltIn, Global, Layout, Module, Space, Stage};

pub(super) fn of_stages(stages: &[(&Module, Calls<'_>)]) -> StageLimits {
    let mut limits = StageLimits::default();
    for (module, calls) in stages {
        let used: Vec<_> = calls.globals().iter().map(|&it| &module.globals[it]).collect();
        let outputs = || module.globals.items().iter().filter(|it| it.space == Space::Output);
        let variables = match module.stage {
            Some(Stage::Vertex | Stage::Mesh) => {
                let distances = module.built_in(Space::Output, BuiltIn::ClipDistances);
                let distances = distances.map(|it| module.globals[it].ty);
                let of_one = |all| {
                    if module.has_workgroups() { module.types.part(all, 0) } else { Some(all) }
                };
                let distances =
                    distances.and_then(of_one).and_then(|ty| module.types.part_count(ty));
                locations(outputs()) + distances.unwrap_or(0).div_ceil(4)
            }
            Some(Stage::Fragment) => {
                limits.color_attachments =
                    if module.options.dual_source { 1 } else { locations(outputs()) };
                // Each input takes a variable, a built-in one too, but for the position.
                let inputs = || used.iter().copied().filter(|it| it.space == Space::Input);
                let counted =
                    inputs().filter(|it| it.options.built_in != Some(BuiltIn::FragmentCoord));
                locations(inputs()).max(counted.count() as u32)
            }
            _ => 0,
        };
        limits.inter_stage_variables = limits.inter_stage_variables.max(variables);
        let shared = used.iter().filter(|it| it.space == Space::Workgroup);
        let sizes = shared.map(|it| module.types.size(it.ty, Layout::Std430).next_multiple_of(16));
        limits.workgroup_storage_size =
            sizes.fold(0, u32::saturating_add).max(limits.workgroup_storage_size);
        let (options, size) = (&module.options, module.options.workgroup_size.unwrap_or_default());
        if module.stage == Some(Stage::Task) {
            let payload =
                module.payload().map(|it| module.types.size(module.globals[it].ty, Layout::Std430));
            (limits.task_workgroup, limits.task_payload_size) = (size, payload.unwrap_or(0));
        } else if module.stage == Some(Stage::Mesh) {
            limits.mesh_workgroup = size;
            limits.mesh_corners = options.output.map_or(0, |it| it.corners().into());
            limits.mesh_outputs =
                [options.max_vertices, options.max_primitives].map(|it| it.unwrap_or(0));
        }
    }
    limits
}

/// One more than the highest location of `globals`.
fn locations<'m>(globals: impl Iterator<Item = &'m Global>) -> u32 {
    globals.filter_map(|it| it.options.location).max().map_or(0, |last| last + 1)
}
