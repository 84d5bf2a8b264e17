//! The compiler and the language server's features, for the playground's worker.
//!
//! The worker writes a request as JSON into a buffer, and reads the answer from the same one.
//! `src/compiler/protocol.ts` gives the shape of both.

mod editing;
mod picture;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../../clsl-cli/src/reflection.rs"]
mod reflection;
mod stacks;
mod views;

use std::cell::RefCell;

use serde_json::{Value, json};

use crate::editing::Editing;
use crate::picture::Picture;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static EDITING: RefCell<Editing> = RefCell::default();
}

/// Makes the buffer `length` bytes long.
#[unsafe(no_mangle)]
pub extern "C" fn resize(length: usize) {
    BUFFER.with_borrow_mut(|buffer| buffer.resize(length, 0));
}

/// The address of the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn address() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// The length of the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Replaces the request in the buffer by its answer. A panic traps, and leaves its message there.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into())));
    clsl_base::stack::EXTENDER.get_or_init(|| stacks::extend);
    let request = serde_json::from_slice(&BUFFER.take()).expect("the worker sends JSON");
    BUFFER.set(dispatch(&request).to_string().into());
}

fn dispatch(request: &Value) -> Value {
    let field = |name| request[name].as_str().unwrap_or_default();
    let (text, at) = (field("text"), &request["at"]);
    let picture = || Picture::of(text, field("shader"));
    let outcome = |result| match result {
        Ok(text) => json!({ "text": text }),
        Err(refusal) => json!({ "refusal": refusal }),
    };
    EDITING.with_borrow_mut(|editing| match field("method") {
        "program" => picture().program(field("api")),
        "view" => outcome(views::show(field("view"), &picture())),
        "block" => outcome(picture().block().map(editing::formatted_rust)),
        "analysis" => editing.open(text).analysis(),
        "hover" => editing.open(text).hover(at),
        "completions" => editing.open(text).completions(at),
        "signature" => editing.open(text).signature(at),
        "indentation" => editing.open(text).indentation(at),
        "format" => editing.open(text).format(),
        other => panic!("there is no method {other}"),
    })
}
