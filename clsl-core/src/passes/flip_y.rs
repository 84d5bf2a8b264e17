//! Turns clip space upside down, for an API whose y runs the other way from the program's.

use super::splice::{Outcome, splice};
use crate::ir::{BuiltIn, Literal, Module, Op, Space, Stage};

/// Negates the y of each position as it leaves `module`, the last stage before the rasteriser.
pub fn flip_y(module: &mut Module) {
    let position = module.globals.iter().find(|(_, global)| {
        global.space == Space::Output && global.options.built_in == Some(BuiltIn::Position)
    });
    let Some((position, _)) = position else { return };
    let (functions, leaves): (Vec<_>, _) = match module.stage {
        Stage::Geometry => (module.functions.handles().collect(), Op::EmitVertex),
        _ => (module.entry_point.into_iter().collect(), Op::Return),
    };
    for function in functions {
        splice(
            module,
            function,
            |_, _, instruction| instruction.op == leaves,
            |builder, _| {
                let index = builder.literal(Literal::Int(1));
                let y = builder.build(Op::Access, &[position.into(), index]);
                let old = builder.build(Op::Load, &[y]);
                let new = builder.build(Op::Negate, &[old]);
                builder.build(Op::Store, &[y, new]);
                Outcome::Kept
            },
        );
    }
}
