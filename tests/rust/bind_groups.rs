//! Declared bind groups, the fourth group, and dynamic offsets.

use clsl::wgpu::{
    BindGroup, ComputePipeline, DynamicStorage, DynamicUniforms, Error, Storage, Uniforms, Vertices,
};
use clsl::{Access, BindingKind, Group, Reflection, Stage, Stages};

use crate::programs::values;
use crate::typed_runs::{dispatch, points, texture};
use crate::vulkan::{self, Dispatch, Given};
use crate::webgpu::{self, gpu};

clsl::clsl! {
    pub mod world {
        (define-bind-group camera :frame
          "What every pass sees."
          (*shift* :float :value 0.5) (*far* :dfloat) (*exposure* :vec2)
          (*sky* :sampler2d) (*log* (:array :float 2) :storage :read-write))
    }
}

clsl::clsl! {
    use world;

    (define-shader note (:compute :workgroup-size (1)) ()
      (setf (aref *log* 1) (float (- (+ *far* *far*) 2e7))))
    (define-program note :compute note)

    (define-shader place :vertex ((at :float)) (vec4 (+ at *shift*) 0 0 1))
    (define-shader paint :fragment ()
      (vec4 *exposure* (x (sample *sky* (vec2 0.5))) (aref *log* 1)))
    (define-program paint :vertex place :fragment paint)

    (define-bind-group object (:pass :dynamic t) (*scale* :float)
      (*total* :vec2 :storage :read-write :dynamic t))
    (define-shader scaled (:compute :workgroup-size (1)) (&uniform (base :vec2 :group :draw))
      (setf *total* (* *scale* base)))
    (define-program scaled :compute scaled :dynamic :draw)
}

fn entries(bindings: &[clsl::Binding], group: Group) -> Vec<clsl::Binding> {
    bindings.iter().copied().filter(|binding| binding.group == group).collect()
}

#[test]
fn a_declared_group_has_one_layout_whatever_a_program_reads() {
    let declared: &Reflection = world::camera::LAYOUT;
    for program in [note::PROGRAM.reflection(), &paint::PROGRAM] {
        assert_eq!(entries(program.bindings(), Group::Frame), declared.bindings());
        assert_eq!(
            entries(program.wgsl().unwrap().bindings, Group::Frame),
            declared.wgsl().unwrap().bindings
        );
        assert_eq!(program.uniforms(), declared.uniforms());
    }
    let log = declared.bindings()[2];
    assert_eq!(
        (log.kind, log.stages),
        (
            BindingKind::StorageBuffer(Access::ReadWrite),
            Stages::of(&[Stage::Fragment, Stage::Compute])
        )
    );
    assert_eq!(declared.documentation(), Some("What every pass sees."));
}

#[test]
fn one_bind_group_serves_a_compute_pass_and_a_render_pass() {
    webgpu::check(note::WGSL);
    let device = &gpu().device;
    let sky = texture(wgpu::TextureFormat::R8Unorm, 1, &[255]);
    let block =
        world::camera::Block { far: 1e7 + 0.125, exposure: [2.0, 3.0], ..Default::default() };
    let camera = BindGroup::new(
        device,
        world::camera::Bindings {
            uniforms: &Uniforms::new(device, &block),
            sky: sky.sampled(&device.create_sampler(&Default::default())),
            log: &Storage::zeroed(device).unwrap(),
        },
    );
    dispatch(&ComputePipeline::new(device, note::PROGRAM).unwrap(), &camera);
    let buffers =
        paint::VertexBuffers { vertices: &Vertices::new(device, &[paint::Vertex { at: 0.0 }]) };
    assert_eq!(
        points(paint::PROGRAM, &camera, buffers, [2, 1, 1]),
        [[0.0; 4], [2.0, 3.0, 1.0, 0.25]]
    );
}

#[test]
fn dynamic_offsets_choose_among_a_buffers_values_on_wgpu() {
    webgpu::check(scaled::WGSL);
    let (device, queue) = (&gpu().device, &gpu().queue);
    let bases = &DynamicUniforms::new(device, &[scaled::Draw { base: [1.0, 2.0] }; 2]).unwrap();
    bases.write(queue, 1, &[scaled::Draw { base: [5.0, 7.0] }]).unwrap();
    let uniforms =
        &DynamicUniforms::new(device, &[1.0, 10.0, 100.0].map(|scale| object::Block { scale }))
            .unwrap();
    let total = &DynamicStorage::new(device, &[[-1.0; 2]; 3]).unwrap();
    let draws = BindGroup::new(device, scaled::DrawBindings { uniforms: bases });
    let objects = BindGroup::new(device, object::Bindings { uniforms, total });
    assert_eq!(objects.group().index(), 3);

    let pipeline = ComputePipeline::new(device, scaled::PROGRAM).unwrap();
    dispatch(&pipeline, (&draws, &objects.at(&[1, 0]).unwrap()));
    dispatch(&pipeline, (&draws.at(&[1]).unwrap(), &objects.at(&[2, 2]).unwrap()));
    assert_eq!(total.read(device, queue).unwrap(), [[10.0, 20.0], [-1.0; 2], [500.0, 700.0]]);

    assert_eq!(objects.at(&[0]).map(drop), Err(Error::IndexCount { given: 1, needed: 2 }));
    assert_eq!(objects.at(&[0, 3]).map(drop), Err(Error::OutOfRange { end: 4, length: 3 }));
    assert_eq!(total.write(queue, 2, &[[0.0; 2]; 2]), Err(Error::OutOfRange { end: 4, length: 3 }));
}

#[test]
fn dynamic_offsets_choose_among_a_buffers_values_on_vulkan() {
    let limits = vulkan::gpu().limits;
    let offset = limits
        .min_uniform_buffer_offset_alignment
        .max(limits.min_storage_buffer_offset_alignment)
        .max(16) as usize;
    let second = |bytes: &[u8]| Given::Window {
        bytes: [&vec![0; offset], bytes].concat(),
        size: bytes.len() as u64,
        offset: offset as u32,
    };
    let blocks = [
        scaled::Draw { base: [5.0, 7.0] }.pack_uniforms(),
        object::Block { scale: 10.0 }.pack_uniforms(),
    ];
    let given = vec![second(&blocks[0]), second(&blocks[1]), second(&[0; 8])];
    let totals = Dispatch { given, ..Default::default() }.run(scaled::PROGRAM);
    assert_eq!(
        (values::<f32>(&totals[..8]), values::<f32>(&totals[offset..])),
        (vec![0.0; 2], vec![50.0, 70.0])
    );
}
