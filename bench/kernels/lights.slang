struct Light { float3 position; float reach; float3 color; float power; };
struct Surface { float3 position; float3 normal; };
struct Block { Light lights[256]; uint count; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<Surface> points;
[[vk::binding(2, 1)]] RWStructuredBuffer<float4> colors;

float3 shade(Light light, Surface point) {
    float3 offset = light.position - point.position;
    float dist = length(offset);
    float facing = max(dot(point.normal, offset / dist), 0.0);
    float fade = clamp(1.0 - dist / light.reach, 0.0, 1.0);
    return light.color * (light.power * facing * fade * fade);
}

[numthreads(64, 1, 1)]
void compute(uint3 global : SV_DispatchThreadID) {
    uint id = global.x;
    if (id < points.getCount()) {
        Surface point = points[id];
        float3 sum = 0;
        for (uint i = 0; i < block.count; i++) {
            sum += shade(block.lights[i], point);
        }
        colors[id] = float4(sum, 1);
    }
}
