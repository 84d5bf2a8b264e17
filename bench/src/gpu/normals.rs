//! A distance function's normal by `gradient`, beside the usual four samples.

use super::device::Device;
use super::kernels::{Agreement, Launch, Work, floats};
use crate::measure::heading;
use crate::peers::{Words, clsl};

const KERNEL: &str = include_str!("../../kernels/normals.clsl");

fn work(count: u32) -> Work {
    Work {
        block: vec![1f32.to_bits()],
        inputs: vec![floats(4 * count)],
        output_words: 4 * count,
        agreement: Agreement::Floats,
        launch: Launch::Workgroups([count / 64, 1]),
    }
}

fn code(method: &str) -> Vec<Words> {
    clsl(&format!("{KERNEL} (define-function slope (p) ({method} p))"))
}

/// Makes and runs a pipeline that is none of the kernels'.
pub(super) fn warm_up(device: &Device) {
    let loaded = device.load(&work(64));
    loaded.time(loaded.pipeline(&code("by-gradient")));
}

pub fn run() {
    let device = Device::open();
    let count = if device.is_cpu { 1 << 14 } else { 1 << 22 };
    let loaded = device.load(&work(count));
    let pipelines = ["by-samples", "by-gradient"].map(|method| loaded.pipeline(&code(method)));

    // Samples on two sides of a crease give a normal of neither.
    let [sampled, exact] = pipelines.map(|pipeline| loaded.result(pipeline));
    let is_near = |&(&a, &b): &(&u32, &u32)| (f32::from_bits(a) - f32::from_bits(b)).abs() < 0.01;
    let agreeing = sampled.iter().zip(&exact).filter(is_near).count();
    assert!(agreeing * 100 > exact.len() * 98, "only {agreeing} of {} agree", exact.len());

    let mut least = [f64::INFINITY; 2];
    for _ in 0..200 {
        least = [0, 1].map(|at| least[at].min(loaded.time(pipelines[at])));
    }
    let title = format!("Milliseconds for {count} normals on {}", device.name);
    heading(&title, &["Four samples", "gradient", "Ratio"]);
    println!("| {:.3} | {:.3} | {:.2} |", least[0], least[1], least[1] / least[0]);
}
