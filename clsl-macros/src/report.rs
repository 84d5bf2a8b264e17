//! The compiler's diagnostics, as rustc's.

use clsl_core::Compilation;
use clsl_core::diagnostic::{Diagnostic, Label};
use clsl_core::source::Sources;
use proc_macro2::{Span as RustSpan, TokenStream};

use crate::input::Input;
use crate::underline::{Underline, error, warning};

pub fn all(compilation: &Compilation, input: &Input) -> TokenStream {
    compilation.diagnostics.iter().flat_map(|each| one(each, &compilation.sources, input)).collect()
}

/// A type that holds the first error again. rustc shows that once, and says nothing of its uses.
#[cfg(feature = "native")]
pub fn as_type(compilation: &Compilation, input: &Input) -> Option<TokenStream> {
    let first = compilation.diagnostics.iter().find(|it| it.is_error())?;
    let [error, _] = one(first, &compilation.sources, input);
    (input.is_exact() && input.mistake().is_none()).then(|| quote::quote!([(); #error]))
}

/// The error or the warning, and then its labels.
fn one(diagnostic: &Diagnostic, sources: &Sources, input: &Input) -> [TokenStream; 2] {
    let anywhere = RustSpan::call_site();
    let anywhere = Underline { first: anywhere, last: anywhere, is_the_form: false };
    let at = input.underline(sources, diagnostic.span).unwrap_or(anywhere);
    let (mut text, mut labels) = (diagnostic.to_string(), TokenStream::new());
    text.extend(sources.snippet(diagnostic.span).filter(|_| !at.is_the_form));
    text.extend(diagnostic.replacement.as_ref().map(|it| format!("\nhelp: write `{}`", it.text)));
    for Label { span, text: label } in &diagnostic.labels {
        // A macro's error has one span, so a warning underlines the other. That is no second error.
        let other = input.underline(sources, *span).filter(|other| other.is_the_form);
        let place = match &other {
            Some(_) => sources.position(*span).map(|position| format!(", at {position}")),
            None => sources.snippet(*span),
        };
        text += &format!("\nnote: {label}{}", place.unwrap_or_default());
        labels.extend(other.map(|other| warning(label, &other)));
    }
    let own = if diagnostic.is_error() { error(&text, &at) } else { warning(&text, &at) };
    [own, labels]
}
