//! What belongs to a stage: its built-in inputs, derivatives, barriers and atomics.

use super::Lowering::{Code, Op as Does};
use super::row::{row, special};
use super::signature::Pattern::Is;
use super::signature::*;
use super::{Builtin, Special};
use crate::types::{Element, Ty};
use ir::Stage::{
    self, Fragment, Geometry, Mesh, TessellationControl, TessellationEvaluation, Vertex,
};
use ir::{BuiltIn, Literal, Op, Scalar, Space, Type};

pub(super) const UVEC3: Ty = Ty::Vector(Element::Uint, 3);

/// The row of a built-in input, for every stage that has it unless some are named.
macro_rules! input {
    ($name:literal, $built_in:ident, $ty:expr, $documentation:literal) => {
        input!($name, $built_in, $ty, BuiltIn::$built_in.stages(Space::Input), $documentation)
    };
    ($name:literal, $built_in:ident, $ty:expr, $stages:expr, $documentation:literal) => {
        row(
            $name,
            "",
            $documentation,
            &[case(ONCE, &[], &[Is($ty)], super::Lowering::Input(BuiltIn::$built_in))],
        )
        .only_in(&$stages)
    };
}
pub(super) use input;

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

/// The row of a built-in output, for every stage that has it.
pub(super) const fn output(
    name: &'static str,
    lambda_list: &'static str,
    built_in: BuiltIn,
    documentation: &'static str,
) -> Builtin {
    special(name, lambda_list, documentation, Special::SetOutput(built_in))
        .only_in(built_in.stages(Space::Output))
}

/// The stages that may hand vertices to the rasteriser.
const PLACING: &[Stage] = &[Vertex, TessellationEvaluation, Geometry, Mesh];

pub(super) const ROWS: &[Builtin] = &[
    input!(
        "vertex-index",
        VertexIndex,
        Ty::UINT,
        [Vertex],
        "The index of this vertex, as a `:uint`."
    ),
    input!(
        "instance-index",
        InstanceIndex,
        Ty::UINT,
        [Vertex],
        "The index of this instance, as a `:uint`."
    ),
    input!(
        "invocation-id",
        InvocationId,
        Ty::INT,
        [TessellationControl, Geometry],
        "The index of this invocation within its patch or primitive."
    ),
    input!(
        "primitive-id",
        PrimitiveId,
        Ty::INT,
        [TessellationControl, TessellationEvaluation, Geometry, Fragment],
        "The index of this patch or primitive. In a fragment shader, it needs the device feature \
         for geometry shaders."
    ),
    input!(
        "tessellation-coord",
        TessellationCoord,
        Ty::VEC3,
        [TessellationEvaluation],
        "The coordinates of this vertex in the tessellation domain."
    ),
    input!(
        "fragment-coord",
        FragmentCoord,
        Ty::VEC4,
        [Fragment],
        "A `:vec4`: this fragment's position in pixels from the top left, its depth, and 1/w."
    ),
    input!(
        "front-facing-p",
        FrontFacing,
        Ty::BOOL,
        [Fragment],
        "Whether the primitive faces the viewer."
    ),
    input!(
        "helper-invocation-p",
        HelperInvocation,
        Ty::BOOL,
        [Fragment],
        "Whether this fragment is running only to provide derivatives for its quad, as it does \
         after `discard`."
    ),
    input!(
        "point-coord",
        PointCoord,
        Ty::VEC2,
        [Fragment],
        "This fragment's position within its point, from 0 to 1."
    ),
    input!(
        "sample-index",
        SampleIndex,
        Ty::UINT,
        [Fragment],
        "The index of this sample. Reading it makes the shader run once per sample."
    ),
    input!(
        "sample-position",
        SamplePosition,
        Ty::VEC2,
        [Fragment],
        "This sample's position within its pixel. Reading it makes the shader run once per sample."
    ),
    row(
        "sample-mask",
        "",
        "A mask with one bit set for each sample that this fragment covers.",
        &[case(
            ONCE,
            &[],
            &[Is(Ty::UINT)],
            Code(|e, _| {
                let ty = e.module.types.array(Type::UINT, Some(1));
                let operands =
                    [e.built_in(BuiltIn::SampleMask, Space::Input, ty), e.literal(Literal::Int(0))];
                let word = e.op(Op::Access, operands);
                e.op(Op::Load, [word])
            }),
        )],
    )
    .only_in(&[Fragment]),
    input!(
        "global-invocation-id",
        GlobalInvocationId,
        UVEC3,
        *Stage::WITH_WORKGROUPS,
        "This invocation's position in the whole dispatch, as a `:uvec3`."
    ),
    input!(
        "local-invocation-id",
        LocalInvocationId,
        UVEC3,
        *Stage::WITH_WORKGROUPS,
        "This invocation's position in its workgroup, as a `:uvec3`."
    ),
    input!(
        "local-invocation-index",
        LocalInvocationIndex,
        Ty::UINT,
        *Stage::WITH_WORKGROUPS,
        "This invocation's position in its workgroup as a single `:uint`, with x varying fastest."
    ),
    input!(
        "workgroup-id",
        WorkgroupId,
        UVEC3,
        *Stage::WITH_WORKGROUPS,
        "This workgroup's position in the dispatch, as a `:uvec3`."
    ),
    input!(
        "workgroup-count",
        WorkgroupCount,
        UVEC3,
        *Stage::WITH_WORKGROUPS,
        "The number of workgroups along each axis of the dispatch, as a `:uvec3`."
    ),
    row(
        "workgroup-size",
        "",
        "The shader's `:workgroup-size`.",
        &[case(
            ONCE,
            &[],
            &[Is(UVEC3)],
            Code(|e, _| {
                let size = e.module.options.workgroup_size.unwrap_or([1; 3]);
                let constants = e.module.workgroup_constants();
                let size = [0, 1, 2].map(|axis| match constants[axis] {
                    Some(constant) => e.op(Op::Load, [constant.into()]),
                    None => e.literal(Literal::Uint(size[axis])),
                });
                e.construct(Type::Vector(Scalar::Uint, 3), &size)
            }),
        )],
    )
    .only_in(Stage::WITH_WORKGROUPS),
    special(
        "input-position",
        "index",
        "The position that the previous stage output for one vertex of the patch or primitive.",
        Special::InputPosition,
    )
    .only_in(&[TessellationControl, TessellationEvaluation, Geometry]),
    special(
        "set-tessellation-levels",
        "outer inner",
        "Sets how finely to subdivide the patch, with a `:vec4` for its edges and a `:vec2` for \
         its interior. Every invocation of the patch must set the same levels.",
        Special::SetTessellationLevels,
    )
    .only_in(&[TessellationControl]),
    special(
        "emit-vertex",
        "position &rest values",
        "Adds a vertex to the current strip, with values for the fragment shader. Beyond \
         `:max-vertices` it does nothing.",
        Special::EmitVertex,
    )
    .only_in(&[Geometry]),
    effect!(
        "end-primitive",
        EndPrimitive,
        &[Geometry],
        "Ends the strip, so that the next vertex starts another."
    ),
    output(
        "set-point-size",
        "size",
        BuiltIn::PointSize,
        "Sets the size in pixels of the vertex when it is drawn as a point. The default is 1.",
    )
    .only_in(PLACING),
    output(
        "set-clip-distances",
        "distance &rest more",
        BuiltIn::ClipDistances,
        "Sets the vertex's distances from up to 8 clip planes. Nothing is drawn where an \
         interpolated distance is negative.",
    )
    .only_in(PLACING),
    output(
        "set-fragment-depth",
        "depth",
        BuiltIn::FragmentDepth,
        "Replaces the depth that is tested and written for this fragment with a value from 0 to 1.",
    )
    .only_in(&[Fragment]),
    output(
        "set-sample-mask",
        "mask",
        BuiltIn::SampleMask,
        "Discards the samples whose bits in the `:uint` mask are 0.",
    )
    .only_in(&[Fragment]),
    effect!(
        "discard",
        Discard,
        &[Fragment],
        "Stops this fragment from drawing or writing anything. It keeps running, so later \
         derivatives are still correct."
    ),
    derivative!(
        "dfdx",
        Dfdx,
        "The change in `value` from this fragment to the next one on the right."
    ),
    derivative!("dfdy", Dfdy, "The change in `value` from this fragment to the next one below."),
    derivative!(
        "fwidth",
        Fwidth,
        "The sum of the absolute values of `dfdx` and `dfdy`, which is about the size of a pixel \
         in the units of `value`."
    ),
    derivative!("dfdx-fine", DfdxFine, "`dfdx`, computed in this fragment's own row of its quad."),
    derivative!(
        "dfdy-fine",
        DfdyFine,
        "`dfdy`, computed in this fragment's own column of its quad."
    ),
    derivative!("fwidth-fine", FwidthFine, "`fwidth`, computed from the fine derivatives."),
    derivative!("dfdx-coarse", DfdxCoarse, "`dfdx`, computed once for the whole quad."),
    derivative!("dfdy-coarse", DfdyCoarse, "`dfdy`, computed once for the whole quad."),
    derivative!("fwidth-coarse", FwidthCoarse, "`fwidth`, computed from the coarse derivatives."),
    interpolation(
        "interpolate-at-centroid",
        "input",
        Op::InterpolateAtCentroid,
        "A float input, or part of one, interpolated at a point that is inside both the pixel and \
         the primitive.",
    ),
    interpolation(
        "interpolate-at-sample",
        "input sample",
        Op::InterpolateAtSample,
        "An input interpolated at one of the pixel's samples.",
    ),
    interpolation(
        "interpolate-at-offset",
        "input offset",
        Op::InterpolateAtOffset,
        "An input interpolated at a `:vec2` offset, in pixels, from the centre of the pixel.",
    ),
    effect!(
        "barrier",
        Barrier,
        Stage::WITH_WORKGROUPS,
        "Waits for the whole workgroup, so that each invocation sees what the others wrote. Every \
         invocation must reach it."
    ),
    effect!(
        "memory-barrier",
        MemoryBarrier,
        Stage::ALL,
        "Orders this invocation's reads and writes of all memory."
    ),
    effect!(
        "memory-barrier-buffer",
        MemoryBarrierBuffer,
        Stage::ALL,
        "Orders this invocation's reads and writes of storage buffers."
    ),
    effect!(
        "memory-barrier-image",
        MemoryBarrierImage,
        Stage::ALL,
        "Orders this invocation's reads and writes of storage images."
    ),
    effect!(
        "memory-barrier-shared",
        MemoryBarrierShared,
        Stage::WITH_WORKGROUPS,
        "Orders this invocation's reads and writes of shared variables."
    ),
    effect!(
        "group-memory-barrier",
        GroupMemoryBarrier,
        Stage::WITH_WORKGROUPS,
        "Orders this invocation's reads and writes of all memory, as seen by its workgroup."
    ),
    atomic(
        "atomic-incf",
        "place &optional delta",
        Op::AtomicAdd,
        "Atomically adds `delta` (by default 1) to an integer or a `:float`, and returns the old \
         value. `place` is in a storage buffer or a shared variable, or is a texel: `(image-load \
         image texel)`. At an index out of range, every atomic function changes nothing and \
         returns 0.",
    ),
    atomic(
        "atomic-decf",
        "place &optional delta",
        Op::AtomicSubtract,
        "Atomically subtracts `delta` (by default 1), and returns the old value.",
    ),
    atomic(
        "atomic-min",
        "place number",
        Op::AtomicMin,
        "Atomically stores the smaller of `place` and `number`, and returns the old value.",
    ),
    atomic(
        "atomic-max",
        "place number",
        Op::AtomicMax,
        "Atomically stores the larger of `place` and `number`, and returns the old value.",
    ),
    atomic(
        "atomic-logand",
        "place integer",
        Op::AtomicAnd,
        "Atomically stores the bitwise AND of `place` and `integer`, and returns the old value.",
    ),
    atomic(
        "atomic-logior",
        "place integer",
        Op::AtomicOr,
        "Atomically stores the bitwise OR of `place` and `integer`, and returns the old value.",
    ),
    atomic(
        "atomic-logxor",
        "place integer",
        Op::AtomicXor,
        "Atomically stores the bitwise exclusive OR of `place` and `integer`, and returns the old \
         value.",
    ),
    atomic(
        "atomic-exchange",
        "place new",
        Op::AtomicExchange,
        "Atomically stores `new`, and returns the old value.",
    ),
    atomic(
        "compare-and-swap",
        "place old new",
        Op::AtomicCompareExchange,
        "Atomically stores `new` if `place` equals `old`. Returns the value that `place` had.",
    ),
    atomic(
        "atomic-load",
        "place",
        Op::AtomicLoad,
        "Atomically reads `place`, which other invocations may be changing.",
    ),
    atomic(
        "atomic-store",
        "place new",
        Op::AtomicStore,
        "Atomically stores `new`, and returns it.",
    ),
    special(
        "workgroup-uniform-load",
        "place",
        "Waits for the whole workgroup, and then reads a scalar or vector from a shared variable. \
         The result is known to be uniform, so it may decide whether a `barrier` runs.",
        Special::WorkgroupUniformLoad,
    )
    .only_in(Stage::WITH_WORKGROUPS),
];
