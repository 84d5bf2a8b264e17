//! Shaders run from Rust, with no GPU.

mod functions;
mod programs;

use clsl::cpu::{Error, ErrorKind};

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, wanted: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(wanted),
        "{:?}: {error}",
        error.kind()
    );
}
