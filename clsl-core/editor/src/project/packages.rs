//! Cargo's packages, read from their manifests. Nothing of a project is ever run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use crate::document::Document;
use crate::files::Documents;

/// A manifest with a `[package]`.
#[derive(Clone)]
pub struct Package(Arc<Document>);

/// The files called `name` in the folders above `file`, nearest first.
fn above<'a>(
    documents: &'a Documents,
    file: &'a Path,
    name: &'a str,
) -> impl Iterator<Item = Arc<Document>> {
    file.ancestors().skip(1).filter_map(move |folder| documents.get(&folder.join(name)).ok())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The folder of the Cargo workspace or package that `file` is in.
pub fn workspace_of(documents: &Documents, file: &Path) -> Option<PathBuf> {
    let manifests: Vec<_> = above(documents, file, "Cargo.toml").collect();
    let root = manifests.iter().find(|it| it.table().contains_key("workspace"));
    root.or(manifests.first()).map(|manifest| folder_of(manifest.path()).into())
}

/// The folder that the paths in the `include` forms of `document` are relative to.
pub fn includes_start_from(documents: &Documents, document: &Document) -> PathBuf {
    let package = document.is_rust().then(|| Package::of(documents, document.path())).flatten();
    package.as_ref().map_or(folder_of(document.path()), Package::folder).into()
}

/// The name by which Rust knows a package or a dependency.
fn crate_name(name: &str) -> String {
    name.replace('-', "_")
}

impl Package {
    /// The package that `file` is in.
    pub fn of(documents: &Documents, file: &Path) -> Option<Self> {
        above(documents, file, "Cargo.toml").find(|it| it.table().contains_key("package")).map(Self)
    }

    pub fn folder(&self) -> &Path {
        folder_of(self.0.path())
    }

    fn setting(&self, table: &str, key: &str) -> Option<&str> {
        self.0.table().get(table)?.get(key)?.as_str()
    }

    fn library_name(&self) -> Option<String> {
        self.setting("lib", "name").or(self.setting("package", "name")).map(crate_name)
    }

    /// The root file of its library.
    pub fn library(&self, documents: &Documents) -> PathBuf {
        documents
            .canonical(&self.folder().join(self.setting("lib", "path").unwrap_or("src/lib.rs")))
    }

    /// The files that may be the roots of its crates, of which `known` are the ones to consider.
    pub fn crate_roots(&self, documents: &Documents, known: &[PathBuf]) -> Vec<PathBuf> {
        let targets = ["bin", "example", "test", "bench"].map(|kind| self.0.table().get(kind));
        let targets = targets.into_iter().flatten().filter_map(Value::as_array).flatten();
        let named = targets.filter_map(|target| target.get("path")?.as_str());
        let named = ["src/main.rs"].into_iter().chain(named).map(|it| self.folder().join(it));
        let folders = ["src/bin", "examples", "tests", "benches"].map(|it| self.folder().join(it));
        let found = known.iter().filter(|file| {
            let depth = if file.ends_with("main.rs") { 2 } else { 1 };
            let mut around = file.ancestors().skip(1).take(depth);
            file.extension().is_some_and(|it| it == "rs")
                && around.any(|folder| folders.iter().any(|it| it == folder))
        });
        let named = named.map(|path| documents.canonical(&path));
        [self.library(documents)].into_iter().chain(named).chain(found.cloned()).collect()
    }

    /// The package that its code calls `name`. `Cargo.lock` is looked for above `built`, and a
    /// patched package among the `known` files.
    pub fn dependency(
        &self,
        name: &str,
        documents: &Documents,
        built: &Path,
        known: &[PathBuf],
    ) -> Option<Self> {
        if self.library_name().is_some_and(|own| own == name) {
            return Some(self.clone());
        }
        let find = |(key, entry): (&String, &Value)| {
            let (manifest, entry) = self.inherited(documents, key, entry)?;
            let renamed = entry.get("package").and_then(Value::as_str);
            if let Some(path) = entry.get("path").and_then(Value::as_str) {
                let path = documents.canonical(&folder_of(manifest.path()).join(path));
                let package = Self(documents.get(&path.join("Cargo.toml")).ok()?);
                let its = renamed.map_or(package.library_name(), |_| Some(crate_name(key)));
                return (its? == name).then_some(package);
            }
            let package = Some(renamed.unwrap_or(key)).filter(|_| crate_name(key) == name)?;
            self.locked(documents, package, built, known)
        };
        let table = self.0.table();
        let platforms = table.get("target").and_then(Value::as_table).into_iter().flatten();
        let tables = [table].into_iter().chain(platforms.filter_map(|(_, it)| it.as_table()));
        let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
        let lists = tables.flat_map(|it: &Table| kinds.map(|kind| it.get(kind)?.as_table()));
        lists.flatten().flatten().find_map(find)
    }

    /// What the dependency `key` is, with the manifest that says so.
    fn inherited(
        &self,
        documents: &Documents,
        key: &str,
        entry: &Value,
    ) -> Option<(Arc<Document>, Value)> {
        if entry.get("workspace").is_none() {
            return Some((self.0.clone(), entry.clone()));
        }
        let start = self.folder().join(self.setting("package", "workspace").unwrap_or("."));
        let start = documents.canonical(&start).join("Cargo.toml");
        above(documents, &start, "Cargo.toml").find_map(|manifest| {
            let entry = manifest.table().get("workspace")?.get("dependencies")?.get(key)?.clone();
            Some((manifest, entry))
        })
    }

    /// The package `name`, in the version that `Cargo.lock` gives this one.
    fn locked(
        &self,
        documents: &Documents,
        name: &str,
        built: &Path,
        known: &[PathBuf],
    ) -> Option<Self> {
        fn text<'a>(entry: &'a Value, key: &str) -> Option<&'a str> {
            entry.get(key)?.as_str()
        }
        let lock = above(documents, built, "Cargo.lock").next()?;
        let packages = lock.table().get("package")?.as_array()?;
        // A dependency is listed with its version where the lock has more than one.
        let own = packages.iter().filter(|it| text(it, "name") == self.setting("package", "name"));
        let mut listed = own.filter_map(|it| it.get("dependencies")?.as_array()).flatten();
        let version = listed
            .find_map(|it| it.as_str()?.strip_prefix(name)?.strip_prefix(' ')?.split(' ').next());
        let entry = packages.iter().find(|it| {
            text(it, "name") == Some(name) && version.is_none_or(|_| text(it, "version") == version)
        })?;
        let files = match text(entry, "source") {
            Some(source) => {
                documents.list(&documents.downloaded([name, text(entry, "version")?, source])?)
            }
            None => known.into(),
        };
        let manifests = files.iter().filter(|file| file.ends_with("Cargo.toml"));
        let mut packages = manifests.filter_map(|file| documents.get(file).ok()).map(Self);
        packages.find(|package| package.setting("package", "name") == Some(name))
    }
}
