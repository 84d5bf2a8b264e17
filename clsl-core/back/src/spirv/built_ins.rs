//! The decorations of built-in inputs and outputs, and what each asks of a device.

use clsl_runtime::Feature;
use spirv::{Capability, Decoration};

use super::needs_table;
use super::translator::Translator;
use super::words::Id;
use crate::backend::stage_of;
use ir::{BuiltIn, Global, Module, OutputPrimitive, Scalar, Space, Stage};

impl Translator<'_> {
    pub(super) fn decorate_built_in(&mut self, id: Id, global: &Global, built_in: BuiltIn) {
        let Some(number) = spirv_built_in(self.module, built_in) else { return };
        self.note_needs_of(global, built_in);
        let number = self.uses(needs_table::BUILT_INS, number as u32);
        self.decorate(id, Decoration::BuiltIn, &[number]);
        match (stage_of(self.module), built_in) {
            (_, BuiltIn::Position)
                if self.module.options.invariant && global.space == Space::Output =>
            {
                self.decorate(id, Decoration::Invariant, &[]);
            }
            (Stage::Fragment, _) if global.ty.scalar().is_some_and(Scalar::is_integer) => {
                self.decorate(id, Decoration::Flat, &[]);
            }
            // A demotion changes it while the shader runs.
            (_, BuiltIn::HelperInvocation) if self.profile.minor_version >= 6 => {
                self.decorate(id, Decoration::Volatile, &[]);
            }
            (Stage::Geometry, BuiltIn::PointSize) => {
                self.uses_unlisted("a point's size", &[Capability::GeometryPointSize]);
            }
            (Stage::TessellationControl | Stage::TessellationEvaluation, BuiltIn::PointSize) => {
                self.uses_unlisted("a point's size", &[Capability::TessellationPointSize]);
            }
            // Each hit that is reported may change it.
            (Stage::Intersection, BuiltIn::RayTo) => self.decorate(id, Decoration::Volatile, &[]),
            (Stage::Mesh, _) if built_in.is_of_primitives() && built_in != BuiltIn::Corners => {
                self.decorate(id, Decoration::PerPrimitiveEXT, &[])
            }
            _ => {}
        }
    }

    /// Notes what the grammar does not say, since it depends on the stage.
    fn note_needs_of(&mut self, global: &Global, built_in: BuiltIn) {
        let stage = stage_of(self.module);
        let is_of_vertices = matches!(stage, Stage::Vertex | Stage::TessellationEvaluation);
        match built_in {
            BuiltIn::Layer if is_of_vertices => {
                self.uses_unlisted("SET-LAYER in this stage", &[Capability::ShaderLayer])
            }
            BuiltIn::ViewportIndex => {
                self.features.push(Feature::MultiViewport);
                if is_of_vertices {
                    self.uses_unlisted(
                        "SET-VIEWPORT-INDEX in this stage",
                        &[Capability::ShaderViewportIndex],
                    );
                }
            }
            BuiltIn::ShadingRate if global.space == Space::Output => {
                self.features.push(Feature::PrimitiveShadingRate);
                self.features.extend((stage == Stage::Mesh).then_some(Feature::MeshShadingRate));
            }
            _ => {}
        }
    }
}

/// SPIR-V's name for `built_in` in `module`. Hit attributes have a storage class instead.
fn spirv_built_in(module: &Module, built_in: BuiltIn) -> Option<spirv::BuiltIn> {
    use spirv::BuiltIn as To;
    let stage = stage_of(module);
    Some(match built_in {
        BuiltIn::Position => To::Position,
        BuiltIn::PointSize => To::PointSize,
        BuiltIn::VertexIndex => To::VertexIndex,
        BuiltIn::InstanceIndex if stage == Stage::Vertex => To::InstanceIndex,
        BuiltIn::InstanceIndex => To::InstanceId,
        BuiltIn::InvocationId => To::InvocationId,
        BuiltIn::PrimitiveId => To::PrimitiveId,
        BuiltIn::TessellationLevelOuter => To::TessLevelOuter,
        BuiltIn::TessellationLevelInner => To::TessLevelInner,
        BuiltIn::TessellationCoord => To::TessCoord,
        BuiltIn::FragmentCoord => To::FragCoord,
        BuiltIn::FrontFacing => To::FrontFacing,
        BuiltIn::HelperInvocation => To::HelperInvocation,
        BuiltIn::PointCoord => To::PointCoord,
        BuiltIn::SampleIndex => To::SampleId,
        BuiltIn::SamplePosition => To::SamplePosition,
        BuiltIn::GlobalInvocationId => To::GlobalInvocationId,
        BuiltIn::LocalInvocationId => To::LocalInvocationId,
        BuiltIn::LocalInvocationIndex => To::LocalInvocationIndex,
        BuiltIn::WorkgroupId => To::WorkgroupId,
        BuiltIn::WorkgroupCount => To::NumWorkgroups,
        BuiltIn::ClipDistances => To::ClipDistance,
        BuiltIn::FragmentDepth => To::FragDepth,
        BuiltIn::SampleMask => To::SampleMask,
        BuiltIn::SubgroupSize => To::SubgroupSize,
        BuiltIn::SubgroupInvocationId => To::SubgroupLocalInvocationId,
        BuiltIn::SubgroupId => To::SubgroupId,
        BuiltIn::SubgroupCount => To::NumSubgroups,
        BuiltIn::ViewIndex => To::ViewIndex,
        BuiltIn::Layer => To::Layer,
        BuiltIn::ViewportIndex => To::ViewportIndex,
        BuiltIn::DrawIndex => To::DrawIndex,
        BuiltIn::BaseVertex => To::BaseVertex,
        BuiltIn::BaseInstance => To::BaseInstance,
        BuiltIn::Barycentrics => To::BaryCoordKHR,
        BuiltIn::LinearBarycentrics => To::BaryCoordNoPerspKHR,
        BuiltIn::ShadingRate if stage == Stage::Fragment => To::ShadingRateKHR,
        BuiltIn::ShadingRate => To::PrimitiveShadingRateKHR,
        BuiltIn::Corners => match module.options.output {
            Some(OutputPrimitive::Points) => To::PrimitivePointIndicesEXT,
            Some(OutputPrimitive::Lines) => To::PrimitiveLineIndicesEXT,
            _ => To::PrimitiveTriangleIndicesEXT,
        },
        BuiltIn::Culled => To::CullPrimitiveEXT,
        BuiltIn::LaunchId => To::LaunchIdKHR,
        BuiltIn::LaunchSize => To::LaunchSizeKHR,
        BuiltIn::RayOrigin => To::WorldRayOriginKHR,
        BuiltIn::RayDirection => To::WorldRayDirectionKHR,
        BuiltIn::ObjectRayOrigin => To::ObjectRayOriginKHR,
        BuiltIn::ObjectRayDirection => To::ObjectRayDirectionKHR,
        BuiltIn::RayFrom => To::RayTminKHR,
        BuiltIn::RayTo => To::RayTmaxKHR,
        BuiltIn::GeometryIndex => To::RayGeometryIndexKHR,
        BuiltIn::CustomData => To::InstanceCustomIndexKHR,
        BuiltIn::HitKind => To::HitKindKHR,
        BuiltIn::ObjectToWorld => To::ObjectToWorldKHR,
        BuiltIn::WorldToObject => To::WorldToObjectKHR,
        BuiltIn::HitAttributes => return None,
    })
}
