//! Turns clip space upside down, for an API whose y runs the other way from the program's.

use super::splice::{Outcome, at_each_mesh_vertex, before_each_vertex};
use crate::{BuiltIn, Literal, Module, Op, Space, Stage};

/// Negates the y of each position as it leaves `module`, the last stage before the rasteriser.
pub fn flip_y(module: &mut Module) {
    if module.stage == Some(Stage::Mesh) {
        return at_each_mesh_vertex(module, |builder, _, [pointer, position]| {
            let old = builder.build_indexed(Op::Extract, &[position], &[1]);
            let new = builder.build(Op::Negate, &[old]);
            let flipped = builder.build_indexed(Op::Insert, &[position, new], &[1]);
            builder.build(Op::Store, &[pointer, flipped]);
            Outcome::Replaced
        });
    }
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
