//! Prints the operations on textures, as calls that take every operand which any of them has.

use ir::{Instruction, Lod, Signature, TextureShape, Type, Value};

use super::body::Body;
use super::printer::composite;
use crate::text::expression::Expression;

fn word(text: &str) -> Expression {
    Expression::name(text.into())
}

fn optional(value: Option<Expression>) -> Expression {
    value.map_or(word("rt::None"), |it| Expression::call("rt::Some", &[it]))
}

fn written(shape: TextureShape) -> Expression {
    let TextureShape { dimension, arrayed, multisampled, shadow, texel } = shape;
    Expression::name(format!(
        "(rt::TextureShape {{ dimension: rt::Dimension::{dimension:?}, arrayed: {arrayed}, \
         multisampled: {multisampled}, shadow: {shadow}, texel: rt::TexelKind::{texel:?} }})"
    ))
}

impl Body<'_, '_> {
    /// An array of `count` components: those of `value`, and then `zero`s.
    fn padded(&mut self, value: Option<&Value>, count: usize, zero: &str) -> Expression {
        let mut all = value.map_or(Vec::new(), |&it| self.components(it, 1));
        all.resize(count, word(zero));
        Expression::list("[", &all, "]")
    }

    pub fn texture_operation(&mut self, instruction: &Instruction) -> Expression {
        use Signature as S;
        let (signature, operands) = (instruction.op.signature(), &instruction.operands[..]);
        let Type::Texture(shape) = self.type_of(operands[0]) else {
            unreachable!("its first operand is a texture")
        };
        let (texture, shape) = (self.operand(operands[0]), written(shape));
        let offset = signature.offset_position().and_then(|at| operands.get(at));
        let offset = self.padded(offset, 3, "0");
        let integer =
            |body: &mut Self, at| operands.get(at).map_or(word("0"), |&it| body.operand(it));
        match signature {
            S::WithSampler => {
                let through =
                    Expression::call("&rt::Through", &[texture, self.operand(operands[1])]);
                word(&format!("({} as {})", through.text, self.printer.ty(instruction.ty)))
            }
            S::TextureLevels => Expression::call("rt::texture_levels", &[texture]),
            S::TextureSamples => Expression::call("rt::texture_samples", &[texture]),
            S::TextureSize => {
                let size =
                    Expression::call("rt::texture_size", &[texture, shape, integer(self, 1)]);
                let (size, count) =
                    (self.repeatable(size), instruction.ty.shape().map_or(1, |it| it.1));
                composite(
                    instruction.ty,
                    (0..count).map(|at| size.part(&format!("[{at}]"))).collect(),
                )
            }
            S::Fetch | S::FetchSample | S::FetchBuffer => {
                let coordinates = self.padded(operands.get(1), 4, "0");
                let mut level_and_sample = [word("0"), word("0")];
                level_and_sample[usize::from(signature == S::FetchSample)] = integer(self, 2);
                let which = Expression::list("[", &level_and_sample, "]");
                Expression::call("rt::fetch", &[texture, shape, coordinates, which, offset])
            }
            _ => {
                let coordinates = self.padded(operands.get(1), 4, "0.0");
                let compares = matches!(signature, S::Compare(_) | S::GatherCompare);
                let depth = optional(compares.then(|| self.operand(operands[2])));
                let level = self.level(signature, &operands[2 + usize::from(compares)..]);
                let known = operands.get(2).and_then(|&it| self.printer.module.literal(it));
                let component = optional(match signature {
                    S::Gather => known.map(|it| word(&it.bits().to_string())),
                    S::GatherCompare => Some(word("0")),
                    _ => None,
                });
                let arguments = [texture, shape, coordinates, level, offset, depth, component];
                let texel = Expression::call("rt::sample", &arguments);
                if instruction.ty == Type::FLOAT { texel.part("[0]") } else { texel }
            }
        }
    }

    /// The level of detail that the first of `operands` give.
    fn level(&mut self, signature: Signature, operands: &[Value]) -> Expression {
        match signature {
            Signature::Sample(Lod::Grad) | Signature::Compare(Lod::Grad) => {
                let slopes = [0, 1].map(|at| self.padded(operands.get(at), 3, "0.0"));
                Expression::list("rt::Level::Slopes([", &slopes, "])")
            }
            Signature::Sample(_) | Signature::Compare(_) => {
                Expression::call("rt::Level::Given", &[self.operand(operands[0])])
            }
            _ => word("rt::Level::Unknown"),
        }
    }
}
