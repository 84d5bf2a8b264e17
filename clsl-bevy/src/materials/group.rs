//! A material's bind group: the program's bindings, after 16 bytes of settings for our entry points.

use bevy::render::render_resource::*;

use crate::bindings::{Gpu, Obstacle, report};
use crate::{ClslProgram, layouts};

/// A word of flags and the alpha cutoff, at binding 0.
pub type Settings = (u32, f32);

/// The layout of the material `T`.
pub fn entries<T: ClslProgram>(has_settings: bool) -> Vec<BindGroupLayoutEntry> {
    let settings = has_settings.then(|| BindGroupLayoutEntry {
        binding: 0,
        visibility: ShaderStages::FRAGMENT,
        ty: layouts::buffer(BufferBindingType::Uniform),
        count: None,
    });
    settings.into_iter().chain(layouts::entries(T::program(), None)).collect()
}

/// Adds what `material` binds to `output`. A material that can't be bound is not drawn.
pub fn build<T: ClslProgram>(
    material: &T,
    settings: Option<Settings>,
    gpu: &Gpu,
    output: &mut BindGroupBuilder,
) -> Result<(), AsBindGroupError> {
    let resources = gpu.resources(T::program(), None, &material.values()).map_err(|obstacle| {
        if let Obstacle::Misfit(message) = obstacle {
            report(message);
        }
        AsBindGroupError::RetryNextUpdate
    })?;
    output.extend(settings.map(|(flags, cutoff)| {
        let words = [flags, cutoff.to_bits(), 0, 0];
        let buffer = gpu.buffer(BufferUsages::UNIFORM, clsl::bytemuck::bytes_of(&words));
        (0, UnpreparedBindingResource::Buffer(buffer))
    }));
    output.extend(resources);
    Ok(())
}

/// Implements `AsBindGroup`. `$key` and `$settings` are functions of the material.
#[doc(hidden)]
#[macro_export]
macro_rules! __as_bind_group {
    ($name:ident, $data:ty, $key:expr, $($settings:expr)?) => {
        const _: () = {
            use $crate::__private::bevy::render::render_resource as gpu;

            impl gpu::AsBindGroup for $name {
                type Data = $data;
                type Param = $crate::__private::Gpu<'static>;

                fn label() -> &'static str {
                    ::core::stringify!($name)
                }

                fn bind_group_data(&self) -> Self::Data {
                    ($key as fn(&Self) -> Self::Data)(self)
                }

                fn build_bind_group(
                    &self,
                    _: &gpu::BindGroupLayout,
                    _: &$crate::__private::bevy::render::renderer::RenderDevice,
                    world: &mut $crate::__private::Gpu<'_>,
                    _: bool,
                    output: &mut gpu::BindGroupBuilder,
                ) -> ::core::result::Result<(), gpu::AsBindGroupError> {
                    let settings = ::core::option::Option::None
                        $(.or(::core::option::Option::Some(($settings as fn(&Self) -> _)(self))))?;
                    $crate::__private::group::build(self, settings, world, output)
                }

                fn bind_group_layout_entries(
                    _: &$crate::__private::bevy::render::renderer::RenderDevice,
                    _: bool,
                ) -> ::std::vec::Vec<gpu::BindGroupLayoutEntry> {
                    let has_settings = !::core::stringify!($($settings)?).is_empty();
                    $crate::__private::group::entries::<Self>(has_settings)
                }
            }
        };
    };
}

/// Defines functions of a material's trait that each give one of its shaders.
#[doc(hidden)]
#[macro_export]
macro_rules! __shaders {
    ($($part:ident: $($function:ident)*;)*) => {$($(
        fn $function() -> $crate::__private::bevy::shader::ShaderRef {
            $crate::__private::handle::<Self>($crate::__private::Part::$part).into()
        }
    )*)*};
}

/// Has Bevy prepare every `A` again, since an edit may have changed what its pipelines need.
#[cfg(any(feature = "2d", feature = "3d"))]
pub(super) fn touch<A: bevy::asset::Asset>(world: &mut bevy::prelude::World) {
    world.resource_mut::<bevy::asset::Assets<A>>().iter_mut().for_each(drop);
}
