//! Clears a workgroup's variables as the shader starts, for a target that leaves them undefined.

use super::splice::{for_range, load_input, prepend};
use crate::{Builder, BuiltIn, Literal, Module, Op, Space, Stage, Type, Value};

fn shared_variables(module: &Module) -> Vec<Value> {
    if !module.globals.items().iter().any(|global| global.space == Space::Workgroup) {
        return Vec::new();
    }
    let (used, all) = (module.used_globals(), module.globals.iter());
    let shared = all.filter(|(at, global)| global.space == Space::Workgroup && used[at.index()]);
    shared.map(|(handle, _)| handle.into()).collect()
}

/// Whether [`zero_shared`] would change `module`.
pub fn has_shared(module: &Module) -> bool {
    !shared_variables(module).is_empty()
}

/// Makes the invocations of `module` share the clearing of each variable, and then wait.
pub fn zero_shared(module: &mut Module) {
    zero(module, shared_variables(module));
}

/// Does the same for a task or a mesh shader on any target, and for a task's payload too. No target
/// clears a payload, and lavapipe ignores the request to clear these stages' variables.
pub fn zero_for_meshes(module: &mut Module) {
    let payload = module.payload().filter(|_| module.stage == Some(Stage::Task));
    zero(module, [shared_variables(module), Vec::from_iter(payload.map(Value::from))].concat());
}

fn zero(module: &mut Module, variables: Vec<Value>) {
    let Some(entry) = module.entry_point.filter(|_| !variables.is_empty()) else { return };
    let (size, constants) = (module.options.workgroup_size, module.workgroup_constants());
    let fixed = size.into_iter().flatten().zip(constants).filter(|it| it.1.is_none());
    let fixed = fixed.map(|(side, _)| side).product();
    prepend(module, entry, |builder| {
        let index = load_input(builder, BuiltIn::LocalInvocationIndex);
        let mut invocations = builder.literal(Literal::Uint(fixed));
        for constant in constants.into_iter().flatten() {
            let side = builder.build(Op::Load, &[constant.into()]);
            invocations = builder.build(Op::Multiply, &[invocations, side]);
        }
        for variable in variables {
            clear(builder, variable, index, invocations);
        }
        builder.build(Op::Barrier, &[]);
    });
}

fn clear(builder: &mut Builder<'_>, pointer: Value, index: Value, invocations: Value) {
    let types = &builder.module.types;
    let mut ty = types.as_pointer(builder.type_of(pointer)).map_or(Type::Void, |to| to.pointee);
    let mut lengths = Vec::new();
    while let Type::Array(array) = ty {
        lengths.extend(types[array].length);
        ty = types[array].element;
    }
    match ty {
        _ if !lengths.is_empty() => {
            let count = lengths.iter().fold(1, |all: u32, &length| all.saturating_mul(length));
            for_range(builder, index, invocations, count, |builder, position| {
                let path = [vec![pointer], indexes(builder, position, &lengths)].concat();
                let (element, zero) = (builder.build(Op::Access, &path), builder.zero(ty));
                builder.build(Op::Store, &[element, zero]);
            });
        }
        Type::Struct(of) => {
            for member in 0..types[of].members.len() as i32 {
                let member = builder.literal(Literal::Int(member));
                let member = builder.build(Op::Access, &[pointer, member]);
                clear(builder, member, index, invocations);
            }
        }
        _ => {
            let first = builder.zero(Type::UINT);
            let is_first = builder.build(Op::Equal, &[index, first]);
            builder.build_when(is_first, |builder| {
                let zero = builder.zero(ty);
                builder.build(Op::Store, &[pointer, zero]);
                builder.build(Op::ExitIf, &[]);
            });
        }
    }
}

/// The index into each of nested arrays of `lengths`, of the element at `position` among all.
fn indexes(builder: &mut Builder<'_>, mut position: Value, lengths: &[u32]) -> Vec<Value> {
    let mut all = Vec::new();
    for &length in lengths[1..].iter().rev() {
        let length = builder.literal(Literal::Uint(length));
        all.push(builder.build(Op::Rem, &[position, length]));
        position = builder.build(Op::Divide, &[position, length]);
    }
    all.push(position);
    all.reverse();
    all
}
