//! Gives points their size, which Vulkan 1.3 requires of the stage that hands them to the
//! rasteriser.

use super::splice::{Outcome, at_each_mesh_vertex, before_each_vertex};
use crate::{
    BuiltIn, Global, GlobalOptions, Literal, Module, Op, OutputPrimitive, Space, Stage, Type,
};
use base::source::Span;

/// Whether `module`, as the last stage before the rasteriser, may give it points. For a vertex
/// shader that is the pipeline's choice.
pub fn may_give_points(module: &Module) -> bool {
    module.stage == Some(Stage::Vertex)
        || module.options.point_mode
        || module.options.output == Some(OutputPrimitive::Points)
}

/// Makes each vertex that leaves `module`, which sets no size of its own, one pixel wide.
pub fn size_points(module: &mut Module) {
    let is_mesh = module.stage == Some(Stage::Mesh);
    let ty = if is_mesh {
        module.types.array(Type::FLOAT, module.options.max_vertices)
    } else {
        Type::FLOAT
    };
    let size = module.add_global(Global {
        // No name of the language has a space.
        name: "point size".into(),
        space: Space::Output,
        ty,
        options: GlobalOptions { built_in: Some(BuiltIn::PointSize), ..GlobalOptions::default() },
        span: Span::NONE,
    });
    if is_mesh {
        return at_each_mesh_vertex(module, |builder, index, _| {
            let (own, one) = (
                builder.build(Op::Access, &[size.into(), index]),
                builder.literal(Literal::Float(1.0)),
            );
            builder.build(Op::Store, &[own, one]);
            Outcome::Kept
        });
    }
    before_each_vertex(module, |builder| {
        let one = builder.literal(Literal::Float(1.0));
        builder.build(Op::Store, &[size.into(), one]);
    });
}
