//! Atomics on floats, on integers of 64 bits and on texels. Each test has 64 invocations contend.

use clsl::ash::View;
use clsl::wgpu::{BindGroup, ComputePipeline, Storage};
use clsl::{Feature, ImageFormat, cpu};
use wgpu::{Features, TextureUsages};

use crate::devices::{assert_not_on_wgpu, on_vulkan, on_wgpu, texture, values};
use crate::vulkan::{Image, Rig, vk};
use crate::webgpu;

clsl::clsl! {
    (define-shader sums (:compute :workgroup-size (64))
        (&uniform (found (:array :float) :storage :read-write))
      (let ((me (float (local-invocation-index))))
        (atomic-incf (aref found 0) me)
        (atomic-decf (aref found 1) 0.5)
        (when (= me 7)
          (atomic-store (aref found 3) (atomic-exchange (aref found 2) me))
          (atomic-store (aref found 4) (atomic-incf (aref found 99))))))
    (define-program sums :compute sums)

    (define-shader extremes (:compute :workgroup-size (64))
        (&uniform (found (:array :float) :storage :read-write) &shared (total :float) (most :float))
      (let ((me (float (local-invocation-index))))
        (atomic-min (aref found 0) (- 20.5 me))
        (atomic-max (aref found 1) (- 20.5 me))
        (atomic-incf total me)
        (atomic-max most me)
        (barrier)
        (when (zerop me) (setf (aref found 2) total (aref found 3) most))))
    (define-program extremes :compute extremes)

    (define-shader longs (:compute :workgroup-size (64))
        (&uniform (signed (:array :int64) :storage :read-write)
                  (unsigned (:array :uint64) :storage :read-write))
      (let ((me (uint64 (local-invocation-index))))
        (atomic-incf (aref signed 0) (* (int64 me) -3000000000))
        (atomic-min (aref signed 1) (- (ash (int64 me) 33)))
        (atomic-max (aref unsigned 0) (ash me 58))
        (atomic-logior (aref unsigned 1) (ash (uint64 1) me))
        (compare-and-swap (aref unsigned 2) (ash me 32) (1+ (ash me 40)))))
    (define-program longs :compute longs)

    (define-shader tally (:compute :workgroup-size (64))
        (&uniform (counts :uimage2d :format :r32-uint))
      (let ((me (local-invocation-index)))
        (atomic-incf (image-load counts (ivec2 (- (int (mod me 4)) 1) 0)) me)
        (atomic-max (image-load counts (uvec2 3 0)) me)
        (atomic-incf (image-load counts (ivec2 4 0)))))
    (define-program tally :compute tally)

    (define-shader splat (:compute :workgroup-size (64))
        (&uniform (light :image2d :format :r32-float) (found :float :storage :read-write))
      (let ((me (float (local-invocation-index))))
        (atomic-incf (image-load light (ivec2 0 0)) me)
        (when (= me 5) (setf found (atomic-exchange (image-load light (ivec2 1 0)) me)))))
    (define-program splat :compute splat)
}

/// The sum of the invocations' indices.
const SUM: u32 = 63 * 64 / 2;

#[test]
fn floats_are_added_and_exchanged() {
    let (before, after) = ([1.0, 2.0, 3.0, 4.0, 5.0], [1.0 + SUM as f32, -30.0, 7.0, 3.0, 0.0]);
    let mut found = before;
    cpu::Run::new().slice_mut::<f32>("found", &mut found).dispatch(sums::PROGRAM, [1; 3]).unwrap();
    assert_eq!(found, after);
    on_vulkan(
        &sums::PROGRAM,
        &[Feature::BufferFloatAtomics, Feature::BufferFloatAtomicAdd],
        || {
            let rig = &mut Rig::new(&sums::PROGRAM);
            let (found, buffer) = rig.storage(&before);
            let set = rig.set(sums::MaterialBindings { found: &found });
            rig.run(sums::PROGRAM, &set).unwrap();
            assert_eq!(rig.read::<f32>(buffer), after);
        },
    );
    on_wgpu(&sums::PROGRAM, Features::SHADER_FLOAT32_ATOMIC, |gpu| {
        let (device, queue) = (&gpu.device, &gpu.queue);
        let found = &Storage::from_slice(device, &before).unwrap();
        let group = BindGroup::new(device, sums::MaterialBindings { found });
        let pipeline = ComputePipeline::new(device, sums::PROGRAM).unwrap();
        pipeline.dispatch(device, queue, &group, [1; 3]).unwrap();
        assert_eq!(found.read(device, queue).unwrap(), after);
    });
}

#[test]
fn floats_have_extremes_and_may_be_shared() {
    use Feature::{BufferFloatAtomicMinMax, SharedFloatAtomicAdd, SharedFloatAtomicMinMax};
    let (mut found, after) = ([0.0; 4], [-42.5, 20.5, SUM as f32, 63.0]);
    let mut run = cpu::Run::new().slice_mut::<f32>("found", &mut found);
    run.dispatch(extremes::PROGRAM, [1; 3]).unwrap();
    drop(run);
    assert_eq!(found, after);
    let needed = [BufferFloatAtomicMinMax, SharedFloatAtomicAdd, SharedFloatAtomicMinMax];
    on_vulkan(&extremes::PROGRAM, &needed, || {
        let rig = &mut Rig::new(&extremes::PROGRAM);
        let (found, read) = rig.output(4);
        let set = rig.set(extremes::MaterialBindings { found: &found });
        rig.run(extremes::PROGRAM, &set).unwrap();
        assert_eq!(read(rig), after);
    });
    assert_not_on_wgpu(&extremes::PROGRAM, "float");
}

#[test]
fn long_integers_change_whole() {
    let before = ([0i64, 0], [0u64, 0, 5 << 32]);
    let after = ([-3_000_000_000 * i64::from(SUM), -63 << 33], [63 << 58, u64::MAX, (5 << 40) + 1]);
    let mut found = before;
    let run = cpu::Run::new().slice_mut::<i64>("signed", &mut found.0);
    run.slice_mut::<u64>("unsigned", &mut found.1).dispatch(longs::PROGRAM, [1; 3]).unwrap();
    assert_eq!(found, after);
    on_vulkan(&longs::PROGRAM, &[Feature::BufferInt64Atomics], || {
        let rig = &mut Rig::new(&longs::PROGRAM);
        let (signed, unsigned) = (rig.storage(&before.0), rig.storage(&before.1));
        let set = rig.set(longs::MaterialBindings { signed: &signed.0, unsigned: &unsigned.0 });
        rig.run(longs::PROGRAM, &set).unwrap();
        assert_eq!((rig.read(signed.1), rig.read(unsigned.1)), (after.0.into(), after.1.into()));
    });
    on_wgpu(&longs::PROGRAM, Features::SHADER_INT64_ATOMIC_ALL_OPS, |gpu| {
        let (device, queue) = (&gpu.device, &gpu.queue);
        let signed = &Storage::from_slice(device, &before.0).unwrap();
        let unsigned = &Storage::from_slice(device, &before.1).unwrap();
        let group = BindGroup::new(device, longs::MaterialBindings { signed, unsigned });
        let pipeline = ComputePipeline::new(device, longs::PROGRAM).unwrap();
        pipeline.dispatch(device, queue, &group, [1; 3]).unwrap();
        assert_eq!(signed.read(device, queue).unwrap(), after.0);
        assert_eq!(unsigned.read(device, queue).unwrap(), after.1);
    });
}

/// What a storage image of one row holds once `record` has had it.
fn row_after<F>(
    rig: &mut Rig,
    format: vk::Format,
    before: &[u32],
    record: impl FnOnce(&mut Rig, &clsl::ash::Image<clsl::shapes::D2, F>),
) -> Vec<u32> {
    let image =
        Image::flat(format, [before.len() as u32, 1], clsl::bytemuck::cast_slice(before).into());
    let made = rig.job.image(&image, vk::ImageUsageFlags::STORAGE);
    record(rig, &clsl::ash::Image::from_view(View::Image(made.view, vk::ImageLayout::GENERAL)));
    let buffer = rig.job.download(&image, made, size_of_val(before));
    rig.job.run();
    rig.read(buffer)
}

#[test]
fn texels_are_counted_and_those_out_of_range_are_not() {
    let share = |of| (0..64).filter(|me| me % 4 == of).sum();
    let after = [share(1), share(2), share(3), 63];
    let mut image =
        cpu::Image::from_bytes(cpu::Extent::flat(4, 1), ImageFormat::R32Uint, &[0; 16]).unwrap();
    cpu::Run::new().image("counts", &mut image).dispatch(tally::PROGRAM, [1; 3]).unwrap();
    assert_eq!(values::<u32>(&image.to_bytes(ImageFormat::R32Uint)), after);
    on_vulkan(&tally::PROGRAM, &[], || {
        let rig = &mut Rig::new(&tally::PROGRAM);
        let found = row_after(rig, vk::Format::R32_UINT, &[0; 4], |rig, counts| {
            let set = rig.set(tally::MaterialBindings { counts });
            rig.record(tally::PROGRAM, &set, [1; 3]).unwrap();
        });
        assert_eq!(found, after);
    });
    on_wgpu(&tally::PROGRAM, Features::TEXTURE_ATOMIC, |gpu| {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC;
        let (device, raw) =
            (&gpu.device, texture(gpu, wgpu::TextureFormat::R32Uint, usage, 4, &[0u32; 4]));
        let counts = &clsl::wgpu::Image::new(&raw).unwrap();
        let group = BindGroup::new(device, tally::MaterialBindings { counts });
        let pipeline = ComputePipeline::new(device, tally::PROGRAM).unwrap();
        pipeline.dispatch(device, &gpu.queue, &group, [1; 3]).unwrap();
        assert_eq!(values::<u32>(&webgpu::read_texture(device, &raw)), after);
    });
}

#[test]
fn texels_of_floats_are_added_and_exchanged() {
    on_vulkan(&splat::PROGRAM, &[Feature::ImageFloatAtomics, Feature::ImageFloatAtomicAdd], || {
        let rig = &mut Rig::new(&splat::PROGRAM);
        let ((found, read), before) = (rig.output(1), [0.5, 9.0].map(f32::to_bits));
        let after = row_after(rig, vk::Format::R32_SFLOAT, &before, |rig, light| {
            let set = rig.set(splat::MaterialBindings { light, found: &found });
            rig.record(splat::PROGRAM, &set, [1; 3]).unwrap();
        });
        assert_eq!(
            (after, read(rig)),
            ([SUM as f32 + 0.5, 5.0].map(f32::to_bits).into(), vec![9.0])
        );
    });
    assert_not_on_wgpu(&splat::PROGRAM, "atomic");
}
