// The fragment shader of a UI material.

import clsl_bevy::shaders::inputs::given;
import bevy_ui_render::ui_vertex_output::UiVertexOutput;

@fragment
fn fragment(in: UiVertexOutput) -> @location(0) vec4f {
    given.uv = in.uv;
    given.size = in.size;
    given.border_widths = in.border_widths;
    given.fragment_coord = in.position;
    return users_function();
}
