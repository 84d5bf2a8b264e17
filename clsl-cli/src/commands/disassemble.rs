//! `clsl disassemble`.

use std::path::{Path, PathBuf};

use clsl_core::spirv::tools::{self, Ids};

use super::selection::Selection;
use crate::files;
use crate::report::{Failed, Report};

/// Print the SPIR-V of each program's stages, or of .spv files, as assembly
#[derive(clap::Args)]
pub struct Disassemble {
    /// Files that end in .spv, or shader files, which are read as one set of definitions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print ids as numbers, which spirv-as --preserve-numeric-ids reads back into the same words
    #[arg(long)]
    raw_ids: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Disassemble {
    pub fn run(self, report: &Report) -> Result<(), Failed> {
        let ids = if self.raw_ids { Ids::Raw } else { Ids::Named };
        let is_binary =
            |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("spv"));
        let (binaries, sources): (Vec<_>, _) = self.files.into_iter().partition(is_binary);
        for path in &binaries {
            let text = of_file(path, ids).map_err(|why| {
                report.failure(Some(path), &format!("{} can't be read: {why}", path.display()))
            })?;
            report.print(text.trim_end())?;
        }
        if sources.is_empty() {
            return Ok(());
        }
        let mut compilation =
            files::compile(&sources, &[clsl_core::target::Target::Vulkan], report)?;
        // A module has only WGSL.
        compilation.programs.retain(|program| program.interface.exports.is_none());
        self.selection.print(&compilation, report, |program, stage| {
            let words = program.code.as_ref().map_or(&[][..], |code| code.spirv()[stage]);
            tools::disassemble(words, ids)
                .map_err(|error| report.failure(None, &format!("a bug in clsl: {error}")))
        })
    }
}

fn of_file(path: &Path, ids: Ids) -> Result<String, Box<dyn std::error::Error>> {
    Ok(tools::disassemble(&tools::read_words(&std::fs::read(path)?)?, ids)?)
}
