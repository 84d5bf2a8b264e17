//! Compute programs give the same right results on both targets, where WGSL or wgpu differs from
//! SPIR-V and where other shader tools have gone wrong. Values come from buffers, so none is
//! folded.

use crate::programs::{
    assert_computes, compile, dispatch, material, storage, uniforms, values, wgsl,
};
use crate::vulkan::{Image, Resource, Sampler, vk};

/// A program of one invocation that reads `in` and writes `out`, arrays of the given types.
fn kernel(input: &str, output: &str, body: &str) -> String {
    format!(
        "(define-shader s (:compute :workgroup-size (1))
             (&uniform (in (:array {input}) :storage :read)
                       (out (:array {output}) :storage :read-write))
           (macrolet ((give (&rest forms)
                        `(setf ,@(loop for form in forms for i from 0 append `((aref out ,i) \
                          ,form)))))
             {body}))
         (define-program p :compute s)"
    )
}

#[test]
fn remainders_of_negative_and_large_integers_are_lisps() {
    let body = "(give (rem (aref in 0) (aref in 1)) (mod (aref in 0) (aref in 1))
                      (mod (aref in 2) (aref in 3)) (mod (aref in 1) (aref in 4)))";
    let bindings = [storage(1, &[-1, 768, 16_777_219, 2, -7]), storage(2, &[9; 4])];
    assert_computes(&kernel(":int", ":int", body), 1, &bindings, &[-1, 767, 1, -2]);
}

#[test]
fn a_vector_shifted_by_32_is_zeros() {
    let body = "(give (ash (aref in 0) (int (x (aref in 1)))) (ash (aref in 0) (- (int (x (aref in \
                1))))))";
    let bindings = [storage(1, &[1, 2, u32::MAX, 4, 32, 0, 0, 0]), storage(2, &[9; 8])];
    assert_computes(&kernel(":uvec4", ":uvec4", body), 1, &bindings, &[0u32; 8]);
}

#[test]
fn floats_that_fit_no_integer_saturate() {
    let body = "(give (int (uint (aref in 0))) (truncate (aref in 1)) (int (aref in 2)))";
    let bindings = [storage(1, &[-1e8, 1e20, f32::NAN]), storage(2, &[9; 3])];
    assert_computes(&kernel(":float", ":int", body), 1, &bindings, &[0, i32::MAX, 0]);
}

#[test]
fn or_does_not_run_an_atomic_that_it_does_not_reach() {
    let body =
        "(when (or (> (aref in 0) 0) (> (atomic-incf (aref out 0)) 0)) (setf (aref out 1) 1))";
    let bindings = [storage(1, &[1]), storage(2, &[5, 0])];
    assert_computes(&kernel(":int", ":int", body), 1, &bindings, &[5, 1]);
}

#[test]
fn an_array_bound_in_a_loop_starts_afresh() {
    let body = "(dotimes (i (aref in 0))
                  (let ((a (make-array 3 :element-type :int :initial-element 0)))
                    (incf (aref a (aref in 1)) (1+ i))
                    (setf (aref out i) (aref a (aref in 1)))))";
    let bindings = [storage(1, &[3, 2]), storage(2, &[0; 3])];
    assert_computes(&kernel(":int", ":int", body), 1, &bindings, &[1, 2, 3]);
}

#[test]
fn a_value_read_before_a_write_is_the_old_one() {
    let body = "(let ((a (aref in 0)) (b (aref in 1)))
                  (flet ((bump () (incf a 10)))
                    (give (+ a (bump) a) (- b (progn (setf b 100) b))
                          (+ (aref out 2) (progn (setf (aref out 2) 0) 1))
                          (+ a (if (> b 0) (bump) 0)))))";
    let bindings = [storage(1, &[1, 2]), storage(2, &[0, 0, 7, 0])];
    assert_computes(&kernel(":int", ":int", body), 1, &bindings, &[23, -98, 8, 32]);
}

#[test]
fn constants_that_overflow_or_are_not_finite_are_no_error_in_wgsl() {
    let body = "(let ((big 3e38))
                  (give (* big big) (float-from-bits (uint #xff800000))
                        (aref (vector 1.0 (float-from-bits (uint #x7f800000))) (truncate (aref in \
                          0)))
                        (* (aref in 0) 3.4028235e38) (* (aref in 0) 7.038531e-26)))";
    let bindings = [storage(1, &[1.0f32]), storage(2, &[0; 5])];
    let infinity = f32::INFINITY;
    let expected = [infinity, -infinity, infinity, f32::MAX, 7.038531e-26];
    assert_computes(&kernel(":float", ":float", body), 1, &bindings, &expected);
}

#[test]
fn the_low_part_of_a_float_pair_survives() {
    let body = "(let ((sum (+ (dfloat (aref in 0)) (dfloat (aref in 1)))))
                  (give sum (- sum (dfloat (aref in 0))) (* (dfloat (aref in 2)) (dfloat (aref in \
                    2)))))";
    let bindings = [storage(1, &[1e10f32, 1e-10, 4097.0]), storage(2, &[0; 6])];
    let expected = [1e10f32, 1e-10, 1e-10, 0.0, 16_785_408.0, 1.0];
    assert_computes(&kernel(":float", ":dfloat", body), 1, &bindings, &expected);
}

#[test]
fn every_awkward_member_of_a_uniform_block_arrives() {
    let text = "
        (define-struct pair (a :float) (b :float))
        (define-struct all
          (m :mat3x2) (after-m :float) (floats (:array :float 6)) (p pair) (after-p :float)
          (ms (:array :mat2 2)) (grid (:array (:array :vec2 2) 2)))
        (define-shader s (:compute :workgroup-size (1))
            (&uniform (given all) (i :int) (copy all :storage :read-write))
          (setf copy given)
          (incf (all-after-m copy)
                (+ (y (aref (all-m given) i)) (aref (all-floats given) i)
                   (x (aref (aref (all-ms given) (1- i)) (1- i))))))
        (define-program p :compute s)";
    // Each word of the block holds its own index, so the copy tells where it was read from.
    let mut block: Vec<f32> = (0..84).map(|word| word as f32).collect();
    block[80] = f32::from_bits(2);
    let after_m = 12.0 + 9.0 + 24.0 + 60.0;
    let expected: [&[f32]; 6] = [
        &[0.0, 1.0, 4.0, 5.0, 8.0, 9.0, after_m],
        &[16.0, 20.0, 24.0, 28.0, 32.0, 36.0],
        &[40.0, 41.0, 44.0],
        &[48.0, 49.0, 52.0, 53.0, 56.0, 57.0, 60.0, 61.0],
        &[64.0, 65.0, 68.0, 69.0],
        &[72.0, 73.0, 76.0, 77.0],
    ];
    assert_computes(text, 1, &[uniforms(&block), storage(1, &[0; 32])], &expected.concat());
}

#[test]
fn one_of_64_uniform_matrices_is_read_by_a_run_time_index() {
    let text = "
        (define-uniform *bones* (:array :mat4 64))
        (define-function bone ((i :int)) (aref *bones* i))
        (define-shader s (:compute :workgroup-size (1)) (&uniform (out :ivec2 :storage :read-write))
          (setf out (ivec2 (truncate (y (aref (aref *bones* (x out)) 1)))
                           (truncate (w (aref (bone (y out)) 3))))))
        (define-program p :compute s)";
    let block: Vec<f32> = (0..1024).map(|word| word as f32).collect();
    assert_computes(text, 1, &[uniforms(&block), storage(1, &[37, 63])], &[37 * 16 + 5, 1023]);
    let wgsl = wgsl(&compile(text)).text.clone();
    assert_eq!(wgsl.matches(".bones").count(), wgsl.matches(".bones[").count(), "{wgsl}");
}

#[test]
fn a_large_shared_array_starts_as_zeros() {
    let text = "
        (define-shader s (:compute :workgroup-size (64))
            (&uniform (seen :uint :storage :read-write) &shared (scratch (:array :uint 4096)))
          (dotimes (i 64)
            (let ((at (+ (* 64 (local-invocation-index)) (uint i))))
              (atomic-incf seen (1+ (aref scratch at)))
              (setf (aref scratch at) 7))))
        (define-program p :compute s)";
    assert_computes(text, 8, &[storage(1, &[0])], &[8 * 4096]);
}

#[test]
fn what_atomics_change_is_still_read_written_and_copied_whole() {
    let text = "
        (define-struct tally (scale :float) (pair :uvec3) (bins (:array :int 6)))
        (define-shader s (:compute :workgroup-size (8))
            (&uniform (tallies (:array tally 2) :storage :read-write) &shared (mine tally))
          (let ((i (local-invocation-index)))
            (atomic-incf (aref (tally-bins mine) (mod i 6)) -1)
            (atomic-max (y (tally-pair mine)) i)
            (atomic-incf (z (tally-pair (aref tallies 0))))
            (atomic-incf (aref (tally-bins (aref tallies 0)) 5) 2)
            (barrier)
            (when (= i 0)
              (setf (tally-scale mine) (tally-scale (aref tallies 0))
                    (x (tally-pair mine)) (z (tally-pair (aref tallies 0)))
                    (aref tallies 1) mine))))
        (define-program p :compute s)";
    let mut tallies = [0; 32];
    tallies[0] = 0x4000_0000;
    let mut expected = tallies;
    (expected[6], expected[12]) = (8, 16);
    expected[16..29].copy_from_slice(&[0x4000_0000, 0, 0, 0, 8, 7, 0, -2, -2, -1, -1, -1, -1]);
    assert_computes(text, 1, &[storage(1, &tallies)], &expected);
}

#[test]
fn compare_and_swap_lets_one_invocation_win() {
    let text = "
        (define-shader s (:compute :workgroup-size (64)) (&uniform (out (:array :uint) :storage \
          :read-write))
          (if (= (compare-and-swap (aref out 0) 5 6) 5)
              (atomic-incf (aref out 1))
              (atomic-incf (aref out 2))))
        (define-program p :compute s)";
    assert_computes(text, 4, &[storage(1, &[5, 0, 0])], &[6, 1, 255]);
}

#[test]
fn a_barrier_may_depend_on_the_workgroup_and_on_a_table() {
    let text = "
        (define-function rounds () (aref (vector 1 3 2) (x (workgroup-id))))
        (define-shader s (:compute :workgroup-size (4))
            (&uniform (out (:array :int) :storage :read-write) &shared (sum :int))
          (dotimes (round (rounds))
            (atomic-incf sum)
            (memory-barrier-shared)
            (barrier))
          (when (= 0 (local-invocation-index))
            (setf (aref out (x (workgroup-id))) sum)))
        (define-program p :compute s)";
    assert_computes(text, 3, &[storage(1, &[0; 3])], &[4, 12, 8]);
}

#[test]
fn a_barrier_may_depend_on_the_length_of_a_buffer_that_is_written() {
    let text = "
        (define-shader s (:compute :workgroup-size (4)) (&uniform (sums (:array :int) :storage \
          :read-write))
          (dotimes (i (1- (length sums)))
            (when (= (local-invocation-index) (mod i 4))
              (incf (aref sums (1+ i)) (aref sums i)))
            (barrier)))
        (define-program p :compute s)";
    assert_computes(text, 1, &[storage(1, &[1, 2, 3, 4, 5, 6])], &[1, 3, 6, 10, 15, 21]);
}

#[test]
fn an_array_textures_layer_is_the_nearest_and_a_fetch_takes_an_offset() {
    let text = "
        (define-shader s (:compute :workgroup-size (1))
            (&uniform (layers :sampler2d-array) (out (:array :float) :storage :read-write))
          (dotimes (i 4)
            (setf (aref out i) (x (sample layers (vec3 0.25 0.5 (aref out i)) :level 0))))
          (setf (aref out 4) (x (fetch layers (ivec3 0 0 (truncate (aref out 4))) :offset (ivec2 1 \
            0)))
                (aref out 5) (float (z (texture-size layers)))))
        (define-program p :compute s)";
    let image = Image::flat(vk::Format::R8_UNORM, [2, 1], vec![0, 0, 51, 0, 255, 102]);
    let image = Image { view: vk::ImageViewType::TYPE_2D_ARRAY, layers: 3, ..image };
    let bindings = [
        material(1, Resource::Texture(image, Sampler::default())),
        storage(2, &[-4.0f32, 0.7, 1.4, 9.0, 2.0, 0.0]),
    ];
    for run in dispatch(text, 1, &bindings) {
        let found: Vec<f32> = values(run.bindings[1].bytes());
        let in_255ths: Vec<_> = found.iter().map(|value| (value * 255.0).round()).collect();
        assert_eq!(in_255ths, [0.0, 51.0, 51.0, 255.0, 102.0, 765.0], "{}", run.what);
    }
}

#[test]
fn what_only_an_assertion_reads_may_still_be_given_to_a_pipeline() {
    clsl::clsl! {
        (define-specialization-constant +most+ 9)
        (define-shader count (:compute :workgroup-size (1))
            (&uniform (least :int) (floor :int :storage :read) (total :int :storage :read-write))
          (assert (< least floor total +most+))
          (incf total))
        (define-program counting :compute count)
    }
    let crate::webgpu::Gpu { device, queue, .. } = crate::webgpu::plain_gpu();
    let [floor, total] = &[0, 5].map(|n| clsl::wgpu::Storage::from_value(device, &n).unwrap());
    let uniforms = &clsl::wgpu::Uniforms::new(device, &counting::Material::default());
    let group =
        clsl::wgpu::BindGroup::new(device, counting::MaterialBindings { uniforms, floor, total });
    let constants = counting::Constants { most: 2 };
    let pipeline = clsl::wgpu::ComputePipeline::new(device, counting::PROGRAM.with(&constants));
    pipeline.unwrap().dispatch(device, queue, &group, [1; 3]).unwrap();
    assert_eq!(total.read(device, queue).unwrap(), 6);
}
