//! Reads the files of the command line, and those that they include.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clsl_core::limits::SOURCE_BYTES;
use clsl_core::program::Compilation;
use clsl_core::source::{Loader, Source};
use clsl_live::Watcher;

use crate::report::{Failed, Report};

/// Compiles `paths` as one set of definitions, prints the diagnostics, and fails on an error.
pub fn compile(paths: &[PathBuf], report: &Report) -> Result<Compilation, Failed> {
    let mut files = Files::default();
    let compilation = clsl_core::compile(files.roots(paths, report)?, &mut files);
    report.diagnostics(&compilation.sources, &compilation.diagnostics)?;
    Ok(compilation)
}

#[derive(Default)]
pub struct Files<'a> {
    /// The files that have been read, each as its whole path and as it was first spelt.
    known: Vec<(PathBuf, PathBuf)>,
    watcher: Option<&'a Watcher>,
}

impl<'a> Files<'a> {
    /// Files that `watcher`, if there is one, is told of before they are read.
    pub fn watched_by(watcher: Option<&'a Watcher>) -> Self {
        Self { known: Vec::new(), watcher }
    }

    /// The file at `path`, to read.
    pub fn open(&self, path: &Path) -> std::io::Result<File> {
        self.watcher.inspect(|watcher| watcher.watch(path));
        File::open(path)
    }

    /// The sources at `paths`. Each that can't be read is reported.
    pub fn roots(&mut self, paths: &[PathBuf], report: &Report) -> Result<Vec<Source>, Failed> {
        let each = paths.iter().map(|path| {
            self.read(path).map_err(|why| {
                report.failure(Some(path), &format!("{} can't be read: {why}", path.display()))
            })
        });
        each.collect::<Vec<_>>().into_iter().collect()
    }

    fn read(&mut self, path: &Path) -> Result<Source, String> {
        let mut bytes = Vec::new();
        self.open(path)
            .and_then(|file| file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("{error}."))?;
        // A pipe has no whole path.
        let whole = path.canonicalize().unwrap_or_else(|_| path.into());
        let known = self.known.iter().position(|(known, _)| *known == whole).unwrap_or_else(|| {
            self.known.push((whole, path.into()));
            self.known.len() - 1
        });
        Ok(Source::new(self.known[known].1.display().to_string(), Source::decode(bytes)?))
    }
}

impl Loader for Files<'_> {
    fn load(&mut self, path: &str, includer: &Source) -> Result<Source, String> {
        let known =
            self.known.iter().find(|(_, spelt)| spelt.display().to_string() == includer.name);
        // As in the macro, a link's includes start from the folder of what it leads to.
        let file = known.map(|(whole, spelt)| if spelt.is_symlink() { whole } else { spelt });
        let folder = file.and_then(|file| file.parent()).unwrap_or(Path::new(""));
        self.read(&folder.join(path))
    }
}

/// The forms of the command line, as sources.
pub fn forms(texts: Vec<String>) -> Vec<Source> {
    (1..).zip(texts).map(|(number, text)| Source::new(format!("<form {number}>"), text)).collect()
}
