//! Builds the acceleration structures of a scene.

use glam::Mat4;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{AccelerationStructureFlags, AccelerationStructureGeometryFlags};

use super::room::{Object, numbered};

const FLAGS: AccelerationStructureFlags = AccelerationStructureFlags::PREFER_FAST_TRACE;
const MODE: wgpu::AccelerationStructureUpdateMode = wgpu::AccelerationStructureUpdateMode::Build;

/// The top-level structure, with an instance for each of `objects`.
pub fn build(device: &wgpu::Device, queue: &wgpu::Queue, objects: &[Object]) -> wgpu::Tlas {
    let mut scene = device.create_tlas(&wgpu::CreateTlasDescriptor {
        label: None,
        max_instances: objects.len() as u32,
        flags: FLAGS,
        update_mode: MODE,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    for (index, (custom_data, object)) in numbered(objects).enumerate() {
        let rows = Mat4::from(object.transform).transpose().to_cols_array();
        let mut instance = wgpu::TlasInstance::from_blas_transformed(
            &bottom_level(device, &mut encoder, object),
            std::array::from_fn(|at| rows[at]),
        );
        instance.custom_data = custom_data;
        scene[index] = Some(instance);
    }
    encoder.build_acceleration_structures([], [&scene]);
    queue.submit([encoder.finish()]);
    scene
}

fn bottom_level(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    object: &Object,
) -> wgpu::Blas {
    let size = wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: 3 * object.triangles.len() as u32,
        index_format: None,
        index_count: None,
        flags: match object.is_opaque() {
            true => AccelerationStructureGeometryFlags::OPAQUE,
            false => AccelerationStructureGeometryFlags::empty(),
        },
    };
    let blas = device.create_blas(
        &wgpu::CreateBlasDescriptor { label: None, flags: FLAGS, update_mode: MODE },
        wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![size.clone()] },
    );
    let vertices = device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: clsl::bytemuck::cast_slice(&object.triangles),
        usage: wgpu::BufferUsages::BLAS_INPUT,
    });
    let geometry = wgpu::BlasGeometries::TriangleGeometries(vec![wgpu::BlasTriangleGeometry {
        size: &size,
        vertex_buffer: &vertices,
        first_vertex: 0,
        vertex_stride: size_of::<[f32; 3]>() as u64,
        index_buffer: None,
        first_index: None,
        transform_buffer: None,
        transform_buffer_offset: None,
    }]);
    encoder.build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], []);
    blas
}
