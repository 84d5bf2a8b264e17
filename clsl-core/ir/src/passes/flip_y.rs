//! Turns clip space upside down, for an API whose y runs the other way from the program's.

use super::splice::before_each_vertex;
use crate::{BuiltIn, Literal, Module, Op, Space};

/// Negates the y of each position as it leaves `module`, the last stage before the rasteriser.
pub fn flip_y(module: &mut Module) {
    let position = module.globals.iter().find(|(_, global)| {
        global.space == Space::Output && global.options.built_in == Some(BuiltIn::Position)
    });
    let Some((position, _)) = position else { return };
    before_each_vertex(module, |builder| {
        let index = builder.literal(Literal::Int(1));
        let y = builder.build(Op::Access, &[position.into(), index]);
        let old = builder.build(Op::Load, &[y]);
        let new = builder.build(Op::Negate, &[old]);
        builder.build(Op::Store, &[y, new]);
    });
}
