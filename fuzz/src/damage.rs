//! Changes to a module in memory: handles that lead nowhere, blocks that hold themselves, and such.

use clsl_core::Handle;
use clsl_core::ir::{
    BuiltIn, Constant, ConstantData, Detail, Function, Literal, Member, Module, Op, Scalar, Space,
    Stage, Type, Value,
};

use crate::random::Random;

/// A handle of an arena of `length` items, or now and then one past them.
fn handle<T>(length: usize, random: &mut Random) -> Handle<T> {
    Handle::new(if length == 0 || random.one_in(12) { length } else { random.below(length) })
}

fn count(random: &mut Random) -> u32 {
    random.pick(&[0, 0, 1, 1, 2, 2, 3, 4, 5, 31, 64, 1 << 16, 1 << 31, u32::MAX])
}

fn ty(module: &mut Module, random: &mut Random) -> Type {
    let (scalar, size) = (random.pick(Scalar::ALL), random.below(6) as u8);
    match random.below(10) {
        0 => Type::Void,
        1 => Type::Vector(scalar, size),
        2 => Type::Matrix { scalar, columns: size, rows: 1 + random.below(4) as u8 },
        3 => Type::Struct(handle(module.types.structs().len(), random)),
        4 if random.one_in(2) => Type::Array(handle(3, random)),
        4 => Type::Pointer(handle(6, random)),
        5 => {
            let element = ty(module, random);
            module.types.array(element, (size > 0).then(|| count(random)))
        }
        6 => {
            let pointee = ty(module, random);
            module.types.pointer(random.pick(Space::ALL), pointee)
        }
        7 => {
            let members =
                (0..size / 2).map(|_| Member { name: "m".into(), ty: ty(module, random) });
            let members = members.collect();
            module.types.add_struct("damaged", members)
        }
        _ => Type::Scalar(scalar),
    }
}

fn value(module: &mut Module, function: Handle<Function>, random: &mut Random) -> Value {
    let function = &module.functions[function];
    match random.below(8) {
        0 => Value::Parameter(handle::<()>(function.parameters.len(), random).index() as u32),
        1 => Value::Global(handle(module.globals.len(), random)),
        2 => Value::Constant(handle(module.constants.len(), random)),
        3 => {
            let bits = random.pick(&[0, 1, 32, 0x7f80_0000, 0x7fc0_0000, 1 << 31, u64::MAX]);
            module.constant(Literal::from_bits(random.pick(Scalar::ALL), bits)).into()
        }
        4 => {
            let parts = (0..random.below(4)).map(|_| handle(module.constants.len(), random));
            let data = match parts.collect::<Vec<_>>() {
                parts if parts.is_empty() => ConstantData::Zero,
                parts => ConstantData::Parts(parts),
            };
            let ty = ty(module, random);
            module.constants.intern(Constant { ty, data }).into()
        }
        _ => Value::Instruction(handle(function.instructions.len(), random)),
    }
}

/// Makes one change to `module`.
pub fn damage(module: &mut Module, random: &mut Random) {
    match random.below(20) {
        0 => module.stage = Some(random.pick(Stage::ALL)).filter(|_| random.below(8) > 0),
        1 => module.entry_point = Some(handle(module.functions.len(), random)),
        2..=5 if !module.globals.is_empty() => damage_global(module, random),
        _ if !module.functions.is_empty() => damage_function(module, random),
        _ => {}
    }
}

fn damage_global(module: &mut Module, random: &mut Random) {
    let (at, ty) = (Handle::new(random.below(module.globals.len())), ty(module, random));
    let (number, constants) = ((!random.one_in(5)).then(|| count(random)), module.constants.len());
    let global = &mut module.globals[at];
    match random.below(11) {
        0 => global.ty = ty,
        1 => global.space = random.pick(Space::ALL),
        2 => global.options.location = number,
        3 => global.options.group = number,
        4 => global.options.binding = number,
        5 => global.options.sampler = number,
        6 => global.options.specialization = number,
        7 => global.options.built_in = Some(random.pick(BuiltIn::ALL)),
        8 => global.options.initial = Some(handle(constants, random)),
        9 => global.options.patch ^= true,
        _ => module.retype_global(at, ty),
    }
    if random.one_in(2) {
        module.retype_global(at, module.globals[at].ty);
    }
}

fn damage_function(module: &mut Module, random: &mut Random) {
    let (at, functions) =
        (Handle::new(random.below(module.functions.len())), module.functions.len());
    let (ty, value) = (ty(module, random), value(module, at, random));
    let function = &mut module.functions[at];
    let (blocks, instructions) = (function.blocks.len(), function.instructions.len());
    if instructions == 0 {
        return;
    }
    let block = &mut function.blocks[Handle::new(random.below(blocks))].0;
    let (place, last) = (random.below(block.len() + 1), block.len().saturating_sub(1));
    let instruction = &mut function.instructions[Handle::new(random.below(instructions))];
    match (random.below(20), &mut instruction.detail) {
        (0, _) => function.result = ty,
        (1, _) => function.body = handle(blocks, random),
        (2, _) => function.parameters.iter_mut().take(1).for_each(|first| first.ty = ty),
        (3, _) => block.insert(place, handle(instructions, random)),
        (4, _) if place <= last && !block.is_empty() => _ = block.remove(place),
        (5, _) if place < last => block.swap(place, place + 1),
        (6, _) => instruction.ty = ty,
        (7 | 8, _) => instruction.op = random.pick(Op::ALL),
        (9, _) => {
            let signature = instruction.op.signature();
            let alike: Vec<_> = Op::ALL.iter().filter(|op| op.signature() == signature).collect();
            instruction.op = *random.pick(&alike);
        }
        (10, _) => instruction.exact ^= true,
        (11, _) if random.one_in(2) => instruction.operands.push(value),
        (11, _) => {
            instruction.operands =
                instruction.operands.split_last().map_or(&[][..], |it| it.1).into()
        }
        (12..=15, Detail::Indexes(indexes)) => {
            indexes.iter_mut().for_each(|it| *it = count(random))
        }
        (12..=15, Detail::Blocks(both)) => both[random.below(2)] = handle(blocks, random),
        (12..=15, Detail::Callee(callee)) => *callee = handle(functions, random),
        (12..=15, Detail::Text(text)) => *text = (random.pick(&["", "~", "~a~a", "\0%"])).into(),
        (16, detail) => {
            let blocks = Detail::Blocks([(); 2].map(|()| handle(blocks, random)));
            let others = [Detail::None, Detail::Indexes(vec![]), Detail::Callee(at), blocks];
            *detail = random.pick(&others);
        }
        _ => {
            let position = random.below(instruction.operands.len().max(1));
            instruction.operands.iter_mut().skip(position).take(1).for_each(|it| *it = value);
        }
    }
}
