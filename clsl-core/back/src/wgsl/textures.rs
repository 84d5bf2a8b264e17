//! The operations of textures and storage images. WGSL takes a texture's sampler and an array's
//! layer as arguments of their own.

use super::body::Body;
use super::place::{Reference, Shape};
use super::printer::numeric_type;
use crate::text::calls::global_of;
use crate::text::expression::Expression;
use crate::text::spelling::swizzle;
use ir::{Effect, Instruction, Lod, Scalar, Signature, TextureShape, Type, Value};

impl Body<'_, '_> {
    pub(super) fn texture_operation(&mut self, instruction: &Instruction) -> Expression {
        let subject = self.type_of(instruction.operands[0]);
        let (Type::Texture(shape) | Type::Image(shape, _)) = subject else {
            unreachable!("{} takes a texture or a storage image first", instruction.op)
        };
        let signature = instruction.op.signature();
        let mut arguments = self.operands(&instruction.operands);
        let function = match signature {
            Signature::WithSampler => return arguments.remove(0),
            Signature::TextureSize | Signature::ImageSize => {
                return size(shape, instruction.ty, &arguments);
            }
            Signature::TextureLevels => return count("textureNumLevels", &arguments),
            Signature::TextureSamples => return count("textureNumSamples", &arguments),
            Signature::Sample(Lod::Implicit) => "textureSample",
            Signature::Sample(Lod::Bias) => "textureSampleBias",
            Signature::Sample(Lod::Level) => "textureSampleLevel",
            Signature::Sample(Lod::Grad) => "textureSampleGrad",
            Signature::Compare(Lod::Implicit) => "textureSampleCompare",
            Signature::Compare(_) => {
                // The level, which is 0.
                arguments.remove(3);
                "textureSampleCompareLevel"
            }
            Signature::Gather => "textureGather",
            Signature::GatherCompare => "textureGatherCompare",
            Signature::ImageStore => "textureStore",
            _ => "textureLoad",
        };
        let samples = signature.samples();

        let component = (signature == Signature::Gather).then(|| arguments.remove(2));
        let mut position = self.position_and_layer(shape, arguments.remove(1), samples);
        if signature == Signature::Fetch && instruction.operands.len() == 4 {
            let (texel, offset) = (position.remove(0), arguments.remove(2));
            let texel = self.at_run_time(texel);
            position.insert(0, Expression::binary(texel, "+", offset));
        }
        let sampler = samples.then(|| self.sampler_of(instruction.operands[0]));
        arguments.splice(1..1, sampler.into_iter().chain(position));
        arguments.splice(0..0, component);

        let call = Expression::call(function, &arguments);
        let changes = matches!(subject, Type::Image(..)) && instruction.op.effect() != Effect::None;
        if changes { call.volatile() } else { call }
    }

    /// The place of a `:texel-pointer`.
    pub(super) fn texel(&mut self, pointer: &Instruction) -> Reference {
        let image = self.place(pointer.operands[0]);
        let Type::Image(shape, _) = image.ty else { unreachable!("a texel is in an image") };
        let coordinates = self.operand(pointer.operands[1]);
        let coordinates = self.repeatable(coordinates);
        let position = self.position_and_layer(shape, coordinates, false);
        let text = position.iter().fold(image.text, |text, it| text + ", " + &it.text);
        let place = Reference::variable(text, Type::Scalar(shape.texel.into()));
        Reference { shape: Some(Shape::Texel.into()), ..place }
    }

    fn sampler_of(&mut self, texture: Value) -> Expression {
        if let (_, Some(given)) = self.function.texture_and_sampler(texture) {
            return self.operands(&[given]).remove(0);
        }
        let global = global_of(self.printer.module, self.function, texture);
        Expression::name(self.printer.samplers[&global.expect("textures are not passed")].clone())
    }

    fn position_and_layer(
        &mut self,
        shape: TextureShape,
        coordinates: Expression,
        are_floats: bool,
    ) -> Vec<Expression> {
        if !shape.arrayed {
            return vec![coordinates];
        }
        let coordinates = self.repeatable(coordinates);
        let axes = usize::from(shape.axes());
        let mut layer = coordinates.part(&swizzle(&[axes as u32]));
        if are_floats {
            // Vulkan takes the nearest layer that there is. WGSL clamps the top end itself.
            let rounded = Expression::call("round", &[layer]);
            let first = Expression::literal("0.0f".into());
            layer = Expression::call("i32", &[Expression::call("max", &[rounded, first])]);
        }
        vec![coordinates.part(&swizzle(&[0, 1, 2][..axes])), layer]
    }
}

fn count(function: &str, arguments: &[Expression]) -> Expression {
    Expression::call("i32", &[Expression::call(function, arguments)])
}

fn size(shape: TextureShape, result: Type, arguments: &[Expression]) -> Expression {
    let mut size = Expression::call("textureDimensions", arguments);
    if shape.arrayed {
        let layers = Expression::call("textureNumLayers", &arguments[..1]);
        size = Expression::call(&numeric_type(Type::Vector(Scalar::Uint, 3)), &[size, layers]);
    }
    Expression::call(&numeric_type(result), &[size])
}
