//! What belongs to a stage: its built-in inputs, derivatives, barriers and atomics.

use super::Lowering::{Code, Input, Op as Does};
use super::row::{row, special};
use super::signature::Pattern::Is;
use super::signature::*;
use super::{Builtin, Special};
use crate::types::{Element, Ty};
use ir::Stage::{
    self, Compute, Fragment, Geometry, TessellationControl, TessellationEvaluation, Vertex,
};
use ir::{BuiltIn, Literal, Op, Scalar, Space, Type};

const UVEC3: Ty = Ty::Vector(Element::Uint, 3);

macro_rules! input {
    ($name:literal, $built_in:ident, $ty:expr, $stages:expr, $documentation:literal) => {
        row($name, "", $documentation, &[case(ONCE, &[], &[Is($ty)], Input(BuiltIn::$built_in))])
            .only_in(&$stages)
    };
}

macro_rules! derivative {
    ($name:literal, $op:ident, $documentation:literal) => {
        row($name, "value", $documentation, &[unary(SINGLES, Does(Op::$op))]).only_in(&[Fragment])
    };
}

macro_rules! effect {
    ($name:literal, $op:ident, $stages:expr, $documentation:literal) => {
        row($name, "", $documentation, &[case(ONCE, &[], &[], Does(Op::$op))]).only_in($stages)
    };
}

const fn atomic(
    name: &'static str,
    lambda_list: &'static str,
    op: Op,
    documentation: &'static str,
) -> Builtin {
    special(name, lambda_list, documentation, Special::Atomic(op))
}

const fn interpolation(
    name: &'static str,
    lambda_list: &'static str,
    op: Op,
    documentation: &'static str,
) -> Builtin {
    special(name, lambda_list, documentation, Special::Interpolate(op)).only_in(&[Fragment])
}

const fn output(
    name: &'static str,
    lambda_list: &'static str,
    built_in: BuiltIn,
    documentation: &'static str,
) -> Builtin {
    special(name, lambda_list, documentation, Special::SetOutput(built_in))
}

/// The stages that may hand vertices to the rasteriser.
const PLACING: &[Stage] = &[Vertex, TessellationEvaluation, Geometry];

pub(super) const ROWS: &[Builtin] = &[
    input!("vertex-index", VertexIndex, Ty::UINT, [Vertex], "The number of this vertex."),
    input!("instance-index", InstanceIndex, Ty::UINT, [Vertex], "The number of this instance."),
    input!("invocation-id", InvocationId, Ty::INT, [TessellationControl, Geometry], "Which of the patch's or primitive's invocations this is."),
    input!(
        "primitive-id",
        PrimitiveId,
        Ty::INT,
        [TessellationControl, TessellationEvaluation, Geometry, Fragment],
        "The number of this patch or primitive. In a fragment shader it needs the feature of geometry shaders."
    ),
    input!("tessellation-coord", TessellationCoord, Ty::VEC3, [TessellationEvaluation], "Where in the domain this vertex is."),
    input!("fragment-coord", FragmentCoord, Ty::VEC4, [Fragment], "This fragment's position in pixels from the top left, its depth, and one over its w."),
    input!("front-facing-p", FrontFacing, Ty::BOOL, [Fragment], "Whether the primitive faces the viewer."),
    input!("helper-invocation-p", HelperInvocation, Ty::BOOL, [Fragment], "Whether this fragment runs only for its quad's derivatives, as after `discard`."),
    input!("point-coord", PointCoord, Ty::VEC2, [Fragment], "Where in its point this fragment is, from 0 to 1."),
    input!("sample-index", SampleIndex, Ty::UINT, [Fragment], "The number of this sample. Reading it makes the shader run for each."),
    input!("sample-position", SamplePosition, Ty::VEC2, [Fragment], "Where in its pixel this sample is. Reading it makes the shader run for each."),
    row("sample-mask", "", "A bit for each sample that this fragment covers.", &[case(ONCE, &[], &[Is(Ty::UINT)], Code(|e, _| {
        let ty = e.module.types.array(Type::UINT, Some(1));
        let operands = [e.built_in(BuiltIn::SampleMask, Space::Input, ty), e.literal(Literal::Int(0))];
        let word = e.op(Op::Access, operands);
        e.op(Op::Load, [word])
    }))])
    .only_in(&[Fragment]),
    input!("global-invocation-id", GlobalInvocationId, UVEC3, [Compute], "This invocation's position in the whole dispatch."),
    input!("local-invocation-id", LocalInvocationId, UVEC3, [Compute], "This invocation's position in its workgroup."),
    input!("local-invocation-index", LocalInvocationIndex, Ty::UINT, [Compute], "That position as one number, x running fastest."),
    input!("workgroup-id", WorkgroupId, UVEC3, [Compute], "This workgroup's position in the dispatch."),
    input!("workgroup-count", WorkgroupCount, UVEC3, [Compute], "How many workgroups the dispatch has along each axis."),
    row("workgroup-size", "", "The shader's `:workgroup-size`.", &[case(ONCE, &[], &[Is(UVEC3)], Code(|e, _| {
        let size = e.module.options.workgroup_size.unwrap_or([1; 3]).map(|side| e.literal(Literal::Uint(side)));
        e.construct(Type::Vector(Scalar::Uint, 3), &size)
    }))])
    .only_in(&[Compute]),
    special("input-position", "index", "The position that the stage before gave a vertex of the patch or primitive.", Special::InputPosition)
        .only_in(&[TessellationControl, TessellationEvaluation, Geometry]),
    special(
        "set-tessellation-levels",
        "outer inner",
        "Says how finely to divide the patch: a `:vec4` for its edges and a `:vec2` for its inside. \
         Every invocation of the patch must set the same levels.",
        Special::SetTessellationLevels,
    )
    .only_in(&[TessellationControl]),
    special(
        "emit-vertex",
        "position &rest values",
        "Adds a vertex to the strip, with values for the fragment shader. Past `:max-vertices` it does nothing.",
        Special::EmitVertex,
    )
    .only_in(&[Geometry]),
    effect!("end-primitive", EndPrimitive, &[Geometry], "Ends the strip, so that the next vertex starts another."),
    output("set-point-size", "size", BuiltIn::PointSize, "Says how many pixels wide the vertex is as a point, in place of 1.")
        .only_in(PLACING),
    output(
        "set-clip-distances",
        "distance &rest more",
        BuiltIn::ClipDistances,
        "Gives the vertex's distances from up to 8 planes. What is interpolated to a negative one is not drawn.",
    )
    .only_in(PLACING),
    output("set-fragment-depth", "depth", BuiltIn::FragmentDepth, "Gives the depth to test and write, from 0 to 1, in place of the fragment's own.")
        .only_in(&[Fragment]),
    output("set-sample-mask", "mask", BuiltIn::SampleMask, "Leaves out the samples whose bits of the `:uint` are 0.").only_in(&[Fragment]),
    effect!("discard", Discard, &[Fragment], "Makes this fragment draw and write nothing. It runs on, so derivatives after it still hold."),
    derivative!("dfdx", Dfdx, "The change in `value` from this fragment to the next on the right."),
    derivative!("dfdy", Dfdy, "The change in `value` from this fragment to the next below."),
    derivative!("fwidth", Fwidth, "The sum of the magnitudes of `dfdx` and `dfdy`: a pixel's size in `value`'s units."),
    derivative!("dfdx-fine", DfdxFine, "`dfdx`, taken in this fragment's own row of its quad."),
    derivative!("dfdy-fine", DfdyFine, "`dfdy`, taken in this fragment's own column of its quad."),
    derivative!("fwidth-fine", FwidthFine, "`fwidth`, of the fine derivatives."),
    derivative!("dfdx-coarse", DfdxCoarse, "`dfdx`, taken once for the whole quad."),
    derivative!("dfdy-coarse", DfdyCoarse, "`dfdy`, taken once for the whole quad."),
    derivative!("fwidth-coarse", FwidthCoarse, "`fwidth`, of the coarse derivatives."),
    interpolation("interpolate-at-centroid", "input", Op::InterpolateAtCentroid, "An input of floats, or a part of one, at a point that both pixel and primitive cover."),
    interpolation("interpolate-at-sample", "input sample", Op::InterpolateAtSample, "An input at one of the pixel's samples."),
    interpolation("interpolate-at-offset", "input offset", Op::InterpolateAtOffset, "An input at a `:vec2` offset, in pixels, from the pixel's centre."),
    effect!("barrier", Barrier, &[Compute], "Waits for the whole workgroup, so that each invocation sees what the others wrote. All must reach it."),
    effect!("memory-barrier", MemoryBarrier, Stage::ALL, "Orders this invocation's reads and writes of all memory."),
    effect!("memory-barrier-buffer", MemoryBarrierBuffer, Stage::ALL, "Orders its reads and writes of storage buffers."),
    effect!("memory-barrier-image", MemoryBarrierImage, Stage::ALL, "Orders its reads and writes of storage images."),
    effect!("memory-barrier-shared", MemoryBarrierShared, &[Compute], "Orders its reads and writes of shared variables."),
    effect!("group-memory-barrier", GroupMemoryBarrier, &[Compute], "Orders its reads and writes of all memory, as its workgroup sees them."),
    atomic(
        "atomic-incf",
        "place &optional delta",
        Op::AtomicAdd,
        "Adds `delta`, or 1, to an integer of a storage buffer or a shared variable in one step, and gives what it held before. \
         Out of range, each atomic changes nothing and gives 0.",
    ),
    atomic("atomic-decf", "place &optional delta", Op::AtomicSubtract, "Subtracts likewise."),
    atomic("atomic-min", "place integer", Op::AtomicMin, "Stores the lesser of the two, and gives what `place` held."),
    atomic("atomic-max", "place integer", Op::AtomicMax, "Stores the greater of the two, and gives what `place` held."),
    atomic("atomic-logand", "place integer", Op::AtomicAnd, "Stores the `logand` of the two, and gives what `place` held."),
    atomic("atomic-logior", "place integer", Op::AtomicOr, "Stores the `logior` of the two, and gives what `place` held."),
    atomic("atomic-logxor", "place integer", Op::AtomicXor, "Stores the `logxor` of the two, and gives what `place` held."),
    atomic("atomic-exchange", "place new", Op::AtomicExchange, "Stores `new`, and gives what `place` held."),
    atomic("compare-and-swap", "place old new", Op::AtomicCompareExchange, "Stores `new` if `place` holds `old`, and gives what it held."),
    atomic("atomic-load", "place", Op::AtomicLoad, "What `place` holds, which other invocations may be changing."),
    atomic("atomic-store", "place new", Op::AtomicStore, "Stores `new`, and gives it."),
    special(
        "workgroup-uniform-load",
        "place",
        "Waits for the whole workgroup, and gives each the scalar or vector at one place of a shared variable. \
         It is known to be the same for all, so it may decide whether a `barrier` runs.",
        Special::WorkgroupUniformLoad,
    )
    .only_in(&[Compute]),
];
