//! The `native` module: a Rust function for each shader function that is declaimed native.
//!
//! The back end prints the code, in the IR's types. What is made here stands between that and the
//! caller's types.

mod accessors;
mod conversion;
mod signature;

use std::collections::HashMap;

use clsl_core::target::Code;
use clsl_core::{Holding, Native};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use self::conversion::Held;
use super::names::{Case, Namespace, parameter_names};
use super::{Generator, documentation};
use crate::report;

impl Generator<'_> {
    /// The contents of the module.
    pub(super) fn native_functions(&mut self) -> TokenStream {
        let mut namespace = Namespace::default();
        let each = self.compilation.natives.iter().map(|native| {
            let name = self.name(&mut namespace, &native.name, Case::Value, native.span);
            self.native_function(native, &name)
        });
        each.collect()
    }

    fn native_function(&mut self, native: &Native, name: &Ident) -> TokenStream {
        let mut namespace = Namespace::default();
        let fields = native.uniforms.iter();
        let fields: Vec<_> =
            fields.map(|it| self.name(&mut namespace, &it.name, Case::Value, it.span)).collect();
        self.to_structs = quote!(super::super::);
        let resources = self.resources_struct(native, name, &fields);
        let code = self.code_module(native, name, &fields);

        self.to_structs = quote!(super::);
        let mut names = parameter_names(native.parameters.iter().map(|it| &*it.name));
        let mut types: Vec<_> =
            native.parameters.iter().map(|it| self.input_type(it, None)).collect();
        if let Some(ty) = self.resources_parameter(native, &quote!(#name)) {
            let usual = Ident::new("resources", Span::call_site());
            names.push(if names.contains(&usual) { format_ident!("_resources") } else { usual });
            types.push(ty);
        }
        let result = match &native.values {
            Some(values) => {
                let types = values.iter().map(|&ty| self.field_type(ty, None));
                (!values.is_empty()).then(|| tuple_or_only(types))
            }
            None => report::as_type(self.compilation, self.input),
        };
        let result = result.map(|ty| quote!(-> #ty));
        let body = match code {
            Some(code) => {
                let call = self.native_call(native, &names);
                quote!(#code #call)
            }
            None => quote!(::core::unreachable!()),
        };
        let fallback = format!("The shader function {}.", documentation::plain(&native.name));
        let about = documentation::attribute(native.documentation.as_deref(), &fallback);
        quote! {
            #resources

            #about
            #[inline]
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            pub fn #name(#(#names: #types),*) #result { #body }
        }
    }

    /// The module that holds the back end's code, and gives it the caller's memory.
    fn code_module(&self, native: &Native, name: &Ident, fields: &[Ident]) -> Option<TokenStream> {
        let (Some(Code::Rust(rust)), Some(module)) = (&native.code, &native.module) else {
            return None;
        };
        let lent = native.parameters.iter().filter(|it| it.binding.is_some());
        let mut types: Vec<_> = lent.clone().map(|it| self.input_type(it, None)).collect();
        let own =
            lent.zip((0..).map(Literal::usize_unsuffixed)).map(|(it, at)| (it, quote!(self.#at)));
        let last = Literal::usize_unsuffixed(types.len());
        let shared =
            native.uniforms.iter().zip(fields).map(|(it, name)| (it, quote!(self.#last.#name)));
        let roots: HashMap<_, _> = own.chain(shared).map(|it| (it.0.binding, it)).collect();
        types.extend(self.resources_parameter(native, &quote!(super::#name)));
        let methods = rust.accessors.iter().map(|accessor| {
            let (input, root) = &roots[&module.globals[accessor.global].options.binding];
            let (signature, body) =
                (parsed(&accessor.signature), self.accessor(accessor, input, root));
            quote!(#[inline] #signature { #body })
        });
        let (clsl, text) = (self.clsl, parsed(&rust.text));
        Some(quote! {
            mod __code {
                use #clsl::native::operations as rt;
                #text
                impl Memory for (#(#types,)*) { #(#methods)* }
            }
        })
    }

    /// Calls the code with the parameters `names`, of which the last may be the resources.
    fn native_call(&self, native: &Native, names: &[Ident]) -> TokenStream {
        let is_lent = |at: &usize| native.parameters.get(*at).is_none_or(|it| it.binding.is_some());
        let lent = (0..names.len()).filter(is_lent).map(|at| &names[at]);
        let passed = native.parameters.iter().zip(names).filter(|it| it.0.binding.is_none());
        let passed = passed.map(|(it, name)| self.in_ir(it.ty, Held::PASSED, &quote!(#name)));
        let types = native.values.as_deref().unwrap_or_default();
        let values = types.iter().enumerate().map(|(at, &ty)| {
            let at = Literal::usize_unsuffixed(at);
            let value = if types.len() == 1 { quote!(_values) } else { quote!(_values.#at) };
            self.in_rust(ty, Held::PASSED, &value)
        });
        let values = tuple_or_only(values);
        quote! {
            let _values = __code::run((#(#lent,)*), #(#passed),*);
            #values
        }
    }

    /// The type of the last parameter, if there is one. `module` is the function's.
    fn resources_parameter(&self, native: &Native, module: &TokenStream) -> Option<TokenStream> {
        let writes = native.uniforms.iter().any(|it| it.holding == Holding::Mutable);
        let (mutable, lifetime) =
            (writes.then(|| quote!(mut)), self.borrows(native).then(|| quote!(<'_>)));
        (!native.uniforms.is_empty()).then(|| quote!(&#mutable #module::Resources #lifetime))
    }
}

fn tuple_or_only(parts: impl ExactSizeIterator<Item = TokenStream>) -> TokenStream {
    if parts.len() == 1 { parts.collect() } else { quote!((#(#parts),*)) }
}

/// The tokens of the back end's `text`. rustc's own lexer is optimised, and the macro is not.
fn parsed(text: &str) -> TokenStream {
    let tokens = match proc_macro::is_available() {
        true => text.parse::<proc_macro::TokenStream>().ok().map(Into::into),
        // The playground runs this with no rustc.
        false => text.parse().ok(),
    };
    tokens.expect("the back end prints Rust")
}
