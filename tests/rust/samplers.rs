//! Samplers that are bound apart from their textures, and arrays of them.

use clsl::cpu::{self, Run};
use clsl::packed::Float16;
use clsl::wgpu::{BindGroup, ComputePipeline, Storage, Texture};
use clsl::{BindingKind, ImageFormat, SamplerKind};
use wgpu::{AddressMode, FilterMode, TextureFormat};

use crate::typed_runs::{bytes, dispatch, texture};
use crate::vulkan::Rig;
use crate::vulkan::{self, Sampler, vk};
use crate::webgpu::{self, gpu};

clsl::clsl! {
    (define-bind-group filters :frame
      (*smooth* :sampler :binding 7) (*sharp* :sampler :filterable nil) (*nearer* :sampler-shadow)
      (*ramp* :sampler2d :sampler nil :binding 3))
    (define-function read-through ((map :sampler2d) (how :sampler))
      (x (sample map (vec2 0.375) :sampler how)))

    (define-shader pair (:compute :workgroup-size (1))
        (&uniform (own :sampler2d) (depths :sampler2d-shadow :sampler nil)
                  (found (:array :float 7) :storage :read-write))
      (setf found (vector (read-through *ramp* *smooth*) (read-through *ramp* *sharp*)
                          (x (fetch *ramp* (ivec2 1 0)))
                          (y (gather *ramp* (vec2 0.5) :sampler *sharp*))
                          (x (sample own (vec2 0.375))) (read-through own *smooth*)
                          (sample depths (vec2 0.75) :compare 0.5 :sampler *nearer*))))
    (define-program pair :compute pair)

    (define-shader choose (:compute :workgroup-size (4))
        (&uniform (ways (:array :sampler 2)) (ramp :sampler2d :sampler nil)
                  (found (:array :float 8) :storage :read-write :group :draw))
      (let* ((at (int (local-invocation-index))) (next (1- at)))
        (setf (aref found at) (read-through ramp (aref ways next))
              (aref found (+ at 4))
              (x (sample ramp (vec2 (progn (decf next) 0.375)) :sampler (aref ways next))))))
    (define-program choose :compute choose)
}

/// Read a quarter of the way from the first texel to the second.
const PAIRED: [f32; 7] = [2.0, 1.0, 5.0, 5.0, 1.0, 2.0, 1.0];

/// For the indices from -1 to 2, and then from -2 to 1. One that is out of range gives zero.
const CHOSEN: [f32; 8] = [0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 1.0, 2.0];

const DEPTHS: [u16; 2] = [0, u16::MAX];

fn ramp() -> Vec<u8> {
    bytes(&[1.0, 5.0].map(Float16::new)).into()
}

fn on_wgpu(filter: FilterMode, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    let address_mode_u = AddressMode::Repeat;
    let descriptor = wgpu::SamplerDescriptor {
        mag_filter: filter,
        min_filter: filter,
        compare,
        address_mode_u,
        ..Default::default()
    };
    gpu().device.create_sampler(&descriptor)
}

fn on_vulkan(rig: &mut Rig, filter: vk::Filter, compare: Option<vk::CompareOp>) -> vk::Sampler {
    rig.job.sampler(Sampler { filter, compare, ..Default::default() })
}

fn on_cpu(filter: cpu::Filter, compare: Option<cpu::Comparison>) -> cpu::Sampler {
    cpu::Sampler { filter, compare, ..Default::default() }
}

#[test]
fn a_texture_with_no_sampler_is_bound_alone_on_both_targets() {
    for bindings in [filters::LAYOUT.bindings(), filters::LAYOUT.wgsl().unwrap().bindings] {
        let kinds = Vec::from_iter(bindings.iter().map(|it| (it.number, it.kind)));
        let [sharp, nearer, ramp, smooth] = kinds[..] else { panic!("{kinds:?}") };
        assert_eq!(sharp, (1, BindingKind::SharedSampler(SamplerKind::NonFiltering)));
        assert_eq!(nearer, (2, BindingKind::SharedSampler(SamplerKind::Comparison)));
        assert!(matches!(ramp, (3, BindingKind::SeparateTexture { filterable: true, .. })));
        assert_eq!(smooth, (7, BindingKind::SharedSampler(SamplerKind::Filtering)));
    }
}

#[test]
fn one_texture_is_read_through_several_samplers_on_wgpu() {
    webgpu::check(pair::WGSL);
    let (device, ramp) = (&gpu().device, &texture(TextureFormat::R16Float, 2, &ramp()));
    let (smooth, sharp) = (&on_wgpu(FilterMode::Linear, None), &on_wgpu(FilterMode::Nearest, None));
    let nearer = &on_wgpu(FilterMode::Nearest, Some(wgpu::CompareFunction::Less));
    let depths =
        &Texture::new(texture(TextureFormat::Depth16Unorm, 2, bytes(&DEPTHS)).texture()).unwrap();
    let found = &Storage::zeroed(device).unwrap();
    let groups = (
        &BindGroup::new(device, filters::Bindings { smooth, sharp, nearer, ramp }),
        &BindGroup::new(device, pair::MaterialBindings { own: ramp.sampled(sharp), depths, found }),
    );
    dispatch(&ComputePipeline::new(device, pair::PROGRAM).unwrap(), groups);
    assert_eq!(found.read(device, &gpu().queue), Ok(PAIRED));
}

#[test]
fn one_texture_is_read_through_several_samplers_on_vulkan() {
    crate::spirv::assert_valid(pair::COMPUTE_SPIRV);
    let rig = &mut Rig::new(&pair::PROGRAM);
    let (smooth, sharp) =
        (&on_vulkan(rig, vk::Filter::LINEAR, None), &on_vulkan(rig, vk::Filter::NEAREST, None));
    let nearer = &on_vulkan(rig, vk::Filter::NEAREST, Some(vk::CompareOp::LESS));
    let ramp = &rig.texture(vk::Format::R16_SFLOAT, 2, &ramp());
    let (depths, (found, read)) =
        (&rig.texture(vk::Format::D16_UNORM, 2, bytes(&DEPTHS)), rig.output(7));
    let frame = rig.set(filters::Bindings { smooth, sharp, nearer, ramp });
    let material =
        rig.set(pair::MaterialBindings { own: ramp.sampled(sharp), depths, found: &found });
    rig.run(pair::PROGRAM, (&frame, &material)).unwrap();
    assert_eq!(read(rig), PAIRED);
}

#[test]
fn samplers_and_arrays_of_them_work_on_the_cpu() {
    let ramp =
        cpu::Image::from_bytes(cpu::Extent::flat(2, 1), ImageFormat::R16Float, &ramp()).unwrap();
    let depths = cpu::Image::from_fn([2, 1], |x, _| [x as f32; 4]).unwrap();
    let (smooth, sharp) = (on_cpu(cpu::Filter::Linear, None), on_cpu(cpu::Filter::Nearest, None));
    let (mut paired, mut chosen) = ([0.0; 7], [0.0; 8]);
    (Run::new().sampler("*smooth*", smooth).sampler("*sharp*", sharp))
        .sampler("*nearer*", on_cpu(cpu::Filter::Nearest, Some(cpu::Comparison::Less)))
        .texture("*ramp*", &ramp, sharp)
        .texture("own", &ramp, sharp)
        .texture("depths", &depths, sharp)
        .value_mut::<[f32; 7]>("found", &mut paired)
        .dispatch(pair::PROGRAM, [1; 3])
        .unwrap();
    (Run::new().samplers("ways", &[sharp, smooth]).texture("ramp", &ramp, sharp))
        .value_mut::<[f32; 8]>("found", &mut chosen)
        .dispatch(choose::PROGRAM, [1; 3])
        .unwrap();
    assert_eq!((paired, chosen), (PAIRED, CHOSEN));

    let refusal = Run::new().sampler("ways", sharp).dispatch(choose::PROGRAM, [1; 3]).unwrap_err();
    assert!(
        refusal.to_string().contains("a sampler was given: give it with `Run::samplers`"),
        "{refusal}"
    );
}

#[test]
fn an_array_of_samplers_is_indexed_on_vulkan_or_the_feature_is_named() {
    crate::spirv::assert_valid(choose::COMPUTE_SPIRV);
    let gpu = vulkan::gpu();
    // SAFETY: the device is the instance's, and has Vulkan 1.3.
    #[allow(unsafe_code)]
    let missing =
        unsafe { clsl::ash::missing_features(&gpu.instance, gpu.physical, &choose::PROGRAM) };
    if !missing.is_empty() {
        return assert!(
            missing.contains(&clsl::Feature::TextureArrayNonUniformIndexing),
            "{missing:?}"
        );
    }
    let rig = &mut Rig::new(&choose::PROGRAM);
    let ways = [vk::Filter::NEAREST, vk::Filter::LINEAR].map(|filter| on_vulkan(rig, filter, None));
    let (ramp, (found, read)) = (&rig.texture(vk::Format::R16_SFLOAT, 2, &ramp()), rig.output(8));
    let material = rig.set(choose::MaterialBindings { ways: ways.each_ref(), ramp });
    let draw = rig.set(choose::DrawBindings { found: &found });
    rig.run(choose::PROGRAM, (&material, &draw)).unwrap();
    assert_eq!(read(rig), CHOSEN);
}

#[test]
fn an_array_of_samplers_is_indexed_on_wgpu_or_the_feature_is_named() {
    webgpu::check(choose::WGSL);
    let needs = clsl::wgpu::device_descriptor(&[&choose::PROGRAM]);
    if !gpu().adapter.features().contains(needs.required_features) {
        let refusal = ComputePipeline::new(&gpu().device, choose::PROGRAM).unwrap_err().to_string();
        return assert!(refusal.contains("ARRAY_NON_UNIFORM_INDEXING"), "{refusal}");
    }
    let (device, _) = pollster::block_on(gpu().adapter.request_device(&needs)).unwrap();
    ComputePipeline::new(&device, choose::PROGRAM).unwrap();

    let (device, ramp) = (&gpu().device, &texture(TextureFormat::R16Float, 2, &ramp()));
    let ways = [FilterMode::Nearest, FilterMode::Linear].map(|filter| on_wgpu(filter, None));
    let found = &Storage::zeroed(device).unwrap();
    let groups = (
        &BindGroup::new(device, choose::MaterialBindings { ways: ways.each_ref(), ramp }),
        &BindGroup::new(device, choose::DrawBindings { found }),
    );
    dispatch(&ComputePipeline::new(device, choose::PROGRAM).unwrap(), groups);
    assert_eq!(found.read(device, &gpu().queue), Ok(CHOSEN));
}
