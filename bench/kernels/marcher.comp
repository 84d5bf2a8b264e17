#version 450
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 0) uniform Block { uint size; vec4 balls[8]; };
layout(set = 1, binding = 1) buffer Colors { vec4 colors[]; };

float blend(float a, float b) {
    float overlap = max(0.3 - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * 0.8333;
}

float scene(vec3 at) {
    float nearest = at.y + 1.0;
    for (int i = 0; i < 8; i++) {
        vec4 ball = balls[i];
        nearest = blend(nearest, length(at - (ball.xyz * 4.0 - 3.0)) - ball.w * 0.5);
    }
    return nearest;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    vec3 heading = normalize(vec3(vec2(pixel) / float(size) - 0.5, 1));
    vec3 eye = vec3(0, 0, -6);
    float far = 0.0;
    for (int step = 0; step < 64; step++) {
        float gap = scene(eye + heading * far);
        if (gap < 0.001 || far > 20.0) break;
        far += gap;
    }
    vec3 at = eye + heading * far;
    vec3 normal = normalize(vec3(scene(at + vec3(0.05, 0, 0)), scene(at + vec3(0, 0.05, 0)),
                                 scene(at + vec3(0, 0, 0.05))) - scene(at));
    vec3 color = vec3(1, 0.8, 0.6) * max(dot(normal, vec3(0.48, 0.64, -0.6)), 0.0);
    colors[pixel.y * size + pixel.x] = vec4(color, min(far, 20.0));
}
