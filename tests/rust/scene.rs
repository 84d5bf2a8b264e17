//! The `scene` example: its picture, and its shaders being saved as it runs.

#[path = "../../examples/scene/main.rs"]
#[allow(dead_code, clippy::duplicate_mod)]
mod example;

use std::time::{Duration, Instant};

use glam::{DVec3, Vec3};

use self::example::pipelines::Programs;
use self::example::renderer::Renderer;
use self::example::{FORMAT, SECONDS, SIZE, picture, world};
use crate::reloading::checkout::Checkout;
use crate::webgpu::{self, gpu};

fn renderer(programs: Programs, format: wgpu::TextureFormat) -> Renderer {
    let (device, queue) =
        pollster::block_on(gpu().adapter.request_device(&example::needs())).unwrap();
    Renderer::new(&device, &queue, programs, format).unwrap()
}

/// The red, green and blue where `point` is seen.
fn seen(pixels: &[u8], seconds: f32, point: Vec3) -> [u8; 3] {
    let [width, height] = SIZE.map(|side| side as f32);
    let at = world::view(seconds, width / height).world_clip.project_point3(point);
    let (x, y) = (((1.0 + at.x) / 2.0 * width) as usize, ((1.0 - at.y) / 2.0 * height) as usize);
    pixels[4 * (y * SIZE[0] as usize + x)..][..3].try_into().unwrap()
}

/// The colour of the ground at `point` by the textbook's formulas, where the sun reaches it or not.
fn ground(point: Vec3, is_sunlit: bool) -> [u8; 3] {
    let view = world::view(0.0, 1.0);
    let (to_eye, to_sun) = ((view.eye - point).normalize().as_dvec3(), view.sunward.as_dvec3());
    let (halfway, color, alpha2) =
        ((to_eye + to_sun).normalize(), DVec3::new(0.2, 0.2, 0.22), 0.8f64.powi(4));
    let schlick = |cosine: f64| 0.04 + 0.96 * (1.0 - cosine).powi(5);
    let lambda =
        |cosine: f64| ((1.0 + alpha2 * (1.0 / (cosine * cosine) - 1.0)).sqrt() - 1.0) / 2.0;
    let ggx = alpha2 / (std::f64::consts::PI * (halfway.y.powi(2) * (alpha2 - 1.0) + 1.0).powi(2));
    let fresnel = schlick(halfway.dot(to_eye));
    let specular =
        fresnel * ggx / (1.0 + lambda(to_eye.y) + lambda(to_sun.y)) / (4.0 * to_eye.y * to_sun.y);
    let direct = DVec3::new(4.0, 3.0, 2.1)
        * to_sun.y
        * (color * (1.0 - fresnel) / std::f64::consts::PI + specular);
    // The sky is this scene's own invention, and is tested by the picture as a whole.
    let sky = |direction: DVec3, blur: f64| {
        let (height, edge) = (direction.y, 0.02 + blur);
        let above = DVec3::new(0.20, 0.14, 0.20)
            .lerp(DVec3::new(0.03, 0.07, 0.22), (height + blur / 4.0).min(1.0).sqrt());
        let share = ((height + edge) / (2.0 * edge)).min(1.0);
        DVec3::new(0.13, 0.10, 0.09).lerp(above, share * share * (3.0 - 2.0 * share))
    };
    let ambient =
        color * sky(DVec3::Y, 1.0) + (0.2 * schlick(to_eye.y) + 0.8 * 0.04) * sky(to_eye, 0.64);
    (0.7 * (ambient + direct * f64::from(is_sunlit))).to_array().map(|light| {
        let linear = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
        let encoded = if linear < 0.0031308 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        };
        (255.0 * encoded).round() as u8
    })
}

#[test]
fn the_ground_is_lit_as_the_formulas_say_and_shaded_behind_the_bent_arm() {
    Programs::BUILT
        .reflections()
        .iter()
        .for_each(|program| webgpu::check(program.wgsl().unwrap().text));
    let sunward = world::view(0.0, 1.0).sunward;
    let (bones, _) = world::pose(0.0);
    // The middle of the arm, two thirds of the way up, where its bones have carried it.
    let within = bones.bones[5].transform_point3(Vec3::Y * 1.79);
    let shaded = within - sunward * within.y / sunward.y;
    // A target that does not encode leaves that to the shader.
    for format in [FORMAT, FORMAT.remove_srgb_suffix()] {
        let mut renderer = renderer(Programs::BUILT, format);
        renderer.advance(0.0).unwrap();
        let pixels = picture(&mut renderer, format).unwrap();
        for (point, is_sunlit) in [(Vec3::new(-4.2, 0.0, 0.5), true), (shaded, false)] {
            let (found, expected) = (seen(&pixels, 0.0, point), ground(point, is_sunlit));
            assert!(
                found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
                "at {point} in {format:?}: {found:?}, not {expected:?}"
            );
        }
    }
}

#[test]
fn the_picture_is_the_one_in_the_manual_with_a_spark_at_the_arms_tip() {
    let mut renderer = renderer(Programs::BUILT, FORMAT);
    example::wait(&mut renderer).unwrap();
    let pixels = picture(&mut renderer, FORMAT).unwrap();
    // A spark is lit every 3 seconds, with a heat from 0.6 to 1 that falls by 0.45 in each.
    let alight = renderer.command.read(&renderer.device, &renderer.queue).unwrap().instance_count;
    assert!(
        (f64::from(alight) / 4096.0 - 0.8 / 0.45 / 3.0).abs() < 0.02,
        "{alight} sparks are alight"
    );
    assert_eq!(seen(&pixels, SECONDS.into(), world::pose(SECONDS.into()).1)[0], 255);

    let manual = include_bytes!("../../docs/pictures/scene.png");
    let mut reader = png::Decoder::new(std::io::Cursor::new(manual)).read_info().unwrap();
    let mut expected = vec![0; pixels.len()];
    reader.next_frame(&mut expected).unwrap();
    // Drivers differ in the edges of shadows, and in the last bits of highlights.
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 4);
    let differing = pixels.chunks(4).zip(expected.chunks(4)).filter(differs).count();
    println!("{differing} pixels differ by more than 4, on {}", gpu().adapter.get_info().name);
    assert!(differing < pixels.len() / 4 / 200, "{differing} pixels differ");
}

#[test]
fn saving_a_shader_changes_the_picture_and_saving_a_mistake_does_not() {
    let files = [
        "shaders.rs",
        "shaders/view.clsl",
        "shaders/shading.clsl",
        "shaders/meshes.clsl",
        "shaders/sparks.clsl",
        "shaders/film.clsl",
    ];
    let checkout = Checkout::of("scene", "examples/scene", &files);
    let fountain = checkout.built(Programs::BUILT.fountain);
    let (built, origin) = (Programs::BUILT, fountain.origin().unwrap());
    let programs = Programs {
        shadow: built.shadow.with_origin(origin),
        shadow_skinned: built.shadow_skinned.with_origin(origin),
        mesh: built.mesh.with_origin(origin),
        mesh_skinned: built.mesh_skinned.with_origin(origin),
        backdrop: built.backdrop.with_origin(origin),
        embers: built.embers.with_origin(origin),
        film: built.film.with_origin(origin),
        fountain,
    };
    let mut renderer = renderer(programs, FORMAT);
    renderer.advance(0.0).unwrap();
    let mut save = |old: &str, new: &str| {
        let (text, start) = (checkout.read(files[2]), Instant::now());
        assert!(text.contains(old));
        checkout.write(files[2], &text.replace(old, new));
        loop {
            let (changed, messages) = renderer.reload().unwrap();
            if changed || !messages.is_empty() {
                println!("{new} took {:?}, with the driver's time", start.elapsed());
                break (messages, picture(&mut renderer, FORMAT).unwrap());
            }
            assert!(start.elapsed() < Duration::from_secs(60), "nothing was reloaded");
            std::thread::sleep(Duration::from_millis(1));
        }
    };

    let (messages, dark) = save("(vec3 4.0 3.0 2.1)", "(vec3 0)");
    let point = Vec3::new(-4.2, 0.0, 0.5);
    let is_unlit =
        seen(&dark, 0.0, point).iter().zip(ground(point, false)).all(|(a, b)| a.abs_diff(b) <= 1);
    assert!(messages.is_empty() && is_unlit, "{messages:?}");

    let (messages, after) = save("(* x x)", "(* x y)");
    assert!(
        matches!(&messages[..], [only]
            if only.contains("In SQUARE:") && only.contains("shading.clsl:")),
        "{messages:?}"
    );
    assert!(after == dark, "the last good shaders still draw");
}
