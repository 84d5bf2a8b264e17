//! Compiles an invocation from its files as they are now.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clsl_core::limits::SOURCE_BYTES;
use clsl_core::source::{Loader, Source};
use clsl_core::{Compilation, Request, compile};
use clsl_runtime::origin::Part;

use super::Watcher;
use super::blocks::Anchor;
use crate::built::{Built, includes, path_of};

/// A file's text, or why it could not be read.
type Contents = Result<String, String>;

/// The files of one invocation.
pub struct Files {
    /// Each part's place in its Rust file, if it is written there.
    anchors: Vec<Option<Anchor>>,
    /// What each path held when it was last read.
    read: BTreeMap<PathBuf, Contents>,
    /// The paths that have never been there to read, as on another machine than the build's. What
    /// the build saw stands for them.
    absent: BTreeSet<PathBuf>,
}

impl Files {
    /// The files as they were built, which `watcher` now watches.
    pub fn of(built: &Built, watcher: &Watcher) -> Self {
        let parts = built.origin.parts;
        let anchor = |part: &Part| Anchor::of(part.rust_file?.1, part.texts);
        let anchors: Vec<_> = parts.iter().map(anchor).collect();
        let anchored = parts.iter().zip(&anchors).filter(|(_, anchor)| anchor.is_some());
        let rust = anchored.filter_map(|(part, _)| part.rust_file);
        let included = includes(built.origin).map(|(part, include)| {
            let folder = match include.includer == part.name {
                true => part.folder.into(),
                false => folder_of(&path_of(part, include.includer)),
            };
            (folder.join(include.path), include.text)
        });
        let (mut known, mut absent) = (BTreeMap::new(), BTreeSet::new());
        for (path, text) in rust.map(|(path, text)| (path.into(), text)).chain(included) {
            let contents = read(&path, watcher).and_then(|_| Source::decode(text.into()));
            absent.extend(contents.is_err().then(|| path.clone()));
            known.insert(path, contents);
        }
        Self { anchors, read: known, absent }
    }

    /// Whether one of them differs from what was last compiled.
    pub fn have_changed(&self, watcher: &Watcher) -> bool {
        // All are read, so that all are watched.
        self.read.iter().filter(|(path, known)| read(path, watcher) != **known).count() > 0
    }

    /// The compilation, or the sentence that says why a part could not be found.
    pub fn compile(&mut self, built: &Built, watcher: &Watcher) -> Result<Compilation, String> {
        let Self { anchors, read, absent } = self;
        read.clear();
        let mut reader = Reader { built, watcher, read, absent, folders: BTreeMap::new() };
        let roots = built.origin.parts.iter().zip(&*anchors);
        let roots: Vec<_> =
            roots.map(|(part, anchor)| reader.roots(part, anchor.as_ref())).collect();
        let input = built.input(roots.into_iter().collect::<Result<_, _>>()?);
        Ok(compile(Request::new(input, &mut reader)))
    }
}

struct Reader<'a> {
    built: &'a Built,
    watcher: &'a Watcher,
    read: &'a mut BTreeMap<PathBuf, Contents>,
    absent: &'a mut BTreeSet<PathBuf>,
    /// Where the includes of each source start from, by its name.
    folders: BTreeMap<String, PathBuf>,
}

impl Reader<'_> {
    /// What `path` holds; `None` if the build's text is to stand for it.
    fn contents(&mut self, path: &Path) -> Option<Contents> {
        let contents = self.read.entry(path.into()).or_insert_with(|| read(path, self.watcher));
        if contents.is_ok() {
            self.absent.remove(path);
        }
        (!self.absent.contains(path)).then(|| contents.clone())
    }

    fn roots(&mut self, part: &Part, anchor: Option<&Anchor>) -> Result<Vec<Source>, String> {
        let path = path_of(part, part.name);
        let name = self.built.name(&path);
        self.folders.insert(name.clone(), part.folder.into());
        let Some((anchor, contents)) = anchor.and_then(|it| Some((it, self.contents(&path)?)))
        else {
            return Ok(self.built.sources(part, part.texts.iter().copied()));
        };
        let text = contents.map_err(|why| format!("{name} can't be read: {why}"))?;
        let line = part.texts.first().map_or(1, |&(line, _)| line);
        let texts = anchor.find(&text);
        let texts = texts.map_err(|how| format!("the block that was at {name}:{line} {how}."))?;
        Ok(self.built.sources(part, texts))
    }
}

impl Loader for Reader<'_> {
    fn load(&mut self, written: &str, includer: &Source) -> Result<Source, String> {
        let path = self.folders.get(&includer.name).cloned().unwrap_or_default().join(written);
        let (source, file) = match self.contents(&path) {
            Some(text) => {
                let file = path.canonicalize().unwrap_or(path);
                (Source::new(self.built.name(&file), text?), file)
            }
            None => {
                let source =
                    self.built.included(written, includer).ok_or("there is no such file.")?;
                let file = self.built.working_folder.join(&source.name);
                (source, file)
            }
        };
        self.folders.insert(source.name.clone(), folder_of(&file));
        Ok(source)
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

/// Watches first, so that no change falls between the two.
fn read(path: &Path, watcher: &Watcher) -> Contents {
    watcher.watch(path);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("{error}."))?;
    Source::decode(bytes)
}
