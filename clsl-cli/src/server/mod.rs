//! The language server: the protocol around [`clsl_editor`], which has all the features.
//!
//! One thread reads messages, and another takes them in order. It looks ahead to skip the requests
//! that are cancelled or out of date, and compiles for diagnostics only when no message waits.

mod capabilities;
mod conversions;
mod diagnostics;
mod notifications;
mod requests;
mod session;
mod transport;
mod uris;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clsl_core::diagnostic::panicked;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::json;

use self::session::{Refusal, Session};

/// How often an idle server looks for files that have changed, since not every editor says.
const POLL: Duration = Duration::from_secs(1);

/// Serves until the client leaves, and returns whether it asked to shut down first.
pub fn serve() -> bool {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || transport::receive(|message| sender.send(message).is_ok()));
    let (mut server, mut queue) = (Server::default(), VecDeque::new());
    loop {
        queue.extend(inbox.try_iter());
        if let Some(message) = queue.pop_front() {
            match message {
                Message::Notification(it) if it.method == "exit" => return server.is_shut_down,
                Message::Notification(it) => server.notice(it),
                Message::Request(it) => server.answer(it, &queue),
                Message::Response(_) => {}
            }
            continue;
        }
        let session = server.session.as_mut().filter(|_| !server.is_shut_down);
        match session {
            Some(session) if session.has_unchecked() => {
                let checked = guarded(|| session.check_next());
                queue.extend(inbox.try_iter());
                if !queue.iter().any(|it| is_notification(it, "textDocument/didChange").is_some()) {
                    _ = checked.and_then(|()| guarded(|| session.publish()));
                }
            }
            session => match inbox.recv_timeout(POLL) {
                Ok(message) => queue.push_back(message),
                Err(RecvTimeoutError::Timeout) => _ = guarded(|| session.map(Session::poll)),
                Err(RecvTimeoutError::Disconnected) => return server.is_shut_down,
            },
        }
    }
}

#[derive(Default)]
struct Server {
    session: Option<Session>,
    is_shut_down: bool,
}

impl Server {
    fn notice(&mut self, notification: Notification) {
        let Some(session) = self.session.as_mut().filter(|_| !self.is_shut_down) else { return };
        let Notification { method, params } = notification;
        if let Ok(Err(Refusal(_, why))) = guarded(|| session.notice(&method, params)) {
            transport::log(&format!("{method} was ignored: {why}"));
        }
    }

    /// Answers `request`, after which the messages `later` have come.
    fn answer(&mut self, request: Request, later: &VecDeque<Message>) {
        let Request { id, method, params } = request;
        let follows = |method, pointer, wanted: Option<&serde_json::Value>| {
            let mut all = later.iter().filter_map(|it| is_notification(it, method));
            wanted.is_some() && all.any(|it| it.params.pointer(pointer) == wanted)
        };
        let (refuse, uri) = (|code, why: &str| Err(Refusal(code, why.into())), "/textDocument/uri");
        let result = match (&mut self.session, &*method) {
            _ if self.is_shut_down => {
                refuse(ErrorCode::InvalidRequest, "the server has shut down.")
            }
            (None, "initialize") => {
                guarded(|| self.session.insert(Session::new(&params)).greeting())
            }
            (None, _) => refuse(ErrorCode::ServerNotInitialized, "initialize must come first."),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "it is initialized already."),
            (_, "shutdown") => {
                self.is_shut_down = true;
                Ok(json!(null))
            }
            _ if follows("$/cancelRequest", "/id", Some(&json!(id))) => {
                refuse(ErrorCode::RequestCanceled, "the request was cancelled.")
            }
            _ if follows("textDocument/didChange", uri, params.pointer(uri)) => {
                refuse(ErrorCode::ContentModified, "the document has changed.")
            }
            (Some(session), _) => guarded(|| session.answer(&method, params)).and_then(|it| it),
        };
        transport::send(match result {
            Ok(value) => Response::new_ok(id, value),
            Err(Refusal(code, why)) => Response::new_err(id, code as i32, why),
        });
    }
}

fn is_notification<'a>(message: &'a Message, method: &str) -> Option<&'a Notification> {
    if let Message::Notification(it) = message { (it.method == method).then_some(it) } else { None }
}

/// Runs `work`. A panic is logged, and ends only that.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    caught(work).inspect_err(|Refusal(_, text)| transport::log(text))
}

fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = format!("a bug in clsl; please report it. {}", panicked(&*panic));
        Refusal(ErrorCode::InternalError, text)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let Refusal(code, text) =
            caught::<()>(|| std::panic::resume_unwind(Box::new("oh"))).unwrap_err();
        assert!(matches!(code, ErrorCode::InternalError) && text.ends_with("oh"), "{text}");
    }
}
