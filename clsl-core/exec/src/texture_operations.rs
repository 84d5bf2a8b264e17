//! Turns the operations on textures and storage images into questions for the caller.

use std::sync::PoisonError;

use super::code::Whole;
use super::lane::{Context, Lane};
use super::{Binding, Error, Extent, Level, Place, Sample, Texel};
use base::arena::Handle;
use clsl_runtime::sampling::Packing;
use ir::meaning::{Bits, componentwise};
use ir::{Dimension, Global, Lod, Signature, TextureShape, Type};

/// Runs `whole`. `slopes` are those of its coordinates across the quad, if there is one.
pub(super) fn run(
    context: &Context,
    whole: &Whole,
    lane: &mut Lane,
    slopes: Option<[[f32; 3]; 2]>,
) -> Result<(), Error> {
    use Signature as S;
    // The high half of a texture's cell holds one more than the handle of a sampler given to it.
    let cell = lane.cells[whole.operands[0].at as usize];
    let (handle, sampler) = (cell & Bits::from(u32::MAX), (cell >> 32).checked_sub(1));
    if whole.op.signature() == S::WithSampler {
        let sampler = lane.cells[whole.operands[1].at as usize];
        lane.cells[whole.result.at as usize] = (sampler + 1) << 32 | handle;
        return Ok(());
    }
    let (global, [group, binding, element]) = locate(context, handle);
    let sampler = sampler.map(|handle| locate(context, handle).1);
    let (Type::Texture(shape) | Type::Image(shape, _)) = whole.operands[0].ty else {
        return Ok(());
    };
    let refused = |why: String| {
        Error::given(format!("{}, binding {binding} of group {group}: {why}", global.name))
    };
    let (textures, binding) =
        (context.textures, Binding { group, binding, element, shape, sampler });
    let operands = Operands { whole, cells: &lane.cells, shape };
    let extent = || textures.extent(binding).map_err(refused);
    let answer = match whole.op.signature() {
        S::Sample(_) | S::Compare(_) => textures.sample(binding, &operands.sample(slopes)),
        S::Gather => {
            textures.gather(binding, &operands.sample(None), operands.words(2)[0] as usize)
        }
        S::GatherCompare => textures.gather(binding, &operands.sample(None), 0),
        S::TextureQueryLod => {
            let levels = textures.level_of_detail(binding, &operands.sample(slopes));
            levels.map(|[used, computed]| [used, computed, 0.0, 0.0].into())
        }
        S::TextureLevels => Ok(Texel([extent()?.levels; 4])),
        S::TextureSamples | S::ImageSamples => Ok(Texel([extent()?.samples; 4])),
        S::TextureSize | S::ImageSize => Ok(operands.size(extent()?)?),
        S::Atomic(_) => {
            let place = operands.place(extent()?)?;
            let _turn = context.atomics.lock().unwrap_or_else(PoisonError::into_inner);
            let old = textures.load(binding, place).map_err(refused)?;
            let [a, b] = [3, 4].map(|position| operands.words(position)[0].into());
            let new = componentwise(whole.op, shape.texel.into())
                .and_then(|it| it(old.0[0].into(), a, b));
            if let Some(new) = new.filter(|_| !lane.is_helper) {
                let texel = Texel([new as u32, old.0[1], old.0[2], old.0[3]]);
                textures.store(binding, place, texel).map_err(refused)?;
            }
            Ok(old)
        }
        S::ImageStore if lane.is_helper => return Ok(()),
        S::ImageStore => {
            let Type::Image(_, format) = whole.operands[0].ty else { return Ok(()) };
            let packing = Packing::of(format);
            let texel = packing.decode(packing.encode(Texel(operands.words(2))));
            return textures.store(binding, operands.place(extent()?)?, texel).map_err(refused);
        }
        _ => textures.load(binding, operands.place(extent()?)?),
    };
    let Texel(components) = answer.map_err(refused)?;
    lane.cells[whole.result.range()]
        .iter_mut()
        .zip(components)
        .for_each(|(cell, bits)| *cell = bits.into());
    Ok(())
}

/// The global that `handle` is in, with its group, its binding and its index there.
fn locate<'a>(context: &'a Context, handle: Bits) -> (&'a Global, [u32; 3]) {
    let (globals, count) = (&context.module.globals, context.module.globals.len() as Bits);
    let global: &Global = &globals[Handle::new((handle % count) as usize)];
    let (group, binding) = (global.options.group.unwrap_or(0), global.options.binding.unwrap_or(0));
    (global, [group, binding, (handle / count) as u32])
}

struct Operands<'a> {
    whole: &'a Whole,
    cells: &'a [Bits],
    shape: TextureShape,
}

impl Operands<'_> {
    /// An operand's components, and zeros for those, or an operand, that the instruction lacks.
    fn words(&self, position: usize) -> [u32; 4] {
        let cells = self
            .whole
            .operands
            .get(position)
            .map_or(&[][..], |operand| &self.cells[operand.range()]);
        [0, 1, 2, 3].map(|index| cells.get(index).map_or(0, |&bits| bits as u32))
    }

    /// The first `axes` components of an operand.
    fn along(&self, axes: u8, position: usize) -> [u32; 3] {
        [0, 1, 2]
            .map(|index| if index < axes { self.words(position)[usize::from(index)] } else { 0 })
    }

    fn offset(&self) -> [i32; 3] {
        let position = self.whole.op.signature().offset_position();
        position.map_or([0; 3], |position| self.along(3, position).map(u32::cast_signed))
    }

    fn sample(&self, slopes: Option<[[f32; 3]; 2]>) -> Sample {
        let axes = self.shape.axes();
        let (scalar, vector) =
            (|at| f32::from_bits(self.words(at)[0]), |at| self.along(axes, at).map(f32::from_bits));
        let (lod, next) = match self.whole.op.signature() {
            Signature::Sample(lod) => (Some(lod), 2),
            Signature::Compare(lod) => (Some(lod), 3),
            Signature::TextureQueryLod => (Some(Lod::Implicit), 2),
            _ => (None, 2),
        };
        // A layer's slope is no part of the footprint.
        let along_axes = |slope: [f32; 3]| {
            [0, 1, 2].map(|index| if index < axes { slope[usize::from(index)] } else { 0.0 })
        };
        Sample {
            position: vector(1),
            layer: f32::from_bits(self.words(1)[usize::from(axes)]),
            level: match lod {
                None => Level::Given(0.0),
                Some(Lod::Level) => Level::Given(scalar(next)),
                Some(Lod::Grad) => Level::Slopes([vector(next), vector(next + 1)]),
                Some(_) => {
                    slopes.map_or(Level::Unknown, |slopes| Level::Slopes(slopes.map(along_axes)))
                }
            },
            bias: if lod == Some(Lod::Bias) { scalar(next) } else { 0.0 },
            offset: self.offset(),
            compare: (self.shape.shadow && self.whole.operands.len() > 2).then(|| scalar(2)),
        }
    }

    fn axes_of_texels(&self) -> u8 {
        self.shape.axes() - u8::from(self.shape.dimension == Dimension::Cube)
    }

    fn size(&self, extent: Extent) -> Result<Texel, Error> {
        let level = self.words(1)[0];
        if level >= extent.levels {
            let text = format!(
                "the level {} is outside a texture of {} levels",
                level as i32, extent.levels
            );
            return Err(Error::undefined(text));
        }
        let [width, height, depth] = extent.size_at(level);
        let mut size = [width, height, depth, 0];
        let faces = if self.shape.dimension == Dimension::Cube { 6 } else { 1 };
        size[usize::from(self.axes_of_texels())] = extent.layers / faces;
        Ok(Texel(size))
    }

    fn place(&self, extent: Extent) -> Result<Place, Error> {
        let (axes, offset) = (self.axes_of_texels(), self.offset());
        let texel = self.along(axes, 1);
        let texel = [0, 1, 2].map(|axis| texel[axis].wrapping_add_signed(offset[axis]));
        let (level, sample) = match self.whole.op.signature() {
            Signature::Fetch => (self.words(2)[0], 0),
            Signature::ImageStore => (0, self.words(3)[0]),
            _ => (0, self.words(2)[0]),
        };
        let place = Place { texel, layer: self.words(1)[usize::from(axes)], level, sample };
        if extent.contains(place) {
            return Ok(place);
        }
        let (texel, [layer, level, sample]) =
            (texel.map(u32::cast_signed), [place.layer, level, sample].map(u32::cast_signed));
        let Extent { size, layers, levels, samples } = extent;
        Err(Error::undefined(format!(
            "the texel {texel:?} of layer {layer}, level {level} and sample {sample} is outside a \
             size of {size:?}, {layers} layers, {levels} levels and {samples} samples"
        )))
    }
}
