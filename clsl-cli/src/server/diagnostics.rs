//! Checks the open files one at a time, and tells the client what has changed.

use std::collections::BTreeMap;

use clsl_editor::{Kind, Problem, Severity};
use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Message,
    PublishDiagnosticsParams,
};
use serde_json::Value;

use super::session::Session;
use super::transport;

impl Session {
    pub fn has_unchecked(&self) -> bool {
        self.buffers.iter().any(|buffer| buffer.problems.is_none())
    }

    /// Checks the first buffer that needs it.
    pub fn check_next(&mut self) {
        let Some(next) = self.buffers.iter().position(|it| it.problems.is_none()) else { return };
        // Set first, so that a panic is not met again and again.
        self.buffers[next].problems = Some(Vec::new());
        let document = &self.buffers[next].document;
        if !self.is_scratch(document) {
            self.buffers[next].problems = Some(self.workspace.problems(document));
        }
    }

    /// Sends the diagnostics of the buffers that have been checked, and once all have been, those
    /// of the closed files that they are compiled with.
    pub fn publish(&mut self) {
        let mut files = BTreeMap::<String, (Option<i32>, Vec<Diagnostic>)>::new();
        let is_done = !self.has_unchecked();
        if is_done {
            files.extend(self.published.keys().map(|uri| (uri.clone(), Default::default())));
        }
        for buffer in self.buffers.iter().filter(|buffer| buffer.problems.is_some()) {
            files.insert(buffer.uri.to_string(), (Some(buffer.version), Vec::new()));
        }
        for problem in self.buffers.iter().flat_map(|buffer| &buffer.problems).flatten() {
            let uri = self.uri(&problem.location.document).to_string();
            if is_done || files.contains_key(&uri) {
                let (diagnostic, (_, all)) =
                    (self.diagnostic(problem), files.entry(uri).or_default());
                if !all.contains(&diagnostic) {
                    all.push(diagnostic);
                }
            }
        }
        let mut is_news = false;
        for (uri, state) in files {
            if self.published.get(&uri) != Some(&state) {
                let (version, diagnostics) = state.clone();
                let params =
                    PublishDiagnosticsParams { uri: uri.clone().into(), version, diagnostics };
                transport::notify("textDocument/publishDiagnostics", params);
                is_news = true;
            }
            match state {
                (None, none) if none.is_empty() => self.published.remove(&uri),
                _ => self.published.insert(uri, state),
            };
        }
        // An edit to one file changes the types and the colours of others.
        for feature in ["inlayHint", "semanticTokens"] {
            if is_news
                && self.buffers.len() > 1
                && self.client.can(&format!("/workspace/{feature}/refreshSupport"))
            {
                self.ask(&format!("workspace/{feature}/refresh"), Value::Null);
            }
        }
    }

    pub fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let related = problem.related.iter().map(|(location, text)| DiagnosticRelatedInformation {
            location: self.location(location),
            message: text.clone(),
        });
        Diagnostic {
            range: self.location(&problem.location).range,
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::Error,
                Severity::Warning => DiagnosticSeverity::Warning,
            }),
            code: Some(Code::String(problem.kind.name().into())),
            source: Some("clsl".into()),
            message: Message::String(problem.text.clone()),
            tags: (problem.kind == Kind::Unused).then(|| vec![DiagnosticTag::Unnecessary]),
            related_information: (!problem.related.is_empty()).then(|| related.collect()),
            ..Diagnostic::default()
        }
    }
}
