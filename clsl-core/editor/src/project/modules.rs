//! Follows a Rust path to the `clsl!` library that it names. Visibility and `cfg` are left to
//! rustc.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clsl_blocks::Scope;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Root;
use super::packages::Package;
use crate::document::Document;
use crate::files::Documents;

/// How many names one path may look up. Globs that import one another would otherwise multiply.
const LOOKUPS: usize = 2_000;

/// How many names may be looked up one inside another.
const NESTING: usize = 64;

/// A module, or the body of a function.
struct Module {
    document: Arc<Document>,
    /// The items around it in its file, and itself.
    scopes: Vec<Scope>,
    /// Where the files of its modules are.
    folder: PathBuf,
    parent: Option<Rc<Module>>,
}

impl Module {
    fn root(document: Arc<Document>) -> Rc<Self> {
        let folder = document.path().parent().unwrap_or(document.path()).into();
        Rc::new(Self { document, scopes: Vec::new(), folder, parent: None })
    }

    fn inner(self: Rc<Self>, scope: &Scope) -> Rc<Self> {
        let folder = match scope {
            Scope::Module(name) => self.folder.join(name),
            Scope::Function(_) => self.folder.clone(),
        };
        let scopes = [&self.scopes[..], std::slice::from_ref(scope)].concat();
        Rc::new(Self { document: self.document.clone(), scopes, folder, parent: Some(self) })
    }

    fn is_function(&self) -> bool {
        matches!(self.scopes.last(), Some(Scope::Function(_)))
    }

    /// Itself and those around it, innermost first.
    fn outwards(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |module| module.parent.clone())
    }

    /// The module that `item` declares in it.
    fn child(self: &Rc<Self>, item: &clsl_blocks::Module, all: &Documents) -> Option<Rc<Self>> {
        if item.is_inline {
            return Some(self.clone().inner(&Scope::Module(item.name.clone())));
        }
        let get = |path: PathBuf| all.get(&all.canonical(&path)).ok();
        let (document, folder) = match &item.path {
            Some(path) => {
                let beside = self.document.path().parent().filter(|_| self.scopes.is_empty());
                let document = get(beside.unwrap_or(&self.folder).join(path))?;
                (document.clone(), document.path().parent()?.into())
            }
            None => {
                let folder = self.folder.join(&item.name);
                let file = get(folder.with_extension("rs")).or_else(|| get(folder.join("mod.rs")));
                (file?, folder)
            }
        };
        Some(Rc::new(Self { document, scopes: Vec::new(), folder, parent: Some(self.clone()) }))
    }
}

enum Target {
    Module(Rc<Module>),
    Library(Root),
}

/// Resolves paths in one state of the files.
pub struct Resolver<'a> {
    documents: &'a Documents,
    /// The files of the workspace.
    known: Rc<[PathBuf]>,
    /// The module of each file, in the crates that have been walked.
    modules: FxHashMap<PathBuf, Rc<Module>>,
    walked: FxHashSet<PathBuf>,
    /// A file of the project that is being built, which tells which `Cargo.lock` holds.
    built: PathBuf,
    /// The names that are being looked up, which a `use` of the same name must not find again.
    open: Vec<(PathBuf, Vec<Scope>, String)>,
    lookups: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(documents: &'a Documents, known: Rc<[PathBuf]>) -> Self {
        let (modules, walked, built, open) = Default::default();
        Self { documents, known, modules, walked, built, open, lookups: 0 }
    }

    /// The library that `path` names among `scopes` of `document`, when `built` is built.
    pub fn library(
        &mut self,
        (document, scopes): (&Arc<Document>, &[Scope]),
        path: &[String],
        built: &Path,
    ) -> Option<Root> {
        (self.built, self.lookups) = (built.into(), 0);
        let module = scopes.iter().fold(self.module_of(document), Module::inner);
        match self.resolve(&module, path)? {
            Target::Library(root) => Some(root),
            Target::Module(_) => None,
        }
    }

    /// The module whose file is `document`. A file that no crate has is taken for a crate's root.
    fn module_of(&mut self, document: &Arc<Document>) -> Rc<Module> {
        if !self.modules.contains_key(document.path()) {
            let package = Package::of(self.documents, document.path());
            for root in package
                .iter()
                .flat_map(|it| it.crate_roots(self.documents, &self.known))
                .collect::<Vec<_>>()
            {
                if !self.modules.contains_key(document.path()) && self.walked.insert(root.clone()) {
                    self.walk(&root);
                }
            }
        }
        self.modules.get(document.path()).cloned().unwrap_or_else(|| Module::root(document.clone()))
    }

    /// Notes the module of each file of the crate at `root`.
    fn walk(&mut self, root: &Path) {
        let mut open = Vec::from_iter(self.documents.get(root).ok().map(Module::root));
        while let Some(module) = open.pop() {
            if self.modules.contains_key(module.document.path()) {
                continue;
            }
            for (scopes, item) in
                module.document.items().modules.iter().filter(|it| !it.1.is_inline)
            {
                open.extend(
                    scopes.iter().fold(module.clone(), Module::inner).child(item, self.documents),
                );
            }
            self.modules.insert(module.document.path().into(), module);
        }
    }

    fn resolve(&mut self, from: &Rc<Module>, path: &[String]) -> Option<Target> {
        let own = from.outwards().find(|it| !it.is_function())?;
        let (start, rest) = match path {
            [root, name, rest @ ..] if root.is_empty() => (self.external(from, name)?, rest),
            [first, rest @ ..] if first == "crate" => {
                (Target::Module(from.outwards().last()?), rest)
            }
            [first, rest @ ..] if first == "self" => (Target::Module(own), rest),
            [first, ..] if first == "super" => (Target::Module(own), path),
            [first, rest @ ..] => {
                let mut scopes = from.outwards().take_while(|it| it.is_function()).chain([own]);
                let found = scopes.find_map(|scope| self.look_up(&scope, first));
                (found.or_else(|| self.external(from, first))?, rest)
            }
            [] => return None,
        };
        rest.iter().try_fold(start, |target, name| match target {
            Target::Module(module) if name == "super" => {
                module.outwards().skip(1).find(|it| !it.is_function()).map(Target::Module)
            }
            Target::Module(module) => self.look_up(&module, name),
            Target::Library(_) => None,
        })
    }

    /// The crate that the code of `from` calls `name`.
    fn external(&mut self, from: &Module, name: &str) -> Option<Target> {
        let package = Package::of(self.documents, from.document.path())?;
        let package = package.dependency(name, self.documents, &self.built, &self.known)?;
        self.documents
            .get(&package.library(self.documents))
            .ok()
            .map(Module::root)
            .map(Target::Module)
    }

    /// What `module` declares or imports as `name`.
    fn look_up(&mut self, module: &Rc<Module>, name: &str) -> Option<Target> {
        let document = &module.document;
        let library = document.invocations().iter().position(|it| {
            let block = it.block.as_ref().filter(|block| block.scopes == module.scopes);
            block.and_then(|block| block.library.as_ref()).is_some_and(|(its, _)| its == name)
        });
        if let Some(invocation) = library {
            return Some(Target::Library(Root { file: document.path().into(), invocation }));
        }
        let modules = document.items().modules.iter();
        let mut declared =
            modules.filter(|(scopes, it)| *scopes == module.scopes && it.name == name);
        if let Some(child) = declared.find_map(|(_, item)| module.child(item, self.documents)) {
            return Some(Target::Module(child));
        }
        let key = (document.path().into(), module.scopes.clone(), name.into());
        self.lookups += 1;
        if self.lookups > LOOKUPS || self.open.len() > NESTING || self.open.contains(&key) {
            return None;
        }
        self.open.push(key);
        let uses = document.items().uses.iter().filter(|(scopes, _)| *scopes == module.scopes);
        let named = |wanted| uses.clone().map(|(_, it)| it).filter(move |it| it.name() == wanted);
        let found = named(name).find_map(|it| self.resolve(module, &it.path)).or_else(|| {
            named("*").find_map(|glob| match self.resolve(module, glob.path.split_last()?.1)? {
                Target::Module(other) => self.look_up(&other, name),
                Target::Library(_) => None,
            })
        });
        self.open.pop();
        found
    }
}
