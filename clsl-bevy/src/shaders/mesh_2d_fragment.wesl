// The fragment shader of a 2D material.

import clsl_bevy::shaders::inputs::given;
import bevy_render::color_operations;
import bevy_sprite_render::mesh2d::{functions, vertex_output::VertexOutput, view_bindings::view};

@if(TONEMAP_IN_SHADER) import bevy_core_pipeline::tonemapping::tone_mapping;

struct Settings {
    is_blended: u32,
    alpha_cutoff: f32,
    padding: vec2f,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> settings: Settings;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    given.uv = in.uv;
    given.world_position = in.world_position.xyz;
    given.fragment_coord = in.position;
    given.tag = functions::get_tag(in.instance_index);
    @if(VERTEX_COLORS) { given.color = in.color; }

    var color = users_function();
    @if(MAY_DISCARD) {
        if color.a < settings.alpha_cutoff {
            discard;
        }
    }
    color.a = select(1.0, color.a, settings.is_blended != 0u);
    @if(TONEMAP_IN_SHADER) { color = tone_mapping(color, view.color_grading); }
    @if(SRGB_OUTPUT) { color = vec4(color_operations::linear_to_srgb(color.rgb), color.a); }
    @if(OKLAB_OUTPUT) { color = vec4(color_operations::linear_rgb_to_oklab(color.rgb), color.a); }
    return color;
}
