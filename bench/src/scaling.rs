//! How the compiler's time and memory grow with its input.

use std::process::Command;

use crate::measure::{heading, milliseconds, output};
use crate::peers::clsl_both;
use crate::shaders::{CLSL_WELLS, Twins, clsl_call, clsl_function, clsl_program};

const SHAPES: [&str; 4] = ["functions", "one-function", "constants", "programs"];

/// A source of that shape, of some hundreds of lines for each of `size`.
fn source(shape: &str, size: usize) -> String {
    let each = |count, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    match shape {
        "functions" => Twins::new(80 * size).clsl,
        "one-function" => {
            let statement = |n| {
                format!(
                    "    (let ((gap (- (well-centre (aref *wells* {})) (* at {n}.5))))\n      \
                     (when (> (norm gap) (x sum))\n        (incf sum (cross gap at))))\n",
                    n % 8
                )
            };
            CLSL_WELLS.to_owned() + &clsl_program("all", &each(200 * size, &statement))
        }
        "constants" => {
            let constants = each(500 * size, &|n| {
                format!("(define-constant +c{n}+ (vec3 {n} (* 2 {n}) 1/2))\n")
            });
            constants
                + &clsl_program(
                    "all",
                    &each(500 * size, &|n| format!("    (incf sum (* at +c{n}+))\n")),
                )
        }
        _ => {
            let program = |n: usize| {
                clsl_program(&format!("p{n}"), &each(2, &|call| clsl_call((n + call) % 8)))
            };
            CLSL_WELLS.to_owned() + &each(8, &clsl_function) + &each(160 * size, &program)
        }
    }
}

/// The most memory that this process has held, as Linux tells it.
fn peak_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// Prints the lines, the milliseconds, and the peak megabytes before and after.
pub fn run_one(shape: &str, size: &str) {
    let text = source(shape, size.parse().unwrap());
    drop(clsl_both(&clsl_program("none", "")));
    let idle = peak_megabytes();
    let time = milliseconds(|| drop(clsl_both(&text)));
    println!("{} {time} {idle} {}", text.lines().count(), peak_megabytes());
}

/// What a process prints, which starts with fresh memory as a macro does.
fn measure(shape: &str, size: u32) -> [f64; 4] {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let said = output(command.args(["scaling", shape, &size.to_string()]));
    let numbers: Vec<f64> = said.split_whitespace().map(|it| it.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}

/// The median run of each size, by turns. The fastest would favour short runs, which fit in a quiet
/// moment.
fn medians(shape: &str) -> [[f64; 4]; 3] {
    let mut rounds = [(); 7].map(|()| [1, 10, 100].map(|size| measure(shape, size)));
    [0, 1, 2].map(|size| {
        rounds.sort_by(|a, b| a[size][1].total_cmp(&b[size][1]));
        rounds[rounds.len() / 2][size]
    })
}

pub fn run() {
    let columns = [
        "More",
        "Lines",
        "ms",
        "Peak MB",
        "Time a line, over the first",
        "Memory a line, over the first",
    ];
    heading("SPIR-V and WGSL at 1, 10 and 100 times the size, optimised", &columns);
    for shape in SHAPES {
        let mut first = None;
        for [lines, time, idle, peak] in medians(shape) {
            let each = [time / lines, (peak - idle) / lines];
            let first = first.get_or_insert(each);
            println!(
                "| {shape} | {lines} | {time:.1} | {peak:.0} | {:.2} | {:.2} |",
                each[0] / first[0],
                each[1] / first[1]
            );
        }
    }
}
