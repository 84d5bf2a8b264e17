// The fragment shader of a post-processing pass. It covers the whole target, and leaves what is
// outside the camera's viewport as it was.

import clsl_bevy::shaders::inputs::{given, screen, view};

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    given.uv = (position.xy - view.viewport.xy) / view.viewport.zw;
    given.color = textureLoad(screen, vec2i(position.xy), 0);
    given.fragment_coord = position;
    let is_within = all(given.uv > vec2f(0.0)) && all(given.uv < vec2f(1.0));
    return select(given.color, users_function(), is_within);
}
