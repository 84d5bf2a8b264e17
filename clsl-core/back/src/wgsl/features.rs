//! The features of a wgpu device that a stage needs, apart from those of its resources.

use clsl_runtime::{PipelineKind, WgpuFeature};

use crate::text::calls::{Calls, Reached};
use ir::{
    BuiltIn, DepthChange, Global, Module, Op, OutputPrimitive, Scalar, Space, Stage, Team, Type,
    Value,
};
use rustc_hash::FxHashSet;

pub(super) fn of_stage(
    module: &Module,
    calls: &Calls<'_>,
) -> impl Iterator<Item = WgpuFeature> + use<> {
    let (globals, scalars) = (calls.globals(), scalars_named(module, calls));
    let uses = |test: fn(&Global) -> bool| globals.iter().any(|&it| test(&module.globals[it]));
    let has = |wanted: &[Scalar]| wanted.iter().any(|&it| scalars[it as usize]);
    let has_atomics = |scalars: &[Scalar]| {
        calls.has(Op::is_atomic)
            && calls.instructions().any(|(function, each)| {
                each.op.is_atomic()
                    && (module.types.as_pointer(module.type_of(function, each.operands[0])))
                        .is_some_and(|to| {
                            to.pointee.scalar().is_some_and(|it| scalars.contains(&it))
                        })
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
        (WgpuFeature::Immediates, uses(|it| it.space == Space::Push)),
        (
            WgpuFeature::ClipDistances,
            module.built_in(Space::Output, BuiltIn::ClipDistances).is_some(),
        ),
        (WgpuFeature::DualSourceBlending, module.options.dual_source),
        (
            WgpuFeature::ShaderEarlyDepthTest,
            module.options.early_fragment_tests || depth_change(module).is_some(),
        ),
        (
            WgpuFeature::Subgroup,
            calls.has(|op| op.team() == Some(Team::Subgroup))
                || uses(|it| it.options.built_in.is_some_and(BuiltIn::is_of_subgroups)),
        ),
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

/// Whether the text of `module` names a type that holds each scalar.
fn scalars_named(module: &Module, calls: &Calls<'_>) -> [bool; Scalar::ALL.len()] {
    let (mut named, mut composites) = ([false; Scalar::ALL.len()], FxHashSet::default());
    let mut note = |ty: Type| match module.types.as_pointer(ty).map_or(ty, |to| to.pointee) {
        Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
            named[scalar as usize] = true;
        }
        held @ (Type::Array(_) | Type::Struct(_)) => _ = composites.insert(held),
        _ => {}
    };
    module.payload().into_iter().for_each(|it| note(module.globals[it].ty));
    for Reached { function, instructions, .. } in &calls.0 {
        function.parameters.iter().for_each(|parameter| note(parameter.ty));
        for instruction in instructions {
            note(instruction.ty);
            for &operand in &instruction.operands {
                if let Value::Constant(_) | Value::Global(_) = operand {
                    note(module.type_of(function, operand));
                }
            }
        }
    }
    for &scalar in Scalar::ALL {
        let is_one = |part: Type| part.scalar() == Some(scalar);
        named[scalar as usize] |= composites.iter().any(|&it| module.types.has_part(it, &is_one));
    }
    named
}
