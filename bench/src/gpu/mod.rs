//! Run time on a Vulkan device: the same kernels from clsl, naga and glslang.

mod device;
mod kernels;
pub mod normals;

use std::path::{Path, PathBuf};
use std::time::Instant;

use device::{Device, UNWRITTEN};
use kernels::Kernel;

use crate::compiler::{clsl, glslang, naga};
use crate::measure::heading;

/// A column of the table, and how its SPIR-V is made.
type Build = (&'static str, fn(&Kernel) -> Vec<u32>);

const BUILDS: [Build; 5] = [
    ("glslang", |kernel| glslang(kernel.glsl)),
    ("naga", |kernel| naga(kernel.wgsl, false)),
    ("clsl-safety-0", |kernel| clsl(kernel.clsl)),
    ("naga-checked", |kernel| naga(kernel.wgsl, true)),
    ("clsl", |kernel| clsl(&kernel.clsl.replace("(declare (optimize (safety 0)))", ""))),
];

fn file(folder: &Path, kernel: &Kernel, build: &str) -> PathBuf {
    folder.join(format!("{}.{build}.spv", kernel.name))
}

/// Writes every build of every kernel, for a machine that has no glslang.
pub fn save(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    for kernel in &kernels::ALL {
        for (name, build) in BUILDS {
            let bytes: Vec<_> = build(kernel).into_iter().flat_map(u32::to_le_bytes).collect();
            std::fs::write(file(folder, kernel, name), bytes).unwrap();
        }
    }
}

fn read(path: &Path) -> Vec<u32> {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The first word at which two outputs differ. Drivers fuse and reorder float arithmetic, so
/// floats may differ by a ten-thousandth of the largest.
fn difference(expected: &[u32], found: &[u32], are_floats: bool) -> Option<usize> {
    let largest = expected.iter().map(|&word| f32::from_bits(word).abs()).fold(0.0, f32::max);
    let agree = |(&a, &b): (&u32, &u32)| match are_floats {
        true => (f32::from_bits(a) - f32::from_bits(b)).abs() <= largest * 1e-4,
        false => a == b && a != UNWRITTEN,
    };
    expected.iter().zip(found).position(|pair| !agree(pair))
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// Times the builds that are `saved` in a folder, or else new ones.
pub fn run(saved: Option<&Path>) {
    let device = Device::open();
    let ratios = ["safety 0 over the faster peer", "clsl over naga-checked"];
    let columns = [&["Kernel"][..], &BUILDS.map(|(name, _)| name), &ratios].concat();
    heading(&format!("Milliseconds on {}", device.name), &columns);
    for kernel in &kernels::ALL {
        let work = (kernel.work)(kernel.sizes[usize::from(!device.is_cpu)]);
        let loaded = device.load(&work);
        let pipelines = BUILDS.map(|(name, build)| {
            let spirv = saved.map_or_else(|| build(kernel), |at| read(&file(at, kernel, name)));
            loaded.pipeline(&spirv)
        });
        let expected = loaded.result(pipelines[0]);
        for (pipeline, (name, _)) in pipelines.into_iter().zip(BUILDS) {
            let found = loaded.result(pipeline);
            if let Some(at) = difference(&expected, &found, work.gives_floats) {
                let (kernel, found, expected) = (kernel.name, found[at], expected[at]);
                panic!(
                    "word {at} of {kernel} is {found:#x} by {name}, and {expected:#x} by glslang"
                );
            }
        }
        // A CPU is shared with other work, so it takes more rounds to settle.
        let seconds = if device.is_cpu { 10.0 } else { 0.5 };
        let (start, mut rounds) = (Instant::now(), Vec::new());
        while start.elapsed().as_secs_f64() < seconds {
            rounds.push(pipelines.map(|pipeline| loaded.time(pipeline)));
        }
        let least: [f64; BUILDS.len()] = std::array::from_fn(|build| {
            rounds.iter().map(|round| round[build]).fold(f64::INFINITY, f64::min)
        });
        let [glslang, naga, unguarded, checked, guarded] = std::array::from_fn(|build| build);
        let ratio =
            |a, b| median(rounds.iter().map(|round: &[f64; 5]| round[a] / round[b]).collect());
        let unsafe_ratio = f64::max(ratio(unguarded, glslang), ratio(unguarded, naga));
        let safe_ratio = ratio(guarded, checked);
        let times = least.map(|time| format!("{time:.3}")).join(" | ");
        println!("| {} | {times} | {unsafe_ratio:.3} | {safe_ratio:.3} |", kernel.name);
    }
}
