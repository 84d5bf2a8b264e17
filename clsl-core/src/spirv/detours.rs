//! Arithmetic that is built from other instructions, since its own is undefined for some operands
//! or a driver gets it wrong.

use spirv::{Decoration, Op};

use super::instruction::Code;
use super::words::Id;
use crate::ir::{self, Instruction, Scalar, Type};

impl Code<'_, '_> {
    /// `op` by other means than its instruction, if a driver is known to get that wrong.
    pub fn detour(&mut self, op: ir::Op, scalar: Scalar, ty: Type, operands: &[Id]) -> Option<Id> {
        use ir::Op::{Divide, Mod, Rem, Round, Truncate};
        Some(match (op, scalar, ty) {
            // NVIDIA's can give wrong components for an integer vector divided by a constant.
            (Divide | Mod | Rem, Scalar::Int | Scalar::Uint, Type::Vector(_, width))
            | (Round | Truncate, Scalar::Double, Type::Vector(_, width)) => {
                self.by_component(op, scalar, width, operands)
            }
            // Without AVX-512, lavapipe rounds a double as if it had a float's digits.
            (Round | Truncate, Scalar::Double, _) => self.whole_double(op, operands[0]),
            _ => return None,
        })
    }

    fn by_component(&mut self, op: ir::Op, scalar: Scalar, width: u8, vectors: &[Id]) -> Id {
        let ty = Type::Scalar(scalar);
        let component = |at| {
            let extract = |&vector| self.compute(Op::CompositeExtract, ty, &[vector, at]);
            let operands: Vec<_> = vectors.iter().map(extract).collect();
            self.by_table(op, scalar, ty, &operands)
        };
        let components: Vec<_> = (0..width.into()).map(component).collect();
        self.compute(Op::CompositeConstruct, Type::Vector(scalar, width), &components)
    }

    /// `:round` or `:truncate` of a double, as a choice between its floor and its ceiling.
    fn whole_double(&mut self, op: ir::Op, number: Id) -> Id {
        let mut double = |op, ids: &[Id]| self.by_table(op, Scalar::Double, Type::DOUBLE, ids);
        let [floor, ceiling] = [ir::Op::Floor, ir::Op::Ceiling].map(|op| double(op, &[number]));
        let goes_up = if op == ir::Op::Truncate {
            let zero = self.translator.null(Type::DOUBLE);
            self.compute(Op::FOrdLessThan, Type::BOOL, &[number, zero])
        } else {
            let half = self.translator.scalar(Scalar::Double, 0.5f64.to_bits());
            let mut double = |op, ids: &[Id]| self.by_table(op, Scalar::Double, Type::DOUBLE, ids);
            let gaps = [[ceiling, number], [number, floor]].map(|it| double(ir::Op::Subtract, &it));
            let halved = double(ir::Op::Multiply, &[ceiling, half]);
            let whole = double(ir::Op::Floor, &[halved]);
            let is_even = self.compute(Op::FOrdEqual, Type::BOOL, &[halved, whole]);
            let [is_as_near, is_nearer] = [Op::FOrdLessThanEqual, Op::FOrdLessThan]
                .map(|test| self.compute(test, Type::BOOL, &gaps));
            self.compute(Op::Select, Type::BOOL, &[is_even, is_as_near, is_nearer])
        };
        self.compute(Op::Select, Type::DOUBLE, &[goes_up, ceiling, floor])
    }

    /// Vulkan leaves `OpSMod` and `OpSRem` undefined for negative operands, and drivers mix up
    /// `OpFMod` and `OpFRem`, so a remainder is built from the quotient.
    pub fn remainder(&mut self, instruction: &Instruction, scalar: Scalar, a: Id, b: Id) -> Id {
        let Instruction { op, ty, exact, .. } = *instruction;
        let mut quotient = self.by_table(ir::Op::Divide, scalar, ty, &[a, b]);
        let mut steps = vec![quotient];
        if scalar.is_float() {
            let round = if op == ir::Op::Mod { ir::Op::Floor } else { ir::Op::Truncate };
            quotient = self.by_table(round, scalar, ty, &[quotient]);
        }
        let product = self.by_table(ir::Op::Multiply, scalar, ty, &[b, quotient]);
        steps.push(product);
        for step in steps.into_iter().filter(|_| exact) {
            self.translator.decorate(step, Decoration::NoContraction, &[]);
        }
        let remainder = self.by_table(ir::Op::Subtract, scalar, ty, &[a, product]);
        if scalar.is_float() || op == ir::Op::Rem {
            return remainder;
        }
        let truths = Type::shaped(Scalar::Bool, ty.shape().map_or(1, |(_, width)| width));
        let zero = self.translator.null(ty);
        let divisors = self.translator.module.components(instruction.operands[1]);
        let positive = divisors.is_some_and(|all| all.iter().all(|each| each.integer() > Some(0)));
        let wrong_sign = if positive {
            self.compute(Op::SLessThan, truths, &[remainder, zero])
        } else {
            let signs = self.compute(Op::BitwiseXor, ty, &[remainder, b]);
            let differ = self.compute(Op::SLessThan, truths, &[signs, zero]);
            let inexact = self.compute(Op::INotEqual, truths, &[remainder, zero]);
            self.compute(Op::LogicalAnd, truths, &[differ, inexact])
        };
        let moved = self.compute(Op::IAdd, ty, &[remainder, b]);
        self.compute(Op::Select, ty, &[wrong_sign, moved, remainder])
    }

    /// SPIR-V's own `:clamp` of integers is undefined if the bounds are the wrong way round.
    pub fn clamp(&mut self, instruction: &Instruction, scalar: Scalar, ids: &[Id]) -> Id {
        let bound = |index: usize| self.translator.module.components(instruction.operands[index]);
        let are_ordered = bound(1).zip(bound(2)).is_some_and(|(lows, highs)| {
            lows.iter().zip(&highs).all(|(low, high)| low.integer() <= high.integer())
        });
        if are_ordered {
            return self.by_table(ir::Op::Clamp, scalar, instruction.ty, ids);
        }
        let raised = self.by_table(ir::Op::Max, scalar, instruction.ty, &ids[..2]);
        self.by_table(ir::Op::Min, scalar, instruction.ty, &[raised, ids[2]])
    }
}
