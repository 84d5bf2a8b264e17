#version 450
layout(local_size_x = 64) in;

struct Light { vec3 position; float reach; vec3 color; float power; };
struct Surface { vec3 position; vec3 normal; };

layout(set = 1, binding = 0) uniform Block { Light lights[256]; uint count; };
layout(set = 1, binding = 1) readonly buffer Points { Surface points[]; };
layout(set = 1, binding = 2) buffer Colors { vec4 colors[]; };

vec3 shade(Light light, Surface point) {
    vec3 offset = light.position - point.position;
    float dist = length(offset);
    float facing = max(dot(point.normal, offset / dist), 0.0);
    float fade = clamp(1.0 - dist / light.reach, 0.0, 1.0);
    return light.color * (light.power * facing * fade * fade);
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < points.length()) {
        Surface point = points[id];
        vec3 sum = vec3(0);
        for (uint i = 0; i < count; i++) {
            sum += shade(lights[i], point);
        }
        colors[id] = vec4(sum, 1);
    }
}
