//! Runs a test's work on a device for its program, or checks the error that names what is lacking.

use clsl::bytemuck::{self, Pod};
use clsl::{Feature, Reflection};
use wgpu::util::DeviceExt;

use crate::spirv_tools;
use crate::vulkan::{self, Binding, Draw, Placed};
use crate::webgpu::{self, Gpu};

/// All that lavapipe lacks since Mesa 25. It must run the rest, so that no test goes idle
/// unnoticed.
const LACKED_BY_LAVAPIPE: [Feature; 3] =
    [Feature::Barycentrics, Feature::ShadingRate, Feature::PrimitiveShadingRate];

pub fn is_lavapipe() -> bool {
    vulkan::gpu().name.starts_with("llvmpipe")
}

pub fn is_new_lavapipe() -> bool {
    is_lavapipe() && vulkan::vk::api_version_major(vulkan::gpu().driver_version) >= 25
}

/// Runs `work` on a Vulkan device for `program`, whose reflection must list what is `needed`.
#[track_caller]
pub fn on_vulkan(program: &Reflection, needed: &[Feature], work: impl FnOnce()) {
    let listed = program.features();
    assert!(needed.iter().all(|it| listed.contains(it)), "the reflection lists {listed:?}");
    program.shaders().iter().for_each(|shader| spirv_tools::assert_valid(shader.spirv));
    let missing = vulkan::on_device_for(program, work);
    if !missing.is_empty() {
        println!("{} lacks {missing:?} for {}", vulkan::gpu().name, program.name());
        assert!(missing.iter().any(|it| needed.contains(it)), "the device lacks {missing:?}");
        assert!(!is_new_lavapipe() || missing.iter().all(|it| LACKED_BY_LAVAPIPE.contains(it)));
    }
}

/// Runs `work` on a wgpu device for `program`, which must ask for what is `needed`.
#[track_caller]
pub fn on_wgpu(program: &Reflection, needed: wgpu::Features, work: impl FnOnce(&Gpu)) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let text = program.wgsl().unwrap().text;
    let module = naga::front::wgsl::parse_str(text).map_err(|it| it.emit_to_string(text));
    let module = module.unwrap_or_else(|complaint| panic!("{text}\n{complaint}"));
    if let Err(it) = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module) {
        panic!("{text}\n{}", it.emit_to_string(text));
    }
    let names = |error: &clsl::wgpu::Error, features: wgpu::Features| {
        features.iter_names().all(|(name, _)| error.to_string().contains(&format!("::{name},")))
    };
    let refusal = clsl::wgpu::shader_module(&webgpu::plain_gpu().device, program).unwrap_err();
    assert!(names(&refusal, needed), "{refusal}");
    match webgpu::gpu_for(program) {
        Ok(gpu) => work(&gpu),
        Err(error) => {
            println!("{error}");
            let lacking = needed - webgpu::plain_gpu().adapter.features();
            assert!(!lacking.is_empty() && names(&error, lacking), "{error}");
            assert!(
                !is_new_lavapipe() || lacking == wgpu::Features::SHADER_BARYCENTRICS,
                "{error}"
            );
        }
    }
}

/// Checks that `program` has no WGSL, for a reason that names `what`.
#[track_caller]
pub fn assert_not_on_wgpu(program: &Reflection, what: &str) {
    let refusal = clsl::wgpu::shader_module(&webgpu::plain_gpu().device, program).unwrap_err();
    assert!(refusal.to_string().contains(what), "{refusal}");
}

pub fn values<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// One triangle of `program`, into a row of `width` pixels.
pub fn draw_of(program: &Reflection, width: u32) -> Draw<'static> {
    let stages = Vec::from_iter(program.shaders().iter().map(|it| (it.stage, it.spirv)));
    Draw::new(&stages, [width, 1])
}

/// The pixels of the first target of `draw`.
pub fn drawn<T: Pod>(draw: &Draw, bindings: &mut [Binding]) -> Vec<T> {
    values(&vulkan::draw(draw, bindings)[0])
}

/// A texture of one row, in as many layers as `texels` fill.
pub fn texture<T: Pod>(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    width: u32,
    texels: &[T],
) -> wgpu::Texture {
    let depth_or_array_layers = texels.len() as u32 / width;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: 1, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let bytes = bytemuck::cast_slice(texels);
    gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes)
}

/// What `record` draws into a row of `width` pixels of 16 bytes, for each of so many `views`.
pub fn picture<T: Pod>(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    [width, views]: [u32; 2],
    record: impl FnOnce(&mut wgpu::RenderPass<'static>),
) -> Vec<T> {
    let blank = vec![[0u32; 4]; (width * views) as usize];
    let target = texture(gpu, format, wgpu::TextureUsages::RENDER_ATTACHMENT, width, &blank);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        multiview_mask: std::num::NonZero::new((1 << views) - 1).filter(|_| views > 1),
        ..Default::default()
    });
    record(&mut pass.forget_lifetime());
    gpu.queue.submit([encoder.finish()]);
    values(&webgpu::read_texture(&gpu.device, &target))
}

/// Builds a top-level acceleration structure on wgpu.
pub fn scene(gpu: &Gpu, placed: &[Placed]) -> wgpu::Tlas {
    let mut tlas = gpu.device.create_tlas(&wgpu::CreateTlasDescriptor {
        label: None,
        max_instances: placed.len() as u32,
        flags: wgpu::AccelerationStructureFlags::empty(),
        update_mode: wgpu::AccelerationStructureUpdateMode::Build,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (index, each) in placed.iter().enumerate() {
        let blas = bottom_level(&gpu.device, &mut encoder, each);
        let (instance, flags) = (&each.instance, wgpu::AccelerationStructureInstanceFlags::empty());
        let (data, mask) = (instance.custom_data, instance.mask);
        tlas[index] =
            Some(wgpu::TlasInstance::new(&blas, each.rows(), data, mask, each.hit_group, flags));
    }
    encoder.build_acceleration_structures([], [&tlas]);
    gpu.queue.submit([encoder.finish()]);
    tlas
}

fn bottom_level(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    placed: &Placed,
) -> wgpu::Blas {
    use wgpu::{AccelerationStructureGeometryFlags as Flags, BlasGeometrySizeDescriptors as Sizes};
    let input = |contents: &[u8]| {
        let usage = wgpu::BufferUsages::BLAS_INPUT;
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let mut build = |sizes, geometry| {
        let descriptor = wgpu::CreateBlasDescriptor {
            label: None,
            flags: wgpu::AccelerationStructureFlags::empty(),
            update_mode: wgpu::AccelerationStructureUpdateMode::Build,
        };
        let blas = device.create_blas(&descriptor, sizes);
        encoder
            .build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], []);
        blas
    };
    let (primitive_count, flags) = (placed.boxes.len() as u32, Flags::empty());
    let size = &wgpu::BlasAABBGeometrySizeDescriptor { primitive_count, flags };
    let aabb_buffer = &input(bytemuck::cast_slice(&placed.boxes));
    let parts = Vec::from_iter(placed.instance.geometries.iter().map(|geometry| {
        let size = wgpu::BlasTriangleGeometrySizeDescriptor {
            vertex_format: wgpu::VertexFormat::Float32x3,
            vertex_count: 3 * geometry.triangles.len() as u32,
            index_format: None,
            index_count: None,
            flags: if geometry.is_opaque {
                Flags::OPAQUE
            } else {
                Flags::NO_DUPLICATE_ANY_HIT_INVOCATION
            },
        };
        (size, input(bytemuck::cast_slice(&geometry.triangles)))
    }));
    if primitive_count > 0 {
        let boxes = wgpu::BlasAabbGeometry { size, stride: 24, aabb_buffer, primitive_offset: 0 };
        let sizes = Sizes::AABBs { descriptors: vec![size.clone()] };
        return build(sizes, wgpu::BlasGeometries::AabbGeometries(vec![boxes]));
    }
    let triangles = parts.iter().map(|(size, vertex_buffer)| wgpu::BlasTriangleGeometry {
        size,
        vertex_buffer,
        first_vertex: 0,
        vertex_stride: 12,
        index_buffer: None,
        first_index: None,
        transform_buffer: None,
        transform_buffer_offset: None,
    });
    let sizes = Sizes::Triangles { descriptors: parts.iter().map(|it| it.0.clone()).collect() };
    build(sizes, wgpu::BlasGeometries::TriangleGeometries(triangles.collect()))
}
