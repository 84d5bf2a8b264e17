//! Every kernel as each compiler builds it, in a folder. The machine that runs them then needs none
//! of the compilers.

use std::path::{Path, PathBuf};

use clsl::Stage;

use super::kernels::{self, Kernel};
use crate::peers::{Words, clsl, glslang, naga, read_words, slang};

/// A column of a table, and how the SPIR-V of its stages is made.
type Build = (&'static str, fn(&Kernel) -> Vec<Words>);

pub const ALL: [Build; 6] = [
    ("glslang", |kernel| kernel.glsl.iter().map(|&(stage, text)| glslang(text, stage)).collect()),
    ("naga", |kernel| naga(kernel.wgsl, false)),
    ("slang", |kernel| kernel.stages().map(|stage| slang(kernel.slang, stage)).collect()),
    ("clsl-safety-0", |kernel| clsl(kernel.clsl)),
    ("naga-checked", |kernel| naga(kernel.wgsl, true)),
    ("clsl", |kernel| clsl(&kernel.clsl.replace("(declare (optimize (safety 0)))", ""))),
];

/// The columns of a table: the kernel, each build, and those of [`ratios`].
pub fn columns() -> Vec<&'static str> {
    let ratios = ["safety 0 over the best peer", "clsl over naga-checked"];
    [&["Kernel"][..], &ALL.map(|(name, _)| name), &ratios].concat()
}

/// Those two cells of a row, given the `ratio` of one build to another, by their positions.
pub fn ratios(ratio: impl Fn(usize, usize) -> f64) -> String {
    let [glslang, naga, slang, unguarded, checked, guarded] = std::array::from_fn(|build| build);
    let to_best = [glslang, naga, slang].map(|peer| ratio(unguarded, peer));
    format!("{:.2} | {:.2}", to_best.into_iter().fold(0.0, f64::max), ratio(guarded, checked))
}

fn file(folder: &Path, kernel: &Kernel, build: &str, stage: Stage) -> PathBuf {
    folder.join(format!("{}.{build}.{}.spv", kernel.name, stage.name()))
}

pub fn save(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    for kernel in &kernels::ALL {
        for (name, build) in ALL {
            for (stage, words) in kernel.stages().zip(build(kernel)) {
                let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
                std::fs::write(file(folder, kernel, name, stage), bytes).unwrap();
            }
        }
    }
}

/// Each stage of `kernel`, as [`save`] wrote it for `build`.
pub fn read(folder: &Path, kernel: &Kernel, build: &str) -> Vec<Words> {
    kernel.stages().map(|stage| read_words(&file(folder, kernel, build, stage))).collect()
}
