//! Pictures of small models, against the formulas of the glTF specification.

use std::f64::consts::PI;
use std::path::Path;

use glam::{DVec3, Quat, Vec3};
use serde_json::{Value, json};

use super::example::renderer::{BACKGROUND, Renderer};
use super::example::sample::{self, place, square, writer::Writer};
use super::example::{SECONDS, SIZE, load, needs, picture, shaders};
use crate::webgpu::{self, gpu};

struct Shot {
    pixels: Vec<u8>,
    size: [u32; 2],
    camera: shaders::surface::Frame,
}

impl Shot {
    fn of(glb: &[u8], size: [u32; 2], seconds: f32, has_bloom: bool) -> Self {
        let model = load::from_bytes(glb, Path::new("")).unwrap();
        let (device, queue) = pollster::block_on(gpu().adapter.request_device(&needs())).unwrap();
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let mut renderer = Renderer::new((&device, &queue), &model, format).unwrap();
        renderer.bloom.share *= f32::from(has_bloom);
        let pixels = picture(&mut renderer, size, seconds).unwrap();
        Self { pixels, size, camera: renderer.camera(seconds, size) }
    }

    fn plain(file: &Writer) -> Self {
        Self::of(&file.glb(), [192; 2], 0.0, false)
    }

    fn at(&self, point: [f32; 3]) -> [u8; 3] {
        let seen = self.camera.world_clip.project_point3(point.into());
        let [x, y] = [
            (1.0 + seen.x) / 2.0 * self.size[0] as f32,
            (1.0 - seen.y) / 2.0 * self.size[1] as f32,
        ];
        self.pixels[4 * (y as usize * self.size[0] as usize + x as usize)..][..3]
            .try_into()
            .unwrap()
    }

    #[track_caller]
    fn assert(&self, point: [f32; 3], light: DVec3) {
        let (found, expected) = (self.at(point), shown(light));
        let is_near = found.iter().zip(expected).all(|(found, it)| found.abs_diff(it) <= 1);
        assert!(is_near, "{point:?} is {found:?}, not {expected:?}");
    }
}

const NOTHING: DVec3 = DVec3::new(BACKGROUND.r, BACKGROUND.g, BACKGROUND.b);

/// Khronos PBR Neutral below the start of its compression, and then the sRGB curve.
fn shown(light: DVec3) -> [u8; 3] {
    let least = light.min_element();
    let toned = light - if least < 0.08 { least - 6.25 * least * least } else { 0.04 };
    assert!(toned.max_element() < 0.76, "{light} would be compressed");
    let encoded =
        |it: f64| if it < 0.0031308 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    toned.to_array().map(|it| (255.0 * encoded(it)).round() as u8)
}

fn decoded(byte: u8) -> f64 {
    ((f64::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4)
}

/// The sun's light by appendix B of the specification, and a share of the example's own sky.
fn lit(color: DVec3, metal: f64, roughness: f64, [n, v]: [DVec3; 2], openness: f64) -> DVec3 {
    let (l, alpha2) = (DVec3::new(0.48, 0.64, 0.6), roughness.powi(4));
    let h = (l + v).normalize();
    let d = alpha2 / (PI * (n.dot(h).powi(2) * (alpha2 - 1.0) + 1.0).powi(2));
    let g =
        |cosine: f64| 2.0 * cosine / (cosine + (alpha2 + (1.0 - alpha2) * cosine * cosine).sqrt());
    let specular = d * g(n.dot(l)) * g(n.dot(v)) / (4.0 * n.dot(l) * n.dot(v));
    let (f0, diffuse) = (DVec3::splat(0.04).lerp(color, metal), color * (1.0 - metal));
    let fresnel = |cosine: f64| f0 + (1.0 - f0) * (1.0 - cosine).powi(5);
    let brdf = (1.0 - fresnel(v.dot(h))) * diffuse / PI + fresnel(v.dot(h)) * specular;
    let sky = |toward: DVec3| {
        DVec3::new(0.04, 0.04, 0.05).lerp(DVec3::new(0.3, 0.36, 0.48), (1.0 + toward.y) / 2.0)
    };
    let mirrored = fresnel(n.dot(v)).lerp(f0, roughness) * sky((-v).reflect(n).lerp(n, roughness));
    DVec3::new(2.6, 2.4, 2.1) * n.dot(l) * brdf + openness * (diffuse * sky(n) + mirrored)
}

fn unlit(color: [f64; 4]) -> Value {
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": color },
        "extensions": { "KHR_materials_unlit": {} },
    })
}

fn flat(file: &mut Writer, texel: [u8; 4]) -> Value {
    file.texture(2, |_, _| texel.map(|it| f32::from(it) / 255.0))
}

#[test]
fn factors_and_every_map_light_a_surface_as_the_specification_says() {
    for tangent in [None, Some([1.0, 0.0, 0.0, 1.0]), Some([0.0, 1.0, 0.0, -1.0])] {
        let mut file = Writer::default();
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.9, 0.5, 0.7, 1],
                "metallicFactor": 0.5, "roughnessFactor": 0.9,
                "baseColorTexture": flat(&mut file, [200, 180, 120, 0]),
                "metallicRoughnessTexture": flat(&mut file, [0, 204, 153, 255]),
            },
            "normalTexture": flat(&mut file, [90, 190, 230, 255]),
            "occlusionTexture": flat(&mut file, [51, 0, 0, 255]),
            "emissiveTexture": flat(&mut file, [50, 120, 50, 255]),
            "emissiveFactor": [0, 0.5, 1],
        });
        material["normalTexture"]["scale"] = 0.8.into();
        material["occlusionTexture"]["strength"] = 0.5.into();
        let mut shape = square(&mut file);
        if let Some(tangent) = tangent {
            shape["attributes"]["TANGENT"] = file.floats(&[tangent; 4]).into();
        }
        place(&mut file, shape, material, json!({}));

        let shot = Shot::plain(&file);
        let tilt = (DVec3::new(90.0, 190.0, 230.0) / 127.5 - 1.0) * DVec3::new(0.8, 0.8, 1.0);
        let [x, y, _, w] = tangent.unwrap_or([1.0, 0.0, 0.0, 1.0]).map(f64::from);
        let across = DVec3::new(x, y, 0.0);
        let normal =
            (tilt.x * across + tilt.y * w * DVec3::Z.cross(across) + tilt.z * DVec3::Z).normalize();
        let color = DVec3::new(0.9, 0.5, 0.7) * DVec3::from([200, 180, 120].map(decoded));
        let emission = DVec3::new(0.0, 0.5 * decoded(120), decoded(50));
        let directions = [normal, shot.camera.eye.normalize().as_dvec3()];
        shot.assert([0.0; 3], emission + lit(color, 0.5 * 0.6, 0.9 * 0.8, directions, 0.6));
    }
}

#[test]
fn a_back_face_is_culled_or_lit_from_behind_and_mirroring_keeps_the_front() {
    let mut file = Writer::default();
    let turned = Quat::from_rotation_y(std::f32::consts::PI).to_array();
    let nodes = [
        json!({ "translation": [-2.2, 0, 0], "rotation": turned }),
        json!({ "rotation": turned }),
        json!({ "translation": [2.2, 0, 0], "scale": [-1, 1, 1] }),
    ];
    for (node, is_double_sided) in nodes.into_iter().zip([false, true, false]) {
        let mut shape = square(&mut file);
        shape["attributes"].as_object_mut().unwrap().remove("NORMAL");
        let pbr = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 });
        place(
            &mut file,
            shape,
            json!({ "pbrMetallicRoughness": pbr, "doubleSided": is_double_sided }),
            node,
        );
    }
    let shot = Shot::plain(&file);
    shot.assert([-2.2, 0.0, 0.0], NOTHING);
    for point in [[0.0; 3], [2.2, 0.0, 0.0]] {
        let to_eye = (shot.camera.eye - Vec3::from(point)).normalize().as_dvec3();
        shot.assert(point, lit(DVec3::splat(0.5), 0.0, 1.0, [DVec3::Z, to_eye], 1.0));
    }
}

#[test]
fn vertex_colours_tint_a_mask_cuts_out_and_the_nearest_pane_is_blended_last() {
    let mut file = Writer::default();
    for (color, z) in [([0.8, 0.0, 0.0, 0.5], 0.02), ([0.0, 0.0, 0.8, 0.25], 0.01)] {
        let (shape, mut material) = (square(&mut file), unlit(color));
        material["alphaMode"] = "BLEND".into();
        place(
            &mut file,
            shape,
            material,
            json!({ "translation": [0, -0.5, z], "scale": [1, 0.5, 1] }),
        );
    }
    let (mut shape, mut material) = (square(&mut file), unlit([1.0, 0.5, 1.0, 1.0]));
    shape["attributes"]["COLOR_0"] = file.floats(&[[0.2, 0.8, 0.6]; 4]).into();
    shape["attributes"]["TEXCOORD_1"] =
        file.floats(&[[1.0, 0.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).into();
    let mut holes = file.texture(16, |u, _| [1.0, 1.0, 1.0, if u < 0.5 { 0.6 } else { 0.8 }]);
    holes["texCoord"] = 1.into();
    material["pbrMetallicRoughness"]["baseColorTexture"] = holes;
    (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), 0.7.into());
    place(&mut file, shape, material, json!({}));

    let shot = Shot::plain(&file);
    for (x, behind) in [(-0.5, DVec3::new(0.2, 0.4, 0.6)), (0.5, NOTHING)] {
        shot.assert([x, 0.5, 0.0], behind);
        shot.assert([x, -0.5, 0.0], behind.lerp(DVec3::Z * 0.8, 0.25).lerp(DVec3::X * 0.8, 0.5));
    }
}

#[test]
fn a_skin_follows_its_animated_joints_and_ignores_its_own_node() {
    let mut file = Writer::default();
    let mut shape = square(&mut file);
    shape["attributes"]["JOINTS_0"] = file.shorts(&[[0, 1, 0, 0]; 4]).into();
    let [top, bottom] = [[0.5, 0.5, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]];
    shape["attributes"]["WEIGHTS_0"] = file.floats(&[top, top, bottom, bottom]).into();
    let joints = [file.show(json!({})), file.show(json!({}))];
    let skin = file.add("skins", json!({ "joints": joints }));
    let (input, output) =
        (file.floats(&[[0.0], [2.0]]), file.floats(&[[0.0; 3], [0.0, -8.0, 0.0]]));
    let sampler = json!({ "input": input, "output": output });
    let channel = json!({ "sampler": 0, "target": { "node": joints[1], "path": "translation" } });
    file.add("animations", json!({ "samplers": [sampler], "channels": [channel] }));
    place(
        &mut file,
        shape,
        unlit([0.3, 0.6, 0.2, 1.0]),
        json!({ "skin": skin, "translation": [9, 0, 0] }),
    );

    // The joint has sunk by 2, and the top edge by half of that.
    let shot = Shot::of(&file.glb(), [192; 2], 0.5, false);
    shot.assert([0.0, -0.05, 0.0], DVec3::new(0.3, 0.6, 0.2));
    shot.assert([0.0, 0.05, 0.0], NOTHING);
}

#[test]
fn bloom_spreads_a_bright_light_and_fades_with_distance() {
    let mut file = Writer::default();
    let lamp = json!({
        "emissiveFactor": [1, 0, 0],
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 60 } },
    });
    let (small, large) = (square(&mut file), square(&mut file));
    place(&mut file, small, lamp, json!({ "scale": [0.1, 0.1, 1], "translation": [0, 0, 0.01] }));
    place(&mut file, large, unlit([0.1, 0.1, 0.1, 1.0]), json!({}));
    let (sharp, glowing) = (Shot::plain(&file), Shot::of(&file.glb(), [192; 2], 0.0, true));
    let points = [0.15, 0.3, 0.5, 0.8].map(|x| [x, 0.0, 0.0]);
    points.iter().for_each(|&point| sharp.assert(point, DVec3::splat(0.1)));
    let reds = points.map(|point| glowing.at(point)[0]);
    assert!(reds.is_sorted_by(|near, far| near > far) && reds[0] > reds[3] + 50, "{reds:?}");
}

#[test]
fn the_sample_shows_each_kind_of_material() {
    let (_, richest) = shaders::surface::FAMILY
        .variants()
        .max_by_key(|it| it.1.wgsl().unwrap().text.len())
        .unwrap();
    webgpu::check(richest.wgsl().unwrap().text);
    let shot = Shot::of(&sample::glb(), SIZE, SECONDS, true);
    let brightest = |point| (0..3).max_by_key(|&i| shot.at(point)[i]).unwrap();
    let (ball, lattice, pane, tentacle) =
        ([-2.4, 0.6, 1.5], [-2.2, 1.6, -0.8], [2.0, 1.7, -0.8], [0.0, 0.4, -0.45]);
    assert_eq!([ball, lattice, pane, tentacle].map(brightest), [0, 1, 2, 2]);
    let (hole, sky) = (shot.at([-2.0, 1.8, -0.8]), shot.at([-2.0, 2.4, -0.8]));
    assert!(hole.iter().zip(sky).all(|(hole, sky)| hole.abs_diff(sky) < 6), "{hole:?} {sky:?}");
}
