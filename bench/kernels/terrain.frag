#version 450
struct Light { vec3 position; float reach; vec3 color; float power; };

layout(set = 1, binding = 0) uniform Block { mat4 model; uint cells; Light lights[16]; uint count; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

vec3 reflected(Light light, vec3 position, vec3 normal, vec3 to_eye) {
    vec3 offset = light.position - position;
    vec3 to_light = normalize(offset);
    vec3 halfway = normalize(to_light + to_eye);
    float facing = max(dot(normal, to_light), 0.0);
    float cosine = dot(normal, halfway);
    float peak = 1.0 - cosine * cosine * 0.75;
    float fresnel = mix(0.04, 1.0, exp(-7.0 * max(dot(halfway, to_eye), 0.0)));
    float shine = fresnel * 0.08 / (peak * peak * (facing + 0.5));
    return light.color * (light.power * facing * (shine + 0.3) / (dot(offset, offset) + light.reach));
}

void main() {
    vec3 unit = normalize(normal), to_eye = normalize(vec3(0, 0, 8) - position), sum = vec3(0);
    for (uint i = 0; i < count; i++) {
        sum += reflected(lights[i], position, unit, to_eye);
    }
    color = vec4(sum, 1);
}
