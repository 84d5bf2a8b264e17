//! What a program tells of itself is what a device needs to run it.

use ash::vk;
use clsl::Feature::{self, *};
use clsl::ash::{DeviceFeatures, ProgramObjects};
use clsl::{Access, BindingKind, Group, Reflection, Stage, Stages};

use crate::runs::{code, program_of};
use crate::vulkan::{assert_layer_silent, gpu};

clsl::clsl! {
    (define-uniform *count* :uint :storage :read-write)
    (define-shader corner :vertex () (values (vec4 0) 0.0))
    (define-shader counting-corner :vertex () (values (vec4 0) (float (atomic-incf *count*))))
    (define-shader wide-corner :vertex ((at :double)) (values (vec4 0) (float at 1.0)))
    (define-shader paired-corner :vertex ((at :dfloat)) (values (vec4 0) (float (* at at))))
    (define-shader divide (:tessellation-control :patch-size 1 :vertices 1) ((u (:array :float 1)))
      (set-tessellation-levels (vec4 1) (vec2 1))
      (vec4 0))
    (define-shader triangles (:tessellation-evaluation :patch-size 1) () (values (vec4 0) 0.0))
    (define-shader dots (:tessellation-evaluation :patch-size 1 :point-mode t) ()
      (values (vec4 0) 0.0))
    (define-shader lines (:geometry :input :points :output :line-strip :max-vertices 2)
        ((u (:array :float 1)))
      (emit-vertex (vec4 0) 0.0))
    (define-shader points (:geometry :input :points :output :points :max-vertices 1)
        ((u (:array :float 1)))
      (emit-vertex (vec4 0) 0.0))
    (define-shader plain
        :fragment ((u :float) &uniform (table :float :storage :read) (any :sampler1d))
      (when (> u table) (discard))
      (+ (sample any u) (dfdx-fine u)))
    (define-shader numbered :fragment ((u :float)) (primitive-id))
    (define-shader counting :fragment ((u :float)) (atomic-incf *count*))
    (define-shader each-sample :fragment ((u :float :sampling :sample)) u)
    (define-shader sample-number :fragment ((u :float)) (sample-index))
    (define-shader moved :fragment ((u :float)) (interpolate-at-offset u (vec2 0)))
    (define-shader cubes :fragment ((u :float) &uniform (sky :sampler-cube-array))
      (sample sky (vec4 u)))
    (define-shader sharing (:compute :workgroup-size (1))
        (&uniform (image :image2d :format :rgba8-unorm) &shared (common :uint))
      (image-store image (ivec2 0) (vec4 (float (atomic-incf *count* common)))))
    (define-shader narrow-image (:compute :workgroup-size (1))
        (&uniform (image :image2d :format :rg8-unorm))
      (image-store image (ivec2 0) (vec4 0)))
    (define-shader sampled-image (:compute :workgroup-size (1))
        (&uniform (image :image2d-ms-array :format :r32-float))
      (image-store image (ivec3 0) (vec4 0) :sample 1))

    (define-shader clipped-corner :vertex () (set-clip-distances 1) (set-point-size 2)
      (values (vec4 0) 0.0))
    (define-shader voting (:fragment :dual-source t) ((u :float))
      (values (subgroup-shuffle u 0) (if (subgroup-some (plusp u)) (subgroup-sum u) 0)))

    (define-shader both-corner :vertex ((at :dfloat) (far :double))
      (values (vec4 (float far 1.0)) (float (+ at at))))
    (define-shader gathering :fragment ((u :float) &uniform (any :sampler2d))
      (gather any (vec2 u) :offset (ivec2 1)))
    (define-shader isolines (:tessellation-evaluation :patch-size 1 :domain :isolines) ()
      (values (vec4 0) 0.0))
    (define-shader angles :fragment ((u :float)) (atan (- u) -1.0))

    (define-program pairs-and-doubles :vertex both-corner :fragment plain)
    (define-program gathering :vertex corner :fragment gathering)
    (define-program isolines :vertex corner :tessellation-control divide
      :tessellation-evaluation isolines :fragment plain)
    (define-program angles :vertex corner :fragment angles)
    (define-program outputs :vertex clipped-corner :fragment voting)
    (define-program plain :vertex corner :fragment plain)
    (define-program vertex-stores :vertex counting-corner :fragment plain)
    (define-program doubles :vertex wide-corner :fragment plain)
    (define-program pairs :vertex paired-corner :fragment plain)
    (define-program patches :vertex corner :tessellation-control divide
      :tessellation-evaluation triangles :fragment plain)
    (define-program dots :vertex corner :tessellation-control divide :tessellation-evaluation dots
      :fragment plain)
    (define-program dots-to-lines
      :vertex corner :tessellation-control divide :tessellation-evaluation dots :geometry lines
      :fragment plain)
    (define-program points :vertex corner :geometry points :fragment plain)
    (define-program numbered :vertex corner :fragment numbered)
    (define-program fragment-stores :vertex corner :fragment counting)
    (define-program each-sample :vertex corner :fragment each-sample)
    (define-program sample-number :vertex corner :fragment sample-number)
    (define-program moved :vertex corner :fragment moved)
    (define-program cubes :vertex corner :fragment cubes)
    (define-program sharing :compute sharing)
    (define-program narrow-image :compute narrow-image)
    (define-program sampled-image :compute sampled-image)
}

/// Makes `program`'s shader modules and layouts on a device that has only what it asks for. The
/// validation layer objects to any capability that the device lacks.
#[allow(unsafe_code)]
fn load_on_a_device_of_its_own(program: &Reflection) {
    let gpu = gpu();
    assert_layer_silent();
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let mut features = DeviceFeatures::new(&[program]);
    let info = features.enable(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
    // SAFETY: the device is this function's own, and outlives the objects.
    unsafe {
        let lacking = clsl::ash::missing_features(&gpu.instance, gpu.physical, program);
        assert!(
            lacking.iter().all(|&it| matches!(it, RoundingModeRteFloat32 | RoundingModeRteFloat64)),
            "{lacking:?}"
        );
        let device = gpu.instance.create_device(gpu.physical, &info, None).unwrap();
        ProgramObjects::new(&device, program).unwrap().destroy(&device);
        device.destroy_device(None);
    }
    assert_layer_silent();
}

#[test]
fn a_program_lists_the_features_that_it_needs_and_no_others() {
    let programs: [(&Reflection, &[Feature]); 22] = [
        (
            &outputs::PROGRAM,
            &[
                LargePoints,
                ClipDistances,
                DualSourceBlending,
                SubgroupVote,
                SubgroupArithmetic,
                SubgroupBallot,
                SubgroupShuffle,
                FragmentSubgroups,
            ],
        ),
        (&plain::PROGRAM, &[]),
        (&sharing::PROGRAM, &[]),
        (&vertex_stores::PROGRAM, &[VertexStores]),
        (&fragment_stores::PROGRAM, &[FragmentStores]),
        (&doubles::PROGRAM, &[Float64]),
        (&pairs::PROGRAM, &[RoundingModeRteFloat32, SignedZeroInfNanPreserveFloat32]),
        (&pairs_and_doubles::PROGRAM, &[Float64, RoundingModeRteFloat32, RoundingModeRteFloat64]),
        (&gathering::PROGRAM, &[GatherOffsets]),
        (&isolines::PROGRAM, &[TessellationShaders, TessellationIsolines]),
        (&angles::PROGRAM, &[SignedZeroInfNanPreserveFloat32]),
        (&patches::PROGRAM, &[TessellationShaders]),
        (
            &dots::PROGRAM,
            &[TessellationShaders, TessellationAndGeometryPointSize, TessellationPointMode],
        ),
        (&dots_to_lines::PROGRAM, &[GeometryShaders, TessellationShaders, TessellationPointMode]),
        (&points::PROGRAM, &[GeometryShaders, TessellationAndGeometryPointSize]),
        (&numbered::PROGRAM, &[GeometryShaders]),
        (&each_sample::PROGRAM, &[SampleRateShading]),
        (&sample_number::PROGRAM, &[SampleRateShading]),
        (&moved::PROGRAM, &[SampleRateShading, InterpolationFunctions]),
        (&cubes::PROGRAM, &[CubeArrays]),
        (&narrow_image::PROGRAM, &[ExtendedImageFormats]),
        (&sampled_image::PROGRAM, &[MultisampledImages]),
    ];
    for (program, features) in programs {
        assert_eq!(program.features(), features, "{}", program.name());
        load_on_a_device_of_its_own(program);
    }
}

#[test]
fn bindings_follow_the_stages_and_are_visible_to_those_that_reach_them() {
    let program = program_of(
        "(define-uniform *unread* :sampler2d)
         (define-uniform *heights* :sampler2d)
         (define-uniform *scale* :float :group :frame)
         (define-function height () (* *scale* (x (sample *heights* (vec2 0)))))
         (define-function lifted () (vec4 (height)))
         (define-shader vertex :vertex (&uniform (first :int :storage :read)) (+ (lifted) (float \
           first)))
         (define-shader geometry (:geometry :input :points :output :line-strip :max-vertices 2)
             (&uniform (own :float) (last :int :storage :read-write))
           (emit-vertex (vec4 own (float last) 0 1)))
         (define-shader fragment :fragment (&uniform (first :int :storage :read))
           (* (float first) (lifted)))",
    );
    let (ends, middle) =
        (Stages::of(&[Stage::Vertex, Stage::Fragment]), Stages::of(&[Stage::Geometry]));
    let texture = BindingKind::Texture(clsl::TextureShape::from_texture_name("sampler2d").unwrap());
    let bindings = program.interface.bindings().into_iter();
    assert_eq!(
        Vec::from_iter(bindings.map(|it| (it.group, it.number, it.kind, it.stages))),
        [
            (Group::Frame, 0, BindingKind::UniformBlock, ends),
            (Group::Material, 0, BindingKind::UniformBlock, middle),
            (Group::Material, 1, BindingKind::StorageBuffer(Access::Read), ends),
            (Group::Material, 2, texture, ends),
            (Group::Material, 3, BindingKind::StorageBuffer(Access::ReadWrite), middle),
        ]
    );
    assert_eq!(code(&program).features(), [GeometryShaders, VertexStores]);
}

/// Vulkan promises that a subgroup comes together after a branch only if its workgroup was.
#[test]
fn a_subgroup_that_must_meet_again_by_itself_needs_a_feature() {
    for (body, is_needed) in [
        ("(when own (incf n)) (incf n (subgroup-sum n))", false),
        ("(when (subgroup-some own) (incf n (subgroup-sum n)))", false),
        ("(when (subgroup-some own) (when own (incf n)) (incf n (subgroup-sum n)))", true),
        (
            "(loop while (subgroup-some (< n 9)) do (incf n (subgroup-max n)) (when own (incf n)))",
            true,
        ),
    ] {
        let program = program_of(&format!(
            "(define-shader compute (:compute :workgroup-size (64)) (&uniform (out :uint :storage \
             :read-write))
               (let* ((n (local-invocation-index)) (own (< n 3))) {body} (setf out n)))"
        ));
        assert_eq!(
            code(&program).features().contains(&SubgroupUniformControlFlow),
            is_needed,
            "{body}"
        );
        crate::spirv_tools::assert_valid(code(&program).spirv()[0]);
    }
}

#[test]
#[allow(unsafe_code)]
fn features_that_are_enabled_twice_make_a_chain_that_ends() {
    let mut features = DeviceFeatures::new(&[&plain::PROGRAM]);
    _ = features.enable_with_portability_subset(vk::DeviceCreateInfo::default());
    let info = features.enable(vk::DeviceCreateInfo::default());
    // SAFETY: each link is one of Vulkan's structures in `features`, which `info` borrows.
    let link =
        |next: *const std::ffi::c_void| unsafe { next.cast::<vk::BaseInStructure>().as_ref() };
    let chain = std::iter::successors(link(info.p_next), |last| link(last.p_next.cast()));
    let kinds: Vec<_> = chain.take(5).map(|each| each.s_type).collect();
    use vk::StructureType as Kind;
    assert_eq!(
        kinds,
        [Kind::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, Kind::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES]
    );
}
