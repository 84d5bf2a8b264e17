//! Diagnostics as tokens that make rustc show an error or a warning at the form.

use clsl_core::program::Compilation;
use proc_macro2::{Span as RustSpan, TokenStream};
use quote::{quote, quote_spanned};

use crate::input::{Input, Underline};

pub fn all(compilation: &Compilation, input: &Input) -> TokenStream {
    let each = compilation.diagnostics.iter().map(|diagnostic| {
        let anywhere = RustSpan::call_site();
        let anywhere = Underline { first: anywhere, last: anywhere, is_the_form: false };
        let at = input.underline(&compilation.sources, diagnostic.span).unwrap_or(anywhere);
        let mut text = diagnostic.to_string();
        if !at.is_the_form {
            text.extend(compilation.sources.snippet(diagnostic.span));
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
