struct Block { uint size; float4 balls[8]; };

[[vk::binding(0, 1)]] ConstantBuffer<Block> block;
[[vk::binding(1, 1)]] RWStructuredBuffer<float4> colors;

float blend(float a, float b) {
    float overlap = max(0.3 - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * 0.8333;
}

float scene(float3 at) {
    float nearest = at.y + 1.0;
    for (int i = 0; i < 8; i++) {
        float4 ball = block.balls[i];
        nearest = blend(nearest, length(at - (ball.xyz * 4.0 - 3.0)) - ball.w * 0.5);
    }
    return nearest;
}

[numthreads(8, 8, 1)]
void compute(uint3 global : SV_DispatchThreadID) {
    uint2 pixel = global.xy;
    float3 heading = normalize(float3(float2(pixel) / float(block.size) - 0.5, 1));
    float3 eye = float3(0, 0, -6);
    float far = 0.0;
    for (int step = 0; step < 64; step++) {
        float gap = scene(eye + heading * far);
        if (gap < 0.001 || far > 20.0) break;
        far += gap;
    }
    float3 at = eye + heading * far;
    float3 normal = normalize(float3(scene(at + float3(0.05, 0, 0)), scene(at + float3(0, 0.05, 0)),
                                     scene(at + float3(0, 0, 0.05))) - scene(at));
    float3 color = float3(1, 0.8, 0.6) * max(dot(normal, float3(0.48, 0.64, -0.6)), 0.0);
    colors[pixel.y * block.size + pixel.x] = float4(color, min(far, 20.0));
}
