//! Ray-tracing programs, in the scene of the tests of ray queries.

use clsl::cpu::Instance;
use clsl::wgpu::{BindGroup, RayTracingPipeline, Storage};
use clsl::{Feature, ShaderGroup};
use wgpu::Features;

use crate::devices::{assert_not_on_wgpu, on_vulkan, on_wgpu, scene};
use crate::ray_queries::instances;
use crate::vulkan::{Placed, Rig};

clsl::clsl! {
    (define-uniform *scene* :acceleration-structure)
    (define-uniform *found* (:array :vec4) :storage :read-write)

    (define-struct trip (seen :vec4) (bounces :int))
    (define-struct dent (depth :float) (side :int))

    (define-function start ()
      "The rays meet the near triangles, the far ones, the box and nothing."
      (case (x (launch-id))
        (0 (vec3 0.5 1 0))
        (1 (vec3 0.5 1 10))
        (2 (vec3 21 1 0))
        (t (vec3 -5 1 0))))

    (define-shader launch :ray-generation ()
      (let* ((trip (trace-ray *scene* (start) (vec3 0 0 1) (make-trip :bounces 1)
                              :from 0.25 :to 50))
             (kept (call-shader 2 (trip-seen trip))))
        (setf (aref *found* (x (launch-id))) (call-shader (mod (x (launch-id)) 2) kept))))

    (define-shader sky :miss (&payload (trip trip))
      (setf (trip-seen trip) (vec4 (x (ray-origin)) (ray-from) (ray-to) (float (x (launch-size))))))
    (define-shader open :miss (&payload (lit :bool)) (setf lit t))

    (define-shader surface :closest-hit ((weights :vec2) &payload (trip trip))
      (let* ((hit (current-hit))
             (beyond (+ (ray-origin) (* (+ (ray-hit-distance hit) 1.5) (ray-direction)))))
        (setf (trip-seen trip)
              (vec4 (ray-hit-distance hit) (x weights)
                    (float (+ (trip-bounces trip) (int (ray-hit-custom-data hit))))
                    (if (trace-ray *scene* beyond (ray-direction) (the :bool nil) :any t) 1 0)))))
    (define-shader holes :any-hit (&payload (trip trip))
      (incf (trip-bounces trip) 10)
      nil)

    (define-shader lump :intersection ()
      (report-hit 7.0 (make-dent :depth (x (object-ray-origin)) :side 1))
      (report-hit 6.5 (make-dent :depth (z (object-ray-direction)) :side -1)))
    (define-shader dented :closest-hit ((dent dent) &payload (trip trip))
      (setf (trip-seen trip)
            (vec4 (ray-to) (dent-depth dent) (float (dent-side dent))
                  (if (ray-hit-triangle-p (current-hit)) 1 0))))

    (define-shader same :callable (&payload (numbers :vec4)) (incf numbers 0))
    (define-shader other :callable (&payload (number :int)) (incf number))
    (define-shader negate :callable (&payload (numbers :vec4)) (setf numbers (- numbers)))

    (define-program whole :ray-generation launch :miss (sky open) :callable (same other negate)
      :hit-groups ((solid surface) (veiled surface holes) (lumpy lump dented))
      :recursion-depth 2)

    (define-shader look :ray-generation ()
      (setf (aref *found* (x (launch-id)))
            (trip-seen (trace-ray *scene* (start) (vec3 0 0 1) (make-trip) :from 0.25 :to 50))))
    (define-shader plain :closest-hit ((weights :vec2) &payload (trip trip))
      (let ((hit (current-hit)))
        (setf (trip-seen trip)
              (vec4 (ray-hit-distance hit) weights (float (ray-hit-geometry hit))))))
    (define-shader placed :closest-hit (&payload (trip trip))
      (let ((hit (current-hit)))
        (setf (trip-seen trip)
              (vec4 (aref (ray-hit-object-to-world hit) 3) (float (ray-hit-custom-data hit))))))
    (define-program simple :ray-generation look :miss (sky) :hit-groups ((near plain) (far placed)))
}

fn in_groups(groups: [u32; 2]) -> Vec<Placed> {
    let each = instances().into_iter().zip(groups);
    each.map(|(instance, hit_group)| Placed { hit_group, ..instance.into() }).collect()
}

#[track_caller]
fn assert_near(found: &[[f32; 4]], expected: [[f32; 4]; 4]) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(found.len() == 4 && pairs.all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
}

/// The first ray stops at 1, and there is more beyond it. The second is let through the veil, once,
/// and stops at 2 with nothing beyond. Odd rays are negated by a callable shader.
#[test]
fn all_six_stages_run() {
    use whole::hit_groups::{LUMPY, SOLID, VEILED};
    on_vulkan(&whole::PROGRAM, &[Feature::RayTracingPipelines], || {
        let (rig, mut placed) = (&mut Rig::new(&whole::PROGRAM), in_groups([SOLID, VEILED]));
        let boxes = vec![[[20.0, 0.0, 6.0], [22.0, 2.0, 8.0]]];
        placed.push(Placed { boxes, hit_group: LUMPY, ..Instance::new([]).into() });
        let (scene, (found, buffer)) = (rig.job.scene(&placed), rig.storage(&[[0f32; 4]; 4]));
        let set = rig.set(whole::MaterialBindings { scene: &scene, found: &found });
        rig.record(whole::PROGRAM, &set, [4, 1, 1]).unwrap();
        rig.job.run();
        let expected = [
            [1.0, 0.25, 1.0, 0.0],
            [-2.0, -0.0625, -88.0, -1.0],
            [6.5, 1.0, -1.0, 0.0],
            [5.0, -0.25, -50.0, -4.0],
        ];
        assert_near(&rig.read(buffer), expected);
    });
    assert_not_on_wgpu(&whole::PROGRAM, "intersection");
}

#[test]
fn the_table_has_a_record_for_each_group_and_type_of_ray() {
    let table = whole::PROGRAM.shader_table().unwrap();
    assert_eq!(table.hit_groups, [("solid", 0), ("veiled", 2), ("lumpy", 4)]);
    let letter = |group: &ShaderGroup| match *group {
        ShaderGroup::Hit { intersection, any_hit, closest_hit } => {
            let parts = [(intersection, 'i'), (any_hit, 'a'), (closest_hit, 'c')];
            parts.iter().filter_map(|&(shader, letter)| shader.map(|_| letter)).collect()
        }
        ShaderGroup::RayGeneration(it) | ShaderGroup::Miss(it) | ShaderGroup::Callable(it) => {
            whole::PROGRAM.shaders()[it as usize].stage.name().to_owned()
        }
    };
    let letters = Vec::from_iter(table.groups.iter().map(letter)).join(",");
    assert_eq!(letters, "ray-generation,miss,miss,c,,ac,,ic,i,callable,callable,callable");
}

#[test]
fn an_instance_chooses_its_hit_group_on_both_apis() {
    let placed = in_groups([simple::hit_groups::NEAR, simple::hit_groups::FAR]);
    let expected = [
        [1.0, 0.25, 0.5, 1.0],
        [0.0, 0.0, 10.0, 77.0],
        [21.0, 0.25, 50.0, 4.0],
        [-5.0, 0.25, 50.0, 4.0],
    ];
    on_vulkan(&simple::PROGRAM, &[Feature::RayTracingPipelines], || {
        let rig = &mut Rig::new(&simple::PROGRAM);
        let (scene, (found, buffer)) = (rig.job.scene(&placed), rig.storage(&[[0f32; 4]; 4]));
        let set = rig.set(simple::MaterialBindings { scene: &scene, found: &found });
        rig.record(simple::PROGRAM, &set, [4, 1, 1]).unwrap();
        rig.job.run();
        assert_near(&rig.read(buffer), expected);
    });
    on_wgpu(
        &simple::PROGRAM,
        Features::EXPERIMENTAL_RAY_TRACING_PIPELINES | Features::EXPERIMENTAL_RAY_QUERY,
        |gpu| {
            let (device, queue, scene) = (&gpu.device, &gpu.queue, &scene(gpu, &placed));
            let found = &Storage::with_length(device, 4).unwrap();
            let group = BindGroup::new(device, simple::MaterialBindings { scene, found });
            let pipeline = RayTracingPipeline::new(device, simple::PROGRAM).unwrap();
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_ray_tracing_pass(&Default::default());
            pipeline.set(&mut pass, &group).unwrap().trace_rays(4, 1, 1);
            drop(pass);
            queue.submit([encoder.finish()]);
            assert_near(&found.read(device, queue).unwrap(), expected);
        },
    );
}
