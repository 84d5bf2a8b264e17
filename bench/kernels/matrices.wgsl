const TILE = 16u;

@group(1) @binding(0) var<uniform> size: u32;
@group(1) @binding(1) var<storage> a: array<f32>;
@group(1) @binding(2) var<storage> b: array<f32>;
@group(1) @binding(3) var<storage, read_write> product: array<f32>;

var<workgroup> tile_a: array<array<f32, TILE>, TILE>;
var<workgroup> tile_b: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) global: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let column = global.x;
    let row = global.y;
    var sum = 0.0;
    for (var start = 0u; start < size; start += TILE) {
        tile_a[local.y][local.x] = a[row * size + start + local.x];
        tile_b[local.y][local.x] = b[(start + local.y) * size + column];
        workgroupBarrier();
        for (var k = 0u; k < TILE; k++) {
            sum += tile_a[local.y][k] * tile_b[k][local.x];
        }
        workgroupBarrier();
    }
    product[row * size + column] = sum;
}
