//! The structs of features that a device has besides those of Vulkan 1.0, 1.2 and 1.3.

use core::ffi::CStr;
use core::ptr;

use ash::{ext, khr, vk};

use crate::VulkanVersion::{self, V1_1, V1_2, V1_3};

macro_rules! structs {
    ($($field:ident: $ty:ident, $since:expr, [$($extension:expr),*];)+) => {
        /// One of the fields of [`Structs`].
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(non_camel_case_types)]
        pub(super) enum Part { $($field),+ }

        impl Part {
            pub const ALL: &[Self] = &[$(Self::$field),+];

            /// What `version` needs for it: its extension, and then those that that one needs.
            pub fn extensions(self, version: VulkanVersion) -> &'static [&'static CStr] {
                let (since, names): (Option<VulkanVersion>, &[_]) = match self {
                    $(Self::$field => ($since, &[$($extension),*]),)+
                };
                if since.is_some_and(|since| since <= version) { &[] } else { names }
            }
        }

        #[derive(Clone, Copy, Debug, Default)]
        pub(super) struct Structs { $(pub $field: vk::$ty<'static>,)+ }

        impl Structs {
            /// Adds those that are `wanted` to `info`.
            pub fn enable<'a>(
                &'a mut self,
                mut info: vk::DeviceCreateInfo<'a>,
                wanted: impl Fn(Part) -> bool,
            ) -> vk::DeviceCreateInfo<'a> {
                $(if wanted(Part::$field) {
                    // `push_next` follows this, which an earlier call left in its own chain.
                    self.$field.p_next = ptr::null_mut();
                    info = info.push_next(&mut self.$field);
                })+
                info
            }

            /// Adds those that are `wanted` to a query.
            pub fn ask<'a>(
                &'a mut self,
                mut query: vk::PhysicalDeviceFeatures2<'a>,
                wanted: impl Fn(Part) -> bool,
            ) -> vk::PhysicalDeviceFeatures2<'a> {
                $(if wanted(Part::$field) {
                    query = query.push_next(&mut self.$field);
                })+
                query
            }
        }
    };
}

structs! {
    storage_16: PhysicalDevice16BitStorageFeatures, Some(V1_1), [];
    multiview: PhysicalDeviceMultiviewFeatures, Some(V1_1), [];
    draws: PhysicalDeviceShaderDrawParametersFeatures, Some(V1_1), [];
    indexing: PhysicalDeviceDescriptorIndexingFeatures, Some(V1_2),
        [ext::descriptor_indexing::NAME];
    float_16: PhysicalDeviceShaderFloat16Int8Features, Some(V1_2), [khr::shader_float16_int8::NAME];
    atomic_64: PhysicalDeviceShaderAtomicInt64Features, Some(V1_2),
        [khr::shader_atomic_int64::NAME];
    addresses: PhysicalDeviceBufferDeviceAddressFeatures, Some(V1_2),
        [khr::buffer_device_address::NAME];
    inline: PhysicalDeviceInlineUniformBlockFeatures, Some(V1_3), [ext::inline_uniform_block::NAME];
    reconvergence: PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR, None,
        [khr::shader_subgroup_uniform_control_flow::NAME];
    atomic: PhysicalDeviceShaderAtomicFloatFeaturesEXT, None, [ext::shader_atomic_float::NAME];
    extremes: PhysicalDeviceShaderAtomicFloat2FeaturesEXT, None,
        [ext::shader_atomic_float2::NAME, ext::shader_atomic_float::NAME];
    barycentrics: PhysicalDeviceFragmentShaderBarycentricFeaturesKHR, None,
        [khr::fragment_shader_barycentric::NAME];
    rates: PhysicalDeviceFragmentShadingRateFeaturesKHR, None, [khr::fragment_shading_rate::NAME];
    meshes: PhysicalDeviceMeshShaderFeaturesEXT, None, [ext::mesh_shader::NAME];
    structures: PhysicalDeviceAccelerationStructureFeaturesKHR, None,
        [khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME];
    queries: PhysicalDeviceRayQueryFeaturesKHR, None, [khr::ray_query::NAME];
    rays: PhysicalDeviceRayTracingPipelineFeaturesKHR, None, [khr::ray_tracing_pipeline::NAME];
}
