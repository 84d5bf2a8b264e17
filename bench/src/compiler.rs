//! Source to SPIR-V: the time and the words of clsl, naga and glslang.

use std::path::Path;
use std::process::Command;

use clsl::Stage;

use crate::measure::{BUILD, fastest, heading, output};
use crate::peers::{clsl, clsl_both, glslang, naga, stripped_length};
use crate::shaders::{Twins, gltf};

/// Times the compilers as libraries.
pub fn run(twins: &Twins) {
    let [ours, both, theirs] = fastest(
        3.0,
        [&mut || drop(clsl(&twins.clsl)), &mut || drop(clsl_both(&twins.clsl)), &mut || {
            drop(naga(&twins.wgsl, false))
        }],
    );
    let title = format!("Source to SPIR-V, {} lines, {BUILD}", twins.clsl.lines().count());
    heading(&title, &["Compiler", "ms", "naga's time over this"]);
    for (name, time) in [("clsl", ours), ("clsl, with WGSL too", both), ("naga", theirs)] {
        println!("| {name} | {time:.2} | {:.2} |", theirs / time);
    }
}

/// Counts the words of that shader.
pub fn words(twins: &Twins) {
    let all = [
        ("naga", naga(&twins.wgsl, false)),
        ("clsl", clsl(&twins.clsl)),
        ("naga checked", naga(&twins.wgsl, true)),
        ("glslang", vec![glslang(&twins.glsl, Stage::Compute)]),
    ]
    .map(|(name, modules)| (name, stripped_length(&modules)));
    heading("Words of SPIR-V, without names", &["Compiler", "Words", "Over naga's"]);
    for (name, words) in all {
        println!("| {name} | {words} | {:.2} |", words as f64 / all[0].1 as f64);
    }
}

/// Times the commands `clsl` and `naga`, from their start to their exit.
pub fn processes(twins: &Twins, clsl: &Path, naga: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("twin.clsl", &twins.clsl), ("twin.wgsl", &twins.wgsl), ("twin.comp", &twins.glsl)];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let run = |program: &Path, arguments: &str| {
        output(Command::new(program).args(arguments.split(' ')).current_dir(&folder));
    };
    let times = fastest(
        5.0,
        [
            &mut || run(clsl, "compile twin.clsl"),
            &mut || run(naga, "twin.wgsl naga.spv"),
            &mut || run("glslangValidator".as_ref(), "--target-env vulkan1.3 twin.comp"),
        ],
    );
    let title = format!("A process that writes the SPIR-V of {} lines", twins.clsl.lines().count());
    heading(&title, &["Command", "ms", "naga's time over this"]);
    for (name, time) in ["clsl compile", "naga", "glslangValidator"].into_iter().zip(times) {
        println!("| {name} | {time:.1} | {:.2} |", times[1] / time);
    }
}

/// Times a family of 64 variants beside its largest variant alone.
pub fn variants() {
    let sources = [gltf::LARGEST_VARIANT, gltf::VARIANTS_64].map(gltf::family);
    let counts = sources.each_ref().map(|source| clsl_both(source).programs.len());
    let [one, all] = &sources;
    let times = fastest(3.0, [&mut || drop(clsl_both(one)), &mut || drop(clsl_both(all))]);
    let title = format!("The glTF example's family to SPIR-V and WGSL, {BUILD}");
    heading(&title, &["Variants", "ms", "Over one"]);
    for (count, time) in counts.into_iter().zip(times) {
        println!("| {count} | {time:.1} | {:.1} |", time / times[0]);
    }
}
