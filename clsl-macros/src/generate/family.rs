//! A family's module: `FAMILY`, `Switches`, and the one set of structs that feeds every variant.

use std::sync::Arc;

use clsl_core::{Family, Program};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, documentation};

/// Whether two programs are variants of one family.
pub(super) fn are_related(one: &Program, other: &Program) -> bool {
    let both = one.interface.variant.as_ref().zip(other.interface.variant.as_ref());
    both.is_some_and(|(one, other)| Arc::ptr_eq(&one.family, &other.family))
}

impl Generator<'_> {
    pub(super) fn family(
        &mut self,
        family: &Family,
        variants: &[Program],
        name: &Ident,
    ) -> TokenStream {
        let (interface, clsl) = (&family.interface, self.clsl);
        let statics = (0_usize..).map(|index| format_ident!("VARIANT_{index}"));
        let members: Vec<_> = variants.iter().zip(statics).collect();
        let items = self.module(name, |this| {
            let parameters = this.interface(interface, &members);
            for (variant, name) in &members {
                let texts = this.texts(variant);
                this.reflection(variant, name, &texts, &parameters);
            }

            let (declaration, fields) =
                this.struct_of(&format_ident!("Switches"), &family.switches);
            let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
            let switches =
                variants.iter().filter_map(|it| it.interface.variant.as_ref()).map(|it| {
                    let values =
                        fields.iter().zip(&it.values).map(|(field, it)| this.value(field.ty, it));
                    quote!(Switches { #(#names: #values),* })
                });
            let switches: Vec<_> = switches.collect();
            let (name, statics) = (&*interface.name, members.iter().map(|it| &it.1));
            let hashable = this.attributes.hashable(&this.path_of(&format_ident!("Switches")));
            let origin = this.with_origin();
            this.add(quote! {
                /// The family's variants.
                pub const FAMILY: #clsl::Family<Interface, Switches> = {
                    const SWITCHES: &[Switches] = &[#(#switches),*];
                    const VARIANTS: &[&#clsl::Reflection] = &[#(&#statics),*];
                    #clsl::Family::new(#name, SWITCHES, VARIANTS) #origin
                };

                /// The switches that choose a variant. `Default` gives each its default.
                #hashable
                #declaration
            });
        });
        let fallback = format!("The family of programs {}.", documentation::plain(&interface.name));
        let documentation = documentation::attribute(interface.documentation.as_deref(), &fallback);
        quote!(#documentation pub mod #name { #items })
    }
}
