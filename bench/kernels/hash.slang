struct Block { uint rounds; uint buckets; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<uint> keys;
[[vk::binding(2, 1)]] RWStructuredBuffer<uint> hashes;

uint stir(uint h, uint round, uint buckets) {
    uint picked = (h >> (8 * (round % 4))) & 255;
    uint spread = (h ^ (h >> 15) ^ picked) * 0x2c1b3c6du;
    int small = int((spread >> 9) & 4095) - 2048;
    // Vulkan leaves the instruction for % undefined for a negative operand.
    int remainder = small - small / 251 * 251;
    return spread + spread % buckets + uint(remainder < 0 ? remainder + 251 : remainder);
}

[numthreads(64, 1, 1)]
void compute(uint3 global : SV_DispatchThreadID) {
    uint id = global.x;
    if (id < keys.getCount()) {
        uint h = keys[id];
        for (uint round = 0; round < block.rounds; round++) {
            h = stir(h, round, block.buckets);
        }
        hashes[id] = h;
    }
}
