//! The expression of each operation that only computes a value.

use base::arena::Handle;
use ir::{Detail, Instruction, Op, Scalar, Signature, Team, Type};

use super::body::Body;
use super::built_ins::SUBGROUPS;
use super::names::numeric_type;
use super::statement::Statement;
use crate::text::expression::Expression;
use crate::text::spelling::{camel_case, swizzle};

/// How GLSL writes an operation.
enum Spelling {
    Infix(&'static str),
    Prefix(&'static str),
    Function(&'static str),
    /// The operator of scalars, that of the opposite for integers, and the function of vectors.
    Comparison(&'static str, &'static str, &'static str),
}

fn spelling(op: Op) -> Spelling {
    use Op::*;
    use Spelling::{Comparison, Function, Infix, Prefix};
    match op {
        Add => Infix("+"),
        Subtract => Infix("-"),
        Multiply | VectorTimesScalar | MatrixTimesScalar | MatrixTimesVector
        | VectorTimesMatrix | MatrixTimesMatrix => Infix("*"),
        Divide => Infix("/"),
        Mod | Rem => Infix("%"),
        And => Infix("&&"),
        Or => Infix("||"),
        Logand => Infix("&"),
        Logior => Infix("|"),
        Logxor => Infix("^"),
        ShiftLeft => Infix("<<"),
        ShiftRight => Infix(">>"),
        Negate => Prefix("-"),
        Not => Prefix("!"),
        Lognot => Prefix("~"),
        Equal => Comparison("==", "!=", "equal"),
        NotEqual => Comparison("!=", "==", "notEqual"),
        Less => Comparison("<", ">=", "lessThan"),
        LessEqual => Comparison("<=", ">", "lessThanEqual"),
        Greater => Comparison(">", "<=", "greaterThan"),
        GreaterEqual => Comparison(">=", "<", "greaterThanEqual"),
        Abs | Min | Max | Clamp | Transpose | Dot | Determinant | Inverse | Floor | Sqrt | Exp
        | Exp2 | Log | Log2 | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh
        | Acosh | Atanh | Fma | Mix | Smoothstep | Sign | Distance | Normalize | Reflect
        | Cross | Refract | Fwidth | All | Any => Function(op.name()),
        OuterProduct => Function("outerProduct"),
        Ceiling => Function("ceil"),
        Truncate => Function("trunc"),
        Round => Function("roundEven"),
        InverseSqrt => Function("inversesqrt"),
        Power => Function("pow"),
        Atan2 => Function("atan"),
        Norm => Function("length"),
        FaceForward => Function("faceforward"),
        IsNan => Function("isnan"),
        IsInf => Function("isinf"),
        Dfdx => Function("dFdx"),
        Dfdy => Function("dFdy"),
        DfdxFine => Function("dFdxFine"),
        DfdyFine => Function("dFdyFine"),
        FwidthFine => Function("fwidthFine"),
        DfdxCoarse => Function("dFdxCoarse"),
        DfdyCoarse => Function("dFdyCoarse"),
        FwidthCoarse => Function("fwidthCoarse"),
        BitCount => Function("bitCount"),
        FindMsb => Function("findMSB"),
        FindLsb => Function("findLSB"),
        BitReverse => Function("bitfieldReverse"),
        PackUnorm4x8 => Function("packUnorm4x8"),
        PackSnorm4x8 => Function("packSnorm4x8"),
        PackUnorm2x16 => Function("packUnorm2x16"),
        PackSnorm2x16 => Function("packSnorm2x16"),
        PackHalf2x16 => Function("packHalf2x16"),
        UnpackUnorm4x8 => Function("unpackUnorm4x8"),
        UnpackSnorm4x8 => Function("unpackSnorm4x8"),
        UnpackUnorm2x16 => Function("unpackUnorm2x16"),
        UnpackSnorm2x16 => Function("unpackSnorm2x16"),
        UnpackHalf2x16 => Function("unpackHalf2x16"),
        _ => unreachable!("{op} is refused, or a polyfill has replaced it"),
    }
}

impl Body<'_, '_> {
    /// Defines the result of `instruction`, which changes nothing.
    pub(super) fn compute(&mut self, handle: Handle<Instruction>, instruction: &Instruction) {
        let Instruction { op, ty, .. } = *instruction;
        let subject = self.type_of(instruction.operands[0]);
        let value = match op {
            _ if matches!(subject, Type::Texture(_) | Type::Image(..)) => {
                self.texture_operation(instruction)
            }
            _ if matches!(op.signature(), Signature::Interpolate(_)) => {
                self.interpolate(instruction)
            }
            Op::ArrayLength => self.array_length(instruction.operands[0]),
            Op::Extract | Op::Insert | Op::Swizzle | Op::ExtractDynamic | Op::InsertDynamic => {
                self.part_of_value(instruction, subject)
            }
            _ => self.apply(instruction, subject),
        };
        // In GLSL ES these give less than full precision, which would spread to what uses them.
        let is_narrow = matches!(op, Op::BitCount | Op::FindMsb | Op::FindLsb | Op::UnpackHalf2x16);
        match (instruction.exact, self.printer.is_es()) {
            _ if op.team().is_some() => self.define(handle, value.collective()),
            (true, true) => {
                let value = self.printer.exact(value, ty);
                self.define(handle, value);
            }
            (true, false) => self.define_here(handle, "precise ", value),
            (false, true) if is_narrow => self.define_here(handle, "", value),
            (false, _) => self.define(handle, value),
        }
    }

    fn apply(&mut self, instruction: &Instruction, subject: Type) -> Expression {
        let Instruction { op, ty, .. } = *instruction;
        let mut operands = self.operands(&instruction.operands);
        let is_vector = matches!(subject, Type::Vector(..));
        for (at, &operand) in instruction.operands.iter().enumerate().skip(1) {
            let may_be_skipped = matches!(op, Op::And | Op::Or | Op::Select) && !is_vector;
            if (may_be_skipped && operands[at].collective)
                || self.is_suspect(instruction, &operands[at])
            {
                operands[at] = self.bind(operands[at].clone(), self.type_of(operand), None);
            }
        }
        match op {
            Op::Construct | Op::Splat | Op::Convert => self.printer.construct(ty, operands),
            Op::Bitcast => self.bitcast(operands.remove(0), subject, ty),
            Op::Select if is_vector => {
                operands.reverse();
                Expression::call("mix", &operands)
            }
            Op::Select => {
                let [condition, then, otherwise] = [0, 1, 2].map(|at| operands[at].clone());
                Expression::conditional(condition, then, otherwise)
            }
            Op::Not if is_vector => Expression::call("not", &operands),
            Op::And | Op::Or if is_vector => {
                let words = of_shape(Scalar::Uint, ty);
                let [left, right] = [0, 1].map(|at| cast(words, operands[at].clone()));
                cast(ty, Expression::binary(left, if op == Op::And { "&" } else { "|" }, right))
            }
            Op::Frexp | Op::AddCarry | Op::SubtractBorrow | Op::MultiplyExtended => {
                self.printer.pair(op, subject, ty, &operands)
            }
            Op::BitCount | Op::FindMsb | Op::FindLsb if ty.scalar() == Some(Scalar::Uint) => {
                cast(ty, self.spell(op, subject, operands))
            }
            Op::Dfdy | Op::DfdyFine | Op::DfdyCoarse => {
                let derivative = self.spell(op, subject, operands);
                Expression::binary(derivative, "*", self.printer.y_direction())
            }
            _ if op.team() == Some(Team::Subgroup) => self.subgroup_operation(op, &operands),
            _ => self.spell(op, subject, operands),
        }
    }

    fn spell(&mut self, op: Op, subject: Type, mut operands: Vec<Expression>) -> Expression {
        let op = match op {
            // GLSL ES has one kind of derivative, which is at least as fine as these.
            Op::DfdxCoarse if self.printer.is_es() => Op::Dfdx,
            Op::DfdyCoarse if self.printer.is_es() => Op::Dfdy,
            Op::FwidthCoarse if self.printer.is_es() => Op::Fwidth,
            other => other,
        };
        let infix =
            |operator| Expression::binary(operands[0].clone(), operator, operands[1].clone());
        match spelling(op) {
            Spelling::Infix(operator) => infix(operator),
            Spelling::Comparison(operator, opposite, _) if matches!(subject, Type::Scalar(_)) => {
                let test = infix(operator);
                // Of a NaN, an ordering and its opposite are both false.
                if !subject.scalar().is_some_and(Scalar::is_float) {
                    self.opposites.insert(test.text.clone(), infix(opposite).text);
                }
                test
            }
            Spelling::Prefix(operator) => {
                let operand = operands.swap_remove(0);
                let plain = (op == Op::Not).then(|| operand.text.clone());
                let result = Expression::unary(operator, operand);
                self.opposites.extend(plain.map(|plain| (result.text.clone(), plain)));
                result
            }
            Spelling::Function(name) | Spelling::Comparison(.., name) => {
                Expression::call(name, &operands)
            }
        }
    }

    /// Whether a compiler may refuse the instruction for its constant `last` operand, even where
    /// it never runs: a division by zero, or a shift too far.
    fn is_suspect(&self, instruction: &Instruction, last: &Expression) -> bool {
        let fits: fn(f64) -> bool = match instruction.op {
            Op::Divide | Op::Mod | Op::Rem => |divisor| divisor != 0.0,
            Op::ShiftLeft | Op::ShiftRight => |count| (0.0..32.0).contains(&count),
            _ => return false,
        };
        let components = self.printer.module.components(instruction.operands[1]);
        last.constant
            && !components.is_some_and(|all| all.iter().copied().map(ir::meaning::number).all(fits))
    }

    fn subgroup_operation(&mut self, op: Op, operands: &[Expression]) -> Expression {
        let extension = match op {
            Op::SubgroupAll | Op::SubgroupAny => "GL_KHR_shader_subgroup_vote",
            Op::SubgroupBallot | Op::SubgroupBroadcastFirst => "GL_KHR_shader_subgroup_ballot",
            Op::SubgroupShuffle => "GL_KHR_shader_subgroup_shuffle",
            Op::QuadBroadcast
            | Op::QuadSwapHorizontal
            | Op::QuadSwapVertical
            | Op::QuadSwapDiagonal => "GL_KHR_shader_subgroup_quad",
            _ => "GL_KHR_shader_subgroup_arithmetic",
        };
        self.printer.extensions.extend([SUBGROUPS, extension]);
        let name = camel_case(op.name().trim_start_matches("subgroup-")).replace("Multiply", "Mul");
        let name = format!("subgroup{name}");
        Expression::call_declared(&name, operands)
    }

    fn interpolate(&mut self, instruction: &Instruction) -> Expression {
        let mut arguments = self.operands(&instruction.operands[1..]);
        let function = match instruction.op {
            Op::InterpolateAtCentroid => "interpolateAtCentroid",
            Op::InterpolateAtSample => "interpolateAtSample",
            _ => {
                let axes = [Expression::literal("1.0".into()), self.printer.y_direction()];
                let offset = arguments.remove(0);
                arguments.push(Expression::binary(offset, "*", Expression::call("vec2", &axes)));
                "interpolateAtOffset"
            }
        };
        arguments.insert(0, Expression::name(self.place(instruction.operands[0]).text));
        Expression::call(function, &arguments)
    }

    /// The bits of `value`, a `from`, as a `to`. Doubles go by way of their words.
    fn bitcast(&mut self, value: Expression, from: Type, to: Type) -> Expression {
        let words = |ty: Type| Type::Vector(Scalar::Uint, 2 * ty.shape().map_or(1, |it| it.1));
        let function = match (from.scalar(), to.scalar()) {
            _ if from == to => return value,
            (Some(Scalar::Double), _) => {
                let halves =
                    self.each_of(value, from, [".x", ".y"], "unpackDouble2x32", words(from));
                return self.bitcast(halves, words(from), to);
            }
            (_, Some(Scalar::Double)) => {
                let value = self.bitcast(value, from, words(to));
                return self.each_of(value, words(to), [".xy", ".zw"], "packDouble2x32", to);
            }
            (Some(Scalar::Float), Some(Scalar::Int)) => "floatBitsToInt",
            (Some(Scalar::Float), _) => "floatBitsToUint",
            (Some(Scalar::Int), Some(Scalar::Float)) => "intBitsToFloat",
            (_, Some(Scalar::Float)) => "uintBitsToFloat",
            _ => return cast(to, value),
        };
        Expression::call(function, &[value])
    }

    /// The `result` of `function`, which takes one double or gives one: of `value`, a `ty`, or of
    /// both its `halves` if there are two doubles.
    fn each_of(
        &mut self,
        value: Expression,
        ty: Type,
        halves: [&str; 2],
        function: &str,
        result: Type,
    ) -> Expression {
        if ty == Type::DOUBLE || result == Type::DOUBLE {
            return Expression::call(function, &[value]);
        }
        let value = self.repeatable(value, ty);
        let halves = halves.map(|half| Expression::call(function, &[value.part(half)]));
        Expression::call(&numeric_type(result), &halves)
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
                let operand = operands[operands.len() - 1];
                if let Some(component) = self.position(subject, operand) {
                    swizzle(&[component])
                } else {
                    let index = self.operand(operand);
                    let index = self.at_run_time(index, self.type_of(operand));
                    if instruction.op == Op::ExtractDynamic {
                        return whole.element(index);
                    }
                    format!("[{}]", index.text)
                }
            }
        };
        if !matches!(instruction.op, Op::Insert | Op::InsertDynamic) {
            return whole.part(&accessor);
        }
        let (part, copy) = (self.operand(operands[1]), self.bind(whole, subject, None));
        self.push(Statement::assign(&(copy.text.clone() + &accessor), &part.text));
        copy
    }
}

fn of_shape(scalar: Scalar, like: Type) -> Type {
    Type::shaped(scalar, like.shape().map_or(1, |(_, width)| width))
}

fn cast(ty: Type, value: Expression) -> Expression {
    Expression::call(&numeric_type(ty), &[value])
}
