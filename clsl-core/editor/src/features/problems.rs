//! Errors and warnings.

use std::sync::Arc;

use clsl_core::diagnostic::{Diagnostic, Kind, Severity};

use crate::analysis::Analysis;
use crate::document::{Document, Edit, Location};
use crate::workspace::Workspace;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Where it is.
    pub location: Location,
    /// Whether it is an error.
    pub severity: Severity,
    /// Its category.
    pub kind: Kind,
    /// What is wrong, and what to write instead.
    pub text: String,
    /// Other places that it has to do with, each with a phrase that says how.
    pub related: Vec<(Location, String)>,
    /// The edit that mends it, if that is known.
    pub fix: Option<Edit>,
}

impl Problem {
    pub(crate) fn new(location: Location, severity: Severity, kind: Kind, text: String) -> Self {
        Self { location, severity, kind, text, related: Vec::new(), fix: None }
    }
}

impl Workspace {
    /// The problems of the compilations that `document` is a part of, in whichever file they are.
    pub fn problems(&self, document: &Arc<Document>) -> Vec<Problem> {
        let mut all = Vec::new();
        for plan in self.plans(document).iter() {
            let analysis = self.analysis(plan);
            let Ok(root) = self.documents.get(&plan.root.file) else { continue };
            let Some(invocation) = root.invocations().get(plan.root.invocation) else { continue };
            let start = invocation.regions[0].bytes.start;
            let anywhere = root.at(start..start);
            let found = analysis.compilation.diagnostics.iter();
            let mut found: Vec<_> =
                found.flat_map(|it| place(&analysis, it, document, &anywhere)).collect();
            let paths = invocation.block.iter().flat_map(|block| &block.imports);
            for (path, import) in paths.zip(&plan.imports) {
                if plan.libraries[import.library].root.is_none() {
                    let text = format!(
                        "no library was found at {}, so undefined names are not reported here.",
                        path.path.join("::")
                    );
                    let location = root.at(path.bytes.clone());
                    found.push(Problem::new(location, Severity::Warning, Kind::Include, text));
                }
            }
            found.retain(|problem| !all.contains(problem));
            all.extend(found);
        }
        all
    }
}

/// `diagnostic` where it is, and also in `document` if code there has caused it elsewhere.
fn place(
    analysis: &Analysis,
    diagnostic: &Diagnostic,
    document: &Document,
    anywhere: &Location,
) -> Vec<Problem> {
    let location = analysis.location(diagnostic.span).unwrap_or_else(|| anywhere.clone());
    let labels = diagnostic.labels.iter();
    let related: Vec<_> =
        labels.filter_map(|it| Some((analysis.location(it.span)?, it.text.clone()))).collect();
    let fix = diagnostic
        .replacement
        .as_ref()
        .and_then(|it| Some(Edit { location: analysis.location(it.span)?, text: it.text.clone() }));
    let Diagnostic { severity, kind, ref text, .. } = *diagnostic;
    let at = |location| Problem::new(location, severity, kind, text.clone());
    let is_here = |location: &Location| location.document.path() == document.path();
    let import = || analysis.location(analysis.compilation.sources.outermost(diagnostic.span));
    let cause = match related.iter().find(|(location, _)| is_here(location)) {
        _ if is_here(&location) => None,
        Some((cause, _)) => Some(cause.clone()),
        None => location.document.is_bundled().then(import).flatten(),
    };
    let echo = cause.map(|cause| Problem {
        related: vec![(location.clone(), "the compiler reports it here".into())],
        ..at(cause)
    });
    let own = (!location.document.is_bundled()).then(|| Problem { related, fix, ..at(location) });
    own.into_iter().chain(echo).collect()
}
