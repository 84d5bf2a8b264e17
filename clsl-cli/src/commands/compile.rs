//! `clsl compile`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::runtime::Stage;
use clsl_core::target::{self, Requirement};
use clsl_core::{Compilation, Goal, Program};

use crate::files::Files;
use crate::report::{Failed, Report};
use crate::{output, reflection};

/// Write each program's code, and its reflection as PROGRAM.json
#[derive(clap::Args)]
pub struct Compile {
    /// The files, which are read as one set of definitions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The graphics API to compile for
    #[arg(long, value_enum, default_value_t)]
    target: Target,
    /// The oldest Vulkan that must run the SPIR-V, unless a program's :targets name an older one
    /// [default: 1.3]
    #[arg(long, value_enum, value_name = "VERSION")]
    vulkan_version: Option<VulkanVersion>,
    /// The output directory, which is created if it does not exist
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Target {
    /// SPIR-V, as PROGRAM.STAGE.spv
    #[default]
    Vulkan,
    /// WGSL, as PROGRAM.wgsl or MODULE.wgsl, and also as NAME.browser.wgsl if browsers need
    /// different code
    Wgpu,
    /// GLSL 4.50, as PROGRAM.STAGE.glsl
    Opengl,
    /// GLSL ES 3.00, or 3.10 where a program needs it, as PROGRAM.STAGE.essl
    Gles,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VulkanVersion {
    #[value(name = "1.1")]
    V1_1,
    #[value(name = "1.2")]
    V1_2,
    #[value(name = "1.3")]
    V1_3,
}

impl Target {
    fn requirement(self) -> Requirement {
        match self {
            Self::Vulkan => Requirement::Vulkan,
            Self::Wgpu => Requirement::Wgpu,
            Self::Opengl => Requirement::OpenGl,
            Self::Gles => Requirement::Gles,
        }
    }

    fn core(self) -> target::Target {
        self.requirement().target()
    }

    /// The files of code that `directory` holds for a program called `name`.
    fn code_files(self, directory: &Path, name: &str) -> Vec<PathBuf> {
        let found = |file| Some(directory.join(file)).filter(|path| path.is_file());
        let of_stage = |stage| (0..).map_while(move |it| found(self.stage_file(name, stage, it)));
        match self {
            Self::Wgpu => wgsl_files(name).into_iter().filter_map(found).collect(),
            _ => Stage::ALL.iter().copied().flat_map(of_stage).collect(),
        }
    }

    /// The name of a shader's file, when the program has so many `earlier` shaders of its stage.
    fn stage_file(self, name: &str, stage: Stage, earlier: usize) -> String {
        let extension = match self {
            Self::Vulkan => "spv",
            Self::Wgpu => "wgsl",
            Self::Opengl => "glsl",
            Self::Gles => "essl",
        };
        match earlier {
            0 => format!("{name}.{}.{extension}", stage.name()),
            _ => format!("{name}.{}-{}.{extension}", stage.name(), earlier + 1),
        }
    }
}

fn wgsl_files(name: &str) -> [String; 2] {
    [format!("{name}.wgsl"), format!("{name}.browser.wgsl")]
}

impl Compile {
    pub fn run(self, report: &Report) -> Result<(), Failed> {
        let mut files = Files::adding(vec![self.requirement()]);
        let mut compilation =
            files.compile(&self.files, Goal::Programs, &[self.target.core()], report)?;
        if compilation.programs.is_empty() {
            return Err(report.failure(None, "the files define no program: see DEFINE-PROGRAM."));
        }
        if !matches!(self.target, Target::Wgpu) {
            compilation.programs.retain(|program| program.interface.exports.is_none());
        }
        if compilation.programs.is_empty() {
            let text = "the files define only modules, which are WGSL: add --target wgpu.";
            return Err(report.failure(None, text));
        }
        let (mut outputs, mut refusals) = (Vec::new(), Vec::new());
        for program in &compilation.programs {
            match self.outputs(&compilation, program) {
                Ok(files) => outputs.extend(files),
                Err(refusal) => refusals.push(refusal),
            }
        }
        report.diagnostics(&compilation.sources, &refusals)?;
        let mut stale = Vec::new();
        for program in &compilation.programs {
            stale.extend(self.earlier_files(&program.interface.name, report)?);
        }
        let written: HashSet<_> = outputs.iter().map(|(name, _)| self.out_dir.join(name)).collect();
        stale.retain(|path| !written.contains(path));
        written.iter().chain(&stale).try_for_each(|path| files.check_output(path, report))?;

        let fail = |path: &Path, done: &str, error| {
            report.failure(Some(path), &format!("{} can't be {done}: {error}.", path.display()))
        };
        output::write_all(&self.out_dir, &outputs)
            .map_err(|(path, error)| fail(&path, "written", error))?;
        stale
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(|it| fail(path, "removed", it)))
    }

    /// The target, at its version. A version of another target ends the process as a wrong call.
    fn requirement(&self) -> Requirement {
        match (self.target, self.vulkan_version) {
            (target, None) => target.requirement(),
            (Target::Vulkan, Some(VulkanVersion::V1_1)) => Requirement::Vulkan11,
            (Target::Vulkan, Some(VulkanVersion::V1_2)) => Requirement::Vulkan12,
            (Target::Vulkan, Some(VulkanVersion::V1_3)) => Requirement::Vulkan13,
            (_, Some(_)) => {
                let text = "--vulkan-version is only for --target vulkan\n";
                clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, text).exit()
            }
        }
    }

    /// The code that an earlier run wrote for the program `name`. Fails if it is for another
    /// target, since one JSON can't describe both.
    fn earlier_files(&self, name: &str, report: &Report) -> Result<Vec<PathBuf>, Failed> {
        let json = self.out_dir.join(format!("{name}.json"));
        let described = json.is_file().then(|| fs::read(&json).ok()).flatten();
        let described = described.and_then(|bytes| reflection::target_in(&bytes));
        let mut targets = <Target as clap::ValueEnum>::value_variants().iter();
        let Some(earlier) = targets.find(|it| Some(it.core().name()) == described.as_deref())
        else {
            return Ok(Vec::new());
        };
        let paths = earlier.code_files(&self.out_dir, name);
        match paths.first() {
            Some(path) if earlier.core() != self.target.core() => {
                let text = format!(
                    "{} describes {}, which was compiled for {}. Use a separate --out-dir for each \
                     target.",
                    json.display(),
                    path.display(),
                    earlier.core(),
                );
                Err(report.failure(Some(&json), &text))
            }
            _ => Ok(paths),
        }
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
        let twin = is_twin.then(|| "they would overwrite another program's files".into());
        let native = name.strip_suffix(".browser").and_then(|stem| compilation.program(stem));
        let twin =
            twin.or(native.map(|_| "they would be mistaken for another program's files".into()));
        if let Some(why) = output::objection(name).or(twin) {
            let text = format!(
                "the output files are named after the program, but {why}. Rename the program."
            );
            return Err(refuse(Kind::Unsupported, text));
        }
        let code = program.code.as_ref();
        let code = code.ok_or_else(|| refuse(Kind::Internal, "a bug in clsl: no code.".into()))?;

        if let Some(Err(refusal)) = code.of(self.target.core()) {
            let definition = refusal.definition.clone().or(Some(name.to_uppercase()));
            return Err(Diagnostic { definition, ..refusal.clone() });
        }

        let stages = &program.interface.stages;
        let stage_files = stages.iter().enumerate().map(|(index, &(stage, _))| {
            let earlier = stages[..index].iter().filter(|(other, _)| *other == stage).count();
            self.target.stage_file(name, stage, earlier)
        });
        let mut files: Vec<_> = match (code.wgsl(), code.glsl(self.target.core())) {
            (Some(Ok(wgsl)), _) => {
                let texts = std::iter::once(wgsl.text.clone()).chain(wgsl.browser_text());
                wgsl_files(name).into_iter().zip(texts.map(String::into_bytes)).collect()
            }
            (_, Some(Ok(glsl))) => {
                stage_files.zip(glsl.texts.iter().map(|text| text.as_bytes().into())).collect()
            }
            _ => {
                let bytes = |words: &[u32]| words.iter().flat_map(|it| it.to_le_bytes()).collect();
                stage_files.zip(code.spirv().into_iter().map(bytes)).collect()
            }
        };
        let json = reflection::of(&compilation.types, &program.interface, code, self.target.core());
        files.push((format!("{name}.json"), format!("{json:#}\n").into_bytes()));
        Ok(files)
    }
}
