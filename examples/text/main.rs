//! Draws text on the GPU from a font's Bézier curves, by Eric Lengyel's Slug method, with no
//! texture. It writes `text.png`, or `--png FILE`.

mod outlines;
#[path = "../support/png.rs"]
mod png;
#[path = "../support/still.rs"]
mod still;

use clsl::wgpu::{BindGroup, RenderPipeline, Storage, Uniforms, Vertices};
use glam::{Mat3, Vec2, Vec3};
use outlines::Outlines;

clsl::clsl! { (include "examples/text/text.clsl") }

/// The picture's width and height.
pub const SIZE: [u32; 2] = [960, 480];

/// A line of text.
pub struct Line<'a> {
    /// What it says.
    pub text: &'a str,
    /// The map from ems, with y up from the start of its baseline, to pixels.
    pub placement: Mat3,
    /// Its colour.
    pub ink: [f32; 3],
}

/// The font.
pub fn font() -> &'static [u8] {
    dejavu::serif::regular()
}

/// The placement of text that is `em` pixels high, starts at `start` and is turned by `angle`.
pub fn flat(em: f32, angle: f32, start: [f32; 2]) -> Mat3 {
    Mat3::from_scale_angle_translation(Vec2::new(em, -em), angle, start.into())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    still::main("text", SIZE, draw_specimen)
}

/// The picture of some lines at several sizes and angles.
pub async fn draw_specimen(device: &wgpu::Device, queue: &wgpu::Queue) -> still::Pixels {
    const PANGRAM: &str = "Sphinx of black quartz, judge my vow.";
    let (dark, red, blue) = ([0.12, 0.11, 0.14], [0.72, 0.2, 0.14], [0.13, 0.3, 0.5]);
    let mut lines = vec![
        Line { text: "&", placement: flat(560.0, 0.15, [500.0, 400.0]), ink: [0.93, 0.87, 0.76] },
        Line { text: "(λ Bézier)", placement: flat(120.0, 0.0, [32.0, 124.0]), ink: red },
    ];
    for (em, baseline) in [(36.0, 196.0), (24.0, 232.0), (16.0, 258.0), (11.0, 277.0)] {
        lines.push(Line { text: PANGRAM, placement: flat(em, 0.0, [40.0, baseline]), ink: dark });
    }
    // Each em along the line is further off, on the way to a point at the right.
    let mut receding = flat(170.0, 0.0, [36.0, 432.0]);
    receding.x_axis = 0.15 * Vec3::new(1280.0, 300.0, 1.0);
    lines.push(Line { text: "Sharp at any size and angle", placement: receding, ink: blue });

    let paper = wgpu::Color { r: 0.99, g: 0.97, b: 0.93, a: 1.0 };
    draw(device, queue, SIZE, paper, &lines).await
}

/// The picture of `lines`, later ones over earlier ones.
pub async fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    size: [u32; 2],
    paper: wgpu::Color,
    lines: &[Line<'_>],
) -> still::Pixels {
    let face = ttf_parser::Face::parse(font(), 0).map_err(|error| error.to_string())?;
    let (mut outlines, mut letters) = (Outlines::default(), Vec::new());
    for &Line { text, mut placement, ink } in lines {
        for id in text.chars().map(|letter| face.glyph_index(letter).unwrap_or_default()) {
            let glyph = outlines.glyph(&face, id);
            letters.extend(glyph.map(|glyph| text::Instance {
                glyph,
                placement: placement.to_cols_array_2d(),
                ink,
            }));
            let advance =
                f32::from(face.glyph_hor_advance(id).unwrap_or(0)) / f32::from(face.units_per_em());
            placement *= Mat3::from_translation(Vec2::new(advance, 0.0));
        }
    }

    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = [Some(wgpu::ColorTargetState { blend, ..still::FORMAT.into() })];
    let pipeline = RenderPipeline::with(device, text::PROGRAM, &targets, |mut it| {
        it.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
        device.create_render_pipeline(&it)
    })?;
    let bindings = text::MaterialBindings {
        uniforms: &Uniforms::new(device, &text::Material { size: size.map(|side| side as f32) }),
        curves: &Storage::from_slice(device, &outlines.curves)?,
        bands: &Storage::from_slice(device, &outlines.bands)?,
    };
    let (material, instances) =
        (BindGroup::new(device, bindings), &Vertices::new(device, &letters));
    still::draw(device, queue, size, paper, |pass| {
        pipeline.set(pass, &material, text::VertexBuffers { instances })?;
        pass.draw(0..4, 0..letters.len() as u32);
        Ok(())
    })
    .await
}

#[cfg(test)]
mod tests {
    use clsl::cpu::{Error, Run};

    use super::*;

    #[test]
    fn the_crossings_change_the_winding_by_what_the_ends_say() {
        for signs in 0..8 {
            let heights = [1, 2, 4].map(|bit| if signs & bit == 0 { 0.0 } else { 1.0 });
            let (down, up) = cpu::crossings(heights);
            assert_eq!(f32::from(down) - f32::from(up), heights[0] - heights[2]);
            assert_eq!(down || up, signs != 0 && signs != 7);
        }
    }

    #[test]
    fn the_roots_are_those_of_a_parabola_or_a_line() {
        // 16 (t - 1/4) (t - 3/4), and its negation.
        assert_eq!(cpu::roots([3.0, -5.0, 3.0]), [0.25, 0.75]);
        assert_eq!(cpu::roots([-3.0, 5.0, -3.0]), [0.75, 0.25]);
        assert_eq!(cpu::roots([1.0, -1.0, -3.0])[0], 0.25);
        assert_eq!(cpu::roots([3.0, -1.0, 3.0]), [0.5, 0.5]);
    }

    #[test]
    fn a_square_covers_its_share_of_each_pixel() -> Result<(), Error> {
        let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
        let sides = corners.windows(2).map(|ends| [ends[0], ends[0].midpoint(ends[1]), ends[1]]);
        let mut outlines = Outlines::default();
        let square = outlines.add(&Vec::from_iter(sides));
        let run = &mut Run::new()
            .slice::<Curve>("*curves*", &outlines.curves)
            .slice::<Band>("*bands*", &outlines.bands);
        let shares = [
            ([0.5, 0.5], 1.0),
            ([-0.5, 0.5], 0.0),
            ([0.5, 1.5], 0.0),
            ([0.0625, 0.5], 0.75),
            ([0.5, 1.0625], 0.25),
        ];
        for (at, share) in shares {
            assert_eq!(cpu::checked::coverage(run, square, at, [0.25; 2])?, share, "at {at:?}");
        }
        Ok(())
    }

    #[test]
    fn a_pixel_of_turned_text_spans_its_diagonal() {
        let placement = flat(10.0, std::f32::consts::FRAC_PI_4, [7.0, 9.0]).to_cols_array_2d();
        let size = Vec2::from(cpu::pixel_in_ems(placement, [3.0, 2.0]));
        assert!(size.abs_diff_eq(Vec2::splat(2f32.sqrt() / 10.0), 1e-6), "{size}");
    }
}
