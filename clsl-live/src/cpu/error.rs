//! Why a run did not finish.

use std::fmt;

use clsl_core::execute;
use clsl_core::source::Sources;

/// Why a run did not finish. It displays with the line of shader code at fault, if one is.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    text: String,
}

/// What sort of thing stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// What the caller gave is missing, or does not fit the shader.
    Given,
    /// The shader took more steps than the limit, or more memory.
    Limit,
    /// The shader went wrong, as by doing under `(safety 0)` what has no defined result.
    Shader,
    /// The CPU does not run such a program.
    Unsupported,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn new(kind: ErrorKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    pub(super) fn given(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::Given, text)
    }

    /// The executor's `error`, in code that was read from `sources`.
    pub(super) fn of(error: execute::Error, sources: &Sources) -> Self {
        let kind = match error.kind {
            execute::ErrorKind::Given => ErrorKind::Given,
            execute::ErrorKind::Limit => ErrorKind::Limit,
            _ => ErrorKind::Shader,
        };
        Self::new(kind, error.text + &sources.snippet(error.span).unwrap_or_default())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

// A test's `?` and `unwrap` print this, so it is the sentence too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
