//! Gives a definition another name, everywhere.
//!
//! The edits are compiled before they are offered. If any name would then mean something else, or
//! there would be a new error, the renaming is refused.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use base::syntax::{self, Symbols};
use clsl_core::Handle;
use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::index::{Entity, EntityKind};
use clsl_core::source::Span;

use super::navigation::Mention;
use crate::analysis::Analysis;
use crate::document::{Document, Edit, Location};
use crate::workspace::Workspace;

/// The name to change.
struct Target {
    analysis: Rc<Analysis>,
    entity: Handle<Entity>,
    /// Where its definition has it.
    location: Location,
    /// As it is written there, without a colon.
    old: String,
}

impl Workspace {
    /// The bytes at `offset` that [`rename`](Self::rename) would change: for `lamp-color`, the
    /// slot's name. There are none if no name is there, and an error says why one can't be changed.
    pub fn renamed_at(
        &self,
        document: &Document,
        offset: usize,
    ) -> Result<Option<Range<usize>>, String> {
        let Some(target) = self.target(document, offset)? else { return Ok(None) };
        let atom = document.region_at(offset).and_then(|(_, region)| region.tree.atom_at(offset));
        Ok(atom.map(|atom| atom.range()).map(|Range { start, end }| {
            let part = end.saturating_sub(target.old.len());
            if part >= start && document.text().is_char_boundary(part) {
                part..end
            } else {
                start..end
            }
        }))
    }

    /// The edits that call the name at `offset` `new`, in order, or why there can't be any. A
    /// struct's and a slot's functions are renamed with them.
    pub fn rename(
        &self,
        document: &Document,
        offset: usize,
        new: &str,
    ) -> Result<Vec<Edit>, String> {
        let target = self.target(document, offset)?.ok_or("there is no name to change here.")?;
        let is_member = target.analysis.index.entities[target.entity].kind == EntityKind::Member;
        let new = new.strip_prefix(':').filter(|_| is_member).unwrap_or(new);
        check_spelling(new)?;
        let readers = self.readers(document, &target.analysis, target.entity);
        let readers = Vec::from_iter(readers.into_iter().map(|it| (edits(&it, &target, new), it)));
        let readers = Vec::from_iter(readers.into_iter().filter(|(edits, _)| !edits.is_empty()));
        for (_, analysis) in &readers {
            let all = &analysis.compilation.diagnostics;
            if let Some(error) = all.iter().find(|it| matches!(it.kind, Kind::Read | Kind::Limit)) {
                return Err(format!(
                    "some uses may be missed until this is mended: {}",
                    told(analysis, error)
                ));
            }
        }
        let attempt = |with_guesses: bool| {
            let all =
                readers.iter().flat_map(|(edits, _)| edits).filter(|it| with_guesses || !it.1);
            let all: BTreeMap<_, _> =
                all.map(|(edit, _)| (edit.location.key(), edit.clone())).collect();
            let edits = Vec::from_iter(all.into_values());
            let edited = self.documents.with(applied(&edits));
            for (_, before) in &readers {
                compare(before, &Analysis::new(before.plan.clone(), &edited), new)?;
            }
            Ok(edits)
        };
        let has_guesses = readers.iter().flat_map(|(edits, _)| edits).any(|it| it.1);
        attempt(true).or_else(|why| if has_guesses { attempt(false) } else { Err(why) })
    }

    fn target(&self, document: &Document, offset: usize) -> Result<Option<Target>, String> {
        let Some((analysis, entity)) = self.entity_at(document, offset) else {
            let atom =
                document.region_at(offset).and_then(|(_, region)| region.tree.atom_at(offset));
            return match atom.filter(|atom| atom.is_name()) {
                Some(atom) => {
                    Err(format!("{} is not a name that shader code defines.", atom.text()))
                }
                None => Ok(None),
            };
        };
        let Entity { name, span, .. } = &analysis.index.entities[entity];
        let Some(location) = analysis.name_location(span.source, span.end) else {
            return Err(format!(
                "a macro computes the name {name}, so it is not written anywhere."
            ));
        };
        let file = &location.document;
        // Cargo's downloads are in a hidden folder, which may be within the workspace.
        let is_within = |folder: &PathBuf| {
            let rest = file.path().strip_prefix(folder);
            rest.is_ok_and(|rest| rest.iter().all(|it| !it.as_encoded_bytes().starts_with(b".")))
        };
        let is_ours =
            file.path() == document.path() || self.folders_for(document).iter().any(is_within);
        if file.is_bundled() || !is_ours {
            return Err(format!("{name} is defined outside this workspace."));
        }
        let old = file.text()[location.range.clone()].trim_start_matches(':').into();
        Ok(Some(Target { analysis, entity, location, old }))
    }
}

fn check_spelling(name: &str) -> Result<(), String> {
    let datums = syntax::read(name, Span::NONE.source, &mut Symbols::default()).datums;
    // These are the characters that a Rust file can hold too.
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "+-*/<>=!?%&_.^@".contains(c));
    let is_symbol = matches!(&datums[..], [only] if only.symbol().is_some());
    match is_plain && is_symbol && !name.contains("//") && !name.contains("/*") {
        true => Ok(()),
        false => {
            Err(format!("{name:?} is not a name. Use letters, digits and marks such as - and *."))
        }
    }
}

/// The edits within one compilation, each with whether it is a guess.
fn edits(analysis: &Analysis, target: &Target, new: &str) -> Vec<(Edit, bool)> {
    let entities = &analysis.index.entities;
    let kin = analysis.kin(&target.location, &target.analysis.index.entities[target.entity]);
    let is_accessor = |(handle, it): &(_, &Entity)| {
        it.kind == EntityKind::Derived
            && !kin.contains(handle)
            && it.whole.is_some_and(|whole| kin.contains(&whole))
    };
    let accessors = Vec::from_iter(entities.iter().filter(is_accessor).map(|(handle, _)| handle));
    let old = &target.old;
    let edit = |Mention { location: Location { document, range }, entity, is_guess, .. }| {
        // An accessor starts with its struct's name. Any other name ends with the one it is from.
        let length =
            if accessors.contains(&entity) { entities[entity].name.len() } else { old.len() };
        let start = range.end.checked_sub(length)?;
        let written = document.text().get(start..start + old.len())?;
        let text = match shorthand(analysis, &document, range.end) {
            _ if written.to_lowercase() != old.to_lowercase() => return None,
            Some(_) if entities[entity].kind == EntityKind::Slot => format!("({written} {new})"),
            Some(_) => format!("({new} {written})"),
            None => new.into(),
        };
        Some((Edit { location: document.at(start..start + old.len()), text }, is_guess))
    };
    analysis.mentions(&[&kin[..], &accessors].concat()).into_iter().filter_map(edit).collect()
}

/// The slot that the name which ends at `end` means, if it binds a variable of that name too, as in
/// `with-slots`.
fn shorthand(analysis: &Analysis, document: &Document, end: usize) -> Option<Handle<Entity>> {
    let meanings = analysis.meanings(document, document.region_at(end)?.1.tree.atom_at(end - 1)?);
    let of = |kind| meanings.iter().find(|it| analysis.index.entities[it.entity].kind == kind);
    of(EntityKind::Variable).filter(|variable| variable.is_definition)?;
    of(EntityKind::Slot).filter(|slot| !slot.is_definition).map(|slot| slot.entity)
}

/// The documents after `edits`, which are in order.
fn applied(edits: &[Edit]) -> impl Iterator<Item = Arc<Document>> {
    let is_alike = |a: &Edit, b: &Edit| a.location.document.path() == b.location.document.path();
    edits.chunk_by(is_alike).map(|edits| {
        let (document, mut text, mut copied) = (&edits[0].location.document, String::new(), 0);
        for Edit { location: Location { range, .. }, text: new } in edits {
            text.extend([&document.text()[copied..range.start], new]);
            copied = range.end;
        }
        Document::new(document.path(), text + &document.text()[copied..])
    })
}

/// Fails unless `after` is the same program as `before`.
fn compare(before: &Analysis, after: &Analysis, new: &str) -> Result<(), String> {
    let errors = |analysis: &Analysis| {
        Vec::from_iter(analysis.compilation.diagnostics.iter().filter(|it| it.is_error()).cloned())
    };
    let (old, now) = (errors(before), errors(after));
    if now.len() > old.len() {
        let fresh = now.iter().find(|it| old.iter().all(|known| known.text != it.text));
        return Err(format!(
            "that would cause an error: {}",
            told(after, fresh.unwrap_or(&now[0]))
        ));
    }
    // Entities are numbered as they are met, so the numbers do not depend on names.
    let meanings = |analysis: &Analysis| {
        Vec::from_iter(analysis.index.references.iter().map(|&(_, entity)| entity))
    };
    match meanings(before) == meanings(after) {
        true => Ok(()),
        false => Err(format!("that would change what a name refers to, as {new} is in use.")),
    }
}

fn told(analysis: &Analysis, error: &Diagnostic) -> String {
    let position = analysis.compilation.sources.position(error.span);
    format!(
        "{}{}",
        error.text,
        position.map(|at| format!(" ({}:{})", at.file, at.line)).unwrap_or_default()
    )
}
