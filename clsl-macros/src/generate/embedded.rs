//! The source that generated code holds for the features that compile at run time.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;

impl Generator<'_> {
    /// The items that stand beside the programs' modules, if anything needs the source.
    pub(super) fn embedded_items(&self, has_calls: bool) -> Option<TokenStream> {
        let (clsl, (_, origin)) = (self.clsl, self.embedded.as_ref()?);
        let is_needed = has_calls || !self.compilation.programs.is_empty();
        is_needed.then(|| quote!(static __ORIGIN: #clsl::origin::Origin = #origin;))
    }

    /// What follows `Program::new(..)` in a program's module.
    pub(super) fn with_origin(&self) -> Option<TokenStream> {
        self.embedded.as_ref().map(|_| quote!(.with_origin(&super::__ORIGIN)))
    }
}
