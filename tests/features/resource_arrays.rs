//! Arrays of buffers, textures, samplers and storage images, whose lengths the application chooses.

use clsl::ash::View;
use clsl::bytemuck::cast_slice;
use clsl::wgpu::{BindGroup, ComputePipeline, Storage, Texture};
use clsl::{Feature, Mismatch};
use wgpu::{Features, TextureFormat, TextureUsages};

use crate::devices::{is_lavapipe, on_vulkan, on_wgpu, texture, values};
use crate::vulkan::{Image, Rig, Sampler, vk};
use crate::webgpu;

clsl::clsl! {
    (define-struct ledger (rate :float) (entries (:array :float)))

    (define-shader audit (:compute :workgroup-size (4))
        (&uniform (books (:array (:buffer ledger)) :storage :read :capacity 3)
                  (totals (:array (:buffer :uint) 2) :storage :read-write)
                  (found (:array :vec4) :storage :read-write)
                  (turns :uint :storage :push))
      (let ((me (local-invocation-index)))
        (atomic-incf (aref totals (floor (1+ me) 2)) (1+ me))
        (with-slots (rate entries) (aref books me)
          (setf (aref found me) (vec4 rate 0 0 (float (length books))))
          (dotimes (turn turns)
            (when (= (mod me turns) turn)
              (setf (yz (aref found me)) (vec2 (aref entries 1) (float (length entries)))))))))
    (define-program audit :compute audit)

    (define-shader copy (:compute :workgroup-size (4))
        (&uniform (maps (:array :sampler2d) :sampler nil :capacity 8)
                  (ways (:array :sampler) :capacity 4)
                  (sheets (:array :image2d) :format :r32-float :access :write :capacity 4)
                  (found (:array :vec2) :storage :read-write))
      (let* ((me (local-invocation-index))
             (seen (x (sample (aref maps me) (vec2 0.375) :sampler (aref ways (logand me 1))))))
        (image-store (aref sheets me) (ivec2 0) (vec4 (+ seen 100)))
        (setf (aref found me) (vec2 seen (float (x (image-size (aref sheets me))))))))
    (define-program copy :compute copy)
}

const BOOKS: [&[f32]; 2] = [&[0.5, 1.0], &[0.25, 2.0, 3.0, 4.0]];

/// For each invocation, with so many books. The third is within the capacity, and the last past it.
fn audited(count: usize) -> Vec<[f32; 4]> {
    let known = [[0.5, 0.0, 1.0], [0.25, 3.0, 3.0]];
    let row = |me| known[..count].get(me).copied().unwrap_or([0.0; 3]);
    (0..4).map(row).map(|[rate, entry, length]| [rate, entry, length, count as f32]).collect()
}

/// The first invocation adds to one, the next two to the other, and the last to none.
const TOTALS: [u32; 2] = [1, 2 + 3];

/// Lavapipe gives all of a subgroup the length of one buffer, so there the invocations take turns.
fn turns() -> audit::Push {
    audit::Push { turns: if is_lavapipe() { 4 } else { 1 } }
}

#[test]
fn buffers_are_chosen_at_run_time_on_vulkan() {
    use Feature::{BufferArrayNonUniformIndexing, InlineUniformBlock, PartiallyBound};
    on_vulkan(
        &audit::PROGRAM,
        &[BufferArrayNonUniformIndexing, InlineUniformBlock, PartiallyBound],
        || {
            for count in [2, 0] {
                let rig = &mut Rig::new(&audit::PROGRAM);
                let books = BOOKS.map(|it| rig.storage(it).0);
                let ([first, second], (found, buffer)) =
                    ([(); 2].map(|()| rig.storage(&[0u32])), rig.storage(&[[9f32; 4]; 4]));
                let (totals, found) = ([&first.0, &second.0], &found);
                let refusal =
                    rig.try_set(audit::MaterialBindings { books: &[&books[0]; 4], totals, found });
                assert!(matches!(refusal, Err(Mismatch::Length { array: "books", given: 4, .. })));
                let set = rig.set(audit::MaterialBindings {
                    books: &books.each_ref()[..count],
                    totals,
                    found,
                });
                rig.run(audit::PROGRAM, (&set, &turns())).unwrap();
                assert_eq!(rig.read::<[f32; 4]>(buffer), audited(count));
                assert_eq!([first.1, second.1].map(|it| rig.read::<u32>(it)[0]), TOTALS);
            }
        },
    );
}

#[test]
fn buffers_are_chosen_at_run_time_on_wgpu() {
    on_wgpu(
        &audit::PROGRAM,
        Features::BUFFER_BINDING_ARRAY | Features::PARTIALLY_BOUND_BINDING_ARRAY,
        |gpu| {
            let (device, queue) = (&gpu.device, &gpu.queue);
            let pipeline = ComputePipeline::new(device, audit::PROGRAM).unwrap();
            let books = BOOKS
                .map(|it| Storage::with_tail(device, &Ledger { rate: it[0] }, &it[1..]).unwrap());
            for count in [2, 0] {
                let totals = [(); 2].map(|()| Storage::<u32>::zeroed(device).unwrap());
                let (totals, found) =
                    (totals.each_ref(), &Storage::with_length(device, 4).unwrap());
                let group = |books| {
                    BindGroup::new(device, audit::MaterialBindings { books, totals, found })
                };
                let (all, too_many) = (books.each_ref(), [&books[0]; 4]);
                let refusal = pipeline
                    .dispatch(device, queue, (&group(&too_many), &turns()), [1; 3])
                    .unwrap_err();
                assert!(refusal.to_string().contains("books of"), "{refusal}");
                pipeline
                    .dispatch(device, queue, (&group(&all[..count]), &turns()), [1; 3])
                    .unwrap();
                assert_eq!(found.read(device, queue).unwrap(), audited(count));
                assert_eq!(totals.map(|it| it.read(device, queue).unwrap()), TOTALS);
            }
        },
    );
}

/// Each has two texels, and is read a quarter of the way from the first to the second: as it is
/// by even invocations, and filtered by odd ones.
const MAPS: [[u8; 2]; 3] = [[255, 0], [0, 255], [255, 255]];
const COPIED: [[f32; 2]; 4] = [[1.0, 1.0], [0.25, 2.0], [1.0, 0.0], [0.0, 0.0]];

#[track_caller]
fn assert_copied(found: &[[f32; 2]], sheets: [Vec<f32>; 2]) {
    let expected = [COPIED.as_flattened(), &[101.0, 100.25, 0.0]].concat();
    let found = [found.as_flattened(), &sheets.concat()].concat();
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() < 1.0 / 255.0;
    assert!(found.len() == expected.len() && found.iter().zip(&expected).all(is_near), "{found:?}");
}

#[test]
fn textures_samplers_and_images_are_chosen_at_run_time_on_vulkan() {
    use Feature::{ImageArrayNonUniformIndexing, PartiallyBound, TextureArrayNonUniformIndexing};
    on_vulkan(
        &copy::PROGRAM,
        &[ImageArrayNonUniformIndexing, PartiallyBound, TextureArrayNonUniformIndexing],
        || {
            let rig = &mut Rig::new(&copy::PROGRAM);
            let maps = MAPS.map(|it| rig.texture(vk::Format::R8_UNORM, 2, &it));
            let ways = [vk::Filter::NEAREST, vk::Filter::LINEAR]
                .map(|filter| rig.job.sampler(Sampler { filter, ..Default::default() }));
            let images = [1, 2].map(|width| {
                let blank = cast_slice(&[0f32; 2][..width]).into();
                let image = Image::flat(vk::Format::R32_SFLOAT, [width as u32, 1], blank);
                (rig.job.image(&image, vk::ImageUsageFlags::STORAGE), image)
            });
            let sheets = images.each_ref().map(|it| {
                clsl::ash::Image::from_view(View::Image(it.0.view, vk::ImageLayout::GENERAL))
            });
            let (found, buffer) = rig.storage(&[[9f32; 2]; 4]);
            let (ways, sheets, found) = (&ways.each_ref(), &sheets.each_ref(), &found);
            let refusal = rig.try_set(copy::MaterialBindings { maps: &[], ways, sheets, found });
            assert!(matches!(refusal, Err(Mismatch::Length { array: "maps", given: 0, .. })));
            let set =
                rig.set(copy::MaterialBindings { maps: &maps.each_ref(), ways, sheets, found });
            rig.record(copy::PROGRAM, &set, [1; 3]).unwrap();
            let sheets =
                images.map(|(made, image)| rig.job.download(&image, made, image.levels[0].len()));
            rig.job.run();
            assert_copied(&rig.read(buffer), sheets.map(|it| rig.read(it)));
        },
    );
}

#[test]
fn textures_samplers_and_images_are_chosen_at_run_time_on_wgpu() {
    on_wgpu(
        &copy::PROGRAM,
        Features::STORAGE_RESOURCE_BINDING_ARRAY | Features::PARTIALLY_BOUND_BINDING_ARRAY,
        |gpu| {
            let (device, queue) = (&gpu.device, &gpu.queue);
            let maps = MAPS.map(|it| {
                texture(gpu, TextureFormat::R8Unorm, TextureUsages::TEXTURE_BINDING, 2, &it)
            });
            let maps = maps.map(|it| Texture::new(&it).unwrap());
            let ways = [wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear].map(|filter| {
                let (mag_filter, min_filter) = (filter, filter);
                device.create_sampler(&wgpu::SamplerDescriptor {
                    mag_filter,
                    min_filter,
                    ..Default::default()
                })
            });
            let raw = [1, 2].map(|width| {
                let blank = &[0f32; 2][..width as usize];
                texture(gpu, TextureFormat::R32Float, TextureUsages::STORAGE_BINDING, width, blank)
            });
            let sheets = raw.each_ref().map(|it| clsl::wgpu::Image::new(it).unwrap());
            let (maps, ways, sheets) = (&maps.each_ref(), &ways.each_ref(), &sheets.each_ref());
            let found = &Storage::with_length(device, 4).unwrap();
            let group =
                BindGroup::new(device, copy::MaterialBindings { maps, ways, sheets, found });
            let pipeline = ComputePipeline::new(device, copy::PROGRAM).unwrap();
            pipeline.dispatch(device, queue, &group, [1; 3]).unwrap();
            let sheets = raw.map(|it| values(&webgpu::read_texture(device, &it)));
            assert_copied(&found.read(device, queue).unwrap(), sheets);
        },
    );
}
