//! Works out a module's capabilities and extensions from what it uses, by the grammar's tables.

use super::needs_row::Row;
use spirv::Capability;

use super::Profile;
use super::needs_table::CAPABILITIES;
use crate::backend::Error;
use base::source::Span;

fn find(table: &'static [Row], number: u32) -> Option<&'static Row> {
    table.binary_search_by_key(&number, |row| row.0).ok().map(|index| &table[index])
}

/// What a module has used so far, each thing with the form that first used it.
#[derive(Default)]
pub(super) struct Needs(Vec<(Row, Span)>);

/// What a module must declare.
#[derive(Default)]
pub(super) struct Declarations {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
    /// Those capabilities, and all that they imply.
    pub enabled: Vec<Capability>,
}

impl Needs {
    /// Notes a use of the entry of `table` with this number.
    pub fn note(&mut self, table: &'static [Row], number: u32, span: Span) {
        match find(table, number) {
            Some((_, _, ..=3, [], _)) => {}
            Some(row) => self.add(*row, span),
            None => self.add((number, "what only an extension has", u8::MAX, &[], &[]), span),
        }
    }

    /// Notes a need that the grammar does not list, as those of a type's width or shape.
    pub fn note_unlisted(&mut self, what: &'static str, one_of: &'static [Capability], span: Span) {
        self.add((0, what, 0, one_of, &[]), span);
    }

    fn add(&mut self, row: Row, span: Span) {
        if !self.0.iter().any(|(known, _)| known.0 == row.0 && known.1 == row.1) {
            self.0.push((row, span));
        }
    }

    pub fn resolve(mut self, profile: &Profile) -> Result<Declarations, Error> {
        // What leaves no choice goes first, and may then serve what does.
        self.0.sort_by_key(|(row, _)| row.3.len());
        let mut declared = Declarations::default();
        for (row, span) in self.0 {
            declared.meet(&row, profile).map_err(|lack| Error::Unsupported {
                feature: format!("{}, which needs {lack}", row.1),
                span,
            })?;
        }
        let all = declared.capabilities.clone();
        declared.capabilities.retain(|each| {
            *each == Capability::Shader || !all.iter().any(|&other| implied(other).contains(each))
        });
        declared.capabilities.sort();
        Ok(declared)
    }
}

fn implied(capability: Capability) -> &'static [Capability] {
    find(CAPABILITIES, capability as u32).map_or(&[], |row| row.3)
}

impl Declarations {
    fn meet(&mut self, row: &Row, profile: &Profile) -> Result<(), String> {
        let &(_, _, version, capabilities, extensions) = row;
        // A row with capabilities but no extensions leaves its extension to the capability's row.
        if version > profile.minor_version && (capabilities.is_empty() || !extensions.is_empty()) {
            let declared = extensions.iter().find(|each| self.extensions.contains(each));
            let allowed =
                declared.or(extensions.iter().find(|each| profile.extensions.contains(each)));
            let extension = allowed.ok_or_else(|| {
                let others: String = extensions.iter().map(|each| format!(" or {each}")).collect();
                match others.strip_prefix(" or ").filter(|_| version == u8::MAX) {
                    Some(extensions) => extensions.into(),
                    None => format!("SPIR-V 1.{version}{others}"),
                }
            })?;
            if !self.extensions.contains(extension) {
                self.extensions.push(extension);
            }
        }
        if capabilities.is_empty() || capabilities.iter().any(|each| self.enabled.contains(each)) {
            return Ok(());
        }
        let allowed = capabilities.iter().find(|each| profile.capabilities.contains(each));
        let &capability = allowed.ok_or_else(|| format!("the capability {:?}", capabilities[0]))?;
        self.capabilities.push(capability);
        self.enabled.push(capability);
        find(CAPABILITIES, capability as u32).map_or(Ok(()), |row| self.meet(row, profile))
    }
}
