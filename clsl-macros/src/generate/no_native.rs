//! Stands in for `native` when the feature of that name is off.

use clsl_core::diagnostic::{Diagnostic, Kind};
use proc_macro2::TokenStream;

use super::Generator;

impl Generator<'_> {
    pub(super) fn native_functions(&mut self) -> TokenStream {
        let text =
            "a native function needs clsl's cargo feature `native`. Turn it on in Cargo.toml.";
        let first = self.compilation.natives.first();
        self.refusals.extend(first.map(|it| Diagnostic::error(Kind::Unsupported, it.span, text)));
        TokenStream::new()
    }
}
