clsl::clsl! {
    (define-shader corner :vertex ((at :vec4)) at)
    (define-shader split (:tessellation-control :patch-size 3 :vertices 3) ()
      (set-tessellation-levels (vec4 4) (vec2 4))
      (input-position (invocation-id)))
    (define-shader spread (:tessellation-evaluation :patch-size 3) () (input-position 0))
    (define-shader white :fragment () (vec4 1))
    (define-program patches
      :vertex corner :tessellation-control split :tessellation-evaluation spread :fragment white)
}

pub fn pipeline(device: &wgpu::Device) {
    let _ = clsl::wgpu::RenderPipeline::new(device, patches::PROGRAM, &[]);
}

fn main() {
    let _: &str = patches::WGSL;
}
