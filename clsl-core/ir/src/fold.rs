//! The builder's folding: a value that stands for an instruction, on every GPU. Instructions
//! that come here are well typed.

use super::meaning::{self, Bits};
use super::{
    Constant, Detail, Function, Instruction, Literal, Module, Op, Scalar, Signature, Type, Value,
};
use base::arena::Handle;
use base::few::Few;

/// Inserting into a longer array of zeros would spell out every element.
const LONGEST_FOLDED_INSERT: u32 = 4096;

pub(super) fn fold(
    module: &mut Module,
    function: Handle<Function>,
    instruction: &Instruction,
) -> Option<Value> {
    let operands = &*instruction.operands;
    if !operands.is_empty()
        && operands.iter().all(|operand| matches!(operand, Value::Constant(_)))
        && let Some(constant) = constant_result(module, instruction)
    {
        return Some(constant.into());
    }
    let boolean = |value| match module.literal(value) {
        Some(Literal::Bool(truth)) => Some(truth),
        _ => None,
    };
    match (instruction.op, operands, &instruction.detail) {
        (Op::Select, &[condition, a, b], _) => {
            let picks = module.components(condition)?;
            let first = picks[0];
            picks.iter().all(|&pick| pick == first).then_some(if first.bits() == 1 { a } else { b })
        }
        (Op::And | Op::Or, &[a, b], _) => {
            let (constant, other) = if a.constant().is_some() { (a, b) } else { (b, a) };
            Some(if boolean(constant)? == (instruction.op == Op::And) { other } else { constant })
        }
        (Op::Construct, &[only], _) => {
            (module.type_of(&module.functions[function], only) == instruction.ty).then_some(only)
        }
        (Op::Extract, &[whole], Detail::Indexes(indexes)) => {
            // The maker may be ill typed, which the verifier will report.
            let part = part_at_hand(module, function, whole, indexes)?;
            (module.type_of(&module.functions[function], part) == instruction.ty).then_some(part)
        }
        _ => None,
    }
}

/// The operand of a `:construct` or `:splat` that `indexes` lead to.
fn part_at_hand(
    module: &mut Module,
    function: Handle<Function>,
    mut whole: Value,
    indexes: &[u32],
) -> Option<Value> {
    for &index in indexes {
        let mut index = index;
        // A vector may be made of vectors, which are then searched in turn.
        whole = loop {
            let function = &module.functions[function];
            let maker = match whole {
                Value::Constant(constant) => break module.constant_part(constant, index)?.into(),
                Value::Instruction(handle) => &function.instructions[handle],
                _ => return None,
            };
            match (maker.op, maker.ty) {
                (Op::Splat, _) => break *maker.operands.first()?,
                (Op::Construct, Type::Vector(..)) => {}
                (Op::Construct, _) => break *maker.operands.get(index as usize)?,
                _ => return None,
            }
            let width = |part| module.type_of(function, part).shape().map_or(1, |of| of.1.into());
            whole = *maker.operands.iter().find(|&&part| {
                index.checked_sub(width(part)).map(|further| index = further).is_none()
            })?;
            if width(whole) == 1 {
                break whole;
            }
        };
    }
    Some(whole)
}

fn constant_result(module: &mut Module, instruction: &Instruction) -> Option<Handle<Constant>> {
    let Instruction { op, ty, ref operands, ref detail, .. } = *instruction;
    let first = operands[0].constant()?;
    let position = |module: &Module, value| module.literal(value)?.integer()?.try_into().ok();
    match (op, detail) {
        (Op::Splat, _) => Some(module.composite(ty, vec![first; ty.shape()?.1.into()])),
        (Op::Construct, _) if module.types.part_count(ty) == Some(operands.len() as u32) => {
            Some(module.composite(ty, operands.iter().filter_map(|part| part.constant()).collect()))
        }
        (Op::Extract, Detail::Indexes(indexes)) => {
            indexes.iter().try_fold(first, |whole, &index| module.constant_part(whole, index))
        }
        (Op::Insert, Detail::Indexes(indexes)) => {
            inserted(module, first, operands[1].constant()?, indexes)
        }
        (Op::ExtractDynamic, _) => module.constant_part(first, position(module, operands[1])?),
        (Op::InsertDynamic, _) => {
            inserted(module, first, operands[1].constant()?, &[position(module, operands[2])?])
        }
        _ => {
            let operands: Option<Vec<_>> =
                operands.iter().map(|&operand| module.components(operand)).collect();
            let (scalar, width) = ty.shape()?;
            let bits = components(instruction, &operands?, scalar, width.into())?;
            let literals = bits.into_iter().map(|bits| Literal::from_bits(scalar, bits));
            let parts: Vec<_> = literals.map(|literal| module.constant(literal)).collect();
            Some(if width == 1 { parts[0] } else { module.composite(ty, parts) })
        }
    }
}

fn inserted(
    module: &mut Module,
    whole: Handle<Constant>,
    value: Handle<Constant>,
    indexes: &[u32],
) -> Option<Handle<Constant>> {
    let Some((&index, rest)) = indexes.split_first() else { return Some(value) };
    let ty = module.constants[whole].ty;
    let count = module.types.part_count(ty).filter(|&count| count <= LONGEST_FOLDED_INSERT)?;
    let mut parts: Vec<_> =
        (0..count).map(|each| module.constant_part(whole, each)).collect::<Option<_>>()?;
    let part = parts.get_mut(index as usize)?;
    *part = inserted(module, *part, value, rest)?;
    Some(module.composite(ty, parts))
}

/// The components of a scalar or vector result, from those of scalar or vector operands.
fn components(
    instruction: &Instruction,
    operands: &[Few<Literal>],
    to: Scalar,
    width: usize,
) -> Option<Vec<Bits>> {
    let (op, first) = (instruction.op, &operands[0]);
    let from = first[0].scalar();
    let at = |operand: usize, index: usize| {
        operands.get(operand).map_or(0, |parts| parts[index.min(parts.len() - 1)].bits())
    };
    let each = 0..width;
    match (op.signature(), &instruction.detail) {
        (Signature::Construct, _) => Some(operands.iter().flatten().map(|x| x.bits()).collect()),

        (Signature::Swizzle, Detail::Indexes(indexes)) => {
            Some(indexes.iter().map(|&index| at(0, index as usize)).collect())
        }
        (Signature::Select, _) => Some(each.map(|i| at(2 - at(0, i) as usize, i)).collect()),
        (Signature::Bitcast, _) => {
            let (bits, mut result): (Vec<_>, _) =
                (first.iter().map(|x| x.bits()).collect(), vec![0; width]);
            meaning::bitcast(from, to, &bits, &mut result);
            Some(result)
        }
        (Signature::Convert, _) => first.iter().map(|&x| exact_conversion(x, to)).collect(),
        _ if from.is_float() => None,
        (Signature::Quantifier, _) => {
            let join = meaning::componentwise(op, from)?;
            Some(vec![first.iter().try_fold(at(0, 0), |all, x| join(all, x.bits(), 0))?])
        }
        (Signature::Same(..) | Signature::Test(..), _) => {
            let compute = meaning::componentwise(op, from)?;
            each.map(|i| compute(at(0, i), at(1, i), at(2, i))).collect()
        }
        _ => None,
    }
}

/// The conversion, unless it rounds or meets a subnormal float, where GPUs differ.
fn exact_conversion(literal: Literal, to: Scalar) -> Option<Bits> {
    let bits = meaning::conversion(literal.scalar(), to)(literal.bits(), 0, 0)?;
    let result = Literal::from_bits(to, bits);
    let subnormal = |x| match x {
        Literal::Float(x) => x.is_subnormal(),
        Literal::Half(bits) => matches!(bits & 0x7fff, 1..0x400),
        _ => false,
    };
    let same = meaning::number(result) == meaning::number(literal);
    (to.is_integer() || (same && !subnormal(literal) && !subnormal(result))).then_some(bits)
}
