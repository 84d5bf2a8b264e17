//! `clsl check`.

use std::path::PathBuf;

use crate::files;
use crate::report::{Failed, Report};

/// Check shader code, and print its errors and warnings
#[derive(clap::Args)]
pub struct Check {
    /// The files, which are read as one set of definitions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Check {
    pub fn run(self, report: &Report) -> Result<(), Failed> {
        files::compile(&self.files, clsl_core::target::Target::ALL, report).map(drop)
    }
}
