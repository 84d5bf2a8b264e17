#version 450
layout(local_size_x = 64) in;

struct Vertex { vec3 position; uint joints; vec3 normal; vec4 weights; };
struct Posed { vec4 position; vec4 normal; };

layout(set = 1, binding = 0) uniform Block { mat4 model; };
layout(set = 1, binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(set = 1, binding = 2) readonly buffer Vertices { Vertex vertices[]; };
layout(set = 1, binding = 3) buffer Out { Posed posed[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < vertices.length()) {
        Vertex vertex = vertices[id];
        mat4 sum = mat4(0);
        for (uint k = 0; k < 4; k++) {
            sum += vertex.weights[k] * bones[(vertex.joints >> (8 * k)) & 255];
        }
        mat4 skin = model * sum;
        posed[id] = Posed(skin * vec4(vertex.position, 1), normalize(skin * vec4(vertex.normal, 0)));
    }
}
