//! Halves and integers of 64 bits, in blocks and buffers and between stages.

use clsl::packed::Float16;
use clsl::wgpu::{BindGroup, ComputePipeline, RenderPipeline, Storage, Uniforms, Vertices};
use clsl::{Feature, Layout, Step, cpu};
use wgpu::Features;

use crate::devices::{draw_of, drawn, on_vulkan, on_wgpu, picture};
use crate::vulkan::{Draw, Rig, Target, VertexBuffer, vk};

clsl::clsl! {
    (define-struct sample (weight :half) (way :hvec3) (ticks :int64) (ids :u64vec2)
      (taps (:array :half 3)))

    (define-shader advance (:compute :workgroup-size (1))
        (&uniform (start sample) (stride :int64 :storage :push) (found sample :storage :read-write))
      (with-slots (weight way ticks ids taps) start
        (setf found (make-sample :weight (+ weight 1)
                                 :way (* way weight)
                                 :ticks (+ ticks (* stride 3))
                                 :ids (ash ids 8)
                                 :taps (vector (aref taps 2) (aref taps stride) (aref taps 1))))))
    (define-program advance :compute advance)

    (define-shader nudge (:compute :workgroup-size (1))
        (&uniform (by :hvec2 :storage :push) (levels (:array :half) :storage :read-write))
      (incf (aref levels 1) (y by)))
    (define-program nudge :compute nudge)

    (define-shader place :vertex ((shade :hvec2) (serial :uint64))
      (values (vec4 (if (= (vertex-index) 1) 3 -1) (if (= (vertex-index) 2) 3 -1) 0 1)
              shade (i64vec3 -1 (int64 serial) -5000000000)))
    (define-shader show :fragment ((shade :hvec2) (longs :i64vec3))
      (ivec4 (round (* 8 (y shade))) (int (ash (y longs) -32)) (int (y longs))
             (int (floor (z longs) 1000))))
    (define-program between :vertex place :fragment show)
}

fn halves<const N: usize>(numbers: [f32; N]) -> [Float16; N] {
    numbers.map(Float16::new)
}

fn start() -> advance::Material {
    let (weight, way) = (Float16::new(2048.0), halves([0.5, -32.0, 31.0]));
    let (ids, taps) = ([1, 0xff00_0000_0000_00ff], halves([1.0, 2.0, 3.0]));
    advance::Material { start: Sample { weight, way, ticks: i64::MAX, ids, taps } }
}

/// As an index it is out of range, though its low word is not.
const STRIDE: advance::Push = advance::Push { stride: 1 << 32 };

/// 2049 is a tie, which goes to the even half. 65536 is past the largest.
fn advanced() -> Sample {
    Sample {
        weight: Float16::new(2048.0),
        way: halves([1024.0, f32::NEG_INFINITY, 63488.0]),
        ticks: i64::MIN + (3 << 32) - 1,
        ids: [0x100, 0xff00],
        taps: halves([3.0, 0.0, 2.0]),
    }
}

/// The offsets are those that glslang gives the same struct.
#[test]
fn they_are_laid_out_as_the_standard_layouts_say() {
    let ty = <Sample as clsl::Stored>::TYPE;
    let offsets = |layout| Vec::from_iter(ty.slots().iter().map(|it| it.offset(layout)));
    assert_eq!((offsets(Layout::Std430), ty.size(Layout::Std430)), (vec![0, 8, 16, 32, 48], 64));
    assert_eq!((offsets(Layout::Std140), ty.size(Layout::Std140)), (vec![0, 8, 16, 32, 48], 96));
}

#[test]
fn blocks_and_buffers_hold_them_on_the_executor() {
    let mut found = Sample::default();
    let run = cpu::Run::new().block(&start()).push(&STRIDE);
    run.value_mut::<Sample>("found", &mut found).dispatch(advance::PROGRAM, [1; 3]).unwrap();
    assert_eq!(found, advanced());
}

#[test]
fn blocks_and_buffers_hold_them_on_vulkan() {
    use Feature::{Float16, Int64, StorageBuffer16, UniformBuffer16};
    on_vulkan(&advance::PROGRAM, &[Float16, Int64, StorageBuffer16, UniformBuffer16], || {
        let rig = &mut Rig::new(&advance::PROGRAM);
        let uniforms = &clsl::ash::Uniforms::from_buffer(rig.range(&start().pack_uniforms()));
        let (found, buffer) = rig.storage(&[0u8; 64]);
        let set = rig.set(advance::MaterialBindings { uniforms, found: &found });
        rig.run(advance::PROGRAM, (&set, &STRIDE)).unwrap();
        let found = clsl::unpack_value::<Sample>(Layout::Std430, &rig.job.read(buffer));
        assert_eq!(found, Some(advanced()));
    });
}

#[test]
fn blocks_and_buffers_hold_them_on_wgpu() {
    on_wgpu(&advance::PROGRAM, Features::SHADER_F16 | Features::SHADER_INT64, |gpu| {
        let (device, queue) = (&gpu.device, &gpu.queue);
        let (uniforms, found) =
            (&Uniforms::new(device, &start()), &Storage::zeroed(device).unwrap());
        let group = BindGroup::new(device, advance::MaterialBindings { uniforms, found });
        let pipeline = ComputePipeline::new(device, advance::PROGRAM).unwrap();
        pipeline.dispatch(device, queue, (&group, &STRIDE), [1; 3]).unwrap();
        assert_eq!(found.read(device, queue).unwrap(), advanced());
    });
}

#[test]
fn a_store_of_one_half_leaves_its_neighbour() {
    let (push, before) = (nudge::Push { by: halves([9.0, 0.25]) }, halves([1.0, 2.0, 3.0, 4.0]));
    let after = halves([1.0, 2.25, 3.0, 4.0]);
    on_vulkan(&nudge::PROGRAM, &[Feature::PushConstant16], || {
        let rig = &mut Rig::new(&nudge::PROGRAM);
        let (levels, buffer) = rig.storage(&before);
        let set = rig.set(nudge::MaterialBindings { levels: &levels });
        rig.run(nudge::PROGRAM, (&set, &push)).unwrap();
        assert_eq!(rig.read::<Float16>(buffer), after);
    });
    on_wgpu(&nudge::PROGRAM, Features::SHADER_F16, |gpu| {
        let (device, queue) = (&gpu.device, &gpu.queue);
        let levels = &Storage::from_slice(device, &before).unwrap();
        let group = BindGroup::new(device, nudge::MaterialBindings { levels });
        let pipeline = ComputePipeline::new(device, nudge::PROGRAM).unwrap();
        pipeline.dispatch(device, queue, (&group, &push), [1; 3]).unwrap();
        assert_eq!(levels.read(device, queue).unwrap(), after);
        let odd = levels.write(queue, 1, &before[..2]).unwrap_err();
        assert!(matches!(odd, clsl::wgpu::Error::Unaligned { start: 2, end: 6 }), "{odd}");
    });
}

#[test]
fn they_pass_from_vertex_buffers_to_the_fragment_shader() {
    let vertices = [between::Vertex { shade: halves([0.0, 0.625]), serial: [9, 7] }; 3];
    let expected = [[5, 7, 9, -5_000_000]; 2];
    on_vulkan(&between::PROGRAM, &[Feature::Float16, Feature::Int64], || {
        let described = clsl::ash::VertexDescriptions::new(&between::PROGRAM, Step::Vertex);
        let buffer = VertexBuffer {
            bytes: clsl::bytemuck::cast_slice(&vertices).to_vec(),
            stride: described.bindings[0].stride,
            step: vk::VertexInputRate::VERTEX,
            attributes: described
                .attributes
                .iter()
                .map(|it| (it.location, it.format, it.offset))
                .collect(),
        };
        let (vertex_buffers, targets) = (vec![buffer], vec![Target::INTS]);
        let draw = Draw { vertex_buffers, targets, ..draw_of(&between::PROGRAM, 2) };
        assert_eq!(drawn::<[i32; 4]>(&draw, &mut []), expected);
    });
    on_wgpu(&between::PROGRAM, Features::SHADER_F16 | Features::SHADER_INT64, |gpu| {
        let format = wgpu::TextureFormat::Rgba32Sint;
        let pipeline = RenderPipeline::new(&gpu.device, between::PROGRAM, &[format]).unwrap();
        let vertices = Vertices::new(&gpu.device, &vertices);
        let pixels = picture::<[i32; 4]>(gpu, format, [2, 1], |pass| {
            pipeline
                .set(pass, (), between::VertexBuffers { vertices: &vertices })
                .unwrap()
                .draw(0..3, 0..1);
        });
        assert_eq!(pixels, expected);
    });
}
