//! What a game does between frames: it grows buffers, writes parts of them, views parts of
//! textures, and reads results without waiting.

use std::time::{Duration, Instant};

use clsl::formats::R32Float;
use clsl::shapes::{D2, D2Array};
use clsl::wgpu::{
    BindGroup, ComputePipeline, DynamicStorage, Error, Image, Storage, Texture, Uniforms, Vertices,
};

use crate::typed_runs::{dispatch, one_row, points};
use crate::webgpu::{Gpu, gpu};

clsl::clsl! {
    (define-struct tally (runs :uint) (aim :vec3) (scores (:array :float)))
    (define-struct state (runs :uint) (turn :mat3) (speed :float))
    (define-struct padded (near :vec2) (steps (:array :float 2)))

    (define-shader count (:compute :workgroup-size (1))
        (&uniform (all (:array :uint) :storage :read-write))
      (setf (aref all 0) (uint (length all))))
    (define-program count :compute count)

    (define-shader copy (:compute :workgroup-size (1))
        (&uniform (gain :float) (inner padded) (bias :float) (from :sampler2d)
                  (to :image2d :format :r32-float :access :write))
      (image-store to (ivec2 0) (+ bias (x (padded-near inner)) (* gain (fetch from (ivec2 0))))))
    (define-program copy :compute copy)

    (define-shader survey (:compute :workgroup-size (1))
        (&uniform (all :sampler2d-array) (found (:array :float 6) :storage :read-write))
      (dotimes (i 6)
        (setf (aref found i) (x (fetch all (ivec3 0 0 (floor i 3)) :level (mod i 3))))))
    (define-program survey :compute survey)

    (define-shader place :vertex ((value :float)) (values (vec4 0 0 0 1) value))
    (define-shader show :fragment ((value :float)) (vec4 value))
    (define-program last :vertex place :fragment show)
}

#[test]
fn a_buffer_that_grows_keeps_its_elements_and_its_old_groups_are_refused() -> Result<(), Error> {
    let Gpu { device, queue, .. } = gpu();
    let pipeline = ComputePipeline::new(device, count::PROGRAM)?;
    let mut all = Storage::from_slice(device, &[0, 7, 8])?;
    let old = BindGroup::new(device, count::MaterialBindings { all: &all });
    assert!(!all.grow(device, queue, 3)?);
    dispatch(&pipeline, &old);
    all.write(queue, 2, &[9])?;
    assert!(all.grow(device, queue, 4)?);
    assert_eq!(all.read(device, queue)?, [3, 7, 9, 0, 0, 0]);

    let refusal = pipeline.dispatch(device, queue, &old, [1; 3]);
    assert_eq!(refusal, Err(Error::Outgrown { group: "count::MaterialBindings" }));
    assert!(all.grow(device, queue, 50)?);
    dispatch(&pipeline, &BindGroup::new(device, count::MaterialBindings { all: &all }));
    assert_eq!(all.read_range_async(device, queue, 0..3)?.wait()?, [50, 7, 9]);

    assert!(matches!(all.grow(device, queue, usize::MAX), Err(Error::TooLarge { .. })));
    assert_eq!(all.length(), 50);
    Ok(())
}

#[test]
fn a_tail_and_a_dynamic_buffer_grow_too() -> Result<(), Error> {
    let Gpu { device, queue, .. } = gpu();
    let head = Tally { runs: 4, aim: [1.0, 2.0, 3.0] };
    let mut tally = Storage::with_tail(device, &head, &[5.0])?;
    assert!(tally.grow_tail(device, queue, 3)?);
    assert_eq!(tally.read_with_tail(device, queue)?, (head, vec![5.0, 0.0, 0.0]));

    let mut values = DynamicStorage::<f32>::new(device, &[1.0, 2.0])?;
    assert!(values.grow(device, queue, 3)?);
    values.write(queue, 3, &[4.0])?;
    assert_eq!(values.read(device, queue)?, [1.0, 2.0, 0.0, 4.0]);
    Ok(())
}

#[test]
fn vertices_are_replaced_by_more_or_fewer() -> Result<(), Error> {
    let Gpu { device, queue, .. } = gpu();
    let mut vertices = Vertices::new(device, &[]);
    for count in [1u8, 9, 2] {
        let all = Vec::from_iter((1..=count).map(|it| last::Vertex { value: (count * it).into() }));
        vertices.replace(device, queue, &all)?;
        assert_eq!(vertices.length(), all.len());
        let drawn = points(
            last::PROGRAM,
            (),
            last::VertexBuffers { vertices: &vertices },
            [1, count.into(), 1],
        );
        assert_eq!(drawn, [[f32::from(count * count); 4]]);
    }
    Ok(())
}

#[test]
fn a_write_of_some_members_leaves_the_others() -> Result<(), Error> {
    let Gpu { device, queue, .. } = gpu();
    let (old, new) = (
        State { runs: 1, turn: [[2.0; 3]; 3], speed: 3.0 },
        State { runs: 4, turn: [[5.0; 3]; 3], speed: 6.0 },
    );
    let state = Storage::<State>::from_value(device, &old)?;
    state.write_members(queue, &new, &["turn"])?;
    let refusal = state.write_members(queue, &new, &["runs", "sped"]).unwrap_err().to_string();
    assert!(refusal.contains("sped") && refusal.contains("speed"), "{refusal}");
    assert_eq!(state.read(device, queue)?, State { turn: new.turn, ..old });

    let inner = Padded { near: [2.0; 2], steps: [3.0, 4.0] };
    let uniforms =
        Uniforms::new(device, &copy::Material { gain: 1.0, bias: 5.0, ..Default::default() });
    uniforms.write_members(queue, &copy::Material { inner, ..Default::default() }, &["inner"])?;
    assert_eq!(uniforms.read(device, queue)?, copy::Material { gain: 1.0, inner, bias: 5.0 });

    let tally = Storage::with_tail(device, &Tally { runs: 4, aim: [1.0; 3] }, &[5.0])?;
    tally.write_head_members(queue, &Tally { runs: 0, aim: [2.0; 3] }, &["aim"])?;
    assert!(tally.write_head_members(queue, &Tally::default(), &["scores"]).is_err());
    assert_eq!(tally.read_with_tail(device, queue)?, (Tally { runs: 4, aim: [2.0; 3] }, vec![5.0]));
    Ok(())
}

#[test]
fn each_level_of_each_layer_is_viewed_by_itself() -> Result<(), Error> {
    let device = &gpu().device;
    let texture = &device.create_texture(&wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: 4, height: 4, depth_or_array_layers: 2 },
        mip_level_count: 3,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING,
        ..one_row(wgpu::TextureFormat::R32Float, 1)
    });
    let pipeline = ComputePipeline::new(device, copy::PROGRAM)?;
    let uniforms =
        &Uniforms::new(device, &copy::Material { gain: 2.0, bias: 1.0, ..Default::default() });
    let place = |i: u32| (i % 3, i / 3..i / 3 + 1);
    for i in 1..6 {
        let ((level, layers), (next_level, next_layers)) = (place(i - 1), place(i));
        let from = &Texture::part(texture, level..level + 1, layers)?;
        let to = &Image::part(texture, next_level, next_layers)?;
        dispatch(&pipeline, &BindGroup::new(device, copy::MaterialBindings { uniforms, from, to }));
    }
    let (all, found) = (&Texture::new(texture)?, &Storage::zeroed(device)?);
    let group = BindGroup::new(device, survey::MaterialBindings { all, found });
    dispatch(&ComputePipeline::new(device, survey::PROGRAM)?, &group);
    assert_eq!(found.read(device, &gpu().queue)?, [0.0, 1.0, 3.0, 7.0, 15.0, 31.0]);

    let refusals = [
        (Texture::<D2Array, f32>::level(texture, 3).err(), "the mip levels 0..3, so 3..4"),
        (Texture::<D2, f32>::layer(texture, 2).err(), "the layers 0..2, so 2..3"),
        (Image::<D2, R32Float>::level(texture, 1).err(), "the wrong number of layers"),
    ];
    for (refusal, text) in refusals {
        assert!(refusal.as_ref().is_some_and(|it| it.to_string().contains(text)), "{refusal:?}");
    }
    Ok(())
}

#[test]
fn a_readback_holds_the_value_of_when_it_was_started() -> Result<(), Error> {
    let Gpu { device, queue, .. } = gpu();
    let value = Storage::<u32>::from_value(device, &1)?;
    let polled = value.read_async(device, queue)?;
    value.write(queue, &2);
    let awaited = value.read_async(device, queue)?;
    value.write(queue, &3);
    drop(value.read_async(device, queue)?);

    let start = Instant::now();
    while !polled.is_ready() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never arrived");
        std::thread::yield_now();
    }
    assert_eq!((polled.wait()?, pollster::block_on(awaited)?), (1, 2));
    Ok(())
}

#[test]
fn a_future_finishes_on_a_device_that_nothing_else_polls() -> Result<(), Error> {
    let (device, queue) =
        &pollster::block_on(gpu().adapter.request_device(&Default::default())).unwrap();
    let all = Vec::from_iter(0..200_000);
    let buffer = Storage::<[u32]>::from_slice(device, &all)?;
    assert!(pollster::block_on(buffer.read_async(device, queue)?)? == all);
    assert_eq!(pollster::block_on(buffer.read_range_async(device, queue, 5..5)?)?, [0; 0]);
    assert!(matches!(
        buffer.read_range_async(device, queue, 0..200_001),
        Err(Error::OutOfRange { .. })
    ));
    Ok(())
}
