//! What wgpu would panic at: the runtime does it rightly, or returns an error.

use clsl::shapes::D2;
use clsl::wgpu::{
    BindGroup, ComputePipeline, Error, RenderPipeline, Storage, Texture, Vertices,
    device_descriptor, required_limits,
};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::typed_runs::one_row;
use crate::webgpu::plain_gpu;

clsl::clsl! {
    (define-shader count (:compute :workgroup-size (1))
        (&uniform (total :uint :storage :read-write))
      (atomic-incf total))
    (define-program counting :compute count)

    (define-shader unpushed (:compute :workgroup-size (1))
        (&uniform (gain :float :storage :push) (out :float :storage :read-write))
      (setf out 1.0))
    (define-program unpushed :compute unpushed)

    (define-shader filter (:compute :workgroup-size (1))
        (&uniform (heights :sampler2d) (out :vec4 :storage :read-write))
      (setf out (sample heights (vec2 0) :level 0)))
    (define-program filtering :compute filter)

    (define-constant +sevens+ (coerce (loop for i below 4096 collect (* i 7)) (quote vector)))
    (define-shader look-up (:compute :workgroup-size (1))
        (&uniform (at :int :storage :read-write :group :draw))
      (setf at (aref +sevens+ at)))
    (define-program looking :compute look-up)

    (define-shader place :vertex ((at :vec2 :step :instance)) (vec4 at 0 1))
    (define-shader white :fragment () (vec4 1))
    (define-program crowd :vertex place :fragment white)
}

/// A device of its own, with only what `program` asks for.
fn device_for(program: &clsl::Reflection) -> (wgpu::Device, wgpu::Queue) {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    pollster::block_on(adapter.unwrap().request_device(&device_descriptor(&[program]))).unwrap()
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let text = outcome.unwrap_err().to_string();
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_dispatch_past_the_limit_is_an_error_that_names_it() -> Result<(), Error> {
    let (device, queue) = (&plain_gpu().device, &plain_gpu().queue);
    let (pipeline, total) =
        (ComputePipeline::new(device, counting::PROGRAM)?, &Storage::zeroed(device)?);
    let group = BindGroup::new(device, counting::MaterialBindings { total });
    let too_many = pipeline.dispatch(device, queue, &group, [1, 65_536, 1]);
    assert_says(too_many, "max_compute_workgroups_per_dimension is 65535");
    pipeline.dispatch(device, queue, &group, [65_535, 1, 1])?;
    assert_eq!(total.read(device, queue)?, 65_535);
    Ok(())
}

#[test]
fn a_buffer_that_cannot_be_read_or_written_is_an_error() -> Result<(), Error> {
    let (device, queue) = &device_for(&counting::PROGRAM);
    let usage = BufferUsages::STORAGE;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 8, usage, mapped_at_creation: false };
    let bare = Storage::<[u32]>::from_buffer(device.create_buffer(&descriptor));
    assert_says(bare.read(device, queue), "COPY_SRC");
    assert_says(bare.write(queue, 0, &[1]), "COPY_DST");

    let [destroyed, kept] = [(); 2].map(|()| Storage::<u32>::zeroed(device).unwrap());
    destroyed.destroy();
    assert_says(destroyed.read(device, queue), "destroyed");
    assert_eq!(kept.read(device, queue)?, 0);
    device.destroy();
    for _ in 0..2 {
        assert_says(kept.read(device, queue), "could not be read back");
    }
    assert!(Storage::<u32>::zeroed(device).and_then(|late| late.read(device, queue)).is_err());
    Ok(())
}

#[test]
fn a_target_that_the_output_does_not_fit_is_an_error() {
    for format in [TextureFormat::Rgba8Uint, TextureFormat::Depth32Float] {
        assert_says(
            RenderPipeline::new(&plain_gpu().device, crowd::PROGRAM, &[format]),
            "wgpu reported a validation error",
        );
    }
}

#[test]
fn a_texture_that_cannot_be_filtered_is_an_error_that_names_it() -> Result<(), Error> {
    let (device, queue) = &device_for(&filtering::PROGRAM);
    let (pipeline, out) =
        (ComputePipeline::new(device, filtering::PROGRAM)?, &Storage::zeroed(device)?);
    let sampler = device.create_sampler(&Default::default());
    for format in [TextureFormat::R32Float, TextureFormat::Depth32Float] {
        let descriptor =
            wgpu::TextureDescriptor { usage: TextureUsages::TEXTURE_BINDING, ..one_row(format, 1) };
        let heights = Texture::<D2, f32>::new(&device.create_texture(&descriptor))?;
        let group = BindGroup::new(
            device,
            filtering::MaterialBindings { heights: heights.sampled(&sampler), out },
        );
        assert_says(
            group.check(),
            &format!("filters heights, and the device can't filter {format:?}"),
        );
        assert_says(pipeline.dispatch(device, queue, &group, [1; 3]), ":filterable nil");
    }
    Ok(())
}

#[test]
fn push_constants_that_nothing_reads_can_be_set() -> Result<(), Error> {
    let (device, queue) = &device_for(&unpushed::PROGRAM);
    let (pipeline, out) =
        (ComputePipeline::new(device, unpushed::PROGRAM)?, &Storage::zeroed(device)?);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    let group = BindGroup::new(device, unpushed::MaterialBindings { out });
    pipeline.set(&mut pass, (&group, &unpushed::Push { gain: 2.0 }))?;
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(out.read(device, queue)?, 1.0);
    Ok(())
}

#[test]
fn the_runtime_binds_a_large_table() -> Result<(), Error> {
    let (device, queue) = &device_for(&looking::PROGRAM);
    let at = &Storage::from_value(device, &4095)?;
    let group = BindGroup::new(device, looking::DrawBindings { at });
    ComputePipeline::new(device, looking::PROGRAM)?.dispatch(device, queue, &group, [1; 3])?;
    assert_eq!(at.read(device, queue)?, 4095 * 7);
    Ok(())
}

#[test]
fn a_frame_with_no_instances_draws_nothing() -> Result<(), Error> {
    let (device, queue, format) =
        (&plain_gpu().device, &plain_gpu().queue, TextureFormat::Rgba8Unorm);
    let pipeline = RenderPipeline::new(device, crowd::PROGRAM, &[format])?;
    let descriptor =
        wgpu::TextureDescriptor { usage: TextureUsages::RENDER_ATTACHMENT, ..one_row(format, 1) };
    let view = &device.create_texture(&descriptor).create_view(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });
    pipeline.set(&mut pass, (), crowd::VertexBuffers { instances: &Vertices::new(device, &[]) })?;
    pass.draw(0..3, 0..0);
    drop(pass);
    queue.submit([encoder.finish()]);
    assert_eq!(pollster::block_on(errors.pop()).map(|error| error.to_string()), None);
    Ok(())
}

#[test]
fn a_program_that_only_draws_asks_no_more_than_webgl2_has() {
    let webgl2 = wgpu::Limits::downlevel_webgl2_defaults();
    assert_eq!(required_limits(&[&crowd::PROGRAM], webgl2.clone()), webgl2);
    assert!(!required_limits(&[&counting::PROGRAM], webgl2.clone()).check_limits(&webgl2));
}
