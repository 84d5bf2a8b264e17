//! Loads and stores composites part by part, for a target that can't copy them whole.

use super::splice::{Outcome, for_range, splice};
use crate::{Builder, Function, Instruction, Literal, Module, Op, Space, Type, Types, Value};

/// How many elements are copied one by one; more take a loop.
const UNROLLED: u32 = 4;

fn is_aggregate(ty: Type) -> bool {
    matches!(ty, Type::Array(_) | Type::Struct(_))
}

fn is_copy(module: &Module, function: &Function, instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Load | Op::Store)
        && (module.types.as_pointer(module.type_of(function, instruction.operands[0])))
            .is_some_and(|to| to.space.layout().is_some() && is_aggregate(to.pointee))
}

/// Replaces each load and store of a whole array or struct in a buffer. SPIR-V before 1.4
/// can't convert between a type that is laid out and one that is not.
pub fn split_copies(module: &mut Module) {
    for function in module.functions.handles() {
        splice(
            module,
            function,
            |module, function, _, each| is_copy(module, function, each),
            |builder, _, copy| {
                match copy.operands[..] {
                    [pointer, value] => store(builder, pointer, value, |_, ty| is_aggregate(ty)),
                    _ => _ = load(builder, copy.operands[0], copy.ty),
                }
                Outcome::Replaced
            },
        );
    }
}

/// Stores each vector of four doubles by components, in a buffer or a workgroup's memory. NVIDIA's
/// OpenGL driver stores other numbers if it was negated or is an absolute value.
pub fn split_wide_stores(module: &mut Module) {
    fn is_wide(types: &Types, ty: Type) -> bool {
        types.has_part(ty, &|part| matches!(part, Type::Vector(scalar, 4) if scalar.width() == 64))
    }
    let is_wide_store = |module: &Module, function: &Function, _, each: &Instruction| {
        each.op == Op::Store
            && module.types.as_pointer(module.type_of(function, each.operands[0])).is_some_and(
                |to| {
                    matches!(to.space, Space::Storage | Space::Workgroup)
                        && is_wide(&module.types, to.pointee)
                },
            )
    };
    for function in module.functions.handles() {
        splice(module, function, is_wide_store, |builder, _, whole| {
            store(builder, whole.operands[0], whole.operands[1], is_wide);
            Outcome::Replaced
        });
    }
}

fn is_long(builder: &Builder<'_>, ty: Type) -> bool {
    matches!(ty, Type::Array(_)) && builder.module.types.part_count(ty) > Some(UNROLLED)
}

fn part(builder: &mut Builder<'_>, pointer: Value, index: u32) -> Value {
    let index = builder.literal(Literal::Uint(index));
    builder.build(Op::Access, &[pointer, index])
}

fn load(builder: &mut Builder<'_>, pointer: Value, ty: Type) -> Value {
    if !is_aggregate(ty) {
        return builder.build(Op::Load, &[pointer]);
    }
    if is_long(builder, ty) {
        let copy = builder.build_typed(Op::Var, ty, &[]);
        for_elements(builder, ty, [pointer, copy], |builder, element, [from, to]| {
            let value = load(builder, from, element);
            builder.build(Op::Store, &[to, value]);
        });
        return builder.build(Op::Load, &[copy]);
    }
    let count = builder.module.types.part_count(ty).unwrap_or(0);
    let each = |index| {
        let (pointer, ty) = (part(builder, pointer, index), builder.module.types.part(ty, index)?);
        Some(load(builder, pointer, ty))
    };
    let parts: Vec<_> = (0..count).filter_map(each).collect();
    builder.build_typed(Op::Construct, ty, &parts)
}

/// Stores `value`, and each part of it by itself for as long as its type `is_split`.
fn store(
    builder: &mut Builder<'_>,
    pointer: Value,
    value: Value,
    is_split: fn(&Types, Type) -> bool,
) {
    let ty = builder.type_of(value);
    if !is_split(&builder.module.types, ty) {
        builder.build(Op::Store, &[pointer, value]);
    } else if is_long(builder, ty) {
        let copy = builder.build_typed(Op::Var, ty, &[]);
        builder.build(Op::Store, &[copy, value]);
        for_elements(builder, ty, [copy, pointer], |builder, _, [from, to]| {
            let element = builder.build(Op::Load, &[from]);
            store(builder, to, element, is_split);
        });
    } else {
        for index in 0..builder.module.types.part_count(ty).unwrap_or(0) {
            let (pointer, value) = (
                part(builder, pointer, index),
                builder.build_indexed(Op::Extract, &[value], &[index]),
            );
            store(builder, pointer, value, is_split);
        }
    }
}

/// A loop of `body` over the elements of two `arrays` of type `ty`. It is given their type too.
fn for_elements(
    builder: &mut Builder<'_>,
    ty: Type,
    arrays: [Value; 2],
    body: impl FnOnce(&mut Builder<'_>, Type, [Value; 2]),
) {
    let types = &builder.module.types;
    let (element, count) = (types.part(ty, 0).unwrap_or(ty), types.part_count(ty).unwrap_or(0));
    let [first, step] = [0, 1].map(|number| builder.literal(Literal::Uint(number)));
    for_range(builder, first, step, count, |builder, index| {
        let elements = arrays.map(|array| builder.build(Op::Access, &[array, index]));
        body(builder, element, elements);
    });
}
