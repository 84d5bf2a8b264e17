//! `clsl expand`.

use std::path::PathBuf;

use crate::files::{self, Files};
use crate::report::{Failed, Report};

/// Print definitions, or forms, with their macros expanded
#[derive(clap::Args)]
pub struct Expand {
    /// The files, which are read as one set of definitions
    #[arg(required_unless_present = "forms", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A form to print instead of the definitions
    #[arg(long = "form", value_name = "FORM", allow_hyphen_values = true)]
    forms: Vec<String>,
}

impl Expand {
    pub fn run(self, report: &Report) -> Result<(), Failed> {
        let mut loader = Files::default();
        let roots = loader.roots(&self.files, report)?;
        let outcome = clsl_tools::expand(roots, files::forms(self.forms), &mut loader);
        // An expansion is most wanted where something in it is wrong.
        report.print(&outcome.value.join("\n\n"))?;
        report.diagnostics(&outcome.sources, &outcome.diagnostics)
    }
}
