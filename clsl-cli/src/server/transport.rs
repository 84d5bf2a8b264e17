//! Messages on standard input and output.
//!
//! `lsp_server`'s own reader stops at the first bad message, and allocates whatever length a header
//! claims. This one answers with an error, and goes on from the next header.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification};
use serde_json::{Value, json};

/// Room for the largest source, with every character escaped.
const MESSAGE_BYTES: u64 = 8 * clsl_core::limits::SOURCE_BYTES as u64;

/// Gives `take` each message, until the input ends or `take` says to stop.
pub fn receive(mut take: impl FnMut(Message) -> bool) {
    let mut input = io::stdin().lock();
    while let Ok(Some(length)) = header(&mut input) {
        if length > MESSAGE_BYTES {
            let text = format!("the message exceeds the limit of {MESSAGE_BYTES} bytes.");
            refuse(Value::Null, ErrorCode::InvalidRequest, &text);
            continue;
        }
        let mut body = Vec::new();
        if input.by_ref().take(length).read_to_end(&mut body).is_err() {
            return;
        }
        let parsed = serde_json::from_slice::<Value>(&body)
            .or_else(|_| serde_json::from_str(&well_formed(&String::from_utf8_lossy(&body))));
        let (id, message) = match parsed {
            Ok(value) => (value.get("id").cloned(), serde_json::from_value(value)),
            Err(error) => {
                refuse(Value::Null, ErrorCode::ParseError, &error.to_string());
                continue;
            }
        };
        match (message, id) {
            (Ok(Message::Notification(_)), Some(id)) if !id.is_null() => {
                refuse(id, ErrorCode::InvalidRequest, "an id is a string or a 32-bit integer.")
            }
            (Ok(message), _) => {
                if !take(message) {
                    return;
                }
            }
            (Err(_), id) => {
                let text = "this is not a request, a response or a notification.";
                refuse(id.unwrap_or_default(), ErrorCode::InvalidRequest, text);
            }
        }
    }
}

/// Reads up to the end of the next header that has a length, and returns that.
fn header(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.by_ref().take(MESSAGE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match text.rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if length.is_some() && text.trim().is_empty() => return Ok(length),
            None => {}
        }
    }
}

/// `json` with U+FFFD for each half of a surrogate pair that is alone. An editor that counts in
/// UTF-16 can send one, and to drop its message would put the two copies of the text out of step.
fn well_formed(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, is_alone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (1 + usize::from(rest.starts_with("\\\\")), false),
        };
        mended += if is_alone { "\\ufffd" } else { &rest[..length] };
        rest = &rest[length..];
    }
    mended + rest
}

/// Answers a message that could not be read, and whose id `lsp_server` can't hold.
fn refuse(id: Value, code: ErrorCode, text: &str) {
    let error = json!({ "code": code as i32, "message": text });
    let body = json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string();
    let mut output = io::stdout().lock();
    _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())
        .and_then(|()| output.flush());
}

/// If the client has gone, the end of the input ends the server.
pub fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: impl serde::Serialize) {
    send(Notification::new(method.into(), params));
}

/// Puts an error in the editor's log.
pub fn log(text: &str) {
    notify("window/logMessage", json!({ "type": 1, "message": text }));
}
