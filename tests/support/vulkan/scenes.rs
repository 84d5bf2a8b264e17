//! Builds acceleration structures.

use ash::vk;
use clsl::bytemuck::cast_slice;
use clsl_core::execute::Instance;

use super::job::Job;

/// An instance, with what the executor's scenes lack.
#[derive(Clone)]
pub struct Placed {
    pub instance: Instance,
    /// The least and the greatest corner of each box. If there are any, they replace its triangles.
    pub boxes: Vec<[[f32; 3]; 2]>,
    pub hit_group: u32,
}

impl Placed {
    /// Its transform, as both APIs take it.
    pub fn rows(&self) -> [f32; 12] {
        std::array::from_fn(|index| self.instance.transform[index % 4][index / 4])
    }
}

impl From<Instance> for Placed {
    fn from(instance: Instance) -> Self {
        Self { instance, boxes: Vec::new(), hit_group: 0 }
    }
}

/// A geometry, and how many primitives it has.
type Part = (vk::AccelerationStructureGeometryKHR<'static>, usize);

impl Job {
    /// Records the building of a top-level structure.
    pub fn scene(&mut self, placed: &[Placed]) -> vk::AccelerationStructureKHR {
        let mut records: Vec<u32> = Vec::new();
        for each in placed {
            let parts = self.geometries(each);
            let (_, address) = self.build(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, &parts);
            let Instance { custom_data, mask, .. } = each.instance;
            records.extend(each.rows().map(f32::to_bits));
            records.extend([custom_data | u32::from(mask) << 24, each.hit_group]);
            records.extend([address as u32, (address >> 32) as u32]);
        }
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
            .data(self.input(cast_slice(&records)));
        let all = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
        self.build(vk::AccelerationStructureTypeKHR::TOP_LEVEL, &[(all, placed.len())]).0
    }

    fn input(&mut self, bytes: &[u8]) -> vk::DeviceOrHostAddressConstKHR {
        let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        vk::DeviceOrHostAddressConstKHR { device_address: self.addressed(bytes, usage).1 }
    }

    fn geometries(&mut self, placed: &Placed) -> Vec<Part> {
        use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryFlagsKHR as Flags};
        let part = vk::AccelerationStructureGeometryKHR::default();
        if !placed.boxes.is_empty() {
            let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                .data(self.input(cast_slice(&placed.boxes)))
                .stride(24);
            let part = part.geometry_type(vk::GeometryTypeKHR::AABBS).geometry(Data { aabbs });
            return vec![(part, placed.boxes.len())];
        }
        let each = placed.instance.geometries.iter().map(|geometry| {
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(self.input(cast_slice(&geometry.triangles)))
                .vertex_stride(12)
                .max_vertex(3 * geometry.triangles.len() as u32 - 1)
                .index_type(vk::IndexType::NONE_KHR);
            let flags = match geometry.is_opaque {
                true => Flags::OPAQUE,
                false => Flags::NO_DUPLICATE_ANY_HIT_INVOCATION,
            };
            let part = part.geometry_type(vk::GeometryTypeKHR::TRIANGLES).flags(flags);
            (part.geometry(Data { triangles }), geometry.triangles.len())
        });
        each.collect()
    }

    fn build(
        &mut self,
        level: vk::AccelerationStructureTypeKHR,
        parts: &[Part],
    ) -> (vk::AccelerationStructureKHR, vk::DeviceAddress) {
        let api = ash::khr::acceleration_structure::Device::new(&self.gpu.instance, self.device);
        let (geometries, counts): (Vec<_>, Vec<_>) =
            parts.iter().map(|&(geometry, count)| (geometry, count as u32)).unzip();
        let range =
            |&count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        let ranges = Vec::from_iter(counts.iter().map(range));
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .geometries(&geometries);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: the job owns each buffer and the structure, and its command buffer is recording.
        unsafe {
            let place = vk::AccelerationStructureBuildTypeKHR::DEVICE;
            api.get_acceleration_structure_build_sizes(place, &info, &counts, &mut sizes);
            let size = sizes.acceleration_structure_size;
            let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR;
            let buffer = self.addressed(&vec![0; size as usize], usage).0.handle;
            let new = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer).size(size);
            let made = api.create_acceleration_structure(&new.ty(level), None).unwrap();
            let scratch = vec![0; sizes.build_scratch_size as usize + 1];
            let device_address = self.addressed(&scratch, vk::BufferUsageFlags::STORAGE_BUFFER).1;
            let info = info
                .dst_acceleration_structure(made)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
            api.cmd_build_acceleration_structures(self.commands, &[info], &[&ranges]);
            self.barrier();
            let which = vk::AccelerationStructureDeviceAddressInfoKHR::default();
            let address =
                api.get_acceleration_structure_device_address(&which.acceleration_structure(made));
            self.at_end(move || api.destroy_acceleration_structure(made, None));
            (made, address)
        }
    }
}
