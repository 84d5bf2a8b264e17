//! Draws the Mandelbrot set at a depth where floats turn to blocks, beside the same view in float
//! pairs, which need no doubles of the GPU. It writes `deep-zoom.png`, or `--png FILE`.

#[path = "support/png.rs"]
mod png;
#[path = "support/still.rs"]
mod still;

use clsl::wgpu::{BindGroup, RenderPipeline, Uniforms};

clsl::clsl! { (include "examples/deep-zoom.clsl") }

/// The picture's width and height.
pub const SIZE: [u32; 2] = [960, 480];

/// The point in the middle of each half, where five arms of the set meet.
pub const CENTRE: [f64; 2] = [-0.562_202_621_523, 0.642_817_149_073];

/// How far apart pixels are in the plane: a sixteenth of the gap between floats there.
pub const PIXEL: f32 = f32::EPSILON / 32.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    still::main("deep-zoom", SIZE, async |device, queue| draw(device, queue, SIZE).await)
}

/// The middle of the view, in a picture of `size`.
pub async fn draw(device: &wgpu::Device, queue: &wgpu::Queue, size: [u32; 2]) -> still::Pixels {
    let pipeline = RenderPipeline::new(device, deep_zoom::PROGRAM, &[still::FORMAT])?;
    let view =
        deep_zoom::Material { centre: CENTRE, pixel: PIXEL, size: size.map(|side| side as f32) };
    let uniforms = &Uniforms::new(device, &view);
    let material = BindGroup::new(device, deep_zoom::MaterialBindings { uniforms });
    still::draw(device, queue, size, wgpu::Color::BLACK, |pass| {
        pipeline.set(pass, &material, ())?.draw(0..3, 0..1);
        Ok(())
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_of_the_set_never_leave_and_are_black() {
        for c in [[0.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [-2.0, 0.0]] {
            assert_eq!((cpu::time_in_floats(c), cpu::time_in_pairs(c)), (-1.0, -1.0));
        }
        assert_eq!(cpu::palette(-1.0), [0.0; 3]);
    }

    #[test]
    fn the_time_of_1_is_that_of_the_orbit_1_2_5_26_677() {
        let time = 4.0 - 677f32.log(256.0).log2();
        assert!((cpu::time_in_pairs([1.0, 0.0]) - time).abs() < 1e-5);
    }

    #[test]
    fn only_pairs_see_a_point_just_past_the_tip_leave() {
        let c = [-2.0 - 1e-12, 0.0];
        assert_eq!(cpu::time_in_floats(c), -1.0);
        // Its distance from the tip grows fourfold with each step, and 4^20 is 1e12.
        assert!((20.0..25.0).contains(&cpu::time_in_pairs(c)));
    }
}
