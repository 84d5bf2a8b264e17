//! 3D materials, and extensions of `StandardMaterial`.

use std::hash::Hash;

pub use bevy::material::OpaqueRendererMethod;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{ExtendedMaterial, MaterialExtension, MeshPipelineKey, StandardMaterialFlags};
use bevy::prelude::*;
pub use bevy::render::render_resource::{
    Face, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};

use super::group::{Settings, touch};
pub use crate::shaders::pipelines::Needs;
use crate::shaders::{Kind, Part, handle};
use crate::{ClslProgram, reload};

/// The material that a `define-extension` makes of a `StandardMaterial`.
pub type Extended<E> = ExtendedMaterial<StandardMaterial, E>;

/// What tells one material's pipelines from another's of the same type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    needs: Needs,
    cull_mode: Option<Face>,
    depth_bias: i32,
}

/// Adds the material `M`.
pub fn install<M: ClslProgram + Material<Data = Key>>(app: &mut App) {
    reload::follow::<M>(app, Kind::Material, touch::<M>);
    app.add_plugins(MaterialPlugin::<M>::default());
}

/// Adds the material that `E` extends `StandardMaterial` to.
pub fn install_extension<E: ClslProgram + MaterialExtension<Data = Needs>>(app: &mut App) {
    reload::follow::<E>(app, Kind::Extension, touch::<Extended<E>>);
    app.add_plugins(MaterialPlugin::<Extended<E>>::default());
}

/// What the current version of `M` needs.
pub fn needs<M: ClslProgram>(_: &M) -> Needs {
    Needs::of(M::program())
}

/// The key of `material`, which has these fields.
pub fn key<M: ClslProgram>(material: &M, cull_mode: Option<Face>, depth_bias: f32) -> Key {
    Key { needs: needs(material), cull_mode, depth_bias: depth_bias as i32 }
}

/// The flags and the cutoff that a `StandardMaterial` with these fields would have.
pub fn settings(alpha_mode: AlphaMode, [double_sided, unlit, fog_enabled]: [bool; 3]) -> Settings {
    use StandardMaterialFlags as Flags;
    let (mut flags, cutoff) = match alpha_mode {
        AlphaMode::Opaque => (Flags::ALPHA_MODE_OPAQUE, 0.5),
        AlphaMode::Mask(cutoff) => (Flags::ALPHA_MODE_MASK, cutoff),
        AlphaMode::Blend => (Flags::ALPHA_MODE_BLEND, 0.5),
        AlphaMode::Premultiplied => (Flags::ALPHA_MODE_PREMULTIPLIED, 0.5),
        AlphaMode::Add => (Flags::ALPHA_MODE_ADD, 0.5),
        AlphaMode::Multiply => (Flags::ALPHA_MODE_MULTIPLY, 0.5),
        AlphaMode::AlphaToCoverage => (Flags::ALPHA_MODE_ALPHA_TO_COVERAGE, 0.5),
    };
    flags.set(Flags::DOUBLE_SIDED, double_sided);
    flags.set(Flags::UNLIT, unlit);
    flags.set(Flags::FOG_ENABLED, fog_enabled);
    (flags.bits(), cutoff)
}

/// Fits a pipeline to the extension `E`, or to the functions of a material.
pub fn specialize_extension<E: ClslProgram>(
    pipeline: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
    needs: Needs,
) -> Result<(), SpecializedMeshPipelineError> {
    needs.check::<E>(layout)?;
    needs.fit(pipeline, layout, handle::<E>(Part::Fragment))
}

/// Fits a pipeline to the material `M`.
pub fn specialize<M: ClslProgram>(
    pipeline: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
    (mesh, key): (MeshPipelineKey, Key),
) -> Result<(), SpecializedMeshPipelineError> {
    let is_mirrored = mesh.contains(MeshPipelineKey::INVERT_CULLING);
    pipeline.primitive.cull_mode = key.cull_mode.map(|face| match (face, is_mirrored) {
        (Face::Front, false) | (Face::Back, true) => Face::Front,
        _ => Face::Back,
    });
    if let Some(depth) = &mut pipeline.depth_stencil {
        depth.bias.constant = key.depth_bias;
    }
    specialize_extension::<M>(pipeline, layout, key.needs)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __material {
    ($name:ident $($rest:tt)*) => {
        $crate::__struct! {
            Asset TypePath, mesh::install,
            {
                /// How the base colour's alpha is used.
                alpha_mode: $crate::__private::bevy::prelude::AlphaMode
                    = ::core::default::Default::default(),
                /// Whether back faces are lit with their normals flipped. Set `cull_mode` too.
                double_sided: bool = false,
                /// Which faces are not drawn.
                cull_mode: ::core::option::Option<$crate::__private::mesh::Face>
                    = ::core::option::Option::Some($crate::__private::mesh::Face::Back),
                /// Whether the base colour is shown as it is.
                unlit: bool = false,
                /// Whether the camera's fog applies.
                fog_enabled: bool = true,
                /// How much nearer the mesh counts as, when it is sorted and tested for depth.
                depth_bias: f32 = 0.0,
                /// Whether it is shaded in the forward pass or in the deferred one.
                opaque_render_method: $crate::__private::mesh::OpaqueRendererMethod
                    = $crate::__private::mesh::OpaqueRendererMethod::Auto,
            }
            $name $($rest)*
        }

        const _: () = {
            use $crate::__private::{bevy, mesh};

            $crate::__as_bind_group! {
                $name, mesh::Key,
                |it| mesh::key(it, it.cull_mode, it.depth_bias),
                |it| mesh::settings(it.alpha_mode, [it.double_sided, it.unlit, it.fog_enabled])
            }

            impl bevy::pbr::Material for $name {
                $crate::__shaders! {
                    Vertex: vertex_shader prepass_vertex_shader deferred_vertex_shader;
                    Fragment: fragment_shader prepass_fragment_shader deferred_fragment_shader;
                }

                fn alpha_mode(&self) -> bevy::prelude::AlphaMode {
                    self.alpha_mode
                }

                fn depth_bias(&self) -> f32 {
                    self.depth_bias
                }

                fn opaque_render_method(&self) -> mesh::OpaqueRendererMethod {
                    self.opaque_render_method
                }

                fn specialize(
                    _: &bevy::pbr::MaterialPipeline,
                    pipeline: &mut mesh::RenderPipelineDescriptor,
                    layout: &bevy::mesh::MeshVertexBufferLayoutRef,
                    key: bevy::pbr::MaterialPipelineKey<Self>,
                ) -> ::core::result::Result<(), mesh::SpecializedMeshPipelineError> {
                    mesh::specialize::<Self>(pipeline, layout, (key.mesh_key, key.bind_group_data))
                }
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __extension {
    ($name:ident $($rest:tt)*) => {
        $crate::__struct! { Asset TypePath, mesh::install_extension, {} $name $($rest)* }

        const _: () = {
            use $crate::__private::{bevy, mesh};

            $crate::__as_bind_group! { $name, mesh::Needs, mesh::needs, }

            impl bevy::pbr::MaterialExtension for $name {
                $crate::__shaders! {
                    Vertex: vertex_shader prepass_vertex_shader deferred_vertex_shader;
                    Fragment: fragment_shader prepass_fragment_shader deferred_fragment_shader;
                }

                fn specialize(
                    _: &bevy::pbr::MaterialExtensionPipeline,
                    pipeline: &mut mesh::RenderPipelineDescriptor,
                    layout: &bevy::mesh::MeshVertexBufferLayoutRef,
                    key: bevy::pbr::MaterialExtensionKey<Self>,
                ) -> ::core::result::Result<(), mesh::SpecializedMeshPipelineError> {
                    mesh::specialize_extension::<Self>(pipeline, layout, key.bind_group_data)
                }
            }
        };
    };
}
