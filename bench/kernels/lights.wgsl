struct Light { position: vec3f, reach: f32, color: vec3f, power: f32 }
struct Surface { position: vec3f, normal: vec3f }
struct Block { lights: array<Light, 256>, count: u32 }

@group(1) @binding(0) var<uniform> block: Block;
@group(1) @binding(1) var<storage> points: array<Surface>;
@group(1) @binding(2) var<storage, read_write> colors: array<vec4f>;

fn shade(light: Light, point: Surface) -> vec3f {
    let offset = light.position - point.position;
    let dist = length(offset);
    let facing = max(dot(point.normal, offset / dist), 0.0);
    let fade = clamp(1.0 - dist / light.reach, 0.0, 1.0);
    return light.color * (light.power * facing * fade * fade);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) global: vec3u) {
    let id = global.x;
    if id < arrayLength(&points) {
        let point = points[id];
        var sum = vec3f(0);
        for (var i = 0u; i < block.count; i++) {
            sum += shade(block.lights[i], point);
        }
        colors[id] = vec4f(sum, 1);
    }
}
