//! Ray queries, and the built-ins of ray-tracing pipelines.

use super::row::{row, special};
use super::signature::Pattern::Is;
use super::signature::*;
use super::stages::{UVEC3, input};
use super::{Builtin, Special};
use crate::types::Ty;
use ir::{BuiltIn, Space, Stage};

const TRACING: &[Stage] = &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss];

pub(super) const ROWS: &[Builtin] = &[
    special(
        "nearest-hit",
        "scene origin direction &key from to mask cull any test trust-opaque intersect",
        "The `ray-hit` where a ray first meets the acceleration structure `scene`, or `nil`. Only \
         distances `:from` 0 `:to` infinity count, and instances that share a bit with `:mask`. \
         `:cull` is `:front` or `:back`. With `:any` true, any hit will do. `:test` is a function \
         that takes each candidate `ray-hit` and returns whether it counts; with `:trust-opaque` \
         true, it is not asked about geometry that is marked opaque. `:intersect` takes the \
         candidate for each box, and returns the distance of a hit in it, or a negative number.",
        Special::NearestHit,
    ),
    special(
        "trace-ray",
        "scene origin direction payload &key from to mask cull any",
        "Traces a ray, runs the program's hit or miss shaders for the type of `payload`, and \
         returns the payload as they leave it. The keywords are those of `nearest-hit`.",
        Special::TraceRay,
    )
    .only_in(TRACING),
    special(
        "call-shader",
        "index payload",
        "Runs one of the program's callable shaders, and returns `payload` as that leaves it. \
         `index` counts those that take the payload's type. Out of range, nothing runs.",
        Special::CallShader,
    )
    .only_in(TRACING),
    special(
        "report-hit",
        "distance attributes",
        "Reports a hit in this box, with a value for the hit shaders. Returns whether it was \
         accepted.",
        Special::ReportHit,
    )
    .only_in(&[Stage::Intersection]),
    special(
        "current-hit",
        "",
        "The `ray-hit` that this shader runs for. In an intersection shader, its distance is that \
         of the nearest hit so far.",
        Special::CurrentHit,
    )
    .only_in(&[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit]),
    input!(
        "launch-id",
        LaunchId,
        UVEC3,
        "The position in the launch that this ray comes from, as a `:uvec3`."
    ),
    input!("launch-size", LaunchSize, UVEC3, "The size of the whole launch, as a `:uvec3`."),
    input!("ray-origin", RayOrigin, Ty::VEC3, "The origin of this ray, in world space."),
    input!("ray-direction", RayDirection, Ty::VEC3, "The direction of this ray, in world space."),
    input!(
        "object-ray-origin",
        ObjectRayOrigin,
        Ty::VEC3,
        "The origin of this ray, in the instance's own space."
    ),
    input!(
        "object-ray-direction",
        ObjectRayDirection,
        Ty::VEC3,
        "The direction of this ray, in the instance's own space."
    ),
    input!("ray-from", RayFrom, Ty::FLOAT, "The least distance at which this ray can hit."),
    input!(
        "ray-to",
        RayTo,
        Ty::FLOAT,
        "The distance of this ray's nearest hit so far, or else the greatest at which it can hit."
    ),
];
