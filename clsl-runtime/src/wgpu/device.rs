//! The features and limits that a program asks of a device.

use super::Error;
use crate::{
    Binding, BindingKind, Group, Layout, ParameterKind, Reflection, Stage, Step, WgpuFeature,
};

/// Whether this is built for a browser, where we ask for no immediates because WebGPU has none.
const IS_WEB: bool = cfg!(target_family = "wasm");

/// Returns the wgpu features that `program` needs. In a browser, its push constants need none.
pub fn required_features(program: &Reflection) -> wgpu::Features {
    features(program, IS_WEB)
}

fn features(program: &Reflection, has_push_buffer: bool) -> wgpu::Features {
    let all = program.wgsl().map_or(&[][..], |wgsl| wgsl.features).iter();
    let needed = all.filter(|&&it| !(has_push_buffer && it == WgpuFeature::Immediates));
    needed.fold(wgpu::Features::empty(), |all, &feature| all | feature.into())
}

/// The uniform buffer that holds `program`'s push constants, if `device` has no room for them as
/// immediates.
pub(super) fn push_buffer_on(device: &wgpu::Device, program: &Reflection) -> Option<Binding> {
    let has_room = program.push_range()?.size <= device.limits().max_immediate_size
        && device.features().contains(wgpu::Features::IMMEDIATES);
    push_buffer(program).filter(|_| !has_room)
}

/// Where such a buffer is bound: alone in one of the four groups that every device has, or else
/// last in the group that is likely to change least often.
fn push_buffer(program: &Reflection) -> Option<Binding> {
    let (range, bindings) = (program.push_range()?, program.wgsl().ok()?.bindings);
    let of = |group| bindings.iter().filter(move |it| it.group == group);
    let is_free = |&&group: &&Group| of(group).next().is_none();
    let can_host = |&&group: &&Group| {
        let mut given = program.parameters().iter().filter(|it| it.is_needed);
        given.any(|it| it.kind == ParameterKind::Group(group))
            && of(group).all(|it| it.count.is_none())
    };
    let (promised, others) = Group::ALL.split_at(4);
    let group = *(promised.iter().rfind(is_free))
        .or_else(|| promised.iter().find(can_host))
        .or_else(|| others.iter().find(is_free))?;
    let number = of(group).next_back().map_or(0, |last| last.number + 1);
    Some(Binding::new(group, number, BindingKind::UniformBlock, range.stages).with(None, true))
}

/// Returns an error unless `available`, the features of an adapter or a device, includes all that
/// `program` needs.
pub fn check_features(program: &Reflection, available: wgpu::Features) -> Result<(), Error> {
    check_missing(program, required_features(program) - available)
}

fn check_missing(program: &Reflection, missing: wgpu::Features) -> Result<(), Error> {
    if missing.is_empty() {
        Ok(())
    } else {
        Err(Error::MissingFeatures { program: program.name(), missing })
    }
}

/// Returns a descriptor that requests the features and limits that `programs` need.
///
/// The limits start from WebGPU's defaults, and are raised where necessary. In a browser they start
/// from WebGL2's instead, because a WebGPU device there gets the defaults whether or not you
/// request them.
///
/// wgpu calls mesh shaders and ray tracing experimental. To use them, set the descriptor's
/// `experimental_features` as well, which takes an `unsafe` block.
pub fn device_descriptor(programs: &[&Reflection]) -> wgpu::DeviceDescriptor<'static> {
    let least = match IS_WEB {
        true => wgpu::Limits::downlevel_webgl2_defaults(),
        false => wgpu::Limits::defaults(),
    };
    wgpu::DeviceDescriptor {
        required_features: programs
            .iter()
            .fold(wgpu::Features::empty(), |all, program| all | required_features(program)),
        required_limits: required_limits(programs, least),
        ..Default::default()
    }
}

/// Returns the limits `least`, raised only where `programs` need more.
pub fn required_limits(programs: &[&Reflection], mut least: wgpu::Limits) -> wgpu::Limits {
    let promised = wgpu::Limits::defaults();
    // A program does not show how far it is dispatched or how long its arrays are. So where the
    // limits start with no compute or no storage at all, as WebGL2's do, it gets WebGPU's.
    if least.max_compute_workgroups_per_dimension == 0
        && programs.iter().any(|it| it.kind() == crate::PipelineKind::Compute)
    {
        least.max_compute_workgroups_per_dimension = promised.max_compute_workgroups_per_dimension;
    }
    let mut bindings = programs.iter().flat_map(|it| it.bindings());
    if least.max_storage_buffer_binding_size == 0
        && bindings.any(|it| matches!(it.kind, BindingKind::StorageBuffer(_)))
    {
        least.max_storage_buffer_binding_size = promised.max_storage_buffer_binding_size;
    }
    for program in programs {
        raise(&mut least, program, push_buffer(program).filter(|_| IS_WEB));
    }
    least
}

pub(super) fn check_device(
    program: &Reflection,
    device: &wgpu::Device,
    push_buffer: Option<Binding>,
) -> Result<(), Error> {
    check_missing(program, features(program, push_buffer.is_some()) - device.features())?;
    let (limits, mut outcome) = (device.limits(), Ok(()));
    let mut wanted = limits.clone();
    raise(&mut wanted, program, push_buffer);
    wanted.check_limits_with_fail_fn(&limits, true, |limit, needed, available| {
        outcome = Err(Error::LowLimit { program: program.name(), limit, needed, available });
    });
    outcome
}

pub(super) fn immediate_size(program: &Reflection, push_buffer: Option<Binding>) -> u32 {
    program.push_range().filter(|_| push_buffer.is_none()).map_or(0, |range| range.size)
}

/// Raises each of `limits` that is too low for `program`.
fn raise(limits: &mut wgpu::Limits, program: &Reflection, push_buffer: Option<Binding>) {
    use BindingKind::*;
    let bindings =
        [program.wgsl().map_or(&[][..], |wgsl| wgsl.bindings), push_buffer.as_slice()].concat();
    let stages = program.wgsl().map(|wgsl| wgsl.limits).unwrap_or_default();
    let seen_by = |stage, is: fn(BindingKind) -> bool, is_array: bool| -> u32 {
        let seen = bindings.iter().filter(|it| it.stages.contains(stage) && is(it.kind));
        seen.filter(|it| it.count.is_some() == is_array).map(|it| it.count.unwrap_or(1)).sum()
    };
    let most = |is, is_array| {
        Stage::ALL.iter().map(|&stage| seen_by(stage, is, is_array)).max().unwrap_or(0)
    };
    let dynamic = |is: fn(BindingKind) -> bool| {
        bindings.iter().filter(|it| it.dynamic && is(it.kind)).count() as u32
    };
    let highest = |of: fn(&Binding) -> u32| bindings.iter().map(|it| of(it) + 1).max().unwrap_or(0);
    let is_uniform = |kind| matches!(kind, UniformBlock | Zero);
    let is_storage = |kind| matches!(kind, StorageBuffer(_) | Tables | Length { .. });
    let is_buffer = |kind| {
        matches!(
            kind,
            UniformBlock | Zero | StorageBuffer(_) | Tables | Length { .. } | AccelerationStructure
        )
    };
    let is_image = |kind| matches!(kind, Image(..) | AtomicImage(..));
    let is_sampler = |kind| matches!(kind, Sampler { .. } | SharedSampler(_));
    let buffers = || program.vertex_buffers(Step::Vertex);
    let locations = buffers().flat_map(|buffer| buffer.attributes()).map(|it| it.location + 1);
    let (slots, groups) = (buffers().count() as u32, highest(|it| it.group.index()));
    // A group that no stage reads is still set.
    let groups = program.bindings().last().map_or(0, |it| it.group.index() + 1).max(groups);
    let is_compute = program.kind() == crate::PipelineKind::Compute;
    let [x, y, z] = program.workgroup_size().filter(|_| is_compute).unwrap_or_default();
    let needs = [
        (&mut limits.max_immediate_size, immediate_size(program, push_buffer)),
        (&mut limits.max_bind_groups, groups),
        (&mut limits.max_bind_groups_plus_vertex_buffers, groups + slots),
        (&mut limits.max_bindings_per_bind_group, highest(|it| it.number)),
        (&mut limits.max_binding_array_elements_per_shader_stage, most(|_| true, true)),
        (&mut limits.max_binding_array_sampler_elements_per_shader_stage, most(is_sampler, true)),
        (&mut limits.max_uniform_buffers_per_shader_stage, most(is_uniform, false)),
        (&mut limits.max_storage_buffers_per_shader_stage, most(is_storage, false)),
        (
            &mut limits.max_storage_buffers_in_vertex_stage,
            seen_by(Stage::Vertex, is_storage, false),
        ),
        (
            &mut limits.max_storage_buffers_in_fragment_stage,
            seen_by(Stage::Fragment, is_storage, false),
        ),
        (&mut limits.max_storage_textures_per_shader_stage, most(is_image, false)),
        (&mut limits.max_storage_textures_in_vertex_stage, seen_by(Stage::Vertex, is_image, false)),
        (
            &mut limits.max_storage_textures_in_fragment_stage,
            seen_by(Stage::Fragment, is_image, false),
        ),
        (
            &mut limits.max_sampled_textures_per_shader_stage,
            most(|it| matches!(it, SeparateTexture { .. }), false),
        ),
        (
            &mut limits.max_acceleration_structures_per_shader_stage,
            most(|it| it == AccelerationStructure, false),
        ),
        (&mut limits.max_samplers_per_shader_stage, most(is_sampler, false)),
        (
            &mut limits.max_buffers_and_acceleration_structures_per_shader_stage,
            most(is_buffer, false).max(seen_by(Stage::Vertex, is_buffer, false) + slots),
        ),
        (&mut limits.max_dynamic_uniform_buffers_per_pipeline_layout, dynamic(is_uniform)),
        (&mut limits.max_dynamic_storage_buffers_per_pipeline_layout, dynamic(is_storage)),
        (&mut limits.max_vertex_buffers, slots),
        (&mut limits.max_vertex_attributes, locations.max().unwrap_or(0)),
        (
            &mut limits.max_vertex_buffer_array_stride,
            buffers().map(|it| it.stride).max().unwrap_or(0),
        ),
        (&mut limits.max_inter_stage_shader_variables, stages.inter_stage_variables),
        (&mut limits.max_color_attachments, stages.color_attachments),
        (&mut limits.max_compute_workgroup_storage_size, stages.workgroup_storage_size),
        (&mut limits.max_compute_invocations_per_workgroup, x * y * z),
        (&mut limits.max_compute_workgroup_size_x, x),
        (&mut limits.max_compute_workgroup_size_y, y),
        (&mut limits.max_compute_workgroup_size_z, z),
    ];
    for (limit, needed) in needs {
        *limit = needed.max(*limit);
    }
    super::feature_limits::raise(limits, program);
    let blocks = Group::ALL.iter().map(|&group| u64::from(program.uniform_block_size(group)));
    limits.max_uniform_buffer_binding_size =
        blocks.fold(limits.max_uniform_buffer_binding_size, u64::max);
    let tables = program.wgsl().map_or(0, |wgsl| size_of_val(wgsl.tables) as u64);
    let contents = program.resources().iter().map(|it| match it.ty {
        crate::Type::Buffers(&each, _) => each,
        whole => whole,
    });
    let contents = contents.map(|ty| ty.size(Layout::Std430).into());
    let largest = contents.fold(tables, u64::max);
    limits.max_storage_buffer_binding_size = limits.max_storage_buffer_binding_size.max(largest);
    limits.max_buffer_size = limits.max_buffer_size.max(largest);
}

impl From<WgpuFeature> for wgpu::Features {
    fn from(feature: WgpuFeature) -> Self {
        match feature {
            WgpuFeature::Immediates => Self::IMMEDIATES,
            WgpuFeature::TextureBindingArray => Self::TEXTURE_BINDING_ARRAY,
            WgpuFeature::SampledTextureAndStorageBufferArrayNonUniformIndexing => {
                Self::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING
            }
            WgpuFeature::PrimitiveIndex => Self::PRIMITIVE_INDEX,
            WgpuFeature::TextureAdapterSpecificFormatFeatures => {
                Self::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
            }
            WgpuFeature::TextureFormat16BitNorm => Self::TEXTURE_FORMAT_16BIT_NORM,
            WgpuFeature::VertexWritableStorage => Self::VERTEX_WRITABLE_STORAGE,
            WgpuFeature::ClipDistances => Self::CLIP_DISTANCES,
            WgpuFeature::DualSourceBlending => Self::DUAL_SOURCE_BLENDING,
            WgpuFeature::ShaderEarlyDepthTest => Self::SHADER_EARLY_DEPTH_TEST,
            WgpuFeature::Subgroup => Self::SUBGROUP,
            WgpuFeature::ShaderF16 => Self::SHADER_F16,
            WgpuFeature::ShaderInt64 => Self::SHADER_INT64,
            WgpuFeature::ShaderInt64AtomicAllOps => Self::SHADER_INT64_ATOMIC_ALL_OPS,
            WgpuFeature::ShaderFloat32Atomic => Self::SHADER_FLOAT32_ATOMIC,
            WgpuFeature::TextureAtomic => Self::TEXTURE_ATOMIC,
            WgpuFeature::BufferBindingArray => Self::BUFFER_BINDING_ARRAY,
            WgpuFeature::StorageResourceBindingArray => Self::STORAGE_RESOURCE_BINDING_ARRAY,
            WgpuFeature::StorageTextureArrayNonUniformIndexing => {
                Self::STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING
            }
            WgpuFeature::PartiallyBoundBindingArray => Self::PARTIALLY_BOUND_BINDING_ARRAY,
            WgpuFeature::Multiview => Self::MULTIVIEW,
            WgpuFeature::ShaderDrawIndex => Self::SHADER_DRAW_INDEX,
            WgpuFeature::ShaderBarycentrics => Self::SHADER_BARYCENTRICS,
            WgpuFeature::ExperimentalMeshShader => Self::EXPERIMENTAL_MESH_SHADER,
            WgpuFeature::ExperimentalMeshShaderMultiview => {
                Self::EXPERIMENTAL_MESH_SHADER_MULTIVIEW
            }
            WgpuFeature::ExperimentalMeshShaderPoints => Self::EXPERIMENTAL_MESH_SHADER_POINTS,
            WgpuFeature::ExperimentalRayQuery => Self::EXPERIMENTAL_RAY_QUERY,
            WgpuFeature::ExperimentalRayTracingPipelines => {
                Self::EXPERIMENTAL_RAY_TRACING_PIPELINES
            }
        }
    }
}
