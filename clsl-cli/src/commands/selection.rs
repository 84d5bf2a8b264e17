//! The options that pick some programs' stages, for the commands that print them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clsl_core::runtime::Stage;
use clsl_core::{Compilation, Program};

use crate::report::{Failed, Report};

#[derive(clap::Args)]
pub struct Selection {
    /// Print only this program
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
    /// Print only this stage
    #[arg(long, value_parser = stages())]
    stage: Option<Stage>,
}

fn stages() -> impl TypedValueParser<Value = Stage> {
    PossibleValuesParser::new(Stage::ALL.iter().map(|stage| stage.name()))
        .try_map(|name| Stage::from_name(&name).ok_or("no such stage"))
}

impl Selection {
    /// Prints what `show` makes of each chosen stage, which it is given by its index, under a
    /// comment that names it.
    pub fn print(
        &self,
        compilation: &Compilation,
        report: &Report,
        show: impl Fn(&Program, usize) -> Result<String, Failed>,
    ) -> Result<(), Failed> {
        let (mut shown, mut all) = (Vec::new(), Vec::new());
        for program in &compilation.programs {
            let name = &program.interface.name;
            for (index, stage) in program.modules.iter().filter_map(|it| it.stage).enumerate() {
                all.push(format!("{name} {stage}"));
                if self.program.as_ref().is_none_or(|wanted| wanted.to_lowercase() == **name)
                    && self.stage.is_none_or(|wanted| wanted == stage)
                {
                    let text = show(program, index)?;
                    shown.push(format!("; {} {stage}\n{}", name.escape_debug(), text.trim_end()));
                }
            }
        }
        match (&shown[..], &all[..]) {
            (_, []) => {
                Err(report.failure(None, "the files define no program: see DEFINE-PROGRAM."))
            }
            ([], _) => {
                let text = format!("no program has such a stage. There are: {}.", all.join(", "));
                Err(report.failure(None, &text))
            }
            _ => report.print(&shown.join("\n\n")),
        }
    }
}
