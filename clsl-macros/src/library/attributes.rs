//! The attributes that an invocation asks to have on the types that it generates.

use std::cell::Cell;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Meta, MetaList, Result, Token};

const SYNTAX: &str = "write the type and then its attributes, as in \
                      `#![type_attribute(card::Material, derive(Hash), serde(default))]`.";

#[derive(Default)]
pub struct Attributes {
    /// Those of every type.
    common: TokenStream,
    named: Vec<Named>,
}

/// One `#![type_attribute(path, ...)]`.
struct Named {
    path: String,
    span: Span,
    attributes: TokenStream,
    is_used: Cell<bool>,
}

impl Attributes {
    pub fn add_common(&mut self, attribute: &MetaList) {
        self.common.extend(quote!(#[#attribute]));
    }

    pub fn add_named(&mut self, option: &MetaList) -> Result<()> {
        let parse = |input: ParseStream| {
            let (span, path) = (input.span(), syn::Path::parse_mod_style(input)?);
            input.parse::<Token![,]>()?;
            let all = Punctuated::<Meta, Token![,]>::parse_terminated(input)?.into_iter();
            let path = Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string()));
            let (path, attributes) = (path.join("::"), quote!(#(#[#all])*));
            Ok(Named { path, span, attributes, is_used: Cell::new(false) })
        };
        self.named.push(option.parse_args_with(parse).map_err(|it| Error::new(it.span(), SYNTAX))?);
        Ok(())
    }

    /// Those that only the type at `path` has.
    pub fn named(&self, path: &str) -> TokenStream {
        let own = self.named.iter().filter(|it| it.path == path);
        own.map(|it| it.attributes.clone()).collect()
    }

    /// All those of the type at `path`, which is being generated or shared.
    pub fn of(&self, path: &str) -> TokenStream {
        self.note(path);
        self.common.clone().into_iter().chain(self.named(path)).collect()
    }

    /// Derives `Eq` and `Hash` for the type at `path`, unless its attributes do.
    pub fn hashable(&self, path: &str) -> TokenStream {
        let (mut given, all) = (Vec::new(), self.of(path));
        let attributes = Attribute::parse_outer.parse2(all).unwrap_or_default();
        for derive in attributes.iter().filter(|it| it.path().is_ident("derive")) {
            _ = derive.parse_nested_meta(|it| {
                given.extend(it.path.segments.last().map(|last| last.ident.to_string()));
                Ok(())
            });
        }
        let traits = [("Eq", quote!(::core::cmp::Eq)), ("Hash", quote!(::core::hash::Hash))];
        let rest = traits.into_iter().filter(|it| !given.iter().any(|name| name == it.0));
        rest.map(|(_, path)| quote!(#[derive(#path)])).collect()
    }

    /// Notes that there is a type at `path`.
    pub fn note(&self, path: &str) {
        self.named.iter().filter(|it| it.path == path).for_each(|it| it.is_used.set(true));
    }

    /// The refusals of those that name no type which holds data.
    pub fn unused(&self) -> impl Iterator<Item = Error> {
        self.named.iter().filter(|it| !it.is_used.get()).map(|Named { path, span, .. }| {
            let text = format!(
                "this invocation generates no struct or enum `{path}` that can have attributes. \
                 Write a name such as `PointLight`, `card::Material` or `card::Vertex`."
            );
            Error::new(*span, text)
        })
    }
}
