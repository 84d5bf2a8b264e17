//! Gives a workgroup one dimension where it asks for its place among subgroups, as wgpu requires.
//!
//! Its invocations keep their indices, and their ids are computed from those.

use super::splice::{Outcome, load_input, splice};
use crate::{Builder, BuiltIn, Instruction, Literal, Module, Op, Scalar, Space, Type, Value};

const ID: Type = Type::Vector(Scalar::Uint, 3);

/// Whether `module` reads which subgroup an invocation is in, or where in that.
pub fn asks_for_subgroup_ids(module: &Module) -> bool {
    let ids = [BuiltIn::SubgroupId, BuiltIn::SubgroupInvocationId];
    ids.into_iter().any(|id| module.built_in(Space::Input, id).is_some())
}

/// Makes `module`'s workgroup a line of as many invocations, if it reads a subgroup's ids and no
/// specialization constant gives its size.
pub fn line_up_workgroup(module: &mut Module) {
    let find = |built_in| module.built_in(Space::Input, built_in).map(Value::from);
    let asks = asks_for_subgroup_ids(module);
    let is_fixed = module.options.workgroup_constants == [None; 3];
    let size = module.options.workgroup_size.filter(|&[_, y, z]| asks && is_fixed && y * z > 1);
    let Some(size) = size else { return };
    let ids = [BuiltIn::LocalInvocationId, BuiltIn::GlobalInvocationId].map(find);
    module.options.workgroup_size = Some([size.iter().product(), 1, 1]);

    let reads_an_id = |read: &Instruction| {
        read.operands.first().is_some_and(|&pointer| ids.contains(&Some(pointer)))
    };
    for function in module.functions.handles() {
        splice(
            module,
            function,
            |_, _, _, read| reads_an_id(read),
            |builder, _, read| {
                let mut id = local_id(builder, size);
                if Some(read.operands[0]) == ids[1] {
                    let (workgroup, size) = (
                        load_input(builder, BuiltIn::WorkgroupId),
                        size.map(|it| uint(builder, it)),
                    );
                    let size = builder.build_typed(Op::Construct, ID, &size);
                    let corner = builder.build(Op::Multiply, &[workgroup, size]);
                    id = builder.build(Op::Add, &[corner, id]);
                }
                if read.op == Op::Access {
                    let copy = builder.build_typed(Op::Var, ID, &[]);
                    builder.build(Op::Store, &[copy, id]);
                    builder.build(Op::Access, &[copy, read.operands[1]]);
                }
                Outcome::Replaced
            },
        );
    }
}

fn local_id(builder: &mut Builder<'_>, [width, height, _]: [u32; 3]) -> Value {
    let index = load_input(builder, BuiltIn::LocalInvocationIndex);
    let [width, height] = [width, height].map(|side| uint(builder, side));
    let (x, row) =
        (builder.build(Op::Rem, &[index, width]), builder.build(Op::Divide, &[index, width]));
    let (y, z) =
        (builder.build(Op::Rem, &[row, height]), builder.build(Op::Divide, &[row, height]));
    builder.build_typed(Op::Construct, ID, &[x, y, z])
}

fn uint(builder: &mut Builder<'_>, value: u32) -> Value {
    builder.literal(Literal::Uint(value))
}
