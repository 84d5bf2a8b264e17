// One mistake is one error: the Rust that uses the program still compiles.
clsl::clsl! {
    (define-struct lamp (power :float))
    (define-shader place :vertex ((corner :vec2)) (values (vec4 corner 0 1) corner))
    (define-shader shade :fragment ((uv :vec2) &uniform (key lamp) (steps :int) (paper :sampler2d))
      (* (fetch paper (truncate uv)) (lamp-power key)
         (float (/ steps 2))))
    (define-program card :vertex place :fragment shade)
}

fn bind(device: &wgpu::Device, paper: &clsl::wgpu::Texture<clsl::shapes::D2, f32>) {
    let block = card::Material { key: Lamp { power: 1.0 }, steps: 4 };
    let uniforms = &clsl::wgpu::Uniforms::new(device, &block);
    clsl::wgpu::BindGroup::new(device, card::MaterialBindings { uniforms, paper });
    let _ = clsl::wgpu::RenderPipeline::new(device, card::PROGRAM, &[]);
}

fn main() {
    let _ = (bind, card::Vertex { corner: [0.0; 2] }, card::WGSL, card::FRAGMENT_SPIRV);
}
