//! Formats a document, with the macros of the code that it is compiled with.

use std::ops::Range;
use std::sync::Arc;

use base::syntax::{self, Reading, Symbols};
use clsl_blocks::RustFile;
use clsl_core::diagnostic::{Kind, Severity};
use clsl_core::source::Span;

use super::problems::Problem;
use crate::analysis::Reader;
use crate::document::{Document, Edit, Region, is_our_macro};
use crate::format::{Layout, Macros, learn};
use crate::workspace::Workspace;

impl Workspace {
    /// The formatted text of `document`, or its first syntax error. In a Rust file, only the
    /// insides of the blocks change.
    pub fn format(&self, document: &Arc<Document>) -> Result<String, Box<Problem>> {
        let refuse = |range, kind, text: &str| {
            Err(Box::new(Problem::new(document.at(range), Severity::Error, kind, text.into())))
        };
        if document.is_rust() && document.text().contains("clsl") {
            let file = RustFile::new(document.text());
            if let Some(open) = file.unclosed(is_our_macro(&file)) {
                return refuse(file.bytes(open), Kind::Read, "this block is never closed.");
            }
        }
        let mut before = Vec::new();
        for region in regions(document) {
            let reading = read(region);
            if let Some(error) = reading.errors.first() {
                let (Range { start, end }, origin) = (error.span.range(), region.tree.origin);
                return refuse(origin + start..origin + end, error.kind, &error.text);
            }
            before.push(printed(reading));
        }
        let mut text = self.laid_out(document, document);
        if !document.is_rust()
            && !text.trim_start_matches('\u{feff}').is_empty()
            && !text.ends_with(['\n', '\r'])
        {
            let lines = &document.lines().ranges;
            text +=
                lines.get(1).map_or("\n", |second| &document.text()[lines[0].end..second.start]);
        }
        let after = Document::new(document.path(), text);
        if !regions(&after).map(|region| printed(read(region))).eq(before) {
            let text = "formatting would change what this file means, so it is left as it is. This \
                        is a bug in clsl; please report it with the file.";
            return refuse(0..0, Kind::Internal, text);
        }
        Ok(after.text().into())
    }

    /// What [`format`](Self::format) changes, as the smallest edits, in order.
    pub fn format_edits(&self, document: &Arc<Document>) -> Result<Vec<Edit>, Box<Problem>> {
        let formatted = Document::new(document.path(), self.format(document)?);
        let (old, new) = (&document.lines().ranges, &formatted.lines().ranges);
        let mut edits = Vec::new();
        for (line, (from, to)) in old.iter().zip(new).enumerate() {
            // The last line may have gained an ending.
            let to =
                if line + 1 == old.len() { to.start..formatted.text().len() } else { to.clone() };
            let (had, has) = (&document.text()[from.clone()], &formatted.text()[to]);
            let [(lead, _), (new_lead, _)] = [had, has]
                .map(|it| it.split_at(it.len() - it.trim_start_matches([' ', '\t']).len()));
            let kept = had[lead.len()..].trim_end_matches([' ', '\t']);
            let (start, end) = (from.start + lead.len(), from.start + lead.len() + kept.len());
            let changes = match has[new_lead.len()..].strip_prefix(kept) {
                Some(tail) => vec![(from.start..start, new_lead), (end..from.end, tail)],
                None => vec![(from.clone(), has)],
            };
            let changes = changes
                .into_iter()
                .filter(|(range, text)| document.text()[range.clone()] != **text);
            edits.extend(
                changes
                    .map(|(range, text)| Edit { location: document.at(range), text: text.into() }),
            );
        }
        Ok(edits)
    }

    /// The edit that indents the line at `offset`, which may be empty and in an unfinished form.
    pub fn indentation(&self, document: &Arc<Document>, offset: usize) -> Option<Edit> {
        let number = document.lines().line_at(offset);
        let lead = |document: &Document| {
            let line = document.lines().ranges.get(number)?.clone();
            let rest = document.text()[line.clone()].trim_start_matches([' ', '\t']);
            Some((line.start..line.end - rest.len(), rest.is_empty()))
        };
        let (old, is_empty) = lead(document).filter(|_| document.has_code_at(offset))?;
        let filled = document.edited(old.end..old.end, if is_empty { "x" } else { "" });
        let formatted = Document::new(document.path(), self.laid_out(&filled, document));
        let text = &formatted.text()[lead(&formatted)?.0];
        (*text != document.text()[old.clone()])
            .then(|| Edit { location: document.at(old), text: text.into() })
    }

    /// The text of `document`, which has the same blocks as the `current` version.
    fn laid_out(&self, document: &Document, current: &Document) -> String {
        if document.invocations().is_empty() {
            return document.text().into();
        }
        let mut layout = Layout::new(document);
        for (position, invocation) in document.invocations().iter().enumerate() {
            let macros = self.plan_for(current, position).map(|plan| {
                let (input, mut reader) = Reader::of(&plan, &self.documents);
                let outcome = clsl_core::with_parsed(input, &mut reader, |parsed, _| {
                    let mut macros = Macros::default();
                    learn(&parsed.definitions, &mut macros);
                    macros
                });
                outcome.value
            });
            layout.invocation(invocation, macros.unwrap_or_default());
        }
        layout.finish()
    }
}

fn regions(document: &Document) -> impl Iterator<Item = &Region> {
    document.invocations().iter().filter(|it| !it.is_template).flat_map(|it| &it.regions)
}

fn read(region: &Region) -> Reading {
    syntax::read(&region.tree.text, Span::NONE.source, &mut Symbols::default())
}

fn printed(reading: Reading) -> Vec<String> {
    reading.datums.iter().map(syntax::Datum::source_text).collect()
}
