use clsl::shapes::{Cube, D2};
use clsl::wgpu::{BindGroup, Storage, Texture};

clsl::clsl! {
    (define-shader pick (:compute :workgroup-size (1))
        (&uniform (counts (:array :uint) :storage :read-write) (picture :sampler2d))
      (setf (aref counts 0) (uint (x (fetch picture (ivec2 0))))))
    (define-program pick :compute pick)
}

pub fn missing(device: &wgpu::Device, counts: &Storage<[u32]>) {
    BindGroup::new(device, pick::MaterialBindings { counts });
}

pub fn wrong_buffer(device: &wgpu::Device, counts: &Storage<[f32]>, picture: &Texture<D2, f32>) {
    BindGroup::new(device, pick::MaterialBindings { counts, picture });
}

pub fn wrong_texture(device: &wgpu::Device, counts: &Storage<[u32]>, picture: &Texture<Cube, f32>) {
    BindGroup::new(device, pick::MaterialBindings { counts, picture });
}

pub fn wrong_pipeline(device: &wgpu::Device) {
    let _ = clsl::wgpu::RenderPipeline::new(device, pick::PROGRAM, &[]);
}

fn main() {}
