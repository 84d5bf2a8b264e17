//! Source to SPIR-V: the time and the words of clsl, naga and glslang.

use std::process::Command;

use clsl_core::source::{NoFiles, Source};
use clsl_core::target::Target;
use clsl_core::{Compilation, Request, compile};
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::measure::{fastest, heading, output};
use crate::shaders::Twins;

fn compiled(text: &str, targets: &[Target]) -> Compilation {
    let compilation = compile(Request {
        targets,
        ..Request::new(vec![Source::new("bench.clsl", text)], &mut NoFiles)
    });
    assert!(!compilation.has_errors(), "{}", compilation.diagnostics[0]);
    compilation
}

/// What the macro has the compiler do: SPIR-V and WGSL.
pub fn clsl_both(text: &str) -> Compilation {
    compiled(text, Target::ALL)
}

pub fn clsl(text: &str) -> Vec<u32> {
    compiled(text, &[Target::Vulkan]).programs.remove(0).code.unwrap().spirv()[0].to_vec()
}

/// `is_checked` turns on the bounds checks that wgpu does, but for those of loops.
pub fn naga(text: &str, is_checked: bool) -> Vec<u32> {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let facts =
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
    let policy =
        if is_checked { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
    let options = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies {
            index: policy,
            buffer: policy,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        ..Default::default()
    };
    spv::write_vec(&module, &facts, &options, None).unwrap()
}

pub fn glslang(text: &str) -> Vec<u32> {
    let [source, binary] = ["comp", "spv"]
        .map(|end| std::env::temp_dir().join(format!("clsl-bench-{}.{end}", std::process::id())));
    std::fs::write(&source, text).unwrap();
    output(
        Command::new("glslangValidator")
            .args(["--target-env", "vulkan1.3", "-o"])
            .args([&binary, &source]),
    );
    let bytes = std::fs::read(&binary).unwrap();
    [source, binary].iter().for_each(|file| std::fs::remove_file(file).unwrap());
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// How many words `module` has without its names and its notes on the source.
fn stripped_length(module: &[u32]) -> usize {
    let (mut at, mut kept) = (5, 5);
    while let Some(first) = module.get(at) {
        let length = (first >> 16) as usize;
        // From OpSourceContinued to OpLine, and OpModuleProcessed.
        kept += if matches!(first & 0xffff, 2..=8 | 330) { 0 } else { length };
        at += length;
    }
    kept
}

pub fn run(twins: &Twins) {
    let [ours, both, theirs] = fastest(
        3.0,
        [&mut || drop(clsl(&twins.clsl)), &mut || drop(clsl_both(&twins.clsl)), &mut || {
            drop(naga(&twins.wgsl, false))
        }],
    );
    // By itself, since a process leaves the caches cold for whatever runs next.
    let [process] = fastest(1.0, [&mut || drop(glslang(&twins.glsl))]);
    let build = if cfg!(debug_assertions) { "unoptimised" } else { "optimised" };
    let title = format!("Source to SPIR-V, {} lines, {build}", twins.clsl.lines().count());
    heading(&title, &["Compiler", "ms", "naga's time over this", "Words, names stripped"]);
    let rows = [
        ("clsl", ours, clsl(&twins.clsl)),
        ("clsl, with WGSL too", both, clsl(&twins.clsl)),
        ("naga", theirs, naga(&twins.wgsl, false)),
        ("glslangValidator, as a process", process, glslang(&twins.glsl)),
    ];
    for (name, time, words) in rows {
        println!("| {name} | {time:.2} | {:.2} | {} |", theirs / time, stripped_length(&words));
    }
}
