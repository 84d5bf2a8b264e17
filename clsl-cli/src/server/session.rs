//! What the server knows of one client.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clsl_editor::{Document, Encoding, Files, Problem, Workspace};
use lsp_server::{ErrorCode, Request};
use lsp_types::{Diagnostic, Uri};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::capabilities::Client;
use super::transport;
use super::uris::{path_of, uri_of};
use crate::disk::Disk;

/// Why a message was not acted on.
pub struct Refusal(pub ErrorCode, pub String);

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self(ErrorCode::RequestFailed, why)
    }
}

pub fn parsed<T: serde::de::DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|it| Refusal(ErrorCode::InvalidParams, it.to_string()))
}

/// A file that is open in the editor.
pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    pub document: Arc<Document>,
    /// What its compilations have reported, unless a file has changed since.
    pub problems: Option<Vec<Problem>>,
}

pub struct Session {
    pub workspace: Workspace,
    pub client: Client,
    pub encoding: Encoding,
    /// The one that was last opened or changed comes first.
    pub buffers: VecDeque<Buffer>,
    /// As the client spells them.
    pub folders: Vec<PathBuf>,
    /// The diagnostics that the client has of each file, with the version that they were for.
    pub published: BTreeMap<String, (Option<i32>, Vec<Diagnostic>)>,
    /// Holds what the client is shown and no file has. It is removed when the server ends.
    scratch: OnceCell<TempDir>,
    /// How many requests the server has made.
    asked: Cell<i32>,
}

impl Session {
    pub fn new(params: &Value) -> Self {
        let client = Client(params["capabilities"].clone());
        let listed = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = listed.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        let mut folders = Vec::from_iter(uris.filter_map(Value::as_str).map(path_of));
        folders.dedup();
        let mut workspace = Workspace::new(Disk);
        workspace.set_folders(&folders);
        let (buffers, published, scratch, asked) = Default::default();
        let encoding = client.encoding().1;
        Self { workspace, client, encoding, buffers, folders, published, scratch, asked }
    }

    /// The result of `initialize`.
    pub fn greeting(&self) -> Value {
        let server = json!({ "name": "clsl", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": self.client.offer(), "serverInfo": server })
    }

    /// Makes a request of the client, whose answer is not needed.
    pub fn ask(&self, method: &str, params: Value) {
        self.asked.set(self.asked.get() + 1);
        transport::send(Request::new(self.asked.get().into(), method.into(), params));
    }

    /// The current text of the file at `uri`, open or not.
    pub fn document(&self, uri: &Uri) -> Result<Arc<Document>, Refusal> {
        match self.buffers.iter().find(|buffer| buffer.uri == *uri) {
            Some(buffer) => Ok(buffer.document.clone()),
            None => Ok(self
                .workspace
                .document(&path_of(uri.as_ref()))
                .map_err(|why| format!("{uri} can't be read: {why}"))?),
        }
    }

    pub fn buffer(&self, document: &Document) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.document.path() == document.path())
    }

    /// The URI by which the client knows `document`, or would if it opened it.
    pub fn uri(&self, document: &Document) -> Uri {
        if let Some(buffer) = self.buffer(document) {
            return buffer.uri.clone();
        }
        let path = document.path();
        if document.is_bundled() {
            let copy =
                self.scratch_file(Path::new(path.file_name().unwrap_or_default()), document.text());
            return uri_of(copy.as_deref().unwrap_or(path));
        }
        // The client may have come to its folder through a link.
        let spelt =
            |folder: &PathBuf| Some(folder.join(path.strip_prefix(Disk.canonical(folder)?).ok()?));
        uri_of(self.folders.iter().find_map(spelt).as_deref().unwrap_or(path))
    }

    /// A temporary file called `name` that has `text` in it. Each text gets a folder of its own, so
    /// that an editor never shows an old one.
    pub fn scratch_file(&self, name: &Path, text: &str) -> io::Result<PathBuf> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let scratch = match self.scratch.get() {
            Some(scratch) => scratch,
            None => TempDir::with_prefix("clsl-").map(|new| self.scratch.get_or_init(|| new))?,
        };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
        let folder = scratch.path().join(format!("{hash:016x}"));
        let path = folder.join(name);
        if !path.exists() {
            std::fs::create_dir_all(folder)?;
            std::fs::write(&path, text)?;
        }
        Ok(path)
    }

    /// Whether `document` is a [scratch file](Self::scratch_file).
    pub fn is_scratch(&self, document: &Document) -> bool {
        let folder = self.scratch.get().and_then(|scratch| Disk.canonical(scratch.path()));
        folder.is_some_and(|folder| document.path().starts_with(folder))
    }

    /// Notes that some file has changed, so that every buffer must be checked again.
    pub fn invalidate(&mut self) {
        self.buffers.iter_mut().for_each(|buffer| buffer.problems = None);
    }
}
