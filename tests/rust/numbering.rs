//! Groups and bindings that an existing engine has already numbered.

use clsl::cpu::Run;
use clsl::{Binding, BindingKind};

use crate::opengl::on_each;
use crate::typed_runs::{bytes, dispatch};
use crate::vulkan::Rig;
use crate::webgpu::{self, gpu, plain_gpu};

clsl::clsl! {
    (define-shader sum (:compute :workgroup-size (1))
        (&uniform (first :float :storage :read :group 5 :binding 0)
                  (second :float :storage :read :group 5)
                  (third :float :storage :read :group 5 :binding 1)
                  (gain :float :group 5 :binding 9)
                  (bias :float :group :group-5)
                  (found (:array :float 5) :storage :read-write :group 0 :binding 40))
      (setf found (vector first second third gain bias)))
    (define-program sum :compute sum :targets (:opengl :gles))
}

const BLOCK: sum::Group5 = sum::Group5 { gain: 4.0, bias: 5.0 };
const EXPECTED: [f32; 5] = [1.0, 2.0, 3.0, 4.0, 5.0];

#[test]
fn given_numbers_are_kept_and_the_rest_fill_in() {
    let places = |all: &[Binding]| {
        let place =
            |it: &Binding| (it.group.index(), it.number, it.kind == BindingKind::UniformBlock);
        Vec::from_iter(all.iter().map(place))
    };
    let expected = [(0, 40, false), (5, 0, false), (5, 1, false), (5, 2, false), (5, 9, true)];
    assert_eq!(places(sum::PROGRAM.bindings()), expected);
    assert_eq!(places(sum::PROGRAM.wgsl().unwrap().bindings), expected);
    assert!(sum::WGSL.contains("@group(5) @binding(2) var<storage> second"), "{}", sum::WGSL);
}

#[test]
fn a_sixth_group_runs_on_wgpu_once_the_device_has_room() {
    use clsl::wgpu::*;
    webgpu::check(sum::WGSL);
    let refusal = ComputePipeline::new(&plain_gpu().device, sum::PROGRAM).unwrap_err();
    assert!(
        matches!(refusal, Error::LowLimit { limit: "max_bind_groups", needed: 6, .. }),
        "{refusal}"
    );

    let device = &gpu().device;
    let [first, second, third] =
        &[1.0, 2.0, 3.0].map(|it| Storage::from_value(device, &it).unwrap());
    let (uniforms, found) = (&Uniforms::new(device, &BLOCK), &Storage::zeroed(device).unwrap());
    let groups = (
        &BindGroup::new(device, sum::FrameBindings { found }),
        &BindGroup::new(device, sum::Group5Bindings { uniforms, first, second, third }),
    );
    dispatch(&ComputePipeline::new(device, sum::PROGRAM).unwrap(), groups);
    assert_eq!(found.read(device, &gpu().queue), Ok(EXPECTED));
}

#[test]
fn it_runs_on_vulkan() {
    use clsl::ash::*;
    let mut rig = Rig::new(&sum::PROGRAM);
    let [first, second, third] =
        &[1f32, 2.0, 3.0].map(|it| Storage::from_buffer(rig.range(bytes(&[it]))));
    let (uniforms, (found, read)) =
        (&Uniforms::from_buffer(rig.range(&BLOCK.pack_uniforms())), rig.output(5));
    let frame = rig.set(sum::FrameBindings { found: &found });
    let sixth = rig.set(sum::Group5Bindings { uniforms, first, second, third });
    rig.run(sum::PROGRAM, (&frame, &sixth)).unwrap();
    assert_eq!(read(&rig), EXPECTED);
}

#[test]
fn it_runs_on_opengl() {
    use clsl::glow::*;
    on_each(|gl| {
        let [first, second, third] =
            &[1.0, 2.0, 3.0].map(|it| Storage::from_value(gl, &it).unwrap());
        let (uniforms, found) =
            (&Uniforms::new(gl, &BLOCK).unwrap(), &Storage::zeroed(gl).unwrap());
        let groups = (
            &BindGroup::new(sum::FrameBindings { found }),
            &BindGroup::new(sum::Group5Bindings { uniforms, first, second, third }),
        );
        ComputePipeline::new(gl, sum::PROGRAM).unwrap().dispatch(groups, [1; 3]).unwrap();
        assert_eq!(found.read(), Ok(EXPECTED));
    });
}

#[test]
fn it_runs_on_the_cpu() {
    let mut found = [0.0; 5];
    let given = Run::new()
        .value::<f32>("first", &1.0)
        .value::<f32>("second", &2.0)
        .value::<f32>("third", &3.0);
    given
        .block(&BLOCK)
        .value_mut::<[f32; 5]>("found", &mut found)
        .dispatch(sum::PROGRAM, [1; 3])
        .unwrap();
    assert_eq!(found, EXPECTED);
}
