static const uint TILE = 16;

struct Block { uint size; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<float> a;
[[vk::binding(2, 1)]] StructuredBuffer<float> b;
[[vk::binding(3, 1)]] RWStructuredBuffer<float> product;

groupshared float tile_a[TILE][TILE];
groupshared float tile_b[TILE][TILE];

[numthreads(TILE, TILE, 1)]
void compute(uint3 global : SV_DispatchThreadID, uint3 local : SV_GroupThreadID) {
    uint column = global.x, row = global.y, across = local.x, down = local.y, size = block.size;
    float sum = 0.0;
    for (uint start = 0; start < size; start += TILE) {
        tile_a[down][across] = a[row * size + start + across];
        tile_b[down][across] = b[(start + down) * size + column];
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < TILE; k++) {
            sum += tile_a[down][k] * tile_b[k][across];
        }
        GroupMemoryBarrierWithGroupSync();
    }
    product[row * size + column] = sum;
}
