//! Reads a font's outlines, and sorts their curves into the bands that the shader searches.

use std::collections::BTreeMap;

use glam::Vec2;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::{BANDS, Band, Curve, Glyph};

/// The curves and bands of the glyphs that have been asked for.
#[derive(Default)]
pub struct Outlines {
    pub curves: Vec<Curve>,
    pub bands: Vec<Band>,
    glyphs: BTreeMap<GlyphId, Option<Glyph>>,
}

impl Outlines {
    /// The glyph `id` of `face`, unless it is blank.
    pub fn glyph(&mut self, face: &Face, id: GlyphId) -> Option<Glyph> {
        if let Some(&known) = self.glyphs.get(&id) {
            return known;
        }
        let mut pen = Pen { em: face.units_per_em().into(), ..Pen::default() };
        let glyph = face.outline_glyph(id, &mut pen).map(|_| self.add(&pen.curves));
        *self.glyphs.entry(id).or_insert(glyph)
    }

    /// Adds the outline that `curves` close, each of which is three points.
    pub fn add(&mut self, curves: &[[Vec2; 3]]) -> Glyph {
        let points = curves.as_flattened().iter().copied();
        let (low, high) =
            (points.clone().fold(Vec2::MAX, Vec2::min), points.fold(Vec2::MIN, Vec2::max));
        let first_band = self.bands.len() as u32;
        self.add_rows(curves, low.y, high.y);
        let swapped = curves.iter().map(|curve| curve.map(|point| Vec2::new(point.y, point.x)));
        self.add_rows(&Vec::from_iter(swapped), low.x, high.x);
        Glyph { low: low.into(), high: high.into(), first_band }
    }

    fn add_rows(&mut self, curves: &[[Vec2; 3]], bottom: f32, top: f32) {
        let least = |[a, b, c]: &[Vec2; 3]| a.min(*b).min(*c);
        let most = |[a, b, c]: &[Vec2; 3]| a.max(*b).max(*c);
        // A level curve crosses no ray.
        let mut curves =
            Vec::from_iter(curves.iter().filter(|curve| least(curve).y < most(curve).y));
        curves.sort_by(|a, b| most(b).x.total_cmp(&most(a).x));
        for row in 0..BANDS {
            // A little more, in case the shader's division rounds the other way.
            let [from, to] = [-0.01, 1.01]
                .map(|edge| bottom + (top - bottom) * (row as f32 + edge) / BANDS as f32);
            let met = curves.iter().filter(|curve| least(curve).y <= to && from <= most(curve).y);
            let start = self.curves.len() as u32;
            self.curves.extend(met.map(|&&[from, by, to]| Curve {
                from: from.into(),
                by: by.into(),
                to: to.into(),
            }));
            self.bands.push(Band { start, count: self.curves.len() as u32 - start });
        }
    }
}

/// Collects an outline as quadratic curves, in ems.
#[derive(Default)]
struct Pen {
    em: f32,
    at: Vec2,
    curves: Vec<[Vec2; 3]>,
}

impl Pen {
    fn curve(&mut self, by: Vec2, to: Vec2) {
        self.curves.push([self.at, by, to].map(|point| point / self.em));
        self.at = to;
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = Vec2::new(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.curve(self.at.midpoint(Vec2::new(x, y)), Vec2::new(x, y));
    }

    fn quad_to(&mut self, by_x: f32, by_y: f32, x: f32, y: f32) {
        self.curve(Vec2::new(by_x, by_y), Vec2::new(x, y));
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("a TrueType font has no cubic curves");
    }

    // A TrueType contour comes with the curve that closes it.
    fn close(&mut self) {}
}
