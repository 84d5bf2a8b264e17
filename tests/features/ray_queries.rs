//! `nearest-hit`, against hits that are worked out from the scene's coordinates.

use clsl::cpu::{self, Geometry, Instance, Scene};
use clsl::wgpu::{BindGroup, ComputePipeline, Storage};
use clsl::{Feature, Layout, RayHit};
use wgpu::Features;

use crate::devices::{on_vulkan, on_wgpu, scene};
use crate::vulkan::{Placed, Rig};

clsl::clsl! { r#"
    (define-uniform *scene* :acceleration-structure)
    (define-uniform *hits* (:array ray-hit) :storage :read-write)

    (define-macro keep (index form)
      "A miss leaves zeros."
      `(let ((hit ,form)) (when hit (setf (aref *hits* ,index) hit))))

    (define-function first-beyond ((origin :vec3) (least :float))
      "Leaves a query from within its test."
      (nearest-hit *scene* origin (vec3 0 0 1)
                   :test (lambda (hit)
                           (when (< least (ray-hit-distance hit) (+ least 1))
                             (return-from first-beyond (ray-hit-distance hit)))
                           nil))
      -1.0)

    (define-shader probe (:compute :workgroup-size (1)) ()
      (let* ((origin (vec3 0.5 1 0)) (ahead (vec3 0 0 1)) (furthest 0.0)
             (zero (float (x (workgroup-id)))))
        (keep 0 (nearest-hit *scene* origin ahead))
        (keep 1 (nearest-hit *scene* origin ahead :from 1.5))
        (keep 2 (nearest-hit *scene* origin ahead :to 0.5))
        (keep 3 (nearest-hit *scene* origin ahead :mask 2))
        (keep 4 (nearest-hit *scene* origin ahead :cull :back))
        (keep 5 (nearest-hit *scene* origin ahead
                             :test (lambda (it) (> (ray-hit-distance it) 2.5))))
        (keep 6 (nearest-hit *scene* origin ahead :trust-opaque t
                             :test (lambda (it) (minusp (ray-hit-distance it)))))
        (keep 7 (nearest-hit *scene* origin ahead :any t :to 1.5))
        (keep 8 (nearest-hit *scene* origin (* 2 ahead) :cull :front))
        (keep 9 (nearest-hit *scene* origin ahead :from (+ zero 5) :to 1))
        (keep 10 (nearest-hit *scene* origin (/ (vec3 zero) zero)))
        (keep 11 (nearest-hit *scene* origin ahead :from (- zero 5)))
        (nearest-hit *scene* origin ahead
                     :test (lambda (it) (setf furthest (max furthest (ray-hit-distance it))) nil))
        (setf (ray-hit-distance (aref *hits* 12)) furthest
              (ray-hit-distance (aref *hits* 13)) (first-beyond origin 11.5))))
    (define-program probe :compute probe)

    (define-shader boxes (:compute :workgroup-size (1)) ()
      (flet ((depth (box) (if (= (ray-hit-primitive box) 1) 5.25 -1.0)))
        (keep 0 (nearest-hit *scene* (vec3 0.5 1 3.5) (vec3 0 0 1) :intersect (function depth)))
        (keep 1 (nearest-hit *scene* (vec3 0.5 1 3.5) (vec3 0 0 1)))
        (keep 2 (nearest-hit *scene* (vec3 0.5 1 3.5) (vec3 0 0 1)
                             :to 5.125 :intersect (function depth)))))
    (define-program boxes :compute boxes)
"# }

const UNMOVED: [[f32; 3]; 4] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
const MOVED: [[f32; 3]; 4] = [[2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, 10.0]];

/// Three triangles across the z axis, at 1, 2 and 3, and a wider copy of them 10 further on. Only
/// the last of each three has its front toward the origin.
pub fn instances() -> Vec<Instance> {
    let facing_away = |side, z| [[0.0, 0.0, z], [side, 0.0, z], [0.0, side, z]];
    let [first, second, third] = facing_away(4.0, 3.0);
    let solid = Geometry {
        triangles: vec![facing_away(4.0, 2.0), [first, third, second]],
        is_opaque: true,
    };
    let veil = Geometry { triangles: vec![facing_away(2.0, 1.0)], is_opaque: false };
    let near = Instance { mask: 1, ..Instance::new([solid, veil]) };
    vec![near.clone(), Instance { transform: MOVED, custom_data: 77, mask: 2, ..near }]
}

fn hit(distance: f32, [geometry, primitive]: [u32; 2], barycentrics: [f32; 2]) -> RayHit {
    let (object_to_world, world_to_object) = (UNMOVED, UNMOVED);
    let plain = RayHit { triangle_p: true, object_to_world, world_to_object, ..RayHit::default() };
    RayHit { distance, geometry, primitive, barycentrics, ..plain }
}

fn far_veil(distance: f32) -> RayHit {
    let world_to_object = [[0.5, 0.0, 0.0], MOVED[1], MOVED[2], [0.0, 0.0, -10.0]];
    let near = hit(distance, [1, 0], [0.125, 0.5]);
    RayHit { instance: 1, custom_data: 77, object_to_world: MOVED, world_to_object, ..near }
}

fn probed() -> Vec<RayHit> {
    let (veil, middle) = (hit(1.0, [1, 0], [0.25, 0.5]), hit(2.0, [0, 0], [0.125, 0.25]));
    let last = RayHit { front_facing_p: true, ..hit(3.0, [0, 1], [0.25, 0.125]) };
    let (miss, at) = (RayHit::default(), |distance, hit| RayHit { distance, ..hit });
    let by_options = [veil, middle, miss, far_veil(11.0), last, last, middle, veil, at(0.5, veil)];
    [&by_options[..], &[miss, miss, veil, at(13.0, miss), at(12.0, miss)]].concat()
}

#[track_caller]
fn assert_hits(found: &[RayHit], expected: &[RayHit]) {
    let rounded = |number: f32| (number * 4096.0).round() / 4096.0;
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let (distance, barycentrics) = (rounded(found.distance), found.barycentrics.map(rounded));
        assert_eq!(RayHit { distance, barycentrics, ..*found }, *expected, "query {index}");
    }
    assert_eq!(found.len(), expected.len());
}

macro_rules! check {
    ($program:ident, $placed:expr, $expected:expr) => {
        let (placed, expected): (&[Placed], &[RayHit]) = ($placed, $expected);
        on_vulkan(&$program::PROGRAM, &[Feature::RayQueries], || {
            let rig = &mut Rig::new(&$program::PROGRAM);
            let size = clsl::slice_size::<RayHit>(expected.len(), Layout::Std430);
            let (scene, (hits, buffer)) = (rig.job.scene(placed), rig.storage(&vec![0u8; size]));
            let set = rig.set($program::MaterialBindings { scene: &scene, hits: &hits });
            rig.run($program::PROGRAM, &set).unwrap();
            let bytes = rig.job.read(buffer);
            assert_hits(
                &Vec::from_iter(clsl::unpack_slice::<RayHit>(Layout::Std430, &bytes)),
                expected,
            );
        });
        on_wgpu(&$program::PROGRAM, Features::EXPERIMENTAL_RAY_QUERY, |gpu| {
            let (device, queue, scene) = (&gpu.device, &gpu.queue, &scene(gpu, placed));
            let hits = &Storage::with_length(device, expected.len()).unwrap();
            let group = BindGroup::new(device, $program::MaterialBindings { scene, hits });
            let pipeline = ComputePipeline::new(device, $program::PROGRAM).unwrap();
            pipeline.dispatch(device, queue, &group, [1; 3]).unwrap();
            assert_hits(&hits.read(device, queue).unwrap(), expected);
        });
    };
}

#[test]
fn each_option_chooses_its_hit_on_the_executor() {
    let (scene, mut hits) = (Scene { instances: instances() }, [RayHit::default(); 14]);
    let run = cpu::Run::new().scene("*scene*", &scene).slice_mut::<RayHit>("*hits*", &mut hits);
    { run }.dispatch(probe::PROGRAM, [1; 3]).unwrap();
    assert_hits(&hits, &probed());
}

#[test]
fn each_option_chooses_its_hit_on_a_device() {
    check!(probe, &Vec::from_iter(instances().into_iter().map(Placed::from)), &probed());
}

#[test]
fn a_box_is_hit_where_the_function_says() {
    let mut placed = Vec::from_iter(instances().into_iter().map(Placed::from));
    let boxes = [6.0, 8.5].map(|z| [[0.0, 0.0, z], [2.0, 2.0, z + 1.0]]).into();
    placed.push(Placed { boxes, ..Instance::new([]).into() });
    let in_box = RayHit { instance: 2, triangle_p: false, ..hit(5.25, [0, 1], [0.0; 2]) };
    check!(boxes, &placed, &[in_box, far_veil(7.5), RayHit::default()]);
}
