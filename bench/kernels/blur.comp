#version 450
layout(local_size_x = 16, local_size_y = 16) in;

const float WEIGHTS[9] = float[](0.02, 0.06, 0.12, 0.19, 0.22, 0.19, 0.12, 0.06, 0.02);

layout(set = 1, binding = 0) uniform Block { int size; };
layout(set = 1, binding = 1) readonly buffer From { float from[]; };
layout(set = 1, binding = 2) buffer To { float to[]; };

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float sum = 0.0;
    for (int dy = -4; dy <= 4; dy++) {
        for (int dx = -4; dx <= 4; dx++) {
            ivec2 near = clamp(at + ivec2(dx, dy), 0, size - 1);
            sum += WEIGHTS[dx + 4] * WEIGHTS[dy + 4] * from[near.y * size + near.x];
        }
    }
    to[at.y * size + at.x] = sum;
}
