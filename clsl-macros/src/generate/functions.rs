//! The Rust module of a `define-module`: its WGSL, its reflection and its uniform blocks.

use clsl_core::{Interface, Program, UniformBlock};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::program::block_name;
use super::{Generator, documentation, option};

/// The name of the struct of `block`. A module that has a `:group` has only the one.
pub(super) fn name_of_block(interface: &Interface, block: &UniformBlock) -> Ident {
    match interface.exports.as_ref().and_then(|it| it.group) {
        Some(_) => format_ident!("Block"),
        None => block_name(block.group),
    }
}

impl Generator<'_> {
    pub(super) fn functions(&mut self, module: &Program, name: &Ident) -> TokenStream {
        let (interface, clsl) = (&module.interface, self.clsl);
        let items = self.module(name, |this| {
            for block in &interface.blocks {
                this.uniform_block(block, &name_of_block(interface, block));
            }
            let texts = this.texts(module);
            this.reflection(module, &format_ident!("REFLECTION"), &texts, &[]);
            this.add(texts.wgsl.map_or_else(TokenStream::new, |text| {
                quote! {
                    /// Its functions as WGSL, with the structs and the bindings that they reach.
                    pub const WGSL: &str = #text;
                }
            }));
        });
        let origin = self.with_origin();
        let fallback = format!("The WGSL module {}.", documentation::plain(&interface.name));
        let documentation = documentation::attribute(interface.documentation.as_deref(), &fallback);
        quote! {
            #documentation
            pub mod #name {
                /// The module's code, its bindings, and its functions' names.
                pub const PROGRAM: #clsl::Program<#clsl::Functions> =
                    #clsl::Program::new(&REFLECTION) #origin;

                #items
            }
        }
    }

    /// The `clsl::Linkage` of `program`, if it is a module that has code.
    pub(super) fn linkage(&self, program: &Program) -> Option<TokenStream> {
        let linkage = program.code.as_ref()?.wgsl()?.ok()?.linkage.as_ref()?;
        let (clsl, externals, discards) = (self.clsl, &linkage.externals, linkage.discards);
        let functions = program.interface.exports.as_ref()?.functions.iter();
        let exports = functions.zip(&linkage.exports).map(|(function, wgsl_name)| {
            let (name, stage) =
                (&*function.name, option(function.stage.map(|it| self.variant(it))));
            quote!(#clsl::Export::__of(#name, #wgsl_name, #stage))
        });
        Some(quote!(#clsl::Linkage::__of(&[#(#exports),*], &[#(#externals),*], #discards)))
    }
}
