//! The ready-made arguments of indirect draws and dispatches.

use clsl::wgpu::{BindGroup, ComputePipeline, Storage};
use clsl::{DispatchIndirect, DrawIndexedIndirect, DrawIndirect};

use crate::webgpu;

clsl::clsl! {
    pub mod batches {
        (define-struct batch (plain draw-indirect) (indexed (:array draw-indexed-indirect 2)))
    }
}

clsl::clsl! {
    use batches;

    (define-shader plan (:compute :workgroup-size (8))
        (&uniform (next dispatch-indirect :storage :read-write) (batch batch :storage :read-write))
      (when (oddp (local-invocation-index))
        (atomic-incf (dispatch-indirect-x next))
        (atomic-incf (draw-indirect-instance-count (batch-plain batch)) 10))
      (when (zerop (local-invocation-index))
        (setf (aref (batch-indexed batch) 1)
              (make-draw-indexed-indirect :index-count 1 :instance-count 2 :first-index 3
                                          :base-vertex -4 :first-instance 5))))
    (define-program planning :compute plan)

    (define-shader tally (:compute :workgroup-size (1))
        (&uniform (count :uint :storage :read-write))
      (atomic-incf count))
    (define-program counting :compute tally)
}

#[test]
fn a_shader_counts_into_commands_that_the_device_then_reads() {
    webgpu::check(planning::WGSL);
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let next = &Storage::from_value(device, &DispatchIndirect { x: 0, y: 3, z: 2 }).unwrap();
    let batch = &Storage::<batches::Batch>::zeroed(device).unwrap();
    let group = BindGroup::new(device, planning::MaterialBindings { next, batch });
    ComputePipeline::new(device, planning::PROGRAM)
        .unwrap()
        .dispatch(device, queue, &group, [1; 3])
        .unwrap();

    let count = &Storage::<u32>::zeroed(device).unwrap();
    let group = BindGroup::new(device, counting::MaterialBindings { count });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    ComputePipeline::new(device, counting::PROGRAM).unwrap().set(&mut pass, &group).unwrap();
    pass.dispatch_workgroups_indirect(next, 0);
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(count.read(device, queue).unwrap(), 4 * 3 * 2);

    assert!(batch.usage().contains(wgpu::BufferUsages::INDIRECT));
    assert!(!count.usage().contains(wgpu::BufferUsages::INDIRECT));
    let made = batch.read(device, queue).unwrap();
    assert_eq!(made.plain, DrawIndirect { instance_count: 40, ..Default::default() });
    assert_eq!(clsl::bytemuck::cast::<_, [i32; 5]>(made.indexed[1]), [1, 2, 3, -4, 5]);
}

#[test]
fn the_commands_of_draws_are_laid_out_as_wgpus() {
    let (instance_count, first_instance, mut bytes) = (2, 5, [0; 20]);
    let ours = DrawIndirect { vertex_count: 1, instance_count, first_vertex: 3, first_instance };
    let theirs = wgpu::util::DrawIndirectArgs {
        vertex_count: 1,
        instance_count,
        first_vertex: 3,
        first_instance,
    };
    clsl::pack_value::<DrawIndirect>(&ours, clsl::Layout::Std430, &mut bytes);
    assert_eq!(&bytes[..16], theirs.as_bytes());

    let (index_count, first_index, base_vertex) = (1, 3, -4);
    let ours = DrawIndexedIndirect {
        index_count,
        instance_count,
        first_index,
        base_vertex,
        first_instance,
    };
    let theirs = wgpu::util::DrawIndexedIndirectArgs {
        index_count,
        instance_count,
        first_index,
        base_vertex,
        first_instance,
    };
    clsl::pack_value::<DrawIndexedIndirect>(&ours, clsl::Layout::Std430, &mut bytes);
    assert_eq!(bytes, theirs.as_bytes());
}
