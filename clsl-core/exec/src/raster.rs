//! Draws triangles with a vertex and a fragment shader, one sample to a pixel and without blending.

use super::batch::{self, Batch};
use super::code::{Operand, UNSET};
use super::interface::slots;
use super::lane::{Context, Lane, Together};
use super::triangle::{self, Piece, Point};
use super::{
    Canvas, Comparison, Data, Error, Executable, Inputs, Outputs, Resources, Slot, Texel, group,
    parallel,
};
use ir::meaning::{Bits, Cell, number};
use ir::{BuiltIn, Interpolation, Scalar, Space, Stage, Type, Winding};

/// The rows that one thread draws at a time; even, so that no quad is split.
const BAND: usize = 8;

/// A software rasteriser: a fragment shader and the fixed-function stages around it. It uses
/// Vulkan's clip space, in which y points down.
#[derive(Clone, Copy, Debug)]
pub struct Rasteriser<'e> {
    /// The fragment shader.
    pub fragment: &'e Executable,
    /// The depth test, which is off by default. A fragment that passes also writes its depth.
    pub depth_test: Option<Comparison>,
    /// The winding of front-facing triangles on the canvas. The default is counter-clockwise.
    pub front: Winding,
    /// Whether back-facing triangles are culled. The default is `false`.
    pub cull_back: bool,
}

/// A drawn triangle.
struct Triangle {
    index: u32,
    pieces: Vec<Piece>,
    /// For each input at a location: its cells, and what the three vertices give for them.
    varyings: Vec<(Operand, Interpolation, [Vec<Bits>; 3])>,
    /// Each clip distance, at the three vertices.
    distances: Vec<[f64; 3]>,
}

/// Some rows of the canvas.
struct Band<'c> {
    top: u32,
    texels: &'c mut [Texel],
    depths: &'c mut [f32],
}

/// A pixel of a piece, or a helper beside one.
struct Fragment {
    pixel: [u32; 2],
    point: Point,
    is_covered: bool,
}

/// How one thread runs its fragments.
enum Shading {
    /// Each quad as it comes, since its fragments need each other.
    ByQuad(Box<[Lane; 4]>, Together),
    /// The covered fragments, once enough of them have been collected.
    ByBatch(Box<Batch>, Vec<Fragment>),
}

/// What one draw's threads have in common.
struct Drawing<'a> {
    rasteriser: &'a Rasteriser<'a>,
    context: Context<'a>,
    start: u32,
    width: u32,
    targets: usize,
    built_ins: Vec<(BuiltIn, Operand)>,
    /// The target of each output, with its cells.
    outputs: Vec<(usize, Operand)>,
    /// The cells of the depth and the sample mask, if the shader gives them.
    depth: Option<usize>,
    sample_mask: Option<usize>,
}

impl<'e> Rasteriser<'e> {
    /// Creates a rasteriser with no depth test and no culling.
    pub fn new(fragment: &'e Executable) -> Self {
        Self { fragment, depth_test: None, front: Winding::CounterClockwise, cull_back: false }
    }

    /// Runs `vertex` on each of `vertices`, and draws them, three per triangle. Unless their inputs
    /// say otherwise, the vertex index counts from 0 and the instance index is 0.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        vertex: &Executable,
        vertices: &[Inputs],
        resources: &Resources,
    ) -> Result<(), Error> {
        vertex.require_stage(Stage::Vertex)?;
        let place = |(index, given): (u32, &Inputs)| {
            let mut inputs =
                Inputs::new().with(BuiltIn::VertexIndex, index).with(BuiltIn::InstanceIndex, 0u32);
            inputs.0.extend(given.0.clone());
            vertex.invoke(&inputs, resources)
        };
        let placed: Vec<_> = (0..).zip(vertices).map(place).collect::<Result<_, _>>()?;
        self.draw_placed(canvas, &placed, resources)
    }

    /// Draws vertices whose positions and outputs have already been computed, three per triangle.
    pub fn draw_placed(
        &self,
        canvas: &mut Canvas,
        vertices: &[Outputs],
        resources: &Resources,
    ) -> Result<(), Error> {
        let fragment = self.fragment;
        fragment.require_stage(Stage::Fragment)?;
        let triangles = (0..)
            .zip(vertices.as_chunks().0)
            .map(|(index, three)| self.set_up(index, three, canvas.size));
        let triangles: Vec<_> = triangles.collect::<Result<_, _>>()?;
        let declared = |space| slots(fragment.module(), &fragment.code, space);
        let mut outputs = Vec::new();
        for (_, global, Operand { at, count, ty }) in declared(Space::Output) {
            let Some(location) = global.options.location else { continue };
            // An array has a target for each element.
            let (first, mut element) = (location as usize, ty);
            while let Type::Array(array) = element {
                element = fragment.module().types[array].element;
            }
            let width = element.shape().map_or(1, |(_, width)| width.into());
            let each = (0..count / width).map(|index| Operand {
                at: at + index * width,
                count: width,
                ty: element,
            });
            outputs.extend((first..canvas.targets).zip(each));
        }
        let cell = |built_in: BuiltIn| {
            declared(Space::Output).find(|it| it.0 == built_in.into()).map(|it| it.2.at as usize)
        };
        let drawing = Drawing {
            depth: cell(BuiltIn::FragmentDepth),
            sample_mask: cell(BuiltIn::SampleMask),
            rasteriser: self,
            context: fragment.context(resources),
            start: fragment.entry()?,
            width: canvas.size[0],
            targets: canvas.targets,
            built_ins: declared(Space::Input)
                .filter_map(|(_, it, place)| Some((it.options.built_in?, place)))
                .collect(),
            outputs,
        };
        let pixels = BAND * drawing.width as usize;
        let bands = canvas
            .texels
            .chunks_mut(pixels * drawing.targets)
            .zip(canvas.depths.chunks_mut(pixels));
        let bands = bands.enumerate().map(|(index, (texels, depths))| Band {
            top: (index * BAND) as u32,
            texels,
            depths,
        });
        let state = || match fragment.needs_quad() {
            true => {
                let lanes = [(); 4].map(|()| Lane::new(&fragment.code));
                Shading::ByQuad(lanes.into(), fragment.together())
            }
            false => {
                Shading::ByBatch(Batch::new(&drawing.context, fragment.together()).into(), vec![])
            }
        };
        parallel::for_each(fragment.threads, bands, state, |shading, mut band| {
            triangles.iter().try_for_each(|triangle| {
                let mut pieces = triangle.pieces.iter();
                pieces.try_for_each(|piece| drawing.fill(&mut band, (triangle, piece), shading))
            })
        })
    }

    fn faces_front(&self, piece: &Piece) -> bool {
        piece.is_counter_clockwise == (self.front == Winding::CounterClockwise)
    }

    fn set_up(
        &self,
        index: u32,
        vertices: &[Outputs; 3],
        size: [u32; 2],
    ) -> Result<Triangle, Error> {
        let module = self.fragment.module();
        let given = |slot: Slot, ty| {
            let [a, b, c] = vertices.each_ref().map(|vertex| {
                let data = vertex
                    .get(slot)
                    .ok_or_else(|| Error::given(format!("a vertex gives nothing at {slot}")))?;
                data.cells(&module.types, ty, &format_args!("what a vertex gives at {slot}"))
            });
            Ok::<_, Error>([a?, b?, c?])
        };
        let positions = given(BuiltIn::Position.into(), Type::Vector(Scalar::Float, 4))?;
        let mut pieces = triangle::pieces(
            positions.map(|cells| [0, 1, 2, 3].map(|it| f32::read(cells[it]).into())),
            size,
        );
        pieces.retain(|piece| !self.cull_back || self.faces_front(piece));
        let located = slots(module, &self.fragment.code, Space::Input)
            .filter(|it| matches!(it.0, Slot::Location(_)));
        let varyings = located.map(|(slot, global, place)| {
            Ok((place, global.options.interpolation, given(slot, global.ty)?))
        });
        let [a, b, c] = vertices.each_ref().map(|vertex| {
            let given = vertex.get(BuiltIn::ClipDistances).map(Data::scalars);
            given.unwrap_or_default().into_iter().map(number)
        });
        let distances = a.zip(b).zip(c).map(|((a, b), c)| [a, b, c]).collect();
        Ok(Triangle { index, pieces, varyings: varyings.collect::<Result<_, Error>>()?, distances })
    }
}

impl Triangle {
    /// Whether no clip distance is negative at `point`.
    fn keeps(&self, point: &Point) -> bool {
        let at_point =
            |given: &[f64; 3]| given.iter().zip(point.smooth).map(|(a, b)| a * b).sum::<f64>();
        self.distances.iter().all(|given| at_point(given) >= 0.0)
    }
}

impl Drawing<'_> {
    fn fill(
        &self,
        band: &mut Band,
        of: (&Triangle, &Piece),
        shading: &mut Shading,
    ) -> Result<(), Error> {
        let ((triangle, piece), bottom) = (of, band.top + band.depths.len() as u32 / self.width);
        for y in ((piece.rows.start & !1).max(band.top)..piece.rows.end.min(bottom)).step_by(2) {
            for x in (piece.columns.start & !1..piece.columns.end).step_by(2) {
                let quad = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|pixel| {
                    let point = piece.at(pixel);
                    let is_covered = point.is_covered
                        && pixel[0] < self.width
                        && pixel[1] < bottom
                        && triangle.keeps(&point)
                        && (!self.tests_early()
                            || self.test_depth(band, pixel, point.depth as f32));
                    Fragment { pixel, point, is_covered }
                });
                match shading {
                    _ if !quad.iter().any(|it| it.is_covered) => {}
                    Shading::ByQuad(lanes, together) => {
                        lanes.iter_mut().zip(&quad).for_each(|(lane, it)| self.begin(lane, of, it));
                        group::run(&self.context, &mut lanes[..], together)?;
                        lanes.iter().zip(&quad).for_each(|(lane, it)| self.write(band, it, lane));
                    }
                    Shading::ByBatch(batch, waiting) => {
                        if waiting.len() + quad.len() > batch::WIDTH {
                            self.shade(band, of, batch, waiting)?;
                        }
                        waiting.extend(quad.into_iter().filter(|it| it.is_covered));
                    }
                }
            }
        }
        match shading {
            Shading::ByQuad(..) => Ok(()),
            Shading::ByBatch(batch, waiting) => self.shade(band, of, batch, waiting),
        }
    }

    /// Runs and writes the fragments that are `waiting`, and leaves none.
    fn shade(
        &self,
        band: &mut Band,
        of: (&Triangle, &Piece),
        batch: &mut Batch,
        waiting: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let outcome = batch.run(
            &self.context,
            waiting.len(),
            &|index, lane| self.begin(lane, of, &waiting[index]),
            &mut |index, lane| self.write(band, &waiting[index], lane),
        );
        waiting.clear();
        outcome
    }

    /// Makes `lane` the invocation of `fragment`.
    fn begin(&self, lane: &mut Lane, (triangle, piece): (&Triangle, &Piece), fragment: &Fragment) {
        lane.reset(&self.context, self.start, !fragment.is_covered);
        let (cells, Fragment { pixel, point, .. }) = (&mut lane.cells, fragment);
        for (place, interpolation, given) in &triangle.varyings {
            let weights =
                if *interpolation == Interpolation::Linear { point.linear } else { point.smooth };
            for (index, cell) in cells[place.range()].iter_mut().enumerate() {
                let weighted = (0..3)
                    .map(|vertex| weights[vertex] * f64::from(f32::read(given[vertex][index])));
                *cell = match interpolation {
                    Interpolation::Flat => given[0][index],
                    _ => (weighted.sum::<f64>() as f32).bits(),
                };
            }
        }
        for &(built_in, place) in &self.built_ins {
            let [x, y] = pixel.map(|at| at as f32 + 0.5);
            let value = match built_in {
                BuiltIn::FragmentCoord => {
                    [x, y, point.depth as f32, point.inverse_w as f32].map(f32::bits)
                }
                BuiltIn::FrontFacing => [self.rasteriser.faces_front(piece).bits(); 4],
                BuiltIn::PrimitiveId => [triangle.index.bits(); 4],
                BuiltIn::SampleIndex => [0; 4],
                BuiltIn::SampleMask => [1; 4],
                BuiltIn::SamplePosition => [0.5f32.bits(); 4],
                _ => continue,
            };
            cells[place.range()].copy_from_slice(&value[..place.count as usize]);
        }
    }

    fn tests_early(&self) -> bool {
        self.rasteriser.fragment.module().options.early_fragment_tests
    }

    /// Whether a fragment passes the depth test, in which case its depth is written.
    fn test_depth(&self, band: &mut Band, [x, y]: [u32; 2], depth: f32) -> bool {
        let Some(test) = self.rasteriser.depth_test else { return true };
        let held = &mut band.depths[((y - band.top) * self.width + x) as usize];
        let passes = test.passes(depth, *held);
        if passes {
            *held = depth;
        }
        passes
    }

    fn write(&self, band: &mut Band, fragment: &Fragment, lane: &Lane) {
        if lane.is_helper {
            return;
        }
        let ([x, y], depth, cells) = (fragment.pixel, fragment.point.depth as f32, &lane.cells);
        let given = |cell: Option<usize>| cell.map(|at| cells[at]).filter(|&bits| bits != UNSET);
        let depth = given(self.depth).map_or(depth, |bits| f32::read(bits).clamp(0.0, 1.0));
        let is_masked = given(self.sample_mask).is_some_and(|mask| mask & 1 == 0);
        if is_masked || !(self.tests_early() || self.test_depth(band, [x, y], depth)) {
            return;
        }
        let pixel = ((y - band.top) * self.width + x) as usize;
        for &(target, place) in &self.outputs {
            let components =
                band.texels[pixel * self.targets + target].0.iter_mut().zip(&cells[place.range()]);
            components
                .filter(|(_, cell)| **cell != UNSET)
                .for_each(|(component, &cell)| *component = cell as u32);
        }
    }
}
