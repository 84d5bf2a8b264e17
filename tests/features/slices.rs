//! Device addresses with lengths.

use clsl::bytemuck::cast_slice;
use clsl::{Feature, Layout, Slice};

use crate::devices::{assert_not_on_wgpu, on_vulkan};
use crate::vulkan::{Rig, vk};

clsl::clsl! {
    (define-struct branch (weight :float) (leaves (:slice :vec3)))

    (define-function total ((leaves (:slice :vec3)))
      (loop for leaf across leaves sum (z leaf)))

    (define-shader walk (:compute :workgroup-size (4))
        (&uniform (branches (:slice branch) :storage :push)
                  (found (:slice :vec4 :read-write) :storage :push)
                  (visits (:slice :uint :read-write)))
      (let* ((me (local-invocation-index))
             (leaves (branch-leaves (aref branches me))))
        (atomic-incf (aref visits (- (int me) 2)) 10)
        (setf (aref found me)
              (vec4 (branch-weight (aref branches me)) (y (aref leaves 1)) (total leaves)
                    (float (length leaves))))))
    (define-program walk :compute walk)
}

#[test]
fn slices_are_followed_and_nothing_is_touched_past_their_ends() {
    on_vulkan(&walk::PROGRAM, &[Feature::BufferDeviceAddress], || {
        let (rig, usage) = (&mut Rig::new(&walk::PROGRAM), vk::BufferUsageFlags::STORAGE_BUFFER);
        let leaves = [[1.0f32, 2.0, 3.0, 0.0], [4.0, 5.0, 6.0, 0.0], [7.0, 8.0, 9.0, 0.0]];
        let leaves = Slice::new(rig.job.addressed(cast_slice(&leaves), usage).1, 3).unwrap();
        let branches = [(0.5, 1..3), (0.25, 0..1), (9.0, 0..3)]
            .map(|(weight, range)| Branch { weight, leaves: leaves.get(range).unwrap() });
        let mut bytes = vec![0; clsl::slice_size::<Branch>(3, Layout::Std430)];
        clsl::pack_slice::<Branch>(&branches, Layout::Std430, &mut bytes);
        let found = rig.job.addressed(cast_slice(&[[-1f32; 4]; 4]), usage);
        let visits = rig.job.addressed(cast_slice(&[1u32; 3]), usage);

        // Each slice is shorter than its buffer.
        let material = walk::Material { visits: Slice::new(visits.1 + 4, 1).unwrap() };
        let push = walk::Push {
            branches: Slice::new(rig.job.addressed(&bytes, usage).1, 2).unwrap(),
            found: Slice::new(found.1, 3).unwrap(),
        };
        let uniforms = &clsl::ash::Uniforms::from_buffer(rig.range(&material.pack_uniforms()));
        let set = rig.set(walk::MaterialBindings { uniforms });
        rig.run(walk::PROGRAM, (&set, &push)).unwrap();
        let expected = [[0.5, 8.0, 15.0, 2.0], [0.25, 0.0, 3.0, 1.0], [0.0; 4], [-1.0; 4]];
        assert_eq!(rig.read::<[f32; 4]>(found.0), expected);
        assert_eq!(rig.read::<u32>(visits.0), [1, 11, 1]);
    });
    assert_not_on_wgpu(&walk::PROGRAM, "slice");
}

#[test]
fn a_slice_is_aligned_and_does_not_wrap_around() {
    type Points = Slice<clsl::types::Vec3>;
    assert_eq!([Points::new(8, 1), Points::new(u64::MAX - 15, 2)], [None; 2]);
    let points = Points::new(64, 3).unwrap();
    assert_eq!(points.get(1..3).map(|it| (it.address(), it.length())), Some((80, 2)));
    assert_eq!(points.get(2..4), None);
}
