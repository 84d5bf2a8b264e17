//! A Mandelbrot shader on the executor, beside the same loop in Rust.

use std::hint::black_box;

use clsl_core::execute::{Canvas, Executable, Outputs, Rasteriser, Resources};
use clsl_core::ir::BuiltIn;

use crate::measure::{fastest, heading};
use crate::peers::clsl_both;

const SIDE: u32 = 512;

const SHADER: &str = "
(define-shader mandelbrot :fragment ()
  (let ((c (- (* (swizzle (fragment-coord) :xy) 3/512) (vec2 2.25 1.5)))
        (z (vec2 0)))
    (float (dotimes (step 100 step)
             (when (> (dot z z) 4) (return step))
             (setf z (+ (vec2 (- (* (x z) (x z)) (* (y z) (y z))) (* 2 (x z) (y z))) c))))))

(define-program picture :fragment mandelbrot)";

fn steps(c: [f32; 2]) -> u32 {
    let (mut x, mut y) = (0.0, 0.0);
    for step in 0..100 {
        if x * x + y * y > 4.0 {
            return step;
        }
        (x, y) = (x * x - y * y + c[0], 2.0 * x * y + c[1]);
    }
    100
}

fn in_rust() -> Vec<f32> {
    let (side, along) = (black_box(SIDE), |pixel: u32| (pixel as f32 + 0.5) * (3.0 / 512.0));
    let pixel = |index| steps([along(index % side) - 2.25, along(index / side) - 1.5]) as f32;
    (0..side * side).map(pixel).collect()
}

/// Draws one triangle over the whole canvas.
fn draw(shader: &Executable) -> Vec<f32> {
    let corners = [[-1.0f32, -1.0], [-1.0, 3.0], [3.0, -1.0]].map(|[x, y]| Outputs {
        values: [(BuiltIn::Position.into(), [x, y, 0.0, 1.0].into())].into(),
        ..Outputs::default()
    });
    let mut canvas = Canvas::new(SIDE, SIDE, [-1.0; 4]).unwrap();
    Rasteriser::new(shader).draw_placed(&mut canvas, &corners, &Resources::new()).unwrap();
    canvas.texels(0).map(|texel| f32::from_bits(texel.0[0])).collect()
}

pub fn run() {
    let on_all = Executable::new(&clsl_both(SHADER).programs[0].modules[0]).unwrap();
    let mut on_one = on_all.clone();
    on_one.threads = 1;
    assert!([&on_one, &on_all].map(draw) == [in_rust(), in_rust()], "the pictures differ");
    let times = fastest(
        5.0,
        [&mut || drop(black_box(in_rust())), &mut || drop(black_box(draw(&on_one))), &mut || {
            drop(black_box(draw(&on_all)))
        }],
    );
    heading("512 by 512 pixels of a 100-step Mandelbrot set", &["Run", "ms", "Over Rust"]);
    let all = format!("The executor, on all {} cores", on_all.threads);
    let names = ["Optimised Rust, on one core", "The executor, on one core", &all];
    for (name, time) in names.into_iter().zip(times) {
        println!("| {name} | {time:.1} | {:.1} |", time / times[0]);
    }
}
