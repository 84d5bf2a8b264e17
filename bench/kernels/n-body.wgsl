@group(1) @binding(0) var<uniform> softening: f32;
@group(1) @binding(1) var<storage> bodies: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> pulls: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) global: vec3u) {
    let id = global.x;
    let count = arrayLength(&bodies);
    if id < count {
        let here = bodies[id].xyz;
        var pull = vec3f(0);
        for (var i = 0u; i < count; i++) {
            let body = bodies[i];
            let offset = body.xyz - here;
            let nearness = inverseSqrt(dot(offset, offset) + softening);
            pull += offset * (body.w * nearness * nearness * nearness);
        }
        pulls[id] = vec4f(pull, 0);
    }
}
