//! How long an editor waits for `clsl lsp`, from writing a message to reading its answer.

use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::measure::{heading, milliseconds};
use crate::shaders::Twins;

const KEYSTROKES: usize = 100;

/// Between keystrokes, as a quick typist leaves.
const PAUSE: Duration = Duration::from_millis(100);

struct Client {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    fn next(&mut self) -> Value {
        json!(Message::read(&mut self.output).unwrap().expect("the server has ended"))
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(&mut self.input)
            .unwrap();
        let mut response = std::iter::repeat_with(|| self.next()).find(|it| it["id"] == 1).unwrap();
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    /// How many diagnostics `version` has.
    fn diagnostics(&mut self, version: usize) -> usize {
        let mut messages = std::iter::repeat_with(|| self.next());
        let found = messages.find(|it| it["params"]["version"] == version).unwrap();
        found["params"]["diagnostics"].as_array().unwrap().len()
    }
}

/// Types into a file that a block includes, in a package of its own, served by the command `clsl`.
pub fn run(clsl: &Path) {
    let (text, folder) = (Twins::new(417).clsl, tempfile::tempdir().unwrap());
    let block = r#"clsl::clsl! { (include "big.clsl") }"#;
    for (name, text) in [("Cargo.toml", "[package]"), ("main.rs", block), ("big.clsl", &text)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(clsl);
    let mut server =
        command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
    let mut client = Client { input, output: BufReader::new(output) };
    let root = format!("file://{}", folder.path().display());
    let uri = format!("{root}/big.clsl");
    client.request("initialize", json!({ "rootUri": root, "capabilities": {} }));
    let item = json!({ "uri": uri, "languageId": "clsl", "version": 0, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    assert_eq!(client.diagnostics(0), 0);

    let sites = text.lines().enumerate().filter_map(|(line, it)| Some((line, it.find("gap)")?)));
    let sites = Vec::from_iter(sites);
    let mut times = [const { Vec::new() }; 5];
    for round in 0..KEYSTROKES {
        let (line, column) = sites[round * sites.len() / KEYSTROKES];
        let at = |column| json!({ "line": line, "character": column });
        // A letter makes a name undefined, and deleting it lets every phase run again.
        for (errors, typed, removed) in [(1, "q", 0), (0, "", 1)] {
            let version = 2 * round + 2 - errors;
            let range = json!({ "start": at(column), "end": at(column + removed) });
            let params = json!({
                "textDocument": { "uri": uri, "version": version },
                "contentChanges": [{ "range": range, "text": typed }],
            });
            std::thread::sleep(PAUSE);
            times[errors].push(milliseconds(|| {
                client.notify("textDocument/didChange", params);
                assert_eq!(client.diagnostics(version), errors);
            }));
        }
        let params = json!({ "textDocument": { "uri": uri }, "position": at(column) });
        let requests =
            [("hover", ":vec3"), ("completion", "speed"), ("semanticTokens/full", "data")];
        for (times, (method, expected)) in times[2..].iter_mut().zip(requests) {
            let (method, mut answer) = (format!("textDocument/{method}"), Value::Null);
            times.push(milliseconds(|| answer = client.request(&method, params.clone())));
            assert!(answer.to_string().contains(expected), "{method} gives {answer}");
        }
    }
    drop(client);
    server.wait().unwrap();

    let title = format!("The language server, {} lines, in ms", text.lines().count());
    heading(&title, &["Waiting for", "Median", "95th percentile"]);
    let rows = [
        "Diagnostics, no error",
        "Diagnostics, one error",
        "A hover",
        "Completion",
        "Semantic tokens",
    ];
    for (row, mut times) in rows.into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        println!("| {row} | {:.1} | {:.1} |", times[KEYSTROKES / 2], times[KEYSTROKES * 95 / 100]);
    }
}
