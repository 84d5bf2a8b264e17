//! Materials for 2D meshes.

use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::prelude::*;
pub use bevy::render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError};
pub use bevy::sprite_render::AlphaMode2d;
use bevy::sprite_render::{Material2d, Material2dPlugin};

use super::group::{Settings, touch};
use crate::shaders::Kind;
pub use crate::shaders::pipelines::Needs;
use crate::{ClslProgram, reload};

/// Adds the material `M`.
pub fn install<M: ClslProgram + Material2d<Data = Needs>>(app: &mut App) {
    reload::follow::<M>(app, Kind::Material2d, touch::<M>);
    app.add_plugins(Material2dPlugin::<M>::default());
}

/// What the current version of `M` needs.
pub fn needs<M: ClslProgram>(_: &M) -> Needs {
    Needs::of(M::program())
}

/// Whether `alpha_mode` blends, and its cutoff.
pub fn settings(alpha_mode: AlphaMode2d) -> Settings {
    match alpha_mode {
        AlphaMode2d::Opaque => (0, 0.0),
        AlphaMode2d::Mask(cutoff) => (0, cutoff),
        AlphaMode2d::Blend => (1, 0.0),
    }
}

/// Refuses a mesh that lacks what the material `M` asks for.
pub fn check<M: ClslProgram>(
    layout: &MeshVertexBufferLayoutRef,
    needs: Needs,
) -> Result<(), SpecializedMeshPipelineError> {
    needs.check::<M>(layout)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __material_2d {
    ($name:ident $($rest:tt)*) => {
        $crate::__struct! {
            Asset TypePath, mesh_2d::install,
            {
                /// How the colour's alpha is used.
                alpha_mode: $crate::__private::mesh_2d::AlphaMode2d
                    = $crate::__private::mesh_2d::AlphaMode2d::Blend,
            }
            $name $($rest)*
        }

        const _: () = {
            use $crate::__private::{bevy, mesh_2d};

            $crate::__as_bind_group! {
                $name, mesh_2d::Needs, mesh_2d::needs, |it| mesh_2d::settings(it.alpha_mode)
            }

            impl bevy::sprite_render::Material2d for $name {
                $crate::__shaders! { Vertex: vertex_shader; Fragment: fragment_shader; }

                fn alpha_mode(&self) -> mesh_2d::AlphaMode2d {
                    self.alpha_mode
                }

                fn specialize(
                    _: &bevy::sprite_render::Material2dPipeline,
                    _: &mut mesh_2d::RenderPipelineDescriptor,
                    layout: &bevy::mesh::MeshVertexBufferLayoutRef,
                    key: bevy::sprite_render::Material2dKey<Self>,
                ) -> ::core::result::Result<(), mesh_2d::SpecializedMeshPipelineError> {
                    mesh_2d::check::<Self>(layout, key.bind_group_data)
                }
            }
        };
    };
}
