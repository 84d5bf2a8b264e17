#version 450
struct Light { vec3 position; float reach; vec3 color; float power; };

layout(set = 1, binding = 0) uniform Block { mat4 model; uint cells; Light lights[16]; uint count; };
layout(set = 1, binding = 1) readonly buffer Heights { float heights[]; };

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;

void main() {
    uint cell = uint(gl_VertexIndex) / 6, corner = uint(gl_VertexIndex) % 6;
    uvec2 at = uvec2(cell % cells + (50u >> corner & 1), cell / cells + (44u >> corner & 1));
    uint row = cells + 2, index = at.y * row + at.x;
    float height = heights[index];
    vec2 plane = vec2(at) / float(cells);
    gl_Position = vec4(plane * 2.0 - 1.0, 0.5, 1);
    position = (model * vec4(plane, -height, 0)).xyz;
    normal = vec3(height - heights[index + 1], height - heights[index + row], 1);
}
