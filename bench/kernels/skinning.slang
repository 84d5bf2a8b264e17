struct Vertex { float3 position; uint joints; float3 normal; float4 weights; };
struct Posed { float4 position; float4 normal; };
struct Block { float4x4 model; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<float4x4> bones;
[[vk::binding(2, 1)]] StructuredBuffer<Vertex> vertices;
[[vk::binding(3, 1)]] RWStructuredBuffer<Posed> posed;

[numthreads(64, 1, 1)]
void compute(uint3 global : SV_DispatchThreadID) {
    uint id = global.x;
    if (id < vertices.getCount()) {
        Vertex vertex = vertices[id];
        float4x4 sum = 0;
        for (uint k = 0; k < 4; k++) {
            sum += vertex.weights[k] * bones[(vertex.joints >> (8 * k)) & 255];
        }
        float4x4 skin = mul(block.model, sum);
        Posed result = {
            mul(skin, float4(vertex.position, 1)), normalize(mul(skin, float4(vertex.normal, 0)))
        };
        posed[id] = result;
    }
}
