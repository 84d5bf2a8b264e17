//! Translates the operations on textures and storage images.

use clsl_runtime::Feature;
use spirv::{ImageOperands, Op};

use super::instruction::Code;
use super::needs_table;
use super::words::Id;
use ir::{Dimension, Instruction, Lod, Scalar, Signature, Type};

impl Code<'_, '_> {
    /// Translates an instruction whose first operand, of type `handle`, is a texture or an image.
    pub fn image_operation(&mut self, instruction: &Instruction, handle: Type, ids: &[Id]) -> Id {
        use Signature as S;
        let signature = instruction.op.signature();
        if let (S::SubpassLoad, [input, sample @ ..]) = (signature, ids) {
            let here = self.translator.null(Type::Vector(Scalar::Int, 2));
            let sample = sample.iter().flat_map(|&it| [ImageOperands::SAMPLE.bits(), it]);
            let operands = Vec::from_iter([*input, here].into_iter().chain(sample));
            return self.compute(Op::ImageRead, instruction.ty, &operands);
        }
        let level = |lod| match lod {
            Lod::Implicit => ImageOperands::NONE,
            Lod::Bias => ImageOperands::BIAS,
            Lod::Level => ImageOperands::LOD,
            Lod::Grad => ImageOperands::GRAD,
        };
        // SPIR-V takes the operands in the IR's order, with a mask before the optional ones.
        let (plain, mut mask) = match signature {
            S::Sample(lod) => (2, level(lod)),
            S::Compare(lod) => (3, level(lod)),
            S::Gather | S::GatherCompare => (3, ImageOperands::NONE),
            S::Fetch => (2, ImageOperands::LOD),
            S::FetchSample | S::ImageLoad => (2, ImageOperands::SAMPLE),
            S::ImageStore => (3, ImageOperands::SAMPLE),
            _ => (ids.len(), ImageOperands::NONE),
        };
        if signature.offset_position().is_some_and(|position| position < ids.len()) {
            mask |= ImageOperands::CONST_OFFSET;
            if matches!(signature, S::Gather | S::GatherCompare) {
                self.translator.features.push(Feature::GatherOffsets);
            }
        }
        let mut operands = ids.to_vec();
        if plain < ids.len() {
            for bit in mask.iter() {
                self.translator.uses(needs_table::IMAGE_OPERANDS, bit.bits());
            }
            operands.insert(plain, mask.bits());
        }
        if let Type::Texture(shape) = handle
            && shape.dimension != Dimension::Buffer
        {
            operands[0] =
                self.readable(instruction.operands[0], ids[0], shape, signature.samples());
        }
        match (signature, ids) {
            (S::TextureSize, [_]) => self.compute(Op::ImageQuerySize, instruction.ty, &operands),
            _ => self.by_table(instruction.op, Scalar::Float, instruction.ty, &operands),
        }
    }
}
