#version 450
#define TILE 16
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(set = 1, binding = 0) uniform Block { uint size; };
layout(set = 1, binding = 1) readonly buffer A { float a[]; };
layout(set = 1, binding = 2) readonly buffer B { float b[]; };
layout(set = 1, binding = 3) buffer Product { float product[]; };

shared float tile_a[TILE][TILE];
shared float tile_b[TILE][TILE];

void main() {
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    uint across = gl_LocalInvocationID.x, down = gl_LocalInvocationID.y;
    float sum = 0.0;
    for (uint start = 0; start < size; start += TILE) {
        tile_a[down][across] = a[row * size + start + across];
        tile_b[down][across] = b[(start + down) * size + column];
        barrier();
        for (uint k = 0; k < TILE; k++) {
            sum += tile_a[down][k] * tile_b[k][across];
        }
        barrier();
    }
    product[row * size + column] = sum;
}
