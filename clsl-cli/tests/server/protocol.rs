//! The server's life, its units of position, and messages that are wrong or out of date.

use serde_json::{Value, json};

use crate::client::{Editor, MESHES, framed, list};

const CODE: &str = "(define-function f () #| é💡 |# lost)";

fn code(response: Result<Value, Value>) -> i64 {
    response.unwrap_err()["code"].as_i64().unwrap()
}

#[test]
fn the_exit_status_says_whether_the_client_shut_the_server_down() {
    let mut editor = Editor::uninitialized();
    assert_eq!(code(editor.request("shutdown", Value::Null)), -32002);
    editor.initialize(json!({}));
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(code(editor.request("workspace/symbol", json!({ "query": "" }))), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::on(CODE);
    editor.hang_up();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn columns_are_counted_as_the_client_asks() {
    for (encoding, column) in [("utf-8", 35), ("utf-16", 32), ("utf-32", 31)] {
        let mut editor = Editor::uninitialized();
        editor.initialize(json!({ "general": { "positionEncodings": ["other", encoding] } }));
        assert_eq!(editor.offer["positionEncoding"], encoding);
        editor.open_as("a.clsl", CODE);
        let range = editor.diagnostics("a.clsl")[0]["range"].take();
        assert_eq!(range["start"]["character"], column);
        let document = json!({ "uri": editor.uri("a.clsl"), "version": 2 });
        let changes = json!([{ "range": range, "text": "1" }]);
        editor.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        assert_eq!(
            editor.take(|it| it["params"]["version"] == 2)["params"]["diagnostics"],
            json!([])
        );
    }
}

#[test]
fn the_server_answers_a_bad_message_and_goes_on() {
    let mut editor = Editor::on(CODE);
    for (bytes, id, expected) in [
        (framed("{ not json"), Value::Null, -32700),
        (framed("[".repeat(100_000)), Value::Null, -32700),
        (framed("7"), Value::Null, -32600),
        (framed(r#"{"id": 1.5, "method": "shutdown"}"#), json!(1.5), -32600),
        (b"Content-Length: 99999999999999\r\n\r\n".into(), Value::Null, -32600),
        (
            [b"\xff noise\r\n\r\n", &*framed(r#"{"id": "a", "method": "new"}"#)].concat(),
            json!("a"),
            -32601,
        ),
    ] {
        editor.send_bytes(&bytes);
        assert_eq!(code(editor.response(id)), expected);
    }
    let mut far = editor.params("a.clsl", 0);
    far["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(editor.request("textDocument/hover", far), Ok(Value::Null));
    let absent = json!({ "textDocument": { "uri": editor.uri("absent.clsl") } });
    assert_eq!(code(editor.request("textDocument/documentSymbol", absent.clone())), -32803);
    for params in [Value::Null, json!([]), json!("text"), json!({ "textDocument": 1 })] {
        assert_eq!(code(editor.request("textDocument/hover", params.clone())), -32602);
        editor.notify("textDocument/didChange", params);
    }
    editor.notify("textDocument/didClose", absent);
    editor.replace("a.clsl", "lost", "gone");
    assert_eq!(editor.underlined("a.clsl"), ["gone"]);
}

#[test]
fn half_of_a_surrogate_pair_keeps_its_column() {
    let mut editor = Editor::on("");
    let item = json!({ "uri": "untitled:1", "languageId": "clsl", "version": 7, "text": CODE });
    let message = json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } });
    editor.send_bytes(&framed(message.to_string().replace('💡', r"\ud83d")));
    let found = editor.take(|it| it["params"]["uri"] == "untitled:1");
    assert_eq!(found["params"]["diagnostics"][0]["range"]["start"]["character"], 31);
}

#[test]
fn work_that_is_cancelled_or_out_of_date_is_dropped() {
    let mut editor = Editor::in_scene();
    editor.open(MESHES);
    let (params, uri) = (editor.at(MESHES, "(refl|ected"), editor.uri(MESHES));
    let request = |id, method| framed(json!({ "id": id, "method": method, "params": params }));
    let change = |version| {
        let document = json!({ "uri": uri, "version": version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": "" }] });
        framed(json!({ "method": "textDocument/didChange", "params": params }))
    };
    // The first request compiles three blocks, and the rest arrive meanwhile.
    let mut messages = vec![request("slow", "textDocument/references")];
    messages.extend(["cancelled", "stale"].map(|id| request(id, "textDocument/hover")));
    messages.push(framed(json!({ "method": "$/cancelRequest", "params": { "id": "cancelled" } })));
    messages.extend((2..=9).map(change));
    editor.send_bytes(&messages.concat());
    assert_eq!(code(editor.response(json!("cancelled"))), -32800);
    assert_eq!(code(editor.response(json!("stale"))), -32801);
    let next = editor.take(|it| it["params"]["version"].as_i64() > Some(1));
    assert_eq!(next["params"]["version"], 9);
}

#[test]
fn rust_files_keep_their_own_formatter_and_colours_where_the_client_can_tell() {
    let (mut editor, dynamic) = (Editor::uninitialized(), json!({ "dynamicRegistration": true }));
    editor.initialize(
        json!({ "textDocument": { "formatting": dynamic, "semanticTokens": dynamic } }),
    );
    let offered = ["documentFormatting", "semanticTokens", "documentRangeFormatting"];
    assert_eq!(
        offered.map(|it| editor.offer[format!("{it}Provider")].is_object()),
        [false, false, true]
    );
    let request = editor.take(|it| it["method"] == "client/registerCapability");
    let all = list(&request["params"]["registrations"]).iter();
    let selectors = Vec::from_iter(all.map(|it| &it["registerOptions"]["documentSelector"]));
    assert_eq!(selectors, [&json!([{ "language": "clsl" }]); 2]);
}
