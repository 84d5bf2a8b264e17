//! The examples of ray queries and of mesh shaders.

// Each has a `main`, and a copy of the same support.
#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../../examples/meshlets/main.rs"]
mod meshlets;
#[path = "../../examples/path-tracer/main.rs"]
mod path_tracer;

use clsl::cpu::{Geometry, Instance, Run, Scene};
use glam::{UVec2, Vec4};
use path_tracer::{Face, room, tracer};
use wgpu::Features;

use crate::devices::on_wgpu;

const SIZE: UVec2 = UVec2::splat(24);

/// One path for each pixel, on the executor.
fn traced() -> Vec<Vec4> {
    let objects = room::objects();
    let instances = room::numbered(&objects).map(|(custom_data, object)| {
        let geometry =
            Geometry { triangles: object.triangles.clone(), is_opaque: object.is_opaque() };
        Instance {
            transform: object.transform.to_cols_array_2d(),
            custom_data,
            ..Instance::new([geometry])
        }
    });
    let scene = Scene { instances: instances.collect() };
    let faces = Vec::from_iter(objects.iter().flat_map(|object| object.faces.clone()));
    let mut pixels = vec![[0.0; 4]; SIZE.element_product() as usize];
    Run::new()
        .block(&tracer::Material { size: SIZE, lamp: room::LAMP })
        .push(&tracer::Push { pass: 0 })
        .scene("*scene*", &scene)
        .slice::<Face>("*faces*", &faces)
        .slice_mut::<clsl::types::Vec4>("pixels", &mut pixels)
        .dispatch(tracer::PROGRAM, [3, 3, 1])
        .unwrap();
    pixels.into_iter().map(Vec4::from).collect()
}

#[test]
fn the_path_tracer_follows_the_same_paths_on_the_executor_and_on_a_device() {
    let expected = traced();
    let column = |x: usize| expected[x..].iter().step_by(24).skip(6).take(12).sum::<Vec4>();
    let (left, right) = (column(1), column(22));
    assert!(left.x > 5.0 * left.y && right.y > 2.0 * right.x, "the walls are {left} and {right}");
    assert_eq!(expected.iter().copied().reduce(Vec4::max), Some(room::LAMP.emission.extend(1.0)));
    on_wgpu(&tracer::PROGRAM, Features::EXPERIMENTAL_RAY_QUERY, |gpu| {
        let found = path_tracer::trace(&gpu.device, &gpu.queue, SIZE, 1).unwrap();
        // A path that grazes an edge may go either way.
        let strays = found.iter().zip(&expected).filter(|(a, b)| !a.abs_diff_eq(**b, 5e-3)).count();
        assert!(strays <= expected.len() / 100, "{strays} pixels differ");
    });
}

#[test]
fn culling_meshlets_changes_no_pixel() {
    on_wgpu(&meshlets::meshlets::PROGRAM, Features::EXPERIMENTAL_MESH_SHADER, |gpu| {
        let [all, culled] =
            [false, true].map(|it| meshlets::draw(&gpu.device, &gpu.queue, it).unwrap());
        assert_eq!(all.drawn, all.total);
        assert!(culled.drawn < all.total * 3 / 4, "{} of {} are drawn", culled.drawn, all.total);
        assert!(all.pixels == culled.pixels);
        let lit = all.pixels.chunks(4).filter(|pixel| pixel[..3].iter().any(|&it| it > 60)).count();
        assert!(lit > all.pixels.len() / 16, "only {lit} pixels show a knot");
    });
}
