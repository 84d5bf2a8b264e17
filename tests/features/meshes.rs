//! Task and mesh shaders. Each primitive covers one pixel of a row.

use clsl::wgpu::MeshPipeline;
use clsl::{Feature, Interface, Program, RunsOnWgpu};
use wgpu::Features;

use crate::devices::{draw_of, drawn, is_lavapipe, on_vulkan, on_wgpu, picture};
use crate::vulkan::{Draw, Target};

clsl::clsl! {
    (define-function in-pixel ((column :uint) (corner :uint))
      (vec4 (- (/ (+ (float column) (/ (float corner) 2)) 4) 1) (if (= corner 1) 1 -1) 0 1))

    (define-struct batch (pairs (:array :uint 4)) (stamp :int) (loud :bool))

    (define-shader choose (:task :workgroup-size (4)) (&shared (count :uint) &payload (batch batch))
      (let ((me (local-invocation-index)))
        (unless (= me 2)
          (atomic-incf count)
          (incf (aref (batch-pairs batch) (min me 2)) me))
        (when (zerop me) (setf (batch-stamp batch) -7 (batch-loud batch) t)))
      (workgroup-uniform-load count))

    (define-shader pairs (:mesh :workgroup-size (2) :max-vertices 6 :max-primitives 2)
        (&payload (batch batch) &shared (bonus :int))
      (let* ((group (x (workgroup-id))) (first (* 2 (aref (batch-pairs batch) group))))
        (when (= (local-invocation-index) 1) (incf bonus (if (batch-loud batch) 100 0)))
        (barrier)
        (emit-mesh (+ 6 group) (+ 2 group)
                   (lambda (index)
                     (values (in-pixel (+ first (floor index 3)) (mod index 3))
                             (+ bonus (batch-stamp batch))))
                   (lambda (index)

                     (values (if (and (= group 1) (= index 1))
                                 (uvec3 3 4 6)
                                 (+ (uvec3 0 1 2) (* 3 index)))
                             (uvec2 group index))))))

    (define-shader mark :fragment ((stamp :int) (source :uvec2)) (ivec4 stamp (int source) 1))
    (define-program tasks :task choose :mesh pairs :fragment mark)

    (define-shader dashes
        (:mesh :workgroup-size (3) :max-vertices 8 :max-primitives 4 :output :lines) ()
      (let ((group (x (workgroup-id))))
        (when (< group 2)
          (emit-mesh 4 2
                     (lambda (index)
                       (let ((edge (float (+ index (* 4 group)))))
                         (vec4 (- (/ (+ edge (if (oddp index) 0.125 -0.125)) 4) 1) 0 0 1)))
                     (lambda (index)
                       (values (+ (uvec2 0 1) (* 2 index)) (half 1/2) (int64 index)))))))
    (define-shader ink :fragment ((width :half) (index :int64))
      (ivec4 (round (* 8 width)) (int index) 0 1))
    (define-program lines :mesh dashes :fragment ink)

    (define-shader dots
        (:mesh :workgroup-size (8) :max-vertices 8 :max-primitives 4 :output :points) ()
      (emit-mesh 8 4
                 (lambda (index)
                   (values (vec4 (- (/ (+ (float index) 0.5) 4) 1) 0 0 1) (ivec4 (1+ (int index)))))
                 (lambda (index)
                   (set-culled (= index 1))
                   (+ 1 (* 3 index)))))
    (define-shader relay :fragment ((numbers :ivec4)) numbers)
    (define-program points :mesh dots :fragment relay)
}

#[track_caller]
fn check<I>(program: Program<I>, needed: &[Feature], workgroups: u32, expected: [[i32; 4]; 8])
where
    I: RunsOnWgpu<clsl::Mesh> + for<'a> Interface<Arguments<'a, clsl::wgpu::Wgpu> = ()>,
{
    on_vulkan(&program, needed, || {
        let draw =
            Draw { vertices: workgroups, targets: vec![Target::INTS], ..draw_of(&program, 8) };
        assert_eq!(drawn::<[i32; 4]>(&draw, &mut []), expected);
    });
    on_wgpu(&program, Features::EXPERIMENTAL_MESH_SHADER, |gpu| {
        // LLVM stops the process on the way that naga stores this flag.
        if is_lavapipe() && program.wgsl().unwrap().text.contains("cull_primitive") {
            return;
        }
        let format = wgpu::TextureFormat::Rgba32Sint;
        let pipeline = MeshPipeline::new(&gpu.device, program, &[format]).unwrap();
        let pixels = picture::<[i32; 4]>(gpu, format, [8, 1], |pass| {
            pipeline.set(pass, ()).unwrap().draw_mesh_tasks(workgroups, 1, 1);
        });
        assert_eq!(pixels, expected);
    });
}

/// The task shader leaves out the third pair. The second loses a triangle that has a corner past
/// the declared count. The last asks for too many.
#[test]
fn a_task_chooses_meshes_and_what_is_past_the_counts_is_dropped() {
    let (none, from) = ([0; 4], |group, index| [93, group, index, 1]);
    let expected = [from(0, 0), from(0, 1), from(1, 0), none, none, none, from(2, 0), from(2, 1)];
    check(tasks::PROGRAM, &[Feature::TaskShaders, Feature::MeshShaders], 1, expected);
}

#[test]
fn a_workgroup_that_emits_no_mesh_draws_nothing() {
    let (none, dash) = ([0; 4], |index| [4, index, 0, 1]);
    let expected = [dash(0), none, dash(1), none, dash(0), none, dash(1), none];
    check(lines::PROGRAM, &[Feature::MeshShaders], 3, expected);
}

#[test]
fn points_are_drawn_at_the_vertices_that_they_name_unless_they_are_culled() {
    let expected = [0, 2, 0, 0, 0, 0, 0, 8].map(|index| [index; 4]);
    check(points::PROGRAM, &[Feature::MeshShaders], 1, expected);
}
