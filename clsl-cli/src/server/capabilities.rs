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

    /// What is registered later, where the client allows that. Formatting is then claimed only for
    /// shader files, so that the editor need not choose between this server and rustfmt.
    pub fn registrations(&self) -> Vec<Value> {
        let selector = json!({ "documentSelector": [{ "language": "clsl" }] });
        let globs = ["**/*.clsl", "**/*.rs", "**/Cargo.toml", "**/Cargo.lock"];
        let watchers = json!({ "watchers": globs.map(|glob| json!({ "globPattern": glob })) });
        let all = [
            ("textDocument/formatting", &selector),
            ("textDocument/rangeFormatting", &selector),
            ("workspace/didChangeWatchedFiles", &watchers),
        ];
        let all = all.into_iter().filter(|(method, _)| self.is_dynamic(method));
        let each = |(id, options)| json!({ "id": id, "method": id, "registerOptions": options });
        all.map(each).collect()
    }

    fn is_dynamic(&self, method: &str) -> bool {
        self.can(&format!("/{method}/dynamicRegistration"))
    }

    /// The server's capabilities for this client.
    pub fn offer(&self) -> Value {
        let legend = json!({ "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS });
        let folders = json!({ "supported": true, "changeNotifications": true });
        let rename = match self.can("/textDocument/rename/prepareSupport") {
            true => json!({ "prepareProvider": true }),
            false => json!(true),
        };
        json!({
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
            "semanticTokensProvider": { "legend": legend, "full": true },
            "codeActionProvider": true,
            "documentFormattingProvider": !self.is_dynamic("textDocument/formatting"),
            "documentRangeFormattingProvider": !self.is_dynamic("textDocument/rangeFormatting"),
            "documentOnTypeFormattingProvider": { "firstTriggerCharacter": "\n" },
            "executeCommandProvider": { "commands": VIEWS.map(|(_, command, ..)| command) },
            "workspace": { "workspaceFolders": folders },
        })
    }
}
