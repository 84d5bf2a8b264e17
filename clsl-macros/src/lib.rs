//! The `clsl!` macro: tokens in, tokens out. It knows no rule of shader code.

mod files;
mod generate;
mod guess;
mod input;
mod layout;
mod report;
mod tokens;

use std::panic::{AssertUnwindSafe, catch_unwind};

use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::program::Compilation;
use clsl_core::source::Span;
use proc_macro::TokenStream;

use crate::files::Files;
use crate::input::Input;

/// What `clsl::clsl!` expands to. The first token is the path of the `clsl` crate.
#[proc_macro]
pub fn expand(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let runtime = TokenStream::from_iter(tokens.next()).into();
    let (input, mut output) = (Input::new(tokens.collect()), proc_macro2::TokenStream::new());
    let mut files = Files::of_this_crate();

    let compiled = catch_unwind(AssertUnwindSafe(|| {
        let mut compilation = clsl_core::compile(input.sources(), &mut files);
        let (items, clashes) = generate::items(&compilation, &input, &runtime);
        compilation.diagnostics.extend(clashes);
        (compilation, items)
    }));
    let (mut compilation, items) =
        compiled.unwrap_or_else(|panic| (crashed(&*panic), output.clone()));
    if let Some(mistake) = input.mistake() {
        // The text is not what was meant, so the compiler's findings would mislead.
        compilation.diagnostics.clear();
        output.extend(mistake);
    }
    if input.is_exact() {
        output.extend(report::all(&compilation, &input));
    }
    output.extend([files.dependencies(), items]);
    output.into()
}

fn crashed(panic: &(dyn std::any::Any + Send)) -> Compilation {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let text =
        format!("a bug in clsl; please report it with this shader code. It panicked: {message}");
    let diagnostics = vec![Diagnostic::error(Kind::Internal, Span::NONE, text)];
    Compilation { diagnostics, ..Compilation::default() }
}
