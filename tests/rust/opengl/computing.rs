//! Buffers, constants, textures and images reach a compute shader.

use clsl::bytemuck::cast_slice;
use clsl::glow::{
    Address, BindGroup, Comparison, ComputePipeline, Device, DynamicStorage, DynamicUniforms,
    Filter, Image, Sampler, SamplerOptions, Storage, Texture, TextureFormat, Uniforms,
};
use clsl::shapes::{D2, Texel};
use clsl::{ImageFormat, Specialized};

use super::{on_each, on_opengl};
use crate::programs::values;
use crate::texels::vulkan_format;
use crate::vulkan::{self, Dispatch, Given};

clsl::clsl! { r#"
    (define-specialization-constant +steps+ 3 :type :uint)
    (define-specialization-constant +gain+ 0.5)
    (define-specialization-constant +divisor+ 2)
    (define-specialization-constant +negate+ nil)
    (define-shader tuned (:compute :workgroup-size (1))
        (&uniform (found :vec4 :storage :read-write))
      (setf found (vec4 (loop for i below +steps+ sum (* (float i) +gain+))
                        (float (floor -7 +divisor+))
                        (if +negate+ -1 1)
                        (float (ash +divisor+ 30)))))
    (define-program tuned :compute tuned :targets (:opengl :gles))

    (define-specialization-constant +side+ 2 :type :uint)
    (define-shader sized (:compute :workgroup-size (3 +side+))
        (&uniform (count :uint :storage :read-write) &shared (seen :uint))
      (atomic-incf seen (y (workgroup-size)))
      (barrier)
      (atomic-max count seen))
    (define-program sized :compute sized :targets (:opengl :gles))

    (define-struct toggle (level :float) (on :bool))
    (define-shader pushed (:compute :workgroup-size (1))
        (&uniform (index :uint :storage :push) (last toggle :storage :push)
                  (turn :mat2 :storage :push) (steps (:array :float 3) :storage :push)
                  (lit :bool) (toggles (:array toggle 3))
                  (found (:array :vec4 2) :storage :read-write))
      (setf (aref found 0) (vec4 (* turn (vec2 1 10)) (aref steps index)
                                 (if (toggle-on last) (toggle-level last) 0))
            (aref found 1) (vec4 (if lit 1 0) (toggle-level (aref toggles index)) 0 0)))
    (define-program pushed :compute pushed :targets (:opengl :gles))

    (define-struct tally (total :uint) (items (:array :vec3)))
    (define-shader sum (:compute :workgroup-size (2))
        (&uniform (from (:array :vec3) :storage :read) (into tally :storage :read-write))
      (let ((at (x (global-invocation-id))))
        (atomic-incf (tally-total into) (uint (length from)))
        (incf (aref (tally-items into) at) (aref from at))))
    (define-program summed :compute sum :targets (:opengl :gles))

    (define-bind-group object (:pass :dynamic t)
      (*scale* :float) (*total* :vec2 :storage :read-write :dynamic t))
    (define-shader scale (:compute :workgroup-size (1)) () (setf *total* (* *total* *scale*)))
    (define-program scaled :compute scale :targets (:opengl :gles))

    (define-shader read-all (:compute :workgroup-size (3))
        (&uniform (skins (:array :sampler2d 3) :sampler smooth) (layers :isampler2d-array)
                  (sky :sampler-cube) (shadow :sampler2d-shadow) (levels :sampler2d)
                  (found (:array :vec4 6) :storage :read-write :group :draw))
      (let ((at (int (local-invocation-index))))
        (setf (aref found at)
              (vec4 (* 255 (x (sample (aref skins at) (vec2 0.5))))
                    (float (x (fetch layers (ivec3 0 0 at))))
                    (* 255 (x (sample sky (aref (mat3 -1) at))))
                    (sample shadow (vec2 0.5) :compare (* (float at) 0.4)))
              (aref found (+ at 3))
              (vec4 (* 255 (x (fetch levels (ivec2 0) :level at)))
                    (* 255 (x (sample levels (vec2 1.25 0) :level 0)))
                    0 0))))
    (define-program textured :compute read-all :targets (:opengl :gles))

    (define-shader paint (:compute :workgroup-size (1))
        (&uniform (canvas :uimage2d :format :r32-uint :access :read-write))
      (image-store canvas (ivec2 0) (+ (image-load canvas (ivec2 0)) 5)))
    (define-program painted :compute paint :targets (:opengl :gles))

    (define-shader copy (:compute :workgroup-size (1))
        (&uniform (floats :sampler2d) (ints :isampler2d) (uints :usampler2d)
                  (found (:array :vec4 3) :storage :read-write :group :draw))
      (setf found (vector (fetch floats (ivec2 0 1)) (float (fetch ints (ivec2 0 1)))
                          (float (fetch uints (ivec2 0 1))))))
    (define-program copied :compute copy :targets (:opengl :gles))

    (define-shader precise (:compute :workgroup-size (1))
        (&uniform (step :double) (paint :sampler2d) (found :dvec2 :storage :read-write))
      (setf found (dvec2 (+ 1 step) (float (x (sample paint (vec2 0.5))) 1d0))))
    (define-program precise :compute precise :targets (:opengl))
"# }

fn run<K: clsl::RunsOnGl<clsl::Compute>>(
    gl: &Device,
    program: clsl::Program<K>,
    groups: K::Arguments<'_, clsl::glow::Gl>,
) {
    ComputePipeline::new(gl, program).unwrap().dispatch(groups, [1; 3]).unwrap();
}

#[test]
fn specialization_constants_are_set_as_the_text_is_compiled() {
    let other = tuned::Constants { steps: 5, gain: 1.5, divisor: -3, negate: true };
    let zero = tuned::Constants { divisor: 0, ..Default::default() };
    let cases: [(Specialized<_>, _); 3] = [
        (tuned::PROGRAM.into(), [1.5, -4.0, 1.0, -2147483648.0]),
        (tuned::PROGRAM.with(&other), [15.0, 2.0, -1.0, 1073741824.0]),
        (tuned::PROGRAM.with(&zero), [1.5, -7.0, 1.0, 0.0]),
    ];
    on_each(|gl| {
        for (program, expected) in cases {
            let found = &Storage::zeroed(gl).unwrap();
            let group = BindGroup::new(tuned::MaterialBindings { found });
            ComputePipeline::new(gl, program).unwrap().dispatch(&group, [1; 3]).unwrap();
            assert_eq!(found.read().unwrap(), expected);
        }
    });
}

#[test]
fn a_specialization_constant_sizes_a_workgroup() {
    on_each(|gl| {
        for side in [2, 5] {
            let (constants, count) = (sized::Constants { side }, &Storage::zeroed(gl).unwrap());
            let pipeline = ComputePipeline::new(gl, sized::PROGRAM.with(&constants)).unwrap();
            pipeline.dispatch(&BindGroup::new(sized::MaterialBindings { count }), [1; 3]).unwrap();
            assert_eq!(count.read(), Ok(3 * side * side));
        }
    });
}

/// An array of floats, a `:mat2` and a small struct are each closer in std430 than in std140.
#[test]
fn push_constants_keep_their_layout_in_a_uniform_block() {
    let toggles = [1.0, 2.0, 4.0].map(|level| Toggle { level, on: false });
    let block = pushed::Material { lit: true, toggles };
    on_each(|gl| {
        let (uniforms, found) =
            (&Uniforms::new(gl, &block).unwrap(), &Storage::zeroed(gl).unwrap());
        assert_eq!(uniforms.read(), Ok(block));
        let group = BindGroup::new(pushed::MaterialBindings { uniforms, found });
        let pipeline = ComputePipeline::new(gl, pushed::PROGRAM).unwrap();
        for (index, step, level) in [(1, 6.0, 2.0), (2, 7.0, 4.0), (3, 0.0, 0.0)] {
            let (last, turn) = (Toggle { level: 8.0, on: true }, [[1.0, 2.0], [3.0, 4.0]]);
            let push = pushed::Push { index, last, turn, steps: [5.0, 6.0, 7.0] };
            pipeline.dispatch((&group, &push), [1; 3]).unwrap();
            assert_eq!(found.read().unwrap(), [[31.0, 42.0, step, 8.0], [1.0, level, 0.0, 0.0]]);
        }
    });
}

#[test]
fn slices_and_tails_are_written_counted_and_read() {
    on_each(|gl| {
        let from = &Storage::from_slice(gl, &[[1.0, 2.0, 3.0]; 3]).unwrap();
        from.write(2, &[[4.0, 5.0, 6.0]]).unwrap();
        let into = &Storage::with_tail(gl, &Tally { total: 1 }, &[[10.0; 3]; 4]).unwrap();
        into.write_head(&Tally { total: 100 });
        into.write_tail(1, &[[20.0; 3]]).unwrap();
        let group = BindGroup::new(summed::MaterialBindings { from, into });
        ComputePipeline::new(gl, summed::PROGRAM).unwrap().dispatch(&group, [2, 1, 1]).unwrap();
        let items = vec![[11.0, 12.0, 13.0], [21.0, 22.0, 23.0], [14.0, 15.0, 16.0], [10.0; 3]];
        assert_eq!(into.read_with_tail(), Ok((Tally { total: 112 }, items)));
        assert_eq!(
            (from.length(), into.tail_length(), from.read().unwrap()[2]),
            (3, 4, [4.0, 5.0, 6.0])
        );
    });
}

#[test]
fn a_declared_group_shows_the_chosen_value_of_each_dynamic_buffer() {
    on_each(|gl| {
        let uniforms =
            &DynamicUniforms::new(gl, &[2.0, 3.0].map(|scale| object::Block { scale })).unwrap();
        let total = &DynamicStorage::new(gl, &[[1.0, 2.0]; 3]).unwrap();
        let group = BindGroup::new(object::Bindings { uniforms, total });
        run(gl, scaled::PROGRAM, &group);
        run(gl, scaled::PROGRAM, &group.at(&[1, 2]).unwrap());
        assert_eq!(total.read().unwrap(), [[2.0, 4.0], [1.0, 2.0], [3.0, 6.0]]);
    });
}

fn bytes(gl: &Device, texels: &[u8]) -> Texture<D2, f32> {
    Texture::with_texels(gl, ImageFormat::R8Unorm, [texels.len() as u32, 1, 1], texels).unwrap()
}

#[test]
fn textures_of_each_shape_are_read_through_their_samplers() {
    on_each(|gl| {
        let sampler = |options| Sampler::new(gl, options).unwrap();
        let skins = [[0, 20], [20, 40], [100, 200]].map(|texels| bytes(gl, &texels));
        let layers =
            Texture::with_texels(gl, ImageFormat::R8Sint, [1, 1, 3], &[7, 8, 0xf7]).unwrap();
        let sky =
            Texture::with_texels(gl, ImageFormat::R8Unorm, [1, 1, 6], &[1, 2, 3, 4, 5, 6]).unwrap();
        let shadow =
            Texture::with_texels(gl, TextureFormat::Depth32Float, [1; 3], cast_slice(&[0.5f32]))
                .unwrap();
        let levels = Texture::new(gl, ImageFormat::R8Unorm, [2, 1, 1], 2).unwrap();
        levels.write(0, &[11, 12]).unwrap();
        levels.write(1, &[13]).unwrap();
        let plain = SamplerOptions::default();
        let textures = BindGroup::new(textured::MaterialBindings {
            skins: skins.each_ref(),
            smooth: &sampler(SamplerOptions { filter: Filter::Linear, ..plain }),
            layers: &layers,
            sky: sky.sampled(&sampler(plain)),
            shadow: shadow
                .sampled(&sampler(SamplerOptions { compare: Some(Comparison::Less), ..plain })),
            levels: levels.sampled(&sampler(SamplerOptions { address: Address::Repeat, ..plain })),
        });
        let found = &Storage::zeroed(gl).unwrap();
        run(gl, textured::PROGRAM, (&textures, &BindGroup::new(textured::DrawBindings { found })));
        assert_eq!(
            found.read().unwrap().map(|each| each.map(|it| it.round() as i32)),
            [
                [10, 7, 2, 1],
                [30, 8, 4, 1],
                [150, -9, 6, 0],
                [11, 11, 0, 0],
                [13, 11, 0, 0],
                [0, 11, 0, 0]
            ]
        );
    });
}

#[test]
fn a_texture_shows_what_was_stored_in_its_image() {
    on_each(|gl| {
        let uints = &Texture::<D2, u32>::new(gl, ImageFormat::R32Uint, [1, 2, 1], 2).unwrap();
        uints.write(0, cast_slice(&[1u32, 2])).unwrap();
        uints.write(1, cast_slice(&[30u32])).unwrap();
        let canvas = &Image::new(uints, 1).unwrap();
        let group = BindGroup::new(painted::MaterialBindings { canvas });
        (0..2).for_each(|_| run(gl, painted::PROGRAM, &group));
        let mut texel = [0u32; 4];
        // SAFETY: the context is current, and there is room for the texel.
        unsafe {
            use glow::*;
            gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_texture_2d(
                FRAMEBUFFER,
                COLOR_ATTACHMENT0,
                TEXTURE_2D,
                Some(uints.raw()),
                1,
            );
            let into = PixelPackData::Slice(Some(clsl::bytemuck::cast_slice_mut(&mut texel)));
            gl.read_pixels(0, 0, 1, 1, RGBA_INTEGER, UNSIGNED_INT, into);
        }
        assert_eq!(texel[0], 40);
    });
}

/// Two texels of `format`, of which the first is zeros.
fn column(format: ImageFormat) -> Vec<u8> {
    let stored = [
        0x12, 0x34, 0x9a, 0x3e, 0xf0, 0x41, 0x07, 0xc2, 0x55, 0x66, 0x77, 0x40, 0x81, 0x92, 0xa3,
        0xbf,
    ];
    let layout = format.name().split('-').next().unwrap();
    let (channels, bits) = layout.split_at(layout.find(char::is_numeric).unwrap());
    let size = bits.parse().map_or(4, |bits: usize| channels.len() * bits / 8);
    [&vec![0; size], &stored[..size]].concat()
}

#[test]
fn every_format_is_read_as_on_vulkan() {
    fn texture<T: Texel>(gl: &Device, format: ImageFormat) -> Texture<D2, T> {
        Texture::with_texels(gl, format, [1, 2, 1], &column(format)).unwrap()
    }
    on_opengl(|gl| {
        let pipeline = ComputePipeline::new(gl, copied::PROGRAM).unwrap();
        for &format in ImageFormat::ALL {
            let mut formats = [ImageFormat::R8Unorm, ImageFormat::R8Sint, ImageFormat::R8Uint];
            formats[format.texel_kind() as usize] = format;
            let textures = BindGroup::new(copied::MaterialBindings {
                floats: &texture(gl, formats[0]),
                ints: &texture(gl, formats[1]),
                uints: &texture(gl, formats[2]),
            });
            let found = &Storage::zeroed(gl).unwrap();
            pipeline
                .dispatch((&textures, &BindGroup::new(copied::DrawBindings { found })), [1; 3])
                .unwrap();

            let image = |it: ImageFormat| {
                Given::Textures(vec![vulkan::Image::flat(vulkan_format(it), [1, 2], column(it))])
            };
            let given =
                formats.map(image).into_iter().chain([Given::Buffer(vec![0; 48])]).collect();
            let expected =
                values::<f32>(&Dispatch { given, ..Default::default() }.run(copied::PROGRAM));
            let read = found.read().unwrap().concat();
            // A driver may multiply by a rounded reciprocal, where the definition divides.
            let slack = u32::from(format.name().contains("norm"));
            let is_near =
                |(ours, theirs): (&f32, &f32)| ours.to_bits().abs_diff(theirs.to_bits()) <= slack;
            assert!(
                read.iter().zip(&expected).all(is_near),
                "{format}: {read:?}, not {expected:?}"
            );
        }
    });
}

#[test]
fn a_program_with_no_wgsl_has_its_bindings_too() {
    assert!(precise::PROGRAM.wgsl().is_err() && precise::PROGRAM.gles().is_none());
    on_opengl(|gl| {
        let (sampler, white) = (Sampler::new(gl, Default::default()).unwrap(), bytes(gl, &[255]));
        let uniforms = &Uniforms::new(gl, &precise::Material { step: 1e-15 }).unwrap();
        let (paint, found) = (white.sampled(&sampler), &Storage::zeroed(gl).unwrap());
        run(
            gl,
            precise::PROGRAM,
            &BindGroup::new(precise::MaterialBindings { uniforms, paint, found }),
        );
        assert_eq!(found.read().unwrap(), [1.0 + 1e-15, 1.0]);
    });
}
