//! No half-written file makes the server fail.
//!
//! `CLSL_SEED` chooses the prefixes, and `CLSL_PREFIXES` says how many of each file are tried.

use serde_json::json;

use crate::client::{Editor, files_in};

const REQUESTS: &str = "hover completion signatureHelp definition documentHighlight prepareRename \
                        documentSymbol inlayHint semanticTokens/full codeAction formatting \
                        onTypeFormatting";

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |it| it.parse().expect("a number"))
}

/// Asks everything at `offset`, and fails on any sign of an internal error.
fn probe(editor: &mut Editor, file: &str, offset: usize) {
    let text = editor.text(file);
    let context = format!("{file} with\n{}|{}", &text[..offset], &text[offset..]);
    let diagnostics = editor.diagnostics(file);
    assert!(diagnostics.iter().all(|it| it["code"] != "internal"), "{diagnostics:#?} in {context}");
    for method in REQUESTS.split(' ') {
        let mut params = editor.params(file, offset);
        params["range"]["start"] = json!({ "line": 0, "character": 0 });
        // A name that can't be renamed is refused, with the code for a request that has failed.
        let error = editor.request(&format!("textDocument/{method}"), params).err();
        assert!(error.as_ref().is_none_or(|it| it["code"] == -32803), "{error:?} in {context}");
    }
    let logged = editor.unread.drain(..).find(|it| it["method"] == "window/logMessage");
    assert_eq!(logged, None, "in {context}");
}

#[test]
fn no_prefix_of_an_example_makes_the_server_fail() {
    let mut random = fastrand::Rng::with_seed(setting("CLSL_SEED", 1) as u64);
    let files = [files_in("", "examples"), files_in("", "Cargo.toml")].concat();
    let mut editor = Editor::with(&files);
    for (file, text) in &files {
        // In Rust, what follows the blocks stays, since an editor closes a brace as it is typed.
        let code = match text.find("clsl! {").zip(text.rfind("clsl! {")) {
            _ if file.ends_with(".clsl") => 0..text.len(),
            Some((first, last)) => first..last + text[last..].find("\n}").unwrap_or(0),
            None => continue,
        };
        let mut cuts = Vec::from_iter(code.clone().filter(|&at| text.is_char_boundary(at)));
        for _ in 0..setting("CLSL_PREFIXES", 8).min(cuts.len()) {
            let cut = cuts.swap_remove(random.usize(..cuts.len()));
            let prefix = [&text[..cut], &text[code.end..]].concat();
            editor.splice(file, 0..editor.text(file).len(), &prefix);
            probe(&mut editor, file, cut);
        }
        editor.close(file);
    }
}
