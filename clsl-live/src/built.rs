//! An invocation's source as the build saw it, under names that are paths on this machine.

use std::path::{Component, Path, PathBuf};

use clsl_core::diagnostic::Diagnostic;
use clsl_core::program::{Compilation, compile_importing};
use clsl_core::source::{Loader, Source, Sources};
use clsl_runtime::origin::{Include, Origin, Part};

/// Reads no file: an `include` finds what it found in the build.
pub struct Built {
    pub origin: &'static Origin,
    /// Names are relative to this, so that a terminal can follow them.
    pub working_folder: PathBuf,
}

impl Built {
    pub fn new(origin: &'static Origin) -> Self {
        Self { origin, working_folder: std::env::current_dir().unwrap_or_default() }
    }

    pub fn compile(&self) -> Compilation {
        compile_importing(self.roots(), self.origin.imported_programs, &mut &*self)
    }

    /// The texts of every part.
    pub fn roots(&self) -> Vec<Source> {
        let parts = self.origin.parts.iter();
        parts.flat_map(|part| self.sources(part, part.texts.iter().copied())).collect()
    }

    /// `texts` of the Rust file of `part`, each after the number of its first line.
    pub fn sources(
        &self,
        part: &Part,
        texts: impl IntoIterator<Item = (u32, impl Into<String>)>,
    ) -> Vec<Source> {
        let name = self.name(&path_of(part, part.name));
        let is_imported = self.origin.parts.last().is_none_or(|own| !std::ptr::eq(own, part));
        let source =
            |(first_line, text)| Source { first_line, is_imported, ..Source::new(&name, text) };
        texts.into_iter().map(source).collect()
    }

    /// What messages call the file at `path`.
    pub fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.working_folder).unwrap_or(path).display().to_string()
    }

    /// What `path` found in an `include` form of `includer`.
    pub fn included(&self, path: &str, includer: &Source) -> Option<Source> {
        let is_this = |&(part, include): &(&Part, &Include)| {
            include.path == path && self.name(&path_of(part, include.includer)) == includer.name
        };
        let (part, include) = includes(self.origin).find(is_this)?;
        Some(Source::new(self.name(&path_of(part, include.file)), include.text))
    }
}

impl Loader for &Built {
    fn load(&mut self, path: &str, includer: &Source) -> Result<Source, String> {
        self.included(path, includer).ok_or_else(|| "the build did not read it.".into())
    }
}

pub fn includes(origin: &Origin) -> impl Iterator<Item = (&Part, &Include)> {
    origin.parts.iter().flat_map(|part| part.includes.iter().map(move |include| (part, include)))
}

/// Where the file is that `part` calls `name`.
pub fn path_of(part: &Part, name: &str) -> PathBuf {
    match part.rust_file {
        Some((path, _)) if name == part.name => path.into(),
        // The folder is canonical, so each `..` leads to its parent.
        _ => Path::new(name).components().fold(part.folder.into(), |mut path: PathBuf, step| {
            match step {
                Component::ParentDir => _ = path.pop(),
                step => path.push(step),
            }
            path
        }),
    }
}

/// The whole of `diagnostic` for a terminal, with its place and its line.
pub fn message(sources: &Sources, diagnostic: &Diagnostic) -> String {
    format!("{diagnostic}{}", sources.snippet(diagnostic.span).unwrap_or_default())
}
