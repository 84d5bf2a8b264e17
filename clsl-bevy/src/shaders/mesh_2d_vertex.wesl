// The vertex shader of a 2D material.

import clsl_bevy::shaders::inputs::{given, input_time};
import bevy_sprite_render::mesh2d::{
    functions,
    vertex_input::{Vertex, decompress_vertex},
    vertex_output::VertexOutput,
};

@vertex
fn vertex(packed: Vertex) -> VertexOutput {
    let instance = packed.instance_index;
    let at_rest = decompress_vertex(packed, instance);
    let placement = functions::get_world_from_local(instance);
    given.position = at_rest.position;
    given.world_position = (placement * vec4(at_rest.position, 1.0)).xyz;
    given.world_from_local = placement;
    given.tag = functions::get_tag(instance);
    given.vertex_time = input_time();
    @if(VERTEX_NORMALS) { given.normal = at_rest.normal; }
    @if(VERTEX_UVS) { given.uv = at_rest.uv; }
    @if(VERTEX_COLORS) { given.color = at_rest.color; }

    var out: VertexOutput;
    out.world_position = placement * vec4(users_function().value_0, 1.0);
    out.position = functions::mesh2d_position_world_to_clip(out.world_position);
    out.uv = given.uv;
    out.instance_index = instance;
    @if(VERTEX_COLORS) { out.color = given.color; }
    return out;
}
