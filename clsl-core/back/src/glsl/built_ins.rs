//! GLSL's names for the inputs and outputs that the pipeline itself gives or takes.

use clsl_runtime::GlslUniform;
use ir::{BuiltIn, Global, Space, Stage};

use super::place::{Form, Memory, Reference};
use super::printer::{Printer, Section};

pub(super) const INVOCATION_ID: &str = "gl_InvocationID";
pub(super) const SUBGROUPS: &str = "GL_KHR_shader_subgroup_basic";

impl Printer<'_> {
    /// The place of `global`, with the value that it would have on Vulkan.
    pub(super) fn built_in(&mut self, global: &Global, built_in: BuiltIn) -> Reference {
        use BuiltIn::*;
        let is_input = global.space == Space::Input;
        self.extensions.extend(built_in.is_of_subgroups().then_some(SUBGROUPS));
        let mut form = Form::Whole;
        let text = match built_in {
            Position | PointSize if self.module.is_per_vertex(global) => {
                let suffix = if built_in == Position { ".gl_Position" } else { ".gl_PointSize" };
                form = Form::Elements(suffix);
                if is_input { "gl_in" } else { "gl_out" }
            }
            Position => {
                if self.module.options.invariant {
                    self.add(Section::Interface, "invariant gl_Position;");
                }
                "gl_Position"
            }
            PointSize => "gl_PointSize",
            VertexIndex => "uint(gl_VertexID)",
            InstanceIndex => {
                &format!("(uint(gl_InstanceID) + {})", self.uniform(GlslUniform::FirstInstance))
            }
            InvocationId => INVOCATION_ID,
            PrimitiveId if is_input && self.module.stage == Some(Stage::Geometry) => {
                "gl_PrimitiveIDIn"
            }
            PrimitiveId => "gl_PrimitiveID",
            TessellationLevelOuter => "gl_TessLevelOuter",
            TessellationLevelInner => "gl_TessLevelInner",
            TessellationCoord => "gl_TessCoord",
            FragmentCoord => &self.fragment_coord().text,
            FrontFacing => "gl_FrontFacing",
            HelperInvocation => "gl_HelperInvocation",
            PointCoord => &self.in_unit_square("point_coord", "gl_PointCoord", true).text,
            SampleIndex => "uint(gl_SampleID)",
            SamplePosition => {
                &self.in_unit_square("sample_position", "gl_SamplePosition", false).text
            }
            GlobalInvocationId => "gl_GlobalInvocationID",
            LocalInvocationId => "gl_LocalInvocationID",
            LocalInvocationIndex => "gl_LocalInvocationIndex",
            WorkgroupId => "gl_WorkGroupID",
            WorkgroupCount => "gl_NumWorkGroups",
            ClipDistances => {
                let declarator = self.declarator(global.ty, "gl_ClipDistance");
                self.add(Section::Interface, &format!("out {declarator};"));
                form = Form::Elements("");
                "gl_ClipDistance"
            }
            FragmentDepth => {
                if let Some(change) = self.module.options.depth {
                    self.add(
                        Section::Interface,
                        &format!("layout(depth_{}) out float gl_FragDepth;", change.name()),
                    );
                }
                "gl_FragDepth"
            }
            Layer | ViewportIndex => {
                let is_of_vertices = !is_input && self.module.stage != Some(Stage::Geometry);
                self.extensions
                    .extend(is_of_vertices.then_some("GL_ARB_shader_viewport_layer_array"));
                if built_in == Layer { "gl_Layer" } else { "gl_ViewportIndex" }
            }
            DrawIndex => {
                self.extensions.extend(["GL_ARB_shader_draw_parameters"]);
                "uint(gl_DrawIDARB)"
            }
            BaseInstance => self.uniform(GlslUniform::FirstInstance),
            SampleMask => {
                form = Form::Signed;
                if is_input { "gl_SampleMaskIn" } else { "gl_SampleMask" }
            }
            SubgroupSize => "gl_SubgroupSize",
            SubgroupInvocationId => "gl_SubgroupInvocationID",
            SubgroupId => "gl_SubgroupID",
            SubgroupCount => "gl_NumSubgroups",
            _ => unreachable!("{built_in} is refused"),
        };
        let is_fixed = is_input && built_in != HelperInvocation;
        let memory = if is_fixed { Memory::Fixed } else { Memory::Changing };
        Reference { text: text.into(), ty: global.ty, form, memory }
    }
}
