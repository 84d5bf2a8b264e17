//! `PROGRAM` tells what a pipeline needs.

use ash::vk;
use clsl::Stage::{Fragment, Geometry, TessellationControl, TessellationEvaluation, Vertex};
use clsl::{
    Access, BindingKind, Dimension, Feature, Group, ImageFormat, ResourceKind, Stages, Step,
    VertexFormat,
};

clsl::clsl! {
    (define-uniform *time* :float :group :frame
      :documentation "Seconds since the start." :metadata (:range (0 60) :label "Time"))

    (define-shader sway :vertex ((far :dvec3) (near :dfvec2 :location 4) &uniform (reach :vec3))
      (vec4 (* *time* reach (float far 1.0)) (x (float near))))

    (define-shader paint :fragment
        (&uniform (reach :vec3) (gloss :float) (ids :usampler2d-ms-array) (lookup :sampler-buffer)
                  (marks :image2d :format :rg16-float :access :write :group :draw)
                  (cells (:array :ivec2) :storage :read))
      (image-store marks (aref cells 0) (vec4 reach gloss))
      (* (fetch lookup 0) (float (fetch ids (ivec3 0) :sample 0))))

    (define-program grass "Blades in the wind." :vertex sway :fragment paint)

    (define-shader corner :vertex () (vec4 0))
    (define-shader split (:tessellation-control :patch-size 4 :vertices 3) ()
      (set-tessellation-levels (vec4 1) (vec2 1))
      (input-position (invocation-id)))
    (define-shader spread (:tessellation-evaluation :patch-size 3) () (input-position 0))
    (define-shader dot (:geometry :input :triangles :output :line-strip :max-vertices 1) ()
      (emit-vertex (input-position 0)))
    (define-shader white :fragment (&uniform (level :float :group :draw)) (vec4 level))
    (define-program patches
      :vertex corner :tessellation-control split :tessellation-evaluation spread :geometry dot
      :fragment white)

    (define-shader idle (:compute :workgroup-size (8 4)) ())
    (define-program idle :compute idle)
}

#[test]
fn stages_come_in_order_with_their_shaders_and_code() {
    let stages = [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment];
    assert_eq!(Vec::from_iter(patches::PROGRAM.stages()), stages);
    assert_eq!(patches::PROGRAM.shader_name(Geometry), Some("dot"));
    assert_eq!(
        patches::PROGRAM.spirv(TessellationControl),
        Some(patches::TESSELLATION_CONTROL_SPIRV)
    );
    assert_eq!(patches::PROGRAM.patch_size(), Some(4));
    assert_eq!(
        patches::PROGRAM.features(),
        [Feature::GeometryShaders, Feature::TessellationShaders]
    );
    assert!(patches::PROGRAM.wgsl().unwrap_err().contains("tessellation"));

    assert_eq!(
        (grass::PROGRAM.name(), grass::PROGRAM.documentation()),
        ("grass", Some("Blades in the wind."))
    );
    assert_eq!((grass::PROGRAM.spirv(Geometry), grass::PROGRAM.patch_size()), (None, None));
}

#[test]
fn a_compute_program_knows_its_workgroups() {
    assert_eq!(
        (idle::WORKGROUP_SIZE, idle::PROGRAM.workgroup_size()),
        ([8, 4, 1], Some([8, 4, 1]))
    );
    assert_eq!(idle::PROGRAM.workgroups_for([17, 4, 3]), [3, 1, 3]);
    assert_eq!(idle::PROGRAM.wgsl().unwrap().text, idle::WGSL);
    assert_eq!(idle::PROGRAM.layout_entries().count(), 0);
    assert_eq!(idle::PROGRAM.vertex_buffers(Step::Vertex).count(), 0);
}

#[test]
fn a_vertex_input_has_a_format_for_each_location() {
    use VertexFormat::{Float32x2, Uint32x2, Uint32x4};
    let [far, near] = grass::PROGRAM.vertex_inputs() else { panic!("two inputs") };
    assert_eq!(
        (far.name, far.ty.to_string(), far.formats),
        ("far", ":dvec3".into(), &[Uint32x4, Uint32x2][..])
    );
    assert_eq!((near.location, near.ty.to_string()), (4, ":dfvec2".into()));

    let buffer = grass::PROGRAM.vertex_buffers(Step::Instance).next().unwrap();
    let attributes = buffer.attributes().map(|at| (at.location, at.format, at.offset));
    let expected = [(0, Uint32x4, 0), (1, Uint32x2, 16), (4, Float32x2, 24), (5, Float32x2, 32)];
    assert_eq!(
        (buffer.stride, buffer.step, Vec::from_iter(attributes)),
        (40, Step::Instance, expected.into())
    );

    let described = clsl::ash::VertexDescriptions::new(&grass::PROGRAM, Step::Instance);
    assert_eq!(described.bindings[0].input_rate, vk::VertexInputRate::INSTANCE);
    assert_eq!(described.attributes[1].format, vk::Format::R32G32_UINT);
}

#[test]
fn uniforms_have_their_offsets_documentation_and_metadata() {
    let uniforms = grass::PROGRAM.uniforms();
    let places = uniforms.iter().map(|at| (at.name, at.group, at.offset));
    let expected = [
        ("*time*", Group::Frame, 0),
        ("reach", Group::Material, 0),
        ("gloss", Group::Material, 12),
    ];
    assert_eq!(Vec::from_iter(places), expected);
    assert_eq!(uniforms[0].documentation, Some("Seconds since the start."));
    assert_eq!(uniforms[0].metadata, [("range", "(0 60)"), ("label", "\"Time\"")]);
    assert_eq!(
        Vec::from_iter(Group::ALL.iter().map(|&at| grass::PROGRAM.uniform_block_size(at))),
        [16, 16, 0, 0, 0, 0, 0, 0]
    );
}

#[test]
fn resources_have_their_kinds_and_shapes() {
    let resources = grass::PROGRAM.resources();
    let all =
        resources.iter().map(|at| (at.name, at.group.index(), at.binding, at.kind(), at.access));
    let expected = [
        ("ids", 1, 1, ResourceKind::Texture, Access::Read),
        ("lookup", 1, 2, ResourceKind::Texture, Access::Read),
        ("cells", 1, 3, ResourceKind::StorageBuffer, Access::Read),
        ("marks", 2, 1, ResourceKind::Image, Access::Write),
    ];
    assert_eq!(Vec::from_iter(all), expected);
    let sorts = resources.iter().map(|at| (at.ty.is_texture(), at.ty.is_image()));
    assert_eq!(
        Vec::from_iter(sorts),
        [(true, false), (true, false), (false, false), (false, true)]
    );
    assert_eq!(resources[2].ty.to_string(), "(:array :ivec2)");
    assert_eq!(resources[3].format, Some(ImageFormat::Rg16Float));
    let shape = resources[0].ty.texture_shape().unwrap();
    assert_eq!(
        (shape.dimension, shape.arrayed, shape.multisampled, shape.shadow),
        (Dimension::D2, true, true, false)
    );
}

#[test]
fn each_group_has_its_layout_entries_and_an_unread_one_has_none() {
    assert_eq!(Vec::from_iter(patches::PROGRAM.layout_entries().map(<[_]>::len)), [0, 0, 1]);
    let [frame, material, draw] = grass::PROGRAM.layout_entries().collect::<Vec<_>>()[..] else {
        panic!("three groups")
    };
    assert_eq!(
        (frame[0].kind, frame[0].stages),
        (BindingKind::UniformBlock, Stages::of(&[Vertex]))
    );
    assert_eq!(material[0].stages, Stages::of(&[Vertex, Fragment]));

    let types = material.iter().chain(draw).map(|at| clsl::ash::layout_binding(at).descriptor_type);
    let expected = [
        vk::DescriptorType::UNIFORM_BUFFER,
        vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        vk::DescriptorType::STORAGE_BUFFER,
        vk::DescriptorType::STORAGE_IMAGE,
    ];
    assert_eq!(Vec::from_iter(types), expected);
}

#[test]
fn the_device_features_are_those_of_all_the_programs() {
    let features = clsl::ash::DeviceFeatures::new(&[&grass::PROGRAM, &patches::PROGRAM]).core;
    let wanted =
        [features.shader_float64, features.fragment_stores_and_atomics, features.geometry_shader];
    assert_eq!((wanted, features.sample_rate_shading), ([vk::TRUE; 3], vk::FALSE));
}

clsl::clsl! {
    (define-shader choose (:compute :workgroup-size (2))
        (&uniform (skins (:array :sampler2d 2)) (found :vec4 :storage :read-write))
      (setf found (/ (fetch (aref skins (local-invocation-index)) (ivec2 0)) found)))
    (define-program oldest :compute choose :targets (:vulkan-1.1))
    (define-program older :compute choose :targets (:vulkan-1.2))
}

#[test]
fn an_older_vulkan_is_asked_for_extensions_and_given_only_its_own_structures() {
    use ash::{ext, khr};
    use clsl::ash::DeviceFeatures;
    use vk::StructureType as Kind;
    let chain = |mut features: DeviceFeatures| {
        let first = features.enable(Default::default()).p_next.cast::<vk::BaseInStructure<'_>>();
        // SAFETY: each structure of the chain is in `features`, and starts as the base one does.
        #[allow(unsafe_code)]
        let all = unsafe { std::iter::successors(first.as_ref(), |it| it.p_next.as_ref()) };
        Vec::from_iter(all.map(|it| it.s_type))
    };
    let features = DeviceFeatures::new(&[&oldest::PROGRAM]);
    assert_eq!((features.api_version(), oldest::COMPUTE_SPIRV[1]), (vk::API_VERSION_1_1, 0x1_0300));
    assert_eq!(
        features.extensions(),
        [ext::descriptor_indexing::NAME, khr::shader_float_controls::NAME]
    );
    assert_eq!(chain(features), [Kind::PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES]);

    let features = DeviceFeatures::new(&[&oldest::PROGRAM, &older::PROGRAM]);
    assert_eq!((features.api_version(), older::COMPUTE_SPIRV[1]), (vk::API_VERSION_1_2, 0x1_0500));
    assert_eq!(features.vulkan_1_2.shader_sampled_image_array_non_uniform_indexing, vk::TRUE);
    assert!(features.extensions().is_empty());
    assert_eq!(chain(features), [Kind::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES]);
    assert_eq!(
        DeviceFeatures::new(&[&oldest::PROGRAM, &grass::PROGRAM]).api_version(),
        vk::API_VERSION_1_3
    );
}
