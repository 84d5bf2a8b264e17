//! Push constants mean the same on a device that has no immediates.

use clsl::wgpu::{BindGroup, ComputePipeline, DynamicUniforms, Storage, Uniforms};

use crate::webgpu::{self, Gpu, gpu, plain_gpu};

clsl::clsl! {
    (define-struct inner (small :float) (wide :vec4))
    (define-struct single (only :float))

    (define-shader unpack (:compute :workgroup-size (1))
        (&uniform (row :uint :storage :push) (near single :storage :push)
                  (nested inner :storage :push) (turn :mat2 :storage :push)
                  (pair :dfloat :storage :push) (found (:array :vec4) :storage :read-write))
      (setf (aref found row)
            (vec4 (single-only near) (+ (inner-small nested) (w (inner-wide nested)))
                  (y (aref turn (mod row 2))) (float (- pair 1)))))
    (define-program unpack :compute unpack)

    (define-bind-group clock (:frame :dynamic t) (*hundreds* :uint))
    (define-shader crowd (:compute :workgroup-size (1))
        (&uniform (row :uint :storage :push) (sums (:array :uint) :storage :read-write)
                  (tens :uint :group :draw) (thousands :uint :group :pass))
      (setf (aref sums row) (+ thousands *hundreds* tens row)))
    (define-program crowded :compute crowd)
}

fn submit(gpu: &Gpu, record: impl FnOnce(&mut wgpu::ComputePass)) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    record(&mut encoder.begin_compute_pass(&Default::default()));
    gpu.queue.submit([encoder.finish()]);
}

#[test]
fn each_dispatch_of_a_long_pass_has_its_own_structs_matrices_and_pairs() {
    webgpu::check(unpack::WGSL);
    let tiny = 0.5f32.powi(30);
    let push = |row| unpack::Push {
        row,
        near: Single { only: row as f32 },
        nested: Inner { small: 0.5, wide: [0.0, 0.0, 0.0, 2.0] },
        turn: [[1.0, 2.0], [3.0, 4.0]],
        pair: 1.0 + f64::from(tiny),
    };
    let expected = (0..600).map(|row| [row as f32, 2.5, [2.0, 4.0][row % 2], tiny]);
    for gpu @ Gpu { device, queue, .. } in [gpu(), plain_gpu()] {
        let found = &Storage::with_length(device, 600).unwrap();
        let group = BindGroup::new(device, unpack::MaterialBindings { found });
        let pipeline = ComputePipeline::new(device, unpack::PROGRAM).unwrap();
        submit(gpu, |pass| {
            let mut pass = pipeline.set(pass, (&group, &push(0))).unwrap();
            for row in 0..600 {
                pass.bind(&push(row)).unwrap();
                pass.dispatch_workgroups(1, 1, 1);
            }
        });
        assert_eq!(found.read(device, queue).unwrap(), Vec::from_iter(expected.clone()));
    }
}

#[test]
fn push_constants_share_a_group_when_all_four_are_taken() {
    for gpu @ Gpu { device, queue, .. } in [gpu(), plain_gpu()] {
        let frame = |values: [u32; 2]| {
            let blocks = values.map(|hundreds| clock::Block { hundreds });
            let uniforms = &DynamicUniforms::new(device, &blocks).unwrap();
            BindGroup::new(device, clock::Bindings { uniforms })
        };
        let (first, second) = (frame([100, 200]), frame([300, 400]));
        let sums = &Storage::with_length(device, 4).unwrap();
        let material = BindGroup::new(device, crowded::MaterialBindings { sums });
        let uniforms = &Uniforms::new(device, &crowded::Draw { tens: 10 });
        let draw = BindGroup::new(device, crowded::DrawBindings { uniforms });
        let uniforms = &Uniforms::new(device, &crowded::Pass { thousands: 1000 });
        let last = BindGroup::new(device, crowded::PassBindings { uniforms });
        let pipeline = ComputePipeline::new(device, crowded::PROGRAM).unwrap();
        submit(gpu, |pass| {
            let push = |row| crowded::Push { row };
            let mut typed =
                pipeline.set(pass, (&first, &material, &draw, &last, &push(0))).unwrap();
            typed.dispatch_workgroups(1, 1, 1);
            typed.bind(&push(1)).unwrap();
            typed.bind(&first.at(&[1]).unwrap()).unwrap();
            typed.dispatch_workgroups(1, 1, 1);
            typed.bind(&second).unwrap();
            typed.bind(&push(2)).unwrap();
            typed.dispatch_workgroups(1, 1, 1);
            let (erased, frame) = (pipeline.clone().erase(), second.at(&[1]).unwrap());
            let mut typed = erased.set(pass, &[&push(3), &last, &draw, &material, &frame]).unwrap();
            typed.dispatch_workgroups(1, 1, 1);
        });
        assert_eq!(sums.read(device, queue).unwrap(), [1110, 1211, 1312, 1413]);
    }
}
