//! Describes each program to the macro of `#![for_each_program(...)]`, so that an engine's crate can
//! generate types of its own. docs/modules.md gives the grammar.

use clsl_core::ir::Name;
use clsl_core::runtime::BindingKind;
use clsl_core::{Interface, Resource};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::functions::name_of_block;
use super::names::{Case, identifier};
use super::{Generator, documentation};
use crate::library::Header;

/// The name in Rust. One that has none has been refused where its program was generated.
fn named(name: &str, case: Case) -> Option<Ident> {
    identifier(name, case, Span::call_site())
}

fn metadata(entries: &[(Name, String)]) -> TokenStream {
    let entry =
        |(key, value): &(Name, String)| named(key, Case::Value).map(|it| quote!(#it = #value));
    let entries = entries.iter().filter_map(entry);
    quote!([#(#entries)*])
}

impl Generator<'_> {
    /// The calls, for a scope from which `to_structs` leads to the invocation's structs.
    pub(super) fn callbacks(&mut self, header: &Header, to_structs: TokenStream) -> TokenStream {
        let Some(callback) = &header.callback else { return quote!() };
        self.to_structs = to_structs;
        let interfaces = self.compilation.programs.iter().map(|it| &it.interface);
        let described =
            interfaces.filter(|it| it.variant.is_none()).filter_map(|it| self.described(it));
        quote!(#(#callback! { #described })*)
    }

    fn described(&self, interface: &Interface) -> Option<TokenStream> {
        let (kind, own) = match (&interface.exports, interface.workgroup_size) {
            (Some(exports), _) => (quote!(module), metadata(&exports.metadata)),
            (None, Some(_)) => (quote!(compute), metadata(&[])),
            (None, None) => (quote!(graphics), metadata(&[])),
        };
        let (name, module) =
            (named(&interface.name, Case::Type)?, named(&interface.name, Case::Value)?);
        let fallback = format!("The inputs of {}.", documentation::plain(&interface.name));
        let documentation = documentation::attribute(interface.documentation.as_deref(), &fallback);
        let blocks = interface.blocks.iter().filter(|it| !interface.is_declared(it.group));
        let blocks = blocks.map(|block| {
            let fields = block.uniforms.iter().filter_map(|it| {
                let documentation = self.typed_documentation(it.documentation.as_deref(), it.ty);
                let (name, ty) = (named(&it.name, Case::Value)?, self.field_type(it.ty, None));
                let metadata = metadata(&it.metadata);
                Some(quote!(#documentation #name #metadata: #ty,))
            });
            let name = name_of_block(interface, block);
            quote!(#name { #(#fields)* })
        });
        let resources = interface.resources.iter().filter_map(|it| self.described_resource(it));
        let push = interface.push.as_ref().map(|_| quote!(push_constants));
        let declared = interface.declared_groups.first().map(|_| quote!(declared_groups));
        Some(quote! {
            #kind #own #name #module [#documentation]
            blocks { #(#blocks)* }
            resources { #(#resources)* }
            others { #push #declared }
        })
    }

    fn described_resource(&self, resource: &Resource) -> Option<TokenStream> {
        let kind = match (resource.kind, resource.count) {
            (_, Some(length)) => quote!(array #length),
            (BindingKind::AccelerationStructure, _) => quote!(acceleration_structure),
            (BindingKind::StorageBuffer(_), _) => {
                let contents = self.stored_type(resource.ty);
                quote!(buffer #contents)
            }
            (BindingKind::Image(..), _) => quote!(image),

            (BindingKind::SharedSampler(_), _) => quote!(sampler),
            (_, None) => quote!(texture),
        };
        let documentation =
            self.typed_documentation(resource.documentation.as_deref(), resource.ty);
        let (name, written) = (named(&resource.name, Case::Value)?, &*resource.name);
        Some(quote!(#documentation #name #written: (#kind),))
    }
}
