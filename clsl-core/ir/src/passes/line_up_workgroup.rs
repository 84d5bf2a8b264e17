//! Gives a workgroup one dimension where it asks for its place among subgroups, as wgpu requires.
//!
//! Its invocations keep their indices, and their ids are computed from those.

use super::splice::{Outcome, splice};
use crate::{
    Builder, BuiltIn, Global, GlobalOptions, Instruction, Literal, Module, Op, Scalar, Space, Type,
    Value,
};
use base::source::Span;

const ID: Type = Type::Vector(Scalar::Uint, 3);

/// Makes `module`'s workgroup a line of as many invocations, if it reads a subgroup's ids.
pub fn line_up_workgroup(module: &mut Module) {
    let find = |built_in| module.built_in(Space::Input, built_in).map(Value::from);
    let asks = find(BuiltIn::SubgroupId).or(find(BuiltIn::SubgroupInvocationId)).is_some();
    let size = module.options.workgroup_size.filter(|&[_, y, z]| asks && y * z > 1);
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
                    let (workgroup, size) =
                        (load(builder, BuiltIn::WorkgroupId, ID), size.map(|it| uint(builder, it)));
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
    let index = load(builder, BuiltIn::LocalInvocationIndex, Type::UINT);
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

/// Reads an input, which is declared if it is not yet.
fn load(builder: &mut Builder<'_>, built_in: BuiltIn, ty: Type) -> Value {
    let input = builder.module.built_in(Space::Input, built_in).unwrap_or_else(|| {
        builder.module.add_global(Global {
            // No name of the language has a space.
            name: built_in.name().replace('-', " ").into(),
            space: Space::Input,
            ty,
            options: GlobalOptions { built_in: Some(built_in), ..GlobalOptions::default() },
            span: Span::NONE,
        })
    });
    builder.build(Op::Load, &[input.into()])
}
