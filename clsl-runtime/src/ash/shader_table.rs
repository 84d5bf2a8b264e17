//! A ray-tracing program's shader groups, and the buffer that holds their handles.

use alloc::vec;
use alloc::vec::Vec;

use ash::vk;

use crate::{Reflection, ShaderGroup};

fn groups(program: &Reflection) -> &'static [ShaderGroup] {
    program.shader_table().map_or(&[], |table| table.groups)
}

/// Returns the groups for the create info of `program`'s ray-tracing pipeline. They refer to the
/// stages of its [`ProgramObjects`](super::ProgramObjects).
pub fn shader_groups(program: &Reflection) -> Vec<vk::RayTracingShaderGroupCreateInfoKHR<'static>> {
    use vk::RayTracingShaderGroupTypeKHR as Kind;
    let info = |group: &ShaderGroup| {
        let (kind, shaders) = match *group {
            ShaderGroup::RayGeneration(only)
            | ShaderGroup::Miss(only)
            | ShaderGroup::Callable(only) => (Kind::GENERAL, [Some(only), None, None, None]),
            ShaderGroup::Hit { intersection, any_hit, closest_hit } => (
                intersection.map_or(Kind::TRIANGLES_HIT_GROUP, |_| Kind::PROCEDURAL_HIT_GROUP),
                [None, intersection, any_hit, closest_hit],
            ),
        };
        let [general, intersection, any_hit, closest_hit] =
            shaders.map(|it| it.unwrap_or(vk::SHADER_UNUSED_KHR));
        vk::RayTracingShaderGroupCreateInfoKHR::default()
            .ty(kind)
            .general_shader(general)
            .intersection_shader(intersection)
            .any_hit_shader(any_hit)
            .closest_hit_shader(closest_hit)
    };
    groups(program).iter().map(info).collect()
}

/// Where each record of a program's shader binding table lies, on one device.
///
/// Get the [`handle_bytes`](Self::handle_bytes) of all the pipeline's groups, [`fill`](Self::fill)
/// a buffer with them, and pass its [`regions`](Self::regions) to `cmd_trace_rays`.
#[derive(Clone, Debug)]
pub struct TableLayout {
    handle_size: usize,
    stride: usize,
    /// The offset and the number of records of each region: ray generation, miss, hit, callable.
    regions: [(usize, usize); 4],
    size: usize,
}

impl TableLayout {
    /// Lays out the table of `program` for a device with `properties`.
    pub fn new(
        program: &Reflection,
        properties: &vk::PhysicalDeviceRayTracingPipelinePropertiesKHR,
    ) -> Self {
        let mut counts = [0; 4];
        for group in groups(program) {
            counts[match group {
                ShaderGroup::RayGeneration(_) => 0,
                ShaderGroup::Miss(_) => 1,
                ShaderGroup::Hit { .. } => 2,
                ShaderGroup::Callable(_) => 3,
            }] += 1;
        }
        let aligned =
            |size: usize, alignment: u32| size.next_multiple_of(alignment.max(1) as usize);
        let handle_size = properties.shader_group_handle_size as usize;
        let (stride, mut size) =
            (aligned(handle_size, properties.shader_group_handle_alignment), 0);
        let regions = counts.map(|count| {
            let offset = aligned(size, properties.shader_group_base_alignment);
            size = offset + count * stride;
            (offset, count)
        });
        Self { handle_size, stride, regions, size }
    }

    /// Returns the number of groups, and the size of all their handles, as
    /// `get_ray_tracing_shader_group_handles` takes them.
    pub fn handle_bytes(&self) -> (u32, usize) {
        let count: usize = self.regions.iter().map(|region| region.1).sum();
        (count as u32, count * self.handle_size)
    }

    /// Returns the contents of the table's buffer, or `None` unless `handles` are those of all the
    /// groups.
    pub fn fill(&self, handles: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = (handles.len() == self.handle_bytes().1).then(|| vec![0; self.size])?;
        let offsets = self
            .regions
            .iter()
            .flat_map(|&(first, count)| (0..count).map(move |index| first + index * self.stride));
        for (offset, handle) in offsets.zip(handles.chunks(self.handle_size.max(1))) {
            bytes[offset..][..handle.len()].copy_from_slice(handle);
        }
        Some(bytes)
    }

    /// Returns the ray generation, miss, hit and callable regions of the table at `address`, which
    /// must be a multiple of the device's `shader_group_base_alignment`.
    pub fn regions(&self, address: vk::DeviceAddress) -> [vk::StridedDeviceAddressRegionKHR; 4] {
        self.regions.map(|(offset, count)| match count {
            0 => vk::StridedDeviceAddressRegionKHR::default(),
            _ => vk::StridedDeviceAddressRegionKHR {
                device_address: address + offset as u64,
                stride: self.stride as u64,
                size: (count * self.stride) as u64,
            },
        })
    }
}
