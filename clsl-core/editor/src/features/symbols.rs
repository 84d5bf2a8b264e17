//! The definitions of a file, and of the workspace.

use std::ops::Range;
use std::sync::Arc;

use clsl_core::index::EntityKind;

use crate::analysis::Analysis;
use crate::document::{Document, Location, Region};
use crate::workspace::Workspace;

/// A definition of the top level, or one of its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: EntityKind,
    /// Its parameters or its type.
    pub detail: Option<String>,
    /// Where its name is.
    pub location: Location,
    /// The bytes of its whole form, which take in the name.
    pub form: Range<usize>,
    /// A struct's slots, an enum's members, or a bind group's uniforms.
    pub parts: Vec<Symbol>,
}

impl Workspace {
    /// What `document` defines, in order, by way of macros too.
    pub fn symbols(&self, document: &Arc<Document>) -> Vec<Symbol> {
        let mut all = Vec::new();
        for (analysis, region) in self.analyses_in(document) {
            all.extend(defined_in(&analysis, document, region));
        }
        all.sort_by_key(|symbol| symbol.form.start);
        all
    }

    /// The definitions and their parts whose names have the letters of `query` in that order. Only
    /// the files that have such a name written in them are compiled.
    pub fn search(&self, query: &str) -> Vec<Symbol> {
        /// An editor asks again as the query grows.
        const ENOUGH: usize = 200;
        let query = query.to_lowercase();
        let matches = |name: &str| {
            let mut letters = name.chars();
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        let mut files = Vec::from_iter(self.whole_project().roots().into_iter().map(|it| it.file));
        files.dedup();
        let mut all = Vec::new();
        for document in files.iter().filter_map(|file| self.documents.get(file).ok()) {
            let regions = document.invocations().iter().flat_map(|it| &it.regions);
            let forms = regions.flat_map(|region| region.tree.root().children());
            let operands = forms.flat_map(|form| form.children().skip(1));
            let mut names = operands.filter_map(|it| it.name().or_else(|| it.child(0)?.name()));
            if all.len() < ENOUGH && names.any(|name| matches(&name)) {
                let with_parts = self.symbols(&document).into_iter().flat_map(|mut whole| {
                    let parts = std::mem::take(&mut whole.parts);
                    [whole].into_iter().chain(parts)
                });
                all.extend(with_parts.filter(|it| matches(&it.name)));
            }
        }
        all
    }
}

fn defined_in(analysis: &Analysis, document: &Arc<Document>, region: &Region) -> Vec<Symbol> {
    use EntityKind::*;
    let source = analysis.span(document, region.bytes.clone()).map(|span| span.source);
    let listed = analysis.index.entities.iter().filter(|(_, it)| {
        Some(it.form.source) == source
            && !matches!(it.kind, Derived | Variable | LocalFunction | LocalMacro | Block)
    });
    let (mut wholes, mut parts) = (std::collections::BTreeMap::new(), Vec::new());
    for (handle, entity) in listed {
        let Some(form) = analysis.location(entity.form) else { continue };
        let is_within = |name: &Location| {
            name.document.path() == document.path()
                && form.range.start <= name.range.start
                && name.range.end <= form.range.end
        };
        let location = analysis.definition(handle).filter(is_within).unwrap_or(form.clone());
        let detail = analysis.syntax(handle).or_else(|| entity.value.clone());
        let detail = detail.or_else(|| analysis.type_text(entity).filter(|it| *it != *entity.name));
        let form = if entity.whole.is_some() { location.range.clone() } else { form.range };
        let (name, kind) = (entity.name.to_string(), entity.kind);
        let symbol = Symbol { name, kind, detail, location, form, parts: Vec::new() };
        match entity.whole {
            Some(whole) => parts.push((whole, symbol)),
            None if matches!(kind, Slot | Member) || symbol.name.trim().is_empty() => {}
            None => _ = wholes.insert(handle, symbol),
        }
    }
    parts.sort_by_key(|(_, part)| part.form.start);
    for (whole, part) in parts {
        wholes.entry(whole).and_modify(|whole| whole.parts.push(part));
    }
    wholes.into_values().collect()
}
