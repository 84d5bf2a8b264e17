#version 450
layout(local_size_x = 64) in;

layout(set = 1, binding = 0) uniform Block { uint rounds; uint buckets; };
layout(set = 1, binding = 1) readonly buffer Keys { uint keys[]; };
layout(set = 1, binding = 2) buffer Hashes { uint hashes[]; };

uint stir(uint h, uint round, uint buckets) {
    uint picked = (h >> (8 * (round % 4))) & 255;
    uint spread = (h ^ (h >> 15) ^ picked) * 0x2c1b3c6du;
    int small = int((spread >> 9) & 4095) - 2048;
    // GLSL's % is undefined for a negative operand.
    int remainder = small - small / 251 * 251;
    return spread + spread % buckets + uint(remainder < 0 ? remainder + 251 : remainder);
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < keys.length()) {
        uint h = keys[id];
        for (uint round = 0; round < rounds; round++) {
            h = stir(h, round, buckets);
        }
        hashes[id] = h;
    }
}
