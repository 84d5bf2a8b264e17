//! `device_descriptor` raises each limit that a program needs, and no other. wgpu is the judge: it
//! must accept the program with those limits, and refuse it with any of them one lower.

use clsl::wgpu::{device_descriptor, pipeline_layout};
use clsl::{Reflection, Stage};
use wgpu::Limits;

use crate::webgpu::gpu;

clsl::clsl! { r#"
    (define-shader roomy (:compute :workgroup-size (300 2))
        (&uniform (found :float :storage :read-write :group 4)
         &shared (first (:array :vec3 1100)) (second :float) (third (:array :uint 5)))
      (setf (aref first (local-invocation-index)) (vec3 1) second 2.0 (aref third 1) 3)
      (barrier)
      (setf found (+ (x (aref first 7)) second (float (aref third 1)))))
    (define-program roomy :compute roomy)

    (define-struct parcel (all (:array :vec4 18)))
    (define-shader send :vertex ((bones (:array :vec4 18)))
      (values (vec4 0 0 0 1) (make-parcel :all bones)))
    (define-shader take :fragment ((given parcel))
      (+ (loop for each across (parcel-all given) sum each) (if (front-facing-p) 1 2)))
    (define-program wide :vertex send :fragment take)

    (define-shader plain (:compute :workgroup-size (64))
        (&uniform (found :float :storage :read-write))
      (setf found 1.0))
    (define-program plain :compute plain)
"# }

/// Whether wgpu makes `program`'s pipeline on a device with `limits`, with no check of clsl's.
fn is_accepted(program: &Reflection, limits: Limits) -> bool {
    let needs = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
    let (device, _) = pollster::block_on(gpu().adapter.request_device(&needs)).unwrap();
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let source = wgpu::ShaderSource::Wgsl(program.wgsl().unwrap().text.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    if program.stages().any(|stage| stage == Stage::Compute) {
        _ = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
    } else {
        let buffer = program.vertex_buffers(clsl::Step::Vertex).next().unwrap();
        let attributes = &clsl::wgpu::vertex_attributes(&buffer);
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: buffer.stride.into(),
            step_mode: Default::default(),
            attributes,
        })];
        let targets = &[Some(wgpu::TextureFormat::Rgba8Unorm.into())];
        _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
    }
    pollster::block_on(scope.pop()).is_none()
}

type Field = fn(&mut Limits) -> &mut u32;

#[track_caller]
fn assert_raises_exactly(program: &Reflection, fields: &[Field]) {
    let limits = device_descriptor(&[program]).required_limits;
    assert!(is_accepted(program, limits.clone()));
    let mut rest = limits.clone();
    for (position, field) in fields.iter().enumerate() {
        let mut lower = limits.clone();
        *field(&mut lower) -= 1;
        assert!(!is_accepted(program, lower), "limit {position} is higher than is needed");
        *field(&mut rest) = *field(&mut Limits::defaults());
    }
    assert_eq!(rest, Limits::defaults());
}

#[test]
fn a_compute_program_raises_its_limits() {
    assert_raises_exactly(&plain::PROGRAM, &[]);
    assert_raises_exactly(
        &roomy::PROGRAM,
        &[
            |it| &mut it.max_bind_groups,
            |it| &mut it.max_compute_workgroup_size_x,
            |it| &mut it.max_compute_invocations_per_workgroup,
            |it| &mut it.max_compute_workgroup_storage_size,
        ],
    );
}

#[test]
fn a_graphics_program_raises_its_limits() {
    assert_raises_exactly(
        &wide::PROGRAM,
        &[|it| &mut it.max_vertex_attributes, |it| &mut it.max_inter_stage_shader_variables],
    );
    let refusal = pipeline_layout(&crate::webgpu::plain_gpu().device, &wide::PROGRAM).unwrap_err();
    assert!(refusal.to_string().contains("max_"), "{refusal}");
}
