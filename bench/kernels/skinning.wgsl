struct Vertex { position: vec3f, joints: u32, normal: vec3f, weights: vec4f }
struct Posed { position: vec4f, normal: vec4f }

@group(1) @binding(0) var<uniform> model: mat4x4f;
@group(1) @binding(1) var<storage> bones: array<mat4x4f>;
@group(1) @binding(2) var<storage> vertices: array<Vertex>;
@group(1) @binding(3) var<storage, read_write> out: array<Posed>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) global: vec3u) {
    let id = global.x;
    if id < arrayLength(&vertices) {
        let vertex = vertices[id];
        var sum = mat4x4f();
        for (var k = 0u; k < 4; k++) {
            sum += vertex.weights[k] * bones[(vertex.joints >> (8 * k)) & 255];
        }
        let skin = model * sum;
        out[id] = Posed(skin * vec4f(vertex.position, 1), normalize(skin * vec4f(vertex.normal, 0)));
    }
}
