// The fragment shader of a 3D material or an extension, for every pass.

import clsl_bevy::shaders::inputs::given;
import bevy_pbr::{
    decal::clustered::apply_decals,
    render::{mesh_functions, pbr_fragment, pbr_functions, pbr_types, pbr_types::PbrInput},
};

@if(PREPASS_PIPELINE)
import bevy_pbr::{
    deferred::functions::deferred_output,
    prepass::io::{FragmentOutput, VertexOutput},
    render::pbr_prepass_functions,
};
@else
import bevy_pbr::render::forward_io::{FragmentOutput, VertexOutput};

@if(LIGHTMAP) import bevy_pbr::lightmap::lightmap;
@if(MATERIAL_OIT_ENABLED) import bevy_core_pipeline::oit::draw::oit_draw;
@if(SCREEN_SPACE_AMBIENT_OCCLUSION)
import bevy_pbr::{render::{mesh_view_bindings, pbr_lighting}, ssao::utils::ssao_multibounce};

// The flags are those of a StandardMaterial.
struct Settings {
    flags: u32,
    alpha_cutoff: f32,
    padding: vec2f,
}

@if(!CLSL_EXTENSION)
@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> settings: Settings;

fn alpha_mode(pbr: PbrInput) -> u32 {
    return pbr.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS;
}

// What a default StandardMaterial would be here.
@if(!CLSL_EXTENSION)
fn base_surface(in: VertexOutput, is_front: bool) -> PbrInput {
    var pbr = pbr_fragment::pbr_input_from_vertex_output(in, is_front, false);
    let is_two_sided = (settings.flags & pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    if is_two_sided && !pbr_functions::winding_corrected_front_facing(pbr.flags, is_front) {
        pbr.world_normal = -pbr.world_normal;
        pbr.N = -pbr.N;
    }
    pbr.material.flags = settings.flags;
    pbr.material.alpha_cutoff = settings.alpha_cutoff;
    // The camera's exposure does not apply to emission.
    pbr.material.emissive.a = 0.0;
    @if(LIGHTMAP) { pbr.lightmap_light = lightmap(in.uv_b, 1.0, in.instance_index); }
    return pbr;
}

@if(CLSL_EXTENSION)
fn base_surface(in: VertexOutput, is_front: bool) -> PbrInput {
    return pbr_fragment::pbr_input_from_standard_material(in, is_front);
}

// What a StandardMaterial does for itself, once it knows its colour and its roughness.
@if(!CLSL_EXTENSION)
fn finish(pbr: ptr<function, PbrInput>) {
    @if(ALPHA_TO_COVERAGE) {
        let alpha = (*pbr).material.base_color.a;
        let slope = max(fwidth(alpha), 0.0001);
        (*pbr).material.base_color.a = 0.5 + (alpha - (*pbr).material.alpha_cutoff) / slope;
    }
    @if(SCREEN_SPACE_AMBIENT_OCCLUSION) {
        let pixel = vec2i((*pbr).frag_coord.xy - mesh_view_bindings::view.viewport.xy);
        let open =
            textureLoad(mesh_view_bindings::screen_space_ambient_occlusion_texture, pixel, 0).r;
        let bounced = ssao_multibounce(open, (*pbr).material.base_color.rgb);
        (*pbr).diffuse_occlusion = min((*pbr).diffuse_occlusion, bounced);
        let rough =
            pbr_lighting::perceptualRoughnessToRoughness((*pbr).material.perceptual_roughness);
        let facing = max(dot((*pbr).N, (*pbr).V), 0.0001);
        let lobe = pow(facing + open, exp2(-16.0 * rough - 1.0));
        (*pbr).specular_occlusion = saturate(lobe - 1.0 + open);
    }
}

fn users_surface(in: VertexOutput, is_front: bool) -> PbrInput {
    @if(VISIBILITY_RANGE_DITHER) {
        pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
    }
    var pbr = base_surface(in, is_front);
    let tinted = pbr.material.reflectance;
    given.base_color = pbr.material.base_color;
    given.emissive = pbr.material.emissive.rgb;
    given.roughness = pbr.material.perceptual_roughness;
    given.metallic = pbr.material.metallic;
    given.reflectance = max(tinted.r, max(tinted.g, tinted.b));
    given.normal = pbr.N;
    given.world_position = in.world_position.xyz;
    given.view_direction = pbr.V;
    given.fragment_coord = in.position;
    given.front_facing = pbr_functions::winding_corrected_front_facing(pbr.flags, is_front);
    given.tag = mesh_functions::get_tag(in.instance_index);
    @if(VERTEX_TANGENTS) { given.tangent = in.world_tangent; }
    @if(VERTEX_UVS_A) { given.uv = in.uv; }
    @if(VERTEX_UVS_B) { given.uv_b = in.uv_b; }
    @if(VERTEX_COLORS) { given.color = in.color; }

    let surface = users_function();
    pbr.material.base_color = surface.base_color;
    pbr.material.emissive = vec4(surface.emissive, pbr.material.emissive.a);
    pbr.material.perceptual_roughness = surface.roughness;
    pbr.material.metallic = surface.metallic;
    pbr.diffuse_occlusion *= surface.occlusion;
    // What the function left alone keeps its tint, and its last bits.
    if surface.reflectance != given.reflectance {
        pbr.material.reflectance = vec3(surface.reflectance);
    }
    if any(surface.normal != given.normal) {
        pbr.N = normalize(surface.normal);
    }
    @if(!CLSL_EXTENSION) { finish(&pbr); }
    return pbr;
}

// The surface as the main pass and the deferred prepass shade it.
fn shaded_surface(in: VertexOutput, is_front: bool) -> PbrInput {
    var pbr = users_surface(in, is_front);
    let material = pbr.material;
    pbr.material.base_color =
        pbr_functions::alpha_discard(material.flags, material.alpha_cutoff, material.base_color);
    apply_decals(&pbr);
    return pbr;
}

// The surface as the other prepasses and shadows see it.
@if(PREPASS_PIPELINE)
fn solid_surface(in: VertexOutput, is_front: bool) -> PbrInput {
    let pbr = users_surface(in, is_front);
    @if(MAY_DISCARD) {
        let it = pbr.material;
        pbr_prepass_functions::prepass_alpha_discard(it.flags, it.alpha_cutoff, it.base_color);
    }
    return pbr;
}

@if(!PREPASS_PIPELINE)
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    let pbr = shaded_surface(in, is_front);
    var color = pbr.material.base_color;
    if (pbr.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        color = pbr_functions::apply_pbr_lighting(pbr);
    }
    color = pbr_functions::main_pass_post_lighting_processing(pbr, color);
    // Bevy sets this only for the blending modes that it sorts afterwards, and wants them
    // premultiplied.
    @if(MATERIAL_OIT_ENABLED) {
        let is_straight = alpha_mode(pbr) == pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND;
        oit_draw(in.position, vec4(color.rgb * select(1.0, color.a, is_straight), color.a));
        discard;
    }
    return FragmentOutput(color);
}

@if(PREPASS_PIPELINE && DEFERRED_PREPASS)
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    return deferred_output(in, shaded_surface(in, is_front));
}

@if(PREPASS_PIPELINE && !DEFERRED_PREPASS && PREPASS_FRAGMENT)
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    let pbr = solid_surface(in, is_front);
    var out: FragmentOutput;
    @if(NORMAL_PREPASS) { out.normal = vec4(0.5 * pbr.N + 0.5, 1.0); }
    @if(UNCLIPPED_DEPTH_ORTHO_EMULATION) { out.frag_depth = in.unclipped_depth; }
    @if(MOTION_VECTOR_PREPASS) {
        out.motion_vector = pbr_prepass_functions::calculate_motion_vector(
            in.world_position,
            in.previous_world_position,
        );
    }
    return out;
}

@if(PREPASS_PIPELINE && !PREPASS_FRAGMENT)
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) {
    _ = solid_surface(in, is_front);
}
