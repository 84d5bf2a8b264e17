//! Prints results, errors and warnings, for people or as JSON.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clsl_core::diagnostic::Diagnostic;
use clsl_core::source::Sources;
use serde_json::json;

/// Says that the command fails, and that why has been printed.
pub struct Failed;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With a snippet, on standard error
    #[default]
    Human,
    /// One object a line, on standard output
    Json,
}

pub struct Report {
    format: Format,
    renderer: Renderer,
}

impl Report {
    pub fn new(format: Format) -> Self {
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let styled = io::stderr().is_terminal() && !no_colour;
        Self { format, renderer: if styled { Renderer::styled() } else { Renderer::plain() } }
    }

    /// Prints `text` and a line break on standard output. A reader that has had enough, as `head`
    /// has, is no failure.
    pub fn print(&self, text: &str) -> Result<(), Failed> {
        match writeln!(io::stdout(), "{text}") {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.show(Level::ERROR.primary_title(format!("can't print: {error}")), None);
                Err(Failed)
            }
            _ => Ok(()),
        }
    }

    /// Tells a person what has been done, on standard error.
    pub fn progress(&self, text: &str) {
        // With standard error closed there is no one to tell.
        let _ = writeln!(io::stderr(), "{text}");
    }

    /// Prints `diagnostics`, and fails if one is an error.
    pub fn diagnostics(&self, sources: &Sources, diagnostics: &[Diagnostic]) -> Result<(), Failed> {
        for diagnostic in diagnostics {
            match self.format {
                Format::Human => self.with_snippet(sources, diagnostic),
                Format::Json => {
                    let position = sources.position(diagnostic.span);
                    let object = json!({
                        "severity": diagnostic.severity.name(),
                        "kind": diagnostic.kind.name(),
                        "message": diagnostic.to_string(),
                        "file": position.map(|at| at.file),
                        "line": position.map(|at| at.line),
                        "column": position.map(|at| at.column),
                    });
                    self.print(&object.to_string())?;
                }
            }
        }
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Failed) } else { Ok(()) }
    }

    /// Prints an error that is at no form, though it may be about a `file`.
    pub fn failure(&self, file: Option<&Path>, message: &str) -> Failed {
        if self.format == Format::Human {
            self.show(Level::ERROR.primary_title(message), None);
            return Failed;
        }
        let object = json!({
            "severity": "error",
            "kind": "command",
            "message": message,
            "file": file.map(Path::to_string_lossy),
            "line": null,
            "column": null,
        });
        self.print(&object.to_string()).err().unwrap_or(Failed)
    }

    fn with_snippet(&self, sources: &Sources, diagnostic: &Diagnostic) {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let snippet = sources.get(diagnostic.span.source).map(|source| {
            Snippet::source(&source.text)
                .path(&source.name)
                .line_start(source.first_line as usize)
                .annotation(AnnotationKind::Primary.span(diagnostic.span.range()))
        });
        self.show(level.primary_title(diagnostic.to_string()), snippet);
    }

    fn show(
        &self,
        title: annotate_snippets::Title<'_>,
        snippet: Option<Snippet<'_, annotate_snippets::Annotation<'_>>>,
    ) {
        let text = self.renderer.render(&[Group::with_title(title).elements(snippet)]);
        // With standard error closed there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "{text}\n");
    }
}
