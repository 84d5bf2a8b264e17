//! What checking a draw's arguments costs, beside the same calls made on wgpu directly.

use std::hint::black_box;

use clsl::wgpu::{BindGroup, RenderPipeline, Uniforms, Vertices, device_descriptor};

use crate::measure::{fastest, heading};

clsl::clsl! {
    (define-shader place :vertex
        ((at :vec3) &uniform (camera :mat4 :group :frame) (shift :vec3 :storage :push))
      (* camera (vec4 (+ at shift) 1)))
    (define-shader shade :fragment (&uniform (tint :vec4)) tint)
    (define-program prop :vertex place :fragment shade)
}

const DRAWS: usize = 2000;

pub fn run() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let adapter = adapter.expect("there is an adapter");
    let opened = pollster::block_on(adapter.request_device(&device_descriptor(&[&prop::PROGRAM])));
    let ((device, _), format) = (&opened.expect("it opens"), wgpu::TextureFormat::Rgba8Unorm);
    let pipeline = RenderPipeline::new(device, prop::PROGRAM, &[format]).expect("it is valid");
    let erased = pipeline.clone().erase();
    let uniforms = &Uniforms::new(device, &Default::default());
    let frame = &BindGroup::new(device, prop::FrameBindings { uniforms });
    let props = [(); 2].map(|()| {
        let uniforms = &Uniforms::new(device, &Default::default());
        let vertices = Vertices::new(device, &[prop::Vertex::default(); 3]);
        (BindGroup::new(device, prop::MaterialBindings { uniforms }), vertices)
    });
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: Default::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let view = &picture.create_view(&Default::default());

    // The commands are encoded for the driver, but never run.
    let record = |set: &dyn Fn(&mut wgpu::RenderPass, usize, prop::Push)| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let ops = Default::default();
        let target =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let color_attachments = &[Some(target)];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            ..Default::default()
        });
        for index in 0..DRAWS {
            set(&mut pass, index % 2, prop::Push { shift: [index as f32; 3] });
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        black_box(encoder.finish());
    };
    let by_hand = |pass: &mut wgpu::RenderPass, which: usize, push: prop::Push| {
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, props[which].1.slice(..));
        pass.set_bind_group(0, &**frame, &[]);
        pass.set_bind_group(1, &*props[which].0, &[]);
        pass.set_immediates(0, clsl::bytemuck::bytes_of(&push.shift));
    };
    let ways: [(_, &dyn Fn(&mut wgpu::RenderPass, usize, prop::Push)); 4] = [
        ("wgpu's own calls", &by_hand),
        ("The same again", &by_hand),
        ("`set`", &|pass, which, push| {
            let (material, vertices) = &props[which];
            pipeline.set(pass, (frame, material, &push), prop::VertexBuffers { vertices }).unwrap();
        }),
        ("`set`, erased", &|pass, which, push| {
            let (material, vertices) = &props[which];
            erased.set(pass, &[frame, material, &push], &prop::VertexBuffers { vertices }).unwrap();
        }),
    ];
    let mut jobs = ways.map(|(_, set)| move || record(set));
    let times = fastest(5.0, jobs.each_mut().map(|job| job as &mut dyn FnMut()));
    let title = format!("Recording {DRAWS} draws on {}", adapter.get_info().name);
    heading(&title, &["Way", "ns a draw", "Over wgpu"]);
    for ((name, _), time) in ways.into_iter().zip(times) {
        println!("| {name} | {:.0} | {:.2} |", time * 1e6 / DRAWS as f64, time / times[0]);
    }
}
