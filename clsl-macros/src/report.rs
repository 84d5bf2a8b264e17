//! Diagnostics as tokens that make rustc show an error or a warning at the form.

use clsl_core::program::Compilation;
use clsl_core::source::{Sources, Span};
use proc_macro2::{Span as RustSpan, TokenStream};
use quote::{quote, quote_spanned};

use crate::input::{Input, Underline};

/// How many characters of a line a snippet shows on each side of where the form starts.
const SNIPPET_REACH: usize = 100;

pub fn all(compilation: &Compilation, input: &Input) -> TokenStream {
    let each = compilation.diagnostics.iter().map(|diagnostic| {
        let anywhere = RustSpan::call_site();
        let anywhere = Underline { first: anywhere, last: anywhere, is_the_form: false };
        let at = input.underline(&compilation.sources, diagnostic.span).unwrap_or(anywhere);
        let mut text = diagnostic.to_string();
        if !at.is_the_form {
            text.extend(snippet(&compilation.sources, diagnostic.span));
        }
        if diagnostic.is_error() { error(&text, &at) } else { warning(&text, &at) }
    });
    each.collect()
}

/// rustc underlines a macro call from the start of its path to the end of its braces.
pub fn error(text: &str, at: &Underline) -> TokenStream {
    let path = quote_spanned!(at.first=> ::core::compile_error!);
    quote_spanned!(at.last=> #path { #text })
}

/// Stable Rust lets a macro warn only by using something deprecated, whose path is underlined.
fn warning(text: &str, at: &Underline) -> TokenStream {
    let (module, name) =
        (quote_spanned!(at.first=> clsl_says::), quote_spanned!(at.last=> warning));
    quote! {
        const _: () = {
            mod clsl_says {
                #[deprecated(note = #text)]
                macro_rules! __clsl_warning { () => {} }
                #[allow(deprecated)]
                pub(crate) use __clsl_warning as warning;
            }
            #module #name! {}
        };
    }
}

/// Where `span` is, and its first line with the form marked.
fn snippet(sources: &Sources, span: Span) -> Option<String> {
    let position = sources.position(span)?;
    let (before, after) = sources[span.source].text.split_at_checked(span.start as usize)?;
    let shown = |c: char| if c.is_control() || c == '\u{feff}' { ' ' } else { c };
    let before: Vec<char> =
        before.chars().rev().take_while(|&c| c != '\n').take(SNIPPET_REACH).collect();
    let before: String = before.into_iter().rev().map(shown).collect();
    let after: String =
        after.lines().next().unwrap_or("").chars().take(SNIPPET_REACH).map(shown).collect();
    let form = sources.text(span).lines().next().unwrap_or("").chars().count();
    let marks = " ".repeat(before.chars().count()) + &"^".repeat(form.clamp(1, SNIPPET_REACH));
    let (line, margin) = (position.line, " ".repeat(position.line.to_string().len()));
    Some(format!(
        "\n{margin}--> {position}\n{line} | {before}{}\n{margin} | {marks}",
        after.trim_end()
    ))
}
