//! Runs SPIRV-Tools, found on `PATH`. Include with `#[path = "../support/spirv.rs"] mod spirv;`.

// Each test binary uses its own part.
#![allow(dead_code)]

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The little-endian bytes of a `.spv` file.
pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs `tool` on `input`, and gives its output, or its complaint.
pub fn run(tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut child = Command::new(tool)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("can't run {tool} ({error}): install spirv-tools"));
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let output = std::thread::scope(|scope| {
        // A tool that refuses its arguments reads nothing, and says why below.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().expect("the tool can be waited for")
    });
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into()),
    }
}

/// Vulkan 1.3, and 1.4 if this `spirv-val` knows it.
static ENVIRONMENTS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let version = run("spirv-val", &["--version"], &[]).expect("spirv-val tells its version");
    let knows_1_4 = String::from_utf8_lossy(&version).contains("Vulkan 1.4");
    if knows_1_4 { vec!["vulkan1.3", "vulkan1.4"] } else { vec!["vulkan1.3"] }
});

/// Whether this `spirv-val` is from before Vulkan 1.4.
pub fn is_old() -> bool {
    ENVIRONMENTS.len() == 1
}

/// What `spirv-val` has against a module, for the oldest Vulkan that takes its version of SPIR-V.
pub fn validate(words: &[u32]) -> Result<(), String> {
    let environments = match words.get(1) {
        Some(0x1_0300) => &["vulkan1.1"][..],
        Some(0x1_0500) => &["vulkan1.2"],
        _ => &ENVIRONMENTS,
    };
    environments.iter().try_for_each(|environment| {
        run("spirv-val", &["--target-env", environment, "-"], &bytes(words)).map(drop)
    })
}

/// Fails the test, showing the module, unless `spirv-val` accepts it.
#[track_caller]
pub fn assert_valid(words: &[u32]) {
    if let Err(complaint) = validate(words) {
        panic!("spirv-val refuses this module:\n{}\n{complaint}", disassemble(words));
    }
}

/// What `spirv-dis` prints.
pub fn disassemble(words: &[u32]) -> String {
    disassemble_with(words, &[])
}

/// What `spirv-dis` prints with `options`.
pub fn disassemble_with(words: &[u32], options: &[&str]) -> String {
    let text = run("spirv-dis", &[options, &["--no-color", "-"]].concat(), &bytes(words));
    text.map_or_else(|complaint| complaint, |text| String::from_utf8_lossy(&text).into())
}

/// What `spirv-as` makes of `text` for SPIR-V 1.6, keeping numeric ids.
#[track_caller]
pub fn assemble(text: &str) -> Vec<u32> {
    let arguments = ["--preserve-numeric-ids", "--target-env", "spv1.6", "-o", "-", "-"];
    let output = run("spirv-as", &arguments, text.as_bytes())
        .unwrap_or_else(|complaint| panic!("spirv-as refuses:\n{text}\n{complaint}"));
    output.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
