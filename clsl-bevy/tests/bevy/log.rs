//! Keeps the errors that any test's game logs.

use std::fmt::{Debug, Write};
use std::sync::{Mutex, Once};

use bevy::log::tracing::{Event, Level, Subscriber, field::Field, subscriber};
use bevy::log::tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use bevy::log::tracing_subscriber::registry;

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static EXPECTED: Mutex<Vec<&str>> = Mutex::new(Vec::new());

struct Keeper;

impl<S: Subscriber> Layer<S> for Keeper {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut text = String::new();
        if *event.metadata().level() <= Level::WARN {
            event.record(&mut |_: &Field, value: &dyn Debug| _ = write!(text, "{value:?} "));
            eprintln!("{}: {text}", event.metadata().level());
        }
        if *event.metadata().level() == Level::ERROR {
            ERRORS.lock().unwrap().push(text);
        }
    }
}

pub fn start() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| subscriber::set_global_default(registry().with(Keeper)).unwrap());
}

/// Allows errors that hold `text`, and gives a test of whether there has been one.
pub fn expect(text: &'static str) -> impl Fn() -> bool {
    EXPECTED.lock().unwrap().push(text);
    move || ERRORS.lock().unwrap().iter().any(|error| error.contains(text))
}

/// Fails on an error that no test has expected. The log is shared, so it may be another test's.
pub fn check() {
    let (errors, expected) = (ERRORS.lock().unwrap().clone(), EXPECTED.lock().unwrap().clone());
    let stray = errors.iter().find(|error| !expected.iter().any(|text| error.contains(text)));
    assert!(stray.is_none(), "a game logged: {}", stray.unwrap());
}
