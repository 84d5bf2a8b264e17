//! Views, layers, viewports, draw parameters, barycentrics, shading rates and subpass inputs.

#![allow(unsafe_code)]

use clsl::Feature;
use clsl::ash::View;
use clsl::wgpu::RenderPipeline;
use wgpu::{Features, TextureFormat};

use crate::devices::{
    assert_not_on_wgpu, draw_of, drawn, is_lavapipe, is_new_lavapipe, on_vulkan, on_wgpu, picture,
};
use crate::vulkan::{self, Draw, Image, Rig, Target, vk};

clsl::clsl! {
    (define-function corner ()
      "Three vertices in a row make a triangle over the whole target."
      (let ((index (mod (vertex-index) 3)))
        (vec4 (if (= index 1) 3 -1) (if (= index 2) 3 -1) 0 1)))
    (define-shader cover :vertex () (corner))
    (define-shader relay :fragment ((numbers :ivec4)) numbers)

    (define-shader eye :vertex () (values (corner) (* 10 (view-index))))
    (define-shader retina :fragment ((tens :uint)) (ivec4 (int tens) (int (view-index)) 1 0))
    (define-program stereo :vertex eye :fragment retina)

    (define-shader route :vertex ()
      (set-layer (int (floor (instance-index) 2)))
      (set-viewport-index (int (mod (instance-index) 2)))
      (corner))
    (define-shader whereabouts :fragment () (ivec4 (layer) (viewport-index) 1 0))
    (define-program routed :vertex route :fragment whereabouts)

    (define-shader scatter (:geometry :input :triangles :output :triangle-strip :max-vertices 3
                                      :invocations 4) ()
      (dotimes (i 3)
        (set-layer (int (floor (invocation-id) 2)))
        (set-viewport-index (int (mod (invocation-id) 2)))
        (emit-vertex (input-position i))))
    (define-program scattered :vertex cover :geometry scatter :fragment whereabouts)

    (define-function column ((index :uint))
      "Like CORNER, but the triangle starts at that one of two columns."
      (+ (corner) (vec4 (float index) 0 0 0)))
    (define-shader command :vertex ()
      (values (column (draw-index))
              (ivec4 (int (draw-index)) (base-vertex) (int (base-instance)) 1)))
    (define-program commands :vertex command :fragment relay)
    (define-shader ordinal :vertex ()
      (values (column (draw-index)) (ivec4 (int (draw-index)) 0 0 1)))
    (define-program ordinals :vertex ordinal :fragment relay)

    (define-shader lean :vertex () (* (corner) (if (= (vertex-index) 1) 2 1)))
    (define-shader weigh :fragment () (vec4 (yz (barycentrics)) (yz (linear-barycentrics))))
    (define-program weights :vertex lean :fragment weigh)
    (define-shader weigh-once :fragment () (vec4 (yz (barycentrics)) 0.25 0.25))
    (define-program corrected :vertex lean :fragment weigh-once)

    (define-shader coarse :vertex () (set-shading-rate (uvec2 3 1)) (corner))
    (define-shader measure :fragment () (vec4 (float (shading-rate)) (xy (fragment-coord))))
    (define-program rates :vertex coarse :fragment measure)

    (define-shader neighbours :fragment ()
      (let ((me (int (+ (x (fragment-coord)) (* 2 (ffloor (y (fragment-coord))))))))
        (ivec4 (quad-swap-horizontal me) (quad-swap-vertical me) (quad-swap-diagonal me)
               (quad-broadcast me 2))))
    (define-program quads :vertex cover :fragment neighbours)

    (define-shader resolve :fragment (&uniform (earlier :isubpass-input :attachment 0))
      (* 2 (subpass-load earlier)))
    (define-program later :vertex cover :fragment resolve)
}

fn of_integers(program: &clsl::Reflection, width: u32) -> Draw<'static> {
    Draw { targets: vec![Target::INTS], ..draw_of(program, width) }
}

#[test]
fn each_view_knows_its_index() {
    // Mesa 22 draws every view into the first layer, and tells only the vertex shader which it is.
    let expected = match is_lavapipe() && !is_new_lavapipe() {
        true => [[10, 0, 1, 0], [0; 4]],
        false => [[0, 0, 1, 0], [10, 1, 1, 0]],
    };
    on_vulkan(&stereo::PROGRAM, &[Feature::Multiview], || {
        let draw = Draw { layers: 2, is_multiview: true, ..of_integers(&stereo::PROGRAM, 1) };
        assert_eq!(drawn::<[i32; 4]>(&draw, &mut []), expected);
    });
    on_wgpu(&stereo::PROGRAM, Features::MULTIVIEW, |gpu| {
        let (device, format) = (&gpu.device, TextureFormat::Rgba32Sint);
        let pipeline =
            RenderPipeline::with(device, stereo::PROGRAM, &[Some(format.into())], |it| {
                let multiview_mask = std::num::NonZero::new(3);
                device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    multiview_mask,
                    ..it
                })
            });
        let pixels = picture::<[i32; 4]>(gpu, format, [1, 2], |pass| {
            pipeline.unwrap().set(pass, (), ()).unwrap().draw(0..3, 0..1);
        });
        assert_eq!(pixels, expected);
    });
}

#[test]
fn a_primitive_chooses_its_layer_and_its_viewport() {
    use Feature::{GeometryShaders, MultiViewport, OutputLayer, OutputViewportIndex};
    let check = |program: &clsl::Reflection, needed: &[Feature], instances| {
        on_vulkan(program, needed, || {
            let (viewport, plain) = (Some([1, 1]), of_integers(program, 2));
            let draw = Draw { layers: 2, viewports: 2, viewport, instances, ..plain };
            let expected = [[0, 0, 1, 0], [0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 1, 0]];
            assert_eq!(drawn::<[i32; 4]>(&draw, &mut []), expected);
        });
    };
    check(&routed::PROGRAM, &[OutputLayer, OutputViewportIndex, MultiViewport], 4);
    check(&scattered::PROGRAM, &[GeometryShaders, MultiViewport], 1);
    assert_not_on_wgpu(&routed::PROGRAM, "layer");
}

#[test]
fn each_draw_of_a_command_knows_its_parameters() {
    let both = [[3, 1, 6, 5], [3, 1, 9, 7]];
    on_vulkan(&commands::PROGRAM, &[Feature::DrawParameters], || {
        let draw = Draw { commands: both.into(), ..of_integers(&commands::PROGRAM, 2) };
        assert_eq!(drawn::<[i32; 4]>(&draw, &mut []), [[0, 6, 5, 1], [1, 9, 7, 1]]);
    });
    assert_not_on_wgpu(&commands::PROGRAM, "BASE-");
    on_wgpu(&ordinals::PROGRAM, Features::SHADER_DRAW_INDEX, |gpu| {
        let format = TextureFormat::Rgba32Sint;
        let pipeline = RenderPipeline::new(&gpu.device, ordinals::PROGRAM, &[format]).unwrap();
        let both = wgpu::util::BufferInitDescriptor {
            label: None,
            contents: clsl::bytemuck::cast_slice(&[[3u32, 1, 0, 0]; 2]),
            usage: wgpu::BufferUsages::INDIRECT,
        };
        let both = wgpu::util::DeviceExt::create_buffer_init(&gpu.device, &both);
        let pixels = picture::<[i32; 4]>(gpu, format, [2, 1], |pass| {
            pipeline.set(pass, (), ()).unwrap().multi_draw_indirect(&both, 0, 2);
        });
        assert_eq!(pixels, [[0, 0, 0, 1], [1, 0, 0, 1]]);
    });
}

/// The one pixel is a quarter of the way to each of the far corners. The first of those has a w of
/// 2, which halves its weight before the three are scaled to add up to 1.
#[test]
fn a_fragment_knows_the_weights_of_its_vertices() {
    let assert_weighed = |pixels: Vec<f32>| {
        let expected = [1.0 / 7.0, 2.0 / 7.0, 0.25, 0.25];
        assert!(pixels.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{pixels:?}");
    };
    on_vulkan(&weights::PROGRAM, &[Feature::Barycentrics], || {
        assert_weighed(drawn(&draw_of(&weights::PROGRAM, 1), &mut []));
    });
    assert_not_on_wgpu(&weights::PROGRAM, "LINEAR-BARYCENTRICS in one shader");
    on_wgpu(&corrected::PROGRAM, Features::SHADER_BARYCENTRICS, |gpu| {
        let format = TextureFormat::Rgba32Float;
        let pipeline = RenderPipeline::new(&gpu.device, corrected::PROGRAM, &[format]).unwrap();
        assert_weighed(picture(gpu, format, [1, 1], |pass| {
            pipeline.set(pass, (), ()).unwrap().draw(0..3, 0..1);
        }));
    });
}

#[test]
fn a_coarse_fragment_covers_two_pixels() {
    on_vulkan(&rates::PROGRAM, &[Feature::ShadingRate, Feature::PrimitiveShadingRate], || {
        let draw = Draw { has_rates: true, ..draw_of(&rates::PROGRAM, 4) };
        let expected = [1.0, 1.0, 3.0, 3.0].map(|centre| [2.0, 1.0, centre, 0.5]);
        assert_eq!(drawn::<[f32; 4]>(&draw, &mut []), expected);
    });
    assert_not_on_wgpu(&rates::PROGRAM, "shading rate");
}

#[test]
fn the_fragments_of_a_quad_are_numbered_row_by_row() {
    on_vulkan(&quads::PROGRAM, &[Feature::SubgroupQuad], || {
        let draw = Draw { size: [2, 2], ..of_integers(&quads::PROGRAM, 2) };
        assert_eq!(
            drawn::<[i32; 4]>(&draw, &mut []),
            [0, 1, 2, 3].map(|me| [me ^ 1, me ^ 2, me ^ 3, 2])
        );
    });
}

#[test]
fn a_subpass_reads_its_own_pixel_of_an_attachment() {
    on_vulkan(&later::PROGRAM, &[], || {
        let (rig, format, layout) =
            (&mut Rig::new(&later::PROGRAM), Target::INTS.format, vk::ImageLayout::GENERAL);
        let before = clsl::bytemuck::cast_slice(&[1, 2, 3, 4, -5, -6, -7, -8]);
        let image = Image::flat(format, [2, 1], before.into());
        let [input, output] =
            [vk::ImageUsageFlags::INPUT_ATTACHMENT, vk::ImageUsageFlags::COLOR_ATTACHMENT]
                .map(|usage| rig.job.image(&image, usage));
        let earlier = &clsl::ash::Texture::from_view(View::Image(input.view, layout));
        let set = rig.set(later::MaterialBindings { earlier });
        rig.bind(later::PROGRAM, &set).unwrap();

        let attachment = vk::AttachmentDescription::default()
            .format(format)
            .samples(vk::SampleCountFlags::TYPE_1);
        let attachments = [attachment.initial_layout(layout).final_layout(layout); 2];
        let [read, written] =
            [0, 1].map(|attachment| [vk::AttachmentReference { attachment, layout }]);
        let subpass = [vk::SubpassDescription::default()
            .input_attachments(&read)
            .color_attachments(&written)];
        let (job, views) = (&mut rig.job, [input.view, output.view]);
        let (device, commands) = (job.device, job.commands);
        // SAFETY: the job owns all that is named, and its command buffer is recording.
        unsafe {
            let pass =
                vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpass);
            let pass =
                job.own(device.create_render_pass(&pass, None), ash::Device::destroy_render_pass);
            let frame = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
            let frame = device.create_framebuffer(&frame.width(2).height(1).layers(1), None);
            let frame = job.own(frame, ash::Device::destroy_framebuffer);
            let pipeline =
                vulkan::pipeline(job, &of_integers(&later::PROGRAM, 2), rig.objects.layout, pass);
            let begin = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(frame);
            let begin = begin.render_area(vk::Extent2D { width: 2, height: 1 }.into());
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(commands);
        }
        let buffer = job.download(&image, output, 32);
        job.run();
        assert_eq!(rig.read::<i32>(buffer), [2, 4, 6, 8, -10, -12, -14, -16]);
    });
    assert_not_on_wgpu(&later::PROGRAM, "subpass");
}
