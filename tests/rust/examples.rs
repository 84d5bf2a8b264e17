//! The examples draw and print what they should.

// Each has a `main`, and two of them a copy of the same support.
#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../../examples/histogram.rs"]
mod histogram;
#[path = "../../examples/sort.rs"]
mod sort;
#[path = "../../examples/terrain.rs"]
mod terrain;
#[path = "../../examples/triangle.rs"]
mod triangle;

use clsl::Group;

use crate::{vulkan, webgpu};

/// The weights of the triangle's corners at the centre of a pixel.
fn weights(x: u32, y: u32) -> [f64; 3] {
    let point = [x, y].map(|at| (f64::from(at) + 0.5) / 256.0 - 1.0);
    let [a, b, c] = triangle::CORNERS.map(|vertex| vertex.corner.map(f64::from));
    let area = |p: [f64; 2], q: [f64; 2], r: [f64; 2]| {
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    [area(point, b, c), area(a, point, c), area(a, b, point)].map(|part| part / area(a, b, c))
}

/// Holds each pixel to the nearest 255th of what it should be, but for those centred on an edge.
#[track_caller]
fn assert_is_the_triangle(pixels: &[u8]) {
    assert_eq!(pixels.len(), 4 * 512 * 512);
    for (pixel, index) in pixels.chunks(4).zip(0..) {
        let [red, green, blue] = weights(index % 512, index / 512);
        let expected = match red.min(green).min(blue) {
            least if least.abs() < 1e-9 => continue,
            least if least < 0.0 => triangle::BACKGROUND.map(f64::from),
            _ => [0.75 * red + 0.25, 0.75 * green + 0.1875, 0.75 * blue + 0.0625, 1.0],
        };
        let is_near = pixel
            .iter()
            .zip(expected)
            .all(|(&found, wanted)| (f64::from(found) - 255.0 * wanted).abs() < 0.6);
        assert!(is_near, "pixel {}, {} is {pixel:?}, not {expected:?}", index % 512, index / 512);
    }
}

/// What `draw` makes on a device of its own, of which the validation layer must say nothing.
fn under_the_layer<T>(draw: impl FnOnce(&ash::Instance) -> T) -> T {
    let instance = &vulkan::gpu().instance;
    vulkan::assert_layer_silent();
    let made = draw(instance);
    vulkan::assert_layer_silent();
    made
}

#[test]
fn wgpu_and_vulkan_draw_the_same_triangle() {
    webgpu::check(triangle::triangle::WGSL);
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let with_wgpu = pollster::block_on(triangle::draw_with_wgpu(device, queue)).unwrap();
    assert_is_the_triangle(&with_wgpu);

    let scene = terrain::offscreen::Scene {
        program: &triangle::triangle::PROGRAM,
        vertices: &triangle::CORNERS,
        blocks: &[(Group::Material, &triangle::MATERIAL.pack_uniforms())],
        size: triangle::SIZE,
        background: triangle::BACKGROUND,
    };
    let with_vulkan =
        under_the_layer(|instance| terrain::offscreen::draw(instance, &scene).unwrap());
    assert_is_the_triangle(&with_vulkan);
    assert!(with_vulkan == with_wgpu, "the two pictures differ");
}

#[test]
fn the_cpu_draws_the_triangle_too() {
    assert_is_the_triangle(&triangle::draw_on_cpu().unwrap());
}

#[test]
fn the_terrain_has_sky_above_and_outlined_ground_below() {
    let pixels = under_the_layer(|instance| terrain::draw(instance).unwrap());
    let rows: Vec<Vec<[u8; 4]>> = pixels.chunks(4 * 900).map(crate::programs::values).collect();
    let sky = [184, 209, 235, 255];
    assert!(rows[..60].iter().flatten().all(|&pixel| pixel == sky));
    assert!(rows[300..].iter().flatten().all(|&pixel| pixel != sky), "the ground has a hole");

    // Each is the brightest of a few pixels, so that it is not on a line.
    let near = |x: usize, y: usize| *rows[y][x..x + 8].iter().max().unwrap();
    let ([red, green, blue, _], grass, snow) = (near(600, 500), near(100, 500), near(860, 180));
    assert!(red < green && green < blue, "the lake is {:?}", [red, green, blue]);
    assert!(grass[1] > grass[0] + 20 && grass[0] > grass[2], "the meadow is {grass:?}");
    assert!(snow.iter().all(|&channel| channel > 215), "the peak is {snow:?}");

    // The bottom rows cross 6 patches at most, so more lines than that are of the tessellator's.
    let is_on_line = |three: &[[u8; 4]]| three[1][1] + 8 < three[0][1].min(three[2][1]);
    for row in &rows[500..] {
        let lines = row.windows(3).filter(|three| is_on_line(three)).count();
        assert!(lines > 15, "a row crosses {lines} lines");
    }
}

#[test]
fn the_histogram_counts_what_the_cpu_counts() {
    let mut expected = [0; 12];
    for start in 1..100_000u64 {
        let next = |&n: &u64| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
        expected[(std::iter::successors(Some(start), next).count() - 1) / 30] += 1;
    }
    webgpu::check(histogram::histogram::WGSL);
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    assert_eq!(histogram::count(device, queue).unwrap(), expected);
}

#[test]
fn a_million_keys_are_sorted_as_rust_sorts_them() {
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let few_values: Vec<_> =
        sort::shuffled_keys(20_001).iter().map(|key| key % 5 * 70_000).collect();
    for mut keys in [sort::shuffled_keys(1_000_000), few_values, vec![u32::MAX]] {
        let sorted = sort::sort(device, queue, &keys).unwrap();
        keys.sort_unstable();
        let wrong = keys.iter().zip(&sorted).position(|(ours, theirs)| ours != theirs);
        assert_eq!((wrong, sorted.len()), (None, keys.len()));
    }
}
