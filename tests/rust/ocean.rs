//! The `ocean` example: the GPU and Rust agree on where the sea is.

#[path = "../../examples/ocean/main.rs"]
#[allow(dead_code, clippy::duplicate_mod)]
mod example;

use clsl::wgpu::{BindGroup, ComputePipeline, Storage, Uniforms};
use glam::{Vec2, Vec3, Vec3Swizzles};

use self::example::SIZE;
use self::example::physics::native;
use crate::webgpu::{Gpu, plain_gpu};

clsl::clsl! {
    (include "examples/ocean/waves.clsl")
    (define-shader probe (:compute :workgroup-size (64))
        (&uniform (points (:array :vec4) :storage :read-write))
      (let ((i (x (global-invocation-id))))
        (multiple-value-bind (height normal) (surface (xy (aref points i)))
          (setf (aref points i) (vec4 normal height)))))
    (define-program probe :compute probe)
}

fn surface(at: Vec2, seconds: f32) -> (f32, Vec3) {
    native::surface(at, &native::surface::Resources { seconds })
}

#[test]
fn the_gpu_and_rust_find_the_same_heights_and_normals() {
    let Gpu { device, queue, .. } = plain_gpu();
    let given = Vec::from_iter(
        (0..256).map(|at| [at % 16 - 8, at / 16 - 8, 0, 0].map(|it| 1.3 * it as f32)),
    );
    let points = &Storage::from_slice(device, &given).unwrap();
    let uniforms = &Uniforms::new(device, &world::Block { seconds: 5.0, ..Default::default() });
    let frame = BindGroup::new(device, world::Bindings { uniforms });
    let material = BindGroup::new(device, probe::MaterialBindings { points });
    let pipeline = ComputePipeline::new(device, probe::PROGRAM).unwrap();
    pipeline.dispatch(device, queue, (&frame, &material), [4, 1, 1]).unwrap();
    for (at, found) in given.iter().zip(points.read(device, queue).unwrap()) {
        let (height, normal) = surface(Vec2::from_slice(at), 5.0);
        let wanted = normal.extend(height);
        assert!(wanted.abs_diff_eq(found.into(), 2e-3), "at {at:?}: {found:?}, not {wanted}");
    }
}

#[test]
fn each_buoy_is_drawn_with_the_water_up_to_where_rust_has_it() {
    let (Gpu { device, queue, .. }, ocean) = (plain_gpu(), example::after_a_while());
    let pixels = example::picture(device, queue, &ocean).unwrap();
    let [width, height] = SIZE.map(|side| side as f32);
    let view = ocean.view(width / height);
    let is_red = |point: Vec3| {
        let at = view.world_clip.project_point3(point);
        let (x, y) = ((1.0 + at.x) / 2.0 * width, (1.0 - at.y) / 2.0 * height);
        let pixel = &pixels[4 * (y as usize * SIZE[0] as usize + x as usize)..];
        pixel[0] / 2 > pixel[2]
    };
    for buoy in &ocean.buoys {
        // Where the sea meets the side of its ball that faces the eye.
        let side = buoy.position + 0.43 * (view.eye - buoy.position).with_y(0.0).normalize();
        let shore = side.with_y(surface(side.xz(), ocean.seconds).0);
        assert!((shore.y - buoy.position.y).abs() < 0.25, "{} is not afloat", buoy.position);
        assert!(is_red(shore + 0.08 * Vec3::Y) && !is_red(shore - 0.08 * Vec3::Y), "at {shore}");
    }
}
