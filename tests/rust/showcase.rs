//! The pictures of the larger examples, held to what the CPU works out by other means.

// Each has a `main`, and a copy of the same support.
#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../../examples/deep-zoom.rs"]
mod deep_zoom;
#[path = "../../examples/text/main.rs"]
mod text;

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{Mat3, Vec2, Vec3};

use crate::webgpu;

/// The colour of the point `c`, by arithmetic in doubles.
fn mandelbrot([re, im]: [f64; 2]) -> [f64; 3] {
    let orbit = std::iter::successors(Some((re, im)), |(x, y)| {
        Some((x * x - y * y + re, 2.0 * x * y + im))
    });
    let escape =
        orbit.map(|(x, y)| x.hypot(y)).take(400).enumerate().find(|(_, radius)| *radius > 256.0);
    escape.map_or([0.0; 3], |(steps, radius)| {
        let time = steps as f64 - radius.log(256.0).log2();
        [0.6, 1.3, 2.1].map(|phase| 127.5 * (1.0 + (0.11 * time + phase).cos()))
    })
}

#[test]
fn the_deep_zoom_has_blocks_in_floats_and_the_detail_of_doubles_in_pairs() {
    const SIDE: usize = 128;
    webgpu::check(deep_zoom::deep_zoom::WGSL);
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let pixels =
        pollster::block_on(deep_zoom::draw(device, queue, [2 * SIDE as u32, SIDE as u32])).unwrap();
    let pixel = |half: usize, x: usize, y: usize| &pixels[4 * ((2 * y + half) * SIDE + x)..][..3];
    // Two columns of each half are the line between them.
    let places = || (0..SIDE).flat_map(|y| (2..SIDE - 2).map(move |x| (x, y)));
    let share_right = |half| {
        let is_right = |&(x, y): &(usize, usize)| {
            let [across, down] = [x, y]
                .map(|at| (at as f64 + 0.5 - SIDE as f64 / 2.0) * f64::from(deep_zoom::PIXEL));
            let expected = mandelbrot([deep_zoom::CENTRE[0] + across, deep_zoom::CENTRE[1] - down]);
            pixel(half, x, y)
                .iter()
                .zip(expected)
                .all(|(&found, wanted)| (f64::from(found) - wanted).abs() < 1.0)
        };
        places().filter(is_right).count() as f64 / places().count() as f64
    };
    // On the set's very edge an orbit magnifies the last of a pair's 14 digits.
    assert!(share_right(1) > 0.995, "pairs have {} of the pixels right", share_right(1));
    assert!(share_right(0) < 0.5, "floats have {} of the pixels right", share_right(0));

    // Floats are 16 pixels apart, so a half holds 9 by 9 of them at most.
    let colours = |half| {
        std::collections::BTreeSet::from_iter(places().map(|(x, y)| pixel(half, x, y))).len()
    };
    assert!(
        (20..=81).contains(&colours(0)) && colours(1) > 300,
        "{} and {} colours",
        colours(0),
        colours(1)
    );
}

/// Gives an outline to a rasteriser that finds each pixel's exact area, as short lines.
struct Tracer {
    rasteriser: Rasterizer,
    placement: Mat3,
    at: Vec2,
}

impl ttf_parser::OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = Vec2::new(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [from, to] = [self.at, Vec2::new(x, y)].map(|end| self.placement * end.extend(1.0));
        self.rasteriser
            .draw_line(point(from.x / from.z, from.y / from.z), point(to.x / to.z, to.y / to.z));
        self.move_to(x, y);
    }

    fn quad_to(&mut self, by_x: f32, by_y: f32, x: f32, y: f32) {
        let (from, by, to) = (self.at, Vec2::new(by_x, by_y), Vec2::new(x, y));
        for along in (1..=32).map(|step| step as f32 / 32.0) {
            let next = from.lerp(by, along).lerp(by.lerp(to, along), along);
            self.line_to(next.x, next.y);
        }
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("a TrueType font has no cubic curves");
    }

    fn close(&mut self) {}
}

fn exact_coverage(line: &text::Line, [width, height]: [u32; 2]) -> Vec<f32> {
    let face = ttf_parser::Face::parse(text::font(), 0).unwrap();
    let mut tracer = Tracer {
        rasteriser: Rasterizer::new(width as usize, height as usize),
        placement: line.placement * Mat3::from_scale(Vec2::ONE / f32::from(face.units_per_em())),
        at: Vec2::ZERO,
    };
    for id in line.text.chars().map(|letter| face.glyph_index(letter).unwrap()) {
        face.outline_glyph(id, &mut tracer);
        tracer.placement *=
            Mat3::from_translation(Vec2::X * f32::from(face.glyph_hor_advance(id).unwrap()));
    }
    let mut areas = Vec::new();
    tracer.rasteriser.for_each_pixel(|_, area| areas.push(area));
    areas
}

#[test]
fn text_covers_each_pixel_as_an_exact_rasteriser_does() {
    const SIZE: [u32; 2] = [900, 260];
    webgpu::check(text::text::WGSL);
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let mut receding = text::flat(120.0, 0.0, [10.0, 180.0]);
    receding.x_axis = 0.1 * Vec3::new(1200.0, 100.0, 1.0);
    let cases = [
        ("Qg&é8λ", text::flat(200.0, 0.0, [10.0, 195.0])),
        ("Sphinx of black quartz, judge my vow.", text::flat(40.0, 0.0, [10.25, 100.5])),
        ("Turned @ 0.2 radians", text::flat(64.0, 0.2, [20.0, 70.0])),
        ("Into the distance", receding),
    ];
    for (words, placement) in cases {
        let line = text::Line { text: words, placement, ink: [1.0; 3] };
        let exact = exact_coverage(&line, SIZE);
        let pixels =
            pollster::block_on(text::draw(device, queue, SIZE, wgpu::Color::BLACK, &[line]))
                .unwrap();
        let found = Vec::from_iter(pixels.chunks(4).map(|pixel| f32::from(pixel[0]) / 255.0));
        let errors = Vec::from_iter(found.iter().zip(&exact).map(|(a, b)| (a - b).abs()));

        // Two rays estimate an area: well along an edge, and less well at a corner.
        let edges = exact.iter().filter(|area| (0.01..0.99).contains(*area)).count();
        let (mean, worst) =
            (errors.iter().sum::<f32>() / edges as f32, errors.iter().fold(0f32, |a, &b| a.max(b)));
        let ink = found.iter().sum::<f32>() / exact.iter().sum::<f32>();
        let figures = format!(
            "{words}: {edges} edge pixels, off by {mean} and at worst {worst}; {ink} of the ink"
        );
        println!("{figures}");
        assert!(
            edges > 2000 && mean < 0.05 && worst < 0.5 && (ink - 1.0).abs() < 0.01,
            "{figures}"
        );

        // A crossing that is lost or counted twice would streak where there is no edge.
        let row = SIZE[0] as usize;
        for at in row + 1..exact.len() - row - 1 {
            let mut around = [at - row, at, at + row]
                .into_iter()
                .flat_map(|middle| &exact[middle - 1..=middle + 1]);
            if around.all(|area| (area - exact[at].round()).abs() < 1e-3) {
                assert_eq!(found[at], exact[at].round(), "{words}, at {}, {}", at % row, at / row);
            }
        }
    }
}
