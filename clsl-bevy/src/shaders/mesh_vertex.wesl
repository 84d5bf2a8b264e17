// The vertex shader of a 3D material, for the main pass, the prepasses and shadows. A vertex is
// morphed, then displaced, and then skinned.

import clsl_bevy::shaders::inputs::{given, input_delta_time, input_time};
import bevy_pbr::render::{mesh_functions, skinning, view_transformations::position_world_to_clip};

@if(PREPASS_PIPELINE)
import bevy_pbr::prepass::{
    io::{UncompressedVertex, Vertex, VertexOutput, decompress_vertex},
    prepass::{morph_prev_vertex, morph_vertex},
};
@else
import bevy_pbr::render::{
    forward_io::{UncompressedVertex, Vertex, VertexOutput, decompress_vertex},
    mesh::morph_vertex,
};

fn displaced(
    vertex: UncompressedVertex,
    world_from_local: mat4x4f,
    time: f32,
) -> UncompressedVertex {
    given.position = vertex.position;
    given.world_position = (world_from_local * vec4(vertex.position, 1.0)).xyz;
    given.world_from_local = world_from_local;
    given.tag = mesh_functions::get_tag(vertex.instance_index);
    given.vertex_time = time;
    @if(VERTEX_NORMALS) { given.normal = vertex.normal; }
    @if(VERTEX_TANGENTS) { given.tangent = vertex.tangent; }
    @if(VERTEX_UVS_A) { given.uv = vertex.uv; }
    @if(VERTEX_UVS_B) { given.uv_b = vertex.uv_b; }
    @if(VERTEX_COLORS) { given.color = vertex.color; }

    let values = users_function();
    var moved = vertex;
    moved.position = values.value_0;
    @if(VERTEX_NORMALS) { moved.normal = values.value_1; }
    return moved;
}

// Where the vertex was in the last frame, with the displacement that it had then.
@if(MOTION_VECTOR_PREPASS && PREPASS_PIPELINE)
fn previous_position(at_rest: UncompressedVertex, instance: u32) -> vec4f {
    var vertex = at_rest;
    @if(MORPH_TARGETS && HAS_PREVIOUS_MORPH) { vertex = morph_prev_vertex(at_rest, instance); }
    var placement = mesh_functions::get_previous_world_from_local(instance);
    @if(SKINNED && HAS_PREVIOUS_SKIN) {
        placement = skinning::skin_prev_model(vertex.joint_indices, vertex.joint_weights, instance);
    }
    vertex = displaced(vertex, placement, input_time() - input_delta_time());
    return placement * vec4(vertex.position, 1.0);
}

@vertex
fn vertex(packed: Vertex) -> VertexOutput {
    let instance = packed.instance_index;
    let at_rest = decompress_vertex(packed, instance);
    var moved = at_rest;
    @if(MORPH_TARGETS) { moved = morph_vertex(at_rest, instance); }
    var placement = mesh_functions::get_world_from_local(instance);
    let origin = placement[3];
    @if(SKINNED) {
        placement = skinning::skin_model(moved.joint_indices, moved.joint_weights, instance);
    }
    moved = displaced(moved, placement, input_time());

    var out: VertexOutput;
    out.world_position = placement * vec4(moved.position, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    @if(VERTEX_NORMALS && SKINNED) {
        out.world_normal = skinning::skin_normals(placement, moved.normal);
    }
    @if(VERTEX_NORMALS && !SKINNED) {
        out.world_normal = mesh_functions::mesh_normal_local_to_world(moved.normal, instance);
    }
    @if(VERTEX_TANGENTS) {
        out.world_tangent =
            mesh_functions::mesh_tangent_local_to_world(placement, moved.tangent, instance);
    }
    @if(VERTEX_UVS_A) { out.uv = moved.uv; }
    @if(VERTEX_UVS_B) { out.uv_b = moved.uv_b; }
    @if(VERTEX_COLORS) { out.color = moved.color; }
    @if(VERTEX_OUTPUT_INSTANCE_INDEX) { out.instance_index = instance; }
    @if(VISIBILITY_RANGE_DITHER) {
        out.visibility_range_dither =
            mesh_functions::get_visibility_range_dither_level(instance, origin);
    }
    @if(MOTION_VECTOR_PREPASS && PREPASS_PIPELINE) {
        out.previous_world_position = previous_position(at_rest, instance);
    }
    @if(UNCLIPPED_DEPTH_ORTHO_EMULATION) {
        out.unclipped_depth = out.position.z;
        out.position.z = min(out.position.z, 1.0);
    }
    return out;
}
