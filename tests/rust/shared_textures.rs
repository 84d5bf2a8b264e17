//! Samplers that textures share, textures that can't be filtered, depths, and arrays of textures.

use clsl::wgpu::{BindGroup, ComputePipeline, Storage};
use clsl::{BindingKind, Feature, SamplerKind};
use clsl_core::execute::{self, Executable, Extent, Images, Resources};
use wgpu::TextureFormat;

use crate::programs::{compilation, values};
use crate::typed_runs::{bytes, dispatch, texture, with_text};
use crate::vulkan::{self, Dispatch, Given, Image, Sampler, vk};
use crate::webgpu::{self, gpu, plain_gpu};

with_text! { TEXT = r#"
    (define-function middle ((texture :sampler2d)) (x (sample texture (vec2 0.5))))

    (define-shader blend (:compute :workgroup-size (1))
        (&uniform (paint :sampler2d :sampler smooth) (rough :sampler2d :sampler smooth)
                  (heights :sampler2d :filterable nil) (depths :sampler2d :filterable nil)
                  (found (:array :float 6) :storage :read-write :group :draw))
      (setf found (vector (middle paint) (middle rough) (x (fetch rough (ivec2 1 0)))
                          (x (sample heights (vec2 0.75))) (x (sample depths (vec2 0.25)))
                          (x (fetch depths (ivec2 1 0))))))
    (define-program blend :compute blend)

    (define-uniform *skins* (:array :sampler2d 3))
    (define-shader pick (:compute :workgroup-size (5))
        (&uniform (found (:array :vec4 5) :storage :read-write :group :draw))
      (let* ((at (local-invocation-index)) (i (1- (int at))) (own (aref *skins* i)))
        (flet ((first-texel (texture) (x (fetch texture (ivec2 0)))))
          (setf (aref found at)
                (vec4 (middle (aref *skins* i)) (first-texel (aref *skins* (+ i 1)))
                      (float (x (texture-size own)))
                      (* (float (length *skins*)) (first-texel (aref *skins* 2))))))))
    (define-program pick :compute pick)
"# }

#[test]
fn textures_share_a_sampler_and_some_are_read_unfiltered() {
    webgpu::check(blend::WGSL);
    let shared =
        |it: &&clsl::Binding| it.kind == BindingKind::SharedSampler(SamplerKind::Filtering);
    assert_eq!(
        blend::PROGRAM.bindings().iter().filter(shared).map(|it| it.number).collect::<Vec<_>>(),
        [5]
    );
    assert_eq!(blend::PROGRAM.resources()[1].sampler, Some(("smooth", 5)));
    let halves = |texels: [f32; 2]| texels.map(clsl::packed::Float16::new);
    let (paint, rough, heights, depths) =
        (halves([0.0, 1.0]), halves([2.0, 6.0]), [10.0f32, 20.0], [0u16, u16::MAX]);
    let expected = [0.5, 4.0, 6.0, 20.0, 0.0, 1.0];

    let flat =
        |format, texels: &[u8]| Given::Textures(vec![Image::flat(format, [2, 1], texels.into())]);
    let given = vec![
        flat(vk::Format::R16_SFLOAT, bytes(&paint)),
        flat(vk::Format::R16_SFLOAT, bytes(&rough)),
        flat(vk::Format::R32_SFLOAT, bytes(&heights)),
        flat(vk::Format::D16_UNORM, bytes(&depths)),
        Given::Sampler(Sampler { filter: vk::Filter::LINEAR, ..Default::default() }),
        Given::Buffer(vec![0; 24]),
    ];
    assert_eq!(
        values::<f32>(&Dispatch { given, ..Default::default() }.run(blend::PROGRAM)),
        expected
    );

    let (device, linear) = (&gpu().device, wgpu::FilterMode::Linear);
    let (nearest, found) =
        (device.create_sampler(&Default::default()), &Storage::zeroed(device).unwrap());
    let textures = BindGroup::new(
        device,
        blend::MaterialBindings {
            paint: &texture(TextureFormat::R16Float, 2, bytes(&paint)),
            rough: &texture(TextureFormat::R16Float, 2, bytes(&rough)),
            heights: texture(TextureFormat::R32Float, 2, bytes(&heights)).sampled(&nearest),
            depths: texture(TextureFormat::Depth16Unorm, 2, bytes(&depths)).sampled(&nearest),
            smooth: &device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
        },
    );
    let groups = (&textures, &BindGroup::new(device, blend::DrawBindings { found }));
    dispatch(&ComputePipeline::new(device, blend::PROGRAM).unwrap(), groups);
    assert_eq!(found.read(device, &gpu().queue).unwrap(), expected);
}

/// The value of all the texels of each texture, which is also its width.
const SKINS: [u8; 3] = [1, 2, 4];

/// For the indices from -1 to 3. One that is out of range gives zeros.
const PICKED: [[f32; 4]; 5] = [
    [0.0, 1.0, 0.0, 12.0],
    [1.0, 2.0, 1.0, 12.0],
    [2.0, 4.0, 2.0, 12.0],
    [4.0, 0.0, 4.0, 12.0],
    [0.0, 0.0, 0.0, 12.0],
];

fn skin(width: u8) -> Vec<u8> {
    bytes(&vec![clsl::packed::Float16::new(width.into()); width.into()]).into()
}

#[test]
fn an_array_of_textures_is_indexed_at_run_time_on_the_executor() {
    let skins = SKINS.map(|width| {
        execute::Image::from_bytes(
            Extent::flat(width.into(), 1),
            clsl::ImageFormat::R16Float,
            &skin(width),
        )
        .unwrap()
    });
    let images = Images::new().with_array(1, 1, skins, Default::default());
    let resources = Resources::new().with_buffer(2, 1, &[0; 80]).with_textures(&images);
    let executable =
        Executable::new(&compilation(TEXT).program("pick").unwrap().modules[0]).unwrap();
    executable.dispatch([1; 3], &resources).unwrap();
    assert_eq!(values::<[f32; 4]>(&resources.buffer(2, 1).unwrap()), PICKED);
}

#[test]
fn an_array_of_textures_is_indexed_at_run_time_on_vulkan_or_the_feature_is_named() {
    let needed = [Feature::TextureArrayDynamicIndexing, Feature::TextureArrayNonUniformIndexing];
    assert_eq!(pick::PROGRAM.features(), needed);
    let gpu = vulkan::gpu();
    // SAFETY: the device is the instance's, and has Vulkan 1.3.
    #[allow(unsafe_code)]
    let missing =
        unsafe { clsl::ash::missing_features(&gpu.instance, gpu.physical, &pick::PROGRAM) };
    if gpu.features.shader_sampled_image_array_dynamic_indexing == vk::FALSE || !missing.is_empty()
    {
        return assert!(missing.contains(&Feature::TextureArrayNonUniformIndexing), "{missing:?}");
    }
    let skins =
        SKINS.map(|width| Image::flat(vk::Format::R16_SFLOAT, [width.into(), 1], skin(width)));
    let given = vec![
        Given::Textures(skins.into()),
        Given::Sampler(Sampler::default()),
        Given::Buffer(vec![0; 80]),
    ];
    assert_eq!(
        values::<[f32; 4]>(&Dispatch { given, ..Default::default() }.run(pick::PROGRAM)),
        PICKED
    );
}

#[test]
fn an_array_of_textures_is_indexed_at_run_time_on_wgpu_or_the_feature_is_named() {
    webgpu::check(pick::WGSL);
    let refusal = |device| ComputePipeline::new(device, pick::PROGRAM).unwrap_err().to_string();
    assert!(refusal(&plain_gpu().device).contains("Features::TEXTURE_BINDING_ARRAY"));
    let device = &gpu().device;
    if !device.features().contains(clsl::wgpu::required_features(&pick::PROGRAM)) {
        return assert!(refusal(device).contains("ARRAY_NON_UNIFORM_INDEXING"));
    }
    let skins = SKINS.map(|width| texture(TextureFormat::R16Float, width.into(), &skin(width)));
    let (skins_sampler, found) =
        (&device.create_sampler(&Default::default()), &Storage::zeroed(device).unwrap());
    let textures =
        BindGroup::new(device, pick::MaterialBindings { skins: skins.each_ref(), skins_sampler });
    let groups = (&textures, &BindGroup::new(device, pick::DrawBindings { found }));
    dispatch(&ComputePipeline::new(device, pick::PROGRAM).unwrap(), groups);
    assert_eq!(found.read(device, &gpu().queue).unwrap(), PICKED);
}
