//! Tokens that make rustc show an error or a warning under other tokens.

use proc_macro2::{Span as RustSpan, TokenStream};
use quote::{quote, quote_spanned};

/// What rustc can underline for a span of shader code.
pub struct Underline {
    pub first: RustSpan,
    pub last: RustSpan,
    /// Whether that is the form itself, and not the string or the `include` that holds it.
    pub is_the_form: bool,
}

/// rustc underlines a macro call from the start of its path to the end of its braces.
pub fn error(text: &str, at: &Underline) -> TokenStream {
    let path = quote_spanned!(at.first=> ::core::compile_error!);
    quote_spanned!(at.last=> #path { #text })
}

/// Stable Rust lets a macro warn only by using something deprecated, whose path is underlined.
pub fn warning(text: &str, at: &Underline) -> TokenStream {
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
