//! The module `__structs`, through which generated code names the types of libraries.
//!
//! A library's has all the structs that it knows, so an importer reaches those of a crate that it
//! does not depend on.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::library::Origin;

#[derive(Default)]
pub struct StructsModule {
    items: TokenStream,
    /// The structs whose paths have a meaning only in the scope of the invocation.
    scoped: Vec<(Ident, TokenStream)>,
}

impl StructsModule {
    pub fn add_own(&mut self, path: &impl ToTokens, unique: &Ident) {
        self.items.extend(quote!(pub use super::#path as #unique;));
    }

    pub fn add_imported(&mut self, name: &Ident, origin: &Origin) {
        let path = origin.path.tokens();
        let found = quote!(#path::__structs::#name);
        let first = origin.path.segments.first().map(ToString::to_string).unwrap_or_default();
        self.items.extend(match &*first {
            "super" => quote!(pub use super::super::#found;),
            "self" => {
                let rest = found.into_iter().skip(1);
                quote!(pub use super::super #(#rest)*;)
            }
            "crate" => quote!(pub use #found;),
            _ if origin.path.is_global || origin.starts_at_crate => {
                quote!(pub use #found;)
            }
            // It may start at an item of a function's body, which no path in a module reaches, or
            // at a `$crate`, whose unused import would be a warning.
            _ => {
                self.scoped.push((name.clone(), found));
                quote!(pub type #name = <__Scope as __Structs>::#name;)
            }
        });
    }

    /// The module, for the inside of the module `holder`, and what must stand beside that.
    pub fn finish(self, holder: &TokenStream) -> (TokenStream, Option<TokenStream>) {
        let (mut items, mut beside) = (self.items, None);
        if !self.scoped.is_empty() {
            let (names, paths): (Vec<_>, Vec<_>) = self.scoped.into_iter().unzip();
            items.extend(quote! {
                #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
                pub struct __Scope;
                pub trait __Structs { #(type #names;)* }
            });
            beside = Some(quote! {
                impl #holder::__structs::__Structs for #holder::__structs::__Scope {
                    #(type #names = #paths;)*
                }
            });
        }
        (quote!(#[doc(hidden)] pub mod __structs { #items }), beside)
    }
}
