//! Where files come from, and the cache of those that have been read.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::source::Source;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::document::Document;

/// The file system, as far as a [`Workspace`](crate::Workspace) needs it. Paths are absolute.
pub trait Files: Send + Sync {
    /// The bytes of a file, or a sentence that says why they can't be read.
    fn read(&self, path: &Path) -> Result<Vec<u8>, String>;

    /// A number that changes when the file does, or `None` if there is no file.
    fn stamp(&self, path: &Path) -> Option<u64>;

    /// The `.clsl`, `.rs` and `Cargo.toml` files under `folder`, by their canonical paths.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The one path of a file that may have several, or `None` if there is no such file.
    fn canonical(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// The folder into which Cargo has downloaded a package, as `Cargo.lock` describes it.
    fn downloaded(&self, _name: &str, _version: &str, _source: &str) -> Option<PathBuf> {
        None
    }
}

/// Files that are held in memory, by their paths.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub BTreeMap<PathBuf, String>);

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        Ok(self.0.get(path).ok_or("there is no such file.")?.clone().into())
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        self.0.get(path).map(|text| FxBuildHasher.hash_one(text))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.keys().filter(|path| path.starts_with(folder)).cloned().collect()
    }
}

/// A file as it was read, or why it could not be.
pub(crate) type Contents = Result<Arc<Document>, String>;

/// What has been computed for each key. It is shared with the compiler's thread.
struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        Q: ToOwned<Owned = K> + Hash + Eq + ?Sized,
        K: std::borrow::Borrow<Q>,
    {
        let known = self.lock().get(key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            self.lock().insert(key.to_owned(), value.clone());
            value
        })
    }
}

struct Disk {
    files: Box<dyn Files>,
    read: Memo<PathBuf, (Option<u64>, Contents)>,
    canonical: Memo<PathBuf, PathBuf>,
    listed: Memo<PathBuf, Arc<[PathBuf]>>,
    downloaded: Memo<[String; 3], Option<PathBuf>>,
}

/// The editor's buffers, in front of the disk's files. A clone shares the cache of the disk.
#[derive(Clone)]
pub(crate) struct Documents {
    disk: Arc<Disk>,
    pub open: BTreeMap<PathBuf, Arc<Document>>,
}

impl Documents {
    pub fn new(files: Box<dyn Files>) -> Self {
        let (read, canonical, listed, downloaded) = Default::default();
        let disk = Arc::new(Disk { files, read, canonical, listed, downloaded });
        Self { disk, open: BTreeMap::new() }
    }

    /// The same files, but for `changed`.
    pub fn with(&self, changed: impl IntoIterator<Item = Arc<Document>>) -> Self {
        let mut documents = self.clone();
        documents.open.extend(changed.into_iter().map(|it| (it.path().into(), it)));
        documents
    }

    /// The file whose canonical path is `path`.
    pub fn get(&self, path: &Path) -> Contents {
        if let Some(open) = self.open.get(path) {
            return Ok(open.clone());
        }
        let files = &self.disk.files;
        // The stamp comes first, so that no change falls between the two.
        let read = || (files.stamp(path), files.read(path).and_then(|bytes| decode(path, bytes)));
        self.disk.read.get(path, read).1
    }

    pub fn canonical(&self, path: &Path) -> PathBuf {
        self.disk.canonical.get(path, || {
            let files = &self.disk.files;
            // A buffer may not have been saved yet.
            let unsaved = || Some(files.canonical(path.parent()?)?.join(path.file_name()?));
            files.canonical(path).or_else(unsaved).unwrap_or_else(|| normalized(path))
        })
    }

    pub fn list(&self, folder: &Path) -> Arc<[PathBuf]> {
        self.disk.listed.get(folder, || self.disk.files.list(folder).into())
    }

    pub fn downloaded(&self, package: [&str; 3]) -> Option<PathBuf> {
        let [name, version, source] = package;
        let find = || self.disk.files.downloaded(name, version, source);
        self.disk.downloaded.get(&package.map(String::from), find)
    }

    /// Forgets the files that have changed among those that `matter`. Returns whether any has.
    pub fn forget_changed(&self, matter: impl Fn(&Path) -> bool) -> bool {
        let mut read = self.disk.read.lock();
        let count = read.len();
        read.retain(|path, (stamp, _)| !matter(path) || self.disk.files.stamp(path) == *stamp);
        read.len() < count
    }

    /// Forgets which files there are.
    pub fn forget_folders(&self) {
        self.disk.canonical.lock().clear();
        self.disk.listed.lock().clear();
        self.disk.downloaded.lock().clear();
    }
}

/// The document of `bytes`, unless the compiler would refuse them.
fn decode(path: &Path, bytes: Vec<u8>) -> Contents {
    Source::decode(bytes.clone())?;
    Ok(Document::new(path, String::from_utf8_lossy(&bytes).into()))
}

/// `path` without its `.` and `..`.
fn normalized(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = whole.pop(),
            other => whole.push(other),
        }
    }
    whole
}
