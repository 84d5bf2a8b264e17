//! Writes files into one folder, so that a reader never sees one half written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Why a file's name can't start with `stem` on every system, and stay in its folder.
pub fn objection(stem: &str) -> Option<String> {
    let is_device = |name: &str| match name.as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => ["con", "prn", "aux", "nul"].contains(&name),
    };
    match stem.chars().find(|&c| c.is_control() || r#"/\:*?"<>|"#.contains(c)) {
        Some(c) => Some(format!("a file's name can't hold {c:?}")),
        None if stem.is_empty() || stem.starts_with('.') => Some("they would be hidden".into()),
        None if cfg!(windows) && stem.split('.').next().is_some_and(is_device) => {
            Some("Windows takes it for a device".into())
        }
        None => None,
    }
}

/// Writes every file under a passing name, and renames them only once all are written. So a run
/// that fails to write leaves what was there.
pub fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), (PathBuf, io::Error)> {
    fs::create_dir_all(folder).map_err(|error| (folder.into(), error))?;
    let mut passing = Vec::new();
    let outcome = write_and_rename(folder, files, &mut passing);
    for path in passing.iter().filter(|_| outcome.is_err()) {
        // One that was renamed is gone already, and the first error is the one to report.
        let _ = fs::remove_file(path);
    }
    outcome
}

/// Writes one file in that way, unless `path` is a link, a pipe or a device, which must stay one.
pub fn write_one(path: &Path, bytes: Vec<u8>) -> io::Result<()> {
    let is_special = path.symlink_metadata().is_ok_and(|there| !there.is_file());
    match (path.parent(), path.file_name().and_then(|name| name.to_str())) {
        (Some(folder), Some(name)) if !is_special => {
            write_all(folder, &[(name.into(), bytes)]).map_err(|(_, error)| error)
        }
        _ => fs::write(path, bytes),
    }
}

fn write_and_rename(
    folder: &Path,
    files: &[(String, Vec<u8>)],
    passing: &mut Vec<PathBuf>,
) -> Result<(), (PathBuf, io::Error)> {
    for (index, (name, bytes)) in files.iter().enumerate() {
        let path = folder.join(format!(".clsl-{}-{index}.tmp", std::process::id()));
        let failed = |error| (folder.join(name), error);
        match folder.join(name).symlink_metadata() {
            Ok(there) if there.is_dir() => return Err(failed(io::ErrorKind::IsADirectory.into())),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(failed(error)),
            _ => {}
        }
        let mut file = File::create_new(&path).map_err(failed)?;
        passing.push(path);
        file.write_all(bytes).map_err(failed)?;
    }
    passing.iter().zip(files).try_for_each(|(path, (name, _))| {
        fs::rename(path, folder.join(name)).map_err(|error| (folder.join(name), error))
    })
}
