//! URIs, to and from paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// The file that `uri` names. A buffer with no file gets a path that no file has.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else {
        let name = percent_encode(uri.as_bytes(), NON_ALPHANUMERIC).to_string();
        return Path::new("/<buffers>").join(&name).join(name);
    };
    let rest = ["//localhost/", "///"]
        .iter()
        .find_map(|host| Some(&rest[rest.strip_prefix(host).map(|_| host.len() - 1)?..]))
        .unwrap_or(rest);
    native(percent_decode_str(rest).collect())
}

#[cfg(unix)]
fn native(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn native(bytes: Vec<u8>) -> PathBuf {
    let path = String::from_utf8_lossy(&bytes).replace('/', "\\");
    // A drive follows a slash, as in /c:/game.
    path.get(1..).filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(&path).into()
}

pub fn uri_of(path: &Path) -> Uri {
    if cfg!(unix) {
        return format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED))
            .into();
    }
    let path =
        path.to_string_lossy().replace('\\', "/").replace("//?/UNC/", "//").replace("//?/", "");
    let escaped = percent_encode(path.as_bytes(), ESCAPED).to_string().replacen("%3A", ":", 1);
    format!("file:{}{escaped}", if path.starts_with("//") { "" } else { "///" }).into()
}
