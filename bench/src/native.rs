//! Native functions, beside the same code written by hand in Rust.

use std::hint::black_box;

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::measure::{fastest, heading};

clsl::clsl! {
    #![glam]
    (import :noise)

    (define-function escape ((c :vec2))
      (let ((z (vec2 0)))
        (dotimes (step 100 step)
          (when (> (dot z z) 4) (return step))
          (setf z (+ (vec2 (- (* (x z) (x z)) (* (y z) (y z))) (* 2 (x z) (y z))) c)))))

    (define-function hills ((at :vec2)) (fractal-noise (function value-noise) at 6))
    (define-function dunes ((at :vec2)) (fractal-noise (function gradient-noise) at 6))

    (define-struct vertex (position :vec3) (joints :uint) (normal :vec3) (weights :vec4))
    (define-uniform *bones* (:array :mat4) :storage :read)
    (define-function skin ((it vertex))
      (let ((pose (loop for k below 4
                        sum (* (aref (vertex-weights it) k)
                               (aref *bones* (ldb (byte 8 (* 8 k)) (vertex-joints it)))))))
        (values (xyz (* pose (vec4 (vertex-position it) 1)))
                (normalize (xyz (* pose (vec4 (vertex-normal it) 0)))))))

    (declaim (native escape hills dunes skin))
}

fn escape(c: Vec2) -> i32 {
    let mut z = Vec2::ZERO;
    for step in 0..100 {
        if z.length_squared() > 4.0 {
            return step;
        }
        z = Vec2::new(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    }
    100
}

/// The first number of the standard library's hash of a cell, from 0 up to 1.
fn hash(cell: [i32; 2]) -> f32 {
    let stir = |[mut x, mut y, z]: [u32; 3]| {
        x = x.wrapping_add(y.wrapping_mul(z));
        y = y.wrapping_add(z.wrapping_mul(x));
        [x, y, z.wrapping_add(x.wrapping_mul(y))]
    };
    let seed = |it: i32| (it as u32).wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    let once = stir([cell[0], cell[1], 0].map(seed));
    (stir(once.map(|it| it ^ (it >> 16)))[0] >> 8) as f32 / 16_777_216.0
}

/// Six octaves of a blend of what `corner` gives for each corner of a cell, and the way from there.
fn terrain(mut at: Vec2, corner: impl Fn([i32; 2], Vec2) -> f32) -> f32 {
    let (mut sum, mut weights, mut weight) = (0.0, 0.0, 1.0);
    for _ in 0..6 {
        let floor = at.floor();
        let (cell, inside) = ([floor.x as i32, floor.y as i32], at - floor);
        let ease = inside * inside * inside * (inside * (6.0 * inside - 15.0) + 10.0);
        let value =
            |x, y| corner([cell[0] + x, cell[1] + y], inside - Vec2::new(x as f32, y as f32));
        let mix = |a: f32, b: f32, share: f32| a * (1.0 - share) + b * share;
        let edge = |y| mix(value(0, y), value(1, y), ease.x);
        sum += weight * mix(edge(0), edge(1), ease.y);
        (weights, weight, at) = (weights + weight, weight * 0.5, at * 2.0);
    }
    sum / weights
}

fn hills(at: Vec2) -> f32 {
    terrain(at, |cell, _| 2.0 * hash(cell) - 1.0)
}

fn dunes(at: Vec2) -> f32 {
    let corner = |cell, way| Vec2::from_angle(std::f32::consts::TAU * hash(cell)).dot(way);
    terrain(at, corner) * std::f32::consts::SQRT_2
}

fn skin(it: Vertex, bones: &[Mat4]) -> (Vec3, Vec3) {
    let part = |k: usize| bones[usize::from(it.joints.to_le_bytes()[k])] * it.weights[k];
    let pose = part(0) + part(1) + part(2) + part(3);
    let normal = (pose * it.normal.extend(0.0)).truncate().normalize();
    ((pose * it.position.extend(1.0)).truncate(), normal)
}

/// Checks that both functions agree on `inputs`, and prints their times.
fn compare<I: Copy, O: Copy + Default>(
    name: &str,
    inputs: &[I],
    (by_hand, native): (impl Fn(I) -> O, impl Fn(I) -> O),
    distance: impl Fn(O, O) -> f32,
) {
    fn fill<I: Copy, O>(inputs: &[I], outputs: &mut [O], function: impl Fn(I) -> O) {
        black_box(inputs).iter().zip(&mut *outputs).for_each(|(&it, out)| *out = function(it));
        black_box(outputs);
    }
    let [mut wanted, mut found] = [(); 2].map(|()| vec![O::default(); inputs.len()]);
    let times = fastest(
        3.0,
        [&mut || fill(inputs, &mut wanted, &by_hand), &mut || fill(inputs, &mut found, &native)],
    );
    assert!(wanted.iter().zip(found).all(|(&a, b)| distance(a, b) < 1e-5), "{name} differs");
    let [by_hand, native] = times.map(|time| time * 1e6 / inputs.len() as f64);
    println!("| {name} | {by_hand:.1} | {native:.1} | {:.2} |", native / by_hand);
}

pub fn run() {
    heading("Nanoseconds per call", &["Function", "By hand", "Native", "Ratio"]);
    let point = |at: u16| Vec2::new((at % 64).into(), (at / 64).into()) * 3.0 / 64.0;
    let points: Vec<_> = (0..4096).map(|at| point(at) - Vec2::new(2.25, 1.5)).collect();
    compare("Mandelbrot", &points, (escape, native::escape), |a, b| a.abs_diff(b) as f32);
    compare("Value noise", &points, (hills, native::hills), |a, b| (a - b).abs());
    compare("Gradient noise", &points, (dunes, native::dunes), |a, b| (a - b).abs());

    let bone =
        |at: u8| Mat4::from_rotation_y(f32::from(at) / 256.0) * Mat4::from_translation(Vec3::X);
    let bones = &Vec::from_iter((0..=255).map(bone));
    let vertex = |(at, point): (u32, &Vec2)| Vertex {
        position: point.extend(1.0),
        joints: at.wrapping_mul(2_654_435_761),
        normal: point.extend(1.0).normalize(),
        weights: Vec4::new(0.4, 0.3, 0.2, 0.1),
    };
    let (vertices, resources) =
        (Vec::from_iter((0..).zip(&points).map(vertex)), &native::skin::Resources { bones });
    let both = (|it| skin(it, bones), |it| native::skin(it, resources));
    compare("Skinning", &vertices, both, |a, b| a.0.distance(b.0) + a.1.distance(b.1));
}
