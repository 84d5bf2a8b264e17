//! Asks SBCL, found on `PATH`.

use crate::spirv_tools;

/// What SBCL prints as it runs `script`, a line at a time.
pub fn run(script: &str) -> Vec<String> {
    let output = spirv_tools::run("sbcl", &["--script"], script.as_bytes());
    let output = output.unwrap_or_else(|complaint| panic!("SBCL: {complaint:.3000}"));
    String::from_utf8(output).unwrap().lines().map(String::from).collect()
}
