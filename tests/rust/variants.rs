//! Switches: one shader, several programs, each with only what it uses.

use clsl::Reflection;
use clsl::wgpu::{BindGroup, Storage, Uniforms, Vertices};

use crate::programs::{compile, storage, uniforms};
use crate::typed_runs::{bytes, points, points_on_vulkan};
use crate::webgpu::gpu;

clsl::clsl! {
    (define-switch +skinned+ nil)
    (define-switch +tinted+ nil "Whether vertices have colours.")
    (define-switch +shades+ 1)
    (define-uniform *bones* (:array :float) :storage :read)

    (define-function posed ((at :float) (joint :uint)) (+ at (aref *bones* joint)))
    (define-shader place :vertex ((at :float) (tint :vec2) (joint :uint) (glow :float))
      (values (vec4 (if +skinned+ (posed at joint) at) 0 0 1) (* 2 tint) glow))
    (define-shader shade
        :fragment ((tint :vec2) (glow :float) &uniform (gain :float) (cutoff :float))
      (when (and +skinned+ +tinted+ (< glow cutoff)) (discard))
      (vec4 (if +tinted+ (* gain tint) (vec2 1)) glow (case +shades+ (1 10) (t gain))))

    (define-program mesh :vertex place :fragment shade :variants (+skinned+ +tinted+))
    (define-program banded :vertex place :fragment shade :switches (+shades+ (+ 1 2)))
}

fn needs(program: &Reflection) -> String {
    let inputs =
        program.vertex_inputs().iter().map(|input| format!("{}@{}", input.name, input.location));
    let uniforms = program
        .uniforms()
        .iter()
        .map(|it| it.name)
        .chain(program.resources().iter().map(|it| it.name));
    inputs.chain(uniforms.map(String::from)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_variant_has_only_the_inputs_and_the_bindings_that_it_uses() {
    assert_eq!(needs(&mesh::PROGRAM), "at@0 glow@3");
    assert_eq!(needs(&mesh_skinned::PROGRAM), "at@0 joint@2 glow@3 *bones*");
    assert_eq!(needs(&mesh_tinted::PROGRAM), "at@0 tint@1 glow@3 gain");
    assert_eq!(
        needs(&mesh_skinned_tinted::PROGRAM),
        "at@0 tint@1 joint@2 glow@3 gain cutoff *bones*"
    );
    assert_eq!(needs(&banded::PROGRAM), "at@0 glow@3 gain");
    assert_eq!(size_of::<mesh::Vertex>(), 8);
}

#[test]
fn a_switch_leaves_the_code_that_was_written_without_it() {
    let program = |body| {
        let text = format!(
            "(define-switch +fog+ t) (define-uniform *fog* :vec4) (define-function foggy ((c \
             :vec4)) (* c *fog*))
             (define-shader f :fragment ((c :vec4)) {body}) (define-program p :fragment f \
               :switches (+fog+ nil))"
        );
        compile(&text).code.unwrap().spirv().concat()
    };
    assert_eq!(program("(if +fog+ (foggy c) (* c c))"), program("(* c c)"));
}

#[test]
fn each_variant_draws_by_its_own_branches_on_both_targets() {
    let device = &gpu().device;
    let plain = [mesh::Vertex { at: -0.5, glow: 3.0 }];
    let expected = [[1.0, 1.0, 3.0, 10.0], [0.0; 4]];
    let buffers = mesh::VertexBuffers { vertices: &Vertices::new(device, &plain) };
    assert_eq!(points(mesh::PROGRAM, (), buffers, [2, 1, 1]), expected);
    assert_eq!(points_on_vulkan(mesh::PROGRAM, &mut [], &[bytes(&plain)], [2, 1, 1]), expected);

    // The first moves to the right, and the second is cut off.
    let all = [(1, 3.0), (0, 1.0)].map(|(joint, glow)| mesh_skinned_tinted::Vertex {
        at: -0.5,
        tint: [1.0, 2.0],
        joint,
        glow,
    });
    let (block, bones) = (mesh_skinned_tinted::Material { gain: 0.25, cutoff: 2.0 }, [0.0f32, 1.0]);
    let expected = [[0.0; 4], [0.5, 1.0, 3.0, 10.0]];
    let bindings = mesh_skinned_tinted::MaterialBindings {
        uniforms: &Uniforms::new(device, &block),
        bones: &Storage::from_slice(device, &bones).unwrap(),
    };
    let (program, group) = (mesh_skinned_tinted::PROGRAM, BindGroup::new(device, bindings));
    let buffers = mesh_skinned_tinted::VertexBuffers { vertices: &Vertices::new(device, &all) };
    assert_eq!(points(program, &group, buffers, [2, 2, 1]), expected);
    let mut bindings = [uniforms(&block.pack_uniforms()), storage(1, &bones)];
    assert_eq!(points_on_vulkan(program, &mut bindings, &[bytes(&all)], [2, 2, 1]), expected);
}
