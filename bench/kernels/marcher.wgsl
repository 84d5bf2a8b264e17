struct Block { size: u32, balls: array<vec4f, 8> }

@group(1) @binding(0) var<uniform> block: Block;
@group(1) @binding(1) var<storage, read_write> colors: array<vec4f>;

fn blend(a: f32, b: f32) -> f32 {
    let overlap = max(0.3 - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * 0.8333;
}

fn scene(at: vec3f) -> f32 {
    var nearest = at.y + 1.0;
    for (var i = 0; i < 8; i++) {
        let ball = block.balls[i];
        nearest = blend(nearest, length(at - (ball.xyz * 4.0 - 3.0)) - ball.w * 0.5);
    }
    return nearest;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) global: vec3u) {
    let pixel = global.xy;
    let heading = normalize(vec3f(vec2f(pixel) / f32(block.size) - 0.5, 1));
    let eye = vec3f(0, 0, -6);
    var far = 0.0;
    for (var step = 0; step < 64; step++) {
        let gap = scene(eye + heading * far);
        if gap < 0.001 || far > 20.0 { break; }
        far += gap;
    }
    let at = eye + heading * far;
    let normal = normalize(vec3f(scene(at + vec3f(0.05, 0, 0)), scene(at + vec3f(0, 0.05, 0)),
                                 scene(at + vec3f(0, 0, 0.05))) - scene(at));
    let color = vec3f(1, 0.8, 0.6) * max(dot(normal, vec3f(0.48, 0.64, -0.6)), 0.0);
    colors[pixel.y * block.size + pixel.x] = vec4f(color, min(far, 20.0));
}
