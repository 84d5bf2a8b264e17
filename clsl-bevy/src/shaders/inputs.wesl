// The external functions of library.clsl. An entry point fills in `given` before it calls the
// user's function. What is the same for a whole draw is read from Bevy's uniforms, so that WGSL
// knows it to be uniform.

import bevy_render::{globals::Globals, view::View};

@if(CLSL_3D) import bevy_pbr::render::mesh_view_bindings::view;
@if(CLSL_3D && !PREPASS_PIPELINE) import bevy_pbr::render::mesh_view_bindings::globals;
@if(CLSL_2D) import bevy_sprite_render::mesh2d::view_bindings::{globals, view};

// Bevy binds these in the other passes too, but has no module that declares them.
@if(!CLSL_3D && !CLSL_2D) @group(0) @binding(0) var<uniform> view: View;
@if(!CLSL_2D && (!CLSL_3D || PREPASS_PIPELINE))
@group(0) @binding(1) var<uniform> globals: Globals;

// Only a post-processing pass has these.
@group(0) @binding(2) var screen: texture_2d<f32>;
@group(0) @binding(3) var screen_sampler: sampler;

struct Given {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    uv_b: vec2f,
    color: vec4f,
    world_position: vec3f,
    world_from_local: mat4x4f,
    tag: u32,
    vertex_time: f32,
    view_direction: vec3f,
    fragment_coord: vec4f,
    front_facing: bool,
    size: vec2f,
    border_widths: vec4f,
    base_color: vec4f,
    emissive: vec3f,
    roughness: f32,
    metallic: f32,
    reflectance: f32,
}

var<private> given: Given;

fn input_position() -> vec3f { return given.position; }
fn input_normal() -> vec3f { return given.normal; }
fn input_tangent() -> vec4f { return given.tangent; }
fn input_uv() -> vec2f { return given.uv; }
fn input_uv_b() -> vec2f { return given.uv_b; }
fn input_color() -> vec4f { return given.color; }
fn input_world_position() -> vec3f { return given.world_position; }
fn input_world_from_local() -> mat4x4f { return given.world_from_local; }
fn input_tag() -> u32 { return given.tag; }
fn input_vertex_time() -> f32 { return given.vertex_time; }
fn input_view_direction() -> vec3f { return given.view_direction; }
fn input_fragment_coord() -> vec4f { return given.fragment_coord; }
fn input_front_facing() -> bool { return given.front_facing; }
fn input_size() -> vec2f { return given.size; }
fn input_border_widths() -> vec4f { return given.border_widths; }
fn input_base_color() -> vec4f { return given.base_color; }
fn input_emissive() -> vec3f { return given.emissive; }
fn input_roughness() -> f32 { return given.roughness; }
fn input_metallic() -> f32 { return given.metallic; }
fn input_reflectance() -> f32 { return given.reflectance; }

// The default of a result, for which a mesh need not have the attribute.
fn default_normal() -> vec3f { return given.normal; }

fn input_time() -> f32 { return globals.time; }
fn input_delta_time() -> f32 { return globals.delta_time; }
fn input_frame() -> u32 { return globals.frame_count; }
fn input_camera_position() -> vec3f { return view.world_position; }
fn input_view_from_world() -> mat4x4f { return view.view_from_world; }
fn input_world_from_view() -> mat4x4f { return view.world_from_view; }
fn input_viewport() -> vec4f { return view.viewport; }

// `uv` runs over the camera's viewport, and stops at the centres of its outermost pixels.
fn screen_color(uv: vec2f) -> vec4f {
    let within = clamp(uv * view.viewport.zw, vec2f(0.5), view.viewport.zw - 0.5);
    let at = (view.viewport.xy + within) / vec2f(textureDimensions(screen));
    return textureSampleLevel(screen, screen_sampler, at, 0.0);
}
