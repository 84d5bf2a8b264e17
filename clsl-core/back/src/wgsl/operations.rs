//! The expression of each operation that only computes a value.

use super::body::Body;
use super::printer::numeric_type;
use crate::text::expression::Expression;
use crate::text::spelling::swizzle;
use ir::{Detail, Instruction, Op, Scalar, Type};

/// How WGSL writes an operation.
enum Spelling {
    Infix(&'static str),
    Prefix(&'static str),
    Function(&'static str),
    /// The constructor of the result's type.
    Constructor,
}

fn spelling(op: Op) -> Spelling {
    use Spelling::{Constructor, Function, Infix, Prefix};
    match op {
        Op::Add => Infix("+"),
        Op::Subtract => Infix("-"),
        Op::Multiply
        | Op::VectorTimesScalar
        | Op::MatrixTimesScalar
        | Op::MatrixTimesVector
        | Op::VectorTimesMatrix
        | Op::MatrixTimesMatrix => Infix("*"),
        Op::Divide => Infix("/"),
        Op::Mod | Op::Rem => Infix("%"),
        Op::Equal => Infix("=="),
        Op::NotEqual => Infix("!="),
        Op::Less => Infix("<"),
        Op::LessEqual => Infix("<="),
        Op::Greater => Infix(">"),
        Op::GreaterEqual => Infix(">="),
        // Not && and ||, which would put the second operand in a branch.
        Op::And | Op::Logand => Infix("&"),
        Op::Or | Op::Logior => Infix("|"),
        Op::Logxor => Infix("^"),
        Op::ShiftLeft => Infix("<<"),
        Op::ShiftRight => Infix(">>"),
        Op::Negate => Prefix("-"),
        Op::Not => Prefix("!"),
        Op::Lognot => Prefix("~"),
        Op::Construct | Op::Splat | Op::Convert => Constructor,
        Op::Abs
        | Op::Min
        | Op::Max
        | Op::Clamp
        | Op::Transpose
        | Op::Dot
        | Op::Determinant
        | Op::Floor
        | Op::Round
        | Op::Sqrt
        | Op::Exp
        | Op::Exp2
        | Op::Log
        | Op::Log2
        | Op::Sin
        | Op::Cos
        | Op::Tan
        | Op::Asin
        | Op::Acos
        | Op::Atan
        | Op::Sinh
        | Op::Cosh
        | Op::Tanh
        | Op::Asinh
        | Op::Acosh
        | Op::Atanh
        | Op::Atan2
        | Op::Fma
        | Op::Mix
        | Op::Smoothstep
        | Op::Sign
        | Op::Distance
        | Op::Normalize
        | Op::Reflect
        | Op::Cross
        | Op::Refract
        | Op::Fwidth
        | Op::All
        | Op::Any
        | Op::Select => Function(op.name()),
        Op::Ceiling => Function("ceil"),
        Op::Truncate => Function("trunc"),
        Op::InverseSqrt => Function("inverseSqrt"),
        Op::Power => Function("pow"),
        Op::Norm => Function("length"),
        Op::FaceForward => Function("faceForward"),
        Op::Dfdx => Function("dpdx"),
        Op::Dfdy => Function("dpdy"),
        Op::DfdxFine => Function("dpdxFine"),
        Op::DfdyFine => Function("dpdyFine"),
        Op::FwidthFine => Function("fwidthFine"),
        Op::DfdxCoarse => Function("dpdxCoarse"),
        Op::DfdyCoarse => Function("dpdyCoarse"),
        Op::FwidthCoarse => Function("fwidthCoarse"),
        Op::SubgroupAll => Function("subgroupAll"),
        Op::SubgroupAny => Function("subgroupAny"),
        Op::SubgroupBallot => Function("subgroupBallot"),
        Op::SubgroupBroadcastFirst => Function("subgroupBroadcastFirst"),
        Op::SubgroupShuffle => Function("subgroupShuffle"),
        Op::SubgroupAdd => Function("subgroupAdd"),
        Op::SubgroupMultiply => Function("subgroupMul"),
        Op::SubgroupMin => Function("subgroupMin"),
        Op::SubgroupMax => Function("subgroupMax"),
        Op::SubgroupAnd => Function("subgroupAnd"),
        Op::SubgroupOr => Function("subgroupOr"),
        Op::SubgroupXor => Function("subgroupXor"),
        Op::SubgroupInclusiveAdd => Function("subgroupInclusiveAdd"),
        Op::SubgroupExclusiveAdd => Function("subgroupExclusiveAdd"),
        Op::SubgroupInclusiveMultiply => Function("subgroupInclusiveMul"),
        Op::SubgroupExclusiveMultiply => Function("subgroupExclusiveMul"),
        Op::QuadBroadcast => Function("quadBroadcast"),
        Op::QuadSwapHorizontal => Function("quadSwapX"),
        Op::QuadSwapVertical => Function("quadSwapY"),
        Op::QuadSwapDiagonal => Function("quadSwapDiagonal"),
        Op::BitCount => Function("countOneBits"),
        Op::FindMsb => Function("firstLeadingBit"),
        Op::FindLsb => Function("firstTrailingBit"),
        Op::BitReverse => Function("reverseBits"),
        Op::PackUnorm4x8 => Function("pack4x8unorm"),
        Op::PackSnorm4x8 => Function("pack4x8snorm"),
        Op::PackUnorm2x16 => Function("pack2x16unorm"),
        Op::PackSnorm2x16 => Function("pack2x16snorm"),
        Op::PackHalf2x16 => Function("pack2x16float"),
        Op::UnpackUnorm4x8 => Function("unpack4x8unorm"),
        Op::UnpackSnorm4x8 => Function("unpack4x8snorm"),
        Op::UnpackUnorm2x16 => Function("unpack2x16unorm"),
        Op::UnpackSnorm2x16 => Function("unpack2x16snorm"),
        Op::UnpackHalf2x16 => Function("unpack2x16float"),
        _ => unreachable!("{op} is refused, or a polyfill has replaced it"),
    }
}

impl Body<'_, '_> {
    pub(super) fn compute(&mut self, instruction: &Instruction) -> Expression {
        let subject = self.type_of(instruction.operands[0]);
        let value = match instruction.op {
            _ if matches!(subject, Type::Texture(_) | Type::Image(..)) => {
                self.texture_operation(instruction)
            }
            Op::ArrayLength => self.array_length(instruction.operands[0]),
            Op::Extract | Op::Insert | Op::Swizzle | Op::ExtractDynamic | Op::InsertDynamic => {
                self.part_of_value(instruction, subject)
            }
            _ => self.apply(instruction, subject),
        };
        match instruction.op.team() {
            Some(_) => value.volatile(),
            _ if instruction.exact => self.printer.exact(value, instruction.ty),
            _ => value,
        }
    }

    fn apply(&mut self, instruction: &Instruction, subject: Type) -> Expression {
        let Instruction { op, ty, .. } = *instruction;
        let mut operands = self.operands(&instruction.operands);
        let last = operands.len() - 1;
        let only_arranges = matches!(op, Op::Construct | Op::Splat | Op::Select);
        if (operands.iter().all(|each| each.constant) && !only_arranges)
            || self.is_suspect(instruction, &operands)
        {
            let at = if op == Op::Smoothstep { 0 } else { last };
            operands[at] = self.at_run_time(operands[at].clone());
        }
        match op {
            Op::Select => operands.reverse(),
            // wgpu makes != a comparison that is false of a NaN.
            Op::NotEqual if subject.scalar().is_some_and(Scalar::is_float) => {
                let (right, left) = (operands.swap_remove(1), operands.swap_remove(0));
                return Expression::unary("!", Expression::binary(left, "==", right));
            }
            Op::ShiftLeft | Op::ShiftRight => {
                operands[last] = self.count(instruction, operands[last].clone())
            }
            // naga extends an integer by the sign of the type that it becomes.
            Op::Convert => {
                let wider = match (subject.scalar(), ty.shape()) {
                    (Some(Scalar::Int), Some((Scalar::Uint64, width))) => {
                        Some((Scalar::Int64, width))
                    }
                    (Some(Scalar::Uint), Some((Scalar::Int64, width))) => {
                        Some((Scalar::Uint64, width))
                    }
                    _ => None,
                };
                if let Some((scalar, width)) = wider {
                    operands = vec![Expression::call(
                        &numeric_type(Type::shaped(scalar, width)),
                        &operands,
                    )];
                }
            }
            Op::Frexp => {
                return Expression::call_declared(&self.printer.frexp(subject, ty), &operands);
            }
            Op::Bitcast => {
                return Expression::call(&format!("bitcast<{}>", numeric_type(ty)), &operands);
            }
            _ => {}
        }
        match spelling(op) {
            Spelling::Infix(operator) => {
                let right = operands.swap_remove(1);
                Expression::binary(operands.swap_remove(0), operator, right)
            }
            Spelling::Prefix(operator) => Expression::unary(operator, operands.swap_remove(0)),
            Spelling::Function(name) => Expression::call(name, &operands),
            Spelling::Constructor => Expression::call(&self.printer.ty(ty), &operands),
        }
    }

    /// Whether WGSL may refuse the instruction for its constant operands alone, even where it
    /// never runs: a division by zero, a shift too far, or bounds the wrong way round.
    fn is_suspect(&self, instruction: &Instruction, operands: &[Expression]) -> bool {
        let numbers = |at: usize| {
            let components = self.printer.module.components(instruction.operands[at])?;
            Some(components.iter().copied().map(ir::meaning::number).collect::<Vec<f64>>())
        };
        let unless_each = |at: usize, fits: fn(f64) -> bool| {
            operands[at].constant && !numbers(at).is_some_and(|all| all.into_iter().all(fits))
        };
        let unless_rising = |low: usize| {
            let pairs = numbers(low).zip(numbers(low + 1));
            let rises = pairs.is_some_and(|(low, high)| low.iter().zip(&high).all(|(a, b)| a < b));
            operands[low].constant && operands[low + 1].constant && !rises
        };
        match instruction.op {
            Op::Divide | Op::Mod | Op::Rem => unless_each(1, |divisor| divisor != 0.0),
            Op::ShiftLeft | Op::ShiftRight => unless_each(1, |count| (0.0..32.0).contains(&count)),
            Op::Clamp => unless_rising(1),
            Op::Smoothstep => unless_rising(0),
            _ => false,
        }
    }

    /// A shift's count, which WGSL takes as a `u32`.
    fn count(&mut self, shift: &Instruction, count: Expression) -> Expression {
        let Some((_, width)) = shift.ty.shape().filter(|it| it.0 != Scalar::Uint) else {
            return count;
        };
        // naga can't convert a constant of 64 bits.
        let written = self.printer.module.components(shift.operands[1]).filter(|_| count.constant);
        let mut parts = written.as_ref().map_or(vec![count], |all| {
            Vec::from_iter(all.iter().map(|it| Expression::literal(format!("{}u", it.bits()))))
        });
        match (width, written.is_some()) {
            (1, true) => parts.remove(0),
            _ => Expression::call(&numeric_type(Type::shaped(Scalar::Uint, width)), &parts),
        }
    }

    /// Takes a part of a value, or makes a copy with another.
    fn part_of_value(&mut self, instruction: &Instruction, subject: Type) -> Expression {
        let operands = &instruction.operands;
        let whole = self.operand(operands[0]);
        let accessor = match &instruction.detail {
            Detail::Indexes(components) if instruction.op == Op::Swizzle => swizzle(components),
            Detail::Indexes(path) => {
                let mut ty = subject;
                let step = |&index| {
                    let accessor = self.printer.accessor(ty, index);
                    ty = self.printer.module.types.part(ty, index).unwrap_or(ty);
                    accessor
                };
                path.iter().map(step).collect()
            }
            _ => {
                let index = operands[operands.len() - 1];
                match self.position(subject, index) {
                    Some(component) => swizzle(&[component]),
                    None if instruction.op == Op::ExtractDynamic => {
                        return whole.element(self.computed_index(index));
                    }
                    None => format!("[{}]", self.computed_index(index).text),
                }
            }
        };
        if !matches!(instruction.op, Op::Insert | Op::InsertDynamic) {
            return whole.part(&accessor);
        }
        let (part, copy) = (self.operand(operands[1]), self.fresh(None));
        self.emit(format!("var {copy} = {}", whole.text));
        self.emit(format!("{copy}{accessor} = {}", part.text));
        Expression::name(copy)
    }
}
