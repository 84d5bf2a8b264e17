#version 450
layout(local_size_x = 64) in;

layout(set = 1, binding = 0) uniform Block { float softening; };
layout(set = 1, binding = 1) readonly buffer Bodies { vec4 bodies[]; };
layout(set = 1, binding = 2) buffer Pulls { vec4 pulls[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    uint count = bodies.length();
    if (id < count) {
        vec3 here = bodies[id].xyz;
        vec3 pull = vec3(0);
        for (uint i = 0; i < count; i++) {
            vec4 body = bodies[i];
            vec3 offset = body.xyz - here;
            float nearness = inversesqrt(dot(offset, offset) + softening);
            pull += offset * (body.w * nearness * nearness * nearness);
        }
        pulls[id] = vec4(pull, 0);
    }
}
