//! Families of variants: which are compiled, how one is found, and the types that they share.

use std::collections::HashSet;

use clsl::cpu::Run;
use clsl::wgpu::{BindGroup, ComputePipeline, Storage, Uniforms, Vertices};
use clsl::{Stage, Step};
use wgpu::TextureFormat;

use crate::typed_runs::{bytes, dispatch, points, texture};
use crate::webgpu::gpu;

clsl::clsl! { r#"
    (define-enum mood :calm :wild :sad)
    (define-switch +a+ nil) (define-switch +b+ nil) (define-switch +c+ nil) (define-switch +d+ nil)
    (define-switch +e+ nil) (define-switch +f+ nil) (define-switch +g+ nil) (define-switch +h+ nil)
    (define-switch +i+ nil) (define-switch +j+ nil) (define-switch +k+ nil) (define-switch +l+ t)
    (define-switch +mood+ :calm :type mood)
    (define-switch +steps+ 1)

    (define-shader tell (:compute :workgroup-size (1))
        (&uniform (found :ivec3 :storage :read-write))
      (setf found (ivec3 (loop for on across (vector +a+ +b+ +c+ +d+ +e+ +f+
                                                     +g+ +h+ +i+ +j+ +k+ +l+)
                               for bit from 0
                               sum (if on (ash 1 bit) 0))
                         (int (uint +mood+))
                         +steps+)))
    (define-family many :compute tell
      :variants ((+a+ +mood+)
                 (+a+ (+steps+ 1 -4))
                 ((+b+ t) (+c+ t) (+d+ t) (+e+ t) (+f+ t) (+g+ t) (+h+ t) (+i+ t) (+j+ t)
                  (+k+ t) +l+ (+mood+ :sad))))

    (define-switch +mapped+ nil)
    (define-switch +lifted+ nil)
    (define-switch +timed+ nil)
    (define-shader place :vertex
        ((at :float) (lift :float :buffer :vertex) (spare :float :buffer :vertex))
      (values (vec4 0 0 0 1) (+ at spare (if +lifted+ lift 0))))
    (define-shader shade :fragment
        ((height :float) &uniform (gain :float) (map :sampler2d) (seconds :float :group :frame))
      (vec4 height gain (if +mapped+ (x (sample map (vec2 0.5))) -1) (if +timed+ seconds -1)))
    (define-family card :vertex place :fragment shade :variants ((+mapped+ +lifted+ +timed+)))
"# }

#[test]
fn only_the_listed_combinations_of_fourteen_switches_are_compiled() {
    let names = Vec::from_iter(many::FAMILY.variants().map(|(_, variant)| variant.name()));
    assert_eq!(names.len(), 2 * 3 + 2 + 2, "{names:?}");
    assert!(names.contains(&"many+a+steps=-4"), "{names:?}");
    assert!(names.contains(&"many+mood=sad+b+c+d+e+f+g+h+i+j+k+l=nil"), "{names:?}");
    let unlisted = many::Switches { a: true, b: true, ..Default::default() };
    let refusal = many::FAMILY.variant(unlisted).unwrap_err().to_string();
    assert!(
        refusal.starts_with("the family many has no variant for Switches { a: true"),
        "{refusal}"
    );
}

#[test]
fn each_variant_has_the_switches_that_found_it() {
    let (device, found) = (&gpu().device, &Storage::zeroed(&gpu().device).unwrap());
    let group = BindGroup::new(device, many::MaterialBindings { found });
    for (switches, _) in many::FAMILY.variants() {
        let many::Switches { a, b, c, d, e, f, g, h, i, j, k, l, mood, steps } = switches;
        let bits = [a, b, c, d, e, f, g, h, i, j, k, l]
            .into_iter()
            .rfold(0, |n, on| 2 * n + i32::from(on));
        let expected = [bits, u32::from(mood) as i32, steps];
        let variant = many::FAMILY.variant(switches).unwrap();
        dispatch(&ComputePipeline::new(device, variant).unwrap(), &group);
        assert_eq!(found.read(device, &gpu().queue), Ok(expected));

        let mut on_cpu = [0; 3];
        Run::new()
            .value_mut::<clsl::types::Ivec3>("found", &mut on_cpu)
            .dispatch(variant, [1; 3])
            .unwrap();
        assert_eq!(on_cpu, expected);
    }
}

#[test]
fn stages_that_come_out_the_same_are_stored_once() {
    let count = |stage| {
        let all =
            card::FAMILY.variants().map(|(_, variant)| variant.spirv(stage).unwrap().as_ptr());
        HashSet::<_>::from_iter(all).len()
    };
    assert_eq!([Stage::Vertex, Stage::Fragment].map(count), [2, 4]);
}

#[test]
fn one_set_of_types_feeds_every_variant_with_what_it_does_not_read_left_out() {
    let device = &gpu().device;
    let map = texture(TextureFormat::R16Float, 1, bytes(&[clsl::packed::Float16::new(7.0)]));
    let sampler = device.create_sampler(&Default::default());
    let uniforms = &Uniforms::new(device, &card::Material { gain: 2.0 });
    let groups = [None, Some(map.sampled(&sampler))]
        .map(|map| BindGroup::new(device, card::MaterialBindings { uniforms, map }));
    let uniforms = &Uniforms::new(device, &card::Frame { seconds: 9.0 });
    let frame = BindGroup::new(device, card::FrameBindings { uniforms });
    let vertices = &Vertices::new(device, &[card::Vertex { at: 1.0 }]);
    let [lift, spare] = &[10.0, 100.0].map(|value| Vertices::new(device, &[value]));

    for (card::Switches { mapped, lifted, timed }, variant) in card::FAMILY.variants() {
        let or_none = |is_on, value| if is_on { value } else { -1.0 };
        let expected =
            [if lifted { 111.0 } else { 101.0 }, 2.0, or_none(mapped, 7.0), or_none(timed, 9.0)];
        assert_eq!(variant.vertex_buffers(Step::Vertex).count(), 2 + usize::from(lifted));
        for is_all in [false, true] {
            let groups =
                ((timed || is_all).then_some(&frame), &groups[usize::from(mapped || is_all)]);
            let buffers =
                card::VertexBuffers { vertices, lift: (lifted || is_all).then_some(lift), spare };
            assert_eq!(points(variant, groups, buffers, [1; 3]), [expected], "{}", variant.name());
        }
    }
}

#[test]
fn a_variant_refuses_none_for_what_it_reads() {
    let (device, formats) = (&gpu().device, [TextureFormat::Rgba32Float]);
    let uniforms = &Uniforms::new(device, &Default::default());
    let group = BindGroup::new(device, card::MaterialBindings { uniforms, map: None });
    let (vertices, spare) = (&Vertices::new(device, &[]), &Vertices::new(device, &[]));
    let off = card::Switches::default();
    let cases = [
        (
            card::Switches { mapped: true, ..off },
            "the variant card+mapped reads `map` of card::MaterialBindings, which is None",
        ),
        (
            card::Switches { lifted: true, ..off },
            "the variant card+lifted reads `lift` of card::VertexBuffers, which is None",
        ),
        (
            card::Switches { timed: true, ..off },
            "the program card+timed needs card::FrameBindings, but was not given it",
        ),
    ];
    for (switches, text) in cases {
        let variant = card::FAMILY.variant(switches).unwrap();
        let pipeline = clsl::wgpu::RenderPipeline::new(device, variant, &formats).unwrap();
        let mut bundle =
            device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
                color_formats: &formats.map(Some),
                sample_count: 1,
                ..Default::default()
            });
        let buffers = card::VertexBuffers { vertices, lift: None, spare };
        assert_eq!(
            pipeline.set(&mut bundle, (None, &group), buffers).unwrap_err().to_string(),
            text
        );
    }
}

mod narrow {
    clsl::clsl! {
        (define-switch +both+ nil)
        (define-shader fill (:compute :workgroup-size (1))
            (&uniform (canvas :image2d :format :rgba8-unorm) (heights :sampler2d :filterable nil)
                      (table :sampler2d) (ids :usampler2d) (gain :float :storage :read-write)
                      (extra :float :binding 7) (plain :float))
          (image-store canvas (ivec2 0)
                       (+ (* gain plain (sample heights (vec2 0))) (fetch table (ivec2 0))
                          (if +both+ (* extra (float (gather ids (vec2 0)))) (vec4 0)))))
        (define-program alone :compute fill :variants (+both+))
        (define-family all :compute fill :variants ((+both+)))
    }
}

#[test]
fn a_family_is_laid_out_as_one_program_that_did_all_that_its_variants_do() {
    let whole = narrow::alone_both::PROGRAM.wgsl().unwrap();
    assert_eq!(whole.features, []);
    for (_, variant) in narrow::all::FAMILY.variants() {
        let wgsl = variant.wgsl().unwrap();
        crate::webgpu::check(wgsl.text);
        assert_eq!((wgsl.bindings, wgsl.features), (whole.bindings, whole.features));
    }
}

#[test]
fn a_block_keeps_its_number_where_the_member_that_gives_it_is_not_read() {
    let mut bindings = narrow::alone::PROGRAM.bindings().iter();
    assert_eq!(bindings.find(|it| it.kind == clsl::BindingKind::UniformBlock).unwrap().number, 7);
}
