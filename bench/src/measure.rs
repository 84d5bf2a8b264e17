//! Timing, and the tables that show it.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

/// How this program, and so the compilers in it, was built.
pub const BUILD: &str = if cfg!(debug_assertions) { "unoptimised" } else { "optimised" };

/// The least milliseconds that each of `jobs` takes. They run by turns for `seconds` and five
/// rounds at least, so that a busy moment of the machine weighs on all alike.
pub fn fastest<const N: usize>(seconds: f64, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (start, mut least, mut rounds) = (Instant::now(), [f64::INFINITY; N], 0);
    while rounds < 5 || start.elapsed() < Duration::from_secs_f64(seconds) {
        for (job, least) in jobs.iter_mut().zip(&mut least) {
            *least = least.min(milliseconds(job));
        }
        rounds += 1;
    }
    least
}

pub fn milliseconds<T>(job: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(job());
    start.elapsed().as_secs_f64() * 1e3
}

/// What `command` prints. It must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
