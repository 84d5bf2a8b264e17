//! `clsl compile`.

use std::path::PathBuf;

use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::program::{Compilation, Program};
use clsl_core::target;

use crate::report::{Failed, Report};
use crate::{files, output, reflection};

/// Write each program's code, and its reflection as PROGRAM.json
#[derive(clap::Args)]
pub struct Compile {
    /// The files, which are read as one set of definitions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The API that the code is for
    #[arg(long, value_enum, default_value_t)]
    target: Target,
    /// The folder to write into, which is made if it is missing
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Target {
    /// SPIR-V, as PROGRAM.STAGE.spv
    #[default]
    Vulkan,
    /// WGSL, as PROGRAM.wgsl
    Wgpu,
}

impl Compile {
    pub fn run(self, report: &Report) -> Result<(), Failed> {
        let compilation = files::compile(&self.files, report)?;
        if compilation.programs.is_empty() {
            return Err(report.failure(None, "the files define no program: see DEFINE-PROGRAM."));
        }
        let (mut outputs, mut refusals) = (Vec::new(), Vec::new());
        for program in &compilation.programs {
            match self.outputs(&compilation, program) {
                Ok(files) => outputs.extend(files),
                Err(refusal) => refusals.push(refusal),
            }
        }
        report.diagnostics(&compilation.sources, &refusals)?;
        output::write_all(&self.out_dir, &outputs).map_err(|(path, error)| {
            report.failure(Some(&path), &format!("{} can't be written: {error}.", path.display()))
        })
    }

    /// The name and the bytes of each of `program`'s files.
    fn outputs(
        &self,
        compilation: &Compilation,
        program: &Program,
    ) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        let (name, span) = (&program.interface.name, program.interface.span);
        let refuse = |kind, text: String| Diagnostic {
            definition: Some(name.to_uppercase()),
            ..Diagnostic::error(kind, span, text)
        };
        // An uninterned symbol is no duplicate to the compiler, whatever it spells.
        let is_twin = compilation.program(name).is_some_and(|first| !std::ptr::eq(first, program));
        let twin = is_twin.then(|| "they would replace another program's".into());
        if let Some(why) = output::objection(name).or(twin) {
            let text = format!("the program's name is its files' too, and {why}: rename it.");
            return Err(refuse(Kind::Unsupported, text));
        }
        let code = program.code.as_ref();
        let code = code.ok_or_else(|| refuse(Kind::Internal, "a bug in clsl: no code.".into()))?;

        let (target, mut files) = match self.target {
            Target::Vulkan => {
                let stages = program.interface.stages.iter().zip(&code.spirv);
                let files = stages.map(|((stage, _), words)| {
                    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                    (format!("{name}.{}.spv", stage.name()), bytes)
                });
                (target::Target::Vulkan, files.collect())
            }
            Target::Wgpu => {
                let wgsl = code.wgsl.as_ref().map_err(|refusal| Diagnostic {
                    definition: refusal.definition.clone().or(Some(name.to_uppercase())),
                    ..refusal.clone()
                })?;
                (
                    target::Target::Wgpu,
                    vec![(format!("{name}.wgsl"), wgsl.text.clone().into_bytes())],
                )
            }
        };
        let json = reflection::of(&compilation.types, &program.interface, code, target);
        files.push((format!("{name}.json"), format!("{json:#}\n").into_bytes()));
        Ok(files)
    }
}
