//! An editor, which runs the real command on a folder of its own and counts columns in UTF-16.
//!
//! A place is given as some text of the file, with `|` at the cursor.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const SHADERS: &str = "examples/scene/shaders.rs";
pub const FILM: &str = "examples/scene/shaders/film.clsl";
pub const MESHES: &str = "examples/scene/shaders/meshes.clsl";
pub const SHADING: &str = "examples/scene/shaders/shading.clsl";
pub const SPARKS: &str = "examples/scene/shaders/sparks.clsl";
pub const VIEW: &str = "examples/scene/shaders/view.clsl";

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The text files under `folder` of the checkout, by their paths from `base`.
pub fn files_in(base: &str, folder: &str) -> Vec<(String, String)> {
    let base = checkout().join(base);
    let entries = walkdir::WalkDir::new(base.join(folder)).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.file_name() != "target").map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&base).unwrap().to_str()?.into();
        Some((name, fs::read_to_string(entry.path()).ok()?))
    };
    entries.filter_map(read).collect()
}

pub struct Editor {
    pub server: Child,
    pub folder: TempDir,
    /// The server's capabilities.
    pub offer: Value,
    /// What the server has sent that no call has taken.
    pub unread: Vec<Value>,
    input: Option<ChildStdin>,
    inbox: Receiver<Value>,
    /// The version and the text of each open file.
    buffers: BTreeMap<String, (i64, String)>,
    requests: i64,
}

impl Editor {
    /// In a package that has `examples/scene`.
    pub fn in_scene() -> Self {
        let mut files = files_in("", "examples/scene");
        files.push(("Cargo.toml".into(), "[package]\nname = 'game'".into()));
        Self::with(&files)
    }

    /// In the workspace `tests/libraries`.
    pub fn in_crates() -> Self {
        Self::with(&files_in("tests/libraries", ""))
    }

    /// With `text` open as `a.clsl`, which is not on the disk.
    pub fn on(text: &str) -> Self {
        let mut editor = Self::with(&[("", ""); 0]);
        editor.open_as("a.clsl", text);
        editor
    }

    pub fn with(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let mut editor = Self::uninitialized();
        files.iter().for_each(|(name, text)| editor.write(name.as_ref(), text.as_ref()));
        let symbols = json!({ "hierarchicalDocumentSymbolSupport": true });
        editor.initialize(json!({ "textDocument": { "documentSymbol": symbols } }));
        editor
    }

    pub fn uninitialized() -> Self {
        let folder = TempDir::with_prefix("a game ").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_clsl"));
        command.arg("lsp").env("CARGO_HOME", folder.path().join(".cargo"));
        // A server that is killed leaves its temporary files behind.
        command.env("TMPDIR", folder.path());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) =
            (server.stdin.take(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(
            move || while read(&mut output).is_some_and(|it| sender.send(it).is_ok()) {},
        );
        let (offer, unread, buffers) = Default::default();
        Self { server, folder, offer, unread, input, inbox, buffers, requests: 0 }
    }

    pub fn initialize(&mut self, capabilities: Value) {
        let params = json!({ "rootUri": self.uri(""), "capabilities": capabilities });
        self.offer = self.request("initialize", params).unwrap()["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn uri(&self, file: &str) -> String {
        format!("file://{}", self.path(file).display()).replace(' ', "%20")
    }

    fn file(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap_or_else(|| panic!("{uri} is elsewhere")).into()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    pub fn text(&self, file: &str) -> String {
        let open = self.buffers.get(file).map(|(_, text)| text.clone());
        open.unwrap_or_else(|| fs::read_to_string(self.path(file)).unwrap())
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn hang_up(&mut self) {
        self.input = None;
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(&framed(json!({ "jsonrpc": "2.0", "method": method, "params": params })));
    }

    /// The first message, among those not taken yet, that `is_wanted`.
    pub fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(found) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(found);
            }
            let message = self.inbox.recv_timeout(Duration::from_secs(60));
            self.unread.push(message.unwrap_or_else(|why| panic!("{why}: {:#?}", self.unread)));
        }
    }

    pub fn response(&mut self, id: Value) -> Result<Value, Value> {
        let mut it = self.take(|it| it.get("id") == Some(&id) && it.get("method").is_none());
        if it["error"].is_null() { Ok(it["result"].take()) } else { Err(it["error"].take()) }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.requests += 1;
        let id = self.requests;
        self.send_bytes(&framed(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }),
        ));
        self.response(json!(id))
    }

    /// The parameters of a request about `offset`, or about the whole file.
    pub fn params(&self, file: &str, offset: usize) -> Value {
        let at = position(&self.text(file), offset);
        json!({
            "textDocument": { "uri": self.uri(file) },
            "position": at,
            "range": { "start": at, "end": at },
            "context": { "includeDeclaration": true, "diagnostics": [] },
            "options": { "tabSize": 4, "insertSpaces": true },
        })
    }

    pub fn at(&self, file: &str, place: &str) -> Value {
        let start = self.text(file).find(&place.replacen('|', "", 1));
        let start = start.unwrap_or_else(|| panic!("{file} does not have {place}"));
        self.params(file, start + place.find('|').unwrap_or(0))
    }

    /// The result of `textDocument/{method}` at `place`.
    pub fn ask(&mut self, method: &str, file: &str, place: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(file, place)).unwrap()
    }

    pub fn open(&mut self, file: &str) {
        self.open_as(file, &self.text(file));
    }

    pub fn open_as(&mut self, file: &str, text: &str) {
        self.buffers.insert(file.into(), (1, text.into()));
        let language = if file.ends_with(".rs") { "rust" } else { "clsl" };
        let item =
            json!({ "uri": self.uri(file), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", self.params(file, 0));
    }

    /// Types `new` over the first `old` in `file`, and does not save.
    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let start = self.text(file).find(old).unwrap_or_else(|| panic!("{file} lacks {old}"));
        self.splice(file, start..start + old.len(), new);
    }

    pub fn splice(&mut self, file: &str, bytes: Range<usize>, new: &str) {
        if !self.buffers.contains_key(file) {
            self.open(file);
        }
        let uri = self.uri(file);
        let (version, text) = self.buffers.get_mut(file).unwrap();
        let range =
            json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
        text.replace_range(bytes, new);
        *version += 1;
        let params = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "range": range, "text": new }],
        });
        self.notify("textDocument/didChange", params);
    }

    pub fn apply(&mut self, file: &str, edits: &Value) {
        for edit in list(edits).iter().rev() {
            self.splice(file, bytes(&self.text(file), &edit["range"]), string(&edit["newText"]));
        }
    }

    /// Applies a workspace edit, and returns the files that it has changed.
    pub fn apply_all(&mut self, edit: &Value) -> Vec<String> {
        let changes = edit["changes"].as_object().unwrap().iter();
        let changes = BTreeMap::from_iter(changes.map(|(uri, edits)| (self.file(uri), edits)));
        changes.iter().for_each(|(file, edits)| self.apply(file, edits));
        changes.into_keys().collect()
    }

    /// The next diagnostics that come for `file` as it is now.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(file), json!(self.buffers.get(file).map(|it| it.0)));
        let message =
            self.take(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        list(&message["params"]["diagnostics"]).into()
    }

    /// The text that each of the next diagnostics of `file` underlines.
    pub fn underlined(&mut self, file: &str) -> Vec<String> {
        self.diagnostics(file).iter().map(|it| self.quoted(file, &it["range"])).collect()
    }

    pub fn quoted(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[bytes(&text, range)].into()
    }

    /// A location's file, and its text between brackets after the word before it.
    pub fn shown(&self, location: &Value) -> String {
        let file = self.file(string(&location["uri"]));
        let text = self.text(&file);
        let bytes = bytes(&text, &location["range"]);
        let before = &text[..bytes.start];
        let word = before.trim_end_matches([' ', '(']).rfind([' ', '\n']).map_or(0, |at| at + 1);
        let name = file.strip_prefix("examples/scene/shaders/").unwrap_or(&file);
        format!("{name}: {}[{}]", before[word..].trim_start(), &text[bytes])
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn framed(message: impl ToString) -> Vec<u8> {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into()
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&count| count > 0)?;
    }
    let length = header.strip_prefix("Content-Length: ").expect("a header").trim().parse().unwrap();
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

pub fn position(text: &str, offset: usize) -> Value {
    let lines = Vec::from_iter(text[..offset].split('\n'));
    json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() })
}

pub fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start
        + String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(column)))
            .unwrap()
            .len()
}

fn bytes(text: &str, range: &Value) -> Range<usize> {
    offset(text, &range["start"])..offset(text, &range["end"])
}
