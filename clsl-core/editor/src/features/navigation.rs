//! From a name to its definition, and to its uses.

use std::rc::Rc;
use std::sync::Arc;

use clsl_core::Handle;
use clsl_core::index::{Entity, EntityKind};

use super::descriptions::Meaning;
use crate::analysis::Analysis;
use crate::document::{Document, Location, path_in};
use crate::project::includes_start_from;
use crate::tree::NodeKind;
use crate::workspace::Workspace;

/// A name in the source that means an entity.
pub(super) struct Mention {
    pub location: Location,
    pub entity: Handle<Entity>,
    pub is_definition: bool,
    /// Whether only its spelling says so.
    pub is_guess: bool,
}

impl Workspace {
    /// Where the name at `offset` is defined. An `include` or an `import` leads to its file, and a
    /// `use` to its library.
    pub fn definition(&self, document: &Document, offset: usize) -> Option<Location> {
        let Some((analysis, region)) = self.analysis_at(document, offset) else {
            return self.library_at(document, offset);
        };
        let node = region.tree.atom_at(offset)?;
        if let Some((_, path)) = path_in(node) {
            let path = includes_start_from(&self.documents, document).join(path);
            return Some(self.document(&path).ok()?.at(0..0));
        }
        match analysis.meaning(document, node)? {
            Meaning::Entity(entity) => analysis.definition(entity),
            Meaning::Standard(_) => None,
        }
    }

    fn library_at(&self, document: &Document, offset: usize) -> Option<Location> {
        let (position, item) =
            document.invocations().iter().enumerate().find_map(|(position, it)| {
                let mut paths = it.block.as_ref()?.imports.iter();
                Some((
                    position,
                    paths.position(|it| (it.bytes.start..=it.bytes.end).contains(&offset))?,
                ))
            })?;
        let plan = self.plan_for(document, position)?;
        let root = plan.libraries[plan.imports.get(item)?.library].root.as_ref()?;
        let file = self.documents.get(&root.file).ok()?;
        let (_, name) = file.invocations().get(root.invocation)?.block.as_ref()?.library.clone()?;
        Some(file.at(name))
    }

    /// The uses of the name at `offset` in the whole workspace, and its definition if asked.
    pub fn references(
        &self,
        document: &Arc<Document>,
        offset: usize,
        with_definition: bool,
    ) -> Vec<Location> {
        let Some((analysis, entity)) = self.entity_at(document, offset) else { return Vec::new() };
        let Some(target) = analysis.definition(entity) else { return Vec::new() };
        let mut all = Vec::new();
        for reader in self.readers(document, &analysis, entity) {
            let mentions = reader.mentions(&reader.kin(&target, &analysis.index.entities[entity]));
            let wanted = mentions.into_iter().filter(|it| with_definition || !it.is_definition);
            all.extend(wanted.map(|mention| mention.location));
        }
        all.sort_by_key(Location::key);
        all.dedup();
        all
    }

    /// The definition and the uses of the name at `offset` that are in `document` and in the same
    /// compilation.
    pub fn occurrences(&self, document: &Document, offset: usize) -> Vec<Location> {
        let Some((analysis, entity)) = self.entity_at(document, offset) else { return Vec::new() };
        let all = analysis.mentions(&[entity]).into_iter().map(|mention| mention.location);
        let mut all: Vec<_> = all.filter(|it| it.document.path() == document.path()).collect();
        all.dedup();
        all
    }

    /// What the name at `offset` defines, or else what it means.
    pub(super) fn entity_at(
        &self,
        document: &Document,
        offset: usize,
    ) -> Option<(Rc<Analysis>, Handle<Entity>)> {
        let (analysis, region) = self.analysis_at(document, offset)?;
        let node = region.tree.atom_at(offset)?;
        let defined = analysis.meanings(document, node).iter().find(|it| it.is_definition);
        let entity = match (defined, analysis.meaning(document, node)?) {
            (Some(defined), _) => defined.entity,
            (None, Meaning::Entity(entity)) => entity,
            (None, Meaning::Standard(_)) => return None,
        };
        Some((analysis, entity))
    }

    /// The compilations that may use `entity` of `analysis`, which `document` is a part of.
    pub(super) fn readers(
        &self,
        document: &Document,
        analysis: &Analysis,
        entity: Handle<Entity>,
    ) -> Vec<Rc<Analysis>> {
        let mut project = self.project(document);
        let file = analysis.definition(entity).map(|it| it.document);
        let mut roots = match file {
            Some(file) if file.is_bundled() => project.all_readers(),
            Some(file) => project.readers_of(file.path()),
            None => Default::default(),
        };
        roots.insert(analysis.plan.root.clone());
        roots.iter().map(|root| self.analysis(&project.plan(root))).collect()
    }
}

impl Analysis {
    /// The entities whose names come from the same text as that of `like`, which is at `target` and
    /// may be of another compilation. A slot's accessor is one of them.
    pub(super) fn kin(&self, target: &Location, like: &Entity) -> Vec<Handle<Entity>> {
        let is_written = !target.document.text()[target.range.clone()].ends_with(')');
        let is_there = |it: &Entity| {
            self.location(it.span).is_some_and(|at| {
                at.range.end == target.range.end && at.document.path() == target.document.path()
            })
        };
        let all = self.index.entities.iter();
        all.filter(|(_, it)| (is_written || it.name == like.name) && is_there(it))
            .map(|it| it.0)
            .collect()
    }

    /// Each name that means one of `entities`.
    pub(super) fn mentions(&self, entities: &[Handle<Entity>]) -> Vec<Mention> {
        let known = self.occurrences().iter().filter(|it| entities.contains(&it.entity));
        let known = known.filter_map(|it| {
            let (location, entity) = (self.name_location(it.source, it.end)?, it.entity);
            Some(Mention { location, entity, is_definition: it.is_definition, is_guess: false })
        });
        let named = |text: &str| {
            let bare = text.rsplit(':').next().unwrap_or(text);
            entities
                .iter()
                .copied()
                .find(|&it| self.index.entities[it].name.eq_ignore_ascii_case(bare))
        };
        let guessed =
            self.nodes().filter(|(_, node)| node.is_name()).filter_map(|(document, node)| {
                let entity =
                    named(node.text()).filter(|_| self.meanings(document, node).is_empty())?;
                let is_meant = match self.meaning(document, node) {
                    Some(Meaning::Entity(guess)) => guess == entity,
                    Some(Meaning::Standard(_)) => false,
                    // Constant data names members and slots, and no phase says which.
                    None => {
                        let kind = self.index.entities[entity].kind;
                        let is_value =
                            |it: crate::tree::Node| it.text().eq_ignore_ascii_case(":value");
                        let is_data = node.ancestors().any(|it| {
                            it.parent().is_some_and(|form| {
                                form.operator().is_some_and(|it| it == "define-constant")
                                    || form
                                        .children()
                                        .any(|key| is_value(key) && key.next() == Some(it))
                            })
                        });
                        node.kind() == NodeKind::Keyword
                            && (kind == EntityKind::Member || (kind == EntityKind::Slot && is_data))
                    }
                };
                let location = document.at(node.range());
                is_meant.then_some(Mention {
                    location,
                    entity,
                    is_definition: false,
                    is_guess: true,
                })
            });
        known.chain(guessed).collect()
    }
}
