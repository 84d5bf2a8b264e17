const WEIGHTS = array(0.02, 0.06, 0.12, 0.19, 0.22, 0.19, 0.12, 0.06, 0.02);

@group(1) @binding(0) var<uniform> size: i32;
@group(1) @binding(1) var<storage> source: array<f32>;
@group(1) @binding(2) var<storage, read_write> to: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) global: vec3u) {
    let at = vec2i(global.xy);
    var sum = 0.0;
    for (var dy = -4; dy <= 4; dy++) {
        for (var dx = -4; dx <= 4; dx++) {
            let near = clamp(at + vec2i(dx, dy), vec2i(0), vec2i(size - 1));
            sum += WEIGHTS[dx + 4] * WEIGHTS[dy + 4] * source[near.y * size + near.x];
        }
    }
    to[at.y * size + at.x] = sum;
}
