//! A program that is chosen at run time refuses what is not its own, and names both sides.
//! `ui/mismatches.rs` has the same mistakes as compile errors.

use clsl::Argument;
use clsl::wgpu::{
    BindGroup, ComputePipeline, Error, RenderPipeline, Storage, Uniforms, Vertices, Wgpu,
};

use crate::typed_runs::{dispatch, one_row};
use crate::webgpu::gpu;

clsl::clsl! {
    (define-specialization-constant +rounds+ 2)
    (define-shader store (:compute :workgroup-size (1))
        (&uniform (gain :float) (bias :float :storage :push) (out :vec2 :storage :read-write))
      (setf out (vec2 gain bias)))
    (define-program store :compute store)
    (define-shader other (:compute :workgroup-size (1))
        (&uniform (spin :mat4) (count :int :storage :push) (out :vec2 :storage :read-write)
                  (seconds :float :group :frame))
      (setf out (vec2 (* seconds (x (aref spin 0))) (float (* +rounds+ count)))))
    (define-program other :compute other)
    (define-shader twin (:compute :workgroup-size (1))
        (&uniform (gain :float) (bias :float :storage :push) (out :vec2 :storage :read-write))
      (setf out (vec2 bias gain)))
    (define-program twin :compute twin)

    (define-shader white :fragment () (vec4 1))
    (define-shader flat :vertex ((at :vec2)) (vec4 at 0 1))
    (define-program flat :vertex flat :fragment white)
    (define-shader crowd :vertex ((at :vec2 :step :instance)) (vec4 at 0 1))
    (define-program crowd :vertex crowd :fragment white)
}

#[test]
fn an_erased_pipeline_checks_its_groups_and_push_constants() {
    let (device, queue) = (&gpu().device, &gpu().queue);
    let out = &Storage::zeroed(device).unwrap();
    let uniforms = &Uniforms::new(device, &store::Material { gain: 2.0 });
    let own = BindGroup::new(device, store::MaterialBindings { uniforms, out }).erase();
    let uniforms = &Uniforms::new(device, &Default::default());
    let foreign = BindGroup::new(device, other::MaterialBindings { uniforms, out });
    let uniforms = &Uniforms::new(device, &Default::default());
    let frame = BindGroup::new(device, other::FrameBindings { uniforms });
    let (push, foreign_push) = (store::Push { bias: 3.0 }, other::Push { count: 3 });

    let pipeline = ComputePipeline::new(device, store::PROGRAM.erase()).unwrap();
    let cases: [(&[&dyn Argument<Wgpu>], _); 5] = [
        (
            &[&foreign, &push],
            "takes store::MaterialBindings, but was given other::MaterialBindings",
        ),
        (&[&own, &foreign_push], "takes store::Push, but was given other::Push"),
        (&[&push], "needs store::MaterialBindings, but was not given it"),
        (&[&own], "needs store::Push, but was not given it"),
        (&[&own, &push, &frame], "was given other::FrameBindings, but takes nothing in its place"),
    ];
    for (arguments, text) in cases {
        let refusal = pipeline.dispatch(device, queue, arguments, [1; 3]).unwrap_err();
        assert_eq!(refusal.to_string(), format!("the program store {text}"));
    }
    assert_eq!(out.read(device, queue), Ok([0.0; 2]), "nothing has run");

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    let mut set = pipeline.set(&mut pass, &[&push, &own]).unwrap();
    assert!(matches!(set.bind(&foreign), Err(Error::Mismatch(_))));
    assert!(matches!(set.bind(&foreign_push), Err(Error::Mismatch(_))));
    set.bind(&store::Push { bias: 5.0 }).unwrap();
    set.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(out.read(device, queue), Ok([2.0, 5.0]));
}

#[test]
fn an_erased_program_checks_its_constants() {
    let constants = other::Constants { rounds: 3 };
    let refusal = ComputePipeline::new(&gpu().device, store::PROGRAM.erase().with(&constants));
    assert_eq!(
        refusal.unwrap_err().to_string(),
        "the program store was given other::Constants, but takes nothing in its place"
    );
}

#[test]
fn programs_whose_types_have_the_same_fields_take_each_others() {
    let (device, out) = (&gpu().device, &Storage::zeroed(&gpu().device).unwrap());
    let uniforms = &Uniforms::new(device, &twin::Material { gain: 2.0 });
    let group = BindGroup::new(device, store::MaterialBindings { uniforms, out });
    let programs = [(store::PROGRAM, [2.0, 3.0]), (twin::PROGRAM, [3.0, 2.0])];
    for (program, expected) in programs {
        dispatch(
            &ComputePipeline::new(device, program).unwrap(),
            (&group, &store::Push { bias: 3.0 }),
        );
        assert_eq!(out.read(device, &gpu().queue), Ok(expected));
    }
}

#[test]
fn an_erased_pipeline_checks_its_vertex_buffers_which_may_be_empty() {
    let (device, format) = (&gpu().device, wgpu::TextureFormat::Rgba8Unorm);
    let pipeline = RenderPipeline::new(device, crowd::PROGRAM, &[format]).unwrap().erase();
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    let picture = device.create_texture(&wgpu::TextureDescriptor { usage, ..one_row(format, 1) });
    let view = &picture.create_view(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });

    let foreign = flat::VertexBuffers { vertices: &Vertices::new(device, &[Default::default()]) };
    assert_eq!(
        pipeline.set(&mut pass, &[], &foreign).unwrap_err().to_string(),
        "the program crowd takes crowd::VertexBuffers, but was given flat::VertexBuffers"
    );
    assert_eq!(
        pipeline.set(&mut pass, &[], &()).unwrap_err().to_string(),
        "the program crowd needs crowd::VertexBuffers, but was not given it"
    );
    let nobody = crowd::VertexBuffers { instances: &Vertices::new(device, &[]) };
    let mut set = pipeline.set(&mut pass, &[], &nobody).unwrap();
    assert!(set.set_vertex_buffers(&foreign).is_err());
    set.draw(0..3, 0..0);
    drop(pass);
    gpu().queue.submit([encoder.finish()]);
}

clsl::clsl! { r#"
    (define-macro both ()
      `(progn ,@(mapcar (lambda (group member type) `(define-bind-group ,group :frame (,member ,type)))
                        '(one two) '(*a* *b*) '(:vec4 :vec2))))
    (both)
    (define-shader second (:compute :workgroup-size (1)) (&uniform (out :vec2 :storage :read-write))
      (setf out *b*))
    (define-program second :compute second)
"# }

#[test]
fn groups_that_one_macro_call_declares_are_told_apart() {
    let (device, out) = (&gpu().device, &Storage::zeroed(&gpu().device).unwrap());
    let own = BindGroup::new(device, second::MaterialBindings { out });
    let uniforms = &Uniforms::new(device, &two::Block { b: [1.0, 2.0] });
    let pipeline = ComputePipeline::new(device, second::PROGRAM).unwrap();
    dispatch(&pipeline, (&BindGroup::new(device, two::Bindings { uniforms }), &own));
    assert_eq!(out.read(device, &gpu().queue), Ok([1.0, 2.0]));

    let uniforms = &Uniforms::new(device, &Default::default());
    let wrong = BindGroup::new(device, one::Bindings { uniforms });
    let refusal = pipeline.erase().dispatch(device, &gpu().queue, &[&wrong, &own], [1; 3]);
    assert!(matches!(refusal, Err(Error::Mismatch(_))), "{refusal:?}");
}
