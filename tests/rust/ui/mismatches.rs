use clsl::wgpu::{BindGroup, ComputePipeline, RenderPipeline, Vertices};

clsl::clsl! {
    (define-specialization-constant +rounds+ 2)
    (define-shader store (:compute :workgroup-size (1))
        (&uniform (gain :float) (bias :float :storage :push) (out :vec2 :storage :read-write))
      (setf out (vec2 gain bias)))
    (define-program store :compute store)
    (define-shader other (:compute :workgroup-size (1))
        (&uniform (spin :mat4) (count :int :storage :push) (out :vec2 :storage :read-write))
      (setf out (vec2 (x (aref spin 0)) (float (* +rounds+ count)))))
    (define-program other :compute other)

    (define-shader flat :vertex ((at :vec2)) (vec4 at 0 1))
    (define-program flat :vertex flat)
    (define-shader solid :vertex ((at :vec3)) (vec4 at 1))
    (define-program solid :vertex solid)
}

type Store = ComputePipeline<store::Interface>;
type Own = BindGroup<store::MaterialLayout>;
type Foreign = BindGroup<other::MaterialLayout>;

pub fn wrong_group(pipeline: &Store, pass: &mut wgpu::ComputePass, group: &Foreign) {
    let _ = pipeline.set(pass, (group, &store::Push { bias: 1.0 }));
}

pub fn wrong_push(pipeline: &Store, pass: &mut wgpu::ComputePass, group: &Own) {
    let _ = pipeline.set(pass, (group, &other::Push { count: 3 }));
}

pub fn missing_group(pipeline: &Store, pass: &mut wgpu::ComputePass) {
    let _ = pipeline.set(pass, &store::Push { bias: 1.0 });
}

pub fn missing_push(pipeline: &Store, device: &wgpu::Device, queue: &wgpu::Queue, group: &Own) {
    let _ = pipeline.dispatch(device, queue, group, [1; 3]);
}

pub fn wrong_replacement(pipeline: &Store, pass: &mut wgpu::ComputePass, own: &Own, new: &Foreign) {
    let _ = pipeline.set(pass, (own, &store::Push { bias: 1.0 })).unwrap().bind(new);
}

pub fn wrong_constants(device: &wgpu::Device) {
    let _ = ComputePipeline::new(device, store::PROGRAM.with(&other::Constants { rounds: 3 }));
}

type Flat = RenderPipeline<flat::Interface>;

pub fn wrong_buffers(pipeline: &Flat, pass: &mut wgpu::RenderPass, all: &Vertices<solid::Vertex>) {
    let _ = pipeline.set(pass, (), solid::VertexBuffers { vertices: all });
}

pub fn wrong_vertices(pipeline: &Flat, pass: &mut wgpu::RenderPass, all: &Vertices<solid::Vertex>) {
    let _ = pipeline.set(pass, (), flat::VertexBuffers { vertices: all });
}

pub fn missing_buffers(pipeline: &Flat, pass: &mut wgpu::RenderPass) {
    let _ = pipeline.set(pass, (), ());
}

pub fn wrong_group_on_opengl(
    pipeline: &clsl::glow::ComputePipeline<store::Interface>,
    group: &clsl::glow::BindGroup<other::MaterialLayout>,
) {
    let _ = pipeline.dispatch((group, &store::Push { bias: 1.0 }), [1; 3]);
}

pub fn stale_pass(pipeline: &Store, pass: &mut wgpu::ComputePass, own: &Own) {
    let mut first = pipeline.set(pass, (own, &store::Push { bias: 1.0 })).unwrap();
    let _ = pipeline.set(&mut first, (own, &store::Push { bias: 2.0 }));
}

fn main() {}
