//! The file system, as the language server and the formatter see it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use clsl_core::limits::SOURCE_BYTES;
use walkdir::{DirEntry, WalkDir};

/// How many entries of one folder are looked at, in case it is a home directory or a whole disk.
const ENTRIES: usize = 100_000;

pub struct Disk;

impl clsl_editor::Files for Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        // A half-typed path may name a pipe, which would never answer.
        if !fs::metadata(path).map_err(|error| format!("{error}."))?.is_file() {
            return Err("it is not a regular file.".into());
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("{error}."))?;
        Ok(bytes)
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        let (metadata, mut hasher) = (fs::metadata(path).ok()?, DefaultHasher::new());
        (metadata.modified().ok(), metadata.len()).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = WalkDir::new(folder).into_iter().filter_entry(|it| !is_left_out(it));
        let is_code = |entry: &DirEntry| {
            entry.file_name() == "Cargo.toml"
                || entry.path().extension().is_some_and(|it| it == "rs" || it == "clsl")
        };
        let found = entries.take(ENTRIES).flatten().filter(is_code);
        found.filter_map(|entry| self.canonical(entry.path())).collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn downloaded(&self, name: &str, version: &str, source: &str) -> Option<PathBuf> {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")))?;
        let within = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        let found = match source.strip_prefix("git+") {
            // A checkout is named for the start of its commit.
            Some(url) => within(home.join("git/checkouts"))
                .flat_map(|repository| within(repository.path()))
                .find(|it| {
                    let commit = url.rsplit('#').next().unwrap_or_default();
                    it.file_name().to_str().is_some_and(|start| commit.starts_with(start))
                })
                .map(|checkout| checkout.path()),
            None => within(home.join("registry/src"))
                .map(|registry| registry.path().join(format!("{name}-{version}")))
                .find(|folder| folder.is_dir()),
        };
        self.canonical(&found?)
    }
}

/// Whether `entry` is a hidden folder, or one that a build has filled.
fn is_left_out(entry: &DirEntry) -> bool {
    let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
    entry.depth() > 0
        && entry.file_type().is_dir()
        && (name.starts_with('.')
            || name == "node_modules"
            || path.join("CACHEDIR.TAG").exists()
            || (name == "target" && path.with_file_name("Cargo.toml").exists()))
}
