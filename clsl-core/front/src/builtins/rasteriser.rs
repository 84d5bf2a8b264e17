//! The inputs and outputs that not every device has: views, layers, draw parameters, barycentrics
//! and shading rates. Also what a mesh shader outputs.

use super::Lowering::Code;
use super::row::{row, special};
use super::signature::Pattern::Is;
use super::signature::*;
use super::stages::{input, output};
use super::{Builtin, Emitter, Special};
use crate::types::{Element, Ty};
use ir::{BuiltIn, Op, Scalar, Space, Stage, Type, Value};

pub(super) const ROWS: &[Builtin] = &[
    input!(
        "view-index",
        ViewIndex,
        Ty::UINT,
        "The index of the view being drawn in a multiview pass, as a `:uint`."
    ),
    input!(
        "draw-index",
        DrawIndex,
        Ty::UINT,
        "The index of this draw in a multi-draw command, as a `:uint`."
    ),
    input!(
        "base-vertex",
        BaseVertex,
        Ty::INT,
        "The `:int` that an indexed draw adds to each index, or any other draw's first vertex."
    ),
    input!(
        "base-instance",
        BaseInstance,
        Ty::UINT,
        "The first instance of this draw, as a `:uint`."
    ),
    input!("layer", Layer, Ty::INT, "The layer that this fragment is drawn into, as an `:int`."),
    input!(
        "viewport-index",
        ViewportIndex,
        Ty::INT,
        "The viewport that this fragment is drawn through, as an `:int`."
    ),
    input!(
        "barycentrics",
        Barycentrics,
        Ty::VEC3,
        "The weights of the primitive's vertices at this fragment, corrected for perspective."
    ),
    input!(
        "linear-barycentrics",
        LinearBarycentrics,
        Ty::VEC3,
        "The weights of the primitive's vertices at this fragment, in screen space."
    ),
    row(
        "shading-rate",
        "",
        "The width and height of this fragment in pixels, as a `:uvec2`.",
        &[case(ONCE, &[], &[Is(Ty::Vector(Element::Uint, 2))], Code(fragment_size))],
    )
    .only_in(&[Stage::Fragment]),
    output(
        "set-layer",
        "layer",
        BuiltIn::Layer,
        "Chooses the layer of the render targets that the primitive is drawn into. The default is \
         0. Every vertex of a primitive must choose the same one.",
    ),
    output(
        "set-viewport-index",
        "index",
        BuiltIn::ViewportIndex,
        "Chooses the viewport that the primitive is drawn through. The default is 0. Every vertex \
         of a primitive must choose the same one.",
    ),
    output(
        "set-shading-rate",
        "size",
        BuiltIn::ShadingRate,
        "Asks for the primitive's fragments to be a `:uvec2` of pixels wide and high. Each side is \
         rounded down to 1, 2 or 4. The default is 1 by 1.",
    ),
    special(
        "emit-mesh",
        "vertex-count primitive-count vertex-function primitive-function",
        "Outputs the workgroup's mesh, and ends the shader. `vertex-function` takes a vertex's \
         index, and returns its position and then values for the fragment shader. \
         `primitive-function` takes a primitive's index, and returns the indices of its vertices \
         and then more values. Whatever is past `:max-vertices` or `:max-primitives` is dropped. \
         Every invocation must reach it, with the same counts.",
        Special::EmitMesh,
    )
    .only_in(&[Stage::Mesh]),
    output(
        "set-culled",
        "test",
        BuiltIn::Culled,
        "Drops the primitive that `emit-mesh` is asking for, if `test` is true.",
    ),
];

fn fragment_size(e: &mut Emitter, _: &[Value]) -> Value {
    let rate = e.input(BuiltIn::ShadingRate);
    let logarithms = [e.with(Op::ShiftRight, rate, 2), e.with(Op::Logand, rate, 3)];
    let logarithms = e.construct(Type::Vector(Scalar::Uint, 2), &logarithms);
    let ones = e.number(logarithms, 1);
    e.op(Op::ShiftLeft, [ones, logarithms])
}
