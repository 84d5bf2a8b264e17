//! The `wgpu` feature: typed buffers, textures, bind groups and pipelines.

use clsl::Interface;
use clsl::shapes::{Cube, D2, D2Multisampled, Depth};
use clsl::wgpu::{
    BindGroup, ComputePipeline, Error, Image, RenderPipeline, Storage, Texture, Uniforms, Vertices,
    Wgpu,
};
use clsl::{bytemuck, formats};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use crate::programs::values;
use crate::typed_runs::one_row;
use crate::webgpu::{self, gpu, plain_gpu};

clsl::clsl! {
    (define-struct particle (at :vec3) (age :dfloat))
    (define-struct log (origin :vec4) (entries (:array :uint)))
    (define-uniform *wind* :vec3 :group :frame)

    (define-shader drift (:compute :workgroup-size (2))
        (&uniform (step :dfloat) (particles (:array particle) :storage :read-write)
                  (journal log :storage :read-write :group :draw)
                  (never-read :float :storage :read))
      (let ((i (x (global-invocation-id))))
        (incf (particle-at (aref particles i)) *wind*)
        (incf (particle-age (aref particles i)) step)
        (setf (aref (log-entries journal) i)
              (+ (length particles) (length (log-entries journal))))))
    (define-program drift :compute drift)

    (define-shader blend (:compute :workgroup-size (1))
        (&uniform (heights :sampler2d) (paint :sampler2d) (result :image2d :format :rgba32-float))
      (image-store result (ivec2 0)
                   (vec4 (x (fetch heights (ivec2 1 0)))
                         (x (sample paint (vec2 0.5) :level 0)) 0 1)))
    (define-program blend :compute blend)

    (define-shader stripe :vertex ((column :float :step :instance) (far :dfloat :step :instance))
      (let ((corner (aref (vector (vec2 0 -1) (vec2 0 1) (vec2 1 -1) (vec2 1 1)) (vertex-index))))
        (values (vec4 (+ column (x corner)) (y corner) 0 1) (float (- far 1e7)))))
    (define-shader plain :fragment ((shade :float :interpolation :flat)) (vec4 shade))
    (define-program stripes :vertex stripe :fragment plain)
    (define-program plain :fragment plain)

    (define-shader by-sample :fragment ((shade :float)) (vec4 (+ shade (float (sample-index)))))
    (define-program by-sample :vertex stripe :fragment by-sample)

    (define-shader each-sample (:compute :workgroup-size (5))
        (&uniform (picture :sampler2d-ms) (found (:array :float 6) :storage :read-write))
      (let ((i (int (local-invocation-index))))
        (setf (aref found i) (x (fetch picture (ivec2 0) :sample i))
              (aref found 5) (float (texture-samples picture)))))
    (define-program each-sample :compute each-sample)

    (define-shader wide (:compute :workgroup-size (512))
        (&uniform (a :uint :storage :read) (b :uint :storage :read) (c :uint :storage :read)
                  (d :uint :storage :read) (e :uint :storage :read) (f :uint :storage :read)
                  (g :uint :storage :read) (h :uint :storage :read)
                  (total :uint :storage :read-write))
      (atomic-incf total (+ a b c d e f g h)))
    (define-program wide :compute wide)

    (define-shader numbered :fragment ((shade :float)) (vec4 (* shade (float (primitive-id)))))
    (define-program numbered :vertex stripe :fragment numbered)
}

fn texture(format: TextureFormat, width: u32, usage: TextureUsages, bytes: &[u8]) -> wgpu::Texture {
    let (webgpu::Gpu { device, queue, .. }, mut descriptor) = (plain_gpu(), one_row(format, width));
    descriptor.usage |= usage;
    device.create_texture_with_data(queue, &descriptor, Default::default(), bytes)
}

#[test]
fn typed_buffers_in_three_groups_are_written_and_read_back() -> Result<(), Error> {
    webgpu::check(drift::WGSL);
    let (device, queue) = (&plain_gpu().device, &plain_gpu().queue);
    let wind = &Uniforms::new(device, &drift::Frame::default());
    let uniforms = &Uniforms::new(device, &drift::Material { step: 0.125 });
    let particles = &Storage::with_length(device, 3)?;
    let journal = &Storage::with_tail(device, &Log::default(), &[0; 5])?;
    let never_read = &Storage::from_value(device, &1.5)?;
    let groups = (
        &BindGroup::new(device, drift::FrameBindings { uniforms: wind }),
        &BindGroup::new(device, drift::MaterialBindings { uniforms, particles, never_read }),
        &BindGroup::new(device, drift::DrawBindings { journal }),
    );
    wind.write(queue, &drift::Frame { wind: [1.0, 2.0, 3.0] });
    particles.write(queue, 2, &[Particle { at: [10.0; 3], age: 1e7 }])?;
    journal.write_head(queue, &Log { origin: [4.0; 4] });
    journal.write_tail(queue, 4, &[99])?;
    never_read.write(queue, &2.5);
    ComputePipeline::new(device, drift::PROGRAM)?.dispatch(device, queue, groups, [2, 1, 1])?;

    let young = Particle { at: [1.0, 2.0, 3.0], age: 0.125 };
    let old = Particle { at: [11.0, 12.0, 13.0], age: 1e7 + 0.125 };
    assert_eq!(particles.read(device, queue)?, [young, young, old]);
    assert_eq!(
        journal.read_with_tail(device, queue)?,
        (Log { origin: [4.0; 4] }, vec![8, 8, 8, 8, 99])
    );
    assert_eq!(
        (never_read.read(device, queue)?, wind.read(device, queue)?.wind),
        (2.5, [1.0, 2.0, 3.0])
    );
    assert_eq!((particles.length(), journal.tail_length()), (3, 5));
    Ok(())
}

#[test]
fn a_buffer_that_can_not_be_bound_or_written_is_an_error() {
    let device = &plain_gpu().device;
    let empty = Storage::<[f32]>::from_slice(device, &[]);
    assert_eq!(empty.unwrap_err(), Error::TooFewElements { given: 0, least: 1 });
    let short = Storage::with_tail(device, &Log::default(), &[0; 3]);
    assert_eq!(short.unwrap_err(), Error::TooFewElements { given: 3, least: 4 });
    let huge = Storage::<[Particle]>::with_length(device, usize::MAX);
    assert!(matches!(huge, Err(Error::TooLarge { .. })));
    let three = Storage::<[u32]>::with_length(device, 3).unwrap();
    assert_eq!(
        three.write(&device.queue(), 2, &[0; 2]),
        Err(Error::OutOfRange { end: 4, length: 3 })
    );
}

#[test]
fn a_texture_that_is_only_fetched_binds_as_r32_float() -> Result<(), Error> {
    webgpu::check(blend::WGSL);
    let (device, bound) = (&plain_gpu().device, TextureUsages::TEXTURE_BINDING);
    let heights = texture(TextureFormat::R32Float, 2, bound, bytemuck::bytes_of(&[1.0f32, 1234.5]));
    let paint = Texture::new(&texture(TextureFormat::R8Unorm, 2, bound, &[0, 255]))?;
    let result = texture(TextureFormat::Rgba32Float, 1, TextureUsages::STORAGE_BINDING, &[0; 16]);
    let linear =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let linear = device.create_sampler(&linear);
    let bindings = blend::MaterialBindings {
        heights: &Texture::new(&heights)?,
        paint: paint.sampled(&linear),
        result: &Image::new(&result)?,
    };
    let group = BindGroup::new(device, bindings);
    ComputePipeline::new(device, blend::PROGRAM)?.dispatch(
        device,
        &device.queue(),
        &group,
        [1; 3],
    )?;

    let texel: Vec<f32> = values(&webgpu::read_texture(device, &result));
    assert!(texel[0] == 1234.5 && (texel[1] - 0.5).abs() < 1.0 / 255.0, "{texel:?}");
    Ok(())
}

#[test]
fn a_texture_that_is_not_what_its_type_says_is_an_error() {
    let bytes = texture(TextureFormat::R8Uint, 1, TextureUsages::TEXTURE_BINDING, &[0]);
    assert!(Texture::<D2, u32>::new(&bytes).is_ok());
    let errors = [
        (Texture::<D2, f32>::new(&bytes).unwrap_err(), "wrong format for a :sampler2d: it is D2"),
        (Texture::<D2, Depth>::new(&bytes).unwrap_err(), "wrong format for a :sampler2d-shadow"),
        (
            Texture::<Cube, u32>::new(&bytes).unwrap_err(),
            "wrong number of layers for a :usampler-cube",
        ),
        (
            Image::<D2, formats::R8Uint>::new(&bytes).unwrap_err(),
            "wrong usage for a :uimage2d of :r8-uint",
        ),
    ];
    errors.iter().for_each(|(error, text)| assert!(error.to_string().contains(text), "{error}"));
}

/// Draws `count` of the stripes in `buffers`.
fn draw_into<I: Interface>(
    target: &wgpu::Texture,
    pipeline: &RenderPipeline<I>,
    (arguments, buffers): (I::Arguments<'_, Wgpu>, I::VertexBuffers<'_, Wgpu>),
    count: u32,
) {
    let mut encoder = plain_gpu().device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pipeline.set(&mut pass, arguments, buffers).unwrap();
    pass.draw(0..4, 0..count);
    drop(pass);
    plain_gpu().queue.submit([encoder.finish()]);
}

#[test]
fn each_sample_of_a_multisampled_texture_is_drawn_and_fetched() -> Result<(), Error> {
    [by_sample::WGSL, each_sample::WGSL].into_iter().for_each(webgpu::check);
    let (webgpu::Gpu { device, queue, .. }, format) = (plain_gpu(), TextureFormat::R16Float);
    let targets = [Some(format.into())];
    let pipeline = RenderPipeline::with(device, by_sample::PROGRAM, &targets, |mut base| {
        base.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
        base.multisample.count = 4;
        device.create_render_pipeline(&base)
    })?;
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        sample_count: 4,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        ..one_row(format, 2)
    });
    let left = by_sample::Instance { column: -1.0, far: clsl::vertex_dfloat(1e7 + 0.5) };
    let instances = &Vertices::new(device, &[left]);
    draw_into(&picture, &pipeline, ((), by_sample::VertexBuffers { instances }), 1);

    let (picture, found) =
        (&Texture::<D2Multisampled, f32>::new(&picture)?, &Storage::zeroed(device)?);
    let group = BindGroup::new(device, each_sample::MaterialBindings { picture, found });
    ComputePipeline::new(device, each_sample::PROGRAM)?.dispatch(device, queue, &group, [1; 3])?;
    assert_eq!(found.read(device, queue)?, [0.5, 1.5, 2.5, 3.5, 0.0, 4.0]);
    Ok(())
}

#[test]
fn every_option_of_a_pipeline_is_within_reach_and_it_binds_its_own_zero() -> Result<(), Error> {
    webgpu::check(stripes::WGSL);
    let (device, format) = (&plain_gpu().device, TextureFormat::R32Float);
    let topology = wgpu::PrimitiveTopology::TriangleStrip;
    let pipeline =
        RenderPipeline::with(device, stripes::PROGRAM, &[Some(format.into())], |base| {
            let primitive = wgpu::PrimitiveState { topology, ..base.primitive };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor { primitive, ..base })
        })?;
    let stripe =
        |column, shade: f64| stripes::Instance { column, far: clsl::vertex_dfloat(1e7 + shade) };
    let instances = &Vertices::new(device, &[stripe(-1.0, 0.25), stripe(0.0, 0.375)]);

    let target = texture(format, 2, TextureUsages::RENDER_ATTACHMENT, &[0; 8]);
    draw_into(&target, &pipeline, ((), stripes::VertexBuffers { instances }), 2);
    assert_eq!(values::<f32>(&webgpu::read_texture(device, &target)), [0.25, 0.375]);
    Ok(())
}

#[test]
fn a_device_that_lacks_a_feature_gives_an_error_that_names_it() {
    let formats = [TextureFormat::Rgba8Unorm];
    assert_eq!(clsl::wgpu::required_features(&numbered::PROGRAM), wgpu::Features::PRIMITIVE_INDEX);
    let error = RenderPipeline::new(&plain_gpu().device, numbered::PROGRAM, &formats).unwrap_err();
    assert!(error.to_string().contains("numbered needs Features::PRIMITIVE_INDEX"), "{error}");
    assert!(RenderPipeline::new(&gpu().device, numbered::PROGRAM, &formats).is_ok());

    let error = RenderPipeline::new(&plain_gpu().device, plain::PROGRAM, &formats).unwrap_err();
    assert_eq!(error, Error::NoVertexShader { program: "plain" });
}

#[test]
fn a_program_past_webgpus_default_limits_runs_on_the_device_that_it_asks_for() -> Result<(), Error>
{
    let error = ComputePipeline::new(&plain_gpu().device, wide::PROGRAM).unwrap_err().to_string();
    assert!(
        error.contains("max_storage_buffers_per_shader_stage of 9, and the device has 8"),
        "{error}"
    );

    let descriptor = clsl::wgpu::device_descriptor(&[&wide::PROGRAM]);
    let (device, queue) = &pollster::block_on(gpu().adapter.request_device(&descriptor)).unwrap();
    let (a, total) = (&Storage::from_value(device, &1)?, &Storage::zeroed(device)?);
    let buffers = wide::MaterialBindings { a, b: a, c: a, d: a, e: a, f: a, g: a, h: a, total };
    let group = BindGroup::new(device, buffers);
    ComputePipeline::new(device, wide::PROGRAM)?.dispatch(device, queue, &group, [1; 3])?;
    assert_eq!(total.read(device, queue)?, 8 * 512);
    Ok(())
}
