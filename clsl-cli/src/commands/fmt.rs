//! `clsl fmt`.

use std::path::{Path, PathBuf};

use clsl_core::diagnostic::Diagnostic;
use clsl_core::source::{Source, Sources, Span};
use clsl_editor::{Encoding, Problem, Workspace};

use crate::disk::Disk;
use crate::output;
use crate::report::{Failed, Report};

/// Indent shader files, and the clsl! blocks of Rust files, in place
#[derive(clap::Args)]
pub struct Fmt {
    /// The files; one whose name ends in .rs is Rust, and any other must end in .clsl or .lisp
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not formatted
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self, report: &Report) -> Result<(), Failed> {
        let workspace = Workspace::new(Disk);
        let outcomes = self.files.iter().map(|path| self.format(&workspace, path, report));
        outcomes.collect::<Vec<_>>().into_iter().collect()
    }

    fn format(&self, workspace: &Workspace, path: &Path, report: &Report) -> Result<(), Failed> {
        let fail = |what: &str| report.failure(Some(path), &format!("{} {what}", path.display()));
        let whole = std::path::absolute(path).map_err(|error| format!("{error}."));
        let document = whole.and_then(|whole| workspace.document(&whole));
        let document = document.map_err(|why| fail(&format!("can't be read: {why}")))?;
        // Almost any text reads as Lisp, and a stray pattern must not flatten a Python script.
        let extension = document.path().extension().unwrap_or_default();
        if !["clsl", "lisp", "rs"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Err(fail("is left as it is: its name does not end in .clsl, .lisp or .rs."));
        }
        let text = workspace.format(&document).map_err(|problem| refuse(path, &problem, report))?;
        if text == document.text() {
            return Ok(());
        }
        if self.check {
            let same =
                document.text().char_indices().zip(text.chars()).find(|((_, old), new)| old != new);
            let offset = same.map_or(document.text().len(), |((offset, _), _)| offset);
            let line = document.position(offset, Encoding::Utf8).line + 1;
            return Err(fail(&format!("is not formatted, from line {line}. Run clsl fmt on it.")));
        }
        output::replace(document.path(), text.as_bytes())
            .map_err(|error| fail(&format!("can't be written: {error}.")))
    }
}

/// Shows the syntax error that keeps the file at `path` from being formatted.
fn refuse(path: &Path, problem: &Problem, report: &Report) -> Failed {
    let (mut sources, place) = (Sources::default(), &problem.location);
    let source = sources.add(Source::new(path.display().to_string(), place.document.text()));
    let span = Span { source, start: place.range.start as u32, end: place.range.end as u32 };
    let error = Diagnostic::error(problem.kind, span, &problem.text);
    report.diagnostics(&sources, &[error]).err().unwrap_or(Failed)
}
