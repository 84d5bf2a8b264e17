//! How long a driver takes to make a pipeline of each compiler's code.

use std::path::Path;
use std::process::Command;

use super::device::Device;
use super::{builds, kernels, normals};
use crate::measure::{heading, milliseconds, output};

const ROUNDS: usize = 7;

/// Prints the milliseconds of each kernel of one `build`.
pub fn run_one(folder: &Path, build: &str) {
    let device = Device::open();
    // The first pipeline pays for starting the driver's compiler.
    normals::warm_up(&device);
    for kernel in &kernels::ALL {
        let loaded = device.load(&(kernel.work)(kernel.sizes[0]));
        let (stages, mut pipeline) = (builds::read(folder, kernel, build), Default::default());
        let creation = milliseconds(|| pipeline = loaded.pipeline(&stages));
        // A driver may put some of the work off until the pipeline is first used.
        let [first, second] = [(); 2].map(|()| milliseconds(|| loaded.time(pipeline)));
        println!("{}", creation + (first - second).max(0.0));
    }
}

/// Each build is timed in a process of its own, which has nothing in the driver's memory.
pub fn run(folder: &Path) {
    let mut least = [[f64::INFINITY; builds::ALL.len()]; kernels::ALL.len()];
    for _ in 0..ROUNDS {
        for (build, (name, _)) in builds::ALL.into_iter().enumerate() {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command.envs([("MESA_SHADER_CACHE_DISABLE", "true"), ("__GL_SHADER_DISK_CACHE", "0")]);
            let said = output(command.arg("pipelines").arg(folder).arg(name));
            for (times, line) in least.iter_mut().zip(said.lines()) {
                times[build] = times[build].min(line.parse().unwrap());
            }
        }
    }
    let title = format!("Milliseconds to make a pipeline on {}", Device::open().name);
    heading(&title, &builds::columns());
    let total = std::array::from_fn(|build| least.iter().map(|times| times[build]).sum());
    let names = kernels::ALL.iter().map(|kernel| kernel.name).chain(["All"]);
    for (name, times) in names.zip(least.into_iter().chain([total])) {
        let (cells, ratios) =
            (times.map(|time| format!("{time:.1}")), builds::ratios(|a, b| times[a] / times[b]));
        println!("| {name} | {} | {ratios} |", cells.join(" | "));
    }
}
