//! The `cpu` module: a Rust function for each shader function.
//!
//! Turning a feature on must break no crate. So no name is refused here, and the module comes by a
//! glob, which yields to the user's own `cpu` and clashes with a neighbour's only where it is used.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use clsl_core::FunctionInfo;
use clsl_core::types::Ty;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::names::{Case, identifier, parameter_names};
use super::{Generator, documentation};
use crate::embedding::Embedding;

/// Brings `cpu` out of `holder`, which holds what [`Generator::calls`] gave.
pub fn import(holder: &TokenStream) -> TokenStream {
    quote!(pub use #holder::__calls::*;)
}

/// A name that tells this invocation from those beside it.
pub fn unique_name() -> Ident {
    let mut hasher = DefaultHasher::new();
    format!("{:?}", proc_macro::Span::call_site()).hash(&mut hasher);
    format_ident!("calls_{:016x}", hasher.finish())
}

impl Generator<'_> {
    /// The module that holds `cpu`, if the build has it and the invocation has a function.
    pub(super) fn calls(&mut self) -> Option<TokenStream> {
        self.embedded.as_ref().filter(|(embedding, _)| *embedding == Embedding::Calls)?;
        let (compilation, input) = (self.compilation, self.input);
        let mut by_name: BTreeMap<Ident, Vec<&FunctionInfo>> = BTreeMap::new();
        for function in &compilation.functions {
            let written = input.underline(&compilation.sources, function.span);
            let site =
                written.map_or(Span::call_site(), |at| Span::call_site().located_at(at.first));
            if !function.is_imported
                && let Some(name) = identifier(&function.name, Case::Value, site)
            {
                by_name.entry(name).or_default().push(function);
            }
        }
        let mut all = |depth: usize, make: fn(&Self, &Ident, &FunctionInfo) -> TokenStream| {
            self.to_structs = std::iter::repeat_n(quote!(super::), depth).collect();
            let each = by_name.iter().map(|(name, functions)| match self.objection(functions) {
                Some(why) => self.uncallable(name, functions[0], &why),
                None => make(self, name, functions[0]),
            });
            each.collect::<TokenStream>()
        };
        let (plain, checked) = (all(2, Self::plain_call), all(3, Self::checked_call));
        (!by_name.is_empty()).then(|| {
            quote! {
                #[doc(hidden)]
                pub mod __calls {
                    /// The shader functions, which run on the CPU and panic at an error.
                    pub mod cpu {
                        #plain

                        /// The same functions, which take what they read from a `Run`, and give
                        /// their errors.
                        pub mod checked { #checked }
                    }
                }
            }
        })
    }

    /// Why Rust can't call the first of `functions`, which have one name in Rust.
    fn objection(&self, functions: &[&FunctionInfo]) -> Option<String> {
        if let [_, other, ..] = functions {
            return Some(format!("{} has the same name in Rust", other.name.to_uppercase()));
        }
        let FunctionInfo { parameters, signature, .. } = functions[0];
        let Some(parameters) = parameters else {
            return Some("a parameter has no type. Call it from a function that has types".into());
        };
        if signature.as_ref().is_some_and(|signature| signature.needs == Some(":inout")) {
            return Some(
                "a parameter is :inout. Call it from a function that has a variable to pass".into(),
            );
        }
        if let Some(built_in) = signature.as_ref().and_then(|signature| signature.needs) {
            let built_in = built_in.to_uppercase();
            return Some(format!("it uses {built_in}. Draw or dispatch a program that calls it"));
        }
        let mut types = parameters.iter().map(|&(_, ty)| ty).chain(values(functions[0]));
        let has_no_value = |ty: Ty| ty.is_handle() || ty == Ty::Byte;
        let foreign = types.find(|&ty| self.types.any(ty, &has_no_value))?;
        Some(format!(
            "Rust has no equivalent of a {}. Call it from another function",
            self.types.designator(foreign)
        ))
    }

    /// What stands for a function that can't be called, so that trying says why.
    fn uncallable(&self, name: &Ident, function: &FunctionInfo, why: &str) -> TokenStream {
        let text = format!("Rust can't call {}: {why}.", function.name.to_uppercase());
        let (clsl, documentation) = (self.clsl, documentation::plain(&text));
        quote! {
            #[doc = #documentation]
            #[deprecated(note = #text)]
            pub const fn #name(_: #clsl::cpu::Uncallable) {}
        }
    }

    fn plain_call(&self, name: &Ident, function: &FunctionInfo) -> TokenStream {
        let (clsl, about) = (self.clsl, about(function));
        let ((names, types), result) = (self.parameters(function), self.result(function));
        let run = quote!(&mut #clsl::cpu::Run::new());
        quote! {
            #about
            #[track_caller]
            pub fn #name(#(#names: #types),*) -> #result {
                #clsl::cpu::or_panic(checked::#name(#run, #(#names),*))
            }
        }
    }

    fn checked_call(&self, name: &Ident, function: &FunctionInfo) -> TokenStream {
        let (clsl, about, shader_name) = (self.clsl, about(function), &*function.name);
        let ((names, types), result) = (self.parameters(function), self.result(function));
        let arguments = function.parameters.iter().flatten().zip(&names).map(|(&(_, ty), name)| {
            let (stored, value) = (self.stored_type(ty), self.without_glam(ty, quote!(#name)));
            quote!(#clsl::cpu::argument::<#stored>(&#value))
        });
        let taken = values(function).map(|ty| {
            let stored = self.stored_type(ty);
            self.with_glam(ty, quote!(_values.take::<#stored>()))
        });
        let values = match function.signature {
            Some(_) => quote!((#(#taken),*)),
            None => result.clone(),
        };
        // No parameter's name starts with an underscore and a letter.
        quote! {
            #about
            pub fn #name(
                _run: &mut #clsl::cpu::Run<'_>,
                #(#names: #types),*
            ) -> ::core::result::Result<#result, #clsl::cpu::Error> {
                static FUNCTION: #clsl::cpu::Function =
                    #clsl::cpu::Function::new(&super::super::super::__ORIGIN, #shader_name);
                let _arguments = [#(#arguments),*];
                FUNCTION.call(_run, &_arguments, |_values| #values)
            }
        }
    }

    fn parameters(&self, function: &FunctionInfo) -> (Vec<Ident>, Vec<TokenStream>) {
        let all = function.parameters.iter().flatten();
        let types = all.clone().map(|&(_, ty)| self.field_type(ty, None)).collect();
        (parameter_names(all.map(|(name, _)| &**name)), types)
    }

    /// Nothing, the one value, or a tuple of them.
    fn result(&self, function: &FunctionInfo) -> TokenStream {
        let types: Vec<_> = values(function).map(|ty| self.field_type(ty, None)).collect();
        let clsl = self.clsl;
        match &types[..] {
            _ if function.signature.is_none() => quote!(#clsl::cpu::Refused),
            [only] => only.clone(),
            all => quote!((#(#all),*)),
        }
    }
}

fn values(function: &FunctionInfo) -> impl Iterator<Item = Ty> {
    function.signature.iter().flat_map(|signature| signature.values.iter().flatten().copied())
}

fn about(function: &FunctionInfo) -> TokenStream {
    let fallback =
        format!("Calls the shader function {} on the CPU.", documentation::plain(&function.name));
    let documentation = documentation::attribute(function.documentation.as_deref(), &fallback);
    quote!(#documentation #[allow(clippy::too_many_arguments)])
}
