//! What the client and the server each can do.

use clsl_editor::{Encoding, View};
use serde_json::{Value, json};

pub const TOKEN_TYPES: [&str; 11] = [
    "keyword",
    "function",
    "macro",
    "type",
    "struct",
    "enum",
    "enumMember",
    "property",
    "variable",
    "namespace",
    "number",
];
pub const TOKEN_MODIFIERS: [&str; 4] = ["declaration", "readonly", "static", "defaultLibrary"];

/// Each view's command, its title, and the name of a file that holds it. The arguments are a
/// document and a position, as those of a hover are.
pub const VIEWS: [(View, &str, &str, &str); 2] = [
    (View::Expansion, "clsl.expansion", "Show the macro's expansion", "expansion.clsl"),
    (View::Wgsl, "clsl.wgsl", "Show the program's WGSL", "program.wgsl"),
];

/// The features of which an editor may use only one provider for a file, each with its method, its
/// capability and its options. They are claimed for shader files alone if the client allows that,
/// so that Rust files keep rust-analyzer's.
fn exclusive_features() -> [(&'static str, &'static str, Value); 4] {
    let legend = json!({ "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS });
    let tokens = json!({ "legend": legend, "full": true });
    let trigger = json!({ "firstTriggerCharacter": "\n" });
    [
        ("textDocument/formatting", "documentFormattingProvider", json!({})),
        ("textDocument/rangeFormatting", "documentRangeFormattingProvider", json!({})),
        ("textDocument/onTypeFormatting", "documentOnTypeFormattingProvider", trigger),
        ("textDocument/semanticTokens", "semanticTokensProvider", tokens),
    ]
}

/// The client's capabilities. They are left as JSON, so that a surprise in one spoils no other.
pub struct Client(pub Value);

impl Client {
    /// Whether the capability at a path, such as `/window/showDocument/support`, is true.
    pub fn can(&self, path: &str) -> bool {
        self.0.pointer(path).is_some_and(|value| *value == true)
    }

    /// The first of the client's encodings that is known, with its name.
    pub fn encoding(&self) -> (&'static str, Encoding) {
        let known =
            [("utf-16", Encoding::Utf16), ("utf-8", Encoding::Utf8), ("utf-32", Encoding::Utf32)];
        let offered = self.0.pointer("/general/positionEncodings").and_then(Value::as_array);
        let find = |name: &Value| known.into_iter().find(|(each, _)| name == each);
        offered.into_iter().flatten().find_map(find).unwrap_or(known[0])
    }

    /// What is registered later, where the client allows that.
    pub fn registrations(&self) -> Vec<Value> {
        let for_shader_files = exclusive_features().map(|(method, _, mut options)| {
            options["documentSelector"] = json!([{ "language": "clsl" }]);
            (method, options)
        });
        let globs = ["**/*.clsl", "**/*.rs", "**/Cargo.toml", "**/Cargo.lock"];
        let watchers = json!({ "watchers": globs.map(|glob| json!({ "globPattern": glob })) });
        let all =
            for_shader_files.into_iter().chain([("workspace/didChangeWatchedFiles", watchers)]);
        let all = all.filter(|(method, _)| self.is_dynamic(method));
        let each = |(id, options)| json!({ "id": id, "method": id, "registerOptions": options });
        all.map(each).collect()
    }

    fn is_dynamic(&self, method: &str) -> bool {
        self.can(&format!("/{method}/dynamicRegistration"))
    }

    /// The server's capabilities for this client.
    pub fn offer(&self) -> Value {
        let folders = json!({ "supported": true, "changeNotifications": true });
        let rename = match self.can("/textDocument/rename/prepareSupport") {
            true => json!({ "prepareProvider": true }),
            false => json!(true),
        };
        let mut offer = json!({
            "positionEncoding": self.encoding().0,
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["(", ":", "*", "+"] },
            "signatureHelpProvider": { "triggerCharacters": [" "] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": rename,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": true,
            "executeCommandProvider": { "commands": VIEWS.map(|(_, command, ..)| command) },
            "workspace": { "workspaceFolders": folders },
        });
        for (method, capability, options) in exclusive_features() {
            if !self.is_dynamic(method) {
                offer[capability] = options;
            }
        }
        offer
    }
}
