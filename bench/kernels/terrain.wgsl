struct Light { position: vec3f, reach: f32, color: vec3f, power: f32 }
struct Block { model: mat4x4f, cells: u32, lights: array<Light, 16>, count: u32 }
struct Placed { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) normal: vec3f }

@group(1) @binding(0) var<uniform> block: Block;
@group(1) @binding(1) var<storage> heights: array<f32>;

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Placed {
    let cell = vertex / 6;
    let corner = vertex % 6;
    let cells = block.cells;
    let at = vec2u(cell % cells + ((50u >> corner) & 1), cell / cells + ((44u >> corner) & 1));
    let row = cells + 2;
    let index = at.y * row + at.x;
    let height = heights[index];
    let plane = vec2f(at) / f32(cells);
    return Placed(vec4f(plane * 2.0 - 1.0, 0.5, 1), (block.model * vec4f(plane, -height, 0)).xyz,
                  vec3f(height - heights[index + 1], height - heights[index + row], 1));
}

fn reflected(light: Light, position: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
    let offset = light.position - position;
    let to_light = normalize(offset);
    let halfway = normalize(to_light + to_eye);
    let facing = max(dot(normal, to_light), 0.0);
    let cosine = dot(normal, halfway);
    let peak = 1.0 - cosine * cosine * 0.75;
    let fresnel = mix(0.04, 1.0, exp(-7.0 * max(dot(halfway, to_eye), 0.0)));
    let shine = fresnel * 0.08 / (peak * peak * (facing + 0.5));
    return light.color * (light.power * facing * (shine + 0.3) / (dot(offset, offset) + light.reach));
}

@fragment
fn shade(@location(0) position: vec3f, @location(1) normal: vec3f) -> @location(0) vec4f {
    let unit = normalize(normal);
    let to_eye = normalize(vec3f(0, 0, 8) - position);
    var sum = vec3f(0);
    for (var i = 0u; i < block.count; i++) {
        sum += reflected(block.lights[i], position, unit, to_eye);
    }
    return vec4f(sum, 1);
}
