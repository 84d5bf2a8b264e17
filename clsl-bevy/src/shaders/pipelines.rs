//! Fits Bevy's mesh pipelines to what a program's functions ask for.

use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::prelude::*;
use bevy::render::render_resource::SpecializedMeshPipelineError;
use clsl::Reflection;

use crate::ClslProgram;
use crate::bindings::report;

/// The functions of `inputs.wesl` that give a vertex attribute.
const ATTRIBUTES: [(&str, MeshVertexAttribute); 5] = [
    ("input_normal", Mesh::ATTRIBUTE_NORMAL),
    ("input_tangent", Mesh::ATTRIBUTE_TANGENT),
    ("input_uv", Mesh::ATTRIBUTE_UV_0),
    ("input_uv_b", Mesh::ATTRIBUTE_UV_1),
    ("input_color", Mesh::ATTRIBUTE_COLOR),
];

/// What one version of a program needs of its pipelines. An edit may change it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Needs {
    attributes: [bool; ATTRIBUTES.len()],
    discards: bool,
}

impl Needs {
    pub(crate) fn of(program: &Reflection) -> Self {
        program.linkage().map_or_else(Self::default, |linkage| Self {
            attributes: ATTRIBUTES.map(|(function, _)| linkage.externals.contains(&function)),
            discards: linkage.discards,
        })
    }

    /// Refuses a mesh that lacks an attribute which the material `T` asks for.
    pub(crate) fn check<T: ClslProgram>(
        self,
        layout: &MeshVertexBufferLayoutRef,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let asked = ATTRIBUTES.iter().zip(self.attributes).filter(|(_, is_asked)| *is_asked);
        for ((function, attribute), _) in asked {
            // Bevy logs the error too, but does not say which material it is about.
            layout.0.get_layout(&[attribute.at_shader_location(0)]).inspect_err(|_| {
                let input = function.trim_start_matches("input_").replace('_', "-");
                report(format!(
                    "{} asks for the input {input}, so a mesh that has no {} is not drawn",
                    T::program().name(),
                    attribute.name
                ));
            })?;
        }
        Ok(())
    }
}

#[cfg(feature = "3d")]
mod three_d {
    use bevy::mesh::{MeshAttributeCompressionFlags as Compression, MeshVertexBufferLayoutRef};
    use bevy::prelude::*;
    use bevy::render::render_resource::{
        FragmentState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    };
    use bevy::shader::ShaderDefVal;

    use super::Needs;

    const HAS_NORMALS: &str = "NORMAL_PREPASS_OR_DEFERRED_PREPASS";

    impl Needs {
        /// Makes every pass of a 3D material give its functions the same inputs. `fragment` is its
        /// fragment shader.
        pub(crate) fn fit(
            self,
            pipeline: &mut RenderPipelineDescriptor,
            layout: &MeshVertexBufferLayoutRef,
            fragment: Handle<Shader>,
        ) -> Result<(), SpecializedMeshPipelineError> {
            let has = |flag: &'static str| pipeline.vertex.shader_defs.contains(&flag.into());
            let (is_prepass, has_normals) = (has("PREPASS_PIPELINE"), has(HAS_NORMALS));
            // Bevy draws an opaque material's depth and shadow with no fragment shader.
            if is_prepass && self.discards && pipeline.fragment.is_none() {
                let shader_defs = pipeline.vertex.shader_defs.clone();
                pipeline.fragment =
                    Some(FragmentState { shader: fragment, shader_defs, ..default() });
            }
            if is_prepass && !has_normals {
                add_normals(pipeline, layout)?;
            }
            // The prepass's normals are the surface function's result, and so can't be its input.
            if let Some(fragment) = &mut pipeline.fragment {
                fragment.shader_defs.retain(|it| *it != "LOAD_PREPASS_NORMALS".into());
            }
            Ok(())
        }
    }

    /// Bevy leaves normals and tangents out of a pass that writes only depth, but a displacement
    /// along the normal must cast its shadow too.
    fn add_normals(
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let mut flags = vec![ShaderDefVal::from(HAS_NORMALS)];
        for (attribute, location, flag, compression) in [
            (Mesh::ATTRIBUTE_NORMAL, 3, "VERTEX_NORMALS", Compression::COMPRESS_NORMAL),
            (Mesh::ATTRIBUTE_TANGENT, 4, "VERTEX_TANGENTS", Compression::COMPRESS_TANGENT),
        ] {
            if !layout.0.contains(attribute) {
                continue;
            }
            flags.push(flag.into());
            if layout.0.get_attribute_compression().contains(compression) {
                flags.push(format!("{flag}_COMPRESSED").into());
            }
            let added = layout.0.get_layout(&[attribute.at_shader_location(location)])?;
            pipeline.vertex.buffers[0].attributes.extend(added.attributes);
        }
        pipeline.fragment.iter_mut().for_each(|it| it.shader_defs.extend(flags.clone()));
        pipeline.vertex.shader_defs.extend(flags);
        Ok(())
    }
}
