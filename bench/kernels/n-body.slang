struct Block { float softening; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<float4> bodies;
[[vk::binding(2, 1)]] RWStructuredBuffer<float4> pulls;

[numthreads(64, 1, 1)]
void compute(uint3 global : SV_DispatchThreadID) {
    uint id = global.x;
    uint count = bodies.getCount();
    if (id < count) {
        float3 here = bodies[id].xyz;
        float3 pull = 0;
        for (uint i = 0; i < count; i++) {
            float4 body = bodies[i];
            float3 offset = body.xyz - here;
            float nearness = rsqrt(dot(offset, offset) + block.softening);
            pull += offset * (body.w * nearness * nearness * nearness);
        }
        pulls[id] = float4(pull, 0);
    }
}
