//! The tutorial is the example `cube`, whose picture is what a ray tracer finds.

#[allow(dead_code)]
#[path = "../../examples/cube.rs"]
mod cube;

use glam::Vec3;

use crate::webgpu;

#[test]
fn the_tutorial_is_the_example() {
    let fences = include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2);
    let code: Vec<_> = fences.filter_map(|fence| fence.strip_prefix("rust\n")).collect();
    assert_eq!(code.join("\n"), include_str!("../../examples/cube.rs"));
}

/// The pixel that a ray from the eye through this point of the picture finds.
fn traced(across: f32, down: f32) -> [f32; 4] {
    let eye = Vec3::new(3.0, 2.5, 4.5);
    let (ahead, spread) = (-eye.normalize(), 0.35f32.tan());
    let right = ahead.cross(Vec3::Y).normalize();
    let ray = ahead + spread * (across * right - down * right.cross(ahead));
    // The eye is beyond the three faces on the positive side.
    let entries = (1.0 - eye) / ray;
    let (normal, at) = (Vec3::AXES[entries.max_position()], eye + entries.max_element() * ray);
    if at.abs().max_element() > 1.0001 {
        return [0.0; 4];
    }
    // On each of them v runs against its axis, so the cell at the least corner is a light one.
    let cells = ((at + 1.0) * 2.0).floor().dot(1.0 - normal) as usize;
    let paint = [[250.0, 240.0, 220.0], [240.0, 120.0, 40.0]][cells % 2];
    let light = 0.125 + normal.dot(Vec3::new(1.0, 4.0, 2.0).normalize());
    let [r, g, b] = paint.map(|byte: f32| {
        let linear = ((byte / 255.0 + 0.055) / 1.055).powf(2.4) * light;
        255.0 * (1.055 * linear.min(1.0).powf(1.0 / 2.4) - 0.055)
    });
    [r, g, b, 255.0]
}

#[test]
fn the_cube_is_lit_and_painted_as_a_ray_tracer_has_it() {
    webgpu::check(cube::cube::WGSL);
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    assert_is_traced(&pollster::block_on(cube::draw(device, queue)).unwrap(), cube::SIDE as usize);
}

#[test]
fn so_it_is_on_opengl_and_opengl_es() {
    use crate::opengl::example::{SIDE, picture};
    for is_es in [false, true] {
        assert_is_traced(&picture(is_es).unwrap(), SIDE as usize);
    }
}

fn assert_is_traced(pixels: &[u8], side: usize) {
    let mut painted = 0;
    for (index, found) in pixels.chunks(4).enumerate() {
        let near = |[dx, dy]: [f32; 2]| {
            let place = |at: usize, off: f32| 2.0 * (at as f32 + 0.5 + off) / side as f32 - 1.0;
            traced(place(index % side, dx), place(index / side, dy))
        };
        let is_it = |wanted: [f32; 4]| {
            wanted.iter().zip(found).all(|(wanted, &found)| (wanted - f32::from(found)).abs() < 1.5)
        };
        // A rasteriser may move an edge by a sixteenth of a pixel.
        let corners = [[-0.07, -0.07], [0.07, -0.07], [-0.07, 0.07], [0.07, 0.07], [0.0, 0.0]];
        assert!(corners.map(near).into_iter().any(is_it), "pixel {index} is {found:?}");
        painted += usize::from(found[3] == 255);
    }
    assert!(painted > side * side / 4, "{painted}");
}
