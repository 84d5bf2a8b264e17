//! Writes files into one directory, so that no other process sees a partly written file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Why a file's name can't start with `stem` on every system, and stay in its folder.
pub fn objection(stem: &str) -> Option<String> {
    let is_device = |name: &str| match name.as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => ["con", "prn", "aux", "nul"].contains(&name),
    };
    match stem.chars().find(|&c| c.is_control() || r#"/\:*?"<>|"#.contains(c)) {
        Some(c) => Some(format!("a file name can't contain {c:?}")),
        None if stem.is_empty() || stem.starts_with('.') => {
            Some("they would be hidden files".into())
        }
        None if cfg!(windows) && stem.split('.').next().is_some_and(is_device) => {
            Some("Windows reserves that name for a device".into())
        }
        None => None,
    }
}

/// Writes each file to a temporary name, and renames them only when all have been written. A run
/// that fails therefore leaves the old files in place.
pub fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<(), (PathBuf, io::Error)> {
    fs::create_dir_all(folder).map_err(|error| (folder.into(), error))?;
    let write = |(name, bytes): &(String, Vec<u8>)| {
        let path = folder.join(name);
        match write_beside(&path, folder, bytes) {
            Ok(passing) => Ok((passing, path)),
            Err(error) => Err((path, error)),
        }
    };
    let written = files.iter().map(write).collect::<Result<Vec<_>, _>>()?;
    written
        .into_iter()
        .try_for_each(|(passing, path)| passing.persist(&path).map_err(|it| (path, it.error)))
}

/// Writes one file by way of a temporary name, unless `path` is a link, a pipe or a device, which
/// must not be replaced.
pub fn write_one(path: &Path, bytes: Vec<u8>) -> io::Result<()> {
    let is_special = path.symlink_metadata().is_ok_and(|there| !there.is_file());
    match (path.parent(), path.file_name().and_then(|name| name.to_str())) {
        (Some(folder), Some(name)) if !is_special => {
            write_all(folder, &[(name.into(), bytes)]).map_err(|(_, error)| error)
        }
        _ => fs::write(path, bytes),
    }
}

/// Replaces the regular file at `path` by way of a temporary name, and keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // No one else can read this one until it has those permissions.
    let mut file =
        tempfile::NamedTempFile::with_prefix_in(".clsl-", path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes what is meant for `path` under a name that no file in `folder` has.
fn write_beside(path: &Path, folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    match path.symlink_metadata() {
        Ok(there) if there.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    // Made here, it has the permissions of any new file, and not those of a secret.
    let create = |path: &Path| File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(".clsl-").suffix(".tmp").make_in(folder, create)?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}
