//! The files that an editor works on, and the compilations that are kept for them.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::Analysis;
use crate::document::{Document, Region};
use crate::files::{Documents, Files};
use crate::project::{Plan, Project, Root, workspace_of};

/// How many compilations are kept, beside one for each block of the open files.
const KEPT: usize = 32;

/// In how many of its contexts a file is checked.
const CONTEXTS: usize = 8;

/// The open buffers and the folders around them. Each method that takes a [`Document`] expects the
/// current version, from [`open`](Self::open) or [`document`](Self::document).
pub struct Workspace {
    pub(crate) documents: Documents,
    folders: Vec<PathBuf>,
    /// The last to be used comes last.
    analyses: RefCell<Vec<Rc<Analysis>>>,
    /// What has been planned for each file, since any last changed.
    plans: RefCell<Vec<(PathBuf, Rc<[Plan]>)>>,
}

impl Workspace {
    /// A workspace with no folders and no open files.
    pub fn new(files: impl Files + 'static) -> Self {
        let (folders, analyses, plans) = Default::default();
        Self { documents: Documents::new(Box::new(files)), folders, analyses, plans }
    }

    /// Sets the folders in which to look for the code that uses a file. The Cargo workspace of each
    /// open file is searched too, or else its own folder.
    pub fn set_folders(&mut self, folders: &[PathBuf]) {
        self.folders = folders.iter().map(|folder| self.documents.canonical(folder)).collect();
        self.plans.get_mut().clear();
    }

    /// Lets `text` stand for the file at `path`, which need not exist, until it is closed.
    pub fn open(&mut self, path: &Path, text: String) -> Arc<Document> {
        let document = Document::new(self.documents.canonical(path), text);
        self.update(document.clone());
        document
    }

    /// Replaces an open file by its [next version](Document::edited).
    pub fn update(&mut self, document: Arc<Document>) {
        self.documents.open.insert(document.path().into(), document);
        self.plans.get_mut().clear();
    }

    /// Goes back to reading `document` from the disk.
    pub fn close(&mut self, document: &Document) {
        self.documents.open.remove(document.path());
        self.rescan();
    }

    /// The file at `path` as it is now, or why it can't be read.
    pub fn document(&self, path: &Path) -> Result<Arc<Document>, String> {
        match self.documents.open.get(path) {
            Some(open) => Ok(open.clone()),
            None => self.documents.get(&self.documents.canonical(path)),
        }
    }

    /// Looks again at which files there are, and at which have changed.
    pub fn rescan(&mut self) {
        self.documents.forget_folders();
        self.documents.forget_changed(|_| true);
        self.plans.get_mut().clear();
    }

    /// Looks only at the files that have been compiled, and returns whether one has changed.
    pub fn poll(&mut self) -> bool {
        let files = self.analyses.get_mut().iter().flat_map(|analysis| analysis.files());
        let files: rustc_hash::FxHashSet<_> = files.map(PathBuf::as_path).collect();
        let has_changed = self.documents.forget_changed(|path| files.contains(path));
        if has_changed {
            self.rescan();
        }
        has_changed
    }

    /// The folders that are searched on behalf of `document`.
    pub(crate) fn folders_for(&self, document: &Document) -> Vec<PathBuf> {
        let (path, mut folders) = (document.path(), self.folders.clone());
        let is_covered = |path: &Path| self.folders.iter().any(|folder| path.starts_with(folder));
        let beside = || path.parent().filter(|_| path.has_root()).map(Path::to_path_buf);
        folders.extend(
            workspace_of(&self.documents, path).or_else(beside).filter(|it| !is_covered(it)),
        );
        folders
    }

    pub(crate) fn project(&self, document: &Document) -> Project<'_> {
        Project::new(&self.documents, &self.folders_for(document))
    }

    /// The files of the folders that were set, and the open ones.
    pub(crate) fn whole_project(&self) -> Project<'_> {
        Project::new(&self.documents, &self.folders)
    }

    /// The compilations whose own code `document` is.
    pub(crate) fn plans(&self, document: &Document) -> Rc<[Plan]> {
        if let Some((_, known)) = self.plans.borrow().iter().find(|it| it.0 == document.path()) {
            return known.clone();
        }
        let mut project = self.project(document);
        let mut roots: Vec<Root> = project.contexts_of(document);
        if !document.is_rust() {
            roots.truncate(CONTEXTS);
        }
        let plans: Rc<[_]> = roots.iter().map(|root| project.plan(root)).collect();
        self.plans.borrow_mut().push((document.path().into(), plans.clone()));
        plans
    }

    /// The first compilation of the invocation at `position` in `document`.
    pub(crate) fn plan_for(&self, document: &Document, position: usize) -> Option<Plan> {
        let is_its = |plan: &&Plan| !document.is_rust() || plan.root.invocation == position;
        self.plans(document).iter().find(is_its).cloned()
    }

    pub(crate) fn analysis(&self, plan: &Plan) -> Rc<Analysis> {
        let mut all = self.analyses.borrow_mut();
        let known = all.iter().position(|it| it.plan.root == plan.root).map(|at| all.remove(at));
        let analysis = known
            .filter(|known| known.is_current(plan, &self.documents))
            .unwrap_or_else(|| Rc::new(Analysis::new(plan.clone(), &self.documents)));
        let open = self.documents.open.values().map(|it| it.invocations().len());
        if all.len() >= KEPT + open.sum::<usize>() {
            all.remove(0);
        }
        all.push(analysis.clone());
        analysis
    }

    /// The compilation that has the code at `offset`, and the region that is there.
    pub(crate) fn analysis_at<'d>(
        &self,
        document: &'d Document,
        offset: usize,
    ) -> Option<(Rc<Analysis>, &'d Region)> {
        let (position, region) = document.region_at(offset)?;
        Some((self.analysis(&self.plan_for(document, position)?), region))
    }

    /// Each region of `document` that is compiled, with its first compilation.
    pub(crate) fn analyses_in<'d>(
        &self,
        document: &'d Document,
    ) -> Vec<(Rc<Analysis>, &'d Region)> {
        let mut all = Vec::new();
        for (position, invocation) in document.invocations().iter().enumerate() {
            let Some(plan) = self.plan_for(document, position) else { continue };
            let analysis = self.analysis(&plan);
            all.extend(invocation.regions.iter().map(|region| (analysis.clone(), region)));
        }
        all
    }
}
