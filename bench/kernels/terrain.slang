struct Light { float3 position; float reach; float3 color; float power; };
struct Block { float4x4 model; uint cells; Light lights[16]; uint count; };
struct Placed { float4 clip : SV_Position; float3 position : POSITION; float3 normal : NORMAL; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] StructuredBuffer<float> heights;

Placed vertex(uint vertex : SV_VulkanVertexID) {
    uint cell = vertex / 6, corner = vertex % 6, cells = block.cells;
    uint2 at = uint2(cell % cells + (50u >> corner & 1), cell / cells + (44u >> corner & 1));
    uint row = cells + 2, index = at.y * row + at.x;
    float height = heights[index];
    float2 plane = float2(at) / float(cells);
    Placed placed = {
        float4(plane * 2.0 - 1.0, 0.5, 1),
        mul(block.model, float4(plane, -height, 0)).xyz,
        float3(height - heights[index + 1], height - heights[index + row], 1),
    };
    return placed;
}

float3 reflected(Light light, float3 position, float3 normal, float3 to_eye) {
    float3 offset = light.position - position;
    float3 to_light = normalize(offset);
    float3 halfway = normalize(to_light + to_eye);
    float facing = max(dot(normal, to_light), 0.0);
    float cosine = dot(normal, halfway);
    float peak = 1.0 - cosine * cosine * 0.75;
    float fresnel = lerp(0.04, 1.0, exp(-7.0 * max(dot(halfway, to_eye), 0.0)));
    float shine = fresnel * 0.08 / (peak * peak * (facing + 0.5));
    return light.color * (light.power * facing * (shine + 0.3) / (dot(offset, offset) + light.reach));
}

float4 fragment(float3 position : POSITION, float3 normal : NORMAL) : SV_Target {
    float3 unit = normalize(normal), to_eye = normalize(float3(0, 0, 8) - position), sum = 0;
    for (uint i = 0; i < block.count; i++) {
        sum += reflected(block.lights[i], position, unit, to_eye);
    }
    return float4(sum, 1);
}
