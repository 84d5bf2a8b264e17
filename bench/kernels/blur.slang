static const float WEIGHTS[9] = { 0.02, 0.06, 0.12, 0.19, 0.22, 0.19, 0.12, 0.06, 0.02 };

struct Block { int size; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<float> from;
[[vk::binding(2, 1)]] RWStructuredBuffer<float> to;

[numthreads(16, 16, 1)]
void compute(uint3 global : SV_DispatchThreadID) {
    int2 at = int2(global.xy);
    int size = block.size;
    float sum = 0.0;
    for (int dy = -4; dy <= 4; dy++) {
        for (int dx = -4; dx <= 4; dx++) {
            int2 near = clamp(at + int2(dx, dy), 0, size - 1);
            sum += WEIGHTS[dx + 4] * WEIGHTS[dy + 4] * from[near.y * size + near.x];
        }
    }
    to[at.y * size + at.x] = sum;
}
