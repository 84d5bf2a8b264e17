//! Push constants, specialization constants and boolean uniforms, on both targets and the executor.

use clsl::wgpu::{BindGroup, ComputePipeline, Error, Storage, Uniforms, device_descriptor};
use clsl::{Specialized, Stage, Stages};
use clsl_core::execute::{Executable, Resources};

use crate::programs::{compilation, values};
use crate::typed_runs::{dispatch, with_text};
use crate::vulkan::{Dispatch, Given};
use crate::webgpu::{self, gpu, plain_gpu};

with_text! { TEXT = r#"
    (define-specialization-constant +steps+ 3 "How many." :type :uint)
    (define-specialization-constant +gain+ 0.5)
    (define-specialization-constant +divisor+ 2)
    (define-specialization-constant +negate+ nil)
    (define-specialization-constant +unread+ 1)

    (define-function gained ((x :float)) (* x +gain+))
    (define-shader tuned (:compute :workgroup-size (1))
        (&uniform (found :vec4 :storage :read-write))
      +unread+
      (setf found (vec4 (loop for i below +steps+ sum (gained (float i)))
                        (float (floor -7 +divisor+))
                        (if +negate+ -1 1)
                        (float (ash +divisor+ 30)))))
    (define-program tuned :compute tuned)

    (define-specialization-constant +side+ 2 :type :uint)
    (define-shared *seen* (:array :uint 40))
    (define-shader sized (:compute :workgroup-size (+side+ 1 +side+))
        (&uniform (found :uvec4 :storage :read-write))
      (atomic-incf (aref *seen* (local-invocation-index)))
      (barrier)
      (when (zerop (local-invocation-index))
        (setf found (uvec4 (workgroup-size) (loop for count across *seen* sum count)))))
    (define-program sized :compute sized :targets (:vulkan :wgpu :opengl :gles))

    (define-struct toggle (level :float) (on :bool))
    (define-uniform *turn* :mat3 :storage :push :value (mat3 2))
    (define-function counted ((toggles (:array toggle 3)))
      (loop for each across toggles when (toggle-on each) sum (toggle-level each)))
    (define-shader pushed (:compute :workgroup-size (1))
        (&uniform (index :uint :storage :push) (along :vec3 :storage :push)
                  (last toggle :storage :push)
                  (lit :bool) (axes :bvec3) (toggles (:array toggle 3))
                  (found (:array :vec4 2) :storage :read-write))
      (setf (aref found 0) (vec4 (* *turn* along) (if (toggle-on last) (toggle-level last) 0))
            (aref found 1) (vec4 (if lit 1 0) (if (aref axes index) 1 0)
                                 (if (toggle-on (aref toggles index)) 1 0) (counted toggles))))
    (define-program pushed :compute pushed)
"# }

fn executable(program: &str, change: impl FnOnce(&mut clsl_core::ir::Module)) -> Executable {
    let mut module = compilation(TEXT).program(program).unwrap().modules[0].clone();
    change(&mut module);
    Executable::new(&module).unwrap()
}

#[test]
fn a_pipeline_sets_specialization_constants_or_leaves_their_defaults() {
    webgpu::check(tuned::WGSL);
    let defaults = tuned::Constants { steps: 3, gain: 0.5, divisor: 2, negate: false, unread: 1 };
    assert_eq!(tuned::Constants::default(), defaults);
    let other = tuned::Constants { steps: 5, gain: 1.5, divisor: -3, negate: true, unread: 9 };
    // WGSL would refuse to divide by this, if it worked that out as the pipeline is made.
    let zero = tuned::Constants { divisor: 0, ..defaults };
    let cases: [(Specialized<_>, _); 3] = [
        (tuned::PROGRAM.into(), [1.5, -4.0, 1.0, -2147483648.0]),
        (tuned::PROGRAM.with(&other), [15.0, 2.0, -1.0, 1073741824.0]),
        (tuned::PROGRAM.with(&zero), [1.5, -7.0, 1.0, 0.0]),
    ];
    for (program, expected) in cases {
        let bits: Vec<_> = program.values().unwrap().map(|(_, bits)| bits).collect();
        let resources = Resources::new().with_buffer(1, 1, &[0; 16]);
        let specialize = |module: &mut _| {
            clsl_core::passes::specialize(module, |id| bits.get(id as usize).copied())
        };
        executable("tuned", specialize).dispatch([1; 3], &resources).unwrap();
        assert_eq!(
            values::<f32>(&resources.buffer(1, 1).unwrap()),
            expected,
            "{program:?} on the executor"
        );

        let on_vulkan =
            Dispatch { given: vec![Given::Buffer(vec![0; 16])], ..Default::default() }.run(program);
        assert_eq!(values::<f32>(&on_vulkan), expected, "{program:?} on Vulkan");

        let (device, found) = (&gpu().device, &Storage::zeroed(&gpu().device).unwrap());
        let group = BindGroup::new(device, tuned::MaterialBindings { found });
        dispatch(&ComputePipeline::new(device, program).unwrap(), &group);
        assert_eq!(found.read(device, &gpu().queue).unwrap(), expected, "{program:?} on wgpu");
    }
}

#[test]
fn a_specialization_constant_sizes_a_workgroup() {
    webgpu::check(sized::WGSL);
    // 49 invocations pass the end of the array, where the default's 4 do not.
    for (side, expected) in [(2, [2, 1, 2, 4]), (1, [1; 4]), (7, [7, 1, 7, 40])] {
        let constants = sized::Constants { side };
        let program = sized::PROGRAM.with(&constants);
        assert_eq!(program.workgroups_for([14, 3, 1]), [14 / side, 3, 1]);

        let resources = Resources::new().with_buffer(1, 1, &[0; 16]);
        let specialize = |module: &mut _| clsl_core::passes::specialize(module, |_| Some(side));
        executable("sized", specialize).dispatch([1; 3], &resources).unwrap();
        assert_eq!(values::<u32>(&resources.buffer(1, 1).unwrap()), expected, "the executor");

        let on_vulkan =
            Dispatch { given: vec![Given::Buffer(vec![0; 16])], ..Default::default() }.run(program);
        assert_eq!(values::<u32>(&on_vulkan), expected, "Vulkan");

        let (device, found) = (&gpu().device, &Storage::zeroed(&gpu().device).unwrap());
        let group = BindGroup::new(device, sized::MaterialBindings { found });
        dispatch(&ComputePipeline::new(device, program).unwrap(), &group);
        assert_eq!(found.read(device, &gpu().queue).unwrap(), expected, "wgpu");
    }
    for side in [0, 1000] {
        let constants = sized::Constants { side };
        assert!(ComputePipeline::new(&gpu().device, sized::PROGRAM.with(&constants)).is_err());
    }
    let module = &compilation(TEXT).program("sized").unwrap().modules[0].clone();
    let read: clsl_core::ir::Module = module.to_string().parse().unwrap();
    assert_eq!(read.options.workgroup_constants, [Some(0), None, Some(0)]);
}

#[test]
fn constants_of_another_program_and_infinities_are_errors() {
    let make = |program| ComputePipeline::new(&gpu().device, program).map(drop);
    let (theirs, infinite) = (
        sized::Constants::default(),
        tuned::Constants { gain: f32::INFINITY, ..Default::default() },
    );
    let program = tuned::PROGRAM.erase();
    assert_eq!(
        make(program.with(&theirs)).unwrap_err().to_string(),
        "the program tuned takes tuned::Constants, but was given sized::Constants"
    );
    assert_eq!(make(program.with(&infinite)), Err(Error::NotFinite { constant: "+gain+" }));
    assert!(clsl::ash::Specialization::new(&program.with(&theirs)).is_err());
}

#[test]
fn push_constants_are_laid_out_by_std430_and_booleans_are_words() {
    let range = pushed::PROGRAM.push_range().unwrap();
    let offsets: Vec<_> = range.members.iter().map(|member| (member.name, member.offset)).collect();
    assert_eq!(offsets, [("index", 0), ("along", 16), ("last", 28), ("*turn*", 48)]);
    assert_eq!((range.size, range.stages), (96, Stages::of(&[Stage::Compute])));
    let block = pushed::Material { lit: true, axes: [false, true, false], ..Default::default() };
    assert_eq!(values::<u32>(&block.pack_uniforms())[..7], [1, 0, 0, 0, 0, 1, 0]);
    assert_eq!(clsl::unpack_uniforms(&block.pack_uniforms()), Some(block));
}

#[test]
fn push_constants_and_boolean_uniforms_reach_a_shader() {
    webgpu::check(pushed::WGSL);
    let toggles = [(1.0, true), (2.0, false), (4.0, true)].map(|(level, on)| Toggle { level, on });
    let block = pushed::Material { lit: true, axes: [false, true, false], toggles };
    for (index, chosen) in [(1, [1.0, 0.0]), (2, [0.0, 1.0]), (3, [0.0, 0.0])] {
        let push = pushed::Push {
            index,
            along: [1.0, 2.0, 3.0],
            last: Toggle { level: 8.0, on: true },
            ..Default::default()
        };
        let expected = [[2.0, 4.0, 6.0, 8.0], [1.0, chosen[0], chosen[1], 5.0]];

        let resources =
            Resources::new().with_buffer(1, 0, &block.pack_uniforms()).with_buffer(1, 1, &[0; 32]);
        let resources = resources.with_push_constants(&push.pack_push());
        executable("pushed", |_| ()).dispatch([1; 3], &resources).unwrap();
        assert_eq!(
            values::<[f32; 4]>(&resources.buffer(1, 1).unwrap()),
            expected,
            "{index} on the executor"
        );

        let given = vec![Given::Buffer(block.pack_uniforms().into()), Given::Buffer(vec![0; 32])];
        let on_vulkan = Dispatch { given, pushed: push.pack_push().into() }.run(pushed::PROGRAM);
        assert_eq!(values::<[f32; 4]>(&on_vulkan), expected, "{index} on Vulkan");

        let device = &gpu().device;
        let (uniforms, found) = (&Uniforms::new(device, &block), &Storage::zeroed(device).unwrap());
        let group = BindGroup::new(device, pushed::MaterialBindings { uniforms, found });
        let pipeline = ComputePipeline::new(device, pushed::PROGRAM).unwrap();
        dispatch(&pipeline, (&group, &push));
        assert_eq!(found.read(device, &gpu().queue).unwrap(), expected, "{index} on wgpu");
    }
}

#[test]
fn a_layout_of_your_own_needs_immediates_and_room_for_them() {
    let make = |device| {
        let layout = clsl::wgpu::pipeline_layout(device, &pushed::PROGRAM);
        layout.map(drop).map_err(|error| error.to_string())
    };
    assert!(make(&plain_gpu().device).unwrap_err().contains("Features::IMMEDIATES"));
    let mut descriptor = device_descriptor(&[&pushed::PROGRAM]);
    let (enough, _) = pollster::block_on(gpu().adapter.request_device(&descriptor)).unwrap();
    descriptor.required_limits.max_immediate_size = 64;
    let (cramped, _) = pollster::block_on(gpu().adapter.request_device(&descriptor)).unwrap();
    assert_eq!(make(&enough), Ok(()));
    assert!(
        make(&cramped).unwrap_err().contains("max_immediate_size of 96, and the device has 64")
    );
    assert_eq!(ComputePipeline::new(&cramped, pushed::PROGRAM).map(drop), Ok(()));
}
