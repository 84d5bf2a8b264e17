//! The features of a wgpu device that a stage needs, apart from those of its resources.

use clsl_runtime::{PipelineKind, WgpuFeature};

use crate::text::calls::Calls;
use ir::{
    BuiltIn, DepthChange, Instruction, Module, OutputPrimitive, Scalar, Signature, Space, Stage,
    Team, Type, Value,
};
use rustc_hash::FxHashSet;

pub(super) fn of_stage(
    module: &Module,
    calls: &Calls<'_>,
) -> impl Iterator<Item = WgpuFeature> + use<> {
    let tells_of_subgroups = |operand: &Value| match *operand {
        Value::Global(global) => {
            module.globals[global].options.built_in.is_some_and(BuiltIn::is_of_subgroups)
        }
        _ => false,
    };
    let needs_subgroups = |instruction: &Instruction| {
        instruction.op.team() == Some(Team::Subgroup)
            || instruction.operands.iter().any(tells_of_subgroups)
    };
    let is_pushed = |operand: &Value| {
        matches!(*operand, Value::Global(global)
        if module.globals[global].space == Space::Push)
    };
    let has = |scalars: &[Scalar]| has_scalars(module, calls, scalars);
    let has_atomics = |scalars: &[Scalar]| {
        calls.instructions().any(|(function, each)| {
            matches!(each.op.signature(), Signature::Atomic(_))
                && (module.types.as_pointer(module.type_of(function, each.operands[0])))
                    .is_some_and(|to| to.pointee.scalar().is_some_and(|it| scalars.contains(&it)))
        })
    };
    let reads = |built_in| module.built_in(Space::Input, built_in).is_some();
    let kind = module.stage.map(Stage::pipeline);
    let needs = [
        (WgpuFeature::Multiview, reads(BuiltIn::ViewIndex)),
        (WgpuFeature::ShaderDrawIndex, reads(BuiltIn::DrawIndex)),
        (
            WgpuFeature::ShaderBarycentrics,
            reads(BuiltIn::Barycentrics) || reads(BuiltIn::LinearBarycentrics),
        ),
        (WgpuFeature::ExperimentalMeshShader, kind == Some(PipelineKind::Mesh)),
        (
            WgpuFeature::ExperimentalMeshShaderPoints,
            module.options.output == Some(OutputPrimitive::Points),
        ),
        (WgpuFeature::ExperimentalRayTracingPipelines, kind == Some(PipelineKind::RayTracing)),
        (WgpuFeature::ShaderF16, has(&[Scalar::Half])),
        (WgpuFeature::ShaderInt64, has(&[Scalar::Int64, Scalar::Uint64])),
        (WgpuFeature::ShaderInt64AtomicAllOps, has_atomics(&[Scalar::Int64, Scalar::Uint64])),
        (WgpuFeature::ShaderFloat32Atomic, has_atomics(&[Scalar::Float])),
        (
            WgpuFeature::Immediates,
            calls.instructions().any(|(_, each)| each.operands.iter().any(is_pushed)),
        ),
        (
            WgpuFeature::ClipDistances,
            module.built_in(Space::Output, BuiltIn::ClipDistances).is_some(),
        ),
        (WgpuFeature::DualSourceBlending, module.options.dual_source),
        (
            WgpuFeature::ShaderEarlyDepthTest,
            module.options.early_fragment_tests || depth_change(module).is_some(),
        ),
        (WgpuFeature::Subgroup, calls.instructions().any(|(_, each)| needs_subgroups(each))),
    ];
    needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature))
}

/// The one way in which `module` changes the depth, if it does and says so.
pub(super) fn depth_change(module: &Module) -> Option<DepthChange> {
    module.built_in(Space::Output, BuiltIn::FragmentDepth).and(module.options.depth)
}

/// The directive that a text needs where it uses `feature`, unless the printer adds one itself.
pub(super) fn directive(feature: WgpuFeature) -> Option<&'static str> {
    Some(match feature {
        WgpuFeature::ShaderF16 => "enable f16;",
        WgpuFeature::ShaderDrawIndex => "enable draw_index;",
        WgpuFeature::ExperimentalMeshShader => "enable wgpu_mesh_shader;",
        WgpuFeature::ExperimentalRayQuery => "enable wgpu_ray_query;",
        WgpuFeature::ExperimentalRayTracingPipelines => "enable wgpu_ray_tracing_pipeline;",
        _ => return None,
    })
}

/// Whether the text of `module` names a type that holds one of `scalars`.
fn has_scalars(module: &Module, calls: &Calls<'_>, scalars: &[Scalar]) -> bool {
    let mut seen = FxHashSet::default();
    let mut holds = |ty: Type| {
        let is_one = |part: Type| part.scalar().is_some_and(|it| scalars.contains(&it));
        let held = module.types.as_pointer(ty).map_or(ty, |to| to.pointee);
        is_one(held)
            || held.scalar().is_none() && seen.insert(held) && module.types.has_part(held, &is_one)
    };
    module.payload().is_some_and(|it| holds(module.globals[it].ty))
        || calls.0.iter().any(|reached| {
            let function = reached.function;
            let operands = reached.instructions.iter().flat_map(|it| &it.operands);
            let declared = operands.filter(|it| !matches!(it, Value::Instruction(_)));
            (function.parameters.iter().map(|it| it.ty))
                .chain(declared.map(|&it| module.type_of(function, it)))
                .chain(reached.instructions.iter().map(|it| it.ty))
                .any(&mut holds)
        })
}
