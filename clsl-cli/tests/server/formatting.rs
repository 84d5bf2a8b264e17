//! Formatting through the protocol. `clsl-editor`'s own tests have the rules.

use serde_json::{Value, json};

use crate::client::{Editor, MESHES, list};

#[test]
fn a_flattened_file_gets_its_indentation_back() {
    let mut editor = Editor::in_scene();
    let original = editor.text(MESHES);
    let flat =
        String::from_iter(original.split_inclusive('\n').map(|it| it.trim_start_matches(' ')));
    editor.open_as(MESHES, &flat);
    let edits = editor.ask("formatting", MESHES, "|");
    editor.apply(MESHES, &edits);
    assert_eq!(editor.text(MESHES), original);
}

#[test]
fn a_range_is_formatted_alone_and_a_syntax_error_stops_formatting() {
    let mut editor = Editor::on("(when a\nb\nc)\n");
    let mut params = editor.at("a.clsl", "|b");
    params["range"]["end"] = json!({ "line": 2, "character": 0 });
    let edits = editor.request("textDocument/rangeFormatting", params).unwrap();
    editor.apply("a.clsl", &edits);
    assert_eq!(editor.text("a.clsl"), "(when a\n  b\nc)\n");
    editor.replace("a.clsl", ")", "");
    assert_eq!(editor.ask("formatting", "a.clsl", "|"), Value::Null);
}

#[test]
fn a_new_line_is_indented_in_an_unfinished_form() {
    let mut editor = Editor::on("(define-function f ()\n  (mix a\n");
    let edits = editor.ask("onTypeFormatting", "a.clsl", "a\n|");
    editor.apply("a.clsl", &edits);
    assert_eq!(editor.text("a.clsl"), "(define-function f ()\n  (mix a\n       ");
}

#[test]
fn an_action_formats_the_blocks_of_a_rust_file() {
    let (mut editor, file) = (Editor::in_crates(), "game/src/main.rs");
    let original = editor.text(file);
    editor.replace(file, "      (vec4 (+", "(vec4 (+");
    let actions = editor.ask("codeAction", file, "|(vec4");
    let action = list(&actions).iter().find(|it| it["kind"] == "source.format.clsl").unwrap();
    editor.apply_all(&action["edit"]);
    assert_eq!(editor.text(file), original);
}
