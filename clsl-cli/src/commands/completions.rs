//! `clsl completions`.

use crate::report::{Failed, Report};

/// Print the script that completes this command's arguments in a shell
#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    #[arg(value_enum)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command, report: &Report) -> Result<(), Failed> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "clsl", &mut script);
        report.print(String::from_utf8_lossy(&script).trim_end())
    }
}
