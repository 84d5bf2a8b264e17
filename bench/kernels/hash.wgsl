struct Block { rounds: u32, buckets: u32 }

@group(1) @binding(0) var<uniform> block: Block;
@group(1) @binding(1) var<storage> keys: array<u32>;
@group(1) @binding(2) var<storage, read_write> hashes: array<u32>;

fn stir(h: u32, round: u32, buckets: u32) -> u32 {
    let picked = (h >> (8 * (round % 4))) & 255;
    let spread = (h ^ (h >> 15) ^ picked) * 0x2c1b3c6d;
    let small = i32((spread >> 9) & 4095) - 2048;
    let remainder = small % 251;
    return spread + spread % buckets + u32(select(remainder, remainder + 251, remainder < 0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) global: vec3u) {
    let id = global.x;
    if id < arrayLength(&keys) {
        var h = keys[id];
        for (var round = 0u; round < block.rounds; round++) {
            h = stir(h, round, block.buckets);
        }
        hashes[id] = h;
    }
}
