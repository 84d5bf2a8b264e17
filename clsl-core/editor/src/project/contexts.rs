//! Which compilations a file takes part in, and which libraries each of them has.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clsl_core::{Import, limits};
use rustc_hash::FxHashSet;

use super::Root;
use super::modules::Resolver;
use super::packages::includes_start_from;
use crate::document::{Document, Inclusion};
use crate::files::Documents;

/// What to compile.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub root: Root,
    /// Each after those that it imports.
    pub libraries: Vec<Library>,
    /// One for each of the root's `use` paths, in their order.
    pub imports: Vec<Import>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Library {
    pub name: String,
    /// There is none if it could not be found.
    pub root: Option<Root>,
    pub imports: Vec<Import>,
}

/// The workspace, in one state of its files.
pub struct Project<'a> {
    documents: &'a Documents,
    files: Rc<[PathBuf]>,
    resolver: Resolver<'a>,
}

impl<'a> Project<'a> {
    /// The open files, and those in `folders`.
    pub fn new(documents: &'a Documents, folders: &[PathBuf]) -> Self {
        let mut files: Vec<_> = folders.iter().flat_map(|it| documents.list(it).to_vec()).collect();
        files.extend(documents.open.keys().cloned());
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        let files = Rc::from(files);
        Self { documents, resolver: Resolver::new(documents, Rc::clone(&files)), files }
    }

    /// Every block, and then every file of shader code.
    pub fn roots(&self) -> Vec<Root> {
        let files = self.files.iter().filter(|file| !file.ends_with("Cargo.toml"));
        let documents = files.filter_map(|file| self.documents.get(file).ok());
        let (rust, others): (Vec<_>, Vec<_>) = documents.partition(|it| it.is_rust());
        rust.iter().chain(&others).flat_map(|document| Self::roots_in(document)).collect()
    }

    fn roots_in(document: &Document) -> impl Iterator<Item = Root> {
        let all = document.invocations().iter().enumerate().filter(|(_, it)| !it.is_template);
        all.map(|(invocation, _)| Root { file: document.path().into(), invocation })
    }

    /// The files that `root` reaches through the forms that `count`.
    fn reached(&self, root: &Root, count: &[Inclusion]) -> FxHashSet<PathBuf> {
        let (mut reached, mut open) = (FxHashSet::default(), vec![root.clone()]);
        while let Some(root) = open.pop() {
            let Ok(document) = self.documents.get(&root.file) else { continue };
            let paths = document.invocations().get(root.invocation).map_or(&[][..], |it| &it.paths);
            for (_, path) in paths.iter().filter(|(how, _)| count.contains(how)) {
                let path = includes_start_from(self.documents, &document).join(path);
                let file = self.documents.canonical(&path);
                if reached.insert(file.clone()) {
                    open.push(Root { file, invocation: 0 });
                }
            }
        }
        reached
    }

    /// The roots that no other includes, each with the files that it includes.
    fn outermost(&self) -> Vec<(Root, FxHashSet<PathBuf>)> {
        let each = |root| (self.reached(&root, &[Inclusion::Include]), root);
        let all: Vec<_> = self.roots().into_iter().map(each).collect();
        let included: FxHashSet<_> = all.iter().flat_map(|(files, _)| files).cloned().collect();
        let outermost = all.into_iter().filter(|(_, root)| !included.contains(&root.file));
        outermost.map(|(files, root)| (root, files)).collect()
    }

    /// The compilations whose own code `document` is, of which a file of shader code has at least
    /// one. Blocks come first.
    pub fn contexts_of(&self, document: &Document) -> Vec<Root> {
        let mut roots = Vec::new();
        if !document.is_rust() {
            let all = self.outermost().into_iter();
            roots.extend(all.filter(|it| it.1.contains(document.path())).map(|it| it.0));
        }
        if roots.is_empty() {
            roots.extend(Self::roots_in(document));
        }
        roots
    }

    /// Every compilation.
    pub fn all_readers(&self) -> BTreeSet<Root> {
        self.outermost().into_iter().map(|(root, _)| root).collect()
    }

    /// The compilations that read `file` in any way.
    pub fn readers_of(&mut self, file: &Path) -> BTreeSet<Root> {
        let mut readers = BTreeSet::new();
        for root in self.all_readers() {
            let libraries = self.plan(&root).libraries.into_iter().filter_map(|it| it.root);
            let reads = |it: Root| {
                it.file == file
                    || self.reached(&it, &[Inclusion::Include, Inclusion::Import]).contains(file)
            };
            if libraries.chain([root.clone()]).any(reads) {
                readers.insert(root);
            }
        }
        readers
    }

    pub fn plan(&mut self, root: &Root) -> Plan {
        let mut libraries = Vec::new();
        let imports = self.imports(&mut vec![root.clone()], &mut libraries);
        Plan { root: root.clone(), libraries, imports }
    }

    /// What the last of `chain` imports. Each of those is imported by the one before it.
    fn imports(&mut self, chain: &mut Vec<Root>, libraries: &mut Vec<Library>) -> Vec<Import> {
        let Some(root) = chain.last().cloned() else { return Vec::new() };
        let Ok(document) = self.documents.get(&root.file) else { return Vec::new() };
        let block = document.invocations().get(root.invocation).and_then(|it| it.block.as_ref());
        let Some(block) = block else { return Vec::new() };
        let import = |item: &clsl_blocks::Use| {
            let found =
                self.resolver.library((&document, &block.scopes), &item.path, &chain[0].file);
            let found =
                found.filter(|it| !chain.contains(it) && chain.len() < limits::INCLUDE_DEPTH);
            let known = libraries.iter().position(|it| found.is_some() && it.root == found);
            let library = known.unwrap_or_else(|| {
                let name = found.as_ref().and_then(|it| self.name_of(it));
                let name = name.or(item.path.last().cloned()).unwrap_or_default();
                let imports = found.clone().map_or_else(Vec::new, |found| {
                    chain.push(found);
                    let imports = self.imports(chain, libraries);
                    chain.pop();
                    imports
                });
                libraries.push(Library { name, root: found, imports });
                libraries.len() - 1
            });
            Import { library, alias: item.alias.clone() }
        };
        block.imports.iter().map(import).collect()
    }

    fn name_of(&self, library: &Root) -> Option<String> {
        let document = self.documents.get(&library.file).ok()?;
        Some(document.invocations().get(library.invocation)?.block.as_ref()?.library.clone()?.0)
    }
}
