//! Run time on a Vulkan device: the same kernels from clsl, naga, glslang and Slang.

pub mod builds;
mod device;
mod drawing;
mod kernels;
pub mod normals;
pub mod pipelines;

use std::path::Path;
use std::time::Instant;

use device::{Device, UNWRITTEN};
use kernels::Agreement;

use crate::measure::heading;
use crate::peers::stripped_length;

/// The first word at which two outputs differ, if more differ than `agreement` allows.
fn difference(expected: &[u32], found: &[u32], agreement: Agreement) -> Option<usize> {
    let largest = expected.iter().map(|&word| f32::from_bits(word).abs()).fold(0.0, f32::max);
    let agree = |a: u32, b: u32| match agreement {
        Agreement::Bits => a == b && a != UNWRITTEN,
        _ => largest > 0.0 && (f32::from_bits(a) - f32::from_bits(b)).abs() <= largest * 1e-4,
    };
    let allowed = if agreement == Agreement::MostFloats { expected.len() / 1000 } else { 0 };
    let differing = || (0..expected.len()).filter(|&at| !agree(expected[at], found[at]));
    differing().nth(allowed).and(differing().next())
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// Times the builds that are saved in `folder`.
pub fn run(folder: &Path) {
    let device = Device::open();
    heading(&format!("Milliseconds on {}", device.name), &builds::columns());
    let mut words = [0; builds::ALL.len()];
    for kernel in &kernels::ALL {
        let work = (kernel.work)(kernel.sizes[usize::from(!device.is_cpu)]);
        let (loaded, code) =
            (device.load(&work), builds::ALL.map(|(name, _)| builds::read(folder, kernel, name)));
        words.iter_mut().zip(&code).for_each(|(all, stages)| *all += stripped_length(stages));
        let pipelines = code.map(|stages| loaded.pipeline(&stages));
        let expected = loaded.result(pipelines[0]);
        for (pipeline, (name, _)) in pipelines.into_iter().zip(builds::ALL) {
            let found = loaded.result(pipeline);
            if let Some(at) = difference(&expected, &found, work.agreement) {
                let (kernel, found, expected) = (kernel.name, found[at], expected[at]);
                panic!(
                    "word {at} of {kernel} is {found:#x} by {name}, and {expected:#x} by glslang"
                );
            }
        }
        // A CPU is shared with other work, so it takes more rounds to settle.
        let seconds = if device.is_cpu { 6.0 } else { 0.5 };
        let (start, mut rounds) = (Instant::now(), Vec::new());
        while start.elapsed().as_secs_f64() < seconds {
            rounds.push(pipelines.map(|pipeline| loaded.time(pipeline)));
        }
        let least = (0..pipelines.len())
            .map(|build| rounds.iter().map(|round| round[build]).fold(f64::INFINITY, f64::min));
        let times: Vec<_> = least.map(|time| format!("{time:.3}")).collect();
        let ratios = builds::ratios(|a, b| median(rounds.iter().map(|it| it[a] / it[b]).collect()));
        println!("| {} | {} | {ratios} |", kernel.name, times.join(" | "));
    }
    let ratios = builds::ratios(|a, b| words[a] as f64 / words[b] as f64);
    println!("| Words of SPIR-V | {} | {ratios} |", words.map(|it| it.to_string()).join(" | "));
}
